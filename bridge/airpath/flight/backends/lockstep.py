"""Real ArduPilot flying JSBSim, frame by frame over the JSON link."""

import time
from contextlib import suppress
from pathlib import Path

from airpath.ardupilot.firmware import Firmware
from airpath.ardupilot.lockstep import PITOT_COVERED_S, Lockstep
from airpath.core.errors import AirpathError
from airpath.flight.backends.bridged import Bridged
from airpath.flight.backends.sitl import SitlBackend
from airpath.flight.setup import Setup
from airpath.run.truth import Phase, Truth


class LockstepBackend(SitlBackend, Bridged):
    def __init__(self, setup: Setup, firmware: Firmware, run_dir: Path) -> None:
        super().__init__("jsbsim", setup, firmware, run_dir)
        if not firmware.takes_battery:
            self.warnings = [
                f"{firmware.version or firmware.path} ignores the simulated battery, so it will "
                "not see the battery sag or drain; use 4.6.3 or later"
            ]
        with self.stack:
            self.start_physics(setup)
            self.physics.serve_sitl(firmware.airspeed_is_true, PITOT_COVERED_S)
            setup.write_terrain_database(self.folder)
            sitl = Lockstep(
                self.stack,
                firmware.path,
                self.folder,
                setup.home,
                setup.params,
                setup.scenario.rate_hz,
            )
            self.attach(sitl.process, sitl.station)
            self._link = sitl.link
            sitl.link.receive()
            self.process.has_flown = True
            self.stack = self.stack.pop_all()
        self._between_ticks = True

    def advance(self, phase: Phase) -> Truth:
        # A tick ends with SITL blocked on its reply, so MAVLink always meets it at the same frame.
        self.tell_phase(phase)
        self._exchange()
        self.listen()
        return self.read_truth()

    def _exchange(self) -> None:
        self._between_ticks = False
        left, (every, pause_us) = len(self.frames_per_tick), self.pause
        while every and (frames := every - self._link.frames % every) <= left:
            self._link.serve(self.physics, frames)
            time.sleep(pause_us / 1e6)
            left -= frames
        self._link.serve(self.physics, left)
        self._between_ticks = True

    def close(self) -> None:
        with self.stack, suppress(AirpathError):
            if self._between_ticks:
                self.finish_log(self._exchange)
