"""The trim check: fly the check mission in calm air, and hold flown trim against predicted."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from airpath.aircraft import Model
from airpath.aircraft.imported import needs_own_model
from airpath.aircraft.load import load_any_aircraft
from airpath.aircraft.spec.imported import ImportedSpec
from airpath.core.atmosphere import SEA_LEVEL_DENSITY_KG_M3
from airpath.flight.fly import Flight, fly
from airpath.flight.metrics import Bounds
from airpath.flight.result import Result
from airpath.flight.scenario import load_scenario
from airpath.predict import trim
from airpath.run.folder import TRUTH
from airpath.run.record import Summary, Verdict
from airpath.run.truth import TICK_HZ, read_truth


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
_GLIDE_LIMITS = {"alpha_error_deg": 0.2, "elevon_error_deg": 0.2, "sink_error_percent": 5.0}
_LEVEL_DEG, _LEAST_GLIDE_S = 2.0, 5.0


def check(aircraft: str | None = None, **options: Any) -> Result:
    """The result's requirements are the tolerances. It takes `fly`'s arguments."""
    scenario = load_scenario(options.get("scenario"), aircraft=aircraft)
    if isinstance(spec := load_any_aircraft(scenario.aircraft), ImportedSpec):
        raise needs_own_model(spec.name, "the trim check")
    watch = options.pop("watch", None)

    def add_tolerances(flight: Flight) -> None:
        model, run_dir = flight.loop.setup.model, flight.loop.run_dir
        wanted = [pair for pair in TOLERANCES.items() if _applies(pair[1], model)]
        if model.propulsors:
            flight.loop.checks.append(lambda flown: [_verdict(*pair, flown) for pair in wanted])
        else:
            flight.loop.checks.append(lambda _: _glide_verdicts(model, run_dir))
        if watch:
            watch(flight)

    return fly(aircraft=aircraft, watch=add_tolerances, **options)


def _applies(tolerance: TrimTolerance, model: Model) -> bool:
    if tolerance.part == "hover":
        return bool(model.lift)
    return {"alpha_deg": model.has_wing, "elevon_deg": trim.has_elevator(model)}.get(
        tolerance.key, True
    )


def _glide_verdicts(model: Model, run_dir: Path) -> list[Verdict]:
    """A glider never flies level, so its trim is taken in the later half of its straight glide."""
    truth = read_truth(run_dir / TRUTH)
    rows = np.flatnonzero((truth["v_down_m_s"] > 0) & (np.abs(truth["roll_deg"]) < _LEVEL_DEG))
    rows = rows[truth["phase"][rows] == "cruise"]
    errors: dict[str, float | None] = dict.fromkeys(_GLIDE_LIMITS)
    with suppress(trim.NoTrim):
        if len(rows := rows[len(rows) // 2 :]) > _LEAST_GLIDE_S * TICK_HZ:
            keys = ("eas_m_s", "density_kg_m3", "alpha_deg", "elevon_deg", "v_down_m_s")
            eas_m_s, density, alpha_deg, elevon_deg, sink_m_s = (
                float(np.median(truth[key][rows])) for key in keys
            )
            ratio = density / SEA_LEVEL_DENSITY_KG_M3
            steady = trim.cruise(model, eas_m_s, ratio)
            errors = {
                "alpha_error_deg": alpha_deg - (steady.alpha_deg or 0.0),
                "elevon_error_deg": elevon_deg - (steady.elevon_deg or 0.0),
                "sink_error_percent": 100
                * (sink_m_s / trim.glide_sink_m_s(model, eas_m_s, 0.0, ratio) - 1),
            }
    return [
        Bounds(min=-limit, max=limit).verdict(name, errors[name])
        for name, limit in _GLIDE_LIMITS.items()
    ]


def _verdict(name: str, tolerance: TrimTolerance, result: Summary) -> Verdict:
    flown, predicted = (
        getattr(getattr(source, tolerance.part), tolerance.key)
        for source in (result, result.predicted)
    )
    error = None
    if flown is not None and predicted is not None:
        error = 100 * (flown / predicted - 1) if tolerance.relative else flown - predicted
    return Bounds(min=-tolerance.limit, max=tolerance.limit).verdict(name, error)
