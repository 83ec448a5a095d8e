"""What a campaign came to."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from airpath.core.tabular import Tabular

if TYPE_CHECKING:
    from airpath.campaign.statistics import Interval


@dataclass(frozen=True)
class Group:
    label: str
    flown: int
    failed: int


@dataclass(frozen=True)
class Driver:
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
        most, least = (f"{g.label}: {g.failed} of {g.flown}" for g in (by_rate[-1], by_rate[0]))
        verdict = "drives failure" if self.is_clear else "could be chance"
        return (
            self.input,
            f"{100 * self.explained:.0f} %",
            f"{self.p_value:.2g}",
            verdict,
            most,
            least,
        )


@dataclass(frozen=True)
class Variant:
    name: str
    flown: int
    passed: int
    pass_rate: "Interval"
    outcomes: dict[str, int]
    unmet: dict[str, int]
    drivers: list[Driver]
    """The likeliest first."""


@dataclass(frozen=True)
class PairedComparison:
    """A variant less the baseline, over the seeds that both have flown."""

    variant: str
    baseline: str
    pairs: int
    only_variant_passed: int
    only_baseline_passed: int
    pass_rate: "Interval"
    metrics: dict[str, "Interval"]
    metric_pairs: dict[str, int]

    def describe(self) -> str:
        change = self.pass_rate
        verdict = "no clear difference"
        if change.excludes_zero:
            verdict = f"{self.variant} is {'better' if change.value > 0 else 'worse'}"
        return (
            f"Pass rate of {self.variant} less {self.baseline}: {100 * change.value:+z.1f} points "
            f"({100 * change.low:+z.1f} to {100 * change.high:+z.1f}) over {self.pairs:,} pairs: "
            f"{verdict}."
        )


@dataclass(frozen=True)
class Worst:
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
    variants: list[Variant]
    """Without `[variants]` there is one, with an empty name."""
    comparisons: list[PairedComparison]
    worst: list[Worst]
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
        return Tabular(("Variant", "Flown", "Passed", "Rate", "95 % interval", "Outcomes"), rows)
