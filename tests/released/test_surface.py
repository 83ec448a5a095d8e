"""Nothing that a release offered has gone. Never edit `release-N.txt`: bring the name back."""

from dataclasses import replace
from importlib import import_module
from pathlib import Path

import pytest

from airpath._moved import MOVED
from airpath.aircraft import load_aircraft, resolve
from released import surface

RELEASED = [
    line
    for path in Path(__file__).parent.glob("release-*.txt")
    for line in path.read_text().splitlines()
]


def gone(start, found):
    released = {line for line in RELEASED if line.startswith(start)}
    assert released
    return sorted(released - set(found))


def test_names_and_arguments():
    assert gone(("airpath:", "airpath."), surface.python_names()) == []


def test_a_model_can_be_changed_through_its_first_slots():
    model = resolve(load_aircraft())
    changes = {
        "battery": replace(model.battery, capacity_ah=1.0),
        "servo": replace(model.servo, lag_s=0.2),
        "gear": replace(model.gear, friction=0.1, crash_sink_m_s=9.0),
        "lift": None,
    }
    changed = replace(model, **changes)
    assert {slot: getattr(changed, slot) for slot in changes} == changes
    assert replace(changed, lift=model.lift).propulsors == model.propulsors


def test_commands_and_options():
    assert gone("airpath ", surface.options()) == []


@pytest.mark.parametrize("group", surface.COMMANDS)
def test_json_keys(group, tmp_path):
    assert gone(f"json {group}:", surface.json_keys(group, tmp_path)) == []


@pytest.mark.parametrize(("old", "new"), [*MOVED.items(), ("workflows.fly", "flight.fly")])
def test_a_moved_module_is_the_same_module_under_its_old_name(old, new):
    assert import_module(f"airpath.{old}") is import_module(f"airpath.{new}")
