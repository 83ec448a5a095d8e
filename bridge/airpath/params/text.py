"""Parameter files as Mission Planner, MAVProxy, QGroundControl and Methodic Configurator save."""

import re
from collections.abc import Mapping
from pathlib import Path

from airpath.core.cells import NUMBER, located, number, rows
from airpath.core.errors import InputError
from airpath.core.files import read_text

MAX_BYTES = 2**20
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]{0,15}")
_HEX = re.compile(r"0x[0-9a-f]{1,8}", re.IGNORECASE)
_HEADINGS = re.compile(r"(name|param(eter)?([ _]?name)?) value|note:.*", re.IGNORECASE)
_FLOAT32_MAX = 3.4e38
_AUTOPILOT_COMPONENT = "1"


def read_params(path: Path | str) -> dict[str, float]:
    """Names in upper case, in the file's order. As in ArduPilot, a repeated name's last wins."""
    text = read_text(Path(path), MAX_BYTES)
    params: dict[str, float] = {}
    vehicles: set[str] = set()
    with located(path, ","):
        for line, cells in rows(text):
            with located(f"line {line}"):
                if len(cells) == 5 and cells[1] == _AUTOPILOT_COMPONENT:
                    vehicles.add(cells[0])
                if len(vehicles) > 1:
                    raise InputError(
                        f"holds vehicles {' and '.join(sorted(vehicles)):.40}; keep one's rows"
                    )
                if (params or not _is_title(cells)) and (setting := _parse_row(cells)):
                    params[setting[0]] = setting[1]
    if not params:
        raise InputError(f"{path}: holds no parameters")
    return params


def parse_setting(text: str) -> tuple[str, float]:
    """Read `NAME=VALUE`."""
    name, equals, value = text.partition("=")
    with located(f"setting {text!r}"):
        if not equals:
            raise InputError("expected NAME=VALUE, such as AIRSPEED_CRUISE=22")
        return _setting(name.strip(), value.strip())


def checked_settings(settings: Mapping[str, float]) -> dict[str, float]:
    """A table of settings, held to the same rules as a file's."""
    return dict(parse_setting(f"{name}={float(value)!r}") for name, value in settings.items())


def format_params(params: Mapping[str, float]) -> str:
    """The text that SITL's `--defaults` reads, with no digit lost."""
    return "".join(
        f"{name} {repr(float(value)).removesuffix('.0')}\n" for name, value in params.items()
    )


def _is_title(cells: list[str]) -> bool:
    """Words that no slip could have made of a setting, so that none is lost by skipping them."""
    looks_named = any("_" in cell for cell in cells) or cells[0].isupper()
    has_value = NUMBER.fullmatch(cells[-1]) or (len(cells) == 2 and any(map(str.isdigit, cells[1])))
    return cells[0].isalpha() and not (looks_named or has_value)


def _parse_row(cells: list[str]) -> tuple[str, float] | None:
    match cells:
        case [vehicle, component, name, value, _] if vehicle.isdigit() and component.isdigit():
            # QGroundControl also saves the parameters of gimbals and cameras.
            return _setting(name, value) if component == _AUTOPILOT_COMPONENT else None
        case _ if _HEADINGS.fullmatch(" ".join(cells)):
            return None
        case ["@include", *_]:
            raise InputError("@include is not followed; give each file in turn")
        case [name, value] | [name, value, "@READONLY"]:
            return _setting(name, value)
        case [name, whole, fraction] if whole.lstrip("-").isdigit() and fraction.isdigit():
            raise InputError(f"{name} has two values; write one, with no comma in it")
    raise InputError(f"expected a name and a value but found {' '.join(cells)[:60]!r}")


def _setting(name: str, text: str) -> tuple[str, float]:
    if not _NAME.fullmatch(name):
        raise InputError(
            f"{name[:40]!r} is not a parameter name (up to 16 letters, digits and underscores)"
        )
    value = float(int(text, 16)) if _HEX.fullmatch(text) else number(text, f"{name}'s value")
    if abs(value) > _FLOAT32_MAX:
        raise InputError(f"{name}'s value is too large for ArduPilot")
    return name.upper(), value
