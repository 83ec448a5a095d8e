"""One SITL process in a folder of its own, which never outlives Airpath."""

import ctypes
import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from airpath.ardupilot.link import LOOPBACK, POLL_S
from airpath.core.errors import AirpathError, FlightError, SetupError
from airpath.core.geo import Home

# A fixed date, 1 January 2026, is one of the things that make a flight repeat exactly.
_START_TIME = 1767225600
_PR_SET_PDEATHSIG = 1
# Left alone, these listen for TCP on every interface. Serial 3 and 4 are the simulated GPSs.
_UNUSED_SERIALS = (1, 2, 5, 6, 7, 8)
SILENCE_LIMIT_S = 8.0


class SitlProcess:
    def __init__(
        self,
        binary: Path,
        folder: Path,
        model: str,
        home: Home,
        defaults: str,
        mavlink_port: int,
        arguments: Sequence[str] = (),
    ) -> None:
        """`defaults` is a parameter file's text. MAVLink goes to `mavlink_port` on loopback."""
        self.binary, self.folder = binary, folder
        self.has_flown = False
        """Set by the owner once the link works: failures before that are set-up errors."""
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "defaults.parm").write_text(defaults, encoding="utf-8")
        self.console = folder / "console.txt"
        place = f"{home.lat_deg:.8f},{home.lon_deg:.8f},{home.alt_m:.2f},{home.heading_deg % 360:g}"
        command = [
            *(str(binary), "-w", "--model", model, "--home", place, "--defaults", "defaults.parm"),
            *("--speedup", "1000", "--start-time", str(_START_TIME)),
            # SITL insists on a port for radio input; 0 keeps it off the well-known one.
            *("--rc-in-port", "0"),
            *("--serial0", f"udpclient:{LOOPBACK}:{mavlink_port}"),
            *(word for port in _UNUSED_SERIALS for word in (f"--serial{port}", "none")),
            *arguments,
        ]
        # While SITL waits for physics it ignores SIGTERM, and it would outlive a killed parent.
        prctl = ctypes.CDLL(None).prctl if sys.platform == "linux" else None
        try:
            with self.console.open("wb") as console:
                self._process = subprocess.Popen(
                    command,
                    cwd=folder,
                    stdin=subprocess.DEVNULL,
                    stdout=console,
                    stderr=subprocess.STDOUT,
                    # Out of Ctrl-C's reach, but in this session: Linux shares a busy core out by
                    # session, and across two of them every frame waits for other programs.
                    process_group=0,
                    preexec_fn=prctl and (lambda: prctl(_PR_SET_PDEATHSIG, int(signal.SIGKILL))),
                )
        except OSError as error:
            raise SetupError(f"cannot run {binary}: {error.strerror}") from None
        self.pid = self._process.pid
        self._waiting: tuple[object, float] = (None, 0.0)

    def check(self, progress: object, waiting_for: str) -> None:
        """After each `POLL_S` of silence: raise if SITL has died or `progress` has long stalled."""
        status = self._process.poll()
        if status is not None:
            how = f"exited with status {status}"
            if status < 0:
                how = f"was killed by {signal.Signals(-status).name}"
            raise self._error(how)
        # Counting checks, not the clock, lets the whole machine be suspended and resumed.
        last, waited_s = self._waiting
        waited_s = POLL_S + (waited_s if progress == last else 0.0)
        self._waiting = (progress, waited_s)
        if waited_s > SILENCE_LIMIT_S:
            raise self._error(f"sent nothing for {SILENCE_LIMIT_S:g} s to {waiting_for}")

    def _error(self, what: str) -> AirpathError:
        with self.console.open("rb") as console:
            console.seek(max(0, self.console.stat().st_size - 2000))
            lines = console.read().decode(errors="replace").strip().splitlines()[-6:]
        said = "".join(f"\n  {line}" for line in lines)
        kind = FlightError if self.has_flown else SetupError
        return kind(f"SITL ({self.binary}) {what}" + (f". Its last output:{said}" if said else ""))

    def stop(self) -> None:
        if self._process.returncode is None:
            os.killpg(self.pid, signal.SIGKILL)
            self._process.wait()
