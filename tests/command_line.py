"""Runs `airpath` in a process of its own, forked from one that has already imported Airpath.

Importing takes longer than most commands do. The manual's examples still start afresh.
"""

import multiprocessing
import os
import sys
from pathlib import Path
from subprocess import CompletedProcess
from tempfile import TemporaryDirectory

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(
    [
        *("airpath.cli.main", "airpath.flight.fly", "airpath.predict.mission", "airpath.design"),
        *("airpath.calibration.calibrate", "airpath.campaign.run", "airpath.report.flight"),
        *("pymavlink.dialects.v20.ardupilotmega", "scipy.signal", "scipy.stats"),
    ]
)


def _main(words, folder, environment, outputs):
    from airpath.cli.main import main

    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    for number, path in enumerate(outputs, start=1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT), number)
    sys.argv = ["airpath", *words]
    main()


def run_airpath(words, folder):
    with TemporaryDirectory() as scratch:
        outputs = Path(scratch, "out"), Path(scratch, "err")
        process = _CONTEXT.Process(target=_main, args=(words, folder, dict(os.environ), outputs))
        process.start()
        process.join()
        return CompletedProcess(words, process.exitcode, *(path.read_text() for path in outputs))
