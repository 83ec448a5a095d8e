"""Flying ArduPilot's three tuners, as a pilot would."""

import re
from collections.abc import Callable
from typing import NamedTuple

from airpath.core.errors import FlightError
from airpath.flight.fly import Flight
from airpath.studies.bench import reach_cruise

HOVER_HEIGHT_M, WING_HEIGHT_M = 15.0, 120.0
_CENTRE_US, _THROW_US = 1500, 400
_QUICKTUNE_SWITCH, _MIDDLE, _HIGH = 181, 1, 2
_DWELL_S, _STICK_STEP_S = 1.6, 0.2


class Tuner(NamedTuple):
    name: str
    on_rotors: bool
    gains: re.Pattern[str]
    """The parameters that it may change."""
    settings: dict[str, float]
    fly: Callable[[Flight, float], None]
    """Takes a limit in seconds. Raises `FlightError` unless it ends with the new gains in use."""


class _Listener:
    def __init__(self, flight: Flight, failed: str, limit_s: float) -> None:
        self._flight, self._failed, self._limit_s = flight, re.compile(failed), limit_s
        self._end_s = flight.time_s + limit_s
        self._texts: list[str] = []
        flight.loop.on_message.append(self._texts.append)

    def has_heard(self, wanted: str) -> bool:
        if failure := next(filter(self._failed.search, self._texts), None):
            raise FlightError(f'ArduPilot said "{failure}"')
        if wanted in self._texts:
            return True
        if self._flight.time_s > self._end_s:
            last = self._flight.loop.last_words()
            raise FlightError(f'no "{wanted}" within {self._limit_s:g} s; it last said: {last}')
        return False

    def wait_for(self, wanted: str) -> None:
        while not self.has_heard(wanted):
            self._flight.wait(1)


def _hover(flight: Flight) -> None:
    flight.take_off(HOVER_HEIGHT_M)
    flight.set_sticks(throttle=_CENTRE_US)
    flight.set_mode("QLOITER")
    flight.wait(5)


def _quicktune(flight: Flight, limit_s: float) -> None:
    if "QWIK_AXES" not in flight.station.params:
        raise FlightError("this firmware has no built-in Quicktune, which came with 4.6")
    _hover(flight)
    listener = _Listener(flight, "ABORTING|QuickTune aborted|Reverted", limit_s)
    flight.command("DO_AUX_FUNCTION", _QUICKTUNE_SWITCH, _MIDDLE)
    listener.wait_for("Quicktune: DONE")
    flight.command("DO_AUX_FUNCTION", _QUICKTUNE_SWITCH, _HIGH)


def _qautotune(flight: Flight, limit_s: float) -> None:
    _hover(flight)
    listener = _Listener(flight, "AutoTune: .*Failed", limit_s)
    flight.set_mode("QAUTOTUNE")
    listener.wait_for("AutoTune: Success")
    # It ends on the old gains, and loads the new when the mode is entered again.
    flight.set_mode("QLOITER")
    flight.set_mode("QAUTOTUNE")


def _autotune(flight: Flight, limit_s: float) -> None:
    reach_cruise(flight, WING_HEIGHT_M, settle_s=10)
    params = flight.station.params
    # It learns nothing at AIRSPEED_MIN or below, and a pull-up costs speed.
    cruise_m_s = max(params["AIRSPEED_CRUISE"], 1.2 * params["AIRSPEED_MIN"])
    throttle = params["TRIM_THROTTLE"] / 100

    def hold(side: int, axis: str, seconds: float) -> None:
        """One stick at its stop, while the others keep the speed and the height."""
        nonlocal throttle
        for _ in range(round(seconds / _STICK_STEP_S)):
            truth = flight.truth
            slow_m_s = cruise_m_s - truth.eas_m_s
            throttle = 0.5 + _within(throttle - 0.5 + 0.02 * slow_m_s * _STICK_STEP_S, 0.5)
            power = throttle + 0.1 * slow_m_s
            throws = {"roll": 0.0, "pitch": _within(0.02 * (WING_HEIGHT_M - truth.height_m), 0.4)}
            sticks = {k: round(_CENTRE_US + _THROW_US * v) for k, v in throws.items()}
            sticks |= {axis: _CENTRE_US + _THROW_US * side}
            flight.set_sticks(
                throttle=round(_CENTRE_US + _within(1000 * power - 500, 500)), **sticks
            )
            flight.wait(_STICK_STEP_S)

    hold(0, "roll", _STICK_STEP_S)
    listener = _Listener(flight, "No axis selected", limit_s)
    flight.set_mode("AUTOTUNE")
    for bit, axis in enumerate(("roll", "pitch")):
        wanted = int(params["AUTOTUNE_AXES"]) >> bit & 1
        while wanted and not listener.has_heard(f"{axis.capitalize()}: Finished"):
            low = _within((WING_HEIGHT_M - flight.truth.height_m) / 40, 0.4) * (axis == "pitch")
            for side in (1, -1):
                hold(side, axis, _DWELL_S * (1 + side * low))
    hold(0, "roll", 2)
    flight.set_mode("FBWA")


def _within(value: float, limit: float) -> float:
    return max(-limit, min(value, limit))


_ROTOR_GAINS = re.compile(r"Q_A_(RAT_(RLL|PIT|YAW)_\w+|ANG_(RLL|PIT|YAW)_P|ACC(EL)?_[RPY]_MAX)")
_WING_GAINS = re.compile(r"(RLL|PTCH)(_RATE_\w+|2SRV_(TCONST|RMAX\w*))")
TUNERS = {
    "quicktune": Tuner("Quicktune", True, _ROTOR_GAINS, {"QWIK_ENABLE": 1}, _quicktune),
    "qautotune": Tuner("QAUTOTUNE", True, _ROTOR_GAINS, {}, _qautotune),
    "autotune": Tuner("AUTOTUNE", False, _WING_GAINS, {}, _autotune),
}
