"""A new aircraft's mass, wing, controls, body and gear."""

from math import radians

from airpath.core.frames import body_to_ned, rotate
from airpath.design.airframe import OSWALD, Airframe
from airpath.design.figures import Figures
from airpath.design.lines import Lines, gear, line
from airpath.params.layout import Layout

_TOW_M = 150


def mass(craft: Airframe) -> Lines:
    roll_radius, pitch_radius = craft.usual.roll_radius, craft.usual.pitch_radius
    ixx = craft.mass_kg * (roll_radius * craft.span_m) ** 2
    iyy = craft.mass_kg * (pitch_radius * craft.chord_m) ** 2
    yield "# With a parts list, replace this table by [mass.parts]."
    yield "[mass]"
    yield line("mass_kg", craft.mass_kg, "", given=True)
    yield line("cg_station_m", craft.cg_station_m, f"assumed: {craft.usual.cg_chords} chords")
    yield line("ixx_kg_m2", ixx, f"assumed: a radius of gyration of {roll_radius} spans")
    yield line("iyy_kg_m2", iyy, f"assumed: a radius of gyration of {pitch_radius} chords")
    yield line("izz_kg_m2", 0.97 * (ixx + iyy), "derived: a nearly flat body")


def wing(figures: Figures, craft: Airframe) -> Lines:
    usual, tail_q = craft.usual, 2 * craft.usual.arm * craft.tail_slope
    tail = f"a tail volume of {usual.tail_volume} at {usual.arm:g} chords"
    yield "# With CFD or tunnel points, points_file replaces the lift, pitch and drag lines."
    yield "[wing]"
    yield line("span_m", craft.span_m, "", given=True)
    yield line(
        "area_m2", craft.area_m2, f"assumed: aspect ratio {usual.aspect_ratio:g}", figures.area
    )
    yield line("chord_m", craft.chord_m, "derived: area over span")
    yield line("reference_station_m", craft.cg_station_m, "derived: the CG")
    yield line("cl0", usual.cl0, "assumed")
    yield line("cl_alpha", craft.cl_alpha, "derived: from the aspect ratio")
    yield line("cm0", craft.cm0, "derived: trimmed at cruise with no deflection")
    yield line("cm_alpha", craft.cm_alpha, f"assumed: a static margin of {usual.static_margin:.0%}")
    if craft.tailed:
        yield line("cl_q", tail_q, f"assumed: {tail}")
        yield line("cm_q", -usual.arm * tail_q, "assumed: likewise")
    else:
        yield line("cl_q", usual.wing_q[0], "assumed: a flying wing")
        yield line("cm_q", usual.wing_q[1], "assumed: likewise")
    yield line("cd0", usual.cd0, "assumed")
    yield line("oswald", OSWALD, "assumed")
    yield "\n# With a measured stall, give eas_m_s and mass_kg instead."
    yield "[wing.stall]"
    yield line("cl_max", usual.cl_max, "assumed: trimmed, with no flaps")


def lateral(craft: Airframe) -> Lines:
    fin, arm = craft.fin_slope, craft.fin_arm_spans
    yield "[lateral]"
    yield line(
        "cy_beta", -fin - 0.1, f"assumed: a fin volume of {craft.usual.fin_volume}, and the body"
    )
    yield line("cy_r", 2 * fin * arm, "derived: the fin")
    yield line("cl_beta", -0.06, "assumed: a little dihedral or sweep")
    yield line("cl_p", -craft.wing_slope / 10, "derived: from the lift slope")
    yield line("cl_r", craft.cruise_cl / 5, "derived: from the lift at cruise")
    yield line("cn_beta", 0.7 * fin * arm, "derived: the fin, less the body")
    yield line("cn_p", -craft.cruise_cl / 12, "derived: from the lift at cruise")
    yield line("cn_r", -2 * fin * arm**2 - 0.01, "derived: the fin and the wing's drag")


