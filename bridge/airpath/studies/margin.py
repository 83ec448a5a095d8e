"""Bisect one input to the point where a flight stops meeting its requirements."""

import re
from collections.abc import Sequence
from math import isfinite
from pathlib import Path
from typing import Any

from airpath.core.errors import InputError
from airpath.core.spec import merge, nest
from airpath.core.tabular import Tabular, figure
from airpath.flight.scenario import Scenario, load_scenario, scenario_from
from airpath.flight.setup import Setup
from airpath.report.study import Chart, Trace
from airpath.studies.bench import Bench, Flown, Study, check_range

_REQUIREMENT = re.compile(r"\s*(\w+)\s*([<>])=?\s*([-+]?(?:\d+\.?\d*|\.\d+))\s*", re.ASCII)


def margin(
    bench: Bench,
    key: str,
    between: tuple[float, float],
    steps: int = 5,
    require: Sequence[str] = (),
) -> Study:
    """`key` is a dotted path into the scenario. `require` adds limits, as "landing_error_m<2"."""
    check_range("the number of steps", steps, 0, 30)
    if not all(map(isfinite, between)) or between[0] == between[1]:
        raise InputError("give two different numbers to search between")
    base = load_scenario(bench.scenario, requirements=parse_requirements(require))
    for value in between:
        bench.check(Setup.of(with_value(base, key, value)))
    tried: dict[float, Flown] = {}

    def passes(value: float) -> bool:
        scenario = with_value(base, key, value)
        tried[value] = bench.fly(f"{key} {value:.6g}", scenario=scenario)
        return tried[value].result.passed

    verdicts = [passes(value) for value in between]
    good: float | None = None
    bad: float | None = None
    if verdicts[0] != verdicts[1]:
        good, bad = between if verdicts[0] else between[::-1]
        for _ in range(steps):
            middle = (good + bad) / 2
            good, bad = (middle, bad) if passes(middle) else (good, middle)
        text = [
            f"It passes with {key} at {good:.6g} and fails at {bad:.6g}: {_fault(tried[bad])}.",
            "Bisection finds one such point; there may be others.",
        ]
    else:
        text = [f"It {'passes' if verdicts[0] else 'fails'} at both ends, so no margin was found."]
    if not base.requirements:
        text.append("There are no requirements, so any flight that ends well passes.")
    if len({flown.result.fingerprint for flown in tried.values()}) == 1:
        bench.warnings.append(f"{key} made no difference to the flight")
    tried = dict(sorted(tried.items()))
    rows = [
        {"value": value, "passed": flown.result.passed, "metrics": flown.result.metrics}
        | flown.summary()
        for value, flown in tried.items()
    ]
    figures = {"input": key, "passes_at": good, "fails_at": bad, "flights": rows}
    return bench.conclude(
        figures, text, [_table(key, base, tried)], _charts(key, base, tried), any(verdicts)
    )


def parse_requirements(texts: Sequence[str]) -> dict[str, dict[str, float]]:
    limits: dict[str, dict[str, float]] = {}
    for text in texts:
        if not (found := _REQUIREMENT.fullmatch(text)):
            raise InputError(f'{text[:60]!r} is not a requirement such as "landing_error_m<2"')
        limits.setdefault(found[1], {})["max" if found[2] == "<" else "min"] = float(found[3])
    return limits


def with_value(scenario: Scenario, key: str, value: float) -> Scenario:
    """Lists count from 1, as in `failures.1.strength`."""
    data = scenario.model_dump(mode="json", exclude_unset=True)
    head, _, rest = key.partition(".")
    if head == "changes" and rest:
        data["changes"] = merge(nest(scenario.changes), nest({rest: value}))
    elif head == "set" and rest:
        data["set"] = scenario.set | {rest.upper(): value}
    elif head in ("seed", "format", "rate_hz", "requirements"):
        raise InputError(f"{key} is not an input that has a margin")
    else:
        data = _put(data, key.split("."), value, key)
    return scenario_from(data, f"{key} = {value:g}", Path())


def _put(holder: Any, parts: list[str], value: float, key: str) -> Any:
    if not parts:
        return value
    part, *rest = parts
    if isinstance(holder, dict) and not part.isdecimal():
        return holder | {part: _put(holder.get(part) or {}, rest, value, key)}
    places = (
        [str(number) for number in range(1, len(holder) + 1)] if isinstance(holder, list) else []
    )
    if part not in places:
        raise InputError(f"{key}: the scenario has no entry {part} there; lists count from 1")
    return [
        _put(v, rest, value, key) if n == part else v for n, v in zip(places, holder, strict=True)
    ]


def _fault(flown: Flown) -> str:
    result = flown.result
    if not flown.ended_well:
        return f"{result.outcome}: {result.detail}"
    return "; ".join(
        f"{v.name} is {'not measured' if v.value is None else v.shown('.4g')}, not {v.limit}"
        for v in result.requirements
        if not v.passed
    )


def _table(key: str, base: Scenario, tried: dict[float, Flown]) -> Tabular:
    rows = [
        (
            f"{value:.6g}",
            *(figure(flown.result.metrics[name], "z.3f") for name in base.requirements),
            flown.result.outcome,
            "pass" if flown.result.passed else "FAIL",
        )
        for value, flown in tried.items()
    ]
    return Tabular((key, *base.requirements, "Outcome", "Verdict"), rows)


def _charts(key: str, base: Scenario, tried: dict[float, Flown]) -> list[Chart]:
    charts = []
    for name, bounds in base.requirements.items():
        traces = [
            Trace("limit", [min(tried), max(tried)], [limit] * 2, "dashed")
            for limit in (bounds.min, bounds.max)
            if limit is not None
        ]
        for label, passed in (("fail", False), ("pass", True)):
            points = {
                value: measured
                for value, flown in tried.items()
                if flown.result.passed == passed
                and (measured := flown.result.metrics[name]) is not None
            }
            traces.append(Trace(label, list(points), list(points.values()), "points"))
        charts.append(Chart(key, name, traces))
    return charts
