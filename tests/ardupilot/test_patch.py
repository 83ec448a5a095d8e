import os
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from airpath.ardupilot import patch
from airpath.ardupilot.patch import apply_patch, plan_patch
from airpath.ardupilot.patch_hunks import Hunk, insert, read_hunks, remove_all
from airpath.core.assets import asset
from airpath.core.errors import InputError, SetupError

MODELS, PARAMETERS = "libraries/AP_HAL_SITL/SITL_cmdline.cpp", "ArduPlane/Parameters.cpp"
AIRSPEED, WING = "libraries/AP_HAL_SITL/sitl_airspeed.cpp", "libraries/SITL/airpath/wing.h"
# A stand-in, which has the symbols and nothing else of ArduPilot's.
STAND_IN = {
    "libraries/SITL/SIM_Plane.h": "",
    AIRSPEED: "speed /= EAS2TAS;\n",
    MODELS: (
        '// SIM_Plane.h comes first, caf\xe9\n#include "SIM_Plane.h"\n#include "SIM_QuadPlane.h"\n'
        "/* model_constructors[]\n*/\nEntry model_constructors[] = {\n  {1},\n};\n"
        "auto first = model_constructors[0];\n"
    ),
    PARAMETERS: '#include "Plane.h"\nRow rows[] = {\n  ROW(SITL::SIM,\n      2),\n  LAST\n};',
}


@pytest.fixture
def tree(tmp_path):
    for name, text in STAND_IN.items():
        (tmp_path / "tree" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "tree" / name).write_bytes(text.encode("latin-1"))
    return tmp_path / "tree"


def snapshot(tree):
    return {path: path.is_file() and path.read_bytes() for path in tree.rglob("*")}


def install(tree, revert=False):
    apply_patch(tree, plan_patch(tree, revert))


def edit(path, old, new):
    assert old in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old, new))


def test_hunks_go_after_their_symbols(tree):
    install(tree)
    models, parameters = ((tree / name).read_text("latin-1") for name in (MODELS, PARAMETERS))
    assert '"SIM_Plane.h"\n// airpath: begin\n#include <SITL/SIM_Airpath.h>\n' in models
    assert '[] = {\n// airpath: begin\n    { "airpath", create_airpath },\n' in models
    assert "      2),\n// airpath: begin\n#if AIRPATH_PLUGIN_ENABLED\n" in parameters
    assert (tree / WING).read_bytes() == asset("plugin", "airpath", "wing.h").read_bytes()


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
def test_repeating_changes_nothing_and_reverting_restores_every_byte(tree, newline):
    edit(tree / MODELS, b"\n", newline)
    (tree / MODELS).chmod(0o640)
    before = snapshot(tree)
    install(tree)
    patched = (tree / MODELS).read_bytes()
    assert patched.count(newline) == patched.count(b"\n")
    assert plan_patch(tree) == []
    install(tree, revert=True)
    assert snapshot(tree) == before
    assert (tree / MODELS).stat().st_mode & 0o777 == 0o640
    assert plan_patch(tree, revert=True) == []


def test_every_missing_symbol_is_named(tree):
    edit(tree / MODELS, b"Entry model_constructors", b"Entry models")
    edit(tree / PARAMETERS, b"LAST", b"SITL::SIM")
    with pytest.raises(InputError) as refusal:
        plan_patch(tree)
    assert f"{MODELS}: the symbol model_constructors[] is not there" in str(refusal.value)
    assert f"{PARAMETERS}: the symbol SITL::SIM occurs 2 times" in str(refusal.value)


@pytest.mark.parametrize("revert", [False, True])
@pytest.mark.parametrize(
    ("name", "old"), [(WING, b"planar"), (MODELS, b"create_airpath"), (MODELS, b"airpath: end")]
)
def test_the_users_edits_are_never_lost(tree, name, old, revert):
    install(tree)
    edit(tree / name, old, b"mine")
    with pytest.raises(InputError, match=name):
        plan_patch(tree, revert)


def test_a_newer_plugin_replaces_an_older_one(tree, tmp_path, monkeypatch):
    older = tmp_path / "older"
    for folder in ("plugin", "patches"):
        shutil.copytree(asset(folder), older / folder)
    (older / "plugin" / "airpath" / "gone.h").write_text("old\n")
    edit(older / "plugin" / "airpath" / "wing.h", b"planar", b"old")
    edit(older / "patches" / "model.patch", b"create_airpath", b"create_old")
    install(tree)
    newest = snapshot(tree)
    with monkeypatch.context() as context:
        context.setattr(patch, "asset", older.joinpath)
        install(tree)
    assert b"create_old" in (tree / MODELS).read_bytes()
    install(tree)
    assert snapshot(tree) == newest


def test_a_failed_write_undoes_the_rest(tree, monkeypatch):
    before, replace = snapshot(tree), Path.replace

    def fill_up(source, target):
        if target.name == "wing.h":
            raise OSError(28, os.strerror(28))
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", fill_up)
    with pytest.raises(SetupError, match=r"left as it is: cannot write .*wing\.h"):
        install(tree)
    assert snapshot(tree) == before


def test_the_plugin_learns_whether_sitl_converts_airspeed(tree):
    header = tree / "libraries/SITL/airpath/tree.h"
    install(tree)
    assert "TrueAirspeed = true" in header.read_text()
    edit(tree / AIRSPEED, b"speed /=", b"// no longer")
    install(tree)
    assert "TrueAirspeed = false" in header.read_text()


def test_the_command(tree, airpath):
    before = snapshot(tree)
    assert (
        '+    { "airpath", create_airpath },'
        in airpath("patch", tree, "--diff", "--json").json["diff"]
    )
    checked = airpath("patch", tree, "--check", "--json").json
    assert {"path": MODELS, "action": "change"} in checked["changes"]
    assert snapshot(tree) == before
    assert airpath("patch", tree, "--json").json == checked | {"applied": True}
    airpath("patch", tree, "--revert")
    assert snapshot(tree) == before
    assert "not an ArduPilot source tree" in airpath("patch", ".", status=2).stderr


@pytest.mark.parametrize("line", [" context", "-removed", ""])
def test_a_patch_may_only_add(tmp_path, line):
    path = tmp_path / "bad.patch"
    path.write_text(f"--- a/f\n+++ b/f\n@@ -0,0 +0,2 @@ name\n+one\n{line}\n")
    with pytest.raises(InputError, match=r"bad\.patch, line 5"):
        read_hunks(path)


@given(st.lists(st.sampled_from(["name", "\n", "\r\n", "(", ")", "//", "/*", "*/", '"', " x"])))
def test_any_source_is_refused_or_restored(pieces):
    source = "".join(pieces)
    try:
        patched = insert(source, Hunk("f", "name", ["added"]))
    except InputError as error:
        assert "symbol name" in str(error)
    else:
        assert remove_all(patched) == (source, ["added\n"])
