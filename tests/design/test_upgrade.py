from dataclasses import replace

import pytest

from airpath.aircraft import load_aircraft, resolve
from airpath.core.errors import InputError
from airpath.design.upgrade import upgrade_aircraft
from airpath.predict import trim


def numbers(path):
    return replace(resolve(load_aircraft(path)), name="")


def test_an_upgraded_file_trims_the_same_and_keeps_its_comments(tmp_path):
    path, notes = upgrade_aircraft("quadplane", tmp_path / "new.toml")
    assert load_aircraft(path).format == 2 and len(notes) == 2
    old, new = (resolve(load_aircraft(name)) for name in ("quadplane", path))
    assert trim.cruise(new, 19, charge=0.5) == trim.cruise(old, 19, charge=0.5)
    assert trim.hover(new, charge=0.5) == trim.hover(old, charge=0.5)
    assert "# assumed: for yaw authority" in path.read_text()
    with pytest.raises(InputError, match="format 2 already"):
        upgrade_aircraft(path)


def test_a_file_that_extends_another_can_move_and_nothing_is_overwritten(tmp_path, write):
    write("base.toml", 'extends = "quadplane"')
    write("mine.parm", "Q_ENABLE 1")
    text = (
        'extends = "base.toml"\npusher.table.propeller = "14x9"\n'
        '[autopilot]\nparams = ["quadplane", "mine.parm"]\n'
    )
    old = write("mine.toml", text)
    assert numbers(upgrade_aircraft(old)[0]) == numbers(old)
    (tmp_path / "elsewhere").mkdir()
    moved = load_aircraft(upgrade_aircraft(old, tmp_path / "elsewhere" / "mine.toml")[0])
    assert moved.pusher == load_aircraft(old).pusher
    assert moved.autopilot.params[1].endswith("elsewhere/../mine.parm")
    with pytest.raises(InputError, match="already exists"):
        upgrade_aircraft(old, old)
    assert old.read_text() == text
