"""From a campaign's columns to pass rates, drivers of failure and paired differences."""

import shlex
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from airpath.campaign import statistics
from airpath.campaign.columns import Array, Columns, tightest
from airpath.campaign.results import Manifest, Row, case_folder
from airpath.campaign.summary import (
    CampaignResult,
    Driver,
    Group,
    PairedComparison,
    Variant,
    Worst,
)
from airpath.core.tabular import figure

_MAX_LEVELS = 12
_BANDS = 5


def analyse(columns: Columns, folder: Path) -> CampaignResult:
    manifest = columns.manifest
    variants = [_variant(columns, name) for name in manifest.variants if columns.outcomes[name]]
    flown, passed = sum(v.flown for v in variants), sum(v.passed for v in variants)
    errors = sum(variant.outcomes.get("error", 0) for variant in variants)
    warnings = [*manifest.warnings, *columns.warnings()]
    if errors:
        first = columns.errors[0]
        warnings.insert(
            0,
            f"{errors:,} ended in an error and count as failed; case {first.case}: {first.detail}",
        )
    if flown < manifest.cases:
        warnings.insert(0, f"only {flown:,} of {manifest.cases:,} cases have been flown")
    return CampaignResult(
        name=manifest.name,
        pilot=manifest.pilot,
        cases=manifest.cases,
        flown=flown,
        passed=passed,
        errors=errors,
        pass_rate=passed / flown if flown else None,
        variants=variants,
        comparisons=list(_comparisons(columns)),
        worst=[_worst(row, manifest, folder) for row in columns.worst],
        warnings=warnings,
        folder=folder,
        csv=folder / "results.csv",
        report=folder / "report.html",
    )


def _variant(columns: Columns, name: str) -> Variant:
    part = columns.of(name)
    passed = columns.passed[part]
    flown = ~np.isnan(passed)
    count, passes = int(flown.sum()), int(np.nansum(passed))
    drivers = []
    for key, values in columns.inputs.items():
        groups = list(_groups(values[part][flown], passed[flown] == 0, columns.names.get(key)))
        counts, failures = np.array([(group.flown, group.failed) for group in groups]).T
        explained, p_value = statistics.association(counts, failures)
        drivers.append(Driver(key, explained, min(1.0, p_value * len(columns.inputs)), groups))
    return Variant(
        name,
        count,
        passes,
        statistics.rate(passes, count),
        dict(columns.outcomes[name].most_common()),
        dict(columns.unmet[name].most_common()),
        sorted(drivers, key=lambda driver: (driver.p_value, -driver.explained)),
    )


def _groups(values: Array, failed: Array, names: list[str] | None) -> Iterator[Group]:
    """By value, or in bands of equal count. Unlike a slope, bands can show a bad crosswind."""
    given = ~np.isnan(values)
    levels = np.unique(values[given])
    if names:
        parts = [(names[int(level)], values == level) for level in levels]
    elif len(levels) <= _MAX_LEVELS and len(levels) < max(_BANDS + 1, given.sum()):
        parts = [(f"{level:g}", values == level) for level in levels]
    else:
        edges = np.quantile(values[given], np.arange(1, _BANDS) / _BANDS)
        band = np.searchsorted(edges, values)
        masks = (given & (band == number) for number in range(_BANDS))
        parts = [(_span(values[mask]), mask) for mask in masks if mask.any()]
    for label, mask in (*parts, ("not used", ~given)):
        if mask.any():
            yield Group(label, int(mask.sum()), int(failed[mask].sum()))


def _span(values: Array) -> str:
    return " to ".join(dict.fromkeys(f"{end:.4g}" for end in (values.min(), values.max())))


def _comparisons(columns: Columns) -> Iterator[PairedComparison]:
    baseline, *others = columns.manifest.variants

    def differences(column: Array, variant: str) -> Array:
        change = column[columns.of(variant)] - column[columns.of(baseline)]
        return change[~np.isnan(change)]

    for variant in others:
        passes = differences(columns.passed, variant)
        if not len(passes):
            continue
        gained, lost = int((passes > 0).sum()), int((passes < 0).sum())
        changes = {name: differences(column, variant) for name, column in columns.metrics.items()}
        changes = {name: change for name, change in changes.items() if len(change) > 1}
        yield PairedComparison(
            variant,
            baseline,
            len(passes),
            gained,
            lost,
            statistics.paired_rate_difference(gained, lost, len(passes)),
            {name: statistics.mean(change) for name, change in changes.items()},
            {name: len(change) for name, change in changes.items()},
        )


def _worst(row: Row, manifest: Manifest, folder: Path) -> Worst:
    def measured(name: str) -> str:
        value, limit = row.metrics.get(name), manifest.requirements.get(name)
        shown = "not measured" if value is None else figure(value, ".4g")
        return f"{name} {shown}" + (f" ({limit})" if limit else "")

    if row.outcome not in ("landed", "completed"):
        why = f"{row.outcome}: {row.detail}"
    elif row.unmet:
        why = f"failed: {', '.join(map(measured, row.unmet))}"
    else:
        why = f"passed: {measured(tightest(row)[1] or 'landing_error_m')}"
    run_dir = case_folder(folder, row.case)
    sitl = ("--sitl", manifest.sitl) if manifest.sitl else ()
    command = shlex.join(("airpath", "replay", str(run_dir), *sitl))
    return Worst(
        row.case, row.variant, row.outcome, why, row.inputs, row.fingerprint, run_dir, command
    )
