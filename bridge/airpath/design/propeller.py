"""A propeller's curves and, on a motor, its thrust and current against speed."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Self

import numpy as np
from numpy.polynomial.polynomial import polyval
from pydantic import Field, model_validator

from airpath.aircraft.builders.propeller import read_apc, sized_propeller
from airpath.aircraft.builders.uiuc import read_uiuc
from airpath.aircraft.motor import build_motor
from airpath.aircraft.propeller import Propeller, corrected_apc
from airpath.aircraft.spec.propulsion import EDGEWISE_DRAG, MotorSpec
from airpath.core.atmosphere import SEA_LEVEL_DENSITY_KG_M3, density_ratio
from airpath.core.files import user_path
from airpath.core.spec import Spec, validate
from airpath.core.units import INCH_M
from airpath.physics.stand import Stand

LOADED_CELL_V = 3.9
LOADED_SPEED = 0.8
"""A matched motor's static speed at full throttle, over its speed with no load."""
_IDLE_SHARE = 0.02
_APC_RPM = 6000
_POINTS = 21


class Bench(Spec):
    """Named as the command's options are."""

    lift: bool = False
    diameter: Annotated[float, Field(ge=1, le=100)] | None = None
    kv: Annotated[float, Field(ge=10, le=20000)] | None = None
    cells: Annotated[int, Field(ge=1, le=30)] | None = None
    voltage: Annotated[float, Field(ge=1, le=500)] | None = None
    resistance: Annotated[float, Field(ge=1e-4, le=100)] | None = None
    idle_current: Annotated[float, Field(ge=0, le=100)] | None = None
    throttle: Annotated[float, Field(ge=0.05, le=1)] = 1.0
    altitude: Annotated[float, Field(ge=-450, le=11_000)] = 0.0

    @property
    def bus_v(self) -> float:
        return self.voltage or LOADED_CELL_V * (self.cells or 0)

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        wants_motor = self.kv or self.bus_v or self.resistance or self.idle_current is not None
        if wants_motor and not (self.kv and self.bus_v):
            raise ValueError("a motor needs --kv, and --cells or --voltage")
        return self


def matched_winding(propeller: Propeller, kv_rpm_v: float, bus_v: float) -> MotorSpec:
    """The motor of this KV that is neither too large nor too small for the propeller."""
    rev_s = LOADED_SPEED * bus_v * kv_rpm_v / 60
    shaft_w = propeller.cp[0] * SEA_LEVEL_DENSITY_KG_M3 * rev_s**3 * propeller.diameter_m**5
    current_a = shaft_w / (LOADED_SPEED * bus_v * (1 - _IDLE_SHARE))
    return MotorSpec.model_construct(
        kv_rpm_v=kv_rpm_v,
        resistance_ohm=(1 - LOADED_SPEED) * bus_v / current_a,
        idle_current_a=_IDLE_SHARE * current_a,
        **propeller._asdict(),
    )


def on_a_stand(motor: MotorSpec) -> Stand:
    return Stand(build_motor(motor, brake=False, esc_lag_s=0, edgewise_drag=EDGEWISE_DRAG))


def show_propeller(names: Sequence[str], options: Mapping[str, Any]) -> dict[str, Any]:
    """`names` is a size such as 10x7, an APC performance file, or UIUC's files."""
    bench = validate(Bench, options, "propeller")
    propeller, source = _read(names, bench)
    advance = np.linspace(0, propeller.max_advance_ratio, _POINTS)
    ct, cp = polyval(advance, propeller.ct), polyval(advance, propeller.cp)
    return {
        "source": source,
        "diameter_m": propeller.diameter_m,
        "advance_ratio": advance.tolist(),
        "ct": ct.round(6).tolist(),
        "cp": cp.round(6).tolist(),
        "efficiency": (advance * np.maximum(ct, 0) / np.maximum(cp, 1e-3)).tolist(),
        "motor": _against_speed(propeller, bench.kv, bench) if bench.kv else None,
    }


def _read(names: Sequence[str], bench: Bench) -> tuple[Propeller, str]:
    paths = [user_path(name) for name in names]
    suffixes = {path.suffix.lower() for path in paths}
    if suffixes & {".txt", ".csv"}:
        runs = [path for path in paths if "geom" not in path.name.lower()]
        return read_uiuc(runs, bench.diameter and bench.diameter * INCH_M), "measured by UIUC"
    if len(paths) == 1 and suffixes == {".dat"}:
        rpm = LOADED_SPEED * bench.throttle * bench.bus_v * bench.kv if bench.kv else _APC_RPM
        return corrected_apc(read_apc(paths[0], rpm)), "APC's table, corrected to tunnel tests"
    return sized_propeller(" ".join(names), bench.lift), "estimated from its size"


def _against_speed(propeller: Propeller, kv_rpm_v: float, bench: Bench) -> dict[str, Any]:
    given = {"resistance_ohm": bench.resistance, "idle_current_a": bench.idle_current}
    motor = matched_winding(propeller, kv_rpm_v, bench.bus_v).model_copy(
        update={key: value for key, value in given.items() if value is not None}
    )
    free_rev_s = bench.throttle * bench.bus_v * kv_rpm_v / 60
    top_m_s = free_rev_s * propeller.diameter_m * propeller.max_advance_ratio
    speeds = np.linspace(0, top_m_s, _POINTS)
    ratio = density_ratio(bench.altitude)
    found = on_a_stand(motor).run(bench.throttle, bench.bus_v, speeds, density_ratio=ratio)
    return {
        **motor.model_dump(include={"kv_rpm_v", *given}),
        "assumed": [key for key, value in given.items() if value is None],
        "voltage_v": bench.bus_v,
        "throttle": bench.throttle,
        "tas_m_s": speeds.tolist(),
        "thrust_n": found.thrust_n.tolist(),
        "current_a": found.current_a.tolist(),
        "power_w": (bench.bus_v * found.current_a).tolist(),
        "rpm": (60 * found.rev_s).tolist(),
    }
