"""The built-in pilot flying JSBSim."""

from airpath.core.frames import ZERO
from airpath.flight.backends.bridged import Bridged
from airpath.flight.setup import Setup
from airpath.pilot import Pilot
from airpath.run.truth import Phase, Truth


class BuiltinBackend(Bridged):
    def __init__(self, setup: Setup) -> None:
        super().__init__("jsbsim")
        self._pilot = Pilot(
            setup.model,
            setup.wiring,
            setup.params,
            setup.mission,
            setup.home,
            setup.scenario.rate_hz,
            setup.terrain,
        )
        self.warnings = self._pilot.notices
        if setup.scenario.camera:
            self.warnings = [
                *self.warnings,
                "only ArduPilot triggers the camera, so no photo is taken",
            ]
        self._channels = 32 if any(c.number > 16 for c in setup.wiring.channels.values()) else 16
        self.start_physics(setup)

    def advance(self, phase: Phase) -> Truth:
        physics, steer, channels = self.physics, self._pilot.step, self._channels
        self.tell_phase(phase)
        frame, gps_error = physics.sensors, self.gps_error_ned_m_s
        for _ in self.frames_per_tick:
            if gps_error is not ZERO:
                frame = frame._replace(
                    v_north_m_s=frame.v_north_m_s + gps_error[0],
                    v_east_m_s=frame.v_east_m_s + gps_error[1],
                    v_down_m_s=frame.v_down_m_s + gps_error[2],
                )
            frame = physics.step(steer(frame)[:channels])
        self.status = self._pilot.status
        return self.read_truth()

    def take_messages(self) -> list[str]:
        return self._pilot.take_messages()
