"""A campaign's progress and its result, on the terminal."""

import sys
import time
from datetime import timedelta
from typing import Self

from airpath.campaign import CampaignProgress, CampaignResult
from airpath.campaign.columns import warning_kind
from airpath.campaign.summary import CHANCE_CAVEAT
from airpath.cli.flight_output import clear_status
from airpath.cli.output import say, show, warn
from airpath.core.plain import plain
from airpath.core.tabular import Tabular

_LOG_EVERY_S = 10.0
_MAX_WARNINGS = 10


class CampaignStatus:
    """On a terminal a status line that keeps moving; in a log, a line now and then."""

    def __init__(self) -> None:
        self.warned: set[str] = set()
        self._last: CampaignProgress | None = None
        self._logged_at = -_LOG_EVERY_S

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        clear_status()
        if kind is KeyboardInterrupt and (last := self._last):
            say(
                f"Stopped with {last.done:,} of {last.total:,} cases saved. Run the same command "
                "to resume, or add --report-only to see them."
            )

    def __call__(self, now: CampaignProgress) -> None:
        last, self._last = self._last, now
        clear_status()
        if last is None:
            saved = f", of which {now.done:,} are already saved" if now.done else ""
            say(f"{now.total:,} cases{saved}, flown by {now.pilot}, into {now.folder}")
        if not now.workers and (last is None or last.workers):
            say("The scheduler has no workers; waiting for one.")
        for warning in now.warnings:
            if (kind := warning_kind(warning)) not in self.warned and len(
                self.warned
            ) < _MAX_WARNINGS:
                self.warned.add(kind)
                warn([warning])
        left = "" if now.left_s is None else f", {timedelta(seconds=round(now.left_s))} left"
        line = (
            f"{now.done:,} of {now.total:,} flown, {now.done - now.passed:,} failed, "
            f"{now.workers} at a time{left}"
        )
        if sys.stderr.isatty():
            print(line, end="\r", file=sys.stderr, flush=True)
        elif now.latest and time.monotonic() > self._logged_at + _LOG_EVERY_S:
            self._logged_at = time.monotonic()
            say(line)


def show_campaign(result: CampaignResult, as_json: bool, progress: CampaignStatus) -> None:
    warn(w for w in result.warnings if not any(k in warning_kind(w) for k in progress.warned))
    blocks: list[str | Tabular] = [result.pass_table(), ""]
    for comparison in result.comparisons:
        blocks.append(comparison.describe())
        if (table := comparison.metric_table(clear_only=True)).rows:
            blocks += [table, CHANCE_CAVEAT, ""]
    for variant in result.variants:
        for driver in (driver for driver in variant.drivers if driver.is_clear):
            name, _, _, _, most, least = driver.cells()
            whose = f" of {variant.name}" if variant.name else ""
            blocks.append(f"Failure{whose} goes with “{name}”: most at {most}; least at {least}.")
    for worst in result.worst[:1]:
        blocks += [f"The worst is case {worst.case}, {worst.why}", f"  {worst.replay}"]
    blocks += [f"Results: {result.csv}", f"Report: {result.report}"]
    show(plain(result), as_json, *blocks)
