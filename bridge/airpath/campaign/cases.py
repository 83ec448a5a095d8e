"""A campaign's cases. Each is worked out when asked for, from the file and its number alone."""

from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from itertools import product
from math import exp
from pathlib import Path
from typing import Any

from airpath.aircraft import load_aircraft
from airpath.campaign.distribution import Distribution, Option
from airpath.campaign.file import read_campaign
from airpath.core.assets import locate
from airpath.core.cells import located
from airpath.core.errors import InputError
from airpath.core.random import stream, stream_seed
from airpath.core.spec import merge, nest
from airpath.flight.scenario import Scenario, load_scenario, scenario_from

# Nine digits pass through a spreadsheet unharmed.
_SEEDS = 10**9

Table = dict[str, Any]


@dataclass(frozen=True)
class Case:
    variant: str
    seed: int
    inputs: dict[str, float | str | None]
    """None for a key within a list entry, such as a failure, that this case does not have."""
    table: Table
    """The scenario, not yet checked."""

    def describe(self) -> str:
        values = [f"{key} = {label}" for key, label in self.inputs.items() if label is not None]
        return ", ".join([f"variant {self.variant}", *values] if self.variant else values)


class Cases:
    """Variants turn fastest, then the grid, then the seeds, so that any first part is balanced."""

    def __init__(self, path: Path, binaries: Sequence[str] = ()) -> None:
        self.path, self.file = path, read_campaign(path, binaries)
        if isinstance(self.file.scenario, str):
            with located(path):
                source = locate("scenarios", self.file.scenario, path.parent)
            scenario = load_scenario(source)
        else:
            scenario = scenario_from(self.file.scenario, path, path.parent)
        if self.file.uncertainty:
            with located(path):
                vary = _estimates(scenario) | self.file.vary
            self.file = self.file.model_copy(update={"vary": vary})
        base = _nested(scenario.model_dump(mode="json", exclude_unset=True))
        self.variants: dict[str, Table] = {}
        self.binaries: dict[str, str | None] = {}
        """The name of the binary that each variant chooses, if it does."""
        for name, changes in (self.file.variants or {"": {}}).items():
            changes = dict(_nested(changes))
            self.binaries[name] = changes.pop("sitl", None)
            for key in self.file.vary:
                if _sets(changes, key):
                    raise InputError(f"{path}: variant {name} sets {key}, which [vary] also sets")
            self.variants[name] = merge(base, changes) | _more_params(base, changes.get("params"))

    def __len__(self) -> int:
        return self.file.cases

    def __getitem__(self, number: int) -> Case:
        if not 0 <= number < len(self):
            raise IndexError(number)
        trial, variant = divmod(number, len(self.variants))
        seed = (stream_seed(self.file.seed, "campaign") + trial) % _SEEDS
        chosen, rest = {}, trial
        for key, distribution in self.file.vary.items():
            if distribution.grid:
                rest, point = divmod(rest, len(distribution.grid))
                chosen[key] = distribution.grid[point]
            else:
                # A stream for each key, so that adding an input moves no other.
                chosen[key] = distribution.at(stream(seed, f"campaign.{key}").uniform())
        return self._case(list(self.variants)[variant], seed, chosen)

    def extremes(self) -> Iterator[Case]:
        """Each input at its ends, with the others in the middle. These name every file in use."""
        vary = self.file.vary
        middle = {key: distribution.at(0.5) for key, distribution in vary.items()}
        for variant in self.variants:
            yield self._case(variant, 0, middle)
            for key in vary:
                # A key within a table or list that itself varies is tried in each form of it.
                family = [other for other in vary if f"{key}.".startswith(f"{other}.")]
                for options in product(*(vary[other].extremes() for other in family)):
                    yield self._case(variant, 0, middle | dict(zip(family, options, strict=True)))

    def scenario(self, case: Case) -> Scenario:
        return scenario_from(case.table, "scenario", self.path.parent)

    def _case(self, variant: str, seed: int, chosen: Mapping[str, Option]) -> Case:
        table = deepcopy(self.variants[variant]) | {"seed": seed}
        inputs: dict[str, float | str | None] = {key: o.label for key, o in chosen.items()}
        for key in sorted(chosen, key=lambda key: key.count(".")):
            value = deepcopy(chosen[key].value)
            if key == "params":
                table |= _more_params(table, value)
            elif key == "changes" and isinstance(value, dict):
                table = merge(table, {key: nest(value)})
            elif not _put(table, key.split("."), value):
                inputs[key] = None
        return Case(variant, seed, inputs, table)


def _estimates(scenario: Scenario) -> dict[str, Distribution]:
    """A factor on each uncertain estimate, out to three standard deviations."""
    spec = load_aircraft(scenario.aircraft, scenario.changes)
    unsure = {name: sigma for name, sigma in (spec.uncertainty or {}).items() if sigma}
    if not unsure:
        raise InputError(f"uncertainty: {spec.name} has no [uncertainty] table to draw from")
    return {
        f"scale.{name}": Distribution(
            log_normal=(1, sigma), min=round(exp(-3 * sigma), 6), max=round(exp(3 * sigma), 6)
        )
        for name, sigma in unsure.items()
        if name not in (scenario.scale or {})
    }


def _nested(table: Table) -> Table:
    """Aircraft values may be given as tables or by dotted key; make them all tables."""
    changes = table.get("changes")
    return table | {"changes": nest(changes)} if isinstance(changes, dict) else table


def _more_params(table: Table, files: Any) -> Table:
    """Parameter files are layers, so they add to the scenario's own."""
    own = table.get("params", [])
    if files is None or not isinstance(own, list):
        return {}
    return {"params": [*own, *(files if isinstance(files, list) else [files])]}


def _sets(table: Any, key: str) -> bool:
    for name in key.split("."):
        if not (isinstance(table, dict) and name in table):
            return False
        table = table[name]
    return key not in ("params", "changes")


def _put(holder: Any, path: list[str], value: Any) -> bool:
    """Set a value by its keys, where a number counts from 1 in a list. False if there is none."""
    name, *rest = path
    if name.isdecimal():
        if not (isinstance(holder, list) and len(name) < 9 and 1 <= int(name) <= len(holder)):
            return False
        key: Any = int(name) - 1
    elif isinstance(holder, dict):
        key = name
    else:
        return False
    if rest:
        inner = holder.get(key, {}) if isinstance(holder, dict) else holder[key]
        if not _put(inner, rest, value):
            return False
        value = inner
    holder[key] = value
    return True
