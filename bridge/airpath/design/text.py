"""The new aircraft's file, each number beside its basis."""

import json
from collections.abc import Iterable, Iterator
from math import cos, pi, radians, sin, sqrt, tan

from airpath.aircraft.builders.propeller import sized_propeller
from airpath.aircraft.spec.propulsion import MotorSpec
from airpath.core.units import GRAVITY_M_S2
from airpath.design import drives
from airpath.design.airframe import ASPECT_RATIO, CG_CHORDS, CRUISE_OVER_STALL, OSWALD, Airframe
from airpath.design.figures import Figures
from airpath.design.propeller import LOADED_CELL_V, LOADED_SPEED
from airpath.params import frames

Lines = Iterator[str]

_HEADER = """\
# Written by `airpath aircraft new`. A number marked "given" is yours. Every other is an estimate:
# "assumed" is a rule of thumb, and "derived" follows from other lines as they stood when this
# was written. Replace them as you measure, and look again with `airpath aircraft show`.
# Stations are metres aft of the nose; y is to the right; z is down from the CG."""
_NOMINAL_CELL_V = 3.7
_PACK_SHARE, _PACK_WH_KG = 0.28, 170.0
_HOVER_MARGIN, _STATIC_OVER_DRAG = 2.1, 2.5
_GEAR_SAG_M, _GEAR_DAMPING = 0.008, 0.6


def aircraft_text(figures: Figures, params_file: str) -> str:
    cells = figures.cells or next(
        n for n, kg in ((3, 1.2), (4, 2.5), (6, 12), (12, 1e9)) if figures.mass < kg
    )
    pack_v = LOADED_CELL_V * cells
    weight_n = figures.mass * GRAVITY_M_S2
    rotor_size = figures.rotor_prop or drives.rotor_size(weight_n / (figures.rotors or 4))
    kind = _multirotor if figures.vtol == "multirotor" else _winged
    sections = (
        *kind(figures, rotor_size, pack_v),
        _battery(figures, cells),
        ["[autopilot]", f"params = [{json.dumps(params_file, ensure_ascii=False)}]"],
    )
    return "\n\n".join("\n".join(section) for section in sections) + "\n"


def _multirotor(figures: Figures, size: str, pack_v: float) -> Iterator[Iterable[str]]:
    diameter_m, mass_kg = drives.diameter_m(size), figures.mass
    radius_m = 0.6 * diameter_m / sin(pi / figures.rotors)
    yield [
        _HEADER,
        "format = 2",
        f'description = "{mass_kg:g} kg multirotor with {figures.rotors} rotors"',
        _line("cruise_eas_m_s", figures.cruise or 10, "assumed", figures.cruise),
    ]
    ixx = mass_kg * (0.4 * radius_m) ** 2
    yield [
        "[mass]",
        _line("mass_kg", mass_kg, "", given=True),
        _line("cg_station_m", radius_m, "assumed: amid the rotors"),
        _line("ixx_kg_m2", ixx, "assumed: a radius of gyration of 0.4 arms"),
        _line("iyy_kg_m2", ixx, "assumed: likewise"),
        _line("izz_kg_m2", 1.8 * ixx, "derived: a nearly flat body"),
    ]
    places = [
        f"    {{ station_m = {radius_m * (1 - cos(radians(bearing))):.3f}, "
        f"y_m = {radius_m * sin(radians(bearing)):z.3f}, "
        f'spin = "{"cw" if clockwise else "ccw"}" }},  # assumed'
        for bearing, clockwise in frames.layout(figures.rotors, figures.frame or "x")
    ]
    yield _rotors(figures, ["at = [", *places, "]"], size, pack_v)
    yield ["[body]", _line("pod_cda_m2", 0.015 * mass_kg ** (2 / 3), "assumed: from the mass")]
    leg_m = 0.5 * radius_m
    feet = [(radius_m + x * leg_m, y * leg_m, leg_m) for x in (-1, 1) for y in (1, -1)]
    yield _feet(feet, mass_kg)


def _winged(figures: Figures, rotor_size: str, pack_v: float) -> Iterable[Iterable[str]]:
    craft = Airframe(figures)
    places = _rotor_places(figures, craft, drives.diameter_m(rotor_size))
    return (
        _top(figures, craft),
        _mass(craft),
        _wing(figures, craft),
        _lateral(craft),
        _controls(figures, craft),
        _rotors(figures, places, rotor_size, pack_v) if figures.rotors else _launch(craft),
        _body(figures, craft, rotor_size),
        _pusher(figures, craft, rotor_size, pack_v),
        _gear(figures, craft),
    )


