"""The figures that sum a flight up, gathered as it flies, and the requirements on them."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, fields
from math import hypot, isnan, sqrt
from typing import Self

from pydantic import model_validator

from airpath.core.phases import Phase
from airpath.core.spec import Spec
from airpath.flight.tick import ALOFT_M
from airpath.flight.vehicles import Quadplane, Vehicle, height_agl_m
from airpath.run.record import Verdict
from airpath.run.truth import TICK_HZ, PilotStatus, Truth

# The wing goes on sinking for a while after the rotors stop.
_SETTLING_S = 10.0


@dataclass
class Metrics:
    """None where the flight never got that far."""

    flight_time_s: float = 0.0
    distance_m: float = 0.0
    energy_wh: float = 0.0
    charge_left: float | None = None
    """In the emptiest battery."""
    min_voltage_v: float | None = None
    transition_floor_m: float | None = None
    """The lowest height above the ground in a forward transition and the 10 s after it."""
    transition_sink_m: float | None = None
    transition_time_s: float | None = None
    transition_end_tas_m_s: float | None = None
    stall_margin_deg: float | None = None
    """Minimum angle-of-attack margin to the stall, on the wing alone."""
    assist_time_s: float = 0.0
    saturation_time_s: float = 0.0
    max_hover_tilt_deg: float | None = None
    attitude_error_rms_deg: float | None = None
    cross_track_rms_m: float | None = None
    landing_error_m: float | None = None
    """From the last landing to the nearest of the mission's landing spots."""
    landing_north_m: float | None = None
    landing_east_m: float | None = None
    touchdown_sink_m_s: float | None = None
    """The hardest, if it bounced."""
    takeoff_run_m: float | None = None
    """This and the landing's are an aircraft's that cannot hover."""
    landing_run_m: float | None = None
    dock_captured: float | None = None
    """1 or 0. This and the next four need a dock."""
    dock_error_m: float | None = None
    dock_along_m: float | None = None
    dock_across_m: float | None = None
    dock_heading_error_deg: float | None = None
    min_clearance_m: float | None = None
    """Above the ground, on the wing, apart from a launch and a landing on it."""
    photos: float | None = None
    """This and the survey's other figures need a camera."""
    coverage: float | None = None
    gap_area_m2: float | None = None
    forward_overlap: float | None = None
    min_forward_overlap: float | None = None
    side_overlap: float | None = None
    gsd_cm: float | None = None
    max_gsd_cm: float | None = None


METRIC_NAMES = tuple(field.name for field in fields(Metrics))


class Bounds(Spec):
    min: float | None = None
    max: float | None = None

    @model_validator(mode="after")
    def _bounds_something(self) -> Self:
        if self.min is None and self.max is None:
            raise ValueError("a requirement needs min or max")
        if self.min is not None and self.max is not None and self.min > self.max:
            raise ValueError(f"min {self.min:g} is above max {self.max:g}, so no flight can pass")
        return self

    def verdict(self, name: str, value: float | None) -> Verdict:
        """A figure that the flight did not produce fails."""
        sides = (("at least", self.min), ("at most", self.max))
        limit = " and ".join(f"{words} {bound:g}" for words, bound in sides if bound is not None)
        if self.max and self.min == -self.max:
            limit = f"within {self.max:g}"
        passed = (
            value is not None
            and (self.min is None or value >= self.min)
            and (self.max is None or value <= self.max)
        )
        return Verdict(name, limit, value, passed)


class _Rms:
    def __init__(self) -> None:
        self._sum, self._count = 0.0, 0

    def add(self, value: float) -> None:
        if not isnan(value):
            self._sum += value * value
            self._count += 1

    def value(self) -> float | None:
        return sqrt(self._sum / self._count) if self._count else None


def _least(so_far: float | None, value: float) -> float | None:
    return so_far if isnan(value) or (so_far is not None and so_far <= value) else value


def _most(so_far: float | None, value: float) -> float | None:
    return so_far if isnan(value) or (so_far is not None and so_far >= value) else value


def _apart_m(one: Truth, other: Truth) -> float:
    return hypot(one.north_m - other.north_m, one.east_m - other.east_m)


