"""The tools that fly: one `Flight` at a time. Each docstring is what the assistant reads."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

from airpath.ardupilot.firmware import HOW_TO_GET_ARDUPILOT
from airpath.core.confine import permitted
from airpath.core.errors import FlightError, InputError, SetupError
from airpath.core.plain import plain
from airpath.core.spec import merge
from airpath.flight.fly import Flight
from airpath.flight.scenario import load_scenario, wind_changes
from airpath.mcp.predictions import Aircraft, HomeText, ParamFiles, Temperature, Wind
from airpath.mcp.presets import load_preset
from airpath.run.truth import Phase

_BRIEF = ("north_m", "east_m", "height_m", "eas_m_s", "charge")
_MESSAGES_IN_BRIEF = 5

Reply = dict[str, Any]
Turbulence = Literal["none", "light", "moderate", "severe"] | None
Seconds = Annotated[float, Field(ge=0, le=86_400)]
Metres = Annotated[float, Field(ge=-1e6, le=1e6)]
Settings = Annotated[dict[str, float] | None, Field(description="ArduPilot parameters by name")]


class FlightTools:
    def __init__(self, sitl: Path | None, every_second: Callable[[], None]) -> None:
        self.closing = ExitStack()
        """Leaving its `with` block ends any flight that is open, and keeps its run folder."""
        self._sitl, self._every_second = sitl, every_second
        self._open: Flight | None = None
        self._has_ardupilot = False

    @property
    def _flight(self) -> Flight:
        if self._open is None:
            raise InputError("no flight is open; call open_preset first")
        return self._open

    def open_preset(
        self,
        name: str,
        aircraft: Aircraft | None = None,
        mission: str | None = None,
        wind: Wind = None,
        turbulence: Turbulence = None,
        seed: int | None = None,
        charge: float | None = None,
        temperature_c: Temperature = None,
        home: HomeText = None,
        params: ParamFiles = None,
        set: Settings = None,
        autopilot: Literal["ardupilot", "builtin"] | None = None,
    ) -> Reply:
        """Start a flight from an aircraft or a scenario; the other arguments override it.

        ArduPilot comes up booted and disarmed, with the mission uploaded. The built-in pilot starts
        the mission by itself, and takes only set_wind, fail, wait, snapshot and finish.
        """
        if self._open:
            raise InputError("a flight is open already; call finish first")
        scenario = load_preset(
            name,
            aircraft=aircraft,
            mission=mission,
            wind=wind,
            turbulence=turbulence,
            seed=seed,
            charge=charge,
            temperature_c=temperature_c,
            home=home,
            params=params,
            set=set,
            autopilot=autopilot,
        )
        warnings = []
        if self._sitl is None and scenario.autopilot != "builtin":
            why = f"the server has no SITL binary; {HOW_TO_GET_ARDUPILOT}, and restart it"
            if scenario.autopilot == "ardupilot":
                raise SetupError(why)
            # Settled here, or a binary that was installed since the start would be run.
            scenario = load_scenario(scenario, autopilot="builtin")
            warnings.append(f"the built-in pilot is flying, not ArduPilot: {why}")
        permitted(Path("runs"))
        flight = self._open = self.closing.enter_context(Flight(scenario, sitl=self._sitl))
        flight.every_second(self._every_second)
        self._has_ardupilot = scenario.autopilot != "builtin"
        return self._brief() | {
            "autopilot": "ardupilot" if self._has_ardupilot else "builtin",
            "run_dir": flight.run_dir,
            "warnings": [*warnings, *flight.loop.warnings],
        }

    def parameters(self, get: list[str] | None = None, set: Settings = None) -> Reply:
        """Set ArduPilot parameters, in order, and read them back along with those in `get`.

        One that needs a reboot belongs in open_preset's `set`.
        """
        flight, settings = self._flight, set or {}
        for name, value in settings.items():
            flight.set_param(name, value)
        return {"parameters": {name: flight.get_param(name) for name in (*settings, *(get or ()))}}

    def set_mode(self, mode: str) -> Reply:
        """Change to a Plane flight mode, such as QLOITER, QLAND, QRTL, GUIDED, FBWA or AUTO."""
        self._flight.set_mode(mode)
        return self._brief()

    def arm(self, armed: bool = True) -> Reply:
        """Wait for the arming checks and arm; or, with armed false, disarm on the ground."""
        (self._flight.arm if armed else self._flight.disarm)()
        return self._brief()

    def take_off(self, height_m: Annotated[float, Field(gt=0, le=10_000)]) -> Reply:
        """Arm in GUIDED, and climb on the rotors until within 1 m of height_m."""
        self._flight.take_off(height_m)
        return self._brief()

    def go_to(self, north_m: Metres, east_m: Metres, height_m: Metres) -> Reply:
        """Head in GUIDED for a point measured from home. Call wait to let it get there.

        A quadplane transitions and flies there on the wing, so climb to a safe height first.
        """
        self._flight.go_to(north_m, east_m, height_m)
        return self._brief()

    def set_sticks(self, pwm_us: dict[str, int | None]) -> Reply:
        """Hold roll, pitch, throttle, yaw or ch5 to ch8 at 800 to 2200 us; null lets one go."""
        self._flight.set_sticks(**pwm_us)
        return self._brief()

    def start_mission(self, mission: str | None = None) -> Reply:
        """Switch to AUTO and arm, after uploading `mission` if given. Call wait to fly it."""
        if mission:
            self._flight.upload_mission(mission)
        self._flight.start_mission()
        return self._brief()

    def set_wind(
        self, wind: Wind = None, turbulence: Turbulence = None, table: dict[str, Any] | None = None
    ) -> Reply:
        """Change the wind from now on. `table` holds any other keys of a scenario's [wind]."""
        if not (changes := merge(table or {}, wind_changes(wind, turbulence))):
            raise InputError("give wind, turbulence or table")
        # A flight copies a wind record into its folder before it reads it.
        if isinstance(measured := changes.get("measured"), dict) and "file" in measured:
            permitted(Path(str(measured["file"])))
        self._flight.set_wind(changes)
        return self._brief()

    def fail(self, kind: str, settings: dict[str, str | float] | None = None) -> Reply:
        """Cause a failure: now, or when after_s, phase, when or delay_s in `settings` say.

        Kinds and their settings: rotor (target such as "motor_1", strength 0 to 1), pusher,
        servo_stuck (target, angle_deg), servo_floating (target), pitot_blocked (reading_m_s),
        pack (charge, capacity_scale, resistance_scale), payload (mass_kg, cg_aft_m), cg (cg_aft_m),
        param (name, value), gcs_link (duration_s), chipped_propeller (target).
        """
        failure: dict[str, Any] = {**(settings or {}), "kind": kind}
        self._flight.fail(**failure)
        return self._brief()

    def wait(
        self,
        seconds: Seconds | None = None,
        until: str | None = None,
        phase: Phase | None = None,
        message: str | None = None,
        mission_end: bool = False,
        timeout_s: Seconds = 120.0,
    ) -> Reply:
        """Let simulated time pass. Give one of seconds, until, phase, message and mission_end.

        until compares snapshot's truth values, as "height_m > 30 and eas_m_s >= 20". message is
        text that the autopilot says. After a timeout the flight is still open, so wait again.
        """
        flight = self._flight
        if sum(x is not None for x in (seconds, until, phase, message)) + mission_end != 1:
            raise InputError("give exactly one of seconds, until, phase, message and mission_end")
        found = {}
        if seconds is not None:
            flight.wait(seconds)
        elif until is not None:
            flight.wait_for(until, timeout_s)
        elif phase is not None:
            flight.wait_phase(phase, timeout_s)
        elif message is not None:
            found["message"] = flight.wait_message(message, timeout_s)
        else:
            found["outcome"] = flight.wait_mission_end(timeout_s)
        return self._brief() | found

    def snapshot(self, messages: Annotated[int, Field(ge=1, le=500)] = 20) -> Reply:
        """The true state, the metrics so far and the autopilot's last messages. No time passes."""
        flight = self._flight
        return self._brief() | {
            "truth": flight.truth,
            "metrics": flight.metrics,
            "messages": flight.messages[-messages:],
        }

    def finish(self) -> Reply:
        """End the flight, crashed or not, and give its result. `airpath replay` repeats it."""
        flight, self._open = self._flight, None
        # One more tick shows whether SITL has died, which must not be recorded as a success.
        with suppress(FlightError), self.closing:
            flight.advance()
        return dict(plain(flight.result)) | {"report": flight.run_dir / "report.html"}

    def _brief(self) -> Reply:
        flight = self._flight
        state: Reply = {"time_s": flight.time_s, "phase": flight.phase}
        if self._has_ardupilot:
            state |= {"mode": flight.mode, "armed": flight.station.armed}
        state |= {name: round(getattr(flight.truth, name), 2) for name in _BRIEF}
        return state | {"messages": flight.messages[-_MESSAGES_IN_BRIEF:]}
