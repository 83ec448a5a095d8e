"""What every back end with real ArduPilot in it has in common: reading its state over MAVLink."""

import os
import shutil
from collections.abc import Callable
from math import nan
from pathlib import Path

from airpath.ardupilot.cores import one_core
from airpath.ardupilot.firmware import Firmware
from airpath.ardupilot.log_end import await_log_end
from airpath.ardupilot.process import SitlProcess
from airpath.ardupilot.station import Message, Station, mavlink
from airpath.ardupilot.vtol import VtolIntent
from airpath.flight.backends.base import Backend, Ending
from airpath.flight.route import last_landings
from airpath.flight.setup import Setup
from airpath.mission import Mission
from airpath.run.truth import PilotStatus, Truth


class SitlBackend(Backend):
    """A subclass starts SITL in `folder`, calls `attach`, and calls `listen` after each tick."""

    station: Station
    firmware: Firmware

    def __init__(self, name: str, setup: Setup, firmware: Firmware, run_dir: Path) -> None:
        super().__init__(name)
        self.firmware = firmware
        self.folder = run_dir / "sitl"
        self.follow(setup.mission)
        self._lands_at_home = bool(setup.model.lift and setup.params.get("Q_RTL_MODE"))
        self._intent = VtolIntent()
        self._log_bytes: dict[Path, int] = {}
        self.stack.callback(self._keep_logs)
        self.stack.enter_context(one_core())

    def attach(self, process: SitlProcess, station: Station) -> None:
        self.process, self.station = process, station
        station.watchers += [self._note_reached, self._intent.overhear]

    def _note_reached(self, message: Message) -> None:
        if message.get_type() == "MISSION_ITEM_REACHED":
            self._reached.add(message.seq)

    def listen(self) -> None:
        self.station.poll()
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

    def follow(self, mission: Mission) -> None:
        self._last_landings = last_landings(mission)
        self._item_count = len(mission.items)
        self._reached: set[int] = set()

    def ending(self, truth: Truth, has_flown: bool) -> Ending | None:
        item, landings = int(self.status.mission_item), self._last_landings
        mode = getattr(self.station.latest.get("HEARTBEAT"), "custom_mode", None)
        ran_out = self._item_count in self._reached
        if not (has_flown and truth.on_ground):
            homing = mode == mavlink.PLANE_MODE_RTL and (ran_out or item in landings)
            circles_for_ever = not (landings and self._lands_at_home)
            return (
                Ending("completed", "the mission ended in the air")
                if homing and circles_for_ever
                else None
            )
        # With MIS_OPTIONS 4 the aircraft stays armed after its last landing.
        if self._reached.intersection(landings) or (
            not self.status.armed and (item in landings or ran_out)
        ):
            return Ending("landed", "flew the mission and landed")
        if not self.status.armed:
            return Ending("landed_early", f"landed with the mission unfinished, at item {item}")
        return None

    def finish_log(self, tick: Callable[[], object]) -> None:
        """Run SITL on by `tick` until its log holds the whole flight."""
        self.station.on_send = None  # What is sent from here on is no input to the flight.
        for log in self._logs()[-1:]:
            if length := await_log_end(log, self.station, tick):
                self._log_bytes[log] = length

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
