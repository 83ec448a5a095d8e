"""Fly real ArduPilot firmware against JSBSim physics in air that can be replayed.

The names here load when first used, so that `airpath.wind` and `--help` need no JSBSim.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from airpath import _moved
from airpath.core.errors import AirpathError, FlightError, InputError, SetupError, WaitTimeout
from airpath.core.version import __version__

if TYPE_CHECKING:
    from airpath.campaign import CampaignResult, run_campaign
    from airpath.flight.check import check
    from airpath.flight.fly import Flight, fly
    from airpath.flight.replay import replay
    from airpath.flight.result import Result
    from airpath.flight.scenario import Scenario, load_scenario
    from airpath.studies.bench import Study
    from airpath.studies.run import run_study

__all__ = [
    "AirpathError",
    "CampaignResult",
    "Flight",
    "FlightError",
    "InputError",
    "Result",
    "Scenario",
    "SetupError",
    "Study",
    "WaitTimeout",
    "__version__",
    "check",
    "fly",
    "load_scenario",
    "replay",
    "run_campaign",
    "run_study",
]

_HOMES = {
    "CampaignResult": "campaign",
    "Flight": "flight.fly",
    "Result": "flight.result",
    "Scenario": "flight.scenario",
    "Study": "studies.bench",
    "check": "flight.check",
    "fly": "flight.fly",
    "load_scenario": "flight.scenario",
    "replay": "flight.replay",
    "run_campaign": "campaign",
    "run_study": "studies.run",
}

_moved.install()


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'airpath' has no attribute {name!r}")
    return getattr(import_module(f"airpath.{_HOMES[name]}"), name)
