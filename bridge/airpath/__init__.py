"""Fly real ArduPilot firmware against JSBSim physics in air that can be replayed.

The names here load when first used, so that `airpath.wind` and `--help` need no JSBSim.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from airpath.core.errors import AirpathError, FlightError, InputError, SetupError, WaitTimeout
from airpath.core.version import __version__

if TYPE_CHECKING:
    from airpath.flight.result import Result
    from airpath.flight.scenario import Scenario, load_scenario
    from airpath.workflows.campaign import CampaignResult, run_campaign
    from airpath.workflows.check import check
    from airpath.workflows.fly import Flight, fly
    from airpath.workflows.replay import replay
    from airpath.workflows.studies.bench import Study
    from airpath.workflows.studies.run import run_study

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
    "CampaignResult": "workflows.campaign",
    "Flight": "workflows.fly",
    "Result": "flight.result",
    "Scenario": "flight.scenario",
    "Study": "workflows.studies.bench",
    "check": "workflows.check",
    "fly": "workflows.fly",
    "load_scenario": "flight.scenario",
    "replay": "workflows.replay",
    "run_campaign": "workflows.campaign",
    "run_study": "workflows.studies.run",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'airpath' has no attribute {name!r}")
    return getattr(import_module(f"airpath.{_HOMES[name]}"), name)
