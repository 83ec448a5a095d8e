"""A scenario with its files read and checked: all that a flight needs before it starts."""

import shutil
from collections.abc import Callable
from dataclasses import astuple, dataclass, field, replace
from math import hypot
from pathlib import Path
from typing import Any

from airpath.aircraft import AircraftSpec, Model
from airpath.aircraft.day import on_day
from airpath.aircraft.estimates import scaled
from airpath.aircraft.imported import ImportedModel, needs_own_model
from airpath.aircraft.load import AnySpec, load_any_aircraft, stored_aircraft
from airpath.ardupilot.scripts import Scripts, write_scripts
from airpath.core.actuators import Wiring
from airpath.core.assets import locate
from airpath.core.atmosphere import Day
from airpath.core.errors import InputError
from airpath.core.files import write_text
from airpath.core.geo import Home
from airpath.core.spec import validate
from airpath.flight.beacon import with_steering
from airpath.flight.failures import check_dropped
from airpath.flight.monitors import ONE_MONITOR, with_second_monitor
from airpath.flight.photos import camera_for
from airpath.flight.route import cruise_height_m, landing_spots_m
from airpath.flight.scenario import RATES_HZ, Scenario
from airpath.mission import Mission, read_mission
from airpath.mission.order import one_pass, settings_needed
from airpath.mission.preflight import refuse_unflyable
from airpath.mission.rules import Rules
from airpath.mission.site import Site
from airpath.mission.terrain import require_terrain, site_for
from airpath.params import format_params, read_params, wire
from airpath.params.hardware import WITH_EQUIPMENT, opens_ports
from airpath.params.rangefinders import rangefinder_keys
from airpath.physics import Physics
from airpath.physics.imported.resolve import resolve_any
from airpath.predict.parameters import (
    PITOT_KIND,
    PITOT_ROTOR_TERM,
    FlightParams,
    flight_params,
    with_pitot,
)
from airpath.run.folder import INPUTS, PARAMS, RECORD
from airpath.run.record import read_record
from airpath.terrain import Ground
from airpath.terrain.dat import check_spacing, write_database
from airpath.terrain.stored import STORED_NAME, stored_bytes


