"""One case in words: why it failed, and how to fly it again."""

import shlex
from pathlib import Path

from airpath.ardupilot.scripts import FOLDER
from airpath.campaign.columns import tightest
from airpath.campaign.folder import CaseResult, Manifest, case_folder
from airpath.core.tabular import figure
from airpath.run.folder import INPUTS
from airpath.run.record import SUCCESSES


def explain(row: CaseResult, manifest: Manifest) -> str:
    """Why a case failed, or how near it came."""

    def measured(name: str) -> str:
        if name in row.unmet and name not in row.metrics:
            return name  # A verdict that has no figure, such as the dock's or a script's.
        value, limit = row.metrics.get(name), manifest.requirements.get(name)
        shown = "not measured" if value is None else figure(value, ".4g")
        return f"{name} {shown}" + (f" ({limit})" if limit else "")

    if "outcome" in row.unmet or "event" in row.unmet:
        return f"not as expected: {row.outcome}: {row.detail}"
    if row.outcome not in SUCCESSES and not row.passed:
        return f"{row.outcome}: {row.detail}"
    if row.unmet:
        return f"failed: {', '.join(map(measured, row.unmet))}"
    return f"passed: {measured(tightest(row)[1] or 'landing_error_m')}"


def replay_command(row: CaseResult, manifest: Manifest, folder: Path) -> str:
    binary = manifest.firmware.get(row.variant)
    sitl = ("--sitl", binary.path) if binary else ()
    run = case_folder(folder, row.case)
    lua = ("--lua", str(scripts)) if (scripts := run / INPUTS / FOLDER).is_dir() else ()
    return shlex.join(("airpath", "replay", str(run), *sitl, *lua))
