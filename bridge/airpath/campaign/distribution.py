"""How one input of a campaign varies: over a grid, or by a distribution."""

from bisect import bisect_right
from functools import cached_property
from itertools import accumulate
from math import exp, expm1, log, log1p
from statistics import NormalDist
from typing import Annotated, Any, NamedTuple, Self

from pydantic import AfterValidator, Field, model_validator

from airpath.core.spec import NonNegative, Positive, Spec

KINDS = ("grid", "choice", "uniform", "log_uniform", "normal", "log_normal", "weibull")
MAX_OPTIONS = 1000
# Open-ended distributions stop here, so that the extremes can be checked before flying.
_TAIL = NormalDist().cdf(-4)

Number = Annotated[float, Field(ge=-1e12, le=1e12)]


class Option(NamedTuple):
    label: float | str
    """What the CSV and the report show."""
    value: Any


def _as_options(given: Any) -> list[Option]:
    if not isinstance(given, list | dict) or not 1 <= len(given) <= MAX_OPTIONS:
        raise ValueError(f"give 1 to {MAX_OPTIONS} values, as a list or as a table of names")
    if isinstance(given, dict):
        return [Option(*item) for item in given.items()]
    if all(isinstance(value, str | bool) for value in given):
        return [
            Option(str(value).lower() if isinstance(value, bool) else value, value)
            for value in given
        ]
    if all(type(value) in (int, float) and abs(value) < 1e39 for value in given):
        return [Option(value, value) for value in given]
    raise ValueError(
        "a list holds only numbers or only text; name other values, as { none = [], one = [...] }"
    )


Options = Annotated[Any, AfterValidator(_as_options)]


class Distribution(Spec):
    grid: Options = None
    choice: Options = None
    weights: tuple[NonNegative, ...] | None = None
    uniform: tuple[Number, Number] | None = None
    log_uniform: tuple[Positive, Positive] | None = None
    normal: tuple[Number, Positive] | None = None
    """Mean and standard deviation."""
    log_normal: tuple[Positive, Annotated[float, Field(gt=0, le=5)]] | None = None
    """Median, and the standard deviation of its logarithm."""
    weibull: tuple[Positive, Annotated[float, Field(ge=0.1, le=20)]] | None = None
    """Scale and shape."""
    min: Number | None = None
    max: Number | None = None

    @model_validator(mode="after")
    def _is_one_distribution(self) -> Self:
        if sum(getattr(self, kind) is not None for kind in KINDS) != 1:
            raise ValueError(f"give exactly one of {', '.join(KINDS)}")
        weights = self.weights
        if weights is not None and not (len(weights) == len(self.choice or ()) and any(weights)):
            raise ValueError("weights go with choice, one for each value, and not all zero")
        if (self.min, self.max) != (None, None) and not (
            self.normal or self.log_normal or self.weibull
        ):
            raise ValueError("min and max go with normal, log_normal or weibull")
        if not self.options and self.limits[0] >= self.limits[1]:
            bounded = self.uniform or self.log_uniform
            raise ValueError(
                "give the low end, then a higher one"
                if bounded
                else "min and max leave nothing of the distribution"
            )
        return self

    @property
    def options(self) -> list[Option]:
        return self.grid or self.choice or []

    @cached_property
    def limits(self) -> tuple[float, float]:
        """The least and the most that a distribution can give."""
        if ends := self.uniform or self.log_uniform:
            return ends
        low = 0.0 if self.weibull else self._quantile(_TAIL)
        high = self._quantile(1 - _TAIL)
        return (
            _rounded(low) if self.min is None else max(low, self.min),
            _rounded(high) if self.max is None else min(high, self.max),
        )

    def at(self, share: float) -> Option:
        """The value that this share of draws fall below. `share` is from 0 up to 1."""
        if options := self.options:
            sums = list(accumulate(self.weights or [1.0] * len(options)))
            return options[bisect_right(sums, share * sums[-1])]
        low, high = self.limits
        if self.uniform:
            value = low + share * (high - low)
        elif self.log_uniform:
            value = exp(log(low) + share * (log(high) - log(low)))
        else:
            below, above = self._share_below(low), self._share_below(high)
            value = self._quantile(below + share * (above - below))
        value = min(max(_rounded(value), low), high)
        return Option(value, value)

    def extremes(self) -> list[Option]:
        """The values worth checking before anything flies."""
        if not self.options:
            return [Option(value, value) for value in self.limits]
        if isinstance(self.options[0].label, str):
            return self.options
        return [min(self.options), max(self.options)]

    def describe(self) -> str:
        if options := self.options:
            labels = [o.label if isinstance(o.label, str) else f"{o.label:g}" for o in options]
            if self.weights:
                total = sum(self.weights)
                labels = [
                    f"{n} ({w / total:.0%})" for n, w in zip(labels, self.weights, strict=True)
                ]
            listed = ", ".join(labels if len(labels) <= 12 else [*labels[:10], "...", labels[-1]])
            return f"{'each' if self.grid else 'one'} of {listed}"
        if self.normal:
            kind = "normal with mean {:g} and standard deviation {:g}".format(*self.normal)
        elif self.log_normal:
            kind = "log-normal with median {:g} and log deviation {:g}".format(*self.log_normal)
        elif self.weibull:
            kind = "Weibull with scale {:g} and shape {:g}".format(*self.weibull)
        else:
            kind = "uniform" if self.uniform else "uniform in its logarithm"
        return "{}, from {:g} to {:g}".format(kind, *self.limits)

    def _quantile(self, share: float) -> float:
        if self.weibull:
            scale, shape = self.weibull
            return float(scale * (-log1p(-share)) ** (1 / shape))
        value = self._normal.inv_cdf(min(max(share, _TAIL), 1 - _TAIL))
        return exp(value) if self.log_normal else value

    def _share_below(self, value: float) -> float:
        if self.weibull:
            scale, shape = self.weibull
            return -expm1(-((value / scale) ** shape))
        return self._normal.cdf(log(value) if self.log_normal else value)

    @property
    def _normal(self) -> NormalDist:
        if self.log_normal:
            return NormalDist(log(self.log_normal[0]), self.log_normal[1])
        assert self.normal
        return NormalDist(*self.normal)


def _rounded(value: float) -> float:
    """Short enough to type into a scenario, and the same on every platform's maths library."""
    return float(f"{value:.6g}")
