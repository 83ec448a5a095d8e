"""The kinds of number in an aircraft file, with their limits."""

from itertools import pairwise
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

MAX_LENGTH_M = 30


def _in_metres(length_m: float) -> float:
    if abs(length_m) > MAX_LENGTH_M:
        raise ValueError(
            f"{length_m:g} m is over the limit of {MAX_LENGTH_M} m; lengths are in metres, so "
            f"{length_m:g} mm is {length_m / 1000:g}"
        )
    return length_m


Length = Annotated[float, AfterValidator(_in_metres)]
Size = Annotated[float, Field(ge=0.001), AfterValidator(_in_metres)]
Coefficient = Annotated[float, Field(ge=-100, le=100)]
Scale = Annotated[float, Field(gt=0, le=10)]
Lag = Annotated[float, Field(ge=0, le=5)]
ANY_CASE = BeforeValidator(lambda word: word.lower() if isinstance(word, str) else word)


def _rising(points: tuple[tuple[float, float], ...]) -> tuple[tuple[float, float], ...]:
    if any(a[0] >= b[0] for a, b in pairwise(points)):
        raise ValueError("the first number of each pair must rise from pair to pair")
    return points


Points = Annotated[
    tuple[tuple[float, float], ...], Field(min_length=1, max_length=2000), AfterValidator(_rising)
]
AlphaPoints = Annotated[
    tuple[tuple[Annotated[float, Field(ge=-90, le=90)], Coefficient], ...],
    Field(min_length=2, max_length=2000),
    AfterValidator(_rising),
]
