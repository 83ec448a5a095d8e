"""How a flight can end, and what a scenario may expect of that."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from airpath.core.spec import Spec
from airpath.run.record import Event, Verdict

Outcome = Literal[
    "landed",
    "completed",
    "landed_early",
    "landed_elsewhere",
    "diverted",
    "stuck",
    "crashed",
    "no_takeoff",
    "timeout",
]
"""Those that the flight itself decides."""


@dataclass(frozen=True)
class Ending:
    outcome: str
    detail: str
    skipped: tuple[int, ...] = ()


def explained(
    outcome: str, what: str, cause: Event | None, skipped: tuple[int, ...] = ()
) -> Ending:
    """An ending whose detail also says what took the flight off its mission, and what it missed."""
    clauses = [what]
    if cause:
        clauses.append(f'the cause was "{cause.text}" at {cause.time_s:.1f} s')
    if skipped:
        clauses.append(f"skipped {_name_items(skipped)}")
    return Ending(outcome, "; ".join(clauses), skipped)


class Expect(Spec):
    """For a scenario that tests a failsafe: what passes, in place of a mission flown whole."""

    outcome: Annotated[tuple[Outcome, ...], Field(max_length=20)] = ()
    """Any one of them."""
    events: Annotated[tuple[Annotated[str, Field(min_length=1)], ...], Field(max_length=20)] = ()
    """Each is an event's kind, or part of its text."""

    @field_validator("outcome", "events", mode="before")
    @classmethod
    def _one_or_many(cls, given: Any) -> Any:
        return (given,) if isinstance(given, str) else given

    @model_validator(mode="after")
    def _expects_something(self) -> Self:
        if not (self.outcome or self.events):
            raise ValueError("give the outcome or the events to expect")
        return self

    def verdicts(self, outcome: str, events: Sequence[Event]) -> list[Verdict]:
        verdicts = []
        if self.outcome:
            limit = " or ".join(self.outcome)
            verdicts.append(Verdict("outcome", limit, outcome, outcome in self.outcome))
        for wanted in self.events:
            found = (e.text for e in events if wanted == e.kind or wanted.lower() in e.text.lower())
            text = next(found, None)
            verdicts.append(Verdict("event", wanted, text, text is not None))
        return verdicts


def _name_items(numbers: Sequence[int]) -> str:
    """As "item 2" or "items 2, 5 to 9". The numbers are in order."""
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda p: p[1] - p[0])]
    parts = (f"{r[0]} to {r[-1]}" if len(r) > 2 else ", ".join(map(str, r)) for r in runs)
    return f"item{'s' if len(numbers) > 1 else ''} {', '.join(parts)}"