class MetricsRecorder:
    def __init__(self, stall_alpha_deg: float, vehicle: Vehicle | None = None) -> None:
        self._vehicle = vehicle or Quadplane()
        self.landing_spots_m: list[tuple[float, float]] = []
        self.sources: list[Callable[[], Mapping[str, float]]] = []
        """Of the figures that are measured elsewhere."""
        self._stall_alpha_deg = stall_alpha_deg
        self._metrics = Metrics()
        self._attitude, self._cross_track = _Rms(), _Rms()
        self._last: tuple[Truth, Phase] | None = None
        self._transition_start: Truth | None = None
        self._settled_at_s = 0.0
        self._was_aloft = False
        self._parked: Truth | None = None
        self._lift_off: Truth | None = None
        self._landing: Truth | None = None
        """The first touch after it was last aloft."""

    def add(self, truth: Truth, status: PilotStatus, phase: Phase, on_wing: bool) -> None:
        metrics, dt_s = self._metrics, 1 / TICK_HZ
        last, last_phase = self._last or (truth, phase)
        self._last = (truth, phase)
        power_w, metrics.charge_left, parts = (
            truth.voltage_v * truth.current_a,
            truth.charge,
            truth.parts,
        )
        if "battery_2.charge" in parts:
            power_w += parts["battery_2.voltage_v"] * parts["battery_2.current_a"]
            metrics.charge_left = min(truth.charge, parts["battery_2.charge"])
        metrics.energy_wh += power_w * dt_s / 3600
        metrics.min_voltage_v = _least(metrics.min_voltage_v, truth.voltage_v)
        self._follow_ground(truth, phase)
        if phase == "ground":
            if last_phase != "ground":
                self._touch_down(last)
            return
        metrics.flight_time_s += dt_s
        metrics.distance_m += hypot(truth.v_north_m_s, truth.v_east_m_s) * dt_s
        metrics.assist_time_s += status.assisting * dt_s
        metrics.saturation_time_s += truth.saturated * dt_s
        self._attitude.add(self._vehicle.attitude_error_deg(truth, status))
        if phase == "cruise":
            self._cross_track.add(status.cross_track_m)
        if on_wing:
            margin_deg = self._stall_alpha_deg - truth.alpha_deg
            metrics.stall_margin_deg = _least(metrics.stall_margin_deg, margin_deg)
        elif phase in ("hover", "landing"):
            lean_deg = self._vehicle.lean_deg(truth)
            metrics.max_hover_tilt_deg = _most(metrics.max_hover_tilt_deg, lean_deg)
        self._follow_transition(truth, phase, last_phase)

    def _follow_transition(self, truth: Truth, phase: Phase, last_phase: Phase) -> None:
        metrics = self._metrics
        if phase == "transition":
            self._settled_at_s = truth.time_s + _SETTLING_S
            if last_phase != "transition":
                self._transition_start = truth
        start = self._transition_start
        if start is None or truth.time_s > self._settled_at_s or phase in ("hover", "landing"):
            return
        metrics.transition_floor_m = _least(metrics.transition_floor_m, height_agl_m(truth))
        metrics.transition_sink_m = _most(
            metrics.transition_sink_m, start.height_m - truth.height_m
        )
        if (last_phase, phase) == ("transition", "cruise") and metrics.transition_time_s is None:
            metrics.transition_time_s = truth.time_s - start.time_s
            metrics.transition_end_tas_m_s = truth.tas_m_s

    def _follow_ground(self, truth: Truth, phase: Phase) -> None:
        metrics, rolls = self._metrics, not self._vehicle.hovers
        self._parked = self._parked or truth
        if phase == "ground":
            self._lift_off = truth
        elif height_agl_m(truth) > ALOFT_M and not self._was_aloft:
            self._was_aloft = True
            if not self._landing:  # A skip during the take-off was no landing.
                metrics.touchdown_sink_m_s = metrics.landing_error_m = None
                metrics.landing_north_m = metrics.landing_east_m = None
                if rolls and self._lift_off:
                    metrics.takeoff_run_m = _apart_m(self._parked, self._lift_off)
        if rolls and self._landing and not self._was_aloft:
            metrics.landing_run_m = _apart_m(self._landing, truth)

    def _touch_down(self, approach: Truth) -> None:
        metrics, bounced = self._metrics, self._landing and not self._was_aloft
        if self._was_aloft:
            self._landing, self._was_aloft = approach, False
        hardest_m_s = metrics.touchdown_sink_m_s if bounced else None
        metrics.touchdown_sink_m_s = _most(hardest_m_s, approach.v_down_m_s)
        if bounced and not self._vehicle.hovers:
            return
        misses = [(approach.north_m - n, approach.east_m - e) for n, e in self.landing_spots_m]
        if misses:
            miss = min(misses, key=lambda miss: hypot(*miss))
            metrics.landing_north_m, metrics.landing_east_m = miss
            metrics.landing_error_m = hypot(*miss)

    def metrics(self) -> dict[str, float | None]:
        self._metrics.attitude_error_rms_deg = self._attitude.value()
        self._metrics.cross_track_rms_m = self._cross_track.value()
        values = asdict(self._metrics)
        for source in self.sources:
            values |= source()
        return {name: None if v is None or isnan(v) else v for name, v in values.items()}
