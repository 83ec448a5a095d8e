"""What logs can say about a model: the errors that a fit reduces, and how far to trust each."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import hypot, sqrt

import numpy as np

from airpath.aircraft import Model
from airpath.calibration import sensors
from airpath.calibration.along_path import BLOCK_S, POWERS, AlongPath
from airpath.calibration.noise import covariance
from airpath.calibration.on_rotors import HoverInputs, hover_responses
from airpath.calibration.on_wing import OnWing
from airpath.calibration.pack import pack_voltage, wrong_pack
from airpath.calibration.pairs import Pair
from airpath.calibration.windows import WINDOW_S, Windows
from airpath.logs.series import Array, Mask


@dataclass(frozen=True)
class Quantity:
    label: str
    unit: str
    bias: float
    """The steady error that the method may leave, however long the log."""
    relative: bool = False
    """Whether `bias` is a share of the value."""
    daily: float = 0.0
    """A further error that is each log's own, in the same terms."""
    scatter: float = 0.0
    """The least that it is taken to scatter, however few its windows."""


QUANTITIES = {
    "lift": Quantity("Lift in hover", "m/s2", 0.003, relative=True),
    "hover_current": Quantity("Current in hover", "A", 0.005, relative=True),
    "hover_rpm": Quantity("Lift motors' speed", "rpm", 0.005, relative=True),
    # One microsecond of a servo's pulse is about 0.06 degrees.
    "elevon": Quantity("Elevator/elevon trim", "deg", 0.08),
    "pitch": Quantity("Pitch", "deg", 0.1),
    "airspeed": Quantity("Airspeed by GPS", "m/s", 0.1),
    "thrust": Quantity("Thrust in cruise", "N", 0.004, relative=True),
    "cruise_current": Quantity("Current in cruise", "A", 0.005, relative=True),
    "voltage": Quantity("Battery voltage", "V", 0.01),
    # A path does not show rising air, nor how hard the autopilot worked to hold it.
    "rotor_power": Quantity("Power on the rotors", "W", 0.01, True, daily=0.02, scatter=0.03),
    "transition_power": Quantity("Power in transition", "W", 0.2, True, daily=0.1, scatter=0.2),
    "wing_power": Quantity("Power on the wing", "W", 0.01, True, daily=0.02, scatter=0.03),
    "lean": Quantity("Lean into the airflow", "deg", 0.5, daily=0.3, scatter=0.5),
}
SIGNIFICANT_SIGMAS = 3.0
_INFLOW_ERROR_PER_M_S = 0.005
_WING_LIFT_ERROR = 0.5
_HELD_OUT_EVERY = 4
# A stopped or windmilling propeller's drag is too little known to say anything about the wing's.
_LEAST_THROTTLE = 0.1
_LEVEL_DEG = 10.0
# Far enough apart that no two logs' errors are taken to be related.
_LOG_SPACING_S = 1e6

_Variant = tuple[Sequence[Windows], Sequence[HoverInputs]]


