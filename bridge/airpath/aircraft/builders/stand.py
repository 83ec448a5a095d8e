"""Rotors and forward motors fitted to a static test, as RCbenchmark or a plain CSV holds it.

The test is taken to be in sea-level air, with an ESC that spans 1000 to 2000 us.
"""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from airpath.aircraft.builders.draft import Draft
from airpath.aircraft.builders.quantities import (
    Array,
    read_table,
    refuse,
    values,
)
from airpath.aircraft.pusher import balance_motor
from airpath.aircraft.rotors import ideal_power_w
from airpath.aircraft.spec import MotorPropellerSpec, RotorsSpec, Size, ThrustExponent
from airpath.aircraft.spec.propulsion import CURVE_KEYS, MotorSpec
from airpath.core.atmosphere import SEA_LEVEL_DENSITY_KG_M3
from airpath.core.cells import located
from airpath.core.columns import Column
from airpath.core.errors import InputError
from airpath.core.spec import Fraction
from airpath.core.unit_names import AMPS, FORCE, PER_CENT, TORQUE, VOLTS, headings

_THROTTLE = PER_CENT | {"us": 1.0, "\N{MICRO SIGN}s": 1.0}
_HEADINGS = {
    "throttle": headings(("throttle", "ESC signal", "ESC throttle", "ESC", "PWM"), _THROTTLE),
    "thrust": headings(("thrust",), FORCE),
    "voltage": headings(("voltage", "volts"), VOLTS),
    "current": headings(("current", "amps"), AMPS),
    "torque": headings(("torque",), TORQUE),
}
# Below this share of the highest thrust, a load cell's noise and the ESC's idle dominate.
_IDLE_SHARE = 0.05
_MAX_MISFIT = 0.1
_FITTED_ROWS = 400
_WHOLE_CURVE = ("max_thrust_n", "reference_voltage_v", "figure_of_merit")


class Stand(NamedTuple):
    """The rows with the motor running."""

    effective_v: Array
    thrust_n: Array
    power_w: Array
    pack_v: float
    """The supply's voltage at the highest thrust."""
    torque_arm_m: float | None


class RotorFit(NamedTuple):
    max_thrust_n: float
    reference_voltage_v: float
    spin_min: float
    expo: float
    figure_of_merit: float
    power_exponent: float