def _line(key: str, value: float, basis: str, given: object = None) -> str:
    return f"{key} = {value:g}  # given" if given else f"{key} = {value:.4g}  # {basis}"


def _top(figures: Figures, craft: Airframe) -> Lines:
    tail = {"conventional": "a conventional tail", "vtail": "a V-tail", "elevons": "elevons"}
    lift = f"{figures.rotors} lift rotors" if figures.rotors else "a hand launch"
    yield _HEADER
    yield "format = 2"
    size = f"{figures.mass:g} kg, {figures.span:g} m span"
    yield f'description = "{size}, with {tail[figures.layout]} and {lift}"'
    basis = f"assumed: {CRUISE_OVER_STALL} times the stall"
    yield _line("cruise_eas_m_s", craft.cruise_m_s, basis, figures.cruise)


def _mass(craft: Airframe) -> Lines:
    roll_radius, pitch_radius = 0.125, craft.usual.pitch_radius
    ixx = craft.mass_kg * (roll_radius * craft.span_m) ** 2
    iyy = craft.mass_kg * (pitch_radius * craft.chord_m) ** 2
    yield "# With a parts list, replace this table by [mass.parts]."
    yield "[mass]"
    yield _line("mass_kg", craft.mass_kg, "", given=True)
    yield _line("cg_station_m", craft.cg_station_m, f"assumed: {CG_CHORDS} chords")
    yield _line("ixx_kg_m2", ixx, f"assumed: a radius of gyration of {roll_radius} spans")
    yield _line("iyy_kg_m2", iyy, f"assumed: a radius of gyration of {pitch_radius} chords")
    yield _line("izz_kg_m2", 0.97 * (ixx + iyy), "derived: a nearly flat body")


def _wing(figures: Figures, craft: Airframe) -> Lines:
    usual, tail_q = craft.usual, 2 * craft.usual.arm * craft.tail_slope
    tail = f"a tail volume of {usual.tail_volume} at {usual.arm:g} chords"
    yield "# With CFD or tunnel points, points_file replaces the lift, pitch and drag lines."
    yield "[wing]"
    yield _line("span_m", craft.span_m, "", given=True)
    yield _line("area_m2", craft.area_m2, f"assumed: aspect ratio {ASPECT_RATIO:g}", figures.area)
    yield _line("chord_m", craft.chord_m, "derived: area over span")
    yield _line("reference_station_m", craft.cg_station_m, "derived: the CG")
    yield _line("cl0", usual.cl0, "assumed")
    yield _line("cl_alpha", craft.cl_alpha, "derived: from the aspect ratio")
    yield _line("cm0", craft.cm0, "derived: trimmed at cruise with no deflection")
    yield _line(
        "cm_alpha", craft.cm_alpha, f"assumed: a static margin of {usual.static_margin:.0%}"
    )
    if craft.tailed:
        yield _line("cl_q", tail_q, f"assumed: {tail}")
        yield _line("cm_q", -usual.arm * tail_q, "assumed: likewise")
    else:
        yield _line("cl_q", 4.8, "assumed: a swept flying wing")
        yield _line("cm_q", -1.7, "assumed: likewise")
    yield _line("cd0", usual.cd0, "assumed")
    yield _line("oswald", OSWALD, "assumed")
    yield "\n# With a measured stall, give eas_m_s and mass_kg instead."
    yield "[wing.stall]"
    yield _line("cl_max", usual.cl_max, "assumed: trimmed, with no flaps")


def _lateral(craft: Airframe) -> Lines:
    fin, arm = craft.fin_slope, craft.fin_arm_spans
    yield "[lateral]"
    yield _line(
        "cy_beta", -fin - 0.1, f"assumed: a fin volume of {craft.usual.fin_volume}, and the body"
    )
    yield _line("cy_r", 2 * fin * arm, "derived: the fin")
    yield _line("cl_beta", -0.06, "assumed: a little dihedral or sweep")
    yield _line("cl_p", -craft.wing_slope / 10, "derived: from the lift slope")
    yield _line("cl_r", craft.cruise_cl / 5, "derived: from the lift at cruise")
    yield _line("cn_beta", 0.7 * fin * arm, "derived: the fin, less the body")
    yield _line("cn_p", -craft.cruise_cl / 12, "derived: from the lift at cruise")
    yield _line("cn_r", -2 * fin * arm**2 - 0.01, "derived: the fin and the wing's drag")