def controls(layout: Layout, craft: Airframe) -> Lines:
    usual = craft.usual
    yield "[controls]"
    yield f'layout = "{layout.surfaces}"'
    if craft.tailed:
        yield line("cl_elevator", -craft.tail_flap, "assumed: half the tail's own power")
        yield line("cm_elevator", usual.arm * craft.tail_flap, "derived: at the tail's arm")
    else:
        size = "deep elevons along the span" if layout.tailsitter else "elevons over its outer half"
        yield line("cl_elevator", usual.elevons[0], f"assumed: {size}")
        yield line("cm_elevator", usual.elevons[1], "assumed: likewise")
    if craft.tailed and layout.has_rudder:
        yield line("side_rudder", -craft.fin_flap, "assumed: half the fin's own power")
        yield line("yaw_rudder", craft.fin_arm_spans * craft.fin_flap, "derived: at the fin's arm")
    yield line("roll_aileron", usual.roll_aileron, "assumed")
    travel_deg = 40 if layout.tailsitter else 25
    yield "\n[servos]"
    yield line("travel_deg", travel_deg, "assumed")
    basis = f"assumed: full travel at {layout.throw_us:g} us from the centre"
    yield line("us_per_deg", layout.throw_us / travel_deg, basis)
    if layout.tailsitter:
        yield line("rate_deg_s", 600, "assumed: a tailsitter needs fast servos")
        yield line("lag_s", 0.03, "assumed: likewise")
    if layout.flaps:
        yield "\n[flaps]"
        if layout.flaps == "flaperons":
            yield "flaperons = true"
        yield line("cl_flap", 0.15 * craft.wing_slope, "assumed: plain flaps on half the span")
        yield line("cm_flap", -0.05, "assumed: the tail's downwash cancels most of it")
        yield line("cd_flap", 0.12, "assumed")


def launch(layout: Layout, craft: Airframe) -> Lines:
    yield "[launch]"
    if layout.forward_motors:
        speed_m_s = round(1.15 * craft.stall_m_s, 1)
        yield line("speed_m_s", speed_m_s, "assumed: a little over the stall")
    else:
        yield line("speed_m_s", craft.cruise_m_s, "assumed: towed at its cruise speed")
        yield line("height_m", _TOW_M, "assumed")
    yield line("pitch_deg", 15, "assumed")


def body(craft: Airframe, pod_cda_m2: float) -> Lines:
    yield "[body]"
    if pod_cda_m2:
        yield line("pod_cda_m2", pod_cda_m2, "assumed: booms and stopped rotors, from the discs")
    yield line("keel_cda_m2", 1.2 * craft.fin_area_m2, "derived: the fin as a flat plate")
    yield line("keel_station_m", craft.cg_station_m + craft.usual.arm * craft.chord_m, "assumed")


def feet(layout: Layout, craft: Airframe) -> Lines:
    chord_m, y_m = craft.chord_m, 0.18 * craft.span_m
    if layout.tailsitter:
        aft_m = (craft.usual.arm + 0.15) * chord_m
        y_m, z_m = max(0.35 * craft.span_m, 0.7 * aft_m), 0.7 * aft_m
        places = [(aft_m, y, z) for y in (y_m, -y_m) for z in (z_m, -z_m)]
    elif layout.motors:
        # Its feet are level when it has the attitude of its hover.
        standing = body_to_ned(0.0, radians(layout.lean_deg), 0.0)
        level = ((x * chord_m, y, 0.6 * chord_m) for x in (-1, 1) for y in (y_m, -y_m))
        places = [rotate(standing, foot) for foot in level]
    else:
        belly = ((-1.3, 0), (0, y_m), (0, -y_m), (1, 0))
        places = [(x * chord_m, y, 0.3 * chord_m) for x, y in belly]
    yield from gear([(craft.cg_station_m + aft, y, z) for aft, y, z in places], craft.mass_kg)
    if not layout.motors:
        yield line("friction", 0.4, "assumed: a belly on grass")
        yield line("crash_slide_m_s", round(2 * craft.stall_m_s), "assumed: twice the stall")
