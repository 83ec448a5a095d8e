"""One mission in calm air, steady wind, turbulence and a gust; or two tunings in the same air."""

from collections.abc import Sequence
from math import cos, radians, sin, sqrt
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from airpath.core.errors import InputError
from airpath.core.tabular import Tabular
from airpath.flight.scenario import load_scenario, wind_changes
from airpath.flight.setup import Setup
from airpath.report.study import Chart, Trace
from airpath.studies.bench import Bench, Flown, Study, check_range, mishaps
from airpath.studies.pairs import mean_cell, paired, paired_cell

_GUST_S = 3.0
_LINES = (
    ("Attitude error, rms deg", "attitude_error_rms_deg", ".2f"),
    ("Drift from the calm path, rms m", "drift_rms_m", ".2f"),
    ("Drift from the calm path, max m", "drift_max_m", ".1f"),
    ("Landing error, m", "landing_error_m", ".2f"),
    ("Controls saturated, s", "saturation_time_s", ".1f"),
    ("Energy, Wh", "energy_wh", ".1f"),
)
Row = dict[str, Any]


def wind(
    bench: Bench,
    mean: str = "5@270",
    turbulence: str = "light",
    gust_m_s: float = 5.0,
    seeds: int = 3,
    compare: Sequence[str | Path] = (),
) -> Study:
    """`compare` is two parameter files, each laid over the scenario's own."""
    check_range("the gust's speed", gust_m_s, 0.1, 50)
    check_range("the number of seeds", seeds, 1, 1000)
    bench.refuse_stock("has no gusts")
    bench.calm_the_air()
    airs = _airs(mean, turbulence, gust_m_s, bool(bench.model.lift))
    tunings = dict(zip("AB", ([file] for file in compare), strict=False)) or {"": []}
    if len(compare) not in (0, 2):
        raise InputError("give two parameter files to compare")
    # A bad second file or wind is refused now, not after the first has flown.
    for files in tunings.values():
        bench.check(Setup.of(load_scenario(bench.scenario, params=files, wind=airs["turbulence"])))
    if compare and not bench.has_ardupilot:
        bench.warnings.append(
            "the built-in pilot takes only wiring and speeds from a parameter file; "
            "comparing gains needs ArduPilot"
        )
    rows: list[Row] = []
    text = [
        f"Steady is {mean} at 20 ft. Turbulence adds {turbulence} Dryden gusts to it, and is the "
        f"mean over {seeds} seed{'s' * (seeds > 1)}. Gust adds {gust_m_s:g} m/s to it for "
        f"{_GUST_S:g} s: in cruise, and for a VTOL in the climb and the descent too.",
        *(f"{name} is {files[0]}." for name, files in tunings.items() if files),
    ]
    tracks: list[Trace] = []
    drifts: list[Trace] = []
    for tuning, files in tunings.items():
        for air, table in airs.items():
            for count, seed in enumerate(bench.seeds(seeds if air == "turbulence" else 1)):
                name = f"{tuning} {air}".strip()
                label = f"{name} seed {seed}" if air == "turbulence" else name
                flown = bench.fly(label, params=files, wind=table, seed=seed)
                if air == "calm":
                    calm = KDTree(_path_m(flown))
                drift_m = drift_from(calm, _path_m(flown))
                rows.append({"tuning": tuning or None, "air": air} | _measure(flown, drift_m))
                text += mishaps([flown])
                if not count:
                    truth = flown.truth
                    tracks.append(Trace(name, truth["east_m"], truth["north_m"]))
                    drifts.append(Trace(name, truth["time_s"], drift_m))
    groups = {
        tuning: {
            air: [r for r in rows if (r["tuning"] or "", r["air"]) == (tuning, air)] for air in airs
        }
        for tuning in tunings
    }
    if any(g["gust"][0]["fingerprint"] == g["steady"][0]["fingerprint"] for g in groups.values()):
        bench.warnings.append(
            "no gust struck, so that column repeats the steady one: the mission must climb "
            "through 5 m on its rotors, or cruise for 20 s"
        )
    tables = [_table(tuning, by_air) for tuning, by_air in groups.items()]
    figures: Row = {"wind": mean, "turbulence": turbulence, "gust_m_s": gust_m_s, "flights": rows}
    if compare:
        figures |= {"compared": list(compare), "differences": _differences(groups)}
        tables.append(_difference_table(figures["differences"]))
    charts = [
        Chart("East (m)", "North (m)", tracks, to_scale=True),
        Chart("Time (s)", "Drift from the calm path (m)", drifts),
    ]
    return bench.conclude(figures, text, tables, charts, all(row["passed"] for row in rows))


