"""Flying a scenario, whole or step by step."""

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from math import inf
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, Any, Self

from airpath.aircraft.imported import ImportedModel
from airpath.ardupilot.scripts import Named, read_scripts
from airpath.core.assets import locate
from airpath.core.errors import AirpathError, FlightError, InputError
from airpath.core.phases import Phase
from airpath.core.spec import merge, validate
from airpath.flight import waits
from airpath.flight.beacon import light_beacon
from airpath.flight.failures import Failure
from airpath.flight.loop import Loop
from airpath.flight.result import Result, UnsavedResult, conclude, record_start
from airpath.flight.scenario import Scenario, load_scenario, wind_changes
from airpath.flight.schedule import FailureSchedule
from airpath.flight.setup import Setup
from airpath.mission import Item, Mission, read_mission
from airpath.mission.order import one_pass
from airpath.mission.preflight import preflight
from airpath.mission.rules import Rules
from airpath.predict.mission import predict_mission
from airpath.run.truth import Truth
from airpath.wind import WindSpec

if TYPE_CHECKING:
    from airpath.ardupilot.station import Message, Station
    from airpath.flight.operator import Operator

Watch = Callable[["Flight"], None]
"""Called once a flight has booted, to hook progress onto it."""

ARMING_LIMIT_S = 70.0
_FLOAT32_MAX = 3.4e38
_MAX_UNREAD = 1000


