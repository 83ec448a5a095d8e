"""Handing out the cases that are not yet done, and saving each as it comes back."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from airpath.campaign.folder import CaseResult
from airpath.campaign.job import Job, JobResult
from airpath.campaign.plan import Plan
from airpath.campaign.store import Store
from airpath.core.errors import InputError, SetupError

_ERRORS_TO_GIVE_UP = 5


@dataclass(frozen=True)
class CampaignProgress:
    folder: Path
    pilot: str
    total: int
    done: int
    passed: int
    workers: int
    left_s: float | None
    latest: CaseResult | None
    """The case that has just been saved, if any."""
    warnings: list[str]


class Pool(Protocol):
    def slots(self) -> int:
        """How many cases can fly at once."""

    def start(self, number: int, job: Job) -> None: ...

    def finished(self) -> Iterator[tuple[int, JobResult]]:
        """Waits for a moment at most."""

    def close(self) -> None:
        """Stops whatever is flying."""


class Dispatcher:
    def __init__(
        self,
        plan: Plan,
        store: Store,
        pool: Pool,
        total: int,
        watch: Callable[[CampaignProgress], None],
    ) -> None:
        self._plan, self._store, self._pool, self._watch = plan, store, pool, watch
        self._total, self._pilot = total, store.manifest.pilot
        self._left = total - sum(store.done[:total])
        self._tries: dict[int, int] = {}
        """For each case that is flying."""
        self._fresh = not store.count
        self._saved = 0
        self._saved_of: Counter[str] = Counter()
        self._errors_of: Counter[str] = Counter()
        self._warnings = list(plan.warnings)
        if store.earlier:
            self._warnings += [
                f"an earlier release, whose physics may differ, flew {store.earlier:,} of the "
                "saved cases; they are kept and marked. To fly every case with this one, use "
                "another --out",
                *store.manifest.upgrade_notes,
            ]
        self._started_at = self._saved_at = time.monotonic()

    def fly(self) -> None:
        waiting = (number for number in range(self._total) if not self._store.done[number])
        while self._left:
            self._tell(None)
            while len(self._tries) < self._pool.slots() and (number := next(waiting, -1)) >= 0:
                self._start(number)
            for number, flown in self._pool.finished():
                # A process may have been killed from outside, so an error has a second try.
                if flown.outcome == "error" and self._tries[number] == 1:
                    self._start(number)
                else:
                    self._save(number, flown)

    def _start(self, number: int) -> None:
        self._tries[number] = self._tries.get(number, 0) + 1
        try:
            job = self._plan.job(number)
        except InputError as error:  # Values that are each allowed, but not together.
            self._save(number, JobResult("error", str(error)))
        else:
            self._pool.start(number, job)

    def _save(self, number: int, flown: JobResult) -> None:
        case = self._plan.cases[number]
        row = CaseResult(
            case=number,
            variant=case.variant,
            seed=case.seed,
            inputs=case.inputs,
            outcome=flown.outcome,
            detail=flown.detail,
            simulator=self._store.simulator,
            **flown.measured,
        )
        self._store.add(row, flown.files)
        del self._tries[number]
        self._left, self._saved, self._saved_at = self._left - 1, self._saved + 1, time.monotonic()
        self._tell(row)
        self._stop_if_hopeless(row)

    def _stop_if_hopeless(self, row: CaseResult) -> None:
        """By variant, since one binary may be broken and another sound."""
        self._saved_of[row.variant] += 1
        self._errors_of[row.variant] += row.outcome == "error"
        errors = self._errors_of[row.variant]
        hopeless = errors == self._saved_of[row.variant] == _ERRORS_TO_GIVE_UP
        if hopeless and self._fresh and self._left:
            whose = f" of {row.variant}" if row.variant else ""
            raise SetupError(
                f"the first {errors} cases{whose} all ended in an error: {row.detail}\n"
                "Fix that and use another --out, or run this again to go on regardless."
            )

    def _tell(self, latest: CaseResult | None) -> None:
        store, workers, left_s = self._store, self._pool.slots(), None
        # Before a whole round is in, the rate would count one worker's cases against all the time.
        if workers and self._saved >= min(workers, self._saved + self._left):
            left_s = self._left * (self._saved_at - self._started_at) / self._saved
        warnings = [*self._warnings, *(latest.warnings if latest else ())]
        total = store.count + self._left
        self._watch(
            CampaignProgress(
                store.folder,
                self._pilot,
                total,
                store.count,
                store.passed,
                workers,
                left_s,
                latest,
                warnings,
            )
        )
