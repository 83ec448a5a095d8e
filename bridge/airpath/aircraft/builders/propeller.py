"""A propeller's Ct(J) and Cp(J), from its size, an APC performance file or UIUC's files."""

import re
from math import pi, sqrt
from pathlib import Path

import numpy as np
from numpy.polynomial import polynomial

from airpath.aircraft.builders.draft import Draft
from airpath.aircraft.builders.uiuc import matching, read_uiuc
from airpath.aircraft.propeller import Propeller, corrected_apc, estimate
from airpath.aircraft.spec import Size
from airpath.core.cells import located, number, rows
from airpath.core.errors import InputError
from airpath.core.files import read_text
from airpath.core.spec import Positive
from airpath.core.unit_names import MPH_M_S
from airpath.core.units import INCH_M

_TABLES = ("pusher.table", "pusher.motor", "rotors.motor")
_NUMBER, _BY = r"(\d+(?:\.\d+)?)", r"\s*[x\u00d7]\s*"
_SIZE = re.compile(rf"\s*{_NUMBER}{_BY}{_NUMBER}(?:{_BY}([2-6]))?\s*([a-z]*)\s*", re.IGNORECASE)
# Ct and Cp over their static values, by J over its zero-thrust value: an APC 10x7E's shape.
_CT_SHAPE = (1.0, 0.30, -1.86, 0.56)
_CP_SHAPE = (1.0, 0.75, -0.59, -1.08)
# A cruise at about 60 % throttle on nominal cells.
_CRUISE_V_PER_CELL = 0.6 * 3.7
_FIT_DEGREE = 3
# V and J are printed to so few digits that they give the diameter only to about this share.
_DIAMETER_ERROR = 0.005


def describe_propeller(draft: Draft) -> None:
    for table in _TABLES:
        _describe(draft, table)


def _describe(draft: Draft, table: str) -> None:
    def has_old_numbers(key: str) -> bool:
        return table == "pusher.table" and draft.format_of(key) == 1

    if (size := draft.take(key := f"{table}.propeller", str)) is not None:
        with located(draft.place(key)):
            if has_old_numbers(key):
                propeller = typical_propeller(size)
            else:
                propeller = sized_propeller(size, lifts=table == "rotors.motor")
        draft.give(table, propeller._asdict(), key)
    rpm = draft.take(f"{table}.apc_rpm", Positive)
    if path := draft.take_file(key := f"{table}.apc_file"):
        pack_v = _CRUISE_V_PER_CELL * draft.read("battery.cells", int)
        propeller = read_apc(path, rpm or pack_v * draft.read(f"{table}.kv_rpm_v", Positive))
        propeller = propeller if has_old_numbers(key) else corrected_apc(propeller)
        draft.give(table, propeller._asdict(), key, f"{table}.apc_rpm")
    if pattern := draft.take_file(key := f"{table}.uiuc_files"):
        diameter = f"{table}.diameter_m"
        diameter_m = draft.read(diameter, Size) if draft.rank(diameter) >= draft.rank(key) else None
        draft.give(table, read_uiuc(matching(pattern), diameter_m)._asdict(), key)


def read_size(size: str) -> tuple[float, float, int, str]:
    """Diameter and pitch in inches, blades and letters, from "12x8", "5x4.3x3" or "10x4.5MR"."""
    found = _SIZE.fullmatch(size)
    diameter_in, pitch_in = (float(found[1]), float(found[2])) if found else (0.0, 0.0)
    if not (found and 2 <= diameter_in <= 100 and 0.2 <= round(pitch_in / diameter_in, 9) <= 1.3):
        raise InputError(
            f"{size[:40]!r} is not a propeller's diameter and pitch in inches, such as 12x8 or "
            "16x5.5, with a pitch from 0.2 to 1.3 diameters"
        )
    return diameter_in, pitch_in, int(found[3] or 2), found[4]


def sized_propeller(size: str, lifts: bool = False) -> Propeller:
    """The estimate from its size. A fine-pitched lift rotor with no letters is taken for an MR."""
    diameter_in, pitch_in, blades, letters = read_size(size)
    usual = "MR" if lifts and pitch_in <= diameter_in / 2 else ""
    return estimate(diameter_in, pitch_in, blades, letters or usual)


