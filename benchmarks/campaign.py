"""A campaign's targets: two workers over one, and a 10,000-case file. Name one to run only that.

The flights are the bundled gusty-landing's, with ArduPilot from AIRPATH_SITL.
"""

import os
import resource
import shutil
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

STARTED_AT = time.perf_counter()
# Enough that starting up and writing the report do not decide the ratio.
CASES = 30


def workers(folder: Path) -> str:
    """The same cases each time, from the call to the finished report."""
    from airpath import run_campaign

    if not os.environ.get("AIRPATH_SITL"):
        return "skipped: set AIRPATH_SITL"
    seconds = {}
    # Two go first, so that whatever is loaded only once counts against them.
    for count in (2, 1):
        start = time.perf_counter()
        result = run_campaign("gusty-landing", out=folder / str(count), workers=count, limit=CASES)
        seconds[count] = time.perf_counter() - start
        assert not result.errors, result.warnings
    return (
        f"{CASES} flights in {seconds[1]:.1f} s on one worker and {seconds[2]:.1f} s on two "
        f"({seconds[1] / seconds[2]:.2f}); target 1.7 at least"
    )


def size(folder: Path) -> str:
    """The real driver and its files. Case 0 is flown, and its answer stands in for the others'."""
    from airpath.campaign import CampaignProgress, run_campaign
    from airpath.campaign.job import Job, JobResult
    from airpath.campaign.local import LocalPool
    from airpath.core.assets import asset

    class FliesOnce(LocalPool):
        flown: JobResult | None = None

        def start(self, number: int, job: Job) -> None:
            self.number = number
            if not self.flown:
                seconds.append(time.perf_counter() - STARTED_AT)
                super().start(number, job)

        def finished(self) -> Iterator[tuple[int, JobResult]]:
            while not self.flown:
                self.flown = dict(super().finished()).get(0)
            yield self.number, self.flown

    def peak_mb() -> float:
        unit = 1 if sys.platform == "darwin" else 1024
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 2**20

    def watch(progress: CampaignProgress) -> None:
        if progress.latest and progress.done in (100, 1000, 10_000):
            peaks.append(f"{peak_mb():.1f} MB at {progress.done:,}")

    seconds: list[float] = []
    peaks: list[str] = []
    path = shutil.copytree(asset("sim", "campaigns"), folder / "in") / "gusty-landing.toml"
    path.write_text(path.read_text().replace("seeds = 100", "seeds = 10_000"))
    with patch("airpath.campaign.run.LocalPool", FliesOnce):
        result = run_campaign(path, out=folder / "out", workers=1, watch=watch)
    return (
        f"{result.flown:,} cases; the first starts after {seconds[0]:.1f} s, imports included; "
        f"the driver's peak is {', '.join(peaks)}, and {peak_mb():.1f} MB with the report"
    )


def main() -> None:
    # Size goes first, since it measures this process's start and its memory.
    for measure in (size, workers):
        if measure.__name__ in (sys.argv[1:] or [measure.__name__]):
            with TemporaryDirectory() as folder:
                print(f"{measure.__name__}: {measure(Path(folder))}", flush=True)


if __name__ == "__main__":
    main()
