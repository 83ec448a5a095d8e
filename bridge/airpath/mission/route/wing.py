"""One step of flight on the wing, within the user's limits, and the transition that leads to it."""

from cmath import rect
from math import acos, atan, radians, sin, sqrt, tan

from airpath.core.errors import InputError
from airpath.core.units import GRAVITY_M_S2
from airpath.mission.route.point import STEP_S, Forward, Point, Segment, clamp, ramp

HEIGHT_LAG_S = 3.0
# These describe how the controllers behave, and were read from simulated flights of ArduPlane 4.6.
_ROLL_LAG_S = 0.8
_SPEED_LAG_S = 2.0
_THROTTLE_UP_S = 1.0
_SPEEDING_SHARE = 0.8
"""Of the acceleration that spare thrust would give; the rest goes on the rotors' drag."""
_DIVE_OVER_GLIDE = 1.3
HELPING_EFFORT = 0.2
"""The rotors' while they run and the wing bears the weight."""

_LEAST_BANK_LIMIT_RAD = radians(25)
_LEAST_HEADWAY_M_S = 1.0
_LEAST_CLIMB_RAD = radians(1)


def rotor_effort(point: Point) -> float:
    """All of a hover's at rest, falling to `HELPING_EFFORT` at `AIRSPEED_MIN`."""
    flying = ramp(point.eas_m_s, 0.0, point.eas_near_cruise(point.rules["AIRSPEED_MIN"]))
    return 1 - (1 - HELPING_EFFORT) * flying**3


