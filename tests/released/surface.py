"""What a program can depend on: names, arguments, options and JSON keys, one to a line.

At a release, `python -m released.surface > released/release-N.txt` in tests/ records them.
"""

import dataclasses
import inspect
import json
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from typer.main import get_command

from airpath.cli.main import build_app
from command_line import run_airpath

PACKAGES = [f"airpath{name}" for name in ("", ".aircraft", ".wind", ".mission", ".params", ".logs")]
# Imports that a page of the manual has shown.
SHOWN = ["airpath.workflows.mission_plan:plan_mission"]
FILES = {
    "hop.waypoints": "QGC WPL 110\n0 1 0 16 0 0 0 0 -35.36 149.16 584 1\n"
    "1 0 3 84 0 0 0 0 0 0 3 1\n2 0 3 85 0 0 0 0 -35.36 149.16 0 1\n",
    "hop.toml": 'mission = "hop.waypoints"\nrequirements.charge_left.min = 0.1\n',
    "many.toml": 'seeds = 2\nscenario = {mission = "hop.waypoints", autopilot = "builtin"}\n'
    "vary.wind.speed_m_s = {uniform = [0, 1]}\n",
}
# Each group runs in order in one folder.
COMMANDS = {
    "predict": ["trim", "aircraft list", "aircraft show quadplane", "mission survey"],
    "files": [
        "params terrahawk --aircraft terrahawk-c24b",
        "aircraft new mine --mass 3 --span 1.5",
        "export sitl --patched --out native",
        "export jsbsim --out xml",
    ],
    "wind": ["wind sample --out wind.csv", "wind fit wind.csv"],
    "logs": ["log example", "compare example", "calibrate example --out fitted.toml"],
    "fly": ["fly hop.toml --autopilot builtin --out run", "replay run --out again"],
    "campaign": ["campaign many.toml --out many"],
}
# Tables whose keys are the user's data.
OPEN_TABLES = ("params", "set", "changes")


def python_names():
    places = [
        *(f"{package}:{name}" for package in PACKAGES for name in import_module(package).__all__),
        *SHOWN,
    ]
    for place in places:
        module, name = place.split(":")
        thing = getattr(import_module(module), name)
        yield from _described(place, thing)
        if inspect.isclass(thing) and not issubclass(thing, Exception):
            for member in _members(thing):
                yield from _described(f"{place}.{member}", getattr(thing, member, None))


def _members(kind):
    names = {*getattr(kind, "model_fields", ()), *getattr(kind, "_fields", ())}
    if dataclasses.is_dataclass(kind):
        names |= {field.name for field in dataclasses.fields(kind)}
    for base in kind.__mro__:
        if base.__module__.startswith("airpath"):
            names |= set(vars(base))
    return sorted(name for name in names if not name.startswith(("_", "model_")))


def _described(place, thing):
    yield place
    function = thing.__init__ if inspect.isclass(thing) else thing
    if inspect.isfunction(function) or inspect.ismethod(function):
        generated = dataclasses.is_dataclass(thing) or hasattr(thing, "model_fields")
        if not generated and function.__module__.startswith("airpath"):
            arguments = [name for name in inspect.signature(function).parameters if name != "self"]
            yield from (f"{place}({name})" for name in arguments)


def options(command=None, words="airpath"):
    command = command or get_command(build_app())
    yield words
    for option in command.params:
        if option.param_type_name == "option":
            yield from (f"{words} {flag}" for flag in (*option.opts, *option.secondary_opts))
    for name, child in getattr(command, "commands", {}).items():
        yield from options(child, f"{words} {name}")


def json_keys(group, folder):
    for name, text in FILES.items():
        (folder / name).write_text(text)
    for command in COMMANDS[group]:
        done = run_airpath([*command.split(), "--json"], folder)
        assert done.stdout, done.stderr
        yield from _keys(f"json {group}: {command.split(' -')[0]} ", json.loads(done.stdout))
    for name in ("run/run.json", "native/aircraft.json"):
        if (folder / name).exists():
            found = json.loads((folder / name).read_text())
            # The plugin's tables are its own affair; the keys above them are the user's to edit.
            edited = {k: 0 for k, v in found.items() if not isinstance(v, dict | list)}
            yield from _keys(f"json {group}: {name} ", edited if "native" in name else found)
    if (truth := folder / "run/truth.csv").exists():
        columns = truth.read_text().partition("\n")[0].split(",")
        yield from (f"json {group}: truth.csv {n} {name}" for n, name in enumerate(columns, 1))


def _keys(path, value):
    if isinstance(value, dict):
        for key, item in value.items():
            yield f"{path}.{key}"
            if key not in OPEN_TABLES:
                yield from _keys(f"{path}.{key}", item)
    elif isinstance(value, list):
        for item in value:
            yield from _keys(f"{path}[]", item)


if __name__ == "__main__":
    lines = [*python_names(), *options()]
    for group in COMMANDS:
        with TemporaryDirectory() as scratch:
            lines += json_keys(group, Path(scratch))
    print(*dict.fromkeys(lines), sep="\n")
