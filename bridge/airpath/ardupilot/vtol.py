"""Whether ArduPilot is trying to fly on the wing or on the rotors, from what it reports."""

from airpath.ardupilot.station import Message, mavlink

_WING, _TO_WING = mavlink.MAV_VTOL_STATE_FW, mavlink.MAV_VTOL_STATE_TRANSITION_TO_FW


class VtolIntent:
    """ArduPilot reports Q_assist, and a landing's airbrake stage, as forward transitions."""

    def __init__(self) -> None:
        self._state = mavlink.MAV_VTOL_STATE_UNDEFINED
        self._mode: int | None = None
        self._was_on_wing = self._braking = False

    def overhear(self, message: Message) -> None:
        kind = message.get_type()
        if kind == "EXTENDED_SYS_STATE" and message.vtol_state != self._state:
            self._state = message.vtol_state
            if self._state != _TO_WING:
                self._was_on_wing, self._braking = self._state == _WING, False
        elif kind == "HEARTBEAT" and message.custom_mode != self._mode:
            self._mode, self._braking = message.custom_mode, False
        elif kind == "STATUSTEXT" and message.text.startswith("VTOL airbrake"):
            self._braking = True

    @property
    def wants_wing(self) -> bool | None:
        if self._state == mavlink.MAV_VTOL_STATE_UNDEFINED:
            return None
        return self._state in (_WING, _TO_WING) and not self._braking

    @property
    def assisting(self) -> bool:
        return self._state == _TO_WING and self._was_on_wing and not self._braking
