"""Downloading ArduPilot's official SITL binary.

ArduPilot publishes no checksums. The binary is checked against the `git-version.txt` beside it,
which catches a mix-up or a broken transfer; only a SHA-256 from the user can catch tampering.
"""

import hashlib
import json
import platform
import re
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path

from airpath.core.download import NotOnServer, Progress, download
from airpath.core.errors import InputError, SetupError
from airpath.core.files import cache_dir, read_text

OFFICIAL_SERVER = "https://firmware.ardupilot.org"
MAX_DOWNLOAD_BYTES = 128 * 2**20

_BINARY, _RECORD = "arduplane", "install.json"
_BOARDS = {
    "x86_64": "SITL_x86_64_linux_gnu",
    "armv7l": "SITL_arm_linux_gnueabihf",
    "armv8l": "SITL_arm_linux_gnueabihf",
}


@dataclass(frozen=True)
class Installed:
    version: str
    commit: str
    sha256: str
    url: str

    @property
    def path(self) -> Path:
        return _folder(self.version) / _BINARY


def install(
    version: str,
    sha256: str | None = None,
    server: str | None = None,
    progress: Progress | None = None,
) -> Installed:
    """Put a stable Plane release in the cache, whole or not at all, unless it is there already."""
    if not re.fullmatch(r"[0-9]{1,3}(\.[0-9]{1,3}){2}", version):
        raise InputError(f"{version}: not a release number such as 4.6.3")
    if sha256 and not re.fullmatch(r"[0-9a-fA-F]{64}", sha256):
        raise InputError(f"{sha256}: a SHA-256 is 64 hexadecimal digits")
    if _folder(version).exists():
        installed = _already_installed(version)
        _check_hash(installed, sha256)
        return installed
    base = f"{(server or OFFICIAL_SERVER).rstrip('/')}/Plane/stable-{version}/{_board()}"
    commit = _announced_commit(f"{base}/git-version.txt", version)
    url = f"{base}/{_BINARY}"
    binary = _download(url, progress)
    banner = f"ArduPlane V{version} ({commit[:7]}"
    if not binary.startswith(b"\x7fELF") or banner.encode() not in binary:
        raise SetupError(f"{url} is not the build of {commit[:8]} that git-version.txt announces")
    installed = Installed(version, commit, hashlib.sha256(binary).hexdigest(), url)
    _check_hash(installed, sha256)
    _store(installed, binary)
    return installed


def _folder(version: str) -> Path:
    return cache_dir() / "sitl" / version


def _board() -> str:
    system, machine = platform.system(), platform.machine()
    if system != "Linux" or machine not in _BOARDS:
        raise SetupError(
            f"ArduPilot publishes no SITL binary for {system} on {machine}. Use the container "
            "(`make fly` in Airpath's checkout, with Docker or Podman running), or name a binary "
            "of your own with --sitl"
        )
    return _BOARDS[machine]


def _already_installed(version: str) -> Installed:
    folder = _folder(version)
    try:
        record = json.loads(read_text(folder / _RECORD))
        installed = Installed(version, record["commit"], record["sha256"], record["url"])
        if hashlib.sha256(installed.path.read_bytes()).hexdigest() == installed.sha256:
            return installed
    except (OSError, ValueError, KeyError, TypeError):
        pass
    raise SetupError(f"{folder} is not as it was installed; remove it to download {version} again")


def _announced_commit(url: str, version: str) -> str:
    text = _download(url).decode(errors="replace")
    commit = re.match(r"commit ([0-9a-f]{40})", text)
    announced = re.search(r"^APMVERSION: ArduPlane V(\S+)", text, re.MULTILINE)
    if not commit or not announced:
        raise SetupError(f"{url} does not name a commit and a version of ArduPlane")
    if announced[1] != version:
        raise SetupError(f"{url} announces ArduPlane {announced[1]}, not {version}")
    return commit[1]


def _check_hash(installed: Installed, expected: str | None) -> None:
    if expected and installed.sha256 != expected.lower():
        raise SetupError(
            f"the SHA-256 of ArduPlane {installed.version} is {installed.sha256}, not the expected "
            f"{expected}; nothing was changed"
        )


def _store(installed: Installed, binary: bytes) -> None:
    folder = installed.path.parent
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cache_dir(), prefix=".download-") as scratch:
        staged = Path(scratch, installed.version)
        staged.mkdir()
        (staged / _RECORD).write_text(json.dumps({"format": 1, **asdict(installed)}, indent=2))
        (staged / _BINARY).write_bytes(binary)
        (staged / _BINARY).chmod(0o755)
        staged.rename(folder)


def _download(url: str, progress: Progress | None = None) -> bytes:
    if_offline = "fetch the binary on another and name it with --sitl or AIRPATH_SITL"
    try:
        return download(url, MAX_DOWNLOAD_BYTES, if_offline, progress)
    except NotOnServer as error:
        raise SetupError(f"{error}; is there such a release?") from None
