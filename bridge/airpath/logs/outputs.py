"""What a log's PWM outputs mean, by the log's own parameters."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from math import nan

import numpy as np

from airpath.core.actuators import Channel
from airpath.logs.parameters import Params, motor_param
from airpath.logs.series import Array, Trace, resample
from airpath.params.outputs import THROTTLES

ROTORS_OFF_DUTY = 0.02

# Values of SERVOn_FUNCTION.
_PITCH_SURFACES = (19, 77, 78, 79, 80)
_LIFT_MOTORS = (*range(33, 41), *range(82, 86), *range(160, 180))
# Before Plane 3.8 the first four were fixed, and an output's settings were called RCn_.
_OLD_FUNCTIONS = {1: 4, 2: 19, 3: 70, 4: 21}
# Values of Q_M_PWM_TYPE.
_DSHOT, _PWM_RANGE, _PWM_ANGLE = (4, 5, 6, 7), 8, 9


@dataclass(frozen=True)
class Output:
    function: int
    """As `SERVOn_FUNCTION`."""
    channel: Channel
    """With the limits that the firmware used for it, which are NaN if the log lacks them."""
    pwm_us: Trace
    centred: bool
    """Whether the firmware scales it either side of its trim, rather than up from its minimum."""

    @property
    def command(self) -> Trace:
        """From 0 to 1 for a motor, and from -1 to 1 for a servo or a reversing motor."""
        channel, pwm_us = self.channel, self.pwm_us.values.astype(float)
        # An output that is switched off reads 0.
        if self.centred:
            offset_us = np.where(pwm_us == 0, 0.0, pwm_us - channel.trim_us)
            up_us, down_us = channel.max_us - channel.trim_us, channel.trim_us - channel.min_us
            share = offset_us / np.maximum(np.where(offset_us > 0, up_us, down_us), 1.0)
            share = np.clip(-share if channel.reversed else share, -1, 1)
            share = (share + 1) / 2 if self.function in _LIFT_MOTORS else share
        else:
            span_us = channel.max_us - channel.min_us
            share = np.clip((pwm_us - channel.min_us) / (span_us if span_us > 0 else nan), 0, 1)
            share = 1 - share if channel.reversed else share
        is_motor = self.function in (*_LIFT_MOTORS, *THROTTLES)
        return Trace(self.pwm_us.time_s, np.where(is_motor & (pwm_us == 0), 0.0, share))


def read_outputs(pwm_us: Mapping[int, Trace], params: Params, is_copter: bool) -> list[Output]:
    """The channels that have a function and were driven, in the order of their functions."""
    is_old = "RC2_REV" in params and "SERVO2_FUNCTION" not in params
    fixed = _OLD_FUNCTIONS if is_old and not is_copter else {}
    outputs = []
    for number, trace in pwm_us.items():
        name = f"RC{number}" if is_old else f"SERVO{number}"
        function = int(params.get(f"{name}_FUNCTION", fixed.get(number, 0)))
        if function <= 0 or not (trace.values > 0).any():
            continue
        channel = Channel(
            number,
            params.get(f"{name}_MIN", nan),
            params.get(f"{name}_MAX", nan),
            params.get(f"{name}_TRIM", nan),
            params.get(f"{name}_REVERSED", 0) > 0 or params.get(f"{name}_REV", 0) < 0,
        )
        if function in _LIFT_MOTORS:
            centred = motor_param(params, "PWM_TYPE") == _PWM_ANGLE
            channel = _as_lift_motor(channel, params, is_copter)
        else:
            centred = function not in THROTTLES or params.get("THR_MIN", 0) < 0
        outputs.append(Output(function, channel, trace, centred))
    return sorted(outputs, key=lambda output: output.function)


def _as_lift_motor(channel: Channel, params: Params, is_copter: bool) -> Channel:
    """The motors share one range, unless the output type hands it to each channel."""
    kind = motor_param(params, "PWM_TYPE")
    if kind in (_PWM_RANGE, _PWM_ANGLE):
        return channel
    limits_us = {"MIN": 1000.0, "MAX": 2000.0}
    for end, usual_us in limits_us.items() if kind not in _DSHOT else ():
        unset_us = params.get(f"RC3_{end}" if is_copter else f"Q_THR_{end}_PWM")
        limits_us[end] = motor_param(params, f"PWM_{end}") or unset_us or usual_us
    return replace(channel, min_us=limits_us["MIN"], max_us=limits_us["MAX"], reversed=False)


def _having(outputs: Sequence[Output], functions: Collection[int]) -> list[Output]:
    return [output for output in outputs if output.function in functions]


def lift_motors(outputs: Sequence[Output]) -> list[Output]:
    """In motor order. A motor that is sent to two channels counts once."""
    return list({output.function: output for output in _having(outputs, _LIFT_MOTORS)}.values())


def forward_throttle(time_s: Array, outputs: Sequence[Output]) -> Array:
    """What the ESCs were sent, after the slew limit. NaN if the log does not say where."""
    throttles = [resample(time_s, *output.command) for output in _having(outputs, THROTTLES)]
    return np.mean(throttles, axis=0) if throttles else np.full(len(time_s), nan)


def pitch_servo(
    time_s: Array, outputs: Sequence[Output], params: Params
) -> tuple[Array, bool] | None:
    """The first pitch surface's PWM with roll and yaw mixed out, and whether it is reversed."""
    surfaces = _having(outputs, _PITCH_SURFACES)
    # These old output mixers hide which way each channel moves.
    if not surfaces or any(params.get(f"{x}_OUTPUT") for x in ("ELEVON", "VTAIL")):
        return None
    first, offsets_us = surfaces[0].channel, []
    for surface in surfaces:
        logged_s, pwm_us = surface.pwm_us
        driven_us = resample(time_s, logged_s, np.where(pwm_us > 0, pwm_us, nan))
        sense = 1 if surface.channel.reversed == first.reversed else -1
        offsets_us.append(sense * (driven_us - surface.channel.trim_us))
    return first.trim_us + np.mean(offsets_us, axis=0), first.reversed