class Evidence:
    """Several logs' windows end to end. The usable ones are fixed by the first model."""

    def __init__(self, model: Model, logs: Sequence[Windows]) -> None:
        self._model, self.logs = model, logs
        self._hovers = [HoverInputs(model, windows) for windows in logs]
        self._cruises = [_under_power(windows) for windows in logs]
        self.warnings = [warning for w in logs if (warning := wrong_pack(model, w))]
        stalls = [
            OnWing(model, w, chosen).stalled for w, chosen in zip(logs, self._cruises, strict=True)
        ]
        self.stalled_share = float(np.mean(every)) if len(every := np.concatenate(stalls)) else 0.0
        if self.stalled_share:
            self.warnings.append(
                f"{model.name} would stall in {self.stalled_share:.0%} of the logged cruise: "
                "check mass.mass_kg, wing.area_m2 and wing.stall_alpha_deg"
            )
        for chosen, stalled in zip(self._cruises, stalls, strict=True):
            chosen[np.flatnonzero(chosen)[stalled]] = False
        self._paths = [
            AlongPath(model, windows, _covered(windows, hover))
            for windows, hover in zip(logs, self._hovers, strict=True)
        ]
        self._log = np.concatenate([np.full(len(w.rows), i) for i, w in enumerate(logs)])
        self.time_s = np.concatenate([w.time_s + i * _LOG_SPACING_S for i, w in enumerate(logs)])
        self._climb_m_s = np.concatenate([w.mean(w.log.signals.climb_m_s) for w in logs])
        self.gust_rate_hz = np.concatenate([hover.gust_rate_hz for hover in self._hovers])
        self._wing_lift_m_s2 = np.concatenate([hover.wing_lift_m_s2 for hover in self._hovers])
        self.first = self.pairs(model)
        self.usable = {name: np.isfinite(pair.error) for name, pair in self.first.items()}
        self.held_out: Mask = self.time_s // BLOCK_S % _HELD_OUT_EVERY == 1

    def seconds(self, name: str, rows: Mask) -> float:
        if name in (*POWERS, "lean"):
            return float(np.concatenate([path.seconds[name] for path in self._paths])[rows].sum())
        return float(rows.sum() * WINDOW_S)

    def pairs(self, model: Model) -> dict[str, Pair]:
        return self._pairs(model, self.logs, self._hovers)

    def sensor_slopes(self, model: Model) -> dict[str, Array]:
        """How each quantity's errors move with each of `sensors`' errors: a column for each."""
        return self._slopes(model, self._off_in_sensors)

    @cached_property
    def _off_in_sensors(self) -> list[_Variant]:
        return self._variants(
            [[sensors.off_level(w), *sensors.off_otherwise(w)] for w in self.logs]
        )

    @cached_property
    def _first_sensor_slopes(self) -> dict[str, Array]:
        return self.sensor_slopes(self._model)

    @cached_property
    def _sag_slopes(self) -> dict[str, Array]:
        """These errors are too loosely known for one quantity to correct them in another."""
        if not any(windows.sag_is_assumed for windows in self.logs):
            return dict.fromkeys(QUANTITIES, np.zeros((len(self.time_s), 0)))
        each = [list(sensors.off_in_sag(windows, self._model)) for windows in self.logs]
        return self._slopes(self._model, self._variants(each))

    def _variants(self, of_each_log: Sequence[Sequence[Windows]]) -> list[_Variant]:
        return [
            (logs, [HoverInputs(self._model, windows) for windows in logs])
            for logs in zip(*of_each_log, strict=True)
        ]

    def _slopes(self, model: Model, variants: Sequence[_Variant]) -> dict[str, Array]:
        each = [self._pairs(model, *variant) for variant in variants]
        return {
            name: np.nan_to_num(np.transpose([pairs[name].error - pair.error for pairs in each]))
            for name, pair in self.pairs(model).items()
        }

    def _pairs(
        self, model: Model, logs: Sequence[Windows], hovers: Sequence[HoverInputs]
    ) -> dict[str, Pair]:
        per_log = []
        each = zip(logs, hovers, self._cruises, self._paths, strict=True)
        for windows, hover, cruise, path in each:
            found = dict.fromkeys(QUANTITIES, Pair(*np.full((2, len(cruise)), np.nan)))
            found |= {"voltage": pack_voltage(model, windows), **path.pairs(model, windows)}
            if hover.chosen.any():
                found |= _spread(hover_responses(model, hover), hover.chosen)
            if cruise.any():
                found |= _spread(OnWing(model, windows, cruise).responses(), cruise)
            # In a turn, sideslip and the compass would pass for errors in these.
            level = ~(windows.mean(np.abs(windows.log.signals.roll_deg)) > _LEVEL_DEG)
            for name in ("pitch", "airspeed"):
                found[name] = Pair(*np.where(level | windows.steady, found[name], np.nan))
            per_log.append(found)
        return {
            name: Pair(*np.concatenate([found[name] for found in per_log], axis=1))
            for name in QUANTITIES
        }

    def bias(self, name: str) -> float:
        quantity, logged = QUANTITIES[name], self.first[name].logged[self.usable[name]]
        size = float(np.abs(logged).mean()) if quantity.relative else 1.0
        return quantity.bias * size

    def covariance(self, name: str, errors: Array, rows: Mask) -> Array:
        """Of one quantity's errors in the windows `rows`: scatter, and steady errors."""
        time_s, bias = self.time_s[rows], self.bias(name)
        patterns = [np.full(len(time_s), bias), *self._sag_slopes[name][rows].T]
        if share := QUANTITIES[name].daily / QUANTITIES[name].bias:
            patterns += [share * bias * (self._log[rows] == i) for i in range(len(self.logs))]
        if name == "lift":
            lift = self.first[name].logged[rows]
            patterns.append(_INFLOW_ERROR_PER_M_S * lift * self._climb_m_s[rows])
            # Climbing or sinking in a wind, the wing is near its stall, where it is least known.
            doubt = _WING_LIFT_ERROR * self._wing_lift_m_s2[rows]
            patterns += [np.maximum(doubt, 0), np.minimum(doubt, 0)]
        rates = self.gust_rate_hz[rows] if name == "lift" else None
        steady: Array = np.transpose(patterns) @ patterns
        floor = bias * max(0.5, QUANTITIES[name].scatter / QUANTITIES[name].bias)
        # What outlasts a block is among the steady errors.
        memory_s = BLOCK_S if QUANTITIES[name].daily else np.inf
        return covariance(time_s, errors[rows], max(floor, 1e-6), rates, memory_s) + steady

    def scatter(self, name: str, errors: Array) -> float:
        """The standard error of a quantity's mean error, with perfect sensors."""
        return sqrt(self.covariance(name, errors, self.usable[name]).mean())

    def sensor_doubt(self, name: str) -> float:
        """What the sensors' errors add to that."""
        return float(
            np.linalg.norm(self._first_sensor_slopes[name][self.usable[name]].mean(axis=0))
        )

    def is_off(self, name: str, errors: Array) -> bool:
        """Whether a quantity's mean error is more than scatter and sensors explain."""
        rows = self.usable[name]
        if not rows.any():
            return False
        doubt = hypot(self.scatter(name, errors), self.sensor_doubt(name))
        return bool(abs(errors[rows].mean()) > SIGNIFICANT_SIGMAS * doubt)


def _spread(pairs: dict[str, Pair], chosen: Mask) -> dict[str, Pair]:
    return {name: pair.spread_over(chosen) for name, pair in pairs.items()}


def _under_power(windows: Windows) -> Mask:
    """Flight on the wing, with its turns, climbs and changes of speed."""
    throttles = windows.log.signals.throttle[windows.rows]
    # Telemetry's messages are too few, and too far from one instant, to follow a manoeuvre.
    unsteady = (throttles > _LEAST_THROTTLE).all(axis=1) & (windows.log.kind != "tlog")
    return np.asarray(windows.on_wing & (windows.steady | unsteady))


def _covered(windows: Windows, hover: HoverInputs) -> Mask:
    """Where the logged commands already say all that the path would."""
    signals = windows.log.signals
    commanded = np.isfinite(windows.mean(signals.throttle + signals.accel_z_m_s2))
    return hover.chosen | (windows.on_wing & commanded)
