"""From what ArduPilot logs of its attitude and inertial sensors to the aircraft's own axes.

- `IMU` and `XKQ` are in the board's axes: after `AHRS_ORIENTATION`, and before `AHRS_TRIM`.
- `ATT` and `ATTITUDE` hold the board's angles less the trim's, which is right only near level.
- In VTOL flight they hold the multicopter controller's view instead: pitched by `Q_TRIM_PITCH`,
  and by 90 degrees more on a tailsitter.
"""

import numpy as np
from numpy.typing import ArrayLike

from airpath.logs import quaternions
from airpath.logs.parameters import ParamHistory, Params, is_tailsitter
from airpath.logs.series import Array, Mask, Trace

_TAILSITTER_VIEW_DEG = 90.0
_JUMP_DEG, _GAP_S = 40.0, 1.2


def view_pitch_deg(params: Params) -> float:
    """The aircraft's pitch when its VTOL view is level."""
    if not params.get("Q_ENABLE"):
        return 0.0
    return _TAILSITTER_VIEW_DEG * is_tailsitter(params) + params.get("Q_TRIM_PITCH", 0.0)


def in_body_axes(sensor: Trace, params: ParamHistory) -> Trace:
    """An inertial sensor's vectors."""
    return Trace(sensor.time_s, quaternions.rotate(_trim(params, sensor.time_s), sensor.values))


def from_board(board: Trace, params: ParamHistory) -> Array:
    """The aircraft's attitude, from the board's."""
    return quaternions.product(board.values, quaternions.inverse(_trim(params, board.time_s)))


def from_angles(angles_deg: Trace, params: ParamHistory) -> Array:
    """The aircraft's attitude, from roll, pitch and yaw as they are logged outside VTOL flight."""
    (roll_deg, pitch_deg, yaw_deg), time_s = angles_deg.values.T, angles_deg.time_s
    trim_roll_deg, trim_pitch_deg = _trim_deg(params, time_s)
    board = quaternions.from_euler(roll_deg + trim_roll_deg, pitch_deg + trim_pitch_deg, yaw_deg)
    return from_board(Trace(time_s, board), params)


def from_view(angles_deg: Trace, params: Params) -> Array:
    """The aircraft's attitude, from roll, pitch and yaw as they are logged in VTOL flight."""
    view = quaternions.from_euler(0.0, view_pitch_deg(params), 0.0)
    return quaternions.product(quaternions.from_euler(*angles_deg.values.T), view)


def tailsitter_view(shown_deg: Trace, votes: Array) -> Mask:
    """Which records are the VTOL view, from evidence that is positive where it seems to be.

    The view changes only with a jump of the angles or in a gap, so each piece is voted on whole.
    """
    shown = quaternions.from_euler(*shown_deg.values.T)
    alike = np.abs((shown[1:] * shown[:-1]).sum(axis=1)) > np.cos(np.radians(_JUMP_DEG) / 2)
    piece = np.cumsum(np.r_[False, ~alike | (np.diff(shown_deg.time_s) > _GAP_S)])
    return np.asarray(np.bincount(piece, np.nan_to_num(votes))[piece] > 0)


def misfit(attitude: Array, felt_body_m_s2: Array, felt_ned_m_s2: Array) -> Array:
    """How far an attitude is from explaining the accelerometer by the path flown."""
    apart = quaternions.rotate(attitude, felt_body_m_s2) - felt_ned_m_s2
    return np.asarray(np.linalg.norm(apart, axis=1))


def _trim(params: ParamHistory, time_s: Array) -> Array:
    roll_deg, pitch_deg = _trim_deg(params, time_s)
    return quaternions.from_euler(roll_deg, pitch_deg, 0.0)


def _trim_deg(params: ParamHistory, time_s: Array) -> list[ArrayLike]:
    names = ("AHRS_TRIM_X", "AHRS_TRIM_Y")
    if any(change.name in names for change in params.changes):
        return [np.degrees(params.along(name, time_s, 0.0)) for name in names]
    return [np.degrees(params.last.get(name, 0.0)) for name in names]
