"""A live flight on the terminal: where to connect, what the autopilot says, and a status line."""

import shutil
import signal
import sys
import time
from typing import TYPE_CHECKING

from airpath.cli.flight_output import Progress, clear_status
from airpath.cli.output import say

if TYPE_CHECKING:
    from airpath.flight.fly import Flight
    from airpath.live.flight import LiveSession

_REDRAW_S = 0.25
_LOG_EVERY_S = 10.0


class LiveProgress(Progress):
    def __init__(self) -> None:
        super().__init__()
        self.stop_requested = False
        self._state = ""

    def watch(self, session: "LiveSession") -> None:
        self._session, flight = session, session.flight
        self(flight)
        host, port = session.port.host, session.port.port
        reach = "127.0.0.1" if host == "0.0.0.0" else host
        say(
            f"Listening on TCP {host}:{port}. Connect Mission Planner or QGroundControl, or run\n"
            f"  mavproxy.py --master tcp:{reach}:{port}\n"
            "Ctrl-C ends the flight and writes its report."
        )
        if session.view_url:
            say(f"Watch it at {session.view_url}")
        flight.loop.on_message.append(self._tell)
        for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(stop) != signal.SIG_IGN:
                signal.signal(stop, self._request_stop)

    def _request_stop(self, number: int, _: object) -> None:
        """Stopping between two ticks keeps the log whole. A second Ctrl-C does not wait."""
        self.stop_requested = True
        signal.signal(number, signal.default_int_handler)

    def _tell(self, text: str) -> None:
        clear_status()
        say(f"{self._session.flight.time_s:6.0f} s  {text}")

    def _update(self, flight: "Flight") -> None:
        session, truth = self._session, flight.truth
        state = f"{flight.mode} {'armed' if flight.station.armed else 'disarmed'} {flight.phase}"
        line = (
            f"{flight.time_s:6.0f} s  {state}  {truth.height_m:z.0f} m  {truth.eas_m_s:.1f} m/s  "
            f"{truth.voltage_v:.1f} V  {truth.current_a:.1f} A  x{session.pacer.achieved:.1f}  "
            f"{session.port.connected} GCS"
        )
        on_terminal, now = sys.stderr.isatty(), time.monotonic()
        if state != self._state or now > self._shown_at + (
            _REDRAW_S if on_terminal else _LOG_EVERY_S
        ):
            self._state, self._shown_at = state, now
            clear_status()
            if on_terminal:
                # A line that wraps could not be drawn over.
                width = shutil.get_terminal_size().columns
                print(line[: width - 1], end="\r", file=sys.stderr, flush=True)
            else:
                say(line)
