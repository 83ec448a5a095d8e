"""Each variant against the baseline, in pairs of cases with the same seed and inputs."""

from collections.abc import Iterator

import numpy as np

from airpath.campaign import statistics
from airpath.campaign.columns import Array, Columns
from airpath.campaign.summary import PairedComparison


def comparisons(columns: Columns) -> Iterator[PairedComparison]:
    for variant in columns.manifest.variants[1:]:
        passes = _differences(columns, columns.passed, variant)
        if not len(passes):
            continue
        gained, lost = int((passes > 0).sum()), int((passes < 0).sum())
        changes = {
            name: change
            for name, column in columns.metrics.items()
            if len(change := _differences(columns, column, variant)) > 1
        }
        yield PairedComparison(
            variant=variant,
            baseline=columns.manifest.variants[0],
            pairs=len(passes),
            identical=int((_differences(columns, columns.fingerprints, variant) == 0).sum()),
            only_variant_passed=gained,
            only_baseline_passed=lost,
            pass_rate=statistics.paired_rate_difference(gained, lost, len(passes)),
            metrics={name: statistics.mean(change) for name, change in changes.items()},
            metric_pairs={name: len(change) for name, change in changes.items()},
            baseline_means={
                name: float(_paired(columns, columns.metrics[name], variant)[0].mean())
                for name in changes
            },
        )


def _paired(columns: Columns, column: Array, variant: str) -> tuple[Array, Array]:
    """The baseline's values and the variant's, where both have one from the same simulator."""
    first, second = columns.of(columns.manifest.variants[0]), columns.of(variant)
    both = ~np.isnan(column[first] + column[second])
    both &= columns.simulators[first] == columns.simulators[second]
    return column[first][both], column[second][both]


def split_pairs(columns: Columns) -> int:
    """How many pairs an upgrade came between. Their difference would be partly the upgrade's."""
    first, *others = (columns.simulators[columns.of(name)] for name in columns.manifest.variants)
    return sum(int((abs(other - first) > 0).sum()) for other in others)


def _differences(columns: Columns, column: Array, variant: str) -> Array:
    before, after = _paired(columns, column, variant)
    return after - before