@dataclass(frozen=True)
class Setup:
    scenario: Scenario
    aircraft: AnySpec
    model: Model
    mission: Mission
    home: Home
    params: dict[str, float]
    """Every layer, as SITL gets it."""
    user_params: frozenset[str]
    """The names that came from the user or the aircraft, which the firmware ought to know."""
    set_aside: dict[str, float]
    wiring: Wiring
    warnings: tuple[str, ...]
    terrain: Ground | None = None
    scripts: Scripts = field(default_factory=dict)
    """Lua. They are code, so they come from the caller and never from a scenario or a run."""

    @property
    def site(self) -> Site:
        return Site(self.home, self.terrain)

    @classmethod
    def of(cls, scenario: Scenario, scripts: Scripts | None = None) -> "Setup":
        aircraft = load_any_aircraft(scenario.aircraft, scenario.changes)
        if scenario.scale:
            if not isinstance(aircraft, AircraftSpec):
                raise InputError(f"scale: {aircraft.name} is a JSBSim model, and has no estimates")
            aircraft = scaled(aircraft, scenario.scale)
        model = resolve_any(aircraft)
        names_mission = scenario.mission is not None
        if scenario.mission is None:
            on_wing = "check-glider" if model.uncommon_kind == "glider" else "check-plane"
            path = locate("missions", "check" if model.lift else on_wing)
            mission = read_mission(path)
            scenario = scenario.model_copy(update={"mission": str(path)})
        else:
            mission = read_mission(Path(scenario.mission))
        if camera := camera_for(scenario.camera, mission):
            scenario = scenario.model_copy(update={"camera": camera})
        equipment = [name for name in ("terrain", "camera") if getattr(scenario, name)]
        equipment += ["beacon"] if scenario.dock and scenario.dock.beacon else []
        if len(model.batteries) > 1 and scenario.physics == "native":
            equipment.append("second battery")
        scripts = with_steering(scenario.dock, scripts)
        equipment += ["scripts"] if scripts else []
        chosen = flight_params(
            aircraft, model, scenario.params, scenario.set, scenario.wind, equipment
        )
        params, wind = dict(chosen.values), chosen.wind
        if scenario.physics == "stock" and wind.turbulence and not scenario.wind.turbulence:
            # Stock SITL cannot fly Airpath's gusts, and has its own.
            params["SIM_WIND_TURB"] = chosen.layers.asked["SIM_WIND_TURB"]
            wind = wind.model_copy(update={"turbulence": None})
        if wind is not scenario.wind:
            scenario = scenario.model_copy(update={"wind": wind})
        if "rate_hz" not in scenario.model_fields_set:
            # ArduPilot will not arm unless its gyro is this much faster than its loop.
            needed_hz = 1.8 * params.get("SCHED_LOOP_RATE", 0)
            rate_hz = next((rate for rate in RATES_HZ if rate > needed_hz), RATES_HZ[-1])
            scenario = scenario.model_copy(update={"rate_hz": rate_hz})
        for name, value in settings_needed(mission).items():
            params.setdefault(name, value)
        setup = cls._assemble(scenario, aircraft, model, mission, params, chosen)
        if setup.terrain and names_mission:
            rules = Rules(setup.params, bool(model.lift))
            require_terrain(one_pass(setup.mission, rules, setup.site), setup.site)
        return setup._running(scripts)

    @classmethod
    def of_run(cls, folder: Path, scripts: Scripts | None = None) -> "Setup":
        """The set-up of an earlier flight, from its folder alone."""
        record, source = read_record(folder), str(folder / RECORD)
        aircraft = stored_aircraft(record.aircraft, source)
        scenario = validate(Scenario, record.scenario, source)
        scenario = _with_files(scenario, lambda path: (folder / INPUTS / path.name).absolute())
        scenario = _with_stored_terrain(scenario, folder.absolute())
        mission, params = read_mission(Path(str(scenario.mission))), read_params(folder / PARAMS)
        # The folder may be someone else's.
        kept = {name: value for name, value in params.items() if not opens_ports(name)}
        if scripts:
            names, usual = WITH_EQUIPMENT["scripts"]
            kept |= usual | {name: params[name] for name in filter(names.fullmatch, params)}
        setup = cls._assemble(scenario, aircraft, resolve_any(aircraft), mission, kept)
        return setup._running(scripts)

    def _running(self, scripts: Scripts | None) -> "Setup":
        if not scripts:
            return self
        if self.scenario.physics == "stock":
            raise InputError("stock physics cannot keep a Lua script's time: use jsbsim or native")
        warning = "ArduPilot runs Lua in a thread of its own, so this flight may not repeat exactly"
        return replace(self, scripts=scripts, warnings=(*self.warnings, warning))

    @classmethod
    def _assemble(
        cls,
        scenario: Scenario,
        aircraft: AnySpec,
        model: Model,
        mission: Mission,
        params: dict[str, float],
        chosen: FlightParams | None = None,
    ) -> "Setup":
        home = Home(*scenario.home) if scenario.home else mission.home
        if home is None:
            raise InputError(f"{scenario.mission} has no home; give one with --home LAT,LON,ALT")
        if scenario.physics == "stock" and scenario.terrain:
            raise InputError("stock physics has no terrain: use jsbsim or native")
        site, notices = site_for(mission, home, scenario.terrain, scenario.terrain_margin_m)
        home, mission = site.home, site.adapt(mission)
        if scenario.dock:
            if scenario.physics == "stock":
                raise InputError("stock physics has no dock: use jsbsim or native")
            dock = scenario.dock.placed(landing_spots_m(mission, home)[-1], home)
            scenario = scenario.model_copy(update={"dock": dock})
            params = dock.params(home, scenario.seed) | params
        if site.terrain and site.terrain.grid:
            check_spacing(site.terrain.grid, Rules(params)["TERRAIN_SPACING"])
        model = with_pitot(model, params.get(PITOT_KIND), params.get(PITOT_ROTOR_TERM))
        day = Day(home.alt_m, scenario.temperature_c)
        if scenario.physics == "stock" and day.temperature_c is not None:
            raise InputError("stock physics has only the standard day: drop the temperature")
        model = on_day(model, aircraft, day)
        for failure in scenario.failures:
            failure.targets(model)
            if opens_ports(failure.name or ""):
                raise InputError(f"a failure cannot set {failure.name}: it could open a port")
        check_dropped(sum(failure.mass_kg or 0 for failure in scenario.failures), model)
        warnings = [*mission.notices, *notices, *_wind_warning(scenario, model, mission, home)]
        warnings += chosen.notices if chosen else ()
        if isinstance(model, ImportedModel):
            _refuse_for_imported(scenario, model)
            warnings += model.notices
        aside = chosen.layers.aside() if chosen else {}
        if len(model.batteries) > 1 and scenario.physics == "native":
            params = with_second_monitor(model, params)
        elif len(model.batteries) > 1:
            warnings.append(ONE_MONITOR)
        if scenario.wind.measured:
            warnings += scenario.wind.describe(0.0)["measured"]["warnings"]
        if aside:
            warnings.append(
                f"parameters that belong to the hardware are set aside ({len(aside)} in all); "
                "run.json and `airpath params FILE` list them"
            )
        wiring = wire(params, model.actuators()).on_day(day)
        return cls(
            scenario,
            aircraft,
            model,
            mission,
            home,
            params,
            chosen.users if chosen else frozenset(),
            aside,
            wiring,
            tuple(warnings),
            site.terrain,
        )

    def refuse_unflyable(self) -> None:
        refuse_unflyable(self.mission, Rules(self.params, bool(self.model.lift)), self.site)

    def surroundings(self) -> dict[str, Any]:
        """The core's keys for the ground, and for what measures the way to it."""
        beams = rangefinder_keys(self.params, self.model.parked_height_m, self.scenario.seed)
        keys: dict[str, Any] = {"rangefinders": beams or None}
        for part in (self.terrain, self.scenario.dock):
            keys |= part.core_keys() if part else {}
        return keys

    def write_terrain_database(self, sitl_folder: Path) -> None:
        """As on an SD card that was prepared for the flight."""
        if self.terrain and self.terrain.grid:
            spacing_m = int(Rules(self.params)["TERRAIN_SPACING"])
            write_database(self.terrain.grid, sitl_folder / "terrain", spacing_m)

    def new_physics(self) -> Physics:
        scenario = self.scenario
        return Physics(
            self.model,
            self.wiring,
            self.home,
            scenario.wind,
            scenario.seed,
            scenario.rate_hz,
            scenario.charge,
            self.surroundings(),
        )

    def save(self, folder: Path) -> dict[str, Any]:
        """Copy the inputs into a run folder, and give their part of its record."""
        copies: dict[Path, Path] = {}

        def copy(path: Path) -> Path:
            if path not in copies:
                taken = any(path.name == other.name for other in copies.values())
                copies[path] = Path(INPUTS, f"{len(copies)}-{path.name}" if taken else path.name)
                shutil.copyfile(path, folder / copies[path])
            return copies[path]

        scenario = _with_stored_terrain(_with_files(self.scenario, copy), Path())
        if self.terrain and self.terrain.grid:
            (folder / INPUTS / STORED_NAME).write_bytes(stored_bytes(self.terrain.grid))
        write_scripts(self.scripts, folder / INPUTS)
        write_text(folder / PARAMS, format_params(self.params))
        return {
            "home": astuple(self.home),
            "wind": self.scenario.wind.describe(cruise_height_m(self.mission, self.home)),
            "params_set_aside": self.set_aside,
            "scenario": scenario.model_dump(mode="json", exclude_none=True),
            "aircraft": self.aircraft.model_dump(mode="json", exclude_none=True),
        }


