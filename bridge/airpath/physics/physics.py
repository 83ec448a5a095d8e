"""One frame of the bridge: PWM in, sensors out. There is no socket, file or clock in it."""

from collections.abc import Mapping, Sequence
from math import radians
from typing import Any

from airpath.aircraft.imported import ImportedModel
from airpath.aircraft.model import Model
from airpath.core.actuators import Wiring
from airpath.core.errors import FlightError, InputError
from airpath.core.frames import ZERO, Vec3
from airpath.core.geo import Home
from airpath.core.sensors import SensorFrame
from airpath.physics.airframe import Airframe
from airpath.physics.body import RigidBody
from airpath.physics.imported.body import ImportedBody
from airpath.physics.keys import model_keys, signal_keys
from airpath.physics.truth import TruthReader
from airpath.run.truth import Truth
from airpath.wind import WindSpec

DEFAULT_RATE_HZ = 625
SLOW_RATE_HZ = 125
"""The core steps the wind, the pitot and the crash test at this rate."""


class Physics:
    def __init__(
        self,
        model: Model,
        wiring: Wiring,
        home: Home,
        wind: WindSpec | None = None,
        seed: int = 0,
        rate_hz: int = DEFAULT_RATE_HZ,
        charge: float = 1.0,
        surroundings: Mapping[str, Any] | None = None,
    ) -> None:
        """`surroundings` are more of the core's keys, such as its terrain and rangefinders."""
        if rate_hz < SLOW_RATE_HZ or rate_hz % SLOW_RATE_HZ:
            raise InputError(f"the frame rate must be a multiple of {SLOW_RATE_HZ} Hz")
        self.model, self.rate_hz = model, rate_hz
        keys = model_keys(model, wiring, charge) | (wind or WindSpec()).core_keys(seed)
        keys |= signal_keys(model, seed)
        self.airframe = Airframe({**keys, **(surroundings or {})}, rate_hz)
        self.body = (
            ImportedBody(model, home, rate_hz)
            if isinstance(model, ImportedModel)
            else RigidBody(model, home, rate_hz)
        )
        self.reader = TruthReader(model, wiring, self.airframe.channel_names)
        self.airframe.attach(self.body)
        self.place(0.0, (0.0, model.hover_pitch_rad, radians(home.heading_deg)))

    def place(
        self,
        height_m: float,
        attitude_rad: Vec3 = ZERO,
        velocity_body_m_s: Vec3 = ZERO,
        rates_rad_s: Vec3 = ZERO,
    ) -> None:
        """Start from somewhere over home."""
        # Twice, because JSBSim's first step needs the loads that follow from being there.
        for _ in range(2):
            self.body.place(height_m, attitude_rad, velocity_body_m_s, rates_rad_s)
            self.airframe.follow_body()

    def serve_sitl(self, airspeed_is_true: bool, pitot_covered_s: float) -> None:
        """`airspeed_is_true`: whether this firmware takes the reply's airspeed as a true one."""
        self.airframe.shared.airspeed_is_true = airspeed_is_true
        self.obey({"pitot_covered_s": pitot_covered_s})

    def step(self, pwm: Sequence[int]) -> SensorFrame:
        """Advance one frame. `pwm[0]` is channel 1, and 0 is no pulse."""
        self.airframe.set_pwm(pwm)
        if not self.airframe.step():
            raise self.diverged()
        return self.airframe.sensors

    def diverged(self) -> FlightError:
        return FlightError(
            f"the physics diverged at {self.sensors.time_s:.2f} s; "
            "check the aircraft's inertia and gear"
        )

    def obey(self, command: Mapping[str, Any]) -> None:
        if change := command.get("failure", {}).get("mass"):
            self.body.change_mass(**change)
        self.airframe.obey(command)

    @property
    def sensors(self) -> SensorFrame:
        return self.airframe.sensors

    @property
    def crash(self) -> str | None:
        """As of the last `truth()`."""
        return self.reader.crash

    def truth(self) -> Truth:
        truth = self.reader(self.reader.named(self.airframe.channels()))
        if isinstance(self.body, ImportedBody):
            truth = self.body.completed(truth)
            self.reader.crash = self.reader.crash or self.body.strike
        return truth
