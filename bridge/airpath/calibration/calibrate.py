"""Fitting an aircraft file to flight logs."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from math import isfinite, log, sqrt
from pathlib import Path
from typing import Any

import numpy as np

from airpath.aircraft import DEFAULT_AIRCRAFT, AircraftSpec, load_aircraft
from airpath.aircraft.load import change_aircraft, value_at
from airpath.calibration.dynamics import Response, fit_dynamics, response_table
from airpath.calibration.energy import on_one_clock
from airpath.calibration.estimates import Estimate
from airpath.calibration.evidence import QUANTITIES, Evidence
from airpath.calibration.fit import TOO_LITTLE, Problem, Solution, holding, why_unfit
from airpath.calibration.noise import Z_95
from airpath.calibration.preparation import on_the_day, prepared
from airpath.calibration.starting import from_parameters
from airpath.calibration.unknowns import (
    DEFAULT,
    DYNAMIC_KEYS,
    EXTRAS,
    NEEDS,
    STANDS_IN,
    Unknown,
    choose,
    unknowns_of,
)
from airpath.calibration.windows import cut_windows
from airpath.core.actuators import SITL_PITOT_RATIO
from airpath.core.errors import InputError
from airpath.core.tabular import MISSING, Tabular, figure
from airpath.logs import FlightLog
from airpath.logs.series import Array

# A quantity that stays wrong after the usual fit calls for one more value.
_REMEDIES = {"airspeed": "pitot", "pitch": "lift", "cruise_current": "pusher_power"}
# A few held-out stretches scatter by about this much.
_WORSE = 1.1
# Past this many times the lightest, a mass is in grams or is only the payload's.
_HEAVIEST = 4


@dataclass(frozen=True)
class HeldOut:
    """One quantity's root-mean-square error on stretches that a trial fit did not see."""

    quantity: str
    unit: str
    seconds: float
    before: float
    after: float


@dataclass(frozen=True)
class Calibration:
    aircraft: str
    logs: Sequence[Path]
    simulated: bool
    values: Mapping[str, Estimate]
    held_out: Sequence[HeldOut]
    changes: Mapping[str, Any]
    """By dotted key, as `load_aircraft` takes them."""
    warnings: Sequence[str]
    dynamics: Sequence[Response] = ()
    params: Mapping[str, float] = field(default_factory=dict, repr=False)
    """The log's, if the new aircraft is to fly with them."""

    @property
    def fitted(self) -> bool:
        return any(estimate.value is not None for estimate in self.values.values())

    def tables(self) -> list[Tabular]:
        values = [
            (
                v.name,
                v.key,
                figure(v.before, ".4g"),
                figure(v.value, ".4g"),
                MISSING if v.value is None else f"{v.low:.4g} to {v.high:.4g}",
                v.note,
            )
            for v in self.values.values()
        ]
        checks = [
            (f"{c.quantity}, {c.unit}", f"{c.seconds:.0f}", f"{c.before:.3f}", f"{c.after:.3f}")
            for c in self.held_out
        ]
        return [
            Tabular(("Value", "Key", "File", "Fitted", "95 % interval", "Note"), values, "Fit"),
            Tabular(
                ("Quantity", "Seconds", "Before", "After"),
                checks,
                "RMS error on stretches held out of a trial fit",
            ),
            response_table(self.dynamics),
        ]


def calibrate(
    logs: Sequence[FlightLog],
    aircraft: str | Path = DEFAULT_AIRCRAFT,
    *,
    fit: Sequence[str] = (),
    mass_kg: float | Sequence[float] | None = None,
    log_params: bool = False,
) -> Calibration:
    """Fit the values named in `fit`, or the usual ones, and take all the others as known.

    `mass_kg` may have one for each log, and the result then has the first's. `log_params` starts
    from what the first log's parameters say about the aircraft.
    """
    masses_kg = _masses(logs, mass_kg)
    given: dict[str, Any] = {"mass.mass_kg": masses_kg[0]} if masses_kg else {}
    spec = load_aircraft(aircraft, given)
    if log_params:
        given |= from_parameters(spec, logs[0])
        spec = change_aircraft(spec, given)
    unknowns, dynamic = choose(spec, fit)
    evidence, warnings = _gather(spec, logs, masses_kg or [spec.mass.mass_kg] * len(logs))
    result = Calibration(
        aircraft=str(aircraft),
        logs=[flight.path for flight in logs],
        simulated=all(flight.simulated for flight in logs),
        values={},
        held_out=[],
        changes=given,
        warnings=warnings,
        params=logs[0].flown_params if log_params else {},
    )
    if unknowns or not fit:
        if not any(rows.any() for rows in evidence.usable.values()):
            raise InputError("; ".join(["nothing to calibrate from", *warnings]))
        result = _with_steady_values(result, Problem(spec, unknowns, evidence))
    if dynamic or not fit:
        result = _with_dynamics(result, change_aircraft(spec, result.changes), evidence, dynamic)
    return result


