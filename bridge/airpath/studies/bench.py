"""What every study shares: its folder, its missions, its flights and its result."""

import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from airpath.aircraft import Model
from airpath.ardupilot.firmware import HOW_TO_GET_ARDUPILOT, find_binary
from airpath.core.errors import FlightError, InputError, SetupError
from airpath.core.files import write_text
from airpath.core.plain import plain
from airpath.core.tabular import Tabular, figure
from airpath.flight.backends.choose import choose_backend
from airpath.flight.fly import Flight
from airpath.flight.result import Result
from airpath.flight.scenario import Scenario, load_scenario
from airpath.flight.setup import Setup
from airpath.mission import Command, Frame
from airpath.mission.wpl import parse_wpl
from airpath.report.study import Chart, write_study_page
from airpath.run.folder import INPUTS, TRUTH, new_run_folder
from airpath.run.record import SUCCESSES
from airpath.run.truth import read_truth
from airpath.wind import WindSpec

FORMAT = 1
Columns = Mapping[str, NDArray[Any]]
Step = tuple[Command, float, complex, float]
"""A mission item: its command, first parameter, metres north (and as imaginary, east), height."""
# No study flies to the end of this leg.
_FAR_M = 20_000.0


@dataclass(frozen=True)
class Study:
    figures: dict[str, Any]
    """What `study.json` holds."""
    text: Sequence[str]
    tables: Sequence[Tabular]
    warnings: Sequence[str]
    passed: bool
    """Every flight got as far as what the study measures."""
    report: Path


@dataclass(frozen=True)
class Flown:
    label: str
    result: Result

    @property
    def ended_well(self) -> bool:
        return self.result.outcome in SUCCESSES

    @cached_property
    def truth(self) -> Columns:
        return read_truth(self.result.run_dir / TRUTH)

    def between(self, start_s: float, end_s: float) -> Columns:
        within = (self.truth["time_s"] >= start_s) & (self.truth["time_s"] <= end_s)
        return {name: column[within] for name, column in self.truth.items()}

    def summary(self) -> dict[str, Any]:
        keys = ("outcome", "detail", "fingerprint", "run_dir")
        return {"label": self.label, **{key: getattr(self.result, key) for key in keys}}


