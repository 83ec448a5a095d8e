"""The driver: it hands out the cases that are not yet done, and saves each as it comes back."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Protocol

from airpath.campaign.job import JobResult, Order
from airpath.campaign.local import MAX_WORKERS, LocalPool
from airpath.campaign.plan import Plan
from airpath.campaign.results import Row
from airpath.campaign.store import Store
from airpath.campaign.summary import CampaignResult
from airpath.core.assets import locate
from airpath.core.errors import InputError, SetupError

__all__ = ["CampaignProgress", "CampaignResult", "report_campaign", "run_campaign"]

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
    latest: Row | None
    """The case that has just been saved, if any."""
    warnings: list[str]


class Pool(Protocol):
    def slots(self) -> int:
        """How many cases can fly at once."""

    def start(self, number: int, order: Order) -> None: ...

    def finished(self) -> Iterator[tuple[int, JobResult]]:
        """Waits for a moment at most."""

    def close(self) -> None:
        """Stops whatever is flying."""


def run_campaign(
    campaign: Path | str,
    *,
    out: Path | str | None = None,
    sitl: Path | str | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    limit: int | None = None,
    watch: Callable[[CampaignProgress], None] | None = None,
) -> CampaignResult:
    """Fly a campaign's file or bundled name, or the rest of it if `out` holds a part.

    `scheduler` is a Dask scheduler's address, and `limit` flies only so many of the first cases.
    `watch` is called after each case, and about twice a second between them.
    """
    if workers is not None and not 1 <= workers <= MAX_WORKERS:
        raise InputError(f"workers is from 1 to {MAX_WORKERS}, not {workers}")
    if limit is not None and limit < 1:
        raise InputError(f"the limit is 1 or more, not {limit}")
    path = locate("campaigns", campaign)
    plan = Plan(path, sitl)
    with closing(Store(_folder(path, out), plan.manifest())) as store:
        total = min(limit or len(plan.cases), len(plan.cases))
        if not all(store.done[:total]):
            with closing(_pool(plan, store, workers, scheduler)) as pool:
                _Driver(plan, store, pool, total, watch or (lambda _: None)).fly()
        return report_campaign(path, out=store.folder)


def report_campaign(campaign: Path | str, *, out: Path | str | None = None) -> CampaignResult:
    """Write the CSV and the report from what has been flown, even while more is flying."""
    from airpath.campaign.write import write_campaign

    return write_campaign(_folder(Path(campaign), out))


def _folder(campaign: Path, out: Path | str | None) -> Path:
    return Path(out or Path("runs", f"campaign-{campaign.stem}")).absolute()


def _pool(plan: Plan, store: Store, workers: int | None, scheduler: str | None) -> Pool:
    if scheduler is None:
        return LocalPool(workers, store.scratch)
    if not find_spec("distributed"):
        raise SetupError("--scheduler needs Dask: install Airpath with its `cluster` extra")
    from airpath.campaign.cluster import ClusterPool

    return ClusterPool(scheduler, workers, plan.firmware)


class _Driver:
    def __init__(
        self,
        plan: Plan,
        store: Store,
        pool: Pool,
        total: int,
        watch: Callable[[CampaignProgress], None],
    ) -> None:
        self._plan, self._store, self._pool, self._watch = plan, store, pool, watch
        self._total, self._pilot = total, plan.manifest().pilot
        self._left = total - sum(store.done[:total])
        self._tries: dict[int, int] = {}
        """For each case that is flying."""
        self._fresh = not store.count
        self._saved = self._errors = 0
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
            order = self._plan.order(number)
        except InputError as error:  # Values that are each allowed, but not together.
            self._save(number, JobResult("error", str(error)))
        else:
            self._pool.start(number, order)

    def _save(self, number: int, flown: JobResult) -> None:
        case = self._plan.cases[number]
        row = Row(
            case=number,
            variant=case.variant,
            seed=case.seed,
            inputs=case.inputs,
            outcome=flown.outcome,
            detail=flown.detail,
            **flown.result,
        )
        self._store.add(row, flown.files)
        del self._tries[number]
        self._left, self._saved, self._saved_at = self._left - 1, self._saved + 1, time.monotonic()
        self._errors += row.outcome == "error"
        self._tell(row)
        if self._fresh and self._left and self._errors == self._saved == _ERRORS_TO_GIVE_UP:
            raise SetupError(
                f"the first {self._errors} cases all ended in an error: {row.detail}\n"
                "Mend that and use another --out, or run this again to go on regardless."
            )

    def _tell(self, latest: Row | None) -> None:
        store, workers, left_s = self._store, self._pool.slots(), None
        # Before a whole round is in, the rate would count one worker's cases against all the time.
        if workers and self._saved >= min(workers, self._saved + self._left):
            left_s = self._left * (self._saved_at - self._started_at) / self._saved
        warnings = [*self._plan.warnings, *(latest.warnings if latest else ())]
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
