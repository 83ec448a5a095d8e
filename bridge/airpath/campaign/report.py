"""Writing all that is made from a campaign's saved results: the CSV, the page and JUnit XML."""

from collections.abc import Iterator
from pathlib import Path

from airpath.campaign.analyse import analyse
from airpath.campaign.columns import Columns
from airpath.campaign.folder import CaseResult, read_manifest, rows_in_order
from airpath.campaign.junit import write_junit
from airpath.campaign.page import campaign_page
from airpath.campaign.results_csv import write_csv
from airpath.campaign.summary import CampaignResult
from airpath.campaign.views import write_views


def write_reports(folder: Path, junit: Path | None) -> CampaignResult:
    manifest = read_manifest(folder)
    columns = Columns(manifest)
    for row in rows_in_order(folder, manifest.cases):
        columns.add(row)

    def rows(part: slice) -> Iterator[CaseResult]:
        """Those counted above, though a running campaign may have saved more since."""
        return (row for row in rows_in_order(folder, manifest.cases, part) if columns.has(row.case))

    result = analyse(columns, folder)
    write_csv(result.csv, manifest, rows(slice(None)))
    if junit:
        by_variant = {name: rows(columns.of(name)) for name in manifest.variants}
        write_junit(junit, result, manifest, by_variant)
    campaign_page(result, columns, write_views(result)).write(result.report)
    return result
