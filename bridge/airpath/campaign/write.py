"""Writing a campaign's CSV and its report."""

import csv
import io
from collections.abc import Iterable, Iterator
from pathlib import Path

from airpath.campaign.analyse import analyse
from airpath.campaign.columns import Columns
from airpath.campaign.page import campaign_page
from airpath.campaign.results import Row, case_folder, read_manifest, rows_in_order
from airpath.campaign.summary import CampaignResult
from airpath.core.files import write_text
from airpath.flight.metrics import METRIC_NAMES


def write_campaign(folder: Path) -> CampaignResult:
    manifest = read_manifest(folder)
    columns = Columns(manifest)

    def lines() -> Iterator[str]:
        # The byte-order mark is how a spreadsheet knows UTF-8.
        yield "\ufeff" + _line(
            [
                *("case", "variant", "seed", *manifest.inputs, "passed", "outcome", "unmet"),
                *(*METRIC_NAMES, "sim_time_s", "wall_time_s", "detail", "fingerprint", "run"),
            ]
        )
        for row in rows_in_order(folder, manifest.cases):
            columns.add(row)
            yield _line(_cells(row, manifest.inputs))

    write_text(folder / "results.csv", lines())
    result = analyse(columns, folder)
    campaign_page(result, columns).write(result.report)
    return result


def _cells(row: Row, inputs: Iterable[str]) -> list[object]:
    return [
        *(row.case, row.variant, row.seed, *map(row.inputs.get, inputs)),
        *(int(row.passed), row.outcome, " ".join(row.unmet)),
        *(None if v is None else float(f"{v:.6g}") for v in map(row.metrics.get, METRIC_NAMES)),
        *(row.sim_time_s, row.wall_time_s, row.detail, row.fingerprint),
        case_folder(Path(), row.case) if row.fingerprint else None,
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