def _airs(mean: str, turbulence: str, gust_m_s: float, has_rotors: bool) -> dict[str, Row]:
    steady = wind_changes(mean, None)
    from_rad = radians(steady["from_deg"])
    pulse = {
        "velocity_m_s": [-gust_m_s * cos(from_rad), -gust_m_s * sin(from_rad), 0.0],
        "duration_s": _GUST_S,
    }
    moments: list[Row] = [{"at_phase": "cruise", "delay_s": 20}]
    if has_rotors:
        moments += [
            {"at_phase": "hover", "at_height_agl_m": 5},
            {"at_phase": "landing", "at_height_agl_m": 5},
        ]
    return {
        "calm": {},
        "steady": steady,
        "turbulence": wind_changes(mean, turbulence),
        "gust": steady | {"gusts": [pulse | moment for moment in moments]},
    }


def _path_m(flown: Flown) -> NDArray[np.float64]:
    return np.column_stack([flown.truth[key] for key in ("north_m", "east_m", "height_m")])


def drift_from(calm: KDTree, path_m: NDArray[np.float64]) -> NDArray[np.float64]:
    """Each point's distance from the calm path, wherever along it that is."""
    _, nearest = calm.query(path_m)
    points_m, last = calm.data, len(calm.data) - 1
    # The samples are a metre apart, so the offset along the path there is left out.
    along_m = points_m[np.minimum(nearest + 1, last)] - points_m[np.maximum(nearest - 1, 0)]
    offset_m = path_m - points_m[nearest]
    share = (offset_m * along_m).sum(1) / np.maximum((along_m**2).sum(1), 1e-12)
    return np.asarray(np.linalg.norm(offset_m - share.clip(-0.5, 0.5)[:, None] * along_m, axis=1))


def _measure(flown: Flown, drift_m: NDArray[np.float64]) -> Row:
    result, aloft_m = flown.result, drift_m[flown.truth["phase"] != "ground"]
    return flown.summary() | {
        "seed": result.seed,
        "passed": result.passed,
        **result.metrics,
        "drift_rms_m": sqrt((aloft_m**2).mean()) if len(aloft_m) else None,
        "drift_max_m": float(aloft_m.max()) if len(aloft_m) else None,
    }


def _table(tuning: str, by_air: dict[str, list[Row]]) -> Tabular:
    lines = [
        (label, *(mean_cell([row[key] for row in rows], spec) for rows in by_air.values()))
        for label, key, spec in _LINES
    ]
    passes = (f"{sum(row['passed'] for row in rows)} of {len(rows)}" for rows in by_air.values())
    headings = (tuning or "Air", *(air.capitalize() for air in by_air))
    return Tabular(headings, [*lines, ("Flights passed", *passes)])


def _differences(groups: dict[str, dict[str, list[Row]]]) -> dict[str, dict[str, Row]]:
    return {
        air: {
            key: paired([a[key] for a in rows], [b[key] for b in groups["B"][air]])
            for _, key, _ in _LINES
        }
        for air, rows in groups["A"].items()
    }


def _difference_table(differences: dict[str, dict[str, Row]]) -> Tabular:
    rows = [
        (label, *(paired_cell(gaps[key], spec) for gaps in differences.values()))
        for label, key, spec in _LINES
    ]
    return Tabular(("B minus A, ± 95 %", *(air.capitalize() for air in differences)), rows)
