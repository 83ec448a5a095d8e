"""Building Airpath's image, and running a command in it on the user's own files."""

from __future__ import annotations

import os
import shlex
import shutil
import signal
import subprocess
import sys
import uuid
from dataclasses import dataclass
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
IMAGE = "localhost/airpath"
PLATFORM = "--platform=linux/amd64"
LOCAL_BINARY = "docker/local/arduplane"
BUILD_ARGUMENTS = ("BASE_IMAGE", "SITL_VERSION", "SITL_SHA256", "SITL_SERVER")
GROUND_STATION_PORT = "5760"
ANSWER_TIMEOUT_S = 15

# Mounting one of these would hide the image's own.
SYSTEM_FOLDERS = {
    Path("/", name) for name in ("", "bin", "dev", "etc", "lib", "usr", "usr/local", "var")
}


@dataclass(frozen=True)
class Engine:
    program: str
    is_podman: bool
    is_rootless: bool

    def build(self) -> bool:
        settings = {name: os.environ[name] for name in BUILD_ARGUMENTS if os.environ.get(name)}
        if sitl := os.environ.get("AIRPATH_SITL"):
            # A build sees only what is inside the checkout.
            copy = CHECKOUT / LOCAL_BINARY
            copy.parent.mkdir(exist_ok=True)
            copy.write_bytes(Path(sitl).read_bytes())
            settings["SITL_BINARY"] = LOCAL_BINARY
        words = [self.program, "build", PLATFORM, f"--tag={IMAGE}", "--file=docker/Dockerfile"]
        words += [f"--build-arg={name}={value}" for name, value in settings.items()]
        words += [*_flags("BUILD_FLAGS"), "."]
        return subprocess.call(words, cwd=CHECKOUT, stdout=sys.stderr) == 0

    def run(self, command: str, arguments: list[str]) -> int:
        name = f"airpath-{uuid.uuid4().hex[:12]}"
        words = [self.program, "run", "--rm", f"--name={name}", PLATFORM, *self._user()]
        words += ["--cap-drop=all", "--security-opt=label=disable", f"--workdir={Path.cwd()}"]
        words += [f"--volume={path}:{path}:{mode}" for path, mode in _mounts(arguments).items()]
        if command == "live":
            port = _option(arguments, "--port") or GROUND_STATION_PORT
            address = _option(arguments, "--address") or "127.0.0.1"
            words.append(f"--publish={address}:{port}:{port}")
            # The engine delivers a published port to the container's outer interface.
            arguments = [*arguments, "--address", "0.0.0.0"]
            print(f"Publishing the ground station's port at {address}:{port}.", file=sys.stderr)
        else:
            words.append("--network=none")
        if sys.stdin.isatty() and sys.stdout.isatty():
            words += ["--interactive", "--tty"]
        try:
            return _wait_for([*words, *_flags("RUN_FLAGS"), IMAGE, command, *arguments])
        finally:
            subprocess.run([self.program, "rm", "--force", name], capture_output=True)

    def _user(self) -> list[str]:
        """Whoever inside the container writes files that the user owns outside."""
        user = f"--user={os.getuid()}:{os.getgid()}"
        if not self.is_rootless:
            return [user]
        return [user, "--userns=keep-id"] if self.is_podman else ["--user=0:0"]


def find_engine() -> Engine | None:
    """The first engine that answers. A client without its daemon does not."""
    chosen = os.environ.get("ENGINE")
    for program in filter(shutil.which, [chosen] if chosen else ["docker", "podman"]):
        try:
            info = subprocess.run(
                [program, "info"], capture_output=True, text=True, timeout=ANSWER_TIMEOUT_S
            )
        except subprocess.TimeoutExpired:
            continue
        if info.returncode == 0:
            # Asked of the engine because some systems install Podman under the name `docker`.
            lines = {line.strip() for line in info.stdout.splitlines()}
            is_rootless = bool(lines & {"rootless", "rootless: true"})
            return Engine(program, "buildahVersion" in info.stdout, is_rootless)
    return None


def _flags(variable: str) -> list[str]:
    return shlex.split(os.environ.get(variable, ""))


def _values(arguments: list[str]) -> list[str]:
    """The arguments, with each `--option=value` as two words."""
    return [
        part for word in arguments for part in (word.split("=", 1) if word[:2] == "--" else [word])
    ]


def _option(arguments: list[str], name: str) -> str | None:
    words = _values(arguments)
    given = [words[index + 1] for index, word in enumerate(words[:-1]) if word == name]
    return given[-1] if given else None


def _mounts(arguments: list[str]) -> dict[Path, str]:
    """Host paths to show at the same place inside, so that every path means the same in both.

    A file brings its folder, because aircraft and scenario files name their neighbours.
    """
    writable = [Path.cwd()]
    if out := _option(arguments, "--out"):
        # Made here, or the engine would make it as root.
        Path(out).mkdir(parents=True, exist_ok=True)
        writable.append(Path(os.path.abspath(out)))  # noqa: PTH100 (links must stay unresolved)
    mounts = dict.fromkeys(writable, "rw")
    for word in filter(os.path.isfile, _values(arguments)):
        for file in (Path(os.path.abspath(word)), Path(word).resolve()):  # noqa: PTH100
            if not any(file.is_relative_to(folder) for folder in writable):
                mounts[file if file.parent in SYSTEM_FOLDERS else file.parent] = "ro"
    return mounts


def _wait_for(words: list[str]) -> int:
    """The first request to stop lets Airpath write its report; the second does not wait."""
    for stop in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(stop, signal.default_int_handler)
    # In its own session the client hears each signal once, from here. With a terminal, Ctrl-C
    # travels to the container as a key instead.
    client = subprocess.Popen(words, start_new_session="--tty" not in words)
    try:
        return client.wait()
    except KeyboardInterrupt:
        client.send_signal(signal.SIGINT)
        return client.wait()
