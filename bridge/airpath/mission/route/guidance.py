"""The sideways acceleration, positive to the right, that holds a line or a circle.

This is L1 guidance (Park, Deyst and How, 2004), tuned by `NAVL1_PERIOD` and `NAVL1_DAMPING`.
"""

from cmath import phase
from math import asin, pi, sin, sqrt

from airpath.mission.route.point import Point, clamp, unit

_STEEPEST_JOIN = sqrt(0.5)


def look_ahead_m(point: Point) -> float:
    rules = point.rules
    return rules["NAVL1_DAMPING"] * rules["NAVL1_PERIOD"] / pi * max(abs(point.velocity_m_s), 0.1)


def along_line(point: Point, start_m: complex, end_m: complex) -> float:
    direction = unit(end_m - start_m, point.heading)
    from_start_m, ahead_m = (point.spot_m - start_m) / direction, look_ahead_m(point)
    if abs(from_start_m) > ahead_m and unit(from_start_m).real < -_STEEPEST_JOIN:
        return towards(point, start_m)
    join_rad = asin(clamp(-from_start_m.imag / ahead_m, -_STEEPEST_JOIN, _STEEPEST_JOIN))
    return _turning(point, phase(direction / _course(point)) + join_rad)


def towards(point: Point, spot_m: complex) -> float:
    return _turning(point, phase(unit(spot_m - point.spot_m) / _course(point)))


def round_circle(point: Point, centre_m: complex, radius_m: float) -> tuple[float, bool]:
    """Clockwise for a positive radius. Also whether the circle has been joined."""
    turn, size_m = (1 if radius_m > 0 else -1), abs(radius_m)
    from_centre_m = point.spot_m - centre_m
    relative_m_s = point.velocity_m_s / unit(from_centre_m, _course(point))
    outward_m_s, round_m_s = relative_m_s.real, turn * relative_m_s.imag
    rate_rad_s, outside_m = 2 * pi / point.rules["NAVL1_PERIOD"], abs(from_centre_m) - size_m
    inward = rate_rad_s * (rate_rad_s * outside_m + 2 * point.rules["NAVL1_DAMPING"] * outward_m_s)
    if outward_m_s > 0 > round_m_s:
        inward = max(inward, 0.0)
    inward += round_m_s**2 / max(abs(from_centre_m), size_m / 2)
    joining = towards(point, centre_m)
    return (joining, False) if outside_m > 0 and turn * joining < inward else (turn * inward, True)


def _course(point: Point) -> complex:
    """Blown backwards, it steers by its nose."""
    forwards = (point.velocity_m_s / point.heading).real > 0.1
    return unit(point.velocity_m_s) if forwards else point.heading


def _turning(point: Point, error_rad: float) -> float:
    gain = 4 * point.rules["NAVL1_DAMPING"] ** 2 / look_ahead_m(point)
    return gain * abs(point.velocity_m_s) ** 2 * sin(clamp(error_rad, -pi / 2, pi / 2))
