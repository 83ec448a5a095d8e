"""Real ArduPilot flying the C++ plugin, which stops for an answer after every tick."""

import struct
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from hashlib import sha256
from itertools import islice
from math import isfinite
from pathlib import Path
from typing import Any

from airpath.ardupilot.export_native import format_model, native_model, wind_params
from airpath.ardupilot.firmware import Firmware
from airpath.ardupilot.link import LOOPBACK, POLL_S, bind_udp
from airpath.ardupilot.process import SitlProcess
from airpath.ardupilot.station import Station, mavlink
from airpath.core.errors import AirpathError, FlightError, InputError, SetupError
from airpath.core.files import write_text
from airpath.flight.backends.base import Backend
from airpath.flight.backends.inside import MODEL_FILE, InsideBackend, SitlState, refuse_failures
from airpath.flight.setup import Setup
from airpath.params import format_params
from airpath.run.truth import TICK_HZ, Phase, Truth
from airpath.wind import WindSpec

# The record that plugin/airpath/link.h sends: a hash, then doubles.
_RECORD_FORMAT = 1
_STATE_VALUES, _CHANNELS = 35, 32
_MEAN_WIND = {"speed_m_s", "from_deg", "up_m_s"}


def prepare_native(setup: Setup, firmware: Firmware) -> Callable[[Path], Backend]:
    """Refuse what the plugin cannot fly, before a run folder is made."""
    refuse_failures(setup)
    text = native_text(setup)
    if not firmware.has_native_plugin:
        raise SetupError(
            f"{firmware.path} does not hold the native plugin: run `airpath patch ARDUPILOT_DIR`, "
            "build Plane's SITL, and name that binary with --sitl"
        )
    return partial(NativeBackend, setup, firmware, text=text)


def native_text(setup: Setup) -> str:
    scenario = setup.scenario
    return format_model(
        native_model(setup.model, setup.wiring, scenario.wind, scenario.seed, scenario.charge)
    )


def native_params(setup: Setup) -> dict[str, float]:
    """A `SIM_WIND_*` of the user's own has the last word."""
    scenario = setup.scenario
    return {**wind_params(scenario.wind), **setup.params, "SIM_RATE_HZ": scenario.rate_hz}


class NativeBackend(InsideBackend):
    def __init__(self, setup: Setup, firmware: Firmware, run_dir: Path, text: str) -> None:
        super().__init__("native", setup, firmware, run_dir, setup.wiring)
        model = setup.model
        outputs = len(model.surfaces) + len(model.rotors) + len(model.pusher.names)
        self._record = struct.Struct(f"=8s{_STATE_VALUES + _CHANNELS + outputs}d")
        self._wind = setup.scenario.wind
        self._hash = b""
        self._ticks = 0
        self._awaits_answer = False
        with self.stack:
            write_text(run_dir / MODEL_FILE, text)
            station = self.stack.enter_context(closing(Station()))
            self._socket = self.stack.enter_context(bind_udp(LOOPBACK, 0))
            self._socket.settimeout(POLL_S)
            self._port = self._socket.getsockname()[1]
            process = SitlProcess(
                firmware.path,
                self.folder,
                f"airpath-link:../{MODEL_FILE}",
                setup.home,
                format_params(native_params(setup)),
                station.port,
                ("--sim-port-out", str(self._port)),
            )
            self.stack.callback(process.stop)
            self.attach(process, station)
            self.stack = self.stack.pop_all()

    def advance(self, phase: Phase) -> Truth:
        self._hash, _, *numbers = self._next_record()
        if not isfinite(sum(numbers)):
            raise FlightError("the physics diverged; check the aircraft's inertia")
        values = iter(numbers)

        def take(count: int) -> tuple[float, ...]:
            return tuple(islice(values, count))

        vectors, scalars = [take(3) for _ in range(7)], take(8)
        pitot_terms, on_ground = take(4), bool(next(values))
        state = SitlState._make((self._ticks / TICK_HZ, *vectors, *scalars, on_ground, pitot_terms))
        pwm = [round(pulse_us) for pulse_us in take(_CHANNELS)]
        motors = self.propulsion
        for outputs in (self.servos.angles_rad, motors.rotor_duties, motors.pusher_duties):
            outputs[:] = take(len(outputs))
        self.listen()
        return self.describe(state, pwm)

    def _next_record(self) -> tuple[Any, ...]:
        if self._awaits_answer:
            self._awaits_answer = False
            self._socket.send(b"\0")
        while True:
            try:
                record, sender = self._socket.recvfrom(4096)
                break
            except (TimeoutError, ConnectionRefusedError):
                self.process.check(self._ticks, f"the plugin's link on UDP {LOOPBACK}:{self._port}")
        if len(record) != self._record.size or self._record.unpack(record)[1] != _RECORD_FORMAT:
            raise SetupError(
                f"{self.firmware.path} holds another version of the native plugin: "
                "run `airpath patch` again and rebuild"
            )
        if not self._ticks:
            # From here on the kernel drops every other sender's datagrams.
            self._socket.connect(sender)
        self._ticks += 1
        self._awaits_answer = self.process.has_flown = True
        return self._record.unpack(record)

    def fingerprint(self) -> str:
        return sha256(self._hash).hexdigest()

    def change_wind(self, wind: WindSpec) -> None:
        if wind.model_dump(exclude=_MEAN_WIND) != self._wind.model_dump(exclude=_MEAN_WIND):
            raise InputError(
                "in flight, native physics can change only the mean wind's speed and direction"
            )
        # The journal holds the change itself, so it must not also hold these messages.
        station = self.station
        on_send, station.on_send = station.on_send, None
        for name, value in wind_params(wind).items():
            station.mav.param_set_send(
                *station.target, name.encode(), value, mavlink.MAV_PARAM_TYPE_REAL32
            )
        station.on_send = on_send

    def close(self) -> None:
        with self.stack, suppress(AirpathError):
            if self._awaits_answer:
                self.finish_log(self._next_record)
