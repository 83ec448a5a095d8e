"""`airpath study`."""

from collections.abc import Callable
from functools import wraps
from inspect import Parameter, signature
from typing import Annotated, Any

import typer
from typer import Option

from airpath.cli import flight_options as opt
from airpath.cli.output import JsonOption, say, show, warn

Settings = dict[str, Any]
"""What a command gives back: the arguments of its study."""
_SHARED = {
    "scenario": opt.ScenarioArgument,
    "aircraft": opt.Aircraft,
    "params": opt.Params,
    "settings": opt.Settings,
    "home": opt.Home,
    "charge": opt.Charge,
    "temperature": opt.Temperature,
    "seed": opt.Seed,
    "autopilot": opt.Autopilot,
    "sitl": opt.Sitl,
    "physics": opt.Physics,
    "out": opt.Out,
}
_Turbulence = Annotated[str, Option(metavar="light|moderate|severe", help="Gust strength.")]


def acceptance(
    against: Annotated[
        str | None, Option(metavar="AIRCRAFT", help="A second aircraft, to fly in the same air.")
    ] = None,
    seeds: Annotated[int, Option(help="How many flights in turbulence, for each aircraft.")] = 5,
    wind: Annotated[
        str, Option(metavar="SPEED@FROM_DEG", help="The mean wind at 20 ft. The dock faces north.")
    ] = "3@0",
    turbulence: Annotated[
        str, Option(metavar="none|light|moderate|severe", help="Gust strength.")
    ] = "light",
) -> Settings:
    """Test one aircraft or compare two: hover, transition, survey and dock. Needs ArduPilot.

    Example: airpath study acceptance --against terrahawk-c24b-m3030
    """
    return {"against": against, "seeds": seeds, "mean": wind, "turbulence": turbulence}


def stall(
    deceleration: Annotated[float, Option(help="How fast it slows, in m/s per second.")] = 0.5,
) -> Settings:
    """Slow down until it stalls, and compare with the predicted stall. Needs ArduPilot.

    Example: airpath study stall --aircraft terrahawk-keel
    """
    return {"deceleration_m_s2": deceleration}


def transition(
    height: Annotated[float, Option(help="Where the transition starts, in m.")] = 50.0,
    wind: opt.Wind = None,
    turbulence: opt.Turbulence = None,
) -> Settings:
    """Measure height lost in transition, with servo trim and airspeed sensor errors.

    Example: airpath study transition --height 50
    """
    return {"height_m": height, "scenario": {"wind": wind, "turbulence": turbulence}}


def crosswind(
    speed: Annotated[float, Option(help="The wind at 20 ft, in m/s.")] = 5.0,
    directions: Annotated[int, Option(help="How many wind directions to fly.")] = 8,
) -> Settings:
    """Measure hover attitude and landing error with the wind from each side.

    Example: airpath study crosswind --speed 6
    """
    return {"speed_m_s": speed, "directions": directions}


def endurance(
    low_volt: Annotated[
        float | None, Option(help="Failsafe volts. [default: BATT_LOW_VOLT, or 3.5 V a cell]")
    ] = None,
    radius: Annotated[float, Option(help="Loiter radius, m.")] = 400.0,
    wind: opt.Wind = None,
    turbulence: opt.Turbulence = None,
) -> Settings:
    """Loiter until the low-battery failsafe, and compare with the predicted time.

    Example: airpath study endurance --aircraft terrahawk-keel
    """
    scenario = {"wind": wind, "turbulence": turbulence}
    return {"low_v": low_volt, "radius_m": radius, "scenario": scenario}


def margin(
    vary: Annotated[
        str,
        Option(
            metavar="KEY",
            help="A number in the scenario: wind.speed_m_s, charge, changes.mass.mass_kg, "
            "set.Q_ASSIST_SPEED, failures.1.strength and so on.",
        ),
    ],
    between: Annotated[tuple[float, float], Option(metavar="A B", help="The range to search.")],
    require: Annotated[
        list[str] | None,
        Option(metavar="NAME<LIMIT", help="A requirement to add. Repeatable."),
    ] = None,
    steps: Annotated[int, Option(help="Search steps; each halves the range.")] = 5,
    mission: opt.Mission = None,
    wind: opt.Wind = None,
    turbulence: opt.Turbulence = None,
) -> Settings:
    """Find the value of one input, such as wind speed, at which the flight starts to fail.

    Example: airpath study margin --vary charge --between 0.2 1 --require "charge_left>0.3"
    """
    scenario = {"mission": mission, "wind": wind, "turbulence": turbulence}
    search = {"key": vary, "between": between, "steps": steps, "require": require or ()}
    return {**search, "scenario": scenario}


