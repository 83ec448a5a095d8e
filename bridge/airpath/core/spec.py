"""Frozen, checked descriptions read from TOML, with errors that name file, line and cause."""

import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from airpath.core.errors import InputError, did_you_mean
from airpath.core.files import read_text

MAX_TOML_BYTES = 2**20
MAX_NESTING = 12
# tomllib takes quadratic time and memory over a dotted key, so a very long one must not reach it.
_ENDLESS_KEY = re.compile(
    r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){40}"""
)

Positive = Annotated[float, Field(gt=0, le=1e9)]
NonNegative = Annotated[float, Field(ge=0, le=1e9)]
Fraction = Annotated[float, Field(ge=0, le=1)]


class _UnknownKey(ValueError):
    def __init__(self, key: str, hint: str) -> None:
        super().__init__(f"unknown key{hint}")
        self.key = key


class Spec(BaseModel):
    """Refuses unknown keys and non-finite numbers."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _name_unknown_keys(cls, data: Any) -> Any:
        if isinstance(data, Mapping):
            known = [field.alias or name for name, field in cls.model_fields.items()]
            for key in data:
                if key not in known:
                    raise _UnknownKey(key, did_you_mean(str(key), known))
        return data


S = TypeVar("S", bound=BaseModel)


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path, MAX_TOML_BYTES)
    try:
        too_deep = _ENDLESS_KEY.search(text) or _depth(data := tomllib.loads(text)) > MAX_NESTING
    except RecursionError:
        too_deep = True
    except ValueError as error:
        raise InputError(f"{path}: not valid TOML: {error}") from None
    if too_deep:
        raise InputError(f"{path}: nested deeper than the limit of {MAX_NESTING} levels")
    return data


def validate(kind: type[S], data: Mapping[str, Any], source: Path | str) -> S:
    """Check `data`, which came from `source`, and name the first thing wrong with it."""
    try:
        return kind.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        keys = [str(part + 1) if isinstance(part, int) else part for part in first["loc"]]
        cause = first.get("ctx", {}).get("error")
        if isinstance(cause, _UnknownKey):
            keys.append(str(cause.key))
        if cause is not None:
            message = str(cause)
        elif first["type"] == "missing":
            message = "missing"
        else:
            message = f"{first['msg'].replace('Input ', '')}, not {first['input']!r:.60}"
        where = f"{source}{_line_of(source, keys)}"
        raise InputError(": ".join(filter(None, [where, ".".join(keys), message]))) from None


def check_format(data: Mapping[str, Any], newest: int, source: Path | str) -> None:
    """Refuse a file written for a later release. No `format` key means format 1."""
    version = data.get("format", 1)
    if not isinstance(version, int) or version < 1:
        raise InputError(f"{source}: format must be a whole number from 1, not {version!r:.60}")
    if version > newest:
        raise InputError(
            f"{source}: format {version!r} is not one that this Airpath reads "
            f"(the newest is {newest}); upgrade Airpath"
        )


def merge(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """`changes` laid over `base`: tables merge key by key, anything else is replaced."""
    merged = dict(base)
    for key, value in changes.items():
        both_tables = isinstance(value, Mapping) and isinstance(merged.get(key), Mapping)
        merged[key] = merge(merged[key], value) if both_tables else value
    return merged


def nest(dotted: Mapping[str, Any]) -> dict[str, Any]:
    """`{"wing.cd0": 1}` as `{"wing": {"cd0": 1}}`."""
    nested: dict[str, Any] = {}
    for path, value in dotted.items():
        for key in reversed(path.split(".")):
            value = {key: value}
        nested = merge(nested, value)
    return nested


def _depth(value: Any) -> int:
    if isinstance(value, dict):
        value = list(value.values())
    return 1 + max(map(_depth, value), default=0) if isinstance(value, list) else 0


def _line_of(source: Path | str, keys: list[str]) -> str:
    """Where the last key is set, searching on from each table that leads to it."""
    if not keys or not isinstance(source, Path) or source.suffix != ".toml":
        return ""
    text, start = read_text(source, MAX_TOML_BYTES), 0
    for key in (key for key in keys if not key.isdigit()):
        found = re.compile(rf"^[^#\n]*?\b{re.escape(key)}[ \t]*[=.\]]", re.M).search(text, start)
        if not found:
            return ""
        start = found.start()
    return f", line {text.count(chr(10), 0, start) + 1}"
