"""One fitted value of an aircraft file."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Estimate:
    name: str
    key: str
    before: float
    value: float | None
    """None, with `note` saying why, if the logs do not settle it."""
    low: float | None
    high: float | None
    """The 95 % interval."""
    note: str = ""