class Bench:
    """One study's flights. It takes `Flight`'s arguments; `tell` hears of each flight's start."""

    def __init__(
        self,
        name: str,
        scenario: Scenario | str | Path | None = None,
        *,
        sitl: Path | str | None = None,
        out: Path | str | None = None,
        tell: Callable[[str], None] = lambda _: None,
        **options: Any,
    ) -> None:
        self.name, self.scenario = name, load_scenario(scenario, **options)
        self.setup = Setup.of(self.scenario)
        self.model = self.setup.model
        self.has_ardupilot = self.scenario.autopilot != "builtin" and bool(find_binary(sitl))
        if self.scenario.autopilot == "ardupilot":
            self.need_ardupilot("it was asked for")
        self.warnings: list[str] = []
        self._sitl, self._out, self._tell = sitl, None if out is None else Path(out), tell
        self._results: list[Result] = []

    def need_ardupilot(self, why: str) -> None:
        if not self.has_ardupilot:
            text = f"the {self.name} study needs ArduPilot, because {why}"
            if self.scenario.autopilot == "builtin":
                raise InputError(text)
            raise SetupError(f"{text}: {HOW_TO_GET_ARDUPILOT}")

    def need_rotors(self, model: Model | None = None) -> None:
        if not (model := model or self.model).lift:
            raise InputError(f"the {self.name} study needs lift rotors; {model.name} has none")

    def need_level_flight(self, model: Model | None = None) -> None:
        model = model or self.model
        if (kind := model.uncommon_kind) in ("multirotor", "glider"):
            raise InputError(
                f"the {self.name} study needs level flight on the wing; {model.name} is a {kind}"
            )

    def check(self, setup: Setup) -> None:
        """Refuse now what a later flight would, while nothing is flown or written."""
        setup.refuse_unflyable()
        choose_backend(setup, self._sitl)

    def seeds(self, count: int) -> list[int]:
        return [(self.scenario.seed + number) % 2**64 for number in range(count)]

    def refuse_stock(self, lack: str) -> None:
        if self.scenario.physics == "stock":
            raise InputError(f"stock physics {lack}: the {self.name} study needs jsbsim or native")

    def calm_the_air(self) -> None:
        if self.scenario.wind.model_dump(exclude_defaults=True):
            self.warnings.append(f"the {self.name} study sets its own wind, not the scenario's")
        # A speed that is given wins over a parameter file's wind.
        self.scenario = self.scenario.model_copy(update={"wind": WindSpec(speed_m_s=0)})

    @cached_property
    def folder(self) -> Path:
        """Made when first needed, so that a refusal leaves nothing behind."""
        return new_run_folder(self._out, f"{self.name}-{self.model.name}")

    def write_mission(
        self, height_m: float, steps: Iterable[Step] | None = None, radius_m: float = 0.0
    ) -> str:
        """A take-off, then `steps`, by default a level leg to the north."""
        home = self.setup.home
        if self.model.lift:
            take_off = (Command.NAV_VTOL_TAKEOFF, 0.0, 0.0, height_m)
        else:
            take_off = (Command.NAV_TAKEOFF, 15.0, 0.0, height_m)
        rows = [
            (Frame.SEA_LEVEL, Command.NAV_WAYPOINT, 0.0, 0.0, *home.to_lat_lon(0, 0), home.alt_m)
        ]
        for command, first, spot_m, up_m in (
            take_off,
            *(steps or [(Command.NAV_WAYPOINT, 0.0, _FAR_M, height_m)]),
        ):
            third = radius_m if command == Command.NAV_LOITER_UNLIM else 0.0
            place = home.to_lat_lon(spot_m.real, spot_m.imag)
            rows.append((Frame.HOME, command, first, third, *place, up_m))
        lines = [
            f"{seq}\t0\t{frame:d}\t{command:d}\t{first:g}\t0\t{third:g}\t0\t"
            f"{lat_deg:.7f}\t{lon_deg:.7f}\t{alt_m:g}\t1\n"
            for seq, (frame, command, first, third, lat_deg, lon_deg, alt_m) in enumerate(rows)
        ]
        text = "".join(["QGC WPL 110\n", *lines])
        self.check(replace(Setup.of(self.scenario), mission=parse_wpl(text)))
        path = self.folder / INPUTS / f"{self.name}.waypoints"
        write_text(path, text)
        # The heading is not in the file. Every study takes off to the north.
        changes = {"home": (home.lat_deg, home.lon_deg, home.alt_m, 0.0), "requirements": {}}
        self.scenario = self.scenario.model_copy(update=changes | {"expect": None})
        return str(path)

    def fly(
        self,
        label: str,
        script: Callable[[Flight], object] = Flight.fly_mission,
        scenario: Scenario | None = None,
        **options: Any,
    ) -> Flown:
        """What goes wrong in the air is the flight's outcome, not an exception."""
        number = len(self._results) + 1
        out = self.folder / f"{number}-{re.sub(r'[^A-Za-z0-9_.]+', '-', label)[:60]}"
        self._tell(f"Flight {number}: {label}")
        flight = Flight(
            scenario or self.scenario, sitl=self._sitl, out=out, report=False, **options
        )
        try:
            with flight:
                script(flight)
        except FlightError:
            if not flight.has_result:
                raise
        self._results.append(flight.result)
        self.warnings += flight.result.warnings
        return Flown(label, flight.result)

    def conclude(
        self,
        figures: Mapping[str, Any],
        text: Sequence[str],
        tables: Sequence[Tabular],
        charts: Sequence[Chart],
        passed: bool,
    ) -> Study:
        first, warnings = self._results[0], list(dict.fromkeys(self.warnings))
        pilot = (first.firmware or "ArduPilot") if self.has_ardupilot else "the built-in pilot"
        flown_by = f"Simulated on {first.physics} physics, and flown by {pilot}."
        record = {
            "format": FORMAT,
            "study": self.name,
            "passed": passed,
            "aircraft_name": self.model.name,
            "autopilot": first.autopilot,
            "firmware": first.firmware,
            "physics": first.physics,
            **figures,
            "warnings": warnings,
            "run_dir": self.folder,
        }
        write_text(self.folder / "study.json", json.dumps(plain(record), indent=1) + "\n")
        title = f"{self.name.capitalize()} study: {self.model.name}"
        page = self.folder / "report.html"
        write_study_page(page, title, flown_by, text, tables, charts, warnings)
        return Study(record, [*text, flown_by], tables, warnings, passed, page)


def reach_cruise(flight: Flight, height_m: float, settle_s: float) -> None:
    """Start the mission, and fly until it has been on the wing at its height for a while."""
    flight.start_mission()
    flight.wait_height(height_m, within_m=3, timeout_s=60 + height_m)
    flight.wait_phase("cruise")
    flight.wait(settle_s)


def table_of(
    rows: Sequence[Mapping[str, Any]], first: str, *columns: tuple[str, str, str]
) -> Tabular:
    """A line for each row: its label, a figure for each (heading, key, format), and its outcome."""
    return Tabular(
        (first, *(heading for heading, _, _ in columns), "Outcome"),
        [
            (row["label"], *(figure(row[key], spec) for _, key, spec in columns), row["outcome"])
            for row in rows
        ],
    )


def mishaps(flights: Iterable[Flown]) -> list[str]:
    return [
        f"{flown.label}: {flown.result.outcome}: {flown.result.detail}."
        for flown in flights
        if not flown.ended_well
    ]


def check_range(name: str, value: float, low: float, high: float) -> None:
    if not low <= value <= high:
        raise InputError(f"{name} {value:g} is outside {low:g} to {high:g}")
