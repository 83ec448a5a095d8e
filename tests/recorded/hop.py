"""A hop that real ArduPilot flew, to fly again without it. To record it anew:

AIRPATH_SITL=path/to/arduplane python tests/recorded/hop.py
"""

import json
import lzma
import shlex
import sys
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import airpath
from airpath.ardupilot.firmware import Firmware, find_binary, inspect_firmware

RECORDING = Path(__file__).with_name("hop.jsonl.xz")


def recorded():
    """The header, and the `[frame, kind, value]` entries."""
    header, *entries = map(json.loads, lzma.decompress(RECORDING.read_bytes()).splitlines())
    return header, entries


def fly(folder, facts, *words, landing_lat_deg=47, **options):
    """Fly the hop with `stand_in.py WORDS` in SITL's place."""
    binary, mission = folder / "arduplane", folder / "hop.waypoints"
    command = shlex.join(map(str, [sys.executable, RECORDING.with_name("stand_in.py"), *words]))
    binary.write_text(f'#!/bin/sh\nexec {command} "$@"\n')
    binary.chmod(0o755)
    mission.write_text(
        "QGC WPL 110\n0 1 0 16 0 0 0 0 47 8 400 1\n"
        f"1 0 3 84 0 0 0 0 0 0 3 1\n2 0 3 85 0 0 0 0 {landing_lat_deg} 8 0 1\n"
    )
    # The stand-in cannot be probed, so it is taken for the firmware that it stands in for.
    firmware = Firmware(**facts | {"path": binary})
    with patch("airpath.flight.backends.choose.inspect_firmware", return_value=firmware):
        where = {"sitl": binary, "out": folder / "run", "report": False}
        return airpath.fly(aircraft="quadplane", mission=mission, **where, **options)


def record():
    binary = find_binary()
    facts = asdict(inspect_firmware(binary)) | {"path": None}
    with TemporaryDirectory() as name:
        lines = Path(name, "hop.jsonl")
        lines.touch()
        result = fly(Path(name), facts, "record", lines, binary)
        assert result.passed, result.detail
        header = {"firmware": facts, "sim_time_s": result.sim_time_s, "metrics": result.metrics}
        whole = lines.read_text().rpartition("\n")[0]
        RECORDING.write_bytes(lzma.compress(f"{json.dumps(header)}\n{whole}\n".encode()))
    print(f"{result.sim_time_s:g} s of {result.firmware}, {RECORDING.stat().st_size:,} bytes")


if __name__ == "__main__":
    record()
