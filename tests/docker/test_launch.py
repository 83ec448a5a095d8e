"""What `make fly` chooses and runs, with stand-ins for the engines and the installed command."""

import os
import shutil
import signal
import subprocess
import sys

import pytest

from conftest import ROOT

# Writes down its call. A file beside it, named PROGRAM.VERB, scripts its answer to that verb.
STAND_IN = """#!/bin/sh
echo "${0##*/} $*" >> "$CALLS"
if [ -f "$0.$1" ]; then . "$0.$1"; fi
"""


class Machine:
    def __init__(self, folder):
        self.checkout, self.bin, self.log = folder / "checkout", folder / "bin", folder / "calls"
        shutil.copytree(ROOT / "docker", self.checkout / "docker", ignore=lambda *_: ["local"])
        self.add("make")
        self.add("airpath", folder=self.checkout / ".venv/bin")
        self.log.touch()

    def add(self, program, folder=None, **answers):
        path = (folder or self.bin) / program
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(STAND_IN)
        path.chmod(0o755)
        for verb, script in answers.items():
            path.with_suffix(f".{verb}").write_text(script)

    def start(self, *arguments, **variables):
        return subprocess.Popen(
            [sys.executable, "docker/launch.py", *arguments],
            cwd=self.checkout,
            env={"PATH": str(self.bin), "CALLS": str(self.log), **variables},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            # A test run in the background inherits an ignored Ctrl-C.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )

    def launch(self, *arguments, status=0, **variables):
        process = self.start(*arguments, **variables)
        said = process.communicate()[1]
        assert process.returncode == status, said
        return said

    def call(self, start):
        """The words of the call that starts so, or none."""
        lines = self.log.read_text().splitlines()
        return next((line.split() for line in lines if line.startswith(start)), [])


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


@pytest.fixture
def binary(tmp_path):
    (tmp_path / "arduplane").write_bytes(b"firmware")
    return str(tmp_path / "arduplane")


def test_the_first_engine_that_answers_flies_and_its_status_is_kept(machine):
    machine.add("docker", info="exit 1")
    machine.add("podman", run="exit 1")
    assert "container (podman)" in machine.launch("check", "--seed", "3", status=1)
    run = machine.call("podman run")
    assert run[-4:] == ["localhost/airpath", "check", "--seed", "3"]
    assert {"--network=none", f"--user={os.getuid()}:{os.getgid()}"} <= set(run)
    assert not machine.call("airpath")


@pytest.mark.parametrize(
    ("answers", "reason"), [({"info": "exit 1"}, "answers"), ({"build": "exit 1"}, "not build")]
)
def test_without_a_container_the_host_flies_unless_the_container_is_forced(
    machine, answers, reason
):
    machine.add("docker", **answers)
    assert reason in machine.launch("fly", WITH="container", status=2)
    assert not machine.call("airpath")
    assert reason in machine.launch("fly")
    assert machine.call("make")[-1] == "install"
    assert machine.call("airpath") == ["airpath", "fly"]


@pytest.mark.parametrize(("way", "autopilot"), [("host", "ardupilot"), ("builtin", "builtin")])
def test_a_forced_way_asks_no_engine_and_cannot_fall_back(machine, way, autopilot):
    machine.add("docker")
    machine.launch("fly", WITH=way)
    assert machine.call("airpath") == ["airpath", "fly", "--autopilot", autopilot]
    assert not machine.call("docker")


def test_a_named_binary_flies_on_the_host_or_is_built_into_the_forced_container(machine, binary):
    machine.add("docker")
    machine.launch("fly", AIRPATH_SITL=binary)
    assert machine.call("airpath")
    assert not machine.call("docker")
    machine.launch("fly", AIRPATH_SITL=binary, WITH="container", BASE_IMAGE="mine")
    build = machine.call("docker build")
    assert "--build-arg=BASE_IMAGE=mine" in build
    assert "--build-arg=SITL_BINARY=docker/local/arduplane" in build
    assert (machine.checkout / "docker/local/arduplane").read_bytes() == b"firmware"


@pytest.mark.parametrize(
    ("command", "variables", "message"),
    [
        ("fly", {"WITH": "docker"}, "not one of"),
        ("fly", {"AIRPATH_SITL": "missing"}, "no such SITL binary"),
        ("live", {"WITH": "builtin"}, "needs ArduPilot"),
    ],
)
def test_bad_settings_are_refused_before_anything_runs(machine, command, variables, message):
    assert message in machine.launch(command, status=2, **variables)
    assert machine.log.read_text() == ""


def test_files_outside_the_checkout_are_read_only_and_the_run_folder_is_writable(machine, tmp_path):
    machine.add("docker")
    mine, out = tmp_path / "mine", tmp_path / "runs/first"
    mine.mkdir()
    (mine / "wing.toml").touch()
    machine.launch("fly", "--aircraft=../mine/wing.toml", "--out", str(out))
    volumes = {word for word in machine.call("docker run") if word.startswith("--volume")}
    expected = ((machine.checkout, "rw"), (out, "rw"), (mine, "ro"))
    assert volumes == {f"--volume={path}:{path}:{mode}" for path, mode in expected}
    assert out.is_dir()


@pytest.mark.parametrize(
    ("info", "flag"),
    [
        ("buildahVersion: 1\n  rootless: true", "--userns=keep-id"),
        ("Security Options:\n  rootless", "--user=0:0"),
    ],
)
def test_a_rootless_engine_still_writes_as_the_user(machine, info, flag):
    machine.add("docker", info=f"echo '{info}'")
    machine.launch("fly")
    assert flag in machine.call("docker run")


@pytest.mark.parametrize(
    ("arguments", "published"),
    [((), "127.0.0.1:5760:5760"), (("--port=6000", "--address", "0.0.0.0"), "0.0.0.0:6000:6000")],
)
def test_live_is_published_on_loopback_unless_asked_otherwise(machine, arguments, published):
    machine.add("docker")
    machine.launch("live", *arguments)
    assert f"--publish={published}" in machine.call("docker run")


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_stopping_reaches_the_container_and_removes_it(machine, stop):
    pause = f"{shutil.which('sleep')} 0.1"
    machine.add("docker", run=f"trap 'exit 7' INT; {pause}; echo up; while {pause}; do :; done")
    process = machine.start("fly")
    process.stdout.readline()
    process.send_signal(stop)
    process.communicate()
    assert process.returncode == 7
    name = next(word for word in machine.call("docker run") if word.startswith("--name="))
    assert machine.call("docker rm") == ["docker", "rm", "--force", name.removeprefix("--name=")]
