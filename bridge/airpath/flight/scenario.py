"""A scenario: everything about a flight that a user chooses. It is data, and runs no code."""

from collections.abc import Mapping
from dataclasses import astuple
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, field_validator

from airpath.aircraft import DEFAULT_AIRCRAFT
from airpath.aircraft.spec.uncertainty import Factors
from airpath.core.assets import locate
from airpath.core.atmosphere import COLDEST_C, HOTTEST_C
from airpath.core.errors import InputError, did_you_mean
from airpath.core.geo import Home
from airpath.core.spec import Fraction, Spec, check_format, merge, read_toml, validate
from airpath.flight.dock import Dock
from airpath.flight.endings import Expect
from airpath.flight.failures import Failure
from airpath.flight.metrics import METRIC_NAMES, Bounds
from airpath.mission.terrain import DEFAULT_MARGIN_M
from airpath.params import parse_setting
from airpath.physics import DEFAULT_RATE_HZ
from airpath.survey import CameraSpec
from airpath.terrain import locate_terrain
from airpath.wind import WindSpec, parse_wind

FORMAT = 1
# SITL counts whole microseconds, so each divides a million; and each is a whole number of ticks.
RATES_HZ = (625, 1000, 1250, 2000, 2500)


class Scenario(Spec):
    format: int = FORMAT
    aircraft: str = DEFAULT_AIRCRAFT
    changes: dict[str, Any] = Field(default_factory=dict)
    """Values laid over the aircraft file, such as `"mass.mass_kg" = 3.2`."""
    scale: Factors | None = None
    """Factors on the aircraft's estimates, such as `drag = 1.2`."""
    mission: str | None = None
    """Left out, the check mission."""
    params: Annotated[tuple[str, ...], Field(max_length=200)] = ()
    set: dict[str, float] = Field(default_factory=dict)
    home: tuple[float, ...] | None = None
    wind: WindSpec = Field(default_factory=WindSpec)
    terrain: Annotated[tuple[str, ...], Field(max_length=200)] = ()
    """Elevation files or folders. Left out, the ground is level."""
    terrain_margin_m: Annotated[float, Field(ge=100, le=200_000)] = DEFAULT_MARGIN_M
    """How much of them is kept around the mission."""
    camera: CameraSpec | None = None
    dock: Dock | None = None
    seed: Annotated[int, Field(ge=0, lt=2**64)] = 0
    charge: Fraction = 1.0
    temperature_c: Annotated[float, Field(ge=COLDEST_C, le=HOTTEST_C)] | None = None
    """Of the air at home. Left out, the day is standard."""
    autopilot: Literal["auto", "ardupilot", "builtin"] = "auto"
    physics: Literal["jsbsim", "native", "stock"] = "jsbsim"
    rate_hz: int = DEFAULT_RATE_HZ
    """Left out, it rises if `SCHED_LOOP_RATE` needs it to."""
    time_limit_s: Annotated[float, Field(gt=0, le=86_400)] = 10_800.0
    failures: Annotated[tuple[Failure, ...], Field(max_length=100)] = ()
    requirements: dict[str, Bounds] = Field(default_factory=dict)
    expect: Expect | None = None

    @field_validator("home", mode="before")
    @classmethod
    def _read_home(cls, home: Any) -> Any:
        if isinstance(home, list | tuple):
            home = ",".join(map(str, home))
        home = Home.parse(home) if isinstance(home, str) else home
        return astuple(home) if isinstance(home, Home) else home

    @field_validator("terrain", mode="before")
    @classmethod
    def _one_or_many(cls, given: Any) -> Any:
        return (given,) if isinstance(given, str) else given

    @field_validator("rate_hz")
    @classmethod
    def _suit_sitl(cls, rate_hz: int) -> int:
        if rate_hz not in RATES_HZ:
            raise ValueError(f"must be one of {', '.join(map(str, RATES_HZ))}")
        return rate_hz

    @field_validator("set")
    @classmethod
    def _name_parameters(cls, settings: dict[str, float]) -> dict[str, float]:
        return dict(parse_setting(f"{name}={value!r}") for name, value in settings.items())

    @field_validator("requirements")
    @classmethod
    def _know_metrics(cls, requirements: dict[str, Bounds]) -> dict[str, Bounds]:
        for name in requirements.keys() - METRIC_NAMES:
            hint = did_you_mean(name, METRIC_NAMES) or f"; choose from {', '.join(METRIC_NAMES)}"
            raise ValueError(f"{name} is not measured{hint}")
        return requirements


def load_scenario(source: Scenario | str | Path | None = None, /, **options: Any) -> Scenario:
    """A scenario, a file or a bundled name, with `options` laid over it.

    Options are the scenario's keys, and None leaves one alone. `wind` may also be "SPEED@FROM",
    and `turbulence` a severity. `params` add to the scenario's own.
    """
    if source is None or isinstance(source, Scenario):
        scenario = source or Scenario()
    else:
        path = locate("scenarios", source)
        scenario = scenario_from(read_toml(path), path, path.parent)
    given = {key: _as_data(value) for key, value in options.items() if value is not None}
    if "wind" in given or "turbulence" in given:
        given["wind"] = wind_changes(given.get("wind"), given.pop("turbulence", None))
    if "params" in given:
        files = [given["params"]] if isinstance(given["params"], str) else given["params"]
        given["params"] = [*scenario.params, *files]
    return scenario_from(merge(scenario.model_dump(exclude_unset=True), given), "option", Path())


def scenario_from(data: Mapping[str, Any], source: Path | str, folder: Path) -> Scenario:
    """Check a scenario's table, and find the files that it names from `folder`."""
    check_format(data, FORMAT, source)
    scenario = validate(Scenario, data, source)
    try:
        found = {
            "aircraft": str(locate("aircraft", scenario.aircraft, folder)),
            "mission": scenario.mission and str(locate("missions", scenario.mission, folder)),
            "params": tuple(str(locate("params", name, folder)) for name in scenario.params),
            "wind": scenario.wind.with_files(lambda path: (folder / path).absolute()),
        }
        if scenario.terrain:
            found["terrain"] = tuple(str(locate_terrain(name, folder)) for name in scenario.terrain)
    except InputError as error:
        raise InputError(f"{source}: {error}" if isinstance(source, Path) else error) from None
    return scenario.model_copy(update=found)


def wind_changes(wind: str | Mapping[str, Any] | None, turbulence: str | None) -> dict[str, Any]:
    """`--wind` and `--turbulence` as part of a `[wind]` table."""
    if isinstance(wind, str):
        wind = dict(zip(("speed_m_s", "from_deg"), parse_wind(wind), strict=True))
    if turbulence is None:
        return dict(wind or {})
    gusts = None if turbulence == "none" else {"severity": turbulence}
    return merge(wind or {}, {"turbulence": gusts})


def _as_data(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_as_data(item) for item in value]
    if isinstance(value, Spec):
        return value.model_dump(exclude_unset=True)
    return str(value) if isinstance(value, Path) else value