def _controls(figures: Figures, craft: Airframe) -> Lines:
    yield "[controls]"
    yield f'layout = "{figures.layout}"'
    if craft.tailed:
        yield _line("cl_elevator", -craft.tail_flap, "assumed: half the tail's own power")
        yield _line("cm_elevator", craft.usual.arm * craft.tail_flap, "derived: at the tail's arm")
        yield _line("side_rudder", -craft.fin_flap, "assumed: half the fin's own power")
        yield _line("yaw_rudder", craft.fin_arm_spans * craft.fin_flap, "derived: at the fin's arm")
    else:
        yield _line("cl_elevator", -0.6, "assumed: elevons over the outer half of the span")
        yield _line("cm_elevator", 0.38, "assumed: likewise")
    yield _line("roll_aileron", 0.22, "assumed")
    yield "\n[servos]"
    yield _line("travel_deg", 25, "assumed")
    yield _line("us_per_deg", 20, "assumed: full travel at 500 us from the centre")


def _rotors(figures: Figures, places: Iterable[str], size: str, pack_v: float) -> Lines:
    wanted_n = figures.rotor_thrust or _HOVER_MARGIN * figures.mass * GRAVITY_M_S2 / figures.rotors
    propeller = sized_propeller(size, lifts=True)
    kv_rpm_v = figures.rotor_kv or drives.kv_for(propeller, pack_v, wanted_n)
    motor = drives.matched_motor(propeller, kv_rpm_v, pack_v)
    curve = drives.rotor_curve(motor, pack_v)
    yield "[rotors]"
    yield from places
    yield _line("cant_deg", 6, "assumed: for yaw authority")
    yield _line("spin_max", drives.SPIN_MAX, "assumed")
    for key in ("spin_min", "expo"):
        yield _line(key, getattr(curve, key), "derived: ArduPilot's curve for this motor")
    basis = "derived: for the given thrust" if figures.rotor_thrust else "assumed: twice the hover"
    yield from _motor("rotors", motor, (size, figures.rotor_prop), basis, figures.rotor_kv)


def _motor(
    table: str, motor: MotorSpec, size: tuple[str, object], kv_basis: str, kv_given: object
) -> Lines:
    """`size` is the propeller's, and whether it was given."""
    yield "\n# apc_file or uiuc_files replaces propeller; stand_file replaces ct_factor."
    yield f"[{table}.motor]"
    yield f'propeller = "{size[0]}"  # {"given" if size[1] else "assumed"}; typical curves'
    yield _line("kv_rpm_v", motor.kv_rpm_v, kv_basis, kv_given)
    basis = f"assumed: flat out it turns at {LOADED_SPEED:.0%} of its free speed"
    yield _line("resistance_ohm", motor.resistance_ohm, basis)
    yield _line("idle_current_a", motor.idle_current_a, "assumed")
    yield _line("ct_factor", motor.ct_factor, "assumed: the loss from mounting it")


