"""Axes. Earth: north, east, down from home. Body: forward, right, down from the CG."""

from math import cos, sin

Vec3 = tuple[float, float, float]
Matrix3 = tuple[Vec3, Vec3, Vec3]
ZERO: Vec3 = (0.0, 0.0, 0.0)


def body_to_ned(roll_rad: float, pitch_rad: float, yaw_rad: float) -> Matrix3:
    sr, cr = sin(roll_rad), cos(roll_rad)
    sp, cp = sin(pitch_rad), cos(pitch_rad)
    sy, cy = sin(yaw_rad), cos(yaw_rad)
    return (
        (cp * cy, sr * sp * cy - cr * sy, cr * sp * cy + sr * sy),
        (cp * sy, sr * sp * sy + cr * cy, cr * sp * sy - sr * cy),
        (-sp, sr * cp, cr * cp),
    )


def rotate(matrix: Matrix3, vector: Vec3) -> Vec3:
    (a, b, c), (d, e, f), (g, h, i) = matrix
    x, y, z = vector
    return (a * x + b * y + c * z, d * x + e * y + f * z, g * x + h * y + i * z)


def unrotate(matrix: Matrix3, vector: Vec3) -> Vec3:
    """The inverse of `rotate`."""
    (a, b, c), (d, e, f), (g, h, i) = matrix
    x, y, z = vector
    return (a * x + d * y + g * z, b * x + e * y + h * z, c * x + f * y + i * z)


def cross(a: Vec3, b: Vec3) -> Vec3:
    return (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])


def wrap_deg(angle_deg: float) -> float:
    """The same angle within -180 to 180."""
    return (angle_deg + 180) % 360 - 180
