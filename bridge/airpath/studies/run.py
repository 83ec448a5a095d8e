"""Running a study by its name."""

from collections.abc import Callable
from inspect import signature
from pathlib import Path
from typing import Any

from airpath.core.errors import InputError, did_you_mean
from airpath.flight.scenario import Scenario
from airpath.studies.acceptance import acceptance
from airpath.studies.bench import Bench, Study
from airpath.studies.crosswind import crosswind
from airpath.studies.endurance import endurance
from airpath.studies.gust import gust
from airpath.studies.margin import margin
from airpath.studies.stall import stall
from airpath.studies.transition import transition
from airpath.studies.tune import tune
from airpath.studies.wind import wind

_STUDIES: dict[str, Callable[..., Study]] = {
    study.__name__: study
    for study in (acceptance, stall, transition, crosswind, endurance, margin, gust, wind, tune)
}


def run_study(name: str, scenario: Scenario | str | Path | None = None, **options: Any) -> Study:
    """`options` are the study's own settings, `sitl`, `out`, and any of a scenario's keys.

    `tell`, if given, is called with a line as each flight starts.
    """
    if name not in _STUDIES:
        hint = did_you_mean(name, _STUDIES) or f"; choose from {', '.join(_STUDIES)}"
        raise InputError(f"{name} is not a study{hint}")
    study = _STUDIES[name]
    _, *own = signature(study).parameters
    settings = {key: options.pop(key) for key in own if key in options}
    return study(Bench(name, scenario, **options), **settings)
