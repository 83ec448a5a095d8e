"""The trim check: fly the check mission in calm air, and hold flown trim against predicted."""

from dataclasses import dataclass
from typing import Any

from airpath.aircraft.imported import needs_own_model
from airpath.aircraft.load import load_any_aircraft
from airpath.aircraft.spec.imported import ImportedSpec
from airpath.flight.fly import Flight, fly
from airpath.flight.metrics import Bounds
from airpath.flight.result import Result
from airpath.flight.scenario import load_scenario
from airpath.run.record import Summary, Verdict


@dataclass(frozen=True)
class TrimTolerance:
    part: str
    key: str
    limit: float
    relative: bool = False


# 0.2 deg is 3 us of servo trim, about what a real servo resolves. 5 % is a current sensor's own
# error, and 0.02 is how far ArduPilot's learned hover throttle wanders.
TOLERANCES = {
    "hover_throttle_error": TrimTolerance("hover", "throttle", 0.02),
    "hover_current_error_percent": TrimTolerance("hover", "current_a", 5, relative=True),
    "alpha_error_deg": TrimTolerance("cruise", "alpha_deg", 0.2),
    "elevon_error_deg": TrimTolerance("cruise", "elevon_deg", 0.2),
    "cruise_current_error_percent": TrimTolerance("cruise", "current_a", 5, relative=True),
}


def check(aircraft: str | None = None, **options: Any) -> Result:
    """The result's requirements are the tolerances. It takes `fly`'s arguments."""
    scenario = load_scenario(options.get("scenario"), aircraft=aircraft)
    if isinstance(spec := load_any_aircraft(scenario.aircraft), ImportedSpec):
        raise needs_own_model(spec.name, "the trim check")
    watch = options.pop("watch", None)

    def add_tolerances(flight: Flight) -> None:
        hovers = bool(flight.loop.setup.model.lift)
        wanted = {name: t for name, t in TOLERANCES.items() if hovers or t.part != "hover"}
        flight.loop.checks.append(lambda flown: [_verdict(*pair, flown) for pair in wanted.items()])
        if watch:
            watch(flight)

    return fly(aircraft=aircraft, watch=add_tolerances, **options)


def _verdict(name: str, tolerance: TrimTolerance, result: Summary) -> Verdict:
    flown, predicted = (
        getattr(getattr(source, tolerance.part), tolerance.key)
        for source in (result, result.predicted)
    )
    error = None
    if flown is not None and predicted is not None:
        error = 100 * (flown / predicted - 1) if tolerance.relative else flown - predicted
    return Bounds(min=-tolerance.limit, max=tolerance.limit).verdict(name, error)
