"""A cell's resting voltage against charge, from a CSV of a slow discharge."""

from pathlib import Path

import numpy as np

from airpath.aircraft.builders.draft import Draft
from airpath.aircraft.builders.quantities import (
    mean_at_each,
    read_table,
    refuse,
    values,
)
from airpath.core.errors import InputError
from airpath.core.unit_names import AMP_HOURS, PER_CENT, VOLTS, headings

_HEADINGS = {
    "voltage": headings(("voltage", "volts", "OCV", "cell", "V"), VOLTS),
    "charge": headings(("charge", "SoC", "state of charge"), PER_CENT),
    "used": headings(("used", "discharged", "capacity", "discharge capacity"), AMP_HOURS),
}
_CELL_V = (0.8, 5.0)
_MAX_POINTS = 101


def read_cell_curve(draft: Draft) -> None:
    for table in ("battery", "forward_battery"):
        if path := draft.take_file(f"{table}.cell_file"):
            points = read_cell(path, draft.read(f"{table}.cells", int))
            draft.give(table, {"curve": "own", "cell_v": points}, f"{table}.cell_file")
        elif draft.has(f"{table}.cells"):
            _keep_lipo(draft, table)


def _keep_lipo(draft: Draft, table: str) -> None:
    """The curve "lipo" means what it did in the file that chose it, whatever extends that file."""
    key = f"{table}.curve"
    meant = draft.format_of(key if draft.has(key) else f"{table}.cells")
    if draft.read(key, str, "lipo").lower() == "lipo" and meant != draft.format_of("format"):
        draft.take(key, str)
        draft.give(table, {"curve": "generic" if meant == 1 else "measured-lipo"}, key)


def read_cell(path: Path, cells: int) -> list[tuple[float, float]]:
    """Charge from 0 to 1 and volts per cell. The file may hold one cell's volts or the pack's."""
    columns = read_table(path, _HEADINGS, "voltage")
    volts = values(columns["voltage"], VOLTS)
    volts /= max(cells, 1) if volts.min() > _CELL_V[1] else 1
    is_wrong = (volts < _CELL_V[0]) | (volts > _CELL_V[1])
    refuse(columns["voltage"], is_wrong, f"is neither one cell's voltage nor that of {cells}")
    if column := columns.get("charge"):
        charge = values(column, PER_CENT)
        refuse(column, (charge < 0) | (charge > 100), "is not from 0 to 100 %")
        charge /= 100 if column.unit_among(PER_CENT) or charge.max() > 1 else 1
    elif column := columns.get("used"):
        used_ah = np.abs(values(column, AMP_HOURS))
        charge = 1 - used_ah / (used_ah.max() or 1)
    else:
        raise InputError(f"{path}: no column called charge, for what is left, or used, in Ah")
    charge, volts = mean_at_each(charge, volts)
    if volts[-1] <= volts[0]:
        raise InputError(f"{path}: the voltage must be higher when full than when empty")
    knots = (
        charge if len(charge) <= _MAX_POINTS else np.linspace(charge[0], charge[-1], _MAX_POINTS)
    )
    return list(zip(knots.tolist(), np.interp(knots, charge, volts).tolist(), strict=True))
