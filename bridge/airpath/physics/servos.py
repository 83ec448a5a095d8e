"""Control surfaces: travel, rate and lag, and the ways a servo fails."""

from collections.abc import Callable, Sequence
from math import degrees, exp

from airpath.aircraft.model import Model
from airpath.core.actuators import Wiring


def lag_gain(lag_s: float, dt_s: float) -> float:
    """The share of the way to its target that a first-order lag covers in one step."""
    return 1 - exp(-dt_s / lag_s) if lag_s else 1.0


class Servos:
    def __init__(
        self, model: Model, wiring: Wiring, dt_s: float, outputs: Sequence[Callable[[float], None]]
    ) -> None:
        servo = self._servo = model.servo
        self._surfaces = model.surfaces
        self._channels = [wiring.channels[surface.name] for surface in model.surfaces]
        self._links = [
            (index, channel.number - 1, (-1 if channel.reversed else 1) / servo.us_per_rad, output)
            for index, (channel, output) in enumerate(zip(self._channels, outputs, strict=True))
        ]
        self._gain = lag_gain(servo.lag_s, dt_s)
        self._max_step_rad = servo.rate_rad_s * dt_s
        self.angles_rad = [0.0] * len(model.surfaces)
        self.forced_rad: dict[int, float] = {}
        """Where a failed servo's surface goes, whatever is commanded."""

    def step(self, pwm: Sequence[int]) -> None:
        angles, forced, limit = self.angles_rad, self.forced_rad, self._max_step_rad
        travel, neutral_us = self._servo.travel_rad, self._servo.neutral_us
        for index, slot, rad_per_us, output in self._links:
            angle = angles[index]
            if index in forced:
                target = forced[index]
            elif pulse_us := pwm[slot]:
                target = (pulse_us - neutral_us) * rad_per_us
            else:
                continue  # No pulse: the servo stays where it is.
            target = travel if target > travel else -travel if target < -travel else target
            move = (target - angle) * self._gain
            angle += limit if move > limit else -limit if move < -limit else move
            angles[index] = angle
            output(angle)

    def mean_deg(self, axis: int) -> float:
        """The surfaces' deflection as aileron (0), elevator (1) or rudder (2)."""
        pairs = [
            surface.mix[axis] * angle
            for surface, angle in zip(self._surfaces, self.angles_rad, strict=True)
            if surface.mix[axis]
        ]
        return degrees(sum(pairs) / len(pairs))

    def at_limit(self, pwm: Sequence[int]) -> bool:
        reach_us = self._servo.travel_rad * self._servo.us_per_rad
        return any(
            (pulse_us := pwm[channel.number - 1]) > 0
            and (
                not channel.min_us < pulse_us < channel.max_us
                or abs(pulse_us - self._servo.neutral_us) >= reach_us
            )
            for channel in self._channels
        )
