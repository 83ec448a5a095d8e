"""What `make fly`, `make check` and `make live` run: picks the container, the host's ArduPilot or
the built-in pilot, and says which.

This runs before anything is installed, so it keeps to the standard library of Python 3.9. Its
settings are make's variables, which arrive in the environment; docs/install.md lists them.
"""

from __future__ import annotations

import os
import subprocess
import sys
from pathlib import Path
from typing import NoReturn

from container import CHECKOUT, Engine, find_engine

WAYS = ("container", "host", "builtin")
BIN = CHECKOUT / ".venv" / "bin"


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def refuse(cause: str) -> NoReturn:
    say(f"error: {cause}")
    sys.exit(2)


def built_engine(required: bool) -> Engine | None:
    """An engine that holds an up-to-date image."""
    engine = find_engine()
    if engine is None:
        problem = "no Docker or Podman engine answers"
    else:
        say(f"Building the image with {engine.program}; only the first build takes minutes.")
        if engine.build():
            return engine
        problem = f"{engine.program} could not build the image"
    if required:
        refuse(problem)
    say(f"Not using the container: {problem}.")
    return None


def run_on_host(command: str, arguments: list[str], way: str) -> NoReturn:
    if subprocess.call(["make", "-C", str(CHECKOUT), "install"]) != 0:
        refuse("could not install Airpath; the cause is above")
    if way == "builtin":
        say("Flying with the built-in pilot on this machine.")
    else:
        say("Flying on this machine, with its ArduPilot" + ("." if way else " if it has one."))
    # Without a forced way, `airpath` itself finds the binary or announces the built-in pilot.
    autopilot = {"host": "ardupilot", "builtin": "builtin"}.get(way)
    forced = ["--autopilot", autopilot] if autopilot and command != "live" else []
    os.execv(BIN / "airpath", ["airpath", command, *forced, *arguments])


def main(command: str, *words: str) -> int:
    arguments = list(words)
    way = os.environ.get("WITH", "")
    sitl = os.environ.get("AIRPATH_SITL")
    if way not in ("", *WAYS):
        refuse(f"WITH={way} is not one of {', '.join(WAYS)}")
    if way == "builtin" and command == "live":
        refuse("a ground station needs ArduPilot; the built-in pilot speaks no MAVLink")
    if sitl and way != "builtin" and not Path(sitl).is_file():
        refuse(f"{sitl}: no such SITL binary")
    if command == "image":
        built_engine(required=True)
        return 0
    # A binary that the user names was built for this machine, which may not be the image's Linux.
    if way == "container" or not (way or sitl):
        engine = built_engine(required=bool(way))
        if engine is not None:
            say(f"Flying in the container ({engine.program}).")
            return engine.run(command, arguments)
    run_on_host(command, arguments, way)


if __name__ == "__main__":
    try:
        sys.exit(main(*sys.argv[1:]))
    except OSError as error:
        refuse(str(error))
    except KeyboardInterrupt:
        sys.exit(130)
