"""Following a flight tick by tick: its phase, its figures, and its case before the judge."""

from collections import ChainMap
from collections.abc import Sequence
from math import degrees, hypot, nan

from airpath.aircraft import Model
from airpath.aircraft.imported import ImportedModel
from airpath.core.phases import PhaseTracker
from airpath.flight.backends.base import Backend
from airpath.flight.clearance import ClearanceWatch
from airpath.flight.dock import DockWatch
from airpath.flight.judge import Judge
from airpath.flight.jumps import JumpWatch
from airpath.flight.metrics import MetricsRecorder
from airpath.flight.photos import PhotoLog
from airpath.flight.route import landing_spots_m
from airpath.flight.setup import Setup
from airpath.flight.tick import Tick
from airpath.flight.vehicles import vehicle_of
from airpath.mission import Mission
from airpath.mission.rules import DEFAULT_VERSION, Rules, parse_version
from airpath.predict import trim
from airpath.run.truth import Truth


def _stall_alpha_rad(model: Model) -> float:
    if isinstance(model, ImportedModel):
        return model.stall_alpha_rad
    return trim.stall(model).alpha_rad if model.has_wing else nan


class Follower:
    def __init__(self, setup: Setup, backend: Backend) -> None:
        self._backend, self._home = backend, setup.home
        self._vehicle = vehicle_of(setup.model)
        self._stall_alpha_deg = degrees(_stall_alpha_rad(setup.model))
        self.phases = PhaseTracker(self._vehicle.hovers)
        self.recorder = MetricsRecorder(self._stall_alpha_deg, self._vehicle)
        self.jumps = JumpWatch()
        self.armed_at_s: float | None = None
        asked = setup.scenario.requirements.get("landing_error_m")
        leeway_m = (asked.max if asked else None) or 0.0
        self.rules = self._rules(setup)
        self.judge = Judge(setup.mission, self.rules, setup.site, self._vehicle, leeway_m)
        self.clearance = ClearanceWatch(self.rules)
        self.recorder.sources.append(self.clearance.figures)
        self.adopt(setup.mission)
        self.dock = DockWatch(setup.scenario.dock, setup.model) if setup.scenario.dock else None
        self.recorder.sources += [self.dock.metrics] if self.dock else []
        self.photos: PhotoLog | None = None
        if (camera := setup.scenario.camera) and backend.station:
            self.photos = PhotoLog(camera, setup.mission, self.rules, setup.site, backend.station)
            self.recorder.sources.append(self.photos.figures)

    def _rules(self, setup: Setup) -> Rules:
        """With ArduPilot's own values, which a script or a ground station may yet change."""
        station, firmware = self._backend.station, self._backend.firmware
        return Rules(
            ChainMap(station.params if station else {}, setup.params),
            self._vehicle.hovers,
            parse_version(firmware.version) if firmware and firmware.version else DEFAULT_VERSION,
        )

    def adopt(self, mission: Mission) -> None:
        self.recorder.landing_spots_m = landing_spots_m(mission, self._home)
        self.judge.uploaded(mission)
        self.clearance.adopt(mission)

    def add(self, time_s: float, truth: Truth, texts: Sequence[str]) -> None:
        backend, status = self._backend, self._backend.status
        support = self._vehicle.support(truth, True if status.assisting else backend.wants_wing)
        phase = self.phases.step(support)
        on_wing = self.phases.on_wing
        if status.armed and self.armed_at_s is None:
            self.armed_at_s = truth.time_s
        self.recorder.add(truth, status, phase, on_wing)
        self.jumps.add(truth)
        tick = Tick(
            time_s,
            complex(truth.north_m, truth.east_m),
            support.height_agl_m,
            hypot(truth.v_north_m_s, truth.v_east_m_s),
            airborne=phase != "ground",
            on_wing=on_wing,
            stalled=on_wing and truth.alpha_deg > self._stall_alpha_deg,
            armed=bool(status.armed),
            mode=backend.station.mode if backend.station else "AUTO",
            item=int(status.mission_item),
            texts=texts,
            in_transition=phase == "transition",
            rates_deg_s=(truth.p_deg_s, truth.q_deg_s, truth.r_deg_s),
        )
        self.judge.add(tick)
        self.clearance.add(tick, truth, phase == "cruise")
        if self.dock:
            self.dock.add(truth, phase)
        if self.photos:
            self.photos.add(truth)
