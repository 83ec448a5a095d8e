"""A 3D view of each of the worst cases, from the coarse track that every case keeps."""

from contextlib import suppress
from dataclasses import replace

from airpath.campaign.summary import CampaignResult
from airpath.core.errors import InputError
from airpath.report.view.page import view_page
from airpath.report.view.recording import read_recording
from airpath.run.folder import TRACK

_FOLDER = "worst"


def write_views(result: CampaignResult) -> dict[int, str]:
    """Each case's page, from the campaign's folder. One flown by an earlier release has none."""
    pages = {}
    for worst in result.worst:
        if not (worst.run_dir / TRACK).exists():
            continue
        name = f"{_FOLDER}/{worst.run_dir.name}.html"
        # A damaged case costs the report its link, and no more.
        with suppress(InputError):
            page = view_page(read_recording(worst.run_dir))
            subtitle = f"Simulated; a coarse track. For the whole flight: {worst.replay}"
            title = f"{result.name}, case {worst.case}: {worst.outcome}"
            replace(page, title=title, subtitle=subtitle).write(result.folder / name)
            pages[worst.case] = name
    for path in (result.folder / _FOLDER).glob(f"{'[0-9]' * 5}.html"):
        if int(path.stem) not in pages:
            path.unlink(missing_ok=True)
    return pages
