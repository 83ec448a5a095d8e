"""A propeller's Ct(J) and Cp(J) from the UIUC Propeller Database's own files.

A static test has the columns RPM, CT and CP, and each tunnel run J, CT, CP and eta.
"""

import re
from collections.abc import Sequence
from fnmatch import fnmatch
from pathlib import Path

import numpy as np
from numpy.polynomial import polynomial

from airpath.aircraft.builders.quantities import Array, read_table, refuse
from airpath.aircraft.propeller import Propeller
from airpath.core.confine import permitted
from airpath.core.errors import InputError
from airpath.core.units import INCH_M

MAX_FILES = 32
_HEADINGS = {"J": ("J",), "RPM": ("RPM",), "CT": ("CT",), "CP": ("CP",)}
_SIZE_IN_NAME = re.compile(r"_(\d+(?:\.\d+)?)x\d", re.IGNORECASE)
_DEGREE = 3
_MAX_MISFIT = 0.15


def matching(pattern: Path) -> list[Path]:
    """The files of a name such as `apce_10x7_*.txt`, without the one of the blade's geometry."""
    folder = permitted(pattern.parent)
    names = [path.name for path in folder.iterdir()] if folder.is_dir() else []
    found = [name for name in names if fnmatch(name, pattern.name) and "geom" not in name.lower()]
    if not found:
        raise InputError(f"{pattern}: no such files")
    return [pattern.with_name(name) for name in sorted(found)]


def read_uiuc(paths: Sequence[Path], diameter_m: float | None = None) -> Propeller:
    """Cubics through every run. Unless it is given, the diameter comes from the files' names."""
    if not 1 <= len(paths) <= MAX_FILES:
        raise InputError(f"give from 1 to {MAX_FILES} of UIUC's files, not {len(paths)}")
    runs = [_read_run(path) for path in paths]
    advance, *measured = np.concatenate(runs).T
    names = ", ".join(path.name for path in paths)
    if len(np.unique(advance.round(2))) <= 2 * _DEGREE or advance.min() > advance.max() / 3:
        raise InputError(
            f"{paths[0].parent}: {names}: a fit needs J from near 0 up to low thrust; give the "
            "static file, and the tunnel runs at one rpm"
        )
    # Each file counts the same, so that the one static point holds the curve's start.
    weights = np.concatenate([np.full(len(run), len(run) ** -0.5) for run in runs])
    ct, cp = polynomial.polyfit(advance, np.transpose(measured), _DEGREE, w=weights).T
    for terms, values in zip((ct, cp), measured, strict=True):
        misfit = np.sqrt(np.mean((polynomial.polyval(advance, terms) - values) ** 2))
        if terms[0] < 1e-3 or misfit > _MAX_MISFIT * terms[0]:
            raise InputError(f"{paths[0].parent}: {names}: these are not one propeller's curves")
    diameter_m = diameter_m or _diameter_m(paths)
    return Propeller(diameter_m, tuple(ct.tolist()), tuple(cp.tolist()), float(advance.max()))


def _read_run(path: Path) -> Array:
    """Rows of J, Ct and Cp. A static test gives one, from the upper half of its speeds."""
    columns = read_table(path, _HEADINGS, "CT", "CP")
    if not columns.keys() & {"J", "RPM"}:
        raise InputError(f"{path}: no column called J or RPM")
    first = "J" if "J" in columns else "RPM"
    table = np.transpose([columns[name].numbers() for name in (first, "CT", "CP")])
    for name, values, low, high in zip(
        (first, "CT", "CP"), table.T, (0, -1, -1), (10 if first == "J" else 1e6, 1, 1), strict=True
    ):
        refuse(columns[name], (values < low) | (values > high), "is far beyond any propeller's")
    if first == "RPM":
        fast = table[table[:, 0] >= table[:, 0].max() / 2]
        return np.array([[0.0, *np.median(fast[:, 1:], axis=0)]])
    # A run that ended early repeats its last row. Far into windmilling no cubic fits.
    table = np.unique(table, axis=0)
    return np.asarray(table[(table[:, 1] > -0.015) | (table[:, 1] == table[:, 1].max())])


def _diameter_m(paths: Sequence[Path]) -> float:
    sizes = {float(found[1]) for path in paths if (found := _SIZE_IN_NAME.search(path.name))}
    # Some are named in millimetres, and some without the decimal point.
    if len(sizes) != 1 or not 2 <= max(sizes) <= 40:
        raise InputError(
            f"{paths[0]}: the files' names do not give one diameter in inches, as "
            "apce_10x7_static_pg0811.txt does; give the diameter"
        )
    return max(sizes) * INCH_M
