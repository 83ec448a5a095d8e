"""`terrain install`, against a server on loopback."""

import io
import json
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest
from typer.testing import CliRunner

from airpath.cli.main import build_app
from airpath.core.errors import InputError, SetupError
from airpath.terrain import Box, install, locate_terrain
from airpath.terrain.read import installed_folder
from terrain.hills import write_mission


def zipped(name):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(f"{name}.hgt", np.full((121, 121), 321, ">i2").tobytes())
    return content.getvalue()


@pytest.fixture
def server(tmp_path, monkeypatch):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            http.asked.append(self.path)
            content = http.files.get(self.path)
            self.send_response(200 if content else 404)
            self.end_headers()
            self.wfile.write(content or b"")

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as http:
        http.files, http.asked, http.url = {}, [], f"http://127.0.0.1:{http.server_port}"
        monkeypatch.setattr(install, "OFFICIAL_SERVER", f"{http.url}/not-the-one-asked-for")
        monkeypatch.setenv("AIRPATH_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=http.serve_forever, args=(0.01,), daemon=True).start()
        yield http
        http.shutdown()


def test_it_fetches_a_missions_tiles_once_and_the_mission_finds_them(server, tmp_path):
    def run(*words):
        done = CliRunner().invoke(
            build_app(),
            [*words, str(path), "--home", "44.5,-71.95,0", "--json"],
            catch_exceptions=False,
        )
        return json.loads(done.stdout)

    # The margin reaches into the next tile to the west, which this server lacks.
    path = write_mission(tmp_path / "m.waypoints", (84, 3, 0, 0, 50), (85, 3, 0, 0, 0))
    server.files["/N44W072.hgt.zip"] = zipped("N44W072")
    with pytest.raises(InputError, match="terrain install"):
        locate_terrain("installed")
    for status in ("downloaded", "already installed"):
        tiles = run("terrain", "install", "--server", server.url)["tiles"]
        statuses = {tile["name"]: tile["status"] for tile in tiles}
        assert statuses == {"N44W073": "not on the server", "N44W072": status}
    assert server.asked.count("/N44W072.hgt.zip") == 1
    assert run("mission", "--terrain", "installed")["home"]["alt_m"] == 321


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"<html>Log in first</html>", "not a zipped SRTM tile"),
        (zipped("N44W072")[:-30], "not a zipped SRTM tile"),
        (zipped("N45W072"), "not a zipped SRTM tile"),
        (None, "has none of N44W072"),
    ],
    ids=["page", "cut", "another", "missing"],
)
def test_what_is_not_the_tile_is_not_kept(server, content, cause):
    server.files["/N44W072.hgt.zip"] = content
    with pytest.raises(SetupError, match=cause):
        install.install_tiles(Box(44.4, -71.6, 44.6, -71.4), server.url)
    assert not list(installed_folder().glob("*"))


def test_a_stray_position_does_not_fetch_a_continent(server):
    with pytest.raises(InputError, match="spans 3240 tiles"):
        install.install_tiles(Box(0, -72, 45, 0), server.url)
    assert not server.asked
