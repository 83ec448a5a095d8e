"""Running a campaign, and reporting on one."""

from collections.abc import Callable
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path

from airpath.ardupilot.scripts import Named, read_scripts
from airpath.campaign.binaries import Sitl
from airpath.campaign.dispatch import CampaignProgress, Dispatcher, Pool
from airpath.campaign.junit import check_junit_path
from airpath.campaign.local import MAX_WORKERS, LocalPool
from airpath.campaign.plan import Plan
from airpath.campaign.store import Store
from airpath.campaign.summary import CampaignResult
from airpath.core.assets import locate
from airpath.core.errors import InputError, SetupError


def run_campaign(
    campaign: Path | str,
    *,
    out: Path | str | None = None,
    sitl: Sitl = None,
    workers: int | None = None,
    scheduler: str | None = None,
    limit: int | None = None,
    watch: Callable[[CampaignProgress], None] | None = None,
    junit: Path | str | None = None,
    lua: Named = None,
) -> CampaignResult:
    """Fly a campaign's file or bundled name, or the rest of it if `out` holds a part.

    `sitl` is one binary, or several by the names that variants choose them by.
    `scheduler` is a Dask scheduler's address, and `limit` flies only so many of the first cases.
    `lua` names the Lua scripts that every case runs.
    `watch` is called after each case, and about twice a second between them.
    """
    if workers is not None and not 1 <= workers <= MAX_WORKERS:
        raise InputError(f"workers is from 1 to {MAX_WORKERS}, not {workers}")
    if limit is not None and limit < 1:
        raise InputError(f"the limit is 1 or more, not {limit}")
    path = locate("campaigns", campaign)
    plan = Plan(path, sitl, read_scripts(lua))
    with closing(Store(_folder(path, out), plan)) as store:
        if junit:
            check_junit_path(Path(junit))
        total = min(limit or len(plan.cases), len(plan.cases))
        if not all(store.done[:total]):
            with closing(_pool(plan, store, workers, scheduler)) as pool:
                Dispatcher(plan, store, pool, total, watch or (lambda _: None)).fly()
        return report_campaign(path, out=store.folder, junit=junit)


def report_campaign(
    campaign: Path | str, *, out: Path | str | None = None, junit: Path | str | None = None
) -> CampaignResult:
    """Write the CSV and the report from what has been flown, even while more is flying."""
    from airpath.campaign.report import write_reports

    return write_reports(_folder(Path(campaign), out), Path(junit) if junit else None)


def _folder(campaign: Path, out: Path | str | None) -> Path:
    return Path(out or Path("runs", f"campaign-{campaign.stem}")).absolute()


def _pool(plan: Plan, store: Store, workers: int | None, scheduler: str | None) -> Pool:
    if scheduler is None:
        return LocalPool(workers, store.scratch)
    if not find_spec("distributed"):
        raise SetupError("--scheduler needs Dask: install Airpath with its `cluster` extra")
    from airpath.campaign.cluster import ClusterPool

    return ClusterPool(scheduler, workers, plan.firmware.values())
