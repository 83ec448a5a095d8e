"""The phase of a flight as it happens. `airpath.logs` splits a finished one more finely."""

from airpath.run.truth import Phase, PilotStatus, Truth

_AIRBORNE_M = 0.25
# More than weathervaning or holding position ever asks of the pusher.
_TRANSITION_THROTTLE = 0.3
_CLOSED_THROTTLE = 0.05
_SLOW_M_S = 5.0


def next_phase(phase: Phase, truth: Truth, status: PilotStatus, has_rotors: bool) -> Phase:
    if truth.on_ground or (phase == "ground" and truth.height_m < _AIRBORNE_M):
        return "ground"
    if not has_rotors:
        return "cruise"
    lifting, pushing = truth.hover_throttle > 0, truth.throttle > _TRANSITION_THROTTLE
    coasting, slow = truth.throttle < _CLOSED_THROTTLE, truth.tas_m_s < _SLOW_M_S
    if phase in ("ground", "hover"):
        return "transition" if pushing else "hover"
    if not lifting and not slow:
        return "cruise"
    if phase == "transition":
        return "hover" if coasting and slow else phase
    if status.assisting:
        return "cruise"
    return "landing" if lifting and coasting else phase