def typical_propeller(size: str) -> Propeller:
    """Format 1's rule of thumb for two blades, which is a third too strong in cruise."""
    diameter_in, pitch_in, blades, _ = read_size(size)
    if blades != 2:
        raise InputError(f"{blades} blades need format 2: run `airpath aircraft upgrade`")
    pitch_ratio = pitch_in / diameter_in
    zero_thrust_j = pitch_ratio + 0.22
    static_ct = 0.058 + 0.082 * pitch_ratio
    figure_of_merit = 0.72 - 0.21 * pitch_ratio
    static_cp = static_ct**1.5 * sqrt(2 / pi) / figure_of_merit
    ct, cp = (
        tuple(static * term / zero_thrust_j**power for power, term in enumerate(shape))
        for static, shape in ((static_ct, _CT_SHAPE), (static_cp, _CP_SHAPE))
    )
    return Propeller(diameter_in * INCH_M, ct, cp, zero_thrust_j)


def read_apc(path: Path, rpm: float) -> Propeller:
    """Cubics fitted to the block of an APC PER3 file that is nearest to `rpm`."""
    text = read_text(path)
    blocks = {
        key: block for key, block in _apc_blocks(path, text).items() if len(block) > 2 * _FIT_DEGREE
    }
    if not blocks:
        raise InputError(f"{path}: not an APC performance file: no table under a PROP RPM line")
    block_rpm = min(blocks, key=lambda key: abs(key - rpm))
    speed_mph, advance, ct, cp = np.transpose(blocks[block_rpm])
    if np.any(np.diff(advance) <= 0) or min(ct[0], cp[0], speed_mph[-1]) <= 0 or advance[0] < 0:
        raise InputError(
            f"{path}: at {block_rpm:g} rpm, J must rise down the table, from positive Ct and Cp"
        )
    # J = V/nD gives the diameter that Ct and Cp go with. The title has it exactly, if it agrees.
    diameter_in = MPH_M_S * (speed_mph @ advance) / (advance @ advance) / (block_rpm / 60) / INCH_M
    title = _SIZE.search(text[:1000].replace(",", "."))
    if title and abs(float(title[1]) / diameter_in - 1) < _DIAMETER_ERROR:
        diameter_in = float(title[1])
    ct_terms, cp_terms = polynomial.polyfit(advance, np.transpose([ct, cp]), _FIT_DEGREE).T.tolist()
    return Propeller(
        float(diameter_in) * INCH_M, tuple(ct_terms), tuple(cp_terms), float(advance[-1])
    )


def _apc_blocks(path: Path, text: str) -> dict[float, list[list[float]]]:
    """V, J, Ct and Cp by rpm. Every edition starts its rows with V, J, Pe, Ct and Cp."""
    blocks: dict[float, list[list[float]]] = {}
    block = None
    with located(path, ","):
        table = list(rows(text))
    for line, cells in table:
        words = " ".join(cells).upper()
        with located(f"{path}, line {line}"):
            if words.startswith("PROP RPM"):
                rpm = number(cells[-1], "PROP RPM")
                if not 0 < rpm < 1e6:
                    raise InputError(f"PROP RPM {rpm:g} is not a propeller's speed")
                block = blocks[rpm] = []
            # APC leaves a row as NaN, or cuts it short after J, where its solver failed.
            elif block is not None and words[0].isdigit() and "NAN" not in words and cells[2:]:
                block.append(_apc_row(cells))
    return blocks


def _apc_row(cells: list[str]) -> list[float]:
    if len(cells) < 5:
        raise InputError("expected V, J, Pe, Ct and Cp")
    columns = {"V": 0, "J": 1, "Ct": 3, "Cp": 4}
    row = [number(cells[index], name) for name, index in columns.items()]
    if max(map(abs, row[1:])) > 10 or row[0] > 1e4:
        raise InputError("V, J, Ct or Cp is far beyond any propeller's")
    return row
