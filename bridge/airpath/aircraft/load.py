"""Reading aircraft files, which may extend one another."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

from airpath.aircraft.builders import build
from airpath.aircraft.builders.draft import Draft
from airpath.aircraft.imported import needs_own_model
from airpath.aircraft.jsbsim_files import gather
from airpath.aircraft.spec import FORMAT, AircraftSpec
from airpath.aircraft.spec.imported import ImportedSpec
from airpath.core.assets import locate
from airpath.core.cells import located
from airpath.core.errors import InputError
from airpath.core.spec import check_format, merge, nest, read_toml, validate

DEFAULT_AIRCRAFT = "terrahawk-c24b-w78"
MAX_EXTENDS_DEPTH = 16
AnySpec = AircraftSpec | ImportedSpec
_S = TypeVar("_S", bound=AnySpec)


def load_aircraft(
    name: str | Path = DEFAULT_AIRCRAFT, changes: Mapping[str, Any] | None = None
) -> AircraftSpec:
    """A bundled aircraft or a file, with its parts lists and data files worked into numbers.

    `changes` then replaces values by dotted key, as `wing.cd0`.
    """
    spec = load_any_aircraft(name, changes)
    if isinstance(spec, ImportedSpec):
        raise needs_own_model(spec.name, "this command")
    return spec


def load_any_aircraft(name: str | Path, changes: Mapping[str, Any] | None = None) -> AnySpec:
    """Like `load_aircraft`, for whoever can also use a file that names a JSBSim model."""
    spec = build(Draft(_read_with_bases(locate("aircraft", name), ())))
    return change_aircraft(spec, changes) if changes else spec


def stored_aircraft(data: Mapping[str, Any], source: str) -> AnySpec:
    return (
        validate(ImportedSpec, data, source)
        if "jsbsim" in data
        else validate(AircraftSpec, data, source)
    )


def value_at(spec: AircraftSpec, key: str) -> float | None:
    value: object = spec
    for name in key.split("."):
        value = getattr(value, name, None)
    return value if isinstance(value, float) else None


def change_aircraft(spec: _S, changes: Mapping[str, Any]) -> _S:
    changed = merge(spec.model_dump(exclude_none=True), nest(changes))
    return validate(type(spec), changed, f"changes to {spec.name}")


def _read_with_bases(path: Path, children: tuple[Path, ...]) -> list[tuple[Path, dict[str, Any]]]:
    if path.resolve() in children:
        raise InputError(f"{path}: extends itself, through {children[-1].name}")
    if len(children) > MAX_EXTENDS_DEPTH:
        raise InputError(f"{children[0]}: extends more than {MAX_EXTENDS_DEPTH} files deep")
    data = {"name": path.stem, "description": ""} | read_toml(path)
    check_format(data, FORMAT, path)
    with located(str(path)):
        _anchor_parameter_files(data, path.parent)
        _gather_jsbsim_files(data, path.parent)
        if "extends" not in data:
            return [(path, data)]
        base = locate("aircraft", str(data.pop("extends")), path.parent)
    return [*_read_with_bases(base, (*children, path.resolve())), (path, data)]


def _anchor_parameter_files(data: dict[str, Any], folder: Path) -> None:
    autopilot = data.get("autopilot")
    if isinstance(autopilot, dict) and isinstance(names := autopilot.get("params"), list):
        autopilot["params"] = [str(locate("params", str(name), folder)) for name in names]


def _gather_jsbsim_files(data: dict[str, Any], folder: Path) -> None:
    """A stored aircraft holds them already."""
    table = data.get("jsbsim")
    if isinstance(table, dict) and isinstance(table.get("model"), str) and "files" not in table:
        table |= gather(table["model"], folder)
