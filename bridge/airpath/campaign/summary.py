"""What a campaign came to."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from airpath.campaign.labels import label
from airpath.core.tabular import MISSING, Tabular, figure

if TYPE_CHECKING:
    from airpath.campaign.statistics import Interval

CHANCE_CAVEAT = "Each interval stands alone: of twenty metrics, one will differ by chance."


@dataclass(frozen=True)
class Group:
    label: str
    flown: int
    failed: int


@dataclass(frozen=True)
class FailureDriver:
    """How failure goes with one input."""

    input: str
    explained: float
    """The share of the variance in failing that lies between its groups."""
    p_value: float
    """Multiplied by the number of inputs tried."""
    groups: list[Group]

    @property
    def is_clear(self) -> bool:
        return self.p_value < 0.05

    def cells(self) -> tuple[str, ...]:
        by_rate = sorted(self.groups, key=lambda group: group.failed / group.flown)
        most, least = (f"{g.label} ({g.failed} of {g.flown})" for g in (by_rate[-1], by_rate[0]))
        verdict = "drives failure" if self.is_clear else "could be chance"
        return (
            label(self.input),
            f"{100 * self.explained:.0f} %",
            f"{self.p_value:.2g}",
            verdict,
            most,
            least,
        )


@dataclass(frozen=True)
class VariantResult:
    name: str
    flown: int
    passed: int
    pass_rate: "Interval"
    outcomes: dict[str, int]
    unmet: dict[str, int]
    drivers: list[FailureDriver]
    """The likeliest first."""
    firmware: str | None
    """Its version and the start of its SHA-256. None for the built-in pilot."""


@dataclass(frozen=True)
class PairedComparison:
    """A variant minus the baseline, over the seeds that both have flown."""

    variant: str
    baseline: str
    pairs: int
    identical: int
    """Pairs with one fingerprint: the same flight, frame for frame."""
    only_variant_passed: int
    only_baseline_passed: int
    pass_rate: "Interval"
    metrics: dict[str, "Interval"]
    metric_pairs: dict[str, int]
    baseline_means: dict[str, float]

    def describe(self) -> str:
        if self.identical == self.pairs:
            return (
                f"No difference between {self.variant} and {self.baseline}: the flights are "
                f"identical, frame for frame, in {self.pairs:,} of {self.pairs:,} pairs."
            )
        change = self.pass_rate
        verdict = "no clear difference"
        if change.excludes_zero:
            verdict = f"{self.variant} is {'better' if change.value > 0 else 'worse'}"
        return (
            f"Pass rate of {self.variant} minus {self.baseline}: {100 * change.value:+z.1f} points "
            f"({100 * change.low:+z.1f} to {100 * change.high:+z.1f}) over {self.pairs:,} pairs: "
            f"{verdict}."
        )

    def metric_table(self, clear_only: bool = False) -> Tabular:
        rows = [
            (
                label(name),
                f"{self.metric_pairs[name]:,}",
                figure(self.baseline_means[name], "z.4g"),
                f"{change.value:+z.3g}",
                f"{change.low:+z.3g} to {change.high:+z.3g}",
                ("higher" if change.value > 0 else "lower") if change.excludes_zero else "",
            )
            for name, change in self.metrics.items()
            if change.excludes_zero or not clear_only
        ]
        heads = ("Metric", "Pairs", f"Mean, {self.baseline}", "Difference", "95 % interval")
        return Tabular((*heads, f"With {self.variant}"), rows)


@dataclass(frozen=True)
class WorstCase:
    case: int
    variant: str
    outcome: str
    why: str
    inputs: dict[str, int | float | str | None]
    fingerprint: str | None
    run_dir: Path
    replay: str
    """A shell command."""


@dataclass(frozen=True)
class CampaignResult:
    name: str
    pilot: str
    cases: int
    flown: int
    passed: int
    errors: int
    """Cases that could not be flown to an end. They count as failed."""
    pass_rate: float | None
    variants: list[VariantResult]
    """Without `[variants]` there is one, with an empty name."""
    comparisons: list[PairedComparison]
    worst: list[WorstCase]
    warnings: list[str]
    folder: Path
    csv: Path
    report: Path

    def pass_table(self) -> Tabular:
        rows = [
            (
                variant.name or "all",
                f"{variant.flown:,}",
                f"{variant.passed:,}",
                f"{100 * variant.pass_rate.value:.1f} %",
                f"{100 * variant.pass_rate.low:.1f} to {100 * variant.pass_rate.high:.1f} %",
                ", ".join(f"{count:,} {outcome}" for outcome, count in variant.outcomes.items()),
            )
            for variant in self.variants
        ]
        heads = ("Variant", "Flown", "Passed", "Rate", "95 % interval", "Outcomes")
        if len({variant.firmware for variant in self.variants}) < 2:
            return Tabular(heads, rows)
        firmware = (v.firmware or MISSING for v in self.variants)
        cells = [(*row, name) for row, name in zip(rows, firmware, strict=True)]
        return Tabular((*heads, "Firmware"), cells)