def _with_steady_values(result: Calibration, problem: Problem) -> Calibration:
    """With no unknowns, the usual ones."""
    spec, evidence = problem.spec, problem.evidence
    untried = {} if problem.unknowns else _untried(spec)
    problem, solution = _solve(problem, False) if problem.unknowns else _solve_usual(spec, evidence)
    unfit = why_unfit(problem.unknowns, solution.steps, solution.covariance)
    kept = np.array([unknown.name not in unfit for unknown in problem.unknowns])
    trial = problem.steps_from(~evidence.held_out, solution)
    held_out = _check(evidence, problem.errors(holding(solution, trial, ~kept)))
    steps = holding(solution, solution.steps, ~kept)
    return replace(
        result,
        values=untried | _estimates(problem, solution, steps, unfit),
        held_out=held_out,
        changes={**result.changes, **_changes(problem, steps)},
        warnings=[*result.warnings, *_doubts(problem, solution), *_worsened(evidence, held_out)],
    )


def _with_dynamics(
    result: Calibration, spec: AircraftSpec, evidence: Evidence, names: Sequence[str]
) -> Calibration:
    """With no names, whatever the logs settle. A payload changes the inertia, so it is left out."""
    logs = [windows for windows in evidence.logs if not windows.payload_kg]
    found = fit_dynamics(spec, logs, names or DYNAMIC_KEYS)
    asked = {
        name: Estimate(name, key, value_at(spec, key) or 0.0, None, None, None, TOO_LITTLE)
        for name, key in DYNAMIC_KEYS.items()
        if name in names
    }
    warnings = found.warnings
    if names and not (found.responses or warnings):
        warnings.append("the dynamics need a .BIN with rates and outputs at 10 Hz or more")
    elif names and not found.values:
        warnings.append(
            "the rates are not explained well enough to use: fly roll, pitch and yaw sweeps"
        )
    return replace(
        result,
        values={**result.values, **asked, **found.values},
        changes={**result.changes, **found.changes},
        warnings=[*result.warnings, *warnings],
        dynamics=found.responses,
    )


def _masses(logs: Sequence[FlightLog], mass_kg: float | Sequence[float] | None) -> list[float]:
    """One for each log, or none."""
    if not logs:
        raise InputError("calibration needs at least one log")
    if len({flight.path.resolve() for flight in logs}) < len(logs):
        raise InputError("the same log is listed twice")
    masses_kg = [] if mass_kg is None else np.ravel(mass_kg).astype(float).tolist()
    if len(masses_kg) not in (0, 1, len(logs)):
        raise InputError(
            f"there are {len(masses_kg)} masses for {len(logs)} log(s): give one, or one for each"
        )
    for each_kg in masses_kg:
        if not (isfinite(each_kg) and 0 < each_kg <= _HEAVIEST * min(masses_kg)):
            listed = ", ".join(f"{each_kg:g}" for each_kg in masses_kg)
            raise InputError(f"mass {listed}: give the whole aircraft's, as flown, in kg")
    return masses_kg * len(logs) if len(masses_kg) == 1 else masses_kg


def _gather(
    spec: AircraftSpec, logs: Sequence[FlightLog], masses_kg: Sequence[float]
) -> tuple[Evidence, list[str]]:
    model, cut, warnings = on_the_day(spec, logs[0]), [], []
    for flight, mass_kg in zip(logs, masses_kg, strict=True):
        as_logged = replace(cut_windows(flight), payload_kg=mass_kg - model.mass_kg)
        windows, notes = prepared(as_logged, spec, model)
        windows, more = on_one_clock(model, windows)
        notes += more
        cut.append(windows)
        warnings += [f"{flight.path.name}: {text}" for text in (*windows.measured.warnings, *notes)]
    evidence = Evidence(model, cut)
    warnings += evidence.warnings
    if not len(evidence.time_s):
        raise InputError("; ".join(["nothing to calibrate from", *warnings]))
    return evidence, warnings


def _usual(spec: AircraftSpec, names: Iterable[str]) -> list[Unknown]:
    known = unknowns_of(spec)
    wanted = (known[name] for name in names if spec.wing or name != "cg")
    return [unknown for unknown in wanted if unknown.start(spec) is not None]


def _untried(spec: AircraftSpec) -> dict[str, Estimate]:
    return {
        u.name: Estimate(u.name, u.key, u.value(spec, 0), None, None, None, TOO_LITTLE)
        for u in _usual(spec, DEFAULT)
    }


def _solve_usual(spec: AircraftSpec, evidence: Evidence) -> tuple[Problem, Solution]:
    def shows(quantity: str) -> bool:
        return bool(evidence.usable[quantity].any())

    main = _usual(spec, (name for name in DEFAULT if name not in NEEDS or shows(NEEDS[name])))
    main = [
        replace(u, prior=2 * u.prior) if u.name in STANDS_IN and not shows(STANDS_IN[u.name]) else u
        for u in main
    ]
    extras = _usual(spec, (name for name, quantity in EXTRAS.items() if shows(quantity)))
    problem, solution = _solve(Problem(spec, [*main, *extras], evidence), may_add=True)
    # An extra goes if the logs do not settle it, or if it unsettles one of the usual values.
    for extra in reversed(extras):
        kept = np.array([unknown is not extra for unknown in problem.unknowns])
        others = list(compress(problem.unknowns, kept))
        steps = holding(solution, solution.steps, ~kept)[kept]
        own, among = solution.own_covariance, np.ix_(kept, kept)
        covariance = np.linalg.inv(np.linalg.inv(own)[among]) + (solution.covariance - own)[among]
        unfit = why_unfit(problem.unknowns, solution.steps, solution.covariance)
        if len(why_unfit(others, steps, covariance)) < len(unfit):
            problem = replace(problem, unknowns=others)
            solution = problem.solve(steps)
    return problem, solution