def _rotor_places(figures: Figures, craft: Airframe, diameter_m: float) -> Lines:
    """In the order of ArduPilot's motors, clear of each other: on two booms, or else in a ring."""
    count = figures.rotors
    shape = figures.frame or ("x" if count == 4 else "h")
    clear_m = (craft.chord_m + 1.5 * diameter_m) / 2
    reach_m = max(0.6 * diameter_m * (count // 2 - 1), clear_m)
    boom_m = max(0.2 * craft.span_m, 0.7 * diameter_m, reach_m if count > 4 else 0.0)
    radius_m = max(0.6 * diameter_m / sin(pi / count), clear_m, 0.2 * craft.span_m)
    yield "at = ["
    for bearing_deg, clockwise in frames.layout(count, shape):
        bearing = radians(bearing_deg)
        if shape == "h" or (shape == "x" and count == 4):
            ahead_m, y_m = reach_m / tan(abs(bearing)), boom_m if bearing > 0 else -boom_m
        else:
            ahead_m, y_m = radius_m * cos(bearing), radius_m * sin(bearing)
        place = f"station_m = {craft.cg_station_m - ahead_m:.3f}, y_m = {y_m:z.3f}"
        yield f'    {{ {place}, spin = "{"cw" if clockwise else "ccw"}" }},  # assumed'
    yield "]"


def _launch(craft: Airframe) -> Lines:
    yield "[launch]"
    yield _line("speed_m_s", round(1.15 * craft.stall_m_s, 1), "assumed: a little over the stall")
    yield _line("pitch_deg", 15, "assumed")


def _pod_cda_m2(figures: Figures, rotor_size: str) -> float:
    return 0.03 * figures.rotors * drives.disc_area_m2(rotor_size)


def _body(figures: Figures, craft: Airframe, rotor_size: str) -> Lines:
    yield "[body]"
    if figures.rotors:
        basis = "assumed: booms and stopped rotors, 3% of the discs"
        yield _line("pod_cda_m2", _pod_cda_m2(figures, rotor_size), basis)
    yield _line("keel_cda_m2", 1.2 * craft.fin_area_m2, "derived: the fin as a flat plate")
    yield _line("keel_station_m", (CG_CHORDS + craft.usual.arm) * craft.chord_m, "assumed")


def _pusher(figures: Figures, craft: Airframe, rotor_size: str, pack_v: float) -> Lines:
    # A fast aircraft's motor is sized by its drag, and any other's by its weight.
    drag_n = craft.cruise_drag_n(_pod_cda_m2(figures, rotor_size))
    by_weight_n = (0.55 if figures.rotors else 0.75) * craft.weight_n
    static_n = max(by_weight_n, _STATIC_OVER_DRAG * drag_n) / figures.motors
    size = figures.prop or drives.forward_size(static_n, craft.cruise_m_s)
    propeller = sized_propeller(size)
    kv_rpm_v = figures.kv or drives.kv_for(propeller, pack_v, static_n, craft.cruise_m_s)
    motor = drives.matched_motor(propeller, kv_rpm_v, pack_v)
    yield "# The forward motor, whether it pushes or pulls."
    yield "[pusher]"
    yield 'model = "motor"'
    yield "folding = false  # assumed"
    if figures.tractor:
        station_m = 0.03 if figures.motors == 1 else craft.cg_station_m - 0.6 * craft.chord_m
        yield _line("station_m", station_m, "assumed: only drawn, since wash is not modelled")
    if figures.motors == 2:
        yield f"y_m = [{-0.13 * craft.span_m:.3f}, {0.13 * craft.span_m:.3f}]  # assumed"
    basis = "assumed: sized for the weight and the cruise"
    yield from _motor("pusher", motor, (size, figures.prop), basis, figures.kv)


def _battery(figures: Figures, cells: int) -> Lines:
    usual_ah = _PACK_SHARE * figures.mass * _PACK_WH_KG / (_NOMINAL_CELL_V * cells)
    capacity_ah = figures.capacity or round(usual_ah, 1)
    basis = f"assumed: {_PACK_SHARE:.0%} of the mass at {_PACK_WH_KG:g} Wh/kg"
    yield "[battery]"
    yield _line("cells", cells, "assumed", figures.cells)
    yield _line("capacity_ah", capacity_ah, basis, figures.capacity)
    yield _line(
        "resistance_ohm", 0.025 * cells / capacity_ah + 0.005, "assumed: a LiPo and its leads"
    )
    yield 'curve = "lipo"  # assumed; or "p50b", or cell_file for a CSV'


def _gear(figures: Figures, craft: Airframe) -> Lines:
    chord_m, y_m = craft.chord_m, 0.18 * craft.span_m
    if figures.rotors:
        feet = [(x * chord_m, y, 0.6 * chord_m) for x in (-1, 1) for y in (y_m, -y_m)]
    else:
        feet = [
            (x * chord_m, y, 0.3 * chord_m) for x, y in ((-1.3, 0), (0, y_m), (0, -y_m), (1, 0))
        ]
    yield from _feet([(craft.cg_station_m + aft_m, y, z) for aft_m, y, z in feet], craft.mass_kg)
    if not figures.rotors:
        yield _line("friction", 0.4, "assumed: a belly on grass")
        yield _line("crash_slide_m_s", round(2 * craft.stall_m_s), "assumed: twice the stall")


def _feet(feet: list[tuple[float, float, float]], mass_kg: float) -> Lines:
    stiffness_n_m = mass_kg * GRAVITY_M_S2 / (len(feet) * _GEAR_SAG_M)
    yield "[gear]"
    yield "feet = ["
    for station_m, y, z in feet:
        yield f"    [{station_m:.3f}, {y:.3f}, {z:.3f}],  # assumed"
    yield "]"
    yield _line("stiffness_n_m", round(stiffness_n_m), f"assumed: {1000 * _GEAR_SAG_M:g} mm of sag")
    damping = 2 * _GEAR_DAMPING * sqrt(stiffness_n_m * mass_kg / len(feet))
    yield _line("damping_n_s_m", damping, f"assumed: a damping ratio of {_GEAR_DAMPING}")
