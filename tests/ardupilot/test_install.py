"""The downloader, against a firmware server on loopback."""

import hashlib
import json
import os
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from airpath.ardupilot import install as module
from airpath.ardupilot.install import install
from airpath.core.errors import InputError, SetupError

COMMIT = "0123abcd" * 5
FOLDER = "/Plane/stable-4.6.3/SITL_x86_64_linux_gnu"
BINARY = b"\x7fELF" + bytes(200_000) + b"ArduPlane V4.6.3 (0123abcd)\0"
SHA256 = hashlib.sha256(BINARY).hexdigest()


def announcement(version="4.6.3", commit=COMMIT):
    return f"commit {commit}\n\n    Release\n\nAPMVERSION: ArduPlane V{version}\n".encode()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        if self.path not in self.server.files:
            self.send_error(404)
            return
        content = self.server.files[self.path]
        self.send_response(200)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content[: self.server.break_off_at])

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("AIRPATH_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("platform.system", lambda: "Linux")
    monkeypatch.setattr("platform.machine", lambda: "x86_64")
    return tmp_path / "cache"


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), Handler) as served:
        served.url = f"http://127.0.0.1:{served.server_port}"
        served.files = {f"{FOLDER}/git-version.txt": announcement(), f"{FOLDER}/arduplane": BINARY}
        served.asked, served.break_off_at = [], None
        threading.Thread(target=served.serve_forever, args=(0.01,), daemon=True).start()
        yield served
        served.shutdown()


def test_installs_an_executable_and_records_its_hash(server, cache):
    seen = []
    install("4.6.3", SHA256.upper(), server.url, lambda *counts: seen.append(counts))
    binary = cache / "sitl/4.6.3/arduplane"
    assert binary.read_bytes() == BINARY
    assert os.access(binary, os.X_OK)
    record = json.loads(binary.with_name("install.json").read_text())
    assert (record["format"], record["sha256"], record["commit"]) == (1, SHA256, COMMIT)
    assert seen[0][0] < len(BINARY)
    assert seen[-1] == (len(BINARY), len(BINARY))
    assert [path.name for path in cache.iterdir()] == ["sitl"]


def test_a_second_install_downloads_nothing_but_still_checks_the_hash(server):
    first = install("4.6.3", server=server.url)
    server.asked.clear()
    assert install("4.6.3", server=server.url) == first
    with pytest.raises(SetupError, match="not the expected"):
        install("4.6.3", "0" * 64, server.url)
    assert server.asked == []


def test_a_binary_that_the_user_replaced_is_not_overwritten(server):
    binary = install("4.6.3", server=server.url).path
    binary.write_bytes(b"my own build")
    with pytest.raises(SetupError, match="remove it"):
        install("4.6.3", server=server.url)
    assert binary.read_bytes() == b"my own build"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("git-version.txt", announcement("4.5.7"), r"announces ArduPlane 4\.5\.7"),
        ("git-version.txt", announcement(commit="f" * 40), "not the build of ffffffff"),
        ("git-version.txt", b"<html>Sign in to the Wi-Fi</html>", "does not name a commit"),
        ("arduplane", b"<html>ArduPlane V4.6.3 (0123abcd)</html>", "not the build"),
    ],
)
def test_the_wrong_file_installs_nothing(server, cache, name, content, message):
    server.files[f"{FOLDER}/{name}"] = content
    with pytest.raises(SetupError, match=message):
        install("4.6.3", server=server.url)
    assert not cache.exists()


def test_another_hash_installs_nothing(server, cache):
    with pytest.raises(SetupError, match=SHA256):
        install("4.6.3", "0" * 64, server.url)
    assert not cache.exists()


def test_a_broken_transfer_installs_nothing(server, cache):
    server.break_off_at = 150_000
    with pytest.raises(SetupError, match="broke off"):
        install("4.6.3", server=server.url)
    assert not cache.exists()


def test_an_oversized_download_is_stopped(server, monkeypatch):
    monkeypatch.setattr(module, "MAX_DOWNLOAD_BYTES", 100_000)
    with pytest.raises(SetupError, match="larger than"):
        install("4.6.3", server=server.url)


def test_an_unknown_release_is_named(server):
    with pytest.raises(SetupError, match=r"stable-9\.9\.9.*404.*such a release"):
        install("9.9.9", server=server.url)


def test_being_offline_is_one_clear_message():
    with socket.create_server(("127.0.0.1", 0)) as closed:
        url = f"http://127.0.0.1:{closed.getsockname()[1]}"
    with pytest.raises(SetupError, match=r"cannot reach .*refused.*offline.*--sitl"):
        install("4.6.3", server=url)


@pytest.mark.parametrize(
    ("system", "machine"), [("Darwin", "arm64"), ("Darwin", "x86_64"), ("Linux", "aarch64")]
)
def test_an_unsupported_platform_is_sent_to_the_container(server, monkeypatch, system, machine):
    monkeypatch.setattr("platform.system", lambda: system)
    monkeypatch.setattr("platform.machine", lambda: machine)
    with pytest.raises(SetupError, match=f"{system} on {machine}.*container"):
        install("4.6.3", server=server.url)
    assert server.asked == []


def test_32_bit_arm_asks_for_its_own_binary(server, monkeypatch):
    monkeypatch.setattr("platform.machine", lambda: "armv7l")
    with pytest.raises(SetupError):
        install("4.6.3", server=server.url)
    assert server.asked == ["/Plane/stable-4.6.3/SITL_arm_linux_gnueabihf/git-version.txt"]


@pytest.mark.parametrize(("version", "sha256"), [("../4.6.3", None), ("4.6", None), ("4.6.3", "x")])
def test_bad_arguments_are_refused_before_any_request(server, version, sha256):
    with pytest.raises(InputError):
        install(version, sha256, server.url)
    assert server.asked == []


@pytest.mark.skipif(
    (os.uname().sysname, os.uname().machine) != ("Linux", "x86_64"), reason="serves x86-64 Linux"
)
def test_the_command_prints_the_hash(server, airpath, cache):
    result = airpath("sitl", "install", "--server", server.url, "--json").json
    assert (result["sha256"], result["path"]) == (SHA256, str(cache / "sitl/4.6.3/arduplane"))


def test_info_without_a_binary_says_how_to_get_one(airpath, monkeypatch):
    monkeypatch.delenv("AIRPATH_SITL", raising=False)
    assert "sitl install" in airpath("sitl", "info", status=2).stderr


def test_info_describes_real_firmware(airpath, sitl):
    facts = airpath("sitl", "info", sitl, "--json").json
    assert facts["sha256"] == hashlib.sha256(sitl.read_bytes()).hexdigest()
    assert facts["version"].startswith("ArduPlane V4.")