def _solve(problem: Problem, may_add: bool) -> tuple[Problem, Solution]:
    """A quantity that is wrong for want of one more value gets that value, or else is ignored.

    Left in, it would be explained by absurd errors in the sensors, which spoil the other values.
    """
    solution = problem.solve()
    for quantity, name in _REMEDIES.items():
        if _wants(problem, solution, quantity):
            remedy, steps = unknowns_of(problem.spec)[name], solution.steps
            if may_add and remedy.start(problem.spec) is not None:
                problem, steps = (
                    replace(problem, unknowns=[*problem.unknowns, remedy]),
                    np.r_[steps, 0],
                )
            else:
                problem = replace(problem, ignored=[*problem.ignored, quantity])
            solution = problem.solve(steps)
    return problem, solution


def _wants(problem: Problem, solution: Solution, quantity: str) -> bool:
    fitted = any(unknown.name == _REMEDIES[quantity] for unknown in problem.unknowns)
    return not fitted and problem.evidence.is_off(quantity, solution.errors[quantity])


def _changes(problem: Problem, steps: Array) -> dict[str, Any]:
    """An ideal pitot ignores `ARSPD_RATIO`. Once it is fitted, its table must undo that ratio."""
    first, steps = problem.evidence.logs[0], steps.copy()
    for index, unknown in enumerate(problem.unknowns):
        if unknown.name == "pitot" and steps[index] and problem.spec.pitot.kind == "ideal":
            flown_gain = sqrt(first.airspeed_ratio / SITL_PITOT_RATIO)
            steps[index] += log(first.airspeed_gain / flown_gain) / unknown.prior
    return problem.changes(steps)


def _estimates(
    problem: Problem, solution: Solution, written: Array, unfit: Mapping[str, str]
) -> dict[str, Estimate]:
    estimates = {}
    for index, unknown in enumerate(problem.unknowns):
        steps, reach = solution.steps[index], Z_95 * sqrt(solution.covariance[index, index])
        ends = sorted([steps - reach, steps + reach, written[index]])[::2]
        figures = [
            None if unknown.name in unfit else unknown.value(problem.spec, float(by))
            for by in (written[index], *ends)
        ]
        before, note = unknown.value(problem.spec, 0), unfit.get(unknown.name, "")
        value, low, high = figures
        estimates[unknown.name] = Estimate(
            unknown.name, unknown.key, before, value, low, high, note
        )
    return estimates


def _check(evidence: Evidence, errors: Mapping[str, Any]) -> list[HeldOut]:
    checks = []
    for name, quantity in QUANTITIES.items():
        rows = evidence.usable[name] & evidence.held_out
        if rows.any():
            both = (evidence.first[name].error[rows], errors[name][rows])
            before, after = (sqrt(np.mean(error**2)) for error in both)
            seconds = evidence.seconds(name, rows)
            checks.append(HeldOut(quantity.label, quantity.unit, seconds, before, after))
    return checks


def _worsened(evidence: Evidence, checks: Sequence[HeldOut]) -> list[str]:
    steady = {
        quantity.label: evidence.bias(name) + evidence.sensor_doubt(name)
        for name, quantity in QUANTITIES.items()
        if evidence.usable[name].any()
    }
    return [
        f"on the stretches held out, the fit makes {check.quantity.lower()} worse "
        f"({check.before:.2g} to {check.after:.2g} {check.unit}): do not trust it there"
        for check in checks
        if check.after > _WORSE * check.before + steady[check.quantity]
    ]


def _doubts(problem: Problem, solution: Solution) -> list[str]:
    evidence = problem.evidence
    doubts = [] if solution.converged else ["the fit did not settle: do not trust its intervals"]
    for name, quantity in QUANTITIES.items():
        if evidence.is_off(name, solution.errors[name]):
            error = solution.errors[name][evidence.usable[name]].mean()
            remedy = _REMEDIES.get(name)
            hint = f"; try fitting {remedy}" if remedy and _wants(problem, solution, name) else ""
            doubts.append(
                f"{quantity.label.lower()} still misses by {error:+.2g} {quantity.unit}, so a "
                f"value that was taken as known is wrong{hint}"
            )
    doubts += [
        f"{unknown.name} moved {abs(steps):.0f} times as far as expected: check the aircraft file"
        for unknown, steps in zip(problem.unknowns, solution.steps, strict=True)
        if abs(steps) > 3
    ]
    return doubts