def _refuse_for_imported(scenario: Scenario, model: Model) -> None:
    if scenario.physics != "jsbsim":
        raise needs_own_model(model.name, f"{scenario.physics} physics")
    if scenario.dock:
        raise needs_own_model(model.name, "a dock")
    for failure in scenario.failures:
        if failure.kind in ("payload", "cg"):
            raise needs_own_model(model.name, f"a {failure.kind} failure")


def _with_files(scenario: Scenario, move: Callable[[Path], Path]) -> Scenario:
    return scenario.model_copy(
        update={
            "mission": str(move(Path(str(scenario.mission)))),
            "params": tuple(str(move(Path(name))) for name in scenario.params),
            "wind": scenario.wind.with_files(move),
        }
    )


def _with_stored_terrain(scenario: Scenario, run_dir: Path) -> Scenario:
    stored = {"terrain": (str(run_dir / INPUTS / STORED_NAME),)}
    return scenario.model_copy(update=stored) if scenario.terrain else scenario


def _wind_warning(scenario: Scenario, model: Model, mission: Mission, home: Home) -> list[str]:
    height_m = cruise_height_m(mission, home)
    speed_m_s = hypot(*scenario.wind.mean_ned_m_s(height_m)[:2])
    if speed_m_s < 0.7 * model.cruise_eas_m_s:
        return []
    return [
        f"the wind at {height_m:.0f} m is {speed_m_s:.1f} m/s against a cruise speed of "
        f"{model.cruise_eas_m_s:g} m/s: the aircraft may make little or no headway"
    ]
