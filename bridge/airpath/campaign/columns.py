"""A campaign's results by column: a few hundred bytes for each case."""

import re
from bisect import insort
from collections import Counter, defaultdict
from math import inf, nan

import numpy as np
from numpy.typing import NDArray

from airpath.campaign.folder import CaseResult, Manifest
from airpath.run.record import SUCCESSES

WORST_SHOWN = 10
_MAX_WARNINGS = 20

Array = NDArray[np.float64]


class Columns:
    """Indexed by case, so that a variant is a slice and its pairs line up. NaN is not flown."""

    def __init__(self, manifest: Manifest) -> None:
        self.manifest = manifest

        def blank() -> Array:
            return np.full(manifest.cases, nan)

        self.passed, self.simulators = blank(), blank()
        self.fingerprints = blank()
        """The first 52 bits of each, which a float holds exactly."""
        self.metrics: dict[str, Array] = defaultdict(blank)
        self.inputs: dict[str, Array] = {key: blank() for key in manifest.inputs}
        self.names: dict[str, list[str]] = defaultdict(list)
        """For an input whose values are text; its column holds their places in this list."""
        self.outcomes: dict[str, Counter[str]] = defaultdict(Counter)
        self.unmet: dict[str, Counter[str]] = defaultdict(Counter)
        self.worst: list[CaseResult] = []
        self.errors: list[CaseResult] = []
        self._warnings: dict[tuple[str, str], tuple[str, int]] = {}

    def add(self, row: CaseResult) -> None:
        self.passed[row.case], self.simulators[row.case] = row.passed, row.simulator
        self.outcomes[row.variant][row.outcome] += 1
        self.unmet[row.variant].update(row.unmet)
        for name, value in row.metrics.items():
            self.metrics[name][row.case] = nan if value is None else value
        for key, column in self.inputs.items():
            label = row.inputs.get(key)
            if isinstance(label, str):
                if label not in self.names[key]:
                    self.names[key].append(label)
                label = self.names[key].index(label)
            column[row.case] = nan if label is None else label
        if row.outcome == "error":
            self.errors = [*self.errors, row][:WORST_SHOWN]
        if row.fingerprint:
            self.fingerprints[row.case] = int(row.fingerprint[:13], 16)
            insort(self.worst, row, key=_goodness)
            del self.worst[WORST_SHOWN:]
        for warning in row.warnings:
            # By variant, since only one firmware may know a parameter.
            kind = (row.variant, warning_kind(warning))
            if kind in self._warnings or len(self._warnings) < _MAX_WARNINGS:
                first, count = self._warnings.get(kind, (f"{row.name}: {warning}", 0))
                self._warnings[kind] = (first, count + 1)

    def has(self, case: int) -> bool:
        return not np.isnan(self.passed[case])

    def of(self, variant: str) -> slice:
        variants = self.manifest.variants
        return slice(variants.index(variant), None, len(variants))

    def warnings(self) -> list[str]:
        return [
            first + (f" (and likewise {count - 1:,} more)" if count > 1 else "")
            for first, count in self._warnings.values()
        ]


def warning_kind(warning: str) -> str:
    """The same for warnings that differ only in their figures."""
    return re.sub(r"-?\b\d[\d.]*", "#", warning)


def tightest(row: CaseResult) -> tuple[float, str | None]:
    """The least margin, and its requirement. A figure that was never measured is the least."""
    margins = ((-inf if margin is None else margin, name) for name, margin in row.margins.items())
    return min(margins, default=(0.0, None))


def _goodness(row: CaseResult) -> tuple[bool, bool, bool, float, float]:
    """Crashes first, then other bad endings, then by margin, then by landing error."""
    ended_well = row.outcome in SUCCESSES
    miss_m = row.metrics.get("landing_error_m") or 0.0
    return row.passed, row.outcome != "crashed", ended_well, tightest(row)[0], -miss_m
