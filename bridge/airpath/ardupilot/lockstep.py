"""SITL on the JSON link, with its ground station."""

from collections.abc import Mapping
from contextlib import ExitStack, closing
from pathlib import Path

from airpath.ardupilot.link import LOOPBACK, JsonLink
from airpath.ardupilot.process import SitlProcess
from airpath.ardupilot.station import Station
from airpath.core.geo import Home
from airpath.params import format_params

# SITL zeroes its airspeed sensor as it boots, and any wind would spoil that.
PITOT_COVERED_S = 10.0


class Lockstep:
    def __init__(
        self,
        stack: ExitStack,
        binary: Path,
        folder: Path,
        home: Home,
        params: Mapping[str, float],
        rate_hz: int,
    ) -> None:
        """Start SITL. `stack` takes charge of stopping it."""
        self.station = stack.enter_context(closing(Station()))
        self.link = stack.enter_context(closing(JsonLink(self._check_on_sitl)))
        self.process = SitlProcess(
            binary,
            folder,
            f"JSON:{LOOPBACK}",
            home,
            format_params({**params, "SIM_RATE_HZ": rate_hz}),
            self.station.port,
            ("--sim-port-out", str(self.link.port), "--rate", str(rate_hz)),
        )
        stack.callback(self.process.stop)

    def _check_on_sitl(self) -> None:
        self.process.check(self.link.frames, f"the JSON link on UDP {LOOPBACK}:{self.link.port}")
