"""Let ArduPilot tune itself, then fly the mission on the old and the new gains in the same air."""

from collections.abc import Mapping
from typing import Any

from airpath.ardupilot.final_params import as_typed
from airpath.core.errors import FlightError, InputError, did_you_mean
from airpath.core.files import write_text
from airpath.core.tabular import Tabular, figure
from airpath.flight.fly import Flight
from airpath.flight.scenario import Scenario, load_scenario, wind_changes
from airpath.flight.setup import Setup
from airpath.params import format_params
from airpath.params.renamed import TWINS
from airpath.report.study import Chart, Trace
from airpath.studies.bench import Bench, Flown, Study, check_range, mishaps
from airpath.studies.pairs import mean_cell, paired, paired_cell
from airpath.studies.tuners import HOVER_HEIGHT_M, TUNERS, WING_HEIGHT_M, Tuner

GAINS_FILE = "tuned.parm"
_CAUTION = "Tuned in simulation. Do not fly a real aircraft on these gains: tune it in the air."
_SUSPECT_RISE = 4.0
_LINES = (
    ("Attitude error, rms deg", "attitude_error_rms_deg", ".2f"),
    ("Landing error, m", "landing_error_m", ".2f"),
    ("Controls saturated, s", "saturation_time_s", ".1f"),
    ("Energy, Wh", "energy_wh", ".1f"),
)
Gains = dict[str, dict[str, float]]
"""By name, `old` and `new`."""


def tune(
    bench: Bench,
    method: str | None = None,
    mean: str = "4@270",
    turbulence: str = "light",
    seeds: int = 2,
    limit_s: float = 900.0,
) -> Study:
    """The tune is flown in calm air, and the mission in `mean` and `turbulence`."""
    method = (method or ("quicktune" if bench.model.lift else "autotune")).lower()
    if method not in TUNERS:
        hint = did_you_mean(method, TUNERS) or f"; choose from {', '.join(TUNERS)}"
        raise InputError(f"{method} is not a tuner{hint}")
    tuner = TUNERS[method]
    check_range("the number of seeds", seeds, 0, 1000)
    check_range("the time limit", limit_s, 1, 7200)
    if tuner.on_rotors:
        bench.need_rotors()
    elif bench.model.uncommon_kind == "multirotor":
        raise InputError(f"AUTOTUNE needs a wing; {bench.model.name} has none")
    bench.need_ardupilot("the tuners are part of it")
    bench.calm_the_air()
    in_wind = load_scenario(bench.scenario, wind=wind_changes(mean, turbulence))
    if seeds:
        bench.check(Setup.of(in_wind))
    tuning, gains = _fly_tuner(bench, tuner, limit_s)
    figures: dict[str, Any] = {"method": method, "tuning": tuning.summary(), "gains": gains}
    if not gains:
        text = [f"{tuner.name} did not finish: {tuning.result.detail}. No gains were saved."]
        return bench.conclude(figures | {"params_file": None}, text, [], [], passed=False)
    new, file = {name: pair["new"] for name, pair in gains.items()}, bench.folder / GAINS_FILE
    write_text(file, f"# {tuner.name}. {_CAUTION}\n{format_params(new)}")
    bench.warnings += _doubts(gains)
    flights = _fly_both(bench, in_wind, new, seeds)
    text = [f"{tuner.name} changed {len(gains)} parameters, which are in {file}.", _CAUTION]
    tables = [_gains_table(gains)]
    figures |= {"params_file": file, "wind": mean, "turbulence": turbulence}
    figures["flights"] = [
        flown.summary()
        | {"gains": which, "seed": flown.result.seed, "passed": flown.result.passed}
        | flown.result.metrics
        for which, group in flights.items()
        for flown in group
    ]
    if seeds:
        text += [f"The mission was flown in {mean} with {turbulence} turbulence."]
        text += mishaps([*flights["old"], *flights["new"]])
        figures["differences"], table = _compared(flights)
        tables.append(table)
    passed = all(flown.result.passed for flown in flights["new"])
    return bench.conclude(figures, text, tables, _charts(tuning, flights), passed)


def _fly_tuner(bench: Bench, tuner: Tuner, limit_s: float) -> tuple[Flown, Gains]:
    gains: Gains = {}

    def script(flight: Flight) -> None:
        old = as_typed(flight.station.params)
        tuner.fly(flight, limit_s)
        flight.operator.client.fetch_params()
        for name, value in as_typed(flight.station.params).items():
            if tuner.gains.fullmatch(name) and value != old[name]:
                gains[name] = {"old": old[name], "new": value}
        if not gains:
            raise FlightError("it changed no gain")

    mission = bench.write_mission(HOVER_HEIGHT_M if tuner.on_rotors else WING_HEIGHT_M)
    # The scenario's failures and time limit are the mission's.
    options: dict[str, Any] = {"failures": [], "time_limit_s": limit_s + 600, "set": tuner.settings}
    return bench.fly(tuner.name, script, mission=mission, **options), gains


def _fly_both(
    bench: Bench, scenario: Scenario, new: Mapping[str, float], seeds: int
) -> dict[str, list[Flown]]:
    """The new gains go over the scenario's own settings, which a file would lie under."""
    replaced = {TWINS.get(name) for name in new}
    kept = {name: value for name, value in scenario.set.items() if name not in replaced}
    tuned = scenario.model_copy(update={"set": kept | dict(new)})
    numbers = bench.seeds(seeds)
    return {
        which: [bench.fly(f"{which} gains seed {n}", scenario=flown, seed=n) for n in numbers]
        for which, flown in (("old", scenario), ("new", tuned))
    }


def _doubts(gains: Gains) -> list[str]:
    risen = [
        f"{name} {pair['new'] / pair['old']:.0f} times"
        for name, pair in gains.items()
        if name.endswith(("_P", "_D")) and 0 < _SUSPECT_RISE * pair["old"] < pair["new"]
    ]
    text = (
        f"the tuner raised {', '.join(risen)}. Unless the old gains were known to be soft, the "
        "model has less vibration, delay or flex than the aircraft, which would oscillate sooner"
    )
    return [text] if risen else []


def _gains_table(gains: Gains) -> Tabular:
    rows = [
        (name, f"{old:.4g}", f"{new:.4g}", figure(new / old if old else None, ".2f"))
        for name, (old, new) in ((name, pair.values()) for name, pair in gains.items())
    ]
    return Tabular(("Parameter", "Old", "New", "Ratio"), rows)


def _compared(flights: Mapping[str, list[Flown]]) -> tuple[dict[str, Any], Tabular]:
    differences, rows = {}, []
    for label, key, spec in _LINES:
        both: list[list[Any]] = [[f.result.metrics[key] for f in g] for g in flights.values()]
        gap = differences[key] = paired(*both)
        rows.append((label, *(mean_cell(found, spec) for found in both), paired_cell(gap, spec)))
    passes = (f"{sum(f.result.passed for f in g)} of {len(g)}" for g in flights.values())
    rows.append(("Flights passed", *passes, ""))
    return differences, Tabular(("Mission", "Old gains", "New gains", "New - old, ± 95 %"), rows)


def _charts(tuning: Flown, flights: Mapping[str, list[Flown]]) -> list[Chart]:
    first = [(f"{which} gains", group[0]) for which, group in flights.items() if group]
    return [
        Chart(
            "Time (s)",
            f"{axis.capitalize()} (deg)",
            [
                Trace(name, flown.truth["time_s"], flown.truth[f"{axis}_deg"])
                for name, flown in shown
            ],
        )
        for shown in ([("tuning", tuning)], first)
        for axis in ("roll", "pitch")
    ]
