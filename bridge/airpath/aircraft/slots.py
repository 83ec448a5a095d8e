"""The first release's fixed slots as arguments, as in `replace(model, battery=...)`."""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import Any, TypeVar

T = TypeVar("T", bound=type)


def takes_slots(kind: T) -> T:
    init: Callable[..., None] = vars(kind)["__init__"]

    @wraps(init)
    def with_slots(self: object, *values: Any, **parts: Any) -> None:
        init(self, *values, **_as_lists(parts))

    setattr(kind, "__init__", with_slots)  # noqa: B010
    return kind


def _as_lists(parts: dict[str, Any]) -> dict[str, Any]:
    if battery := parts.pop("battery", None):
        parts["batteries"] = (battery, *parts["batteries"][1:])
    if servo := parts.pop("servo", None):
        parts["surfaces"] = tuple(replace(part, servo=servo) for part in parts["surfaces"])
    if gear := parts.pop("gear", None):
        parts |= gear.as_parts()
    for slot, lifts in (("lift", True), ("pusher", False)):
        if slot in parts:
            group = parts.pop(slot)
            others = [part for part in parts["propulsors"] if part.lifts != lifts]
            every = [*others, *(group.rotors if group else ())]
            parts["propulsors"] = tuple(sorted(every, key=lambda part: not part.lifts))
    return parts
