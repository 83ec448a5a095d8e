"""Workers on a Dask cluster, which need Airpath installed and share no disk with the driver."""

import hashlib
import logging
import socket
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from queue import Empty, SimpleQueue
from tempfile import NamedTemporaryFile
from uuid import uuid4

from distributed import CancelledError, Client, Future, KilledWorker, get_client, get_worker

from airpath.ardupilot.firmware import Firmware
from airpath.campaign.job import Job, JobResult
from airpath.campaign.local import POLL_S, WorkerProcess
from airpath.campaign.plan import versions
from airpath.core.errors import SetupError

_CONNECT_LIMIT_S = 10
_ASK_EVERY_S = 2.0


class ClusterPool:
    """Dask gives a lost worker's case to another by itself."""

    def __init__(self, address: str, most: int | None, firmware: Iterable[Firmware]) -> None:
        # We say what went wrong, once. Dask would add its tracebacks.
        logging.getLogger("distributed").setLevel(logging.CRITICAL + 1)
        try:
            self._client = Client(address, timeout=_CONNECT_LIMIT_S, set_as_default=False)
        except (OSError, ValueError, RuntimeError) as error:
            raise SetupError(f"no Dask scheduler answers at {address}: {error}") from None
        self._address, self._most = address, most
        self._images = {binary.sha256: binary.path.read_bytes() for binary in firmware}
        self._flying: dict[Future[JobResult | None], tuple[int, Job]] = {}
        self._done: SimpleQueue[Future[JobResult | None]] = SimpleQueue()
        self._threads, self._counted_at = 0, -_ASK_EVERY_S

    def slots(self) -> int:
        """Workers may come and go."""
        if time.monotonic() > self._counted_at + _ASK_EVERY_S:
            if self._client.status != "running":
                raise self._lost()
            try:
                self._threads = sum(self._client.nthreads().values())
            except OSError:
                raise self._lost() from None
            self._counted_at = time.monotonic()
        return min(self._threads, self._most or self._threads)

    def start(self, number: int, job: Job, image: bytes | None = None) -> None:
        # Wrapped, since Dask takes a dataclass apart in search of futures.
        task = _Task(job, image)
        future = self._client.submit(task, key=task.key)
        self._flying[future] = (number, job)
        future.add_done_callback(self._done.put)

    def finished(self) -> Iterator[tuple[int, JobResult]]:
        try:
            future = self._done.get(timeout=POLL_S)
        except Empty:
            return
        try:
            # With a limit, because its worker may have died since, and another must fly it again.
            flown = future.result(timeout=_CONNECT_LIMIT_S)
        except TimeoutError:
            self._done.put(future)
            return
        except KilledWorker:
            flown = JobResult("error", "several Dask workers were lost while flying this case")
        except CancelledError:
            raise self._lost() from None
        except SetupError:
            raise
        except Exception as error:
            raise SetupError(f"a Dask worker could not run Airpath: {error!r}") from None
        number, job = self._flying.pop(future)
        future.release()
        if flown is None:
            self.start(number, job, self._images[job.firmware.sha256] if job.firmware else None)
        else:
            yield number, flown

    def close(self) -> None:
        self._client.close(timeout=_CONNECT_LIMIT_S)

    def _lost(self) -> SetupError:
        return SetupError(f"lost the Dask scheduler at {self._address}; run this again to resume")


class _Task:
    """One case on a Dask worker, flown in a child process so that each thread has a core."""

    def __init__(self, job: Job, image: bytes | None) -> None:
        self._job, self._image = job, image
        self.key = f"airpath-case-{uuid4().hex}"

    def __call__(self) -> JobResult | None:
        """None asks for the job again, with its firmware."""
        job = self._job
        for name, here in versions().items():
            if here != job.versions[name]:
                raise SetupError(
                    f"the worker on {socket.gethostname()} has {name} {here} and the driver has "
                    f"{job.versions[name]}; flights repeat only with the same versions"
                )
        folder = Path(get_worker().local_directory)
        if job.firmware:
            if (binary := self._find(job.firmware, folder)) is None:
                return None
            job = replace(job, firmware=replace(job.firmware, path=binary))
        with closing(WorkerProcess(folder)) as worker:
            worker.start(job)
            while not worker.link.poll(_ASK_EVERY_S):
                if not self._is_wanted():
                    return None
            return worker.answer()

    def _is_wanted(self) -> bool:
        """Dask cannot stop a running task, but its scheduler forgets one whose driver has gone."""
        address = get_worker().address
        return self.key in get_client().processing([address])[address]

    def _find(self, firmware: Firmware, folder: Path) -> Path | None:
        copy = folder / f"arduplane-{firmware.sha256}"
        if self._image is not None and not copy.exists():
            with NamedTemporaryFile(dir=folder, delete=False) as file:
                file.write(self._image)
            Path(file.name).chmod(0o700)
            Path(file.name).replace(copy)
        if copy.exists():
            return copy
        with suppress(OSError):
            if hashlib.sha256(firmware.path.read_bytes()).hexdigest() == firmware.sha256:
                return firmware.path
        return None
