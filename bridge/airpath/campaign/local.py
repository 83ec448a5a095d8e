"""Worker processes on this machine. A flight that takes its process down takes nothing else."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from multiprocessing import Pipe
from multiprocessing.connection import wait
from pathlib import Path
from tempfile import TemporaryFile, mkdtemp

from airpath.campaign.job import Job, JobResult
from airpath.core.errors import SetupError

POLL_S = 0.5
MAX_WORKERS = 1024
_START = "from airpath.campaign.worker import main; main()"


class WorkerProcess:
    """The owner's end of a worker process."""

    def __init__(self, scratch: Path) -> None:
        self._scratch = mkdtemp(prefix="airpath-", dir=scratch)
        self._errors = TemporaryFile(dir=scratch)  # noqa: SIM115
        self.link, theirs = Pipe()
        with theirs:
            self._process = subprocess.Popen(
                # -P, since a script called random.py in the user's folder must not be imported.
                [sys.executable, "-P", "-c", _START, str(theirs.fileno()), self._scratch],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=self._errors,
                pass_fds=[theirs.fileno()],
                # Ctrl-C is for the owner, or an interrupted flight could pass for a result.
                start_new_session=True,
            )

    def start(self, job: Job) -> None:
        with suppress(ConnectionError):  # `answer` will say that it died.
            self.link.send(job)

    def answer(self) -> JobResult:
        try:
            answer: JobResult | OSError = self.link.recv()
        except (EOFError, OSError):
            status = self._process.wait()
            self._errors.seek(0)
            said = self._errors.read().decode(errors="replace").strip().splitlines()[-1:]
            how = f"signal {-status}" if status < 0 else f"status {status}"
            return JobResult("error", ": ".join([f"the worker process ended with {how}", *said]))
        if isinstance(answer, OSError):
            raise SetupError(f"a worker could not go on: {answer}")
        return answer

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def dismiss(self) -> None:
        assert self._process.stdin
        self._process.stdin.close()

    def close(self) -> None:
        self.dismiss()
        self._process.wait()
        self.link.close()
        self._errors.close()
        shutil.rmtree(self._scratch, ignore_errors=True)


class LocalPool:
    def __init__(self, workers: int | None, scratch: Path) -> None:
        cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
        self._size, self._scratch = workers or cores or 1, scratch
        self._idle: list[WorkerProcess] = []
        self._busy: dict[WorkerProcess, int] = {}

    def slots(self) -> int:
        return self._size

    def start(self, number: int, job: Job) -> None:
        if self._idle and not self._idle[-1].alive:
            self._idle.pop().close()
            return self.start(number, job)
        worker = self._idle.pop() if self._idle else WorkerProcess(self._scratch)
        self._busy[worker] = number
        return worker.start(job)

    def finished(self) -> Iterator[tuple[int, JobResult]]:
        ready = wait([worker.link for worker in self._busy], POLL_S)
        for worker in [worker for worker in self._busy if worker.link in ready]:
            flown = worker.answer()
            self._idle.append(worker)
            yield self._busy.pop(worker), flown

    def close(self) -> None:
        workers = {*self._idle, *self._busy}
        for worker in workers:
            worker.dismiss()
        for worker in workers:
            worker.close()
