"""The trim check: fly the check mission in calm air, and hold flown trim against predicted."""

from dataclasses import dataclass, replace
from typing import Any

from airpath.core.plain import plain
from airpath.flight.fly import fly
from airpath.flight.metrics import Bounds, Verdict
from airpath.flight.result import Result
from airpath.run.folder import read_record, write_record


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
    report = options.pop("report", True)
    result = fly(aircraft=aircraft, report=False, **options)
    record = read_record(result.run_dir)
    verdicts = [
        _verdict(name, tolerance, result)
        for name, tolerance in TOLERANCES.items()
        if tolerance.part != "hover" or "rotors" in record["aircraft"]
    ]
    passed = result.passed and all(verdict.passed for verdict in verdicts)
    write_record(result.run_dir, record | {"requirements": plain(verdicts), "passed": passed})
    if report:
        from airpath.report.flight import write_flight_report

        write_flight_report(result.run_dir)
    return replace(result, requirements=verdicts, passed=passed)


def _verdict(name: str, tolerance: TrimTolerance, result: Result) -> Verdict:
    flown, predicted = (
        getattr(getattr(source, tolerance.part), tolerance.key)
        for source in (result, result.predicted)
    )
    error = None
    if flown is not None and predicted is not None:
        error = 100 * (flown / predicted - 1) if tolerance.relative else flown - predicted
    return Bounds(min=-tolerance.limit, max=tolerance.limit).verdict(name, error)
