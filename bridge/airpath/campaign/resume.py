"""Whether the results in a folder belong to the campaign that is about to fly."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NoReturn

from airpath.campaign.cases import Cases
from airpath.campaign.folder import FORMAT, Manifest, case_folder, read_rows
from airpath.core.assets import asset
from airpath.core.errors import InputError
from airpath.core.spec import validate
from airpath.flight.scenario import Scenario
from airpath.flight.setup import Setup
from airpath.run.folder import INPUTS, RECORD
from airpath.run.record import read_record

_FILES_CHANGED = "the campaign file, or a file that it names, has changed"
_NAMES_SHOWN = 8
# Where the aircraft's file was, and two keys that are settled only when a case flies.
_NOT_COMPARED = {"format", "aircraft", "autopilot", "rate_hz"}


def resumed_manifest(before: Manifest, now: Manifest, cases: Cases, folder: Path) -> Manifest:
    """The folder's manifest from here on. A user's change is refused, and an upgrade is noted."""
    if (before.cases, before.variants) != (now.cases, now.variants):
        _refuse("the number of cases, or the variants or their order, has changed", folder)
    for variant in now.variants:
        old, new = before.firmware.get(variant), now.firmware.get(variant)
        # Format 1 has one binary for all variants, even those of the built-in pilot.
        spare = before.format == 1 and now.firmware and new is None
        if (old and old.sha256) != (new and new.sha256) and not spare:
            _refuse(f"the firmware{variant and ' of '}{variant} has changed", folder)
    simulators, notes = before.simulators, before.upgrade_notes
    if before.format == FORMAT and simulators[-1] == now.simulators[-1]:
        if before.digest != now.digest:
            _refuse(_FILES_CHANGED, folder)
    else:
        simulators = [*simulators, *now.simulators]
        # The digest takes in Airpath's own defaults and bundled files, which a release may change.
        if before.digest != now.digest:
            notes = [*notes, *_check_saved_cases(cases, folder, len(before.simulators) - 1)]
    return now.model_copy(update={"simulators": simulators, "upgrade_notes": notes})


def _refuse(change: str, folder: Path) -> NoReturn:
    raise InputError(
        f"{change} since the results in {folder} were flown; "
        "undo that to resume, or start afresh with another --out"
    )


def _check_saved_cases(cases: Cases, folder: Path, latest: int) -> Iterator[str]:
    """Refuse unless each saved case is the one that the file gives today. Yields any doubt."""
    seen: set[object] = set()
    differing: dict[str, None] = {}
    for row, _, _ in read_rows(folder, len(cases)):
        case = cases[row.case]
        if (row.variant, row.seed, row.inputs) != (case.variant, case.seed, case.inputs):
            _refuse(_FILES_CHANGED, folder)
        # Cases differ by more than numbers only through their variant and their named values.
        named = {(row.variant, k, v) for k, v in row.inputs.items() if isinstance(v, str)}
        run = case_folder(folder, row.case)
        if {row.variant, *named} - seen and row.simulator == latest and (run / RECORD).exists():
            seen |= {row.variant, *named}
            today = Setup.of(cases.scenario(case))
            if not _same_scenario(run, today):
                _refuse(_FILES_CHANGED, folder)
            then, now = _values(Setup.of_run(run)), _values(today)
            differing |= {key: None for key in then | now if then.get(key) != now.get(key)}
    if not seen:
        yield "the earlier cases' folders are gone, so an edit to the scenario would not show"
    if differing:
        names = list(differing)
        more = f" and {len(names) - _NAMES_SHOWN} more" if len(names) > _NAMES_SHOWN else ""
        yield (
            "the aircraft or its parameters differ from the earlier cases', through the upgrade "
            f"or an edit: {', '.join(names[:_NAMES_SHOWN])}{more}"
        )


def _same_scenario(run: Path, today: Setup) -> bool:
    """Both as a run folder holds them, with the user's own files compared byte for byte."""
    with TemporaryDirectory(prefix="airpath-") as scratch:
        (inputs := Path(scratch, INPUTS)).mkdir()
        tables = read_record(run).scenario, today.save(Path(scratch))["scenario"]
        then, now = (validate(Scenario, table, str(run / RECORD)) for table in tables)
        if then.model_dump(exclude=_NOT_COMPARED) != now.model_dump(exclude=_NOT_COMPARED):
            return False
        for path in filter(Path.is_file, inputs.iterdir()):
            sources = [run / INPUTS / path.name, *asset("sim").rglob("*.*")]
            copies = (p for p in sources if p.name == path.name and p.is_file())
            if path.read_bytes() not in (copy.read_bytes() for copy in copies):
                return False
    return True


def _values(setup: Setup) -> dict[str, Any]:
    """What either the user or a release may have changed. ArduPilot holds seven figures."""
    aircraft = setup.aircraft.model_dump(exclude={"format", "description", "autopilot"})
    return dict(_dotted(aircraft)) | {name: f"{v:.6g}" for name, v in setup.params.items()}


def _dotted(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        if isinstance(value, Mapping):
            yield from _dotted(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value
