"""A new aircraft's rotors, tilt servos, forward motors and battery."""

from collections.abc import Sequence

from airpath.aircraft.builders.propeller import sized_propeller
from airpath.aircraft.rotors import ideal_power_w
from airpath.aircraft.spec.propulsion import MotorSpec
from airpath.core.units import GRAVITY_M_S2
from airpath.design import drives
from airpath.design.airframe import Airframe
from airpath.design.figures import Figures
from airpath.design.lines import Lines, line
from airpath.design.places import Place, spins
from airpath.design.propeller import LOADED_CELL_V, LOADED_SPEED
from airpath.params.layout import Layout

# G. Giese's median for 69 packs is 0.0162 ohm Ah at once, which is 44 % of a LiPo's whole sag.
_LIPO_OHM_AH, _LEADS_OHM = 0.0162 / 0.44, 0.003
_NOMINAL_CELL_V = 3.7
_PACK_SHARE, _GLIDER_PACK_SHARE, _PACK_WH_KG = 0.28, 0.03, 170.0
_HOVER_MARGIN, _STATIC_OVER_DRAG = 2.1, 2.5
_WEAK_SHARE, _LARGE_MOTOR = 0.6, 0.25
# Nobody hovers at this many times the capacity on an ordinary battery.
_RACING_C, _FIGURE_OF_MERIT = 10.0, 0.45


def cell_count(figures: Figures) -> int:
    usual = ((3, 1.2), (4, 2.5), (6, 12), (12, 1e9))
    return figures.cells or next(cells for cells, kg in usual if figures.mass < kg)


def rotor_size(figures: Figures, layout: Layout) -> str:
    hover_n = figures.mass * GRAVITY_M_S2 / max(len(layout.motors), 1)
    return figures.rotor_prop or drives.rotor_size(hover_n, layout.rotors_cruise)


def rotors(
    figures: Figures, layout: Layout, places: Sequence[Place], cg_m: float, cruise_m_s: float
) -> Lines:
    size, pack_v = rotor_size(figures, layout), LOADED_CELL_V * cell_count(figures)
    wanted_n = figures.rotor_thrust or _HOVER_MARGIN * figures.mass * GRAVITY_M_S2 / len(places)
    pulls_at_m_s = cruise_m_s if layout.rotors_cruise and not figures.rotor_thrust else 0.0
    propeller = sized_propeller(size, lifts=True)
    kv_rpm_v = figures.rotor_kv or drives.kv_for(propeller, pack_v, wanted_n, pulls_at_m_s)
    motor = drives.matched_motor(propeller, kv_rpm_v, pack_v)
    curve = drives.rotor_curve(motor, pack_v)
    # Given figures are those of an aircraft that hovers, so a motor that seems weak is a large one.
    is_large = bool(figures.rotor_kv) and curve.max_thrust_n < _WEAK_SHARE * wanted_n
    if is_large:
        stiffer = {"resistance_ohm": _LARGE_MOTOR * motor.resistance_ohm, "ct_factor": 1.0}
        motor = motor.model_copy(update=stiffer)
        curve = drives.rotor_curve(motor, pack_v)
    yield "[rotors]"
    yield "at = ["
    for (ahead_m, y_m, z_m), clockwise in zip(places, spins(layout), strict=True):
        place = f"station_m = {cg_m - ahead_m:z.3f}, y_m = {y_m:z.3f}"
        place += f", z_m = {z_m:.3f}" if abs(z_m) > 1e-3 else ""
        yield f'    {{ {place}, spin = "{"cw" if clockwise else "ccw"}" }},  # assumed'
    yield "]"
    if layout.motors[0].clockwise is not None and not layout.tilts.keys() - {"front"}:
        yield line("cant_deg", 10 if layout.tailsitter else 6, "assumed: for yaw authority")
    if layout.lean_deg:
        yield line("lean_deg", layout.lean_deg, "derived: from Q_TRIM_PITCH")
    yield line("spin_max", drives.SPIN_MAX, "assumed")
    for key in ("spin_min", "expo"):
        yield line(key, getattr(curve, key), "derived: ArduPilot's curve for this motor")
    basis = "derived: for the given thrust" if figures.rotor_thrust else "assumed: twice the hover"
    yield from _motor(
        "rotors", motor, (size, figures.rotor_prop), basis, figures.rotor_kv, is_large
    )
    yield from _mounting(layout)


def _mounting(layout: Layout) -> Lines:
    basis = "derived: from the parameters" if layout.wiring and not layout.tailsitter else "assumed"
    for name, tilt in layout.tilts.items():
        yield f"\n[tilts.{name}]"
        yield f"rotors = {list(tilt.rotors)}  # {basis}"
        scale = 1 if name == "yaw" else 1 - layout.lean_deg / 90
        yield line("low_deg", scale * tilt.low_deg + 0.0, basis)
        yield line("high_deg", scale * tilt.high_deg + 0.0, basis)
        if tilt.rate_deg_s:
            yield "binary = true"
            yield line("rate_deg_s", tilt.rate_deg_s, basis)
    if layout.tailsitter:
        yield "\n[tailsitter]"
        if layout.cruise_rotors:
            yield f"cruise_rotors = {list(layout.cruise_rotors)}  # derived: from Q_TAILSIT_MOTMX"
        yield "\n[wash]"
        yield line("turning", 0.6, "assumed: surfaces about a third of a diameter deep")


