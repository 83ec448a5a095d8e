"""A campaign's `results.csv`."""

import csv
import io
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from airpath.campaign.folder import CaseResult, Manifest, case_folder
from airpath.core.files import write_text
from airpath.flight.metrics import METRIC_NAMES


def write_csv(path: Path, manifest: Manifest, rows: Iterable[CaseResult]) -> None:
    header = [
        *("case", "variant", "seed", *manifest.inputs, "passed", "outcome", "unmet"),
        *(*METRIC_NAMES, "sim_time_s", "wall_time_s", "detail", "fingerprint", "run"),
        *("firmware", "simulator", "skipped_items", "events"),
    ]
    # The byte-order mark is how a spreadsheet knows UTF-8.
    write_text(path, chain(["\ufeff", _line(header)], (_line(_cells(r, manifest)) for r in rows)))


def _cells(row: CaseResult, manifest: Manifest) -> list[object]:
    binary = manifest.firmware.get(row.variant)
    return [
        *(row.case, row.variant, row.seed, *map(row.inputs.get, manifest.inputs)),
        *(int(row.passed), row.outcome, " ".join(row.unmet)),
        *(None if v is None else float(f"{v:.6g}") for v in map(row.metrics.get, METRIC_NAMES)),
        *(row.sim_time_s, row.wall_time_s, row.detail, row.fingerprint),
        case_folder(Path(), row.case) if row.fingerprint else None,
        binary.describe() if binary else None,
        manifest.describe_simulator(row.simulator),
        " ".join(map(str, row.skipped_items)),
        "; ".join(map(str, row.events)),
    ]


def _line(cells: Iterable[object]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerow(map(_inert, cells))
    return text.getvalue()


def _inert(cell: object) -> object:
    """Text on one line, which a spreadsheet will not run as a formula."""
    if not isinstance(cell, str):
        return cell
    text = " ".join(cell.split())
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text