class Flight:
    """One flight, as a `with` block. Leaving it stops ArduPilot and writes the run folder.

    `scenario` is a file, a bundled name or a `Scenario`, and `options` are laid over it: any of a
    scenario's keys, with `wind="5@270"` and `turbulence="light"` as on the command line.
    `lua` names Lua scripts, or folders of them, for ArduPilot to run.

    With ArduPilot the block starts booted, disarmed and with the mission uploaded. The built-in
    pilot starts its mission by itself, and takes no MAVLink.
    """

    def __init__(
        self,
        scenario: Scenario | str | Path | None = None,
        *,
        sitl: Path | str | None = None,
        out: Path | str | None = None,
        report: bool = True,
        lua: Named = None,
        **options: Any,
    ) -> None:
        self._setup = Setup.of(load_scenario(scenario, **options), read_scripts(lua))
        self._sitl, self._out, self._wants_report = sitl, out, report
        self._loop: Loop | None = None
        self._operator: Operator | None = None
        self._failures: FailureSchedule | None = None
        self._result: Result | None = None
        self._unread: deque[str] = deque(maxlen=_MAX_UNREAD)
        self._closed = False

    def __enter__(self) -> Self:
        if self._loop:
            raise InputError("a flight is flown once; make a new one")
        loop = self._loop = Loop(self._setup, self._sitl, self._out)
        self._unread.extend(self.messages)
        loop.on_message.append(self._unread.append)
        try:
            record_start(loop)
            if loop.backend.station:
                # Imported here so that the built-in pilot does not wait for pymavlink.
                from airpath.flight.operator import Operator

                self._operator = Operator(loop, loop.backend.station)
                self._operator.boot()
                light_beacon(loop, loop.backend.station)
            self._failures = FailureSchedule(loop, self._operator)
            for failure in loop.setup.scenario.failures:
                self._failures.add(failure)
            loop.each_tick.append(self._failures.check)
        except BaseException as error:
            self.__exit__(type(error), error, error.__traceback__)
            raise
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None
    ) -> None:
        if self._closed:
            return
        loop, self._closed = self.loop, True
        loop.warnings += self._failures.warnings() if self._failures else ()
        try:
            self._result = conclude(loop, loop.ending_after(error), self._wants_report)
        except (OSError, AirpathError) as later:
            if isinstance(later, UnsavedResult):
                self._result = later.result
            # An error while tidying up, on a full disk say, must not hide the one that ended it.
            if error is None:
                raise

    @property
    def loop(self) -> Loop:
        if self._loop is None:
            raise InputError("the flight has not started: use it in a `with` block")
        return self._loop

    @property
    def operator(self) -> "Operator":
        if self.loop.backend.station is None or self._operator is None:
            raise InputError("the built-in pilot speaks no MAVLink; this step needs ArduPilot")
        if self._closed:
            raise InputError("the flight has ended, and ArduPilot with it")
        return self._operator

    @property
    def station(self) -> "Station":
        return self.operator.client.station

    @property
    def result(self) -> Result:
        if self._result is None:
            raise InputError("a flight has its result once its `with` block has ended")
        return self._result

    def finish(self) -> Result:
        """End the flight here, as leaving its `with` block would."""
        self.__exit__(None, None, None)
        return self.result

    @property
    def has_begun(self) -> bool:
        return self._loop is not None

    @property
    def has_result(self) -> bool:
        return self._result is not None

    @property
    def run_dir(self) -> Path:
        return self.loop.run_dir

    @property
    def truth(self) -> Truth:
        """The aircraft's true state now, with the columns of `truth.csv`."""
        return self.loop.truth

    @property
    def time_s(self) -> float:
        return self.loop.time_s

    @property
    def phase(self) -> Phase:
        return self.loop.phase

    @property
    def messages(self) -> list[str]:
        """What the autopilot has said so far."""
        return [said.text for said in self.loop.messages]

    @property
    def metrics(self) -> dict[str, float | None]:
        """The figures that requirements are set on, for the flight so far."""
        return self.loop.recorder.metrics()

    # Waiting.

    def advance(self) -> None:
        """Move on by 1/25 s. This and every wait raise `FlightError` if the aircraft crashes."""
        self.loop.advance()

    def wait(self, seconds: float) -> None:
        self.loop.run_until(lambda: False, waits.checked_time(seconds))

    def wait_for(
        self, condition: str | Callable[[Truth], object], timeout_s: float = 120.0
    ) -> None:
        """`condition` is a function of the truth, or text such as "height_m > 30"."""
        waits.for_condition(self.loop, condition, timeout_s)

    def wait_height(self, height_m: float, within_m: float = 1.0, timeout_s: float = 120.0) -> None:
        waits.for_value(self.loop, "height_m", height_m, within_m, timeout_s)

    def wait_speed(self, eas_m_s: float, within_m_s: float = 0.5, timeout_s: float = 120.0) -> None:
        """Wait for a true equivalent airspeed, which the autopilot's sensor may not show."""
        waits.for_value(self.loop, "eas_m_s", eas_m_s, within_m_s, timeout_s)

    def wait_phase(self, phase: Phase, timeout_s: float = 120.0) -> None:
        waits.for_phase(self.loop, phase, timeout_s)

    def wait_message(self, text: str, timeout_s: float = 120.0) -> str:
        """The first message that holds `text`, after the one that the last such wait found."""
        return waits.for_message(self.loop, self._unread, text, timeout_s)

    def wait_mission_end(self, timeout_s: float = inf) -> str:
        """Fly on to the last landing, or whatever ends the mission first, and give the outcome."""
        return waits.for_mission_end(self.loop, timeout_s).outcome

    def every_second(self, action: Callable[[], None]) -> None:
        """Call `action` after each simulated second. It must not wait."""
        self.loop.every_second(action)

    # With either pilot.

    def start_mission(self) -> None:
        """Switch to AUTO and arm, with every check on."""
        if self.loop.backend.station:
            self.operator.start_in("AUTO", ARMING_LIMIT_S)

    def fly_mission(self) -> str:
        """Fly the whole mission, and give its outcome."""
        self.start_mission()
        return self.wait_mission_end()

    def set_wind(
        self, wind: str | Mapping[str, Any] | WindSpec | None = None, turbulence: str | None = None
    ) -> None:
        """ "SPEED@FROM" or part of a `[wind]` table changes the wind; a `WindSpec` replaces it."""
        base, changes = (
            (wind, None) if isinstance(wind, WindSpec) else (self.loop.changes.wind, wind)
        )
        table = merge(
            base.model_dump(mode="json", exclude_none=True), wind_changes(changes, turbulence)
        )
        self.loop.changes.change_wind(validate(WindSpec, table, "wind"))

    def fail(self, kind: str, **settings: Any) -> None:
        """A failure as a scenario file gives it: now, or when its timing keys say."""
        assert self.loop and self._failures
        self._failures.add(validate(Failure, {"kind": kind, **settings}, "failure"))
        self._failures.check()

    # With ArduPilot.

    def get_param(self, name: str) -> float:
        ours = self.loop.changes.pitot_param(name)
        return self.operator.client.get_param(name) if ours is None else ours

    def set_param(self, name: str, value: float) -> None:
        if not abs(value) < _FLOAT32_MAX:
            raise InputError(f"{name} cannot be set to {value}")
        if not self.loop.changes.set_pitot_param(name, value):
            self.operator.client.set_param(name, value)

    def upload_mission(self, mission: Mission | str | Path) -> None:
        if not isinstance(mission, Mission):
            mission = read_mission(locate("missions", mission))
        self.operator.upload(self.loop.setup.site.adapt(mission))

    def download_mission(self) -> list[Item]:
        return self.operator.download()

    @property
    def mode(self) -> str:
        return self.station.mode

    def set_mode(self, name: str) -> None:
        """A Plane mode such as "QLOITER" or "FBWA"."""
        self.operator.set_mode(name)

    def arm(self, timeout_s: float = ARMING_LIMIT_S) -> None:
        """Wait for every arming check to pass, then arm."""
        self.operator.arm(timeout_s)

    def disarm(self) -> None:
        """ArduPilot refuses in flight."""
        self.operator.disarm()

    def take_off(self, height_m: float) -> None:
        """Arm in GUIDED and climb on the rotors to `height_m`."""
        self.operator.start_in("GUIDED", ARMING_LIMIT_S)
        self.command("NAV_TAKEOFF", 0, 0, 0, 0, 0, 0, height_m)
        self.wait_height(height_m, timeout_s=30 + height_m)

    def go_to(self, north_m: float, east_m: float, height_m: float) -> None:
        """Fly GUIDED towards a point measured from home. It does not wait to arrive."""
        self.operator.go_to(north_m, east_m, height_m)

    def set_sticks(self, **pulses_us: int | None) -> None:
        """Hold `roll`, `pitch`, `throttle`, `yaw` or `ch5` to `ch8` at a PWM; None lets go."""
        self.operator.hold_sticks(pulses_us)

    def command(self, name: str, *params: float) -> None:
        """Send a MAV_CMD, named without that prefix, and wait for it to be accepted."""
        self.operator.command(name, *params)

    def send(self, name: str, **fields: Any) -> None:
        """Send any MAVLink message. The target's ids are filled in."""
        self.operator.send(name, fields)

    def send_bytes(self, data: bytes) -> None:
        """Pass raw MAVLink to ArduPilot."""
        self.station.write(data)

    def telemetry(self, name: str) -> "Message":
        """A fresh MAVLink message of one kind, such as "VFR_HUD"."""
        return self.operator.request(name)


def fly(
    scenario: Scenario | str | Path | None = None, *, watch: Watch | None = None, **options: Any
) -> Result:
    """Fly a mission to its end. It takes `Flight`'s arguments.

    Whatever goes wrong in the air is the result's outcome, not an exception.
    """
    flight = Flight(scenario, **options)
    setup = flight._setup
    setup.refuse_unflyable()
    try:
        with flight:
            flight.loop.warnings += _foreseen(setup, flight.loop.follower.rules)
            if watch:
                watch(flight)
            flight.fly_mission()
    except FlightError:
        if not flight.has_result:
            raise
    return flight.result


def _foreseen(setup: Setup, rules: Rules) -> Sequence[str]:
    if isinstance(setup.model, ImportedModel):
        site = setup.site
        return preflight(setup.mission, one_pass(setup.mission, rules, site), rules, site)
    return predict_mission(
        *(setup.mission, setup.model, setup.params, setup.home, setup.scenario.wind),
        rules.version,
        setup.scenario.charge,
        setup.terrain,
    ).warnings
