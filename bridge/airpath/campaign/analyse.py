"""From a campaign's columns to pass rates, what drives failure, and the worst cases."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from airpath.campaign import pairs, statistics
from airpath.campaign.columns import Columns
from airpath.campaign.explain import explain, replay_command
from airpath.campaign.folder import CaseResult, Manifest, case_folder
from airpath.campaign.groups import group_cases
from airpath.campaign.summary import CampaignResult, FailureDriver, Group, VariantResult, WorstCase


def analyse(columns: Columns, folder: Path) -> CampaignResult:
    manifest = columns.manifest
    variants = [_variant(columns, name) for name in manifest.variants if columns.outcomes[name]]
    flown, passed = sum(v.flown for v in variants), sum(v.passed for v in variants)
    errors = sum(variant.outcomes.get("error", 0) for variant in variants)
    warnings = [*_upgrade_warnings(columns), *manifest.warnings, *columns.warnings()]
    if errors:
        first = columns.errors[0]
        warnings.insert(
            0, f"{errors:,} ended in an error and count as failed; {first.name}: {first.detail}"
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
        comparisons=list(pairs.comparisons(columns)),
        worst=[_worst(row, manifest, folder) for row in columns.worst],
        warnings=warnings,
        folder=folder,
        csv=folder / "results.csv",
        report=folder / "report.html",
    )


def _upgrade_warnings(columns: Columns) -> Iterator[str]:
    parts = [
        f"{int(columns.passed[cases].sum()):,} of {cases.sum():,} passed with "
        + columns.manifest.describe_simulator(number)
        for number in range(len(columns.manifest.simulators))
        if (cases := columns.simulators == number).any()
    ]
    if len(parts) < 2:
        return
    yield (
        f"the pass rates mix simulators whose physics may differ: {'; '.join(parts)}. "
        "A case replays exactly only with the one that flew it. "
        "To fly every case with one, use another --out"
    )
    if split := pairs.split_pairs(columns):
        yield f"pairs flown by two different simulators are left out of comparisons: {split:,}"
    yield from columns.manifest.upgrade_notes


def _variant(columns: Columns, name: str) -> VariantResult:
    passed = columns.passed[columns.of(name)]
    count, passes = int((~np.isnan(passed)).sum()), int(np.nansum(passed))
    drivers = [_driver(columns, name, key) for key in columns.inputs]
    binary = columns.manifest.firmware.get(name)
    return VariantResult(
        name=name,
        flown=count,
        passed=passes,
        pass_rate=statistics.rate(passes, count),
        outcomes=dict(columns.outcomes[name].most_common()),
        unmet=dict(columns.unmet[name].most_common()),
        drivers=sorted(drivers, key=lambda driver: (driver.p_value, -driver.explained)),
        firmware=binary.describe() if binary else None,
    )


def _driver(columns: Columns, variant: str, key: str) -> FailureDriver:
    passed, groups = columns.passed[columns.of(variant)], []
    for label, cases in group_cases(columns, key).items():
        found = passed[cases[columns.of(variant)]]
        if flown := int((~np.isnan(found)).sum()):
            groups.append(Group(label, flown, int((found == 0).sum())))
    counts, failures = np.array([(group.flown, group.failed) for group in groups]).T
    explained, p_value = statistics.association(counts, failures)
    return FailureDriver(key, explained, min(1.0, p_value * len(columns.inputs)), groups)


def _worst(row: CaseResult, manifest: Manifest, folder: Path) -> WorstCase:
    return WorstCase(
        case=row.case,
        variant=row.variant,
        outcome=row.outcome,
        why=explain(row, manifest),
        inputs=row.inputs,
        fingerprint=row.fingerprint,
        run_dir=case_folder(folder, row.case),
        replay=replay_command(row, manifest, folder),
    )