def _motor(
    table: str,
    motor: MotorSpec,
    size: tuple[str, object],
    kv_basis: str,
    kv_given: object,
    is_large: bool = False,
) -> Lines:
    """`size` is the propeller's, and whether it was given."""
    yield "\n# apc_file or uiuc_files replaces propeller; stand_file replaces ct_factor."
    yield f"[{table}.motor]"
    yield f'propeller = "{size[0]}"  # {"given" if size[1] else "assumed"}; typical curves'
    yield line("kv_rpm_v", motor.kv_rpm_v, kv_basis, kv_given)
    basis = f"assumed: flat out it turns at {LOADED_SPEED:.0%} of its free speed"
    basis = (
        "assumed: a large motor for this propeller, or it could not hover" if is_large else basis
    )
    yield line("resistance_ohm", motor.resistance_ohm, basis)
    yield line("idle_current_a", motor.idle_current_a, "assumed")
    yield line("ct_factor", motor.ct_factor, "assumed: the loss from mounting it")


def pusher(figures: Figures, layout: Layout, craft: Airframe, pod_cda_m2: float) -> Lines:
    count, pack_v = layout.forward_motors, LOADED_CELL_V * cell_count(figures)
    # A fast aircraft's motor is sized by its drag, and any other's by its weight.
    drag_n = craft.cruise_drag_n(pod_cda_m2)
    by_weight_n = (0.55 if layout.motors else 0.75) * craft.weight_n
    static_n = max(by_weight_n, _STATIC_OVER_DRAG * drag_n) / count
    size = figures.prop or drives.forward_size(static_n, craft.cruise_m_s)
    propeller = sized_propeller(size)
    kv_rpm_v = figures.kv or drives.kv_for(propeller, pack_v, static_n, craft.cruise_m_s)
    motor = drives.matched_motor(propeller, kv_rpm_v, pack_v)
    yield "# The forward motor, whether it pushes or pulls."
    yield "[pusher]"
    yield 'model = "motor"'
    yield "folding = false  # assumed"
    if figures.tractor:
        station_m = 0.03 if count == 1 else craft.cg_station_m - 0.6 * craft.chord_m
        yield line("station_m", station_m, "assumed: only drawn, since wash is not modelled")
    if count == 2:
        yield f"y_m = [{-0.13 * craft.span_m:.3f}, {0.13 * craft.span_m:.3f}]  # assumed"
    basis = "assumed: sized for the weight and the cruise"
    yield from _motor("pusher", motor, (size, figures.prop), basis, figures.kv)


def _hover_w(figures: Figures, layout: Layout) -> float:
    if not (count := len(layout.motors)):
        return 0.0
    diameter_m = drives.diameter_m(rotor_size(figures, layout))
    return count * ideal_power_w(figures.mass * GRAVITY_M_S2 / count, diameter_m) / _FIGURE_OF_MERIT


def battery(figures: Figures, layout: Layout) -> Lines:
    cells = cell_count(figures)
    share = _GLIDER_PACK_SHARE if layout.sort == "glider" else _PACK_SHARE
    usual_ah = share * figures.mass * _PACK_WH_KG / (_NOMINAL_CELL_V * cells)
    capacity_ah = figures.capacity or max(round(usual_ah, 1), 0.1)
    basis = f"assumed: {share:.0%} of the mass at {_PACK_WH_KG:g} Wh/kg"
    yield "[battery]"
    yield line("cells", cells, "assumed", figures.cells)
    yield line("capacity_ah", capacity_ah, basis, figures.capacity)
    yield 'curve = "lipo"  # assumed; or "li-ion", or cell_file for a CSV'
    is_racing = _hover_w(figures, layout) > _RACING_C * _NOMINAL_CELL_V * cells * capacity_ah
    kind, ohm_ah = ("a racing LiPo", _LIPO_OHM_AH / 2) if is_racing else ("a LiPo", _LIPO_OHM_AH)
    resistance_ohm = ohm_ah * cells / capacity_ah + _LEADS_OHM
    yield line("resistance_ohm", resistance_ohm, f"assumed: {kind} and its leads, sag built up")
    yield line("resistance_at_c", 25, "assumed: a room's temperature")
    yield line("leads_share", round(_LEADS_OHM / resistance_ohm, 2), "assumed: 3 milliohms")
    avionics_w = round(3 + figures.mass, 1)
    yield line("avionics_w", avionics_w, "assumed: with the servos; payload_w adds to it")
