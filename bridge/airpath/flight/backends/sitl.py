"""What every back end with real ArduPilot in it has in common: reading its state over MAVLink."""

import os
import shutil
from collections.abc import Callable
from math import nan
from pathlib import Path

from airpath.ardupilot.cores import one_core
from airpath.ardupilot.final_params import FINAL_PARAMS, as_typed, refreshed
from airpath.ardupilot.firmware import Firmware
from airpath.ardupilot.ftp import FtpPacer
from airpath.ardupilot.log_end import await_log_end
from airpath.ardupilot.process import SitlProcess
from airpath.ardupilot.scripts import Pause, write_scripts
from airpath.ardupilot.station import Station
from airpath.ardupilot.vtol import VtolIntent
from airpath.core.files import write_text
from airpath.flight.backends.base import Backend
from airpath.flight.setup import Setup
from airpath.mission.rules import DEFAULT_VERSION, parse_version
from airpath.params import format_params
from airpath.run.truth import PilotStatus


class SitlBackend(Backend):
    """A subclass starts SITL in `folder`, calls `attach`, and calls `listen` after each tick."""

    station: Station
    firmware: Firmware

    def __init__(self, name: str, setup: Setup, firmware: Firmware, run_dir: Path) -> None:
        super().__init__(name)
        self.firmware = firmware
        self.folder = run_dir / "sitl"
        self.ftp = FtpPacer()
        self._intent = VtolIntent()
        self._log_bytes: dict[Path, int] = {}
        self.stack.callback(self._keep_logs)
        self.pause = Pause()
        if setup.scripts:
            write_scripts(setup.scripts, self.folder)
            version = parse_version(firmware.version) if firmware.version else DEFAULT_VERSION
            self.pause = Pause.for_scripts(setup.scenario.rate_hz, version)
        self.stack.enter_context(one_core())

    def attach(self, process: SitlProcess, station: Station) -> None:
        self.process, self.station = process, station
        station.watchers += [self._intent.overhear, self.ftp.heard]
        station.sent_watchers.append(self.ftp.sent)

    def listen(self) -> None:
        self.station.poll()
        self.ftp.pause()
        latest = self.station.latest
        intent = self._intent
        self.wants_wing = intent.wants_wing
        nav = latest.get("NAV_CONTROLLER_OUTPUT")
        self.status = PilotStatus(
            float(self.station.armed),
            float(intent.assisting),
            getattr(latest.get("MISSION_CURRENT"), "seq", 0),
            *((nav.nav_roll, nav.nav_pitch, nav.xtrack_error) if nav else (nan, nan, nan)),
        )

    def take_messages(self) -> list[str]:
        texts = list(self.station.texts)
        self.station.texts.clear()
        return texts

    def finish_log(self, tick: Callable[[], object]) -> None:
        """Run SITL on by `tick` until its log holds the whole flight, and keep its parameters."""
        self.station.on_send = None  # What is sent from here on is no input to the flight.
        self.station.listeners.clear()
        with refreshed(self.station, tick) as tick_and_listen:
            for log in self._logs()[-1:]:
                if length := await_log_end(log, self.station, tick_and_listen):
                    self._log_bytes[log] = length
        if self.station.params:
            text = format_params(as_typed(self.station.params))
            write_text(self.folder.parent / FINAL_PARAMS, text)

    def _logs(self) -> list[Path]:
        return sorted(self.folder.glob("logs/*.BIN"))

    def _keep_logs(self) -> None:
        """Keep ArduPilot's log and console, and drop the rest of its folder."""
        run_dir = self.folder.parent
        for number, log in enumerate(self._logs(), start=1):
            if log in self._log_bytes:
                # SITL was killed inside a later record, which would read as a damaged log.
                os.truncate(log, self._log_bytes[log])
            log.rename(run_dir / ("flight.BIN" if number == 1 else f"flight-{number}.BIN"))
        for console in self.folder.glob("console.txt"):
            console.rename(run_dir / "sitl.txt")
        shutil.rmtree(self.folder, ignore_errors=True)
