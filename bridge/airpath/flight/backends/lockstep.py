"""Real ArduPilot flying JSBSim, frame by frame over the JSON link."""

from contextlib import suppress
from pathlib import Path

from airpath.ardupilot.firmware import Firmware
from airpath.ardupilot.lockstep import PITOT_COVERED_S, Lockstep
from airpath.core.errors import AirpathError
from airpath.flight.backends.bridged import Bridged
from airpath.flight.backends.replies import Replies
from airpath.flight.backends.sitl import SitlBackend
from airpath.flight.setup import Setup
from airpath.run.truth import Phase, Truth


class LockstepBackend(SitlBackend, Bridged):
    def __init__(self, setup: Setup, firmware: Firmware, run_dir: Path) -> None:
        super().__init__("jsbsim", setup, firmware, run_dir)
        if not firmware.takes_battery:
            self.warnings = [
                f"{firmware.version or firmware.path} ignores the simulated battery, so it will "
                "not see the pack sag or drain; use 4.6.3 or later"
            ]
        with self.stack:
            self.start_physics(setup)
            self.physics.pitot_covered_until_s = PITOT_COVERED_S
            self._replies = Replies(self.physics, setup.home, firmware.airspeed_is_true)
            sitl = Lockstep(
                self.stack,
                firmware.path,
                self.folder,
                setup.home,
                setup.params,
                setup.scenario.rate_hz,
            )
            self.attach(sitl.process, sitl.station)
            self._link = sitl.link
            self._pwm = sitl.link.receive()
            self.process.has_flown = True
            self.stack = self.stack.pop_all()
        self._between_ticks = True

    def advance(self, phase: Phase) -> Truth:
        # A tick ends with SITL blocked on its reply, so MAVLink always meets it at the same frame.
        physics, pwm = self.physics, self._pwm
        step, reply, send, receive = (
            self.step_physics,
            self._replies,
            self._link.send,
            self._link.receive,
        )
        physics.phase = phase
        self._between_ticks = False
        for _ in self.frames_per_tick:
            send(reply(step(pwm)))
            pwm = receive()
        self._pwm, self._between_ticks = pwm, True
        self.crash, self.gps_error_ned_m_s = physics.crash, physics.air_sample.gps_error_ned_m_s
        self.listen()
        return physics.truth()

    def close(self) -> None:
        with self.stack, suppress(AirpathError):
            if self._between_ticks:
                self.finish_log(self._run_on)

    def _run_on(self) -> None:
        """A tick that is no part of the flight or its fingerprint."""
        for _ in self.frames_per_tick:
            self._link.send(self._replies(self.physics.step(self._pwm)))
            self._pwm = self._link.receive()
