"""What a mission script can do to a flight."""

import shutil
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from airpath.core.assets import locate
from airpath.core.errors import InputError
from airpath.core.spec import merge, validate
from airpath.flight.failures import Failure, Trigger
from airpath.flight.route import carried_to, landing_spots_m
from airpath.flight.scenario import wind_changes
from airpath.flight.session import Session
from airpath.mission import Item, Mission, read_mission
from airpath.predict.parameters import PITOT_KIND, PITOT_ROTOR_TERM
from airpath.run.folder import INPUTS
from airpath.wind import WindSpec

if TYPE_CHECKING:
    from airpath.ardupilot.station import Message, Station
    from airpath.flight.operator import Operator

_ARMING_LIMIT_S = 70.0
_FLOAT32_MAX = 3.4e38
_STICKS = ("roll", "pitch", "throttle", "yaw")


class Script(Session):
    """With ArduPilot the block starts booted, disarmed and with the mission uploaded.

    The built-in pilot starts its mission by itself, and takes no MAVLink.
    """

    _ardupilot: "Operator | None" = None
    _triggers: tuple[Trigger, ...] = ()
    _dropped_kg = 0.0

    def _begin(self) -> None:
        loop = self.loop
        if loop.backend.station:
            from airpath.flight.operator import Operator

            self._ardupilot = Operator(loop, loop.backend.station)
            self._ardupilot.boot()
            self._upload(loop.setup.mission)
        for failure in loop.setup.scenario.failures:
            self._schedule(failure)
        loop.each_tick.append(self._watch_triggers)

    def _wind_up(self) -> None:
        # A flight that passes without its failure must not look like one that survived it.
        self.loop.warnings += [
            f"the failure {trigger.failure.describe()} never struck: its moment did not come"
            for trigger in self._triggers
        ]

    @property
    def _operator(self) -> "Operator":
        if self._ardupilot is None:
            _ = self.loop
            raise InputError("the built-in pilot speaks no MAVLink; this step needs ArduPilot")
        if self._closed:
            raise InputError("the flight has ended, and ArduPilot with it")
        return self._ardupilot

    @property
    def station(self) -> "Station":
        return self._operator.client.station

    def start_mission(self) -> None:
        """Switch to AUTO and arm, with every check on."""
        if self._ardupilot:
            self._ardupilot.wait_until_ready(_ARMING_LIMIT_S)
            self.set_mode("AUTO")
            if not self.station.armed:
                self.arm()

    def fly_mission(self) -> str:
        """Fly the whole mission, and give its outcome."""
        self.start_mission()
        return self.wait_mission_end()

    def upload_mission(self, mission: Mission | str | Path) -> None:
        loop = self.loop
        if not isinstance(mission, Mission):
            mission = read_mission(locate("missions", mission))
        self._upload(carried_to(mission, loop.setup.home).over_flat_ground())

    def _upload(self, mission: Mission) -> None:
        from airpath.ardupilot.missions import upload_mission

        loop = self.loop
        upload_mission(self._operator.client, mission, loop.setup.home)
        loop.setup = replace(loop.setup, mission=mission)
        spots_m = landing_spots_m(mission, loop.setup.home)
        # Recorded, because a replay sees only the upload's bytes.
        loop.recorder.landing_spots_m = loop.inputs["landing_spots_m"] = spots_m
        loop.backend.follow(mission)

    def download_mission(self) -> list[Item]:
        from airpath.ardupilot.missions import download_mission

        return download_mission(self._operator.client)

    def get_param(self, name: str) -> float:
        switches = self.loop.backend.pitot_switches
        if switches and name in (PITOT_KIND, PITOT_ROTOR_TERM):
            return switches[name == PITOT_ROTOR_TERM]
        return self._operator.client.get_param(name)

    def set_param(self, name: str, value: float) -> None:
        if not abs(value) < _FLOAT32_MAX:
            raise InputError(f"{name} cannot be set to {value}")
        if not self._set_pitot(name, value):
            self._operator.client.set_param(name, value)

    def _set_pitot(self, name: str, value: float) -> bool:
        switches = (PITOT_KIND, PITOT_ROTOR_TERM)
        if ours := bool(self.loop.backend.pitot_switches) and name in switches:
            self.loop.apply("pitot", [value if name == switch else None for switch in switches])
        return ours

    @property
    def mode(self) -> str:
        return self._operator.mode

    def set_mode(self, name: str) -> None:
        """A Plane mode such as "QLOITER" or "FBWA"."""
        self._operator.set_mode(name)

    def arm(self, timeout_s: float = _ARMING_LIMIT_S) -> None:
        """Wait for every arming check to pass, then arm."""
        self._operator.arm(timeout_s)

    def disarm(self) -> None:
        """ArduPilot refuses in flight."""
        self._operator.disarm()

    def take_off(self, height_m: float) -> None:
        """Arm in GUIDED and climb on the rotors to `height_m`."""
        self._operator.wait_until_ready(_ARMING_LIMIT_S)
        self.set_mode("GUIDED")
        self.arm()
        self.command("NAV_TAKEOFF", 0, 0, 0, 0, 0, 0, height_m)
        self.wait_height(height_m, timeout_s=30 + height_m)

    def go_to(self, north_m: float, east_m: float, height_m: float) -> None:
        """Fly GUIDED towards a point measured from home. It does not wait to arrive."""
        self._operator.go_to(north_m, east_m, height_m)

    def set_sticks(self, **pulses_us: int | None) -> None:
        """Hold `roll`, `pitch`, `throttle`, `yaw` or `ch5` to `ch8` at a PWM; None lets go."""
        names = (*_STICKS, "ch5", "ch6", "ch7", "ch8")
        for name, pulse_us in pulses_us.items():
            if name not in names or not (pulse_us is None or 800 <= pulse_us <= 2200):
                raise InputError(
                    f"{name}={pulse_us}: give one of {', '.join(names)} 800 to 2200 us"
                )
        held = {names.index(name) + 1: round(us or 0) for name, us in pulses_us.items()}
        self._operator.hold_sticks(held)

    def command(self, name: str, *params: float) -> None:
        """Send a MAV_CMD, named without that prefix, and wait for it to be accepted."""
        self._operator.command(name, *params)

    def send(self, name: str, **fields: Any) -> None:
        """Send any MAVLink message. The target's ids are filled in."""
        self._operator.send(name, fields)

    def send_bytes(self, data: bytes) -> None:
        """Pass raw MAVLink to ArduPilot."""
        self.station.write(data)

    def telemetry(self, name: str) -> "Message":
        """A fresh MAVLink message of one kind, such as "VFR_HUD"."""
        return self._operator.request(name)

    def set_wind(
        self, wind: str | Mapping[str, Any] | WindSpec | None = None, turbulence: str | None = None
    ) -> None:
        """ "SPEED@FROM" or part of a `[wind]` table changes the wind; a `WindSpec` replaces it."""
        if isinstance(wind, WindSpec):
            base, wind = wind, None
        else:
            base = self.loop.wind
        table = merge(
            base.model_dump(mode="json", exclude_none=True), wind_changes(wind, turbulence)
        )
        changed = validate(WindSpec, table, "wind").with_files(self._kept)
        self.loop.apply("wind", changed.model_dump(mode="json", exclude_none=True))

    def _kept(self, path: Path) -> Path:
        """A file's name within the run folder, to which it is copied so that the run replays."""
        if path in self.loop.wind.files():
            return path
        copy = Path(INPUTS, f"{self.loop.ticks}-{path.name}")
        try:
            shutil.copyfile(path, self.run_dir / copy)
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}") from None
        return copy

    def fail(self, kind: str, **settings: Any) -> None:
        """A failure as a scenario file gives it: now, or when its timing keys say."""
        self._schedule(validate(Failure, {"kind": kind, **settings}, "failure"))
        self._watch_triggers()

    def _schedule(self, failure: Failure) -> None:
        model = self.loop.setup.model
        failure.targets(model)
        if self._dropped_kg + (failure.mass_kg or 0.0) > 0.8 * model.mass_kg:
            raise InputError(f"the payload dropped is nearly all of {model.name}'s mass")
        self._dropped_kg += failure.mass_kg or 0.0
        if failure.name and failure.name not in (PITOT_KIND, PITOT_ROTOR_TERM):
            self.get_param(failure.name)
        self._triggers += (Trigger(failure),)

    def _watch_triggers(self) -> None:
        loop = self.loop
        for trigger in [
            f for f in self._triggers if f.fired(loop.truth, loop.phase, loop.armed_at_s)
        ]:
            self._triggers = tuple(other for other in self._triggers if other is not trigger)
            failure = trigger.failure
            if failure.name is None or failure.value is None:
                loop.apply("failure", failure.model_dump(mode="json", exclude_defaults=True))
                continue
            if not self._set_pitot(failure.name, failure.value):
                self._operator.client.send_param(failure.name, failure.value)
            loop.say(f"Airpath: failure: {failure.describe()}")
