"""Installing the C++ plugin in an ArduPilot source tree, and taking it out again.

Everything is worked out before anything is written. A record of what was installed tells an older
plugin, which is replaced, from the user's own edits, which are never lost.
"""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from difflib import unified_diff
from hashlib import sha256
from pathlib import Path

from airpath.ardupilot.patch_hunks import Hunk, code_of, insert, read_hunks, remove_all
from airpath.core.assets import asset
from airpath.core.errors import InputError, SetupError
from airpath.core.files import read_text

FORMAT = 1
_LIBRARY = "libraries/SITL"
_OWN_FOLDER = f"{_LIBRARY}/airpath"
_RECORD = f"{_OWN_FOLDER}/installed.json"
_AIRSPEED_SOURCE = "libraries/AP_HAL_SITL/sitl_airspeed.cpp"
_TREE_HEADER = """\
// What `airpath patch` found in this tree. Run it again after updating ArduPilot.
#pragma once

namespace airpath {{

// Whether SITL converts the model's airspeed from true to equivalent before the sensor sees it.
constexpr bool kSitlTakesTrueAirspeed = {};

// Airpath looks for this in a binary, so that it never flies another version's physics.
constexpr char kSourceMark[] = "{}";

}}  // namespace airpath
"""


@dataclass(frozen=True)
class Change:
    """One file's text before and after; None where it does not exist."""

    path: str
    before: str | None
    after: str | None

    @property
    def action(self) -> str:
        return "add" if self.before is None else "remove" if self.after is None else "change"

    def diff(self) -> str:
        before, after = ((text or "").splitlines(True) for text in (self.before, self.after))
        old = "/dev/null" if self.before is None else f"a/{self.path}"
        new = "/dev/null" if self.after is None else f"b/{self.path}"
        return "".join(unified_diff(before, after, old, new))


def plan_patch(tree: Path, revert: bool = False) -> list[Change]:
    """What installing or removing the plugin would change, or an error with every obstacle."""
    if not (tree / _LIBRARY / "SIM_Plane.h").is_file():
        raise InputError(f"{tree}: not an ArduPilot source tree: it has no {_LIBRARY}/SIM_Plane.h")
    hunks = [h for path in sorted(asset("patches").glob("*.patch")) for h in read_hunks(path)]
    copies = dict(_plugin_files(tree))
    targets = sorted({hunk.target for hunk in hunks})
    digests = sorted(map(_digest, [*copies.values(), *(hunk.text for hunk in hunks)]))
    old_copies, old_targets, old_digests = _read_record(tree)
    ours = {*digests, *old_digests}

    changes, problems = [], []
    for path in sorted({*copies, *old_copies, *targets, *old_targets}):
        before = _read(tree / path)
        try:
            if path in (*targets, *old_targets):
                wanted = [hunk for hunk in hunks if hunk.target == path and not revert]
                after = _with_hunks(before, wanted, ours)
            elif before is None or _digest(before) in ours:
                after = None if revert else copies.get(path)
            else:
                raise InputError("it has changes that Airpath did not make; move it away first")
            changes.append(Change(path, before, after))
        except InputError as error:
            problems.append(f"\n  {path}: {error}")
    if problems:
        raise InputError(f"{tree} was left as it is:{''.join(problems)}")
    record = {"format": FORMAT, "copies": sorted(copies), "patched": targets, "sha256": digests}
    record_text = None if revert else json.dumps(record, indent=2) + "\n"
    changes.append(Change(_RECORD, _read(tree / _RECORD), record_text))
    return [change for change in changes if change.before != change.after]


def apply_patch(tree: Path, changes: list[Change]) -> None:
    """Make every change, or none. Other files keep their times, so they are not rebuilt."""
    done: list[Change] = []
    try:
        for change in changes:
            done.append(change)
            _write(tree / change.path, change.after)
    except BaseException as error:
        for change in reversed(done):
            if _read(tree / change.path) != change.before:
                _write(tree / change.path, change.before)
        if isinstance(error, OSError):
            cause = f"cannot write {done[-1].path}: {error.strerror}"
            raise SetupError(f"{tree} was left as it is: {cause}") from None
        raise
    finally:
        with suppress(OSError):
            (tree / _OWN_FOLDER).rmdir()


def _with_hunks(source: str | None, hunks: list[Hunk], ours: set[str]) -> str | None:
    if source is None:
        if hunks:
            raise InputError("no such file")
        return None
    source, removed = remove_all(source)
    if any(_digest(text) not in ours for text in removed):
        raise InputError("the lines between Airpath's markers were edited; remove them first")
    missing = []
    for hunk in hunks:
        try:
            source = insert(source, hunk)
        except InputError as error:
            missing.append(str(error))
    if missing:
        raise InputError("; ".join(missing))
    return source


def _plugin_files(tree: Path) -> Iterator[tuple[str, str]]:
    plugin = asset("plugin")
    for path in _sources():
        yield f"{_LIBRARY}/{path.relative_to(plugin).as_posix()}", read_text(path)
    converts = "EAS2TAS" in code_of(_read(tree / _AIRSPEED_SOURCE) or "")
    yield f"{_OWN_FOLDER}/tree.h", _TREE_HEADER.format(str(converts).lower(), source_mark())


def _sources() -> list[Path]:
    """All but the Python package's interface."""
    plugin = asset("plugin")
    return sorted([*plugin.glob("SIM_Airpath.*"), *plugin.glob("airpath/*.h")])


def source_mark() -> str:
    """Text that a binary holds only if it was built from this very plugin."""
    return f"Airpath plugin {_digest(''.join(map(read_text, _sources())))[:16]}"


def _read_record(tree: Path) -> tuple[list[str], list[str], list[str]]:
    path = tree / _RECORD
    if not path.exists():
        return [], [], []
    try:
        record = json.loads(read_text(path))
        copies, patched, digests = (
            [str(item) for item in record[key]] for key in ("copies", "patched", "sha256")
        )
        inside = all(
            not Path(name).is_absolute() and ".." not in Path(name).parts
            for name in copies + patched
        )
        if record["format"] == FORMAT and inside:
            return copies, patched, digests
    except (ValueError, KeyError, TypeError):
        pass
    raise InputError(f"{path}: not a record that this version of Airpath wrote; remove it")


def _digest(text: str) -> str:
    return sha256(text.replace("\r\n", "\n").encode("latin-1")).hexdigest()


def _read(path: Path) -> str | None:
    # Latin-1 maps bytes to characters one to one, so ArduPilot's text comes back unchanged.
    return path.read_bytes().decode("latin-1") if path.is_file() else None


def _write(path: Path, text: str | None) -> None:
    if text is None:
        path.unlink(missing_ok=True)
        return
    path.parent.mkdir(exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        partial.write_bytes(text.encode("latin-1"))
        if path.exists():
            shutil.copymode(path, partial)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
