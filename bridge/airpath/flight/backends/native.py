"""Real ArduPilot flying the C++ plugin, which stops for an answer after every tick."""

import struct
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import Any

from airpath.ardupilot.export_native import MODEL_FILE, format_model, native_model, wind_params
from airpath.ardupilot.firmware import Firmware
from airpath.ardupilot.link import LOOPBACK, POLL_S, bind_udp
from airpath.ardupilot.patch import source_mark
from airpath.ardupilot.process import SitlProcess
from airpath.ardupilot.station import Station, mavlink
from airpath.core.errors import AirpathError, SetupError
from airpath.core.files import write_text
from airpath.core.library import core_json
from airpath.flight.backends.base import Backend
from airpath.flight.backends.core import CoreBackend
from airpath.flight.backends.sitl import SitlBackend
from airpath.flight.setup import Setup
from airpath.params import format_params
from airpath.physics.airframe import Airframe, fingerprint_text
from airpath.physics.truth import TruthReader
from airpath.run.truth import Phase, Truth
from airpath.wind import WindSpec

_COMMANDS_FILE = "commands.json"
_ANSWER = struct.Struct("=BBH")


class LinkRecord:
    """What `plugin/airpath/link.h` sends: the fingerprint's bits, then the channels."""

    def __init__(self, setup: Setup, text: str) -> None:
        # The core here is the plugin's own source, so it knows the channels and checks the file.
        names = Airframe(text, setup.scenario.rate_hz).channel_names
        self._layout = struct.Struct(f"=Q{len(names)}d")
        self.reader = TruthReader(setup.model, setup.wiring, names)
        self.size, self.bits = self._layout.size, 0

    def read(self, datagram: bytes) -> Truth:
        self.bits, *values = self._layout.unpack(datagram)
        return self.reader(self.reader.named(values))


def prepare_native(setup: Setup, firmware: Firmware) -> Callable[[Path], Backend]:
    """Refuse a binary that cannot fly it, before a run folder is made."""
    if not firmware.has_native_plugin:
        raise SetupError(
            f"{firmware.path} does not hold the native plugin: run `airpath patch ARDUPILOT_DIR`, "
            "build Plane's SITL, and name that binary with --sitl"
        )
    if source_mark().encode() not in firmware.path.read_bytes():
        raise SetupError(
            f"{firmware.path} holds another version of the native plugin: "
            "run `airpath patch` again and rebuild"
        )
    return partial(NativeBackend, setup, firmware, text=native_text(setup))


def native_text(setup: Setup) -> str:
    scenario = setup.scenario
    keys = native_model(setup.model, setup.wiring, scenario.wind, scenario.seed, scenario.charge)
    return format_model(keys | setup.surroundings())


def native_params(setup: Setup) -> dict[str, float]:
    scenario = setup.scenario
    return {**wind_params(scenario.wind), **setup.params, "SIM_RATE_HZ": scenario.rate_hz}


class NativeBackend(SitlBackend, CoreBackend):
    reads_sim_wind = True

    def __init__(self, setup: Setup, firmware: Firmware, run_dir: Path, text: str) -> None:
        self.setup, self._record = setup, LinkRecord(setup, text)
        super().__init__("native", setup, firmware, run_dir)
        self._commands: list[Mapping[str, Any]] = []
        self._ticks = 0
        self._awaits_answer = False
        with self.stack:
            write_text(run_dir / MODEL_FILE, text)
            setup.write_terrain_database(self.folder)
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
        self.tell_phase(phase)
        truth, reader = self._record.read(self._next_record()), self._record.reader
        self.crash, self.gps_error_ned_m_s = reader.crash, reader.gps_error_ned_m_s
        self.listen()
        return truth

    def obey(self, command: Mapping[str, Any]) -> None:
        self._commands.append(command)

    def _next_record(self) -> bytes:
        if self._awaits_answer:
            self._awaits_answer = False
            commands, self._commands = self._commands, []
            if commands:
                write_text(self.folder / _COMMANDS_FILE, core_json({"commands": commands}))
            self._socket.send(_ANSWER.pack(bool(commands), *self.pause))
        while True:
            try:
                record, sender = self._socket.recvfrom(65535)
                if len(record) == self._record.size:
                    break
            except (TimeoutError, ConnectionRefusedError):
                self.process.check(self._ticks, f"the plugin's link on UDP {LOOPBACK}:{self._port}")
        if not self._ticks:
            # From here on the kernel drops every other sender's datagrams.
            self._socket.connect(sender)
        self._ticks += 1
        self._awaits_answer = self.process.has_flown = True
        return record

    def fingerprint(self) -> str:
        return fingerprint_text(self._record.bits)

    def change_wind(self, wind: WindSpec) -> None:
        super().change_wind(wind)
        # The plugin takes the mean at 20 ft from SIM_WIND_*.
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
