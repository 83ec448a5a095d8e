"""Dryden's two shaping filters, discretised exactly for any step.

Source: MIL-F-8785C section 3.7. States have unit variance and steps are in scale lengths, so
intensity and length may change from one step to the next. The transverse filter has a repeated
real pole.
"""

from math import exp, expm1, factorial, sqrt
from typing import NamedTuple

from airpath.core.random import Random

OUTPUT_1 = sqrt(3) / sqrt(2)
OUTPUT_2 = (1 - sqrt(3)) / sqrt(2)


def gamma_p(order: int, x: float) -> float:
    """The regularised lower incomplete gamma function, for a whole-number order."""
    if x > 700:
        return 1.0
    if x > order:
        return 1 - exp(-x) * sum(x**k / factorial(k) for k in range(order))
    # The closed form cancels to nothing for small x; the series does not.
    series = 1.0
    for k in range(order + 30, order, -1):
        series = 1 + series * x / k
    return exp(-x) * x**order / factorial(order) * series


class Step(NamedTuple):
    """F = [[decay, 0], [coupling, decay]], and the Cholesky factor of the noise covariance."""

    decay: float
    coupling: float
    noise_11: float
    noise_21: float
    noise_22: float


def exact_step(lengths: float) -> Step:
    """The filters' coefficients for a step of so many scale lengths."""
    decay = exp(-lengths)
    noise_11 = sqrt(-expm1(-2 * lengths))
    noise_21 = gamma_p(2, 2 * lengths) / 2 / noise_11 if noise_11 else 0.0
    noise_22 = sqrt(max(gamma_p(3, 2 * lengths) / 2 - noise_21 * noise_21, 0.0))
    return Step(decay, lengths * decay, noise_11, noise_21, noise_22)


class Longitudinal:
    """The component along the path: autocorrelation exp(-x/L)."""

    def __init__(self, random: Random, step: Step) -> None:
        self.random, self.step = random, step
        self.x1 = random.normal()

    @property
    def value(self) -> float:
        return self.x1

    def advance(self) -> float:
        self.x1 = self.step.decay * self.x1 + self.step.noise_11 * self.random.normal()
        return self.x1


class Transverse:
    """A component across the path: autocorrelation exp(-x/L) (1 - x/2L)."""

    def __init__(self, random: Random, step: Step) -> None:
        self.random, self.step = random, step
        # Drawn from the stationary covariance [[1, 1/2], [1/2, 1/2]]: there is no warm-up.
        self.x1 = random.normal()
        self.x2 = (self.x1 + random.normal()) / 2

    @property
    def value(self) -> float:
        return OUTPUT_1 * self.x1 + OUTPUT_2 * self.x2

    def advance(self) -> float:
        decay, coupling, noise_11, noise_21, noise_22 = self.step
        first, second = self.random.normal(), self.random.normal()
        self.x2 = decay * self.x2 + (coupling * self.x1 + noise_21 * first + noise_22 * second)
        self.x1 = decay * self.x1 + noise_11 * first
        return self.value
