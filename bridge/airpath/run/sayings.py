"""Which of the autopilot's messages are events, worth a pilot's notice."""

import re

from airpath.run.record import EventKind

# The words of Plane 4.6 and 4.8.
_SAYINGS: dict[EventKind, re.Pattern[str]] = {
    "failsafe": re.compile(
        r"(RC Short|RC Long|GCS) Failsafe( On|:)|Throttle failsafe on|Battery \d+ is |EKF variance"
        r"|Transition failed|Failed to complete takeoff|Takeoff timeout|Terminating due to"
        r"|AFS State: \w+_LOSS|Parachute: Released|Avoid: Performing|Soaring: Outside"
    ),
    "fence": re.compile(r"(?!PreArm|Arm).*fences? breached", re.IGNORECASE),
    "overshoot": re.compile(r"VTOL Overshoot|Landing aborted|Landing slope too steep"),
    "fault": re.compile(
        r"Airspeed sensor \d+ failure|AHRS: DCM active|Potential VTOL Thrust Loss"
        r"|Crash detected|Flare crash detected|Hard landing detected"
    ),
}
_HOVERING_M_S = 2.0


def is_routine(text: str, ground_speed_m_s: float) -> bool:
    """ArduPilot also reports an overshoot in a hover, whenever its nose is off the spot."""
    return text.startswith("VTOL Overshoot") and ground_speed_m_s < _HOVERING_M_S


def event_kind(text: str) -> EventKind | None:
    return next((kind for kind, words in _SAYINGS.items() if words.match(text)), None)
