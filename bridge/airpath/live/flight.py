"""A flight in real time, flown from a ground station.

Everything that a station sends enters between two ticks and goes in the journal, so a live
session replays like any other flight.
"""

from collections.abc import Callable
from contextlib import ExitStack, closing
from math import inf
from pathlib import Path
from typing import Any

from airpath.ardupilot.firmware import HOW_TO_GET_ARDUPILOT, find_binary
from airpath.ardupilot.link import LOOPBACK
from airpath.ardupilot.station import Message, asks_for_reboot, mavlink
from airpath.core.errors import FlightError, InputError, SetupError
from airpath.flight.backends.sitl import SitlBackend
from airpath.flight.fly import ARMING_LIMIT_S, Flight
from airpath.flight.result import Result
from airpath.flight.scenario import Scenario
from airpath.live.follow import WindFollower
from airpath.live.pace import Pacer
from airpath.live.port import GroundStationPort
from airpath.live.reboot import Reboots
from airpath.live.view import ViewServer

# Any slower, and SITL would give up waiting between ticks and repeat its frames.
MIN_SPEEDUP = 0.1
_LONGEST_S = 86_400.0


class LiveSession:
    """A flight that has booted, paced by the clock and trading messages with the stations."""

    def __init__(
        self, flight: Flight, port: GroundStationPort, start_mission: bool, reboots: Reboots
    ) -> None:
        self.flight, self.port, self._reboots = flight, port, reboots
        self.view_url: str | None = None
        backend = flight.loop.backend
        assert isinstance(backend, SitlBackend)
        self._ftp = backend.ftp
        # Physics inside SITL reads the wind parameters for itself.
        self._wind = None if backend.reads_sim_wind else WindFollower(flight)
        if start_mission:
            flight.start_mission()
            return
        try:
            flight.operator.wait_until_ready(ARMING_LIMIT_S)
        except SetupError as refusal:
            # From a ground station this can still be put right.
            flight.loop.warnings.append(str(refusal))

    def run(self, speedup: float, duration_s: float, should_stop: Callable[[], bool]) -> float:
        """Until its time is up, it is told to stop, or a reboot. Gives the seconds flown."""
        flight = self.flight
        self.pacer = Pacer(speedup, flight.time_s)
        flight.station.listeners.append(self._broadcast)
        flight.loop.each_tick.append(self._relay)
        start_s = flight.time_s
        while flight.time_s < start_s + duration_s - 1e-6 and not (
            should_stop() or self._reboots.next
        ):
            if self._wind:
                self._wind.follow()
            flight.advance()
        flight.loop.over = flight.loop.ending_after(None, who="session")
        self.port.flush()
        return flight.time_s - start_s

    def _broadcast(self, datagram: bytes) -> None:
        if self.flight.operator.has_link:
            self.port.broadcast(datagram)

    def _relay(self) -> None:
        flight, operator = self.flight, self.flight.operator
        received = self.port.exchange()
        for message in self._ftp.admit(received if operator.has_link else []):
            if asks_for_reboot(message):
                self._reboot(message)
                continue
            if message.get_type() == "HEARTBEAT":
                operator.leave_heartbeat_to(message.get_srcSystem())
            flight.send_bytes(bytes(message.get_msgbuf()))
        self.pacer.wait_until(flight.time_s)

    def _reboot(self, request: Message) -> None:
        """Answer in ArduPilot's voice. It hears nothing of this."""
        refusal = self._reboots.refusal(request)
        text = f"Airpath: no reboot: {refusal}" if refusal else "Airpath: rebooting, back at home"
        self.flight.loop.say(text)
        voice = mavlink.MAVLink(None, *self.flight.station.target)
        asker = {
            "target_system": request.get_srcSystem(),
            "target_component": request.get_srcComponent(),
        }
        result = mavlink.MAV_RESULT_DENIED if refusal else mavlink.MAV_RESULT_ACCEPTED
        for answer in (
            voice.command_ack_encode(request.command, result, **asker),
            voice.statustext_encode(mavlink.MAV_SEVERITY_WARNING, text.encode()[:50]),
        ):
            self.port.broadcast(answer.pack(voice))


def live(
    scenario: Scenario | str | Path | None = None,
    *,
    address: str = LOOPBACK,
    port: int,
    speedup: float = 1.0,
    duration_s: float | None = None,
    start_mission: bool = False,
    view_port: int | None = None,
    watch: Callable[[LiveSession], None] = lambda _: None,
    should_stop: Callable[[], bool] = lambda: False,
    **options: Any,
) -> Result:
    """Boot at full speed, then serve ground stations until told to stop or the aircraft crashes.

    `watch` is called once the port is being served, and again after each reboot, which begins a
    new run inside the first one's folder; the result is the last run's. With `view_port`,
    which may be 0 for any, the 3D view is served too. The other arguments are `Flight`'s.
    """
    if not MIN_SPEEDUP <= speedup < inf:
        raise InputError(f"the speed-up must be at least {MIN_SPEEDUP:g}, not {speedup:g}")
    if duration_s is not None:
        if not 0 < duration_s < _LONGEST_S:
            raise InputError(f"the duration must be between 0 s and a day, not {duration_s:g} s")
        options["time_limit_s"] = _LONGEST_S
    if find_binary(options.get("sitl")) is None:
        raise SetupError(f"a ground station needs real ArduPilot: {HOW_TO_GET_ARDUPILOT}")
    flight = Flight(scenario, autopilot="ardupilot", **options)

    def notify(text: str) -> None:
        flight.loop.say(f"Airpath: {text}")

    reboots, left_s = Reboots(options), duration_s or inf
    with ExitStack() as stack:
        stations = stack.enter_context(closing(GroundStationPort(address, port, notify)))
        view = None if view_port is None else stack.enter_context(closing(ViewServer(view_port)))
        while True:
            try:
                with flight:
                    reboots.begin(flight)
                    session = LiveSession(flight, stations, start_mission, reboots)
                    if view:
                        view.follow(flight)
                        session.view_url = view.url
                    watch(session)
                    left_s -= session.run(speedup, left_s, should_stop)
            except FlightError:
                if not flight.has_result:
                    raise
                return flight.result
            if reboots.next is None:
                return flight.result
            flight, start_mission = reboots.next, False
