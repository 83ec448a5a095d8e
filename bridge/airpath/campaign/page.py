"""A campaign's `report.html`."""

from collections.abc import Iterator, Mapping

import numpy as np

from airpath.campaign import figures
from airpath.campaign.columns import Columns
from airpath.campaign.labels import label, with_value
from airpath.campaign.summary import CHANCE_CAVEAT, CampaignResult, PairedComparison
from airpath.core.tabular import MISSING, Link, Tabular, figure
from airpath.report.page import Page, Section


def campaign_page(result: CampaignResult, columns: Columns, views: Mapping[int, str]) -> Page:
    headline = [("Flown", f"{result.flown:,} of {result.cases:,}")]
    for variant in result.variants:
        rate = variant.pass_rate
        headline.append(
            (
                f"Pass rate{variant.name and ', '}{variant.name} (95 % interval)",
                f"{100 * rate.value:.1f} % ({100 * rate.low:.1f} to {100 * rate.high:.1f})",
            )
        )
    return Page(
        title=f"Campaign: {result.name}",
        subtitle=f"Simulated flights, with {result.pilot} flying.",
        headline=headline,
        warnings=result.warnings,
        sections=list(_sections(result, columns, views)) if result.flown else [],
    )


def _sections(
    result: CampaignResult, columns: Columns, views: Mapping[int, str]
) -> Iterator[Section]:
    requirements = columns.manifest.requirements
    rule = "A case passes if it flies its mission, or ends as its scenario expects"
    rule += ", and meets every requirement." if requirements else "; there are no requirements."
    tables = [result.pass_table()]
    if requirements:
        rows = [
            (
                label(name),
                limit,
                *(f"{variant.unmet.get(name, 0):,}" for variant in result.variants),
            )
            for name, limit in requirements.items()
        ]
        unmet = (f"Unmet{variant.name and ', '}{variant.name}" for variant in result.variants)
        tables.append(Tabular(("Requirement", "Limit", *unmet), rows))
    yield Section("Pass rate", [rule], tables)
    yield from (_comparison(comparison) for comparison in result.comparisons)
    if columns.inputs:
        yield _drivers(result, columns)
    if scatter := figures.landings(result, columns):
        where = "Each case's last touchdown, from the nearest of the mission's landing spots."
        yield Section("Landings", [where], figures=[scatter])
    if result.worst:
        yield _worst(result, views)
    if columns.errors:
        errors = [(str(row.case), row.detail) for row in columns.errors]
        yield Section("Errors", tables=[Tabular(("Case", "What went wrong"), errors)])
    yield Section("Metrics", tables=[_metrics(columns, v.name) for v in result.variants])
    if columns.inputs:
        varied = [(label(key), key, how) for key, how in columns.manifest.inputs.items()]
        yield Section("What was varied", tables=[Tabular(("Input", "Key", "Values"), varied)])


def _comparison(comparison: PairedComparison) -> Section:
    variant, baseline = comparison.variant, comparison.baseline
    heading, text = f"{variant} against {baseline}", [comparison.describe()]
    if comparison.identical == comparison.pairs:
        return Section(heading, text)
    text.append(
        f"Each pair flew the same seed and inputs. Only {variant} passed in "
        f"{comparison.only_variant_passed:,}, and only {baseline} in "
        f"{comparison.only_baseline_passed:,}; {comparison.identical:,} were the same flight. "
        f"{CHANCE_CAVEAT}"
    )
    return Section(heading, text, [comparison.metric_table()] if comparison.metrics else [])


def _drivers(result: CampaignResult, columns: Columns) -> Section:
    mixed = [variant for variant in result.variants if 0 < variant.passed < variant.flown]
    heads = ("Input", "Explains", "p", "Verdict", "Fails most at", "Fails least at")
    tables = [Tabular(heads, [d.cells() for d in v.drivers], v.name) for v in mixed]
    text = (
        "Cases are grouped by each input in turn. “Explains” is the share of the variance in "
        "failing that lies between the groups, and p is how often chance would do as much, "
        "allowing for the number of inputs. Bars are 95 % intervals."
        if mixed
        else "No variant has both passes and failures, so there is nothing to tell apart."
    )
    drawn = [
        figures.failure_rates(result, columns) if mixed else None,
        figures.requirements(result, columns),
    ]
    return Section("What drives failure", [text], tables, [plot for plot in drawn if plot])


def _worst(result: CampaignResult, views: Mapping[int, str]) -> Section:
    rows = []
    for worst in result.worst:
        given = [with_value(key, value) for key, value in worst.inputs.items() if value is not None]
        inputs = "; ".join([worst.variant, *given] if worst.variant else given)
        view = Link.to(views[worst.case], "Watch") if worst.case in views else MISSING
        rows.append((str(worst.case), view, worst.why, inputs or MISSING))
    commands = [(str(worst.case), worst.replay) for worst in result.worst]
    text = (
        "Crashes come first, then other bad endings, then the least margin to a requirement. "
        "A replay flies the case again exactly, and writes its full log and report."
    )
    return Section(
        "Worst cases",
        [text],
        [
            Tabular(("Case", "3D view", "Result", "Inputs"), rows),
            Tabular(("Case", "Replay it with"), commands),
        ],
    )


def _metrics(columns: Columns, variant: str) -> Tabular:
    rows = []
    for name, column in columns.metrics.items():
        values = column[columns.of(variant)]
        if len(values := values[~np.isnan(values)]):
            points = np.percentile(values, (0, 5, 50, 95, 100))
            rows.append(
                (label(name), f"{len(values):,}", *(figure(point, "z.4g") for point in points))
            )
    return Tabular(
        ("Metric", "Cases", "Minimum", "5 %", "Median", "95 %", "Maximum"), rows, variant
    )