def gust(
    speed: Annotated[float, Option(help="The gust's peak, in m/s.")] = 5.0,
    length: Annotated[float, Option(help="The gust's length, in m.")] = 40.0,
    direction: Annotated[
        list[str] | None,
        Option(metavar="up|down|head|tail|side", help="Repeatable. [default: all five]"),
    ] = None,
) -> Settings:
    """Fly through single gusts, and measure the upset and the recovery.

    Example: airpath study gust --speed 4 --direction up --direction tail
    """
    return {"speed_m_s": speed, "length_m": length, "directions": direction or ()}


def wind(
    mission: opt.Mission = None,
    wind: Annotated[
        str, Option(metavar="SPEED@FROM_DEG", help="The mean wind at 20 ft, in m/s.")
    ] = "5@270",
    turbulence: _Turbulence = "light",
    gust: Annotated[float, Option(help="The gust's peak, in m/s.")] = 5.0,
    seeds: Annotated[int, Option(help="How many flights in turbulence.")] = 3,
    compare: Annotated[
        tuple[str, str] | None,
        Option(metavar="A.parm B.parm", help="Fly two parameter files on the same seeds."),
    ] = None,
) -> Settings:
    """Compare one mission in calm air, steady wind, turbulence and gusts.

    Example: airpath study wind --wind 4@270 --compare old.parm new.parm
    """
    air = {"mean": wind, "turbulence": turbulence, "gust_m_s": gust, "seeds": seeds}
    return {**air, "compare": compare or (), "scenario": {"mission": mission}}


def tune(
    method: Annotated[
        str | None,
        Option(
            metavar="quicktune|qautotune|autotune",
            help="The first two tune the hover. [default: quicktune, or autotune for a plane]",
        ),
    ] = None,
    mission: opt.Mission = None,
    wind: Annotated[
        str, Option(metavar="SPEED@FROM_DEG", help="The mission's wind at 20 ft, in m/s.")
    ] = "4@270",
    turbulence: _Turbulence = "light",
    seeds: Annotated[int, Option(help="Missions on each set of gains; 0 only tunes.")] = 2,
    limit: Annotated[float, Option(help="The longest that the tune may take, in s.")] = 900.0,
) -> Settings:
    """Run Quicktune or Autotune, and compare the old and new gains. Needs ArduPilot.

    Example: airpath study tune --aircraft quadplane --method quicktune
    """
    air = {"mean": wind, "turbulence": turbulence, "seeds": seeds}
    return {"method": method, **air, "limit_s": limit, "scenario": {"mission": mission}}


def _as_command(describe: Callable[..., Settings]) -> Callable[..., None]:
    """A command with the study's own options, then those that every study takes."""
    name, own = describe.__name__, signature(describe).parameters

    @wraps(describe)
    def command(as_json: bool, settings: list[str] | None, **given: Any) -> None:
        from airpath.studies.run import run_study

        arguments = describe(**{key: given.pop(key) for key in own})
        given |= {"temperature_c": given.pop("temperature"), **arguments.pop("scenario", {})}
        study = run_study(name, set=opt.parse_settings(settings), tell=say, **given, **arguments)
        warn(study.warnings)
        show(study.figures, as_json, *study.tables, "", *study.text, f"Report: {study.report}")
        if not study.passed:
            raise typer.Exit(1)

    shared = [
        Parameter(key, Parameter.KEYWORD_ONLY, default=None, annotation=kind)
        for key, kind in _SHARED.items()
    ]
    as_json = Parameter("as_json", Parameter.KEYWORD_ONLY, default=False, annotation=JsonOption)
    parameters = [*own.values(), *shared, as_json]
    command.__signature__ = signature(describe).replace(parameters=parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return command


def register(app: typer.Typer) -> None:
    study = typer.Typer(
        no_args_is_help=True,
        help="Run a ready-made experiment.\n\nExample: airpath study transition",
    )
    for describe in (acceptance, stall, transition, crosswind, endurance, margin, gust, wind, tune):
        study.command()(_as_command(describe))
    app.add_typer(study, name="study")
