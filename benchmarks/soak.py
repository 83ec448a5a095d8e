"""Varied flights with real ArduPilot, each flown twice. Linux only.

python benchmarks/soak.py 0-299 --sitl NATIVE_463 --sitl48 NATIVE_48 [--seed 1] [--keep FOLDER]

A pair is faulty if a flight hangs, raises, is refused, ends in `error`, leaves a process, thread or
open file behind, or differs from its twin in its result or in any byte of truth.csv. A crash of the
aircraft is no fault. Each flight has a process of its own, forked after the imports.
"""

import argparse
import ctypes
import faulthandler
import json
import os
import pickle
import shutil
import sys
import threading
import traceback
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from hashlib import sha256
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from soak_cases import Table, make_case

from airpath import AirpathError, Flight, FlightError, Result, fly
from airpath.core.plain import plain
from airpath.run.record import FAILURE_SAID, read_record

HANG_S = 300
_MAY_DIFFER = ("wall_time_s", "run_dir", "warnings")
_PR_SET_CHILD_SUBREAPER = 36


class Fault(Exception):
    pass


def forked(work: Callable[..., Any], *arguments: Any) -> Any:
    reader, writer = os.pipe()
    if not (pid := os.fork()):
        try:
            faulthandler.dump_traceback_later(HANG_S, exit=True)
            warnings.simplefilter("error", RuntimeWarning)
            try:
                answer = work(*arguments)
            except Fault as fault:
                answer = fault
            except AirpathError as error:
                answer = Fault(f"refused: {error}")
            except Exception:
                answer = Fault(f"traceback: {traceback.format_exc()}")
            with os.fdopen(writer, "wb") as pipe:
                pickle.dump(answer, pipe)
        finally:
            os._exit(0)
    os.close(writer)
    with os.fdopen(reader, "rb") as pipe:
        sent = pipe.read()
    status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    answer = pickle.loads(sent) if sent else Fault(f"hung or died: status {status}")
    if isinstance(answer, Fault):
        raise answer
    return answer


def open_files() -> int:
    return len([*Path("/proc/self/fd").iterdir()])


def fly_in_a_script(**options: Any) -> Result:
    """The same flight as `fly`'s, without the prediction that its warnings come from."""
    flight = Flight(**options)
    with suppress(FlightError), flight:
        flight.fly_mission()
    return flight.result


def fly_once(how: Callable[..., Result], scenario: Table, sitl: Path, out: Path) -> Table:
    # Orphans then become this process's children, and are seen below.
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1)
    files = open_files()
    result = how(sitl=sitl, out=out, report=False, **scenario)
    with suppress(ChildProcessError):
        os.waitpid(-1, os.WNOHANG)
        raise Fault("left a process")
    if threading.active_count() > 1 or open_files() > files:
        raise Fault("left a thread or an open file")
    truth = (out / "truth.csv").read_bytes()
    header, *rows = truth.splitlines()
    column = header.split(b",").index(b"phase")
    phases = [row.split(b",")[column] for row in rows]
    said = [message.text for message in read_record(out).messages]
    return {key: value for key, value in plain(result).items() if key not in _MAY_DIFFER} | {
        "truth": sha256(truth).hexdigest(),
        "said": said,
        "transitions": sum(pair == (b"transition", b"cruise") for pair in pairwise(phases)),
        "struck": sum(text.startswith(FAILURE_SAID) for text in said),
    }


def fly_pair(number: int, options: argparse.Namespace, folder: Path) -> Table:
    line: Table = {"case": number}
    try:
        words, on_48, scenario = forked(make_case, options.seed, number, folder)
        (folder / "scenario.json").write_text(json.dumps(scenario, indent=1))
        line["what"] = words
        sitl = options.sitl48 if on_48 else options.sitl
        first = forked(fly_once, fly, scenario, sitl, folder / "first")
        twin = forked(fly_once, fly_in_a_script, scenario, sitl, folder / "twin")
        kept = ("outcome", "detail", "sim_time_s", "transitions", "struck", "fingerprint")
        line |= {key: first[key] for key in kept}
        if differing := [key for key in first if first[key] != twin[key]]:
            raise Fault(f"differs from its twin in {', '.join(differing)}")
        if first["outcome"] == "error":
            raise Fault("ended in an error")
    except Fault as fault:
        line["fault"] = str(fault)
    return line


def totals(lines: list[Table]) -> Iterator[str]:
    flown = [line for line in lines if "outcome" in line]
    yield f"{len(lines)} pairs, {sum('fault' in line for line in lines)} faulty. One of each pair:"
    yield f"{sum(line['sim_time_s'] for line in flown) / 3600:.2f} simulated hours"
    for key, name in (("transitions", "forward transitions"), ("struck", "failures struck")):
        yield f"{sum(line[key] for line in flown)} {name}"
    for name, words in {
        "with a failure": (line["outcome"] for line in flown if line["struck"]),
        "with none": (line["outcome"] for line in flown if not line["struck"]),
        "covered": (word for line in flown for word in line["what"]),
    }.items():
        yield f"{name}: " + ", ".join(f"{n} {word}" for word, n in Counter(words).most_common())


def numbers(text: str) -> list[int]:
    """As "0-99,140"."""
    spans = (part.split("-") for part in text.split(","))
    return [number for span in spans for number in range(int(span[0]), int(span[-1]) + 1)]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("cases", type=numbers, help="such as 0-299 or 7,12")
    parser.add_argument("--sitl", type=Path, required=True, help="Plane 4.6, with the plugin")
    parser.add_argument("--sitl48", type=Path, required=True, help="Plane 4.8, with the plugin")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="keep the pairs that are faulty or do not land")
    options, lines = parser.parse_args(), []
    with TemporaryDirectory() as scratch:
        # So that no flight pays for the imports.
        make_case(0, 0, Path(scratch))
        for sitl, physics in ((options.sitl, "native"), (options.sitl48, "jsbsim")):
            fly(
                sitl=sitl, physics=physics, time_limit_s=1, out=Path(scratch, physics), report=False
            )
        for number in options.cases:
            (folder := (options.keep or Path(scratch)) / str(number)).mkdir(parents=True)
            lines.append(line := fly_pair(number, options, folder))
            print(json.dumps(line), flush=True)
            if not options.keep or ("fault" not in line and line["outcome"] == "landed"):
                shutil.rmtree(folder)
    print(*totals(lines), sep="\n", file=sys.stderr)
    sys.exit(any("fault" in line for line in lines))


if __name__ == "__main__":
    main()
