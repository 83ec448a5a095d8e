"""The size of a 90-minute flight's report, and how long Chromium takes to open it.

The flight is synthesised from a flown one, by repeating its time in the air. Each repeat runs at
its own pace, so that no two compress as one.

Usage: python benchmarks/view.py RUN
"""

import json
import os
import shutil
import sys
import time
from contextlib import closing
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np

from airpath.report.flight import write_flight_report
from airpath.run.truth import TICK_HZ, read_truth

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from browser import DRAWN, Browser

LENGTH_S = 90 * 60
TRIES = 3


def synthesise(run: Path, folder: Path) -> None:
    shutil.copytree(run, folder, ignore=shutil.ignore_patterns("*.BIN", "*.html", "truth.csv"))
    truth, record = read_truth(run / "truth.csv"), json.loads((run / "run.json").read_text())
    flown_s = truth["time_s"][truth.pop("phase") != "ground"]
    paces, repeats, said = np.random.default_rng(0), [], []
    while (rows := sum(map(len, repeats))) < LENGTH_S * TICK_HZ:
        pace = paces.uniform(0.9, 1.1)
        repeats.append(np.arange(flown_s[0], flown_s[-1], pace / TICK_HZ))
        said += [
            one | {"time_s": rows / TICK_HZ + (one["time_s"] - flown_s[0]) / pace}
            for one in record["messages"]
            if flown_s[0] <= one["time_s"] <= flown_s[-1]
        ]
    source_s = np.concatenate(repeats)[: LENGTH_S * TICK_HZ]
    long = {name: np.interp(source_s, truth["time_s"], values) for name, values in truth.items()}
    long["time_s"] = np.arange(len(source_s)) / TICK_HZ
    table = np.transpose(list(long.values()))
    np.savetxt(folder / "truth.csv", table, "%.6g", ",", header=",".join(long), comments="")
    record |= {"sim_time_s": LENGTH_S, "messages": [m for m in said if m["time_s"] < LENGTH_S]}
    (folder / "run.json").write_text(json.dumps(record))


def opening(page: Path, profile: Path) -> tuple[float, float]:
    """Seconds on the clock and of all the browser's processor time, until view and plots show."""

    def processor_s() -> float:
        processes = browser.call("SystemInfo.getProcessInfo")["processInfo"]
        return sum(process["cpuTime"] for process in processes)

    with closing(Browser(profile)) as browser:
        time.sleep(3)  # Chromium's own start is not the page's.
        started_s, used_s = time.monotonic(), processor_s()
        browser.open(page.as_uri(), 1366, 768)
        browser.js(DRAWN)
        assert browser.js("airpathView.scene && document.querySelector('.js-line') != null")
        return time.monotonic() - started_s, processor_s() - used_s


def main(run: Path) -> None:
    with TemporaryDirectory() as name:
        synthesise(run, folder := Path(name, "long"))
        started_s = time.process_time()
        page = write_flight_report(folder)
        writing_s = time.process_time() - started_s
        print(f"{page.stat().st_size / 1e6:.1f} MB, written in {writing_s:.1f} s of processor time")
        tries = [opening(page, Path(name, f"profile{number}")) for number in range(TRIES)]
    clock_s, processor_s = map(median, zip(*tries, strict=True))
    print(f"opens in {clock_s:.1f} s, using {processor_s:.1f} s of processor time")
    print(f"load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
