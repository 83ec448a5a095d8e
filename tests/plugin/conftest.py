import fcntl
import os
import subprocess
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from airpath.aircraft import DEFAULT_AIRCRAFT, load_aircraft, resolve
from airpath.ardupilot.export_native import format_model, native_model
from airpath.core.assets import asset
from airpath.core.compiler import system_compiler
from airpath.params import default_wiring_params, wire
from airpath.wind import WindSpec

# ArduPilot's language level, and those of its flags that change or refuse code.
FLAGS = (
    "-std=gnu++11 -fno-exceptions -fsingle-precision-constant -Wall -Wextra -Werror -Wfloat-equal "
    "-Wshadow -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS"
)


class Plugin:
    """An aircraft in Python, and its exported keys, which a test may edit before a run."""

    def __init__(self, program, path, model, wind, seed):
        self.program, self.path, self.model = program, path, model
        self.wiring = wire(default_wiring_params(model.actuators()), model.actuators())
        self.export = lambda: native_model(model, self.wiring, wind, seed)
        self.keys = self.export()

    def start(self, job="battery", rows=(), text=None):
        self.path.write_bytes((format_model(self.keys) if text is None else text).encode())
        return subprocess.run(
            [self.program, self.path, job],
            input="".join(" ".join(map(str, row)) + "\n" for row in rows),
            capture_output=True,
            cwd=self.path.parent,
            text=True,
            errors="replace",
            # The leak checker needs ptrace, which many containers forbid.
            env={**os.environ, "ASAN_OPTIONS": "detect_leaks=0"},
        )

    def run(self, job, rows, kind=float):
        done = self.start(job, rows)
        assert done.returncode == 0, done.stderr
        return np.array([list(map(kind, line.split())) for line in done.stdout.splitlines()], kind)


@pytest.fixture(scope="session")
def plugin(tmp_path_factory):
    folder, source = tmp_path_factory.mktemp("plugin"), Path(__file__).with_name("harness.cpp")
    # Compiled once, for every process that pytest-xdist starts.
    shared = tmp_path_factory.getbasetemp()
    program = (shared.parent if "PYTEST_XDIST_WORKER" in os.environ else shared) / "harness"
    with program.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not program.exists():
            compiler = system_compiler()
            assert compiler, "the plugin's tests need a C++ compiler"
            command = [*compiler, *FLAGS.split(), "-I", asset("plugin"), source, "-o", program]
            subprocess.run(command, check=True)
    resolved = cache(lambda name, changes: resolve(load_aircraft(name, dict(changes))))

    def make(name=DEFAULT_AIRCRAFT, changes=None, wind=None, seed=0):
        model = resolved(name, tuple((changes or {}).items()))
        return Plugin(program, folder / "aircraft.json", model, wind or WindSpec(), seed)

    return make
