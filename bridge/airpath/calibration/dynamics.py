"""From the way that the rates answered the controls to an aircraft file's inertias and lags.

A log shows only control power over inertia. In a hover the rotors' thrust is known from the
weight, so that gives the inertia. On the wing it then gives the surfaces' power and the damping.
"""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from math import exp, hypot
from typing import Any

import numpy as np

from airpath.aircraft import AircraftSpec, Model, resolve
from airpath.aircraft.load import change_aircraft, value_at
from airpath.calibration.commands import logged_commands
from airpath.calibration.estimates import Estimate
from airpath.calibration.noise import Z_95
from airpath.calibration.response import Axis, AxisFit, Fitted, Lags, fit_responses
from airpath.calibration.stretches import (
    SLOWEST_LOG_HZ,
    Expected,
    Stretches,
    cut_stretches,
    expected,
)
from airpath.calibration.unknowns import DYNAMIC_KEYS
from airpath.calibration.windows import Windows
from airpath.core.errors import InputError
from airpath.core.tabular import Tabular
from airpath.predict.trim import NoTrim, balance

AXES = ("roll", "pitch", "yaw")
_WHERE = ("on the rotors", "on the wing")

# Short of this, gusts and the autopilot's answer to them would pass for the aircraft's response.
_LEAST_EXPLAINED = 0.9
# A surface that moves the wrong way leaves four times the variance.
_BACKWARDS = -2.0
# The method's own error, which no length of log removes: as shares, and for a lag in seconds too.
_POWER_ERROR, _DAMPING_ERROR, _LAG_ERROR, _LAG_ERROR_S = 0.035, 0.08, 0.03, 0.001
# A wing's own response is about as quick as a servo's, so the two are harder to part.
_SERVO_ERROR = 0.08
# Of a logarithm. A value that is less sure than this is left as it was.
_SURE_ENOUGH = 0.25
_LEAST_LAG_S = 0.005
_PROBE = 1.2


@dataclass(frozen=True)
class Response:
    where: str
    axis: str
    seconds: float
    power: float
    """Control power over inertia, as a multiple of the aircraft file's."""
    damping_per_s: float
    file_damping_per_s: float
    explained_before: float
    explained: float
    """The share of the rate's variance, on stretches that a trial fit did not see."""
    used: bool


@dataclass
class Dynamics:
    values: dict[str, Estimate] = field(default_factory=dict)
    responses: list[Response] = field(default_factory=list)
    changes: dict[str, Any] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


def response_table(responses: Sequence[Response]) -> Tabular:
    rows = [
        (
            f"{r.axis.capitalize()}, {r.where}",
            f"{r.seconds:.0f}",
            f"{r.power:.2f}",
            f"{r.file_damping_per_s:z.1f} to {r.damping_per_s:z.1f}",
            f"{max(r.explained_before, 0):.0%} to {max(r.explained, 0):.0%}",
            "yes" if r.used else "no",
        )
        for r in responses
    ]
    columns = ("Axis", "Seconds", "Power, times the file's", "Damping, 1/s", "Explained", "Used")
    return Tabular(columns, rows, "Rate response, from the file's to the fitted")


def fit_dynamics(spec: AircraftSpec, logs: Sequence[Windows], names: Collection[str]) -> Dynamics:
    """Of the values in `names`, those that the logs settle."""
    result, model, recorded = Dynamics(), resolve(spec), []
    # Telemetry is timed as it arrives, which is too rough for a lag.
    logs = [w for w in logs if w.log.kind == "dataflash"] or [
        w for w in logs if w.log.kind == "csv"
    ]
    if logs and logs[0].log.kind == "csv":
        # Its angles are the surfaces' own, which are past the servos already.
        spec = change_aircraft(spec, {"servos.lag_s": 0.0, "delay.servos_s": 0.0})
        names = set(names) - {"servo_lag"}
    for windows in logs:
        if not (rates := windows.log.full_rate.rates_deg_s) or not rates.rate_hz > SLOWEST_LOG_HZ:
            continue
        try:
            commands = logged_commands(model, windows.log, windows.params)
        except InputError as error:
            cause = " ".join(str(error).split())
            result.warnings.append(f"{windows.log.path.name}: no dynamics are fitted: {cause}")
            continue
        if commands and all(trace.rate_hz > SLOWEST_LOG_HZ for trace in commands.values()):
            recorded.append((windows, rates, commands))
    for on_wing in (False, True):
        if not (model.has_wing if on_wing else model.lift):
            continue
        cut = [found for each in recorded if (found := cut_stretches(model, *each, on_wing))]
        if cut:
            fitted = change_aircraft(spec, result.changes)
            _Regime(fitted, Stretches.joined(cut), on_wing, names, result).fit()
    result.warnings += [
        f"on the wing the {r.axis} rate is nothing like the model's: check which way its servos "
        "turn, against SERVOn_REVERSED"
        for r in result.responses
        if r.where == _WHERE[True] and r.explained_before < _BACKWARDS and r.explained < 0.3
    ]
    return result


