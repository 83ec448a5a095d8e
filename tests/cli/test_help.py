import subprocess
import sys

import pytest
from typer.main import get_command

from airpath.cli.main import build_app


def commands(group, path=()):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, (*path, name))
        else:
            yield " ".join((*path, name)), command


COMMANDS = dict(commands(get_command(build_app())))


@pytest.mark.parametrize(("name", "command"), COMMANDS.items(), ids=COMMANDS)
def test_every_command_shows_an_example_of_itself(name, command):
    assert f"Example: airpath {name}" in " ".join(command.help.split())


@pytest.mark.parametrize(
    ("code", "heavy"),
    [
        ("from airpath.cli.main import build_app; build_app()", {"numpy", "pydantic", "rich"}),
        ("import airpath.wind", {"jsbsim", "pymavlink"}),
    ],
)
def test_light_things_import_nothing_heavy(code, heavy):
    listing = f"{code}; import sys; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", listing], capture_output=True, text=True).stdout
    assert "airpath" in loaded.split() and not heavy & set(loaded.split())
