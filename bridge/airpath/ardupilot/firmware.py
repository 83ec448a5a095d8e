"""Finding a SITL binary, and what it supports."""

import hashlib
import json
import os
import re
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from airpath.core.errors import SetupError
from airpath.core.files import cache_dir, user_path, write_text

_FORMAT = 1
HOW_TO_GET_ARDUPILOT = "run `airpath sitl install`, or name a binary with --sitl or AIRPATH_SITL"


@dataclass(frozen=True)
class Firmware:
    path: Path
    sha256: str
    version: str | None
    has_native_plugin: bool
    takes_battery: bool
    """Whether the JSON link's `battery` reaches the firmware, as it does from 4.6.3."""
    airspeed_is_true: bool
    """Whether the link's `airspeed` is taken as true speed; if not, as equivalent."""


def find_binary(explicit: Path | str | None = None) -> Path | None:
    """The binary that was named, else the one in AIRPATH_SITL, else the newest installed."""
    named = explicit or os.environ.get("AIRPATH_SITL")
    if not named:
        installed = (cache_dir() / "sitl").glob("*/arduplane")
        return max(installed, key=_version_numbers, default=None)
    path = user_path(named).absolute()
    source = "" if explicit else " (from AIRPATH_SITL)"
    if not path.is_file():
        raise SetupError(f"no SITL binary at {path}{source}")
    if not os.access(path, os.X_OK):
        raise SetupError(f"the SITL binary {path}{source} is not executable; run chmod +x on it")
    return path


def _version_numbers(binary: Path) -> list[int]:
    return [int(part) for part in re.findall(r"\d+", binary.parent.name)]


def inspect_firmware(path: Path) -> Firmware:
    """What a binary is. It is run once to find out, and the answer is kept by its hash."""
    image = path.read_bytes()
    sha256 = hashlib.sha256(image).hexdigest()
    note = cache_dir() / "firmware" / f"{sha256}.json"
    with suppress(OSError, ValueError, KeyError, TypeError):
        known = json.loads(note.read_bytes())
        if known.pop("format") == _FORMAT:
            return Firmware(path, **known)

    from airpath.ardupilot.probe import probe

    version = re.search(rb"ArduPlane V[\w.-]+", image)
    firmware = Firmware(
        path,
        sha256,
        version[0].decode() if version else None,
        b"Airpath native plugin" in image,
        *probe(path),
    )
    facts = {key: value for key, value in asdict(firmware).items() if key != "path"}
    with suppress(OSError):  # A read-only cache only costs a second's probing each time.
        write_text(note, json.dumps({"format": _FORMAT, **facts}))
    return firmware
