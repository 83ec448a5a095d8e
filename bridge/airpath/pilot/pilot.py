"""Sensor frames in, PWM out: runs the mission and the loops, each at its own rate."""

from collections.abc import Mapping, Sequence
from math import degrees

from airpath.aircraft import Model
from airpath.core.actuators import Wiring
from airpath.core.geo import Home
from airpath.core.sensors import SensorFrame
from airpath.mission import Mission
from airpath.mission.site import Site
from airpath.pilot.effectors import INNER_HZ, Pushers, Rotors, Surfaces
from airpath.pilot.manoeuvres import Manoeuvres, Steps
from airpath.pilot.orders import Orders, review
from airpath.pilot.state import Demand, Envelope, State
from airpath.run.truth import PilotStatus
from airpath.terrain import Ground

_INNER_STEPS_PER_OUTER = 5
_ARMING_S = 1.0
_CHANNELS = 16


class Pilot:
    """Arms, then flies `mission`. An item that it cannot fly raises `InputError` here."""

    def __init__(
        self,
        model: Model,
        wiring: Wiring,
        params: Mapping[str, float],
        mission: Mission,
        home: Home,
        rate_hz: int,
        terrain: Ground | None = None,
    ) -> None:
        self.notices: Sequence[str] = review(mission, model)
        self.finished = False
        """The last landing is done, or the mission ran out in the air."""
        self._inner_frames = max(1, round(rate_hz / INNER_HZ))
        step_s = self._inner_frames / rate_hz
        envelope = Envelope(model, wiring.airspeed_gain)
        site = Site(home, terrain)
        outer_s = _INNER_STEPS_PER_OUTER * step_s
        self._state = State(envelope, wiring.airspeed_gain, site, outer_s, model.day)
        self._surfaces = Surfaces(model, wiring, envelope, step_s)
        self._rotors = Rotors(model, model.lift, wiring, step_s) if model.lift else None
        self._pushers = Pushers(model, wiring, self._state.density_ratio)
        self._fly = Manoeuvres(model, envelope, self._pushers, self._state)
        self._orders = Orders(model, envelope, params, site, self._fly)
        self._steps = self._flight(mission)
        self._demand = Demand()
        self._pwm = [0] * _CHANNELS
        self._output: Sequence[int] = ()
        self._frame = 0
        self._armed = False

    def step(self, sensors: SensorFrame) -> Sequence[int]:
        """Call once a frame. Returns PWM by channel, from channel 1; unused channels are 0."""
        inner_step, offset = divmod(self._frame, self._inner_frames)
        self._frame += 1
        if offset:
            return self._output
        if inner_step % _INNER_STEPS_PER_OUTER == 0:
            self._state.update(sensors)
            self._demand = next(self._steps)
            self._pushers.drive(self._pwm, self._demand, self._state)
        self._surfaces.drive(self._pwm, self._demand, sensors, self._state)
        if self._rotors:
            self._rotors.drive(self._pwm, self._demand, sensors, self._state)
        self._output = tuple(self._pwm)
        return self._output

    @property
    def status(self) -> PilotStatus:
        return PilotStatus(
            armed=float(self._armed),
            assisting=float(self._fly.assisting),
            mission_item=float(self._orders.seq),
            roll_demand_deg=degrees(self._demand.roll_rad),
            pitch_demand_deg=degrees(self._demand.pitch_rad),
            cross_track_m=self._fly.cross_track_m,
        )

    def take_messages(self) -> list[str]:
        """What the pilot has said since the last call."""
        messages, self._fly.messages = self._fly.messages, []
        return messages

    def _flight(self, mission: Mission) -> Steps:
        fly = self._fly
        yield from fly.wait(_ARMING_S)
        self._armed = True
        fly.messages.append("Armed")
        yield from self._orders.run(mission)
        self._armed, self.finished = fly.flying, True
        fly.messages.append("Mission ended in the air" if fly.flying else "Disarmed")
        yield from fly.wait(float("inf"))
