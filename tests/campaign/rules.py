"""A rule in place of the flights."""

import csv
from hashlib import sha256

from airpath.campaign.job import JobResult

PLAIN = "seeds = 8\nscenario.params = ['own.parm']\n"


class RulePool:
    """Three at a time, the last started finishing first."""

    def __init__(self):
        self.rule = lambda number, scenario: landed(0.1)
        self.started, self.jobs, self._flying = [], {}, []

    def slots(self):
        return 3

    def start(self, number, job):
        self.started.append(number)
        self.jobs[number] = job
        self._flying.append((number, job))

    def finished(self):
        number, job = self._flying.pop()
        yield number, self.rule(number, job.scenario)

    def close(self):
        self._flying.clear()


def landed(miss_m):
    result = {
        "passed": miss_m <= 1,
        "unmet": [] if miss_m <= 1 else ["landing_error_m"],
        "margins": {"landing_error_m": 1 - miss_m},
        "fingerprint": sha256(repr(miss_m).encode()).hexdigest(),
        "metrics": {"landing_error_m": miss_m, "landing_north_m": miss_m, "landing_east_m": 0},
    }
    return JobResult("landed", "", result, {"run.json": b"{}", "inputs/own.parm": b"A 1"})


def rows_of(result):
    return list(csv.DictReader(result.csv.read_text("utf-8-sig").splitlines()))