class _Regime:
    """Flight on the rotors, or on the wing."""

    def __init__(
        self,
        spec: AircraftSpec,
        stretches: Stretches,
        on_wing: bool,
        names: Collection[str],
        result: Dynamics,
    ) -> None:
        self._spec, self._stretches, self._on_wing = spec, stretches, on_wing
        self._names, self._result, self._model = names, result, resolve(spec)
        self._expected, self._lags = expected(self._model, stretches), _lags(spec, self._model)

    def fit(self) -> None:
        model, on_wing = self._model, self._on_wing
        every = (
            Axis(index, self._stretches, self._expected, self._lags, on_wing, self._leads(index))
            for index in range(3)
            if not on_wing or any(surface.mix[index] for surface in model.surfaces)
        )
        if not (axes := [axis for axis in every if axis.chosen.any()]):
            return
        first = fitted = fit_responses(axes)
        good = [axis for axis, found in zip(axes, first.axes, strict=True) if _is_good(found)]
        # Yaw by itself may be only a turn into the wind.
        good = good if any(axis.index < 2 for axis in good) else []
        if 0 < len(good) < len(axes):
            fitted = fit_responses(good)
        used = {found.axis: found for found in fitted.axes if good and _is_good(found)}
        for found in (used.get(found.axis, found) for found in first.axes):
            self._result.responses.append(
                Response(
                    where=_WHERE[on_wing],
                    axis=AXES[found.axis],
                    seconds=found.seconds,
                    power=exp(found.log_power),
                    damping_per_s=found.damping_per_s,
                    file_damping_per_s=found.model_damping_per_s,
                    explained_before=found.explained_before,
                    explained=found.explained,
                    used=found.axis in used,
                )
            )
        if used:
            self._write_lag(fitted)
            (self._write_wing if on_wing else self._write_inertias)(list(used.values()))

    def _leads(self, index: int) -> bool:
        """Rotors that speed up twist the body at once, before their drag has grown."""
        return not self._on_wing and index == (0 if self._model.tailsitter else 2)

    def _write(self, name: str, value: float, sigma: float, shift: float = 0.0) -> bool:
        """`sigma` is of the logarithm of `value`. The file's key holds `value` less `shift`."""
        key, reach = DYNAMIC_KEYS[name], exp(Z_95 * min(sigma, 1.0))
        before = value_at(self._spec, key)
        if name not in self._names or before is None or not sigma < _SURE_ENOUGH:
            return False
        low, value, high = sorted(float(x - shift) for x in (value / reach, value, value * reach))
        self._result.values[name] = Estimate(name, key, before, value, low, high)
        self._result.changes[key] = value
        return True

    def _write_inertias(self, axes: Sequence[AxisFit]) -> None:
        for found in axes:
            inertia_kg_m2 = self._model.inertia_kg_m2[found.axis] / exp(found.log_power)
            sigma = hypot(found.power_sigma, _POWER_ERROR)
            self._write(f"{AXES[found.axis]}_inertia", inertia_kg_m2, sigma)

    def _write_lag(self, fitted: Fitted) -> None:
        shaft_s, motor_s, servo_s, *_ = self._lags
        lag_s = (servo_s if self._on_wing else motor_s) * exp(fitted.log_lag)
        sigma = hypot(fitted.lag_sigma, _LAG_ERROR, _LAG_ERROR_S / lag_s)
        if self._on_wing:
            self._write("servo_lag", lag_s, hypot(sigma, _SERVO_ERROR))
            return
        # A motor's `lag_s` is only its ESC's. If that cannot be short enough, the shaft is lighter.
        lighter = min(max(lag_s - _LEAST_LAG_S, lag_s / 2) / shaft_s, 1.0) if shaft_s else 1.0
        if self._write("motor_lag", lag_s, sigma, shaft_s * lighter) and lighter < 1:
            inertia_kg_m2 = self._model.lift and self._model.lift.inertia_kg_m2
            self._result.changes["rotors.motor.inertia_kg_m2"] = lighter * float(inertia_kg_m2 or 0)

    def _write_wing(self, axes: Sequence[AxisFit]) -> None:
        """Power and damping are each a straight line in their key, so one trial finds it."""
        spec = self._spec
        names = [f"{AXES[found.axis]}_{what}" for found in axes for what in ("power", "damping")]
        before = {name: value_at(spec, DYNAMIC_KEYS[name]) or 0.0 for name in names}
        trial = change_aircraft(spec, {DYNAMIC_KEYS[x]: _PROBE * before[x] for x in names})
        probed = expected(resolve(trial), self._stretches)

        def write(name: str, change: float, per_probe: float, sigma: float) -> bool:
            """`change`, `per_probe` and `sigma` are of the response, in any one unit."""
            if not per_probe or (times := 1 + (_PROBE - 1) * change / per_probe) <= 0:
                return False
            return self._write(
                name, times * before[name], abs(sigma * (_PROBE - 1) / per_probe) / times
            )

        for found in axes:
            (power, damping), (more_power, more_damping) = (
                _power_and_damping(each, self._expected, found) for each in (self._expected, probed)
            )
            axis, times = AXES[found.axis], exp(found.log_power)
            sigma = times * hypot(found.power_sigma, _POWER_ERROR)
            if write(f"{axis}_power", times - 1, more_power - power, sigma) and axis == "pitch":
                self._keep_the_trim()
            sigma = hypot(found.damping_sigma, _DAMPING_ERROR * found.damping_per_s)
            write(f"{axis}_damping", found.damping_per_s - damping, more_damping - damping, sigma)

    def _keep_the_trim(self) -> None:
        """The elevator that cruise took was logged, and stays what it was."""
        found = self._result.values["pitch_power"]
        assert found.value is not None and self._spec.wing
        with suppress(NoTrim):
            elevator_rad = balance(self._model, self._model.cruise_eas_m_s).elevator_rad
            cm0 = self._spec.wing.cm0 - (found.value - found.before) * elevator_rad
            self._result.changes["wing.cm0"] = cm0


def _is_good(found: AxisFit) -> bool:
    return found.explained > _LEAST_EXPLAINED and found.power_sigma < _SURE_ENOUGH


def _lags(spec: AircraftSpec, model: Model) -> Lags:
    motor_s = model.lift.lag_s if model.lift else 0.0
    return Lags(
        shaft_s=motor_s - spec.rotors.lag_s if spec.rotors else 0.0,
        motor_s=max(motor_s, _LEAST_LAG_S),
        servo_s=max(model.servo.lag_s, _LEAST_LAG_S),
        tilt_s=model.tilts[0].lag_s if model.tilts else 0.0,
        motor_delay_s=spec.delay.rotors_s,
        servo_delay_s=spec.delay.servos_s,
    )


def _power_and_damping(trial: Expected, usual: Expected, found: AxisFit) -> tuple[float, float]:
    """A trial's control power over the usual model's, and its damping, in the fitted stretches."""
    new, old = (each.controls(found.axis)[found.chosen] for each in (trial, usual))
    damping_per_s = trial.damping_per_s(found.axis)[found.chosen].mean()
    return float(np.vdot(new, old) / np.vdot(old, old)), float(damping_per_s)