class Wing:
    def __init__(self, point: Point) -> None:
        self._point = point
        self._stage_began_s = 0.0
        self.least_ground_speed_m_s = point.rules["MIN_GROUNDSPEED"]

    def bank_limit_rad(self, eas_m_s: float) -> float:
        point = self._point
        limit_rad = radians(clamp(point.rules["ROLL_LIMIT_DEG"], 3.0, 85.0))
        if not point.rules["STALL_PREVENTION"]:
            return limit_rad
        slowest_m_s = point.eas_near_cruise(point.rules["AIRSPEED_MIN"])
        stalling_rad = acos((slowest_m_s / eas_m_s) ** 2) if eas_m_s > slowest_m_s else 0.0
        return min(limit_rad, max(stalling_rad, _LEAST_BANK_LIMIT_RAD))

    def turn_radius_m(self, eas_m_s: float) -> float:
        tas_m_s = eas_m_s * self._point.tas_ratio
        return tas_m_s**2 / (GRAVITY_M_S2 * tan(self.bank_limit_rad(eas_m_s)))

    def sink_limit_m_s(self, eas_m_s: float) -> float:
        glide_m_s = self._point.abilities.glide_sink_m_s(eas_m_s)
        return min(self._point.rules["TECS_SINK_MAX"], _DIVE_OVER_GLIDE * glide_m_s)

    def _climb_limit_m_s(self, eas_m_s: float) -> float:
        """Whatever its thrust. The angle of attack uses up part of the pitch limit."""
        point, rules = self._point, self._point.rules
        if point.stage == "handing over":
            return min(rules["TECS_CLMB_MAX"], rules.in_metres("Q_WP_SPEED_UP"))
        most_deg = rules["PTCH_LIM_MAX_DEG"]
        most_deg = min(rules["TECS_PITCH_MAX"] or most_deg, most_deg) + rules["PTCH_TRIM_DEG"]
        path_rad = max(radians(most_deg) - point.abilities.alpha_rad(eas_m_s), _LEAST_CLIMB_RAD)
        return min(rules["TECS_CLMB_MAX"], eas_m_s * point.tas_ratio * sin(path_rad))

    def ground_speed_m_s(self, direction: complex, eas_m_s: float) -> float:
        """Along a track; 0 if the wind is too strong for it."""
        wind_m_s = self._point.wind_m_s / direction
        spare = (eas_m_s * self._point.tas_ratio) ** 2 - wind_m_s.imag**2
        return max(wind_m_s.real + sqrt(spare), 0.0) if spare > 0 else 0.0

    def check_headway(self, direction: complex, eas_m_s: float) -> None:
        point = self._point
        if self.least_ground_speed_m_s:
            eas_m_s = point.eas_near_cruise(point.rules["AIRSPEED_MAX"])
        if self.ground_speed_m_s(direction, eas_m_s) < _LEAST_HEADWAY_M_S:
            wind_m_s = abs(point.wind_m_s)
            raise InputError(f"it cannot make way in {wind_m_s:.0f} m/s of wind at that height")

    def step(
        self, sideways_m_s2: float, height_m: float, eas_m_s: float, braking: bool = False
    ) -> Segment:
        """Towards a height and a speed. While `braking` the rotors run."""
        point = self._point
        slowest_m_s = point.eas_near_cruise(point.rules["AIRSPEED_MIN"])
        self._advance_stage(slowest_m_s)
        limit_rad = self.bank_limit_rad(point.eas_m_s)
        bank_rad = clamp(atan(sideways_m_s2 / GRAVITY_M_S2), -limit_rad, limit_rad)
        point.bank_rad += (bank_rad - point.bank_rad) * min(STEP_S / _ROLL_LAG_S, 1.0)
        turning_m_s = max(point.eas_m_s, slowest_m_s, 1.0) * point.tas_ratio
        point.heading *= rect(1, GRAVITY_M_S2 * tan(point.bank_rad) / turning_m_s * STEP_S)
        if point.stage == "speeding up":
            return self._speed_up(height_m, slowest_m_s)
        eas_m_s = self._with_headway(eas_m_s)
        best_m_s = point.abilities.best_climb_m_s(eas_m_s, point.height_m)
        sink_m_s = self.sink_limit_m_s(eas_m_s)
        climb_m_s = (height_m - point.height_m) / HEIGHT_LAG_S
        climb_m_s = clamp(climb_m_s, -sink_m_s, min(best_m_s, self._climb_limit_m_s(eas_m_s)))
        assisted = self._is_assisted(eas_m_s)
        if assisted and point.kind != "approach":
            climb_m_s = assisted_climb_m_s(point, height_m)
        # Speed is bought with the climb that is not being used, and sold as a glide.
        per_climb = GRAVITY_M_S2 / turning_m_s
        speeding_m_s2 = clamp(
            (eas_m_s - point.eas_m_s) * point.tas_ratio / _SPEED_LAG_S,
            -per_climb * max(sink_m_s + climb_m_s, sink_m_s / 4),
            per_climb * max(best_m_s - climb_m_s, best_m_s / 4),
        )
        point.eas_m_s += speeding_m_s2 * STEP_S / point.tas_ratio
        point.velocity_m_s = point.heading * point.eas_m_s * point.tas_ratio + point.wind_m_s
        effort = HELPING_EFFORT if braking or assisted else 0.0
        if point.stage == "handing over":
            effort = HELPING_EFFORT
        return point.move(climb_m_s, effort, "steady", speeding_m_s2)

    def _advance_stage(self, slowest_m_s: float) -> None:
        point, stage = self._point, self._point.stage
        elapsed_s = point.time_s - self._stage_began_s
        if stage in ("ground", "rotors"):
            point.stage = "speeding up"
            along_m_s = ((point.velocity_m_s - point.wind_m_s) / point.heading).real
            point.eas_m_s = along_m_s / point.tas_ratio
        elif stage == "speeding up" and point.eas_m_s >= slowest_m_s:
            point.stage = "handing over"
        elif stage == "handing over" and 1000 * elapsed_s >= point.rules["Q_TRANSITION_MS"]:
            point.stage = "wing"
        if point.stage != stage:
            self._stage_began_s = point.time_s

    def _speed_up(self, height_m: float, slowest_m_s: float) -> Segment:
        point, rules = self._point, self._point.rules
        elapsed_s = point.time_s - self._stage_began_s
        if 0 < rules["Q_TRANS_FAIL"] < elapsed_s:
            point.caution("transition", "begins with a transition that outlasts Q_TRANS_FAIL")
        cruise_m_s = point.eas_near_cruise(rules.cruise_ias_m_s)
        best_m_s = point.abilities.best_climb_m_s(cruise_m_s, point.height_m)
        if not best_m_s:
            raise InputError("it has too little thrust at THR_MAX to reach its cruise")
        spare_m_s2 = GRAVITY_M_S2 * best_m_s / (cruise_m_s * point.tas_ratio)
        forward: Forward = "full" if elapsed_s >= _THROTTLE_UP_S / 2 else "off"
        if elapsed_s >= _THROTTLE_UP_S:
            # Thrust is highest and drag least at rest.
            gain = _SPEEDING_SHARE + 1 - ramp(point.eas_m_s, 0.0, slowest_m_s)
            point.eas_m_s += gain * spare_m_s2 * STEP_S / point.tas_ratio
        # It takes up the crosswind's drift as it gathers speed.
        wind_m_s = point.wind_m_s / point.heading
        drift_m_s = complex(wind_m_s.real, wind_m_s.imag * ramp(point.eas_m_s, 0.0, slowest_m_s))
        point.velocity_m_s = point.heading * (point.eas_m_s * point.tas_ratio + drift_m_s)
        return point.move(assisted_climb_m_s(point, height_m), rotor_effort(point), forward)

    def _with_headway(self, eas_m_s: float) -> float:
        point = self._point
        if not self.least_ground_speed_m_s:
            return eas_m_s
        needed_m_s = self.least_ground_speed_m_s - (point.wind_m_s / point.heading).real
        fastest_m_s = point.eas_near_cruise(point.rules["AIRSPEED_MAX"])
        return max(eas_m_s, min(needed_m_s / point.tas_ratio, fastest_m_s))

    def _is_assisted(self, eas_m_s: float) -> bool:
        point, rules = self._point, self._point.rules
        if not (rules.has_rotors and rules["Q_ASSIST_SPEED"] > 0) or point.kind == "landing":
            return False
        too_slow = eas_m_s < point.eas_near_cruise(rules["Q_ASSIST_SPEED"])
        if assisted := too_slow or point.clearance_m < rules["Q_ASSIST_ALT"] - 1:
            name = "Q_ASSIST_SPEED" if too_slow else "Q_ASSIST_ALT"
            point.caution("assist", f"is flown below {name}, so the lift rotors keep running")
        return assisted


def assisted_climb_m_s(point: Point, height_m: float) -> float:
    """On the rotors, a leg's error in height is flown off over ten seconds."""
    rules = point.rules
    return clamp(
        (height_m - point.height_m) / 10,
        -rules.in_metres("Q_WP_SPEED_DN"),
        rules.in_metres("Q_WP_SPEED_UP"),
    )
