"""What a log's PWM outputs mean, by the log's own parameters."""

from collections.abc import Collection, Mapping
from math import nan

import numpy as np

from airpath.core.actuators import Channel
from airpath.logs.series import Array

Params = Mapping[str, float]
Pwm = Mapping[int, Array]

ROTORS_OFF_DUTY = 0.02

# Values of SERVOn_FUNCTION.
_PITCH_SURFACES = (19, 77, 78, 79, 80)
_THROTTLES = (70, 73, 74)
_LIFT_MOTORS = (*range(33, 41), *range(82, 86))
# Before Plane 3.8 these two were fixed, and an output's settings were called RCn_.
_OLD_FUNCTIONS = {2: 19, 3: 70}


def _channels(pwm_us: Pwm, params: Params, functions: Collection[int]) -> list[Channel]:
    """The logged channels that have one of these functions, in the order of the functions."""
    is_old = "RC2_REV" in params and "SERVO2_FUNCTION" not in params
    found = []
    for number, values in pwm_us.items():
        name = f"RC{number}" if is_old else f"SERVO{number}"
        function = params.get(f"{name}_FUNCTION", _OLD_FUNCTIONS.get(number, 0) if is_old else 0)
        if function in functions and (values > 0).any():
            channel = Channel(
                number,
                params.get(f"{name}_MIN", nan),
                params.get(f"{name}_MAX", nan),
                params.get(f"{name}_TRIM", nan),
                params.get(f"{name}_REVERSED", 0) > 0 or params.get(f"{name}_REV", 0) < 0,
            )
            found.append((function, number, channel))
    return [channel for *_, channel in sorted(found)]


def pitch_servo(pwm_us: Pwm, params: Params) -> tuple[Array, bool] | None:
    """The first pitch surface's PWM with roll and yaw mixed out, and whether it is reversed."""
    channels = _channels(pwm_us, params, _PITCH_SURFACES)
    # These old output mixers hide which way each channel moves.
    if not channels or any(params.get(f"{x}_OUTPUT") for x in ("ELEVON", "VTAIL")):
        return None
    first = channels[0]
    offsets_us = [
        (pwm_us[channel.number] - channel.trim_us)
        * (1 if channel.reversed == first.reversed else -1)
        for channel in channels
    ]
    return first.trim_us + np.mean(offsets_us, axis=0), first.reversed


def forward_throttle(pwm_us: Pwm, params: Params) -> Array:
    """From 0 to 1, or NaN if the log does not say which output it is."""
    throttles = [
        (pwm_us[channel.number] - channel.min_us) / (channel.max_us - channel.min_us)
        for channel in _channels(pwm_us, params, _THROTTLES)
        if channel.max_us > channel.min_us and not channel.reversed
    ]
    if not throttles:
        return np.full_like(pwm_us[1], nan)
    return np.asarray(np.clip(np.mean(throttles, axis=0), 0, 1))


def rotor_duties(pwm_us: Pwm, params: Params) -> list[Array]:
    """Each lift motor's ESC command from 0 to 1, in motor order."""
    low_us = params.get("Q_M_PWM_MIN") or params.get("Q_THR_MIN_PWM") or 1000.0
    high_us = params.get("Q_M_PWM_MAX") or params.get("Q_THR_MAX_PWM") or 2000.0
    return [
        np.clip((pwm_us[channel.number] - low_us) / max(high_us - low_us, 1.0), 0, 1)
        for channel in _channels(pwm_us, params, _LIFT_MOTORS)
    ]
