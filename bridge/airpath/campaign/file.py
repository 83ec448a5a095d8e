"""The campaign file. It is data, and runs no code."""

from collections.abc import Iterator, Mapping, Sequence
from math import prod
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, field_validator, model_validator

from airpath.campaign.binaries import NAME
from airpath.campaign.distribution import KINDS, Distribution
from airpath.campaign.folder import MAX_CASES
from airpath.core.errors import did_you_mean
from airpath.core.spec import MAX_NESTING, Spec, check_format, read_toml, validate
from airpath.flight.scenario import Scenario

FORMAT = 1
MAX_INPUTS = 32
MAX_VARIANTS = 8
MAX_NAMED_OPTIONS = 100

_FIXED = {"seed": "the campaign gives each case its seed", "format": "it belongs at the file's top"}
_BINARY_BY_NAME = 'a variant chooses a binary as sitl = "NAME", and --sitl NAME=PATH gives its path'


class CampaignFile(Spec):
    format: int = FORMAT
    seed: Annotated[int, Field(ge=0, lt=2**63, strict=True)] = 0
    """Every case's seed and values follow from this one."""
    seeds: Annotated[int, Field(ge=1, strict=True)] = 1
    """How many times each point of the grid is flown."""
    scenario: Any = Field(default_factory=dict)
    """A scenario's table, its file or a bundled name."""
    vary: dict[str, Distribution] = Field(default_factory=dict, max_length=MAX_INPUTS)
    uncertainty: bool = False
    """Whether each case also draws the aircraft's estimates from its `[uncertainty]`."""
    variants: dict[str, dict[str, Any]] = Field(default_factory=dict, max_length=MAX_VARIANTS)
    """Each is laid over the scenario and flies every seed. The first is the baseline."""

    @field_validator("scenario")
    @classmethod
    def _is_a_scenario(cls, scenario: Any) -> Any:
        if not isinstance(scenario, str | dict):
            raise ValueError("give a [scenario] table, or the name of a scenario file")
        if isinstance(scenario, dict) and "seed" in scenario:
            raise ValueError(f"{_FIXED['seed']}; set `seed` at the top of the file")
        if isinstance(scenario, dict) and "sitl" in scenario:
            raise ValueError(_BINARY_BY_NAME)
        return scenario

    @field_validator("vary", mode="before")
    @classmethod
    def _flatten(cls, vary: Any) -> Any:
        if not isinstance(vary, dict):
            return vary
        flat: dict[str, Any] = {}
        for key, distribution in _leaves(vary, ""):
            head = key.partition(".")[0]
            if head in _FIXED:
                raise ValueError(f"{key} cannot vary: {_FIXED[head]}")
            if head == "sitl":
                raise ValueError(_BINARY_BY_NAME)
            if head not in Scenario.model_fields:
                hint = did_you_mean(head, Scenario.model_fields) or (
                    '; parameters are "set.NAME", and aircraft values "changes.TABLE.KEY"'
                )
                raise ValueError(f"{key} is not a scenario's key{hint}")
            if key.count(".") >= MAX_NESTING:
                raise ValueError(f"{key[:40]} is nested deeper than {MAX_NESTING} levels")
            if key in flat:
                raise ValueError(f"{key} is given twice")
            flat[key] = distribution
        return flat

    @field_validator("variants")
    @classmethod
    def _check_variants(cls, variants: dict[str, dict[str, Any]]) -> dict[str, dict[str, Any]]:
        for name, table in variants.items():
            if not 0 < len(name) <= 60:
                raise ValueError("a variant's name is 1 to 60 characters long")
            for key in table.keys() & _FIXED:
                raise ValueError(f"{name} cannot set {key}: {_FIXED[key]}")
            binary = table.get("sitl", "unset")
            if not (isinstance(binary, str) and NAME.fullmatch(binary)):
                raise ValueError(f"{name}: {binary!r:.80} is not a name; {_BINARY_BY_NAME}")
        return variants

    @model_validator(mode="after")
    def _is_within_limits(self) -> Self:
        if self.cases > MAX_CASES:
            raise ValueError(
                f"seeds, grids and variants make {self.cases:,} cases; the limit is {MAX_CASES:,}"
            )
        options = (option for distribution in self.vary.values() for option in distribution.options)
        if sum(isinstance(option.label, str) for option in options) > MAX_NAMED_OPTIONS:
            raise ValueError(f"over the limit of {MAX_NAMED_OPTIONS} values that are not numbers")
        return self

    @property
    def cases(self) -> int:
        points = prod(
            len(distribution.grid) for distribution in self.vary.values() if distribution.grid
        )
        return self.seeds * points * max(1, len(self.variants))


def read_campaign(path: Path, binaries: Sequence[str] = ()) -> CampaignFile:
    """A file with no variants gets one for each of the named `binaries`."""
    data = read_toml(path)
    check_format(data, FORMAT, path)
    if not data.get("variants") and binaries:
        data["variants"] = {name: {} for name in binaries}
    return validate(CampaignFile, data, path)


def _leaves(table: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    """So that `wind.speed_m_s = {...}` means the same with its key in quotes or not."""
    for name, value in table.items():
        key = prefix + name
        if not (isinstance(value, dict) and value):
            raise ValueError(
                f"{key}: say how it varies, as {{ uniform = [0, 5] }} or {{ grid = [1, 2] }}"
                f"{did_you_mean(name, KINDS)}"
            )
        if value.keys() & KINDS:
            yield key, value
        else:
            yield from _leaves(value, f"{key}.")
