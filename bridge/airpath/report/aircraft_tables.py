"""An aircraft's assessment as tables, for the terminal and the page alike."""

from airpath.core.tabular import Tabular, figure
from airpath.predict.assess import Assessment
from airpath.predict.performance import RESERVE


def balance_table(found: Assessment) -> Tabular:
    rows = [("Mass", figure(found.mass_kg, ".3f"), "kg")]
    if found.ballast_kg is not None:
        rows.append(("Ballast, within that", figure(found.ballast_kg, ".3f"), "kg"))
    rows += [
        *(
            (f"I{axis}{axis}", figure(value, "#.3g"), "kg m2")
            for axis, value in zip("xyz", found.inertia_kg_m2, strict=True)
        ),
        ("CG station", figure(found.cg_station_m, ".3f"), "m"),
    ]
    if found.static_margin is not None:
        rows += [
            ("Neutral point", figure(found.neutral_point_station_m, ".3f"), "m"),
            ("Static margin", figure(100 * found.static_margin, ".1f"), "% of chord"),
            ("Trimmed CLmax", figure(found.cl_max), ""),
            ("Stall", figure(found.stall_eas_m_s, ".1f"), "m/s"),
        ]
    if hover := found.hover:
        rows += [
            ("Hover throttle", figure(hover.throttle), "on a full battery"),
            ("Hover current", figure(hover.current_a, ".1f"), "A"),
            (
                "Hover endurance",
                figure(hover.endurance_s / 60, ".1f"),
                f"min, to {found.cutoff_v:.1f} V",
            ),
            ("Hover margin", figure(hover.margin_full), "thrust over weight, full battery"),
            ("Hover margin, low", figure(hover.margin_reserve), f"at {RESERVE:.0%} charge"),
        ]
    return Tabular(
        ("Quantity", "Value", "Unit"),
        rows,
        "Balance, stall and hover" if hover else "Balance and stall",
    )


def level_table(found: Assessment) -> Tabular:
    points = {
        "Best endurance": found.best_endurance,
        "Best range": found.best_range,
        "Cruise": found.cruise,
        "Fastest": found.fastest,
    }
    rows = [
        (
            name,
            f"{point.eas_m_s:.1f}",
            f"{point.alpha_deg:z.1f}",
            f"{point.elevon_deg:z.1f}",
            f"{point.throttle:.2f}",
            f"{point.power_w:.0f}",
            f"{point.climb_m_s:z.1f}",
            f"{point.endurance_s / 60:.0f}",
            f"{point.range_m / 1000:.0f}",
        )
        for name, point in points.items()
        if point
    ]
    columns = (
        "",
        "EAS m/s",
        "Alpha",
        "Elevator",
        "Throttle",
        "Watts",
        "Climb m/s",
        "Minutes",
        "km",
    )
    if found.kind == "glider":
        return Tabular(columns, rows, "Gliding at sea level, from the top of the tow")
    title = f"Level flight at sea level, from a full battery to {found.cruise_cutoff_v:.1f} V"
    return Tabular(columns, rows, f"{title}; climb at half charge")


def corridor_table(found: Assessment) -> Tabular:
    rows = [
        (f"{row.angle_deg:g}", figure(row.slowest_m_s, ".0f"), figure(row.fastest_m_s, ".0f"))
        for row in found.corridor
    ]
    columns = (corridor_angle(found), "Slowest m/s", "Fastest m/s")
    return Tabular(columns, rows, "Transition corridor, up to twice the cruise speed")


def corridor_angle(found: Assessment) -> str:
    return "Pitch, deg" if found.kind == "tailsitter" else "Tilt from the hover, deg"


def modes_table(found: Assessment) -> Tabular:
    rows = [
        (
            mode.name,
            figure(mode.frequency_rad_s),
            figure(mode.damping),
            figure(mode.time_constant_s, "#.3g"),
            figure(mode.doubling_s, "#.3g"),
        )
        for mode in found.modes
    ]
    columns = ("Mode", "Frequency rad/s", "Damping", "Time constant s", "Doubles in s")
    return Tabular(columns, rows, "Linear modes at cruise, controls fixed")


def tables(found: Assessment) -> list[Tabular]:
    return [
        table
        for table in (
            balance_table(found),
            level_table(found),
            corridor_table(found),
            modes_table(found),
        )
        if table.rows
    ]
