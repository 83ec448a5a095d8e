"""The aircraft file's vibration and command delay: what lies between autopilot and airframe."""

from typing import Annotated

from pydantic import Field

from airpath.core.spec import Spec

_Level = Annotated[float, Field(ge=0, le=100)]
_Delay = Annotated[float, Field(ge=0, le=0.1)]


class VibrationSpec(Spec):
    """RMS in a hover at sea level, along and about its forward, right and down.

    The defaults are the medians of three hovers of Project Quiver's 24 inch quadcopter: its log's
    VIBE, and the peak of its onboard gyro FFT.
    """

    accel_m_s2: tuple[_Level, _Level, _Level] = (0.8, 0.9, 2.2)
    gyro_deg_s: tuple[_Level, _Level, _Level] = (3.0, 3.0, 3.0)
    scale: _Level = 1.0


class DelaySpec(Spec):
    """From ArduPilot's output to the start of the movement. Assumed, from the pulses' rates."""

    rotors_s: _Delay = 0.003
    """At 490 Hz: half a period's wait, and the pulse itself."""
    servos_s: _Delay = 0.012
    """The same at 50 Hz, for servos and forward motors."""