def read_stand(path: Path) -> Stand:
    columns = read_table(path, _HEADINGS, "throttle", "thrust", "voltage", "current")
    duty, pack_v = _duty(columns["throttle"]), values(columns["voltage"], VOLTS)
    # A stand reads a pushing propeller's thrust as negative.
    thrust_n = np.abs(values(columns["thrust"], FORCE))
    current_a = values(columns["current"], AMPS)
    running = (thrust_n > _IDLE_SHARE * thrust_n.max()) & (duty > 0)
    refuse(columns["voltage"], running & (pack_v < 1), "is no voltage for a running motor")
    refuse(columns["current"], running & (current_a < 1e-3), "is no current for a running motor")
    if len(np.unique(duty[running])) < 3:
        raise InputError(f"{path}: a fit needs thrust at three or more throttle settings")
    rows = np.flatnonzero(running)
    rows = rows[np.argsort(thrust_n[rows])][:: -1 - len(rows) // _FITTED_ROWS]
    arm_m = None
    if "torque" in columns and any(columns["torque"].cells):
        torque_n_m = np.abs(values(columns["torque"], TORQUE))
        arm_m = float(torque_n_m[rows].sum() / thrust_n[rows].sum()) or None
    volts, power_w = (duty * pack_v)[rows], (current_a * pack_v)[rows]
    return Stand(volts, thrust_n[rows], power_w, float(pack_v[rows[0]]), arm_m)


def _duty(column: Column) -> Array:
    """From microseconds, per cent or a fraction. With no unit, their ranges tell them apart."""
    numbers, unit = values(column, _THROTTLE), column.unit_among(_THROTTLE).lower()
    if unit.endswith("s") or (not unit and numbers.max() > 100):
        refuse(
            column, (numbers > 2200) | ((numbers < 800) & (numbers != 0)), "is not 1000 to 2000 us"
        )
        return np.clip(numbers / 1000 - 1, 0, 1)
    refuse(column, (numbers < 0) | (numbers > 100), "is not a throttle from 0 to 100 %")
    return numbers / 100 if unit or numbers.max() > 1 else numbers


def fit_rotors(draft: Draft) -> None:
    measured = all(draft.rank(f"rotors.{key}") > draft.rank("rotors.motor") for key in _WHOLE_CURVE)
    if draft.has("rotors.motor") and (
        measured or draft.rank("rotors.stand_file") > draft.rank("rotors.motor")
    ):
        _drop_motor(draft)
    if draft.has("rotors.motor"):
        _use_motor(draft)
        return
    if not (path := draft.take_file("rotors.stand_file")):
        return
    stand = read_stand(path)
    spin_max = draft.read("rotors.spin_max", Fraction, RotorsSpec.model_fields["spin_max"].default)
    diameter_m = draft.read("rotors.diameter_m", Size)
    with located(path):
        found = fit_rotor(stand, diameter_m, spin_max)._asdict()
    found["tested_thrust_n"] = float(stand.thrust_n.max())
    found |= {"torque_arm_m": stand.torque_arm_m} if stand.torque_arm_m else {}
    draft.give("rotors", found, "rotors.stand_file")


def _drop_motor(draft: Draft) -> None:
    """A later file's thrust curve takes its place, on the same diameter."""
    diameter_m = draft.read("rotors.motor.diameter_m", Size)
    draft.take("rotors.motor", Any)
    draft.give("rotors", {"diameter_m": diameter_m}, "rotors.motor")


def _use_motor(draft: Draft) -> None:
    """The motor takes the place of any thrust curve in the files that this one extends."""
    for key in ("rotors.stand_file", "rotors.motor.stand_file"):
        _fit_motor(draft, "rotors.motor", key)
    if draft.has("rotors.max_thrust_n"):
        _forget_lag(draft, "rotors", "rotors.motor")
    diameter_m = draft.read("rotors.motor.diameter_m", Size)
    draft.give("rotors", {"diameter_m": diameter_m, **dict.fromkeys(CURVE_KEYS)}, "rotors.motor")


def _forget_lag(draft: Draft, section: str, since: str) -> None:
    """An earlier model's lag was the shaft's too, which a motor has by itself."""
    if draft.rank(f"{section}.lag_s") < draft.rank(since):
        draft.give(section, {"lag_s": None}, since)


def fit_rotor(stand: Stand, diameter_m: float, spin_max: float) -> RotorFit:
    """ArduPilot's thrust curve by least squares, and power as a power of thrust."""
    if spin_max < 0.5:
        raise InputError(f"the fit needs a spin_max of 0.5 or more, not {spin_max:g}")
    spin_min, expo = (grid.reshape(-1, 1) for grid in np.mgrid[0.1:0.3:21j, 0:1:101j])
    x = np.maximum(stand.effective_v / stand.pack_v - spin_min, 1e-9) / (spin_max - spin_min)
    shapes = (1 - expo) * x + expo * x * x
    scales_n = shapes @ stand.thrust_n / (shapes**2).sum(axis=1)
    best = np.argmin(((scales_n[:, None] * shapes - stand.thrust_n) ** 2).sum(axis=1))
    top_n = float(scales_n[best])
    _refuse_misfit(top_n * shapes[best], stand.thrust_n, "thrust")

    shares = stand.thrust_n / top_n
    exponent = float(
        np.clip(np.polyfit(np.log(shares), np.log(stand.power_w), 1, w=shares)[0], 1, 2.5)
    )
    top_w = _scale(shares**exponent, stand.power_w, "power")
    figure_of_merit = ideal_power_w(top_n, diameter_m) / top_w
    if figure_of_merit > 1:
        raise InputError(
            f"the thrust is more than an ideal {diameter_m:g} m rotor makes from that power; "
            "check the units and rotors.diameter_m"
        )
    curve = (round(float(spin_min[best, 0]), 2), round(float(expo[best, 0]), 2))
    return RotorFit(top_n, stand.pack_v, *curve, figure_of_merit, exponent)


def fit_pusher(draft: Draft) -> None:
    if path := draft.take_file("pusher.momentum.stand_file"):
        stand = read_stand(path)
        exponent = draft.read("pusher.momentum.exponent", ThrustExponent, 2.0)
        shape = (stand.effective_v / stand.pack_v) ** exponent
        with located(path):
            thrust_n, power_w = (
                _scale(shape, stand.thrust_n, "thrust"),
                _scale(shape, stand.power_w, "power"),
            )
        found = {
            "static_thrust_n": thrust_n,
            "current_a": power_w / stand.pack_v,
            "voltage_v": stand.pack_v,
        }
        draft.give("pusher.momentum", found, "pusher.momentum.stand_file")
    for table in ("pusher.table", "pusher.motor"):
        _fit_motor(draft, table, f"{table}.stand_file")
    if str(draft.read("pusher.model", Any, "")).lower() == "motor":
        _forget_lag(draft, "pusher", "pusher.model")


def _fit_motor(draft: Draft, table: str, key: str) -> None:
    if path := draft.take_file(key):
        stand, motor = read_stand(path), draft.read(table, MotorSpec)
        with located(path):
            found = _propeller_factors(stand, motor)
        draft.give(table, found, key)


def _propeller_factors(stand: Stand, motor: MotorPropellerSpec) -> dict[str, float]:
    """The factors on Cp and then Ct that give the test's power and thrust."""
    low, high = 0.1, 10.0
    for _ in range(24):
        cp_factor = (low * high) ** 0.5
        trial = motor.model_copy(update={"cp_factor": cp_factor})
        rev_s, current_a = balance_motor(trial, stand.effective_v, np.zeros(1))
        power_w = current_a * stand.effective_v
        low, high = (cp_factor, high) if power_w.sum() < stand.power_w.sum() else (low, cp_factor)
    _refuse_misfit(power_w, stand.power_w, "power")
    thrust_n = motor.ct[0] * SEA_LEVEL_DENSITY_KG_M3 * rev_s**2 * motor.diameter_m**4
    return {"ct_factor": _scale(thrust_n, stand.thrust_n, "thrust"), "cp_factor": cp_factor}


def _scale(shape: Array, measured: Array, quantity: str) -> float:
    scale = float(shape @ measured / max(float(shape @ shape), 1e-30))
    _refuse_misfit(scale * shape, measured, quantity)
    return scale


def _refuse_misfit(fitted: Array, measured: Array, quantity: str) -> None:
    misfit = np.sqrt(np.mean((fitted - measured) ** 2)) / measured.max()
    if misfit > _MAX_MISFIT:
        raise InputError(
            f"the best fit misses the {quantity} by {misfit:.0%} of its highest value; check that "
            "the file is one steady test, of the motor and propeller that the aircraft describes"
        )
