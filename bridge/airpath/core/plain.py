"""Results as strict JSON values."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from math import isfinite
from pathlib import PurePath
from typing import Any


def plain(value: Any) -> Any:
    """Dataclasses, specs, arrays and paths as JSON values; a non-finite number is null."""
    if isinstance(value, float):
        return float(value) if isfinite(value) else None
    if isinstance(value, PurePath):
        return str(value)
    if is_dataclass(value):
        return {field.name: plain(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    for method in ("_asdict", "model_dump", "tolist"):
        if hasattr(value, method):
            return plain(getattr(value, method)())
    return [plain(item) for item in value] if isinstance(value, list | tuple) else value
