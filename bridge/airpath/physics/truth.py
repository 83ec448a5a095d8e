"""From the core's named channels to `Truth`, which adds how ArduPilot would put the outputs."""

from collections.abc import Sequence
from math import nan, radians
from operator import itemgetter

from airpath.aircraft.model import Model
from airpath.core.actuators import Wiring
from airpath.core.atmosphere import SEA_LEVEL_DENSITY_KG_M3
from airpath.core.frames import ZERO, Vec3
from airpath.physics.roles import Roles
from airpath.run.truth import CHANNELS, Truth

Channels = dict[str, float]

# The parts' channels that serve only to work out others.
_UNRECORDED = (".pwm_us", ".command", ".duty")
_IMPACT, _OFF_TERRAIN = 1, 3
NO_GROUND = "reached a place that the terrain has no data for"
"""In place of a crash: the flight cannot go on, through no fault of the aircraft's."""
_AT_LIMIT = 0.002


class TruthReader:
    def __init__(self, model: Model, wiring: Wiring, names: Sequence[str]) -> None:
        self._model, self._wiring, self._names = model, wiring, names
        self._pick = itemgetter(*CHANNELS)
        self._parts = [name for name in names if "." in name and not name.endswith(_UNRECORDED)]
        self._rotor_duties, self._rotor_commands = (
            [f"{part.name}.{channel}" for part in model.rotors] for channel in ("duty", "command")
        )
        self._roles = Roles(model)
        self._wingless = model.uncommon_kind == "multirotor" and not model.forward.rotors
        self._forward_duties, self._forward_thrusts = (
            [f"{name}.{channel}" for name in model.forward.names]
            for channel in ("duty", "thrust_n")
        )
        self._aileron, self._elevator = (
            [
                (f"{part.name}.angle_deg", part.mix[axis])
                for part in model.surfaces
                if part.mix[axis]
            ]
            for axis in (0, 1)
        )
        self._pulse_ranges = []
        for part in (part for part in model.surfaces if any(part.mix)):
            channel, servo = wiring.channels[part.name], part.servo
            reach_us = servo.travel_rad * servo.us_per_rad
            low_us = max(channel.min_us, servo.neutral_us - reach_us)
            high_us = min(channel.max_us, servo.neutral_us + reach_us)
            self._pulse_ranges.append((f"{part.name}.pwm_us", low_us, high_us))
        self.crash: str | None = None
        """How the aircraft hit the ground, once it has."""
        self.gps_error_ned_m_s: Vec3 = ZERO

    def named(self, values: Sequence[float]) -> Channels:
        return dict(zip(self._names, values, strict=True))

    def __call__(self, now: Channels) -> Truth:
        wiring, ratio = self._wiring, now["density_kg_m3"] / SEA_LEVEL_DENSITY_KG_M3
        throttle, resting_v = wiring.thrust_scale.throttle, now["resting_v"]
        role = self._roles(now)
        duties = self._rotor_duties if role.lifting else ()
        lifting = _mean([throttle(now[name], ratio, resting_v) for name in duties])
        steering = not lifting or bool(self._model.washes)
        saturated = steering and self._surface_at_limit(now)
        saturated = saturated or (role.lifting and self._rotor_at_limit(now))

        def forward(names: list[str]) -> list[float]:
            return [now[name] * share for name, share in zip(names, role.forward, strict=True)]

        if self._model.rotors:
            now["pusher_thrust_n"] = sum(forward(self._forward_thrusts))
        elevon_deg = _mean([now[name] * mix for name, mix in self._elevator])
        now.update(
            ias_m_s=now["pitot_m_s"] * wiring.airspeed_gain,
            elevon_deg=elevon_deg,
            elevon_us=self._model.elevator_us(radians(elevon_deg), wiring),
            aileron_deg=_mean([now[name] * mix for name, mix in self._aileron]),
            throttle=nan if self._wingless else _mean(forward(self._forward_duties)),
            hover_throttle=lifting,
            saturated=float(saturated and not now["on_ground"]),
        )
        self._note(now)
        return tuple.__new__(Truth, (*self._pick(now), {name: now[name] for name in self._parts}))

    def _note(self, now: Channels) -> None:
        error = now["gps_error_north_m_s"], now["gps_error_east_m_s"], now["gps_error_down_m_s"]
        self.gps_error_ned_m_s = ZERO if error == ZERO else error
        if now["crash"] == _IMPACT:
            self.crash = (
                f"hit the ground sinking at {now['crash_sink_m_s']:.1f} m/s "
                f"and moving at {now['crash_slide_m_s']:.1f} m/s"
            )
        elif now["crash"] == _OFF_TERRAIN:
            self.crash = NO_GROUND
        elif now["crash"]:
            self.crash = "turned over on the ground"

    def _surface_at_limit(self, now: Channels) -> bool:
        return any(
            now[name] and not low < now[name] < high for name, low, high in self._pulse_ranges
        )

    def _rotor_at_limit(self, now: Channels) -> bool:
        """Whether a lift rotor is commanded to its ceiling, or to its floor while others work."""
        duties, scale = [now[name] for name in self._rotor_commands], self._wiring.thrust_scale
        if not duties:
            return False
        idling_one = (
            min(duties) <= scale.spin_min + _AT_LIMIT and max(duties) > scale.spin_min + 0.1
        )
        return idling_one or max(duties) >= scale.spin_max - _AT_LIMIT


def _mean(values: list[float]) -> float:
    return sum(values) / len(values) if values else 0.0
