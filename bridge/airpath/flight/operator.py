"""Operating ArduPilot as a ground station does: boot, modes, arming, guided flight, sticks."""

import struct
from collections.abc import Callable, Mapping
from functools import partial
from math import inf, nan
from typing import Any

from airpath.ardupilot.client import MavlinkClient
from airpath.ardupilot.missions import download_mission, upload_mission
from airpath.ardupilot.station import MODES, Message, Station, mavlink
from airpath.core.errors import FlightError, InputError, SetupError, did_you_mean
from airpath.core.frames import ZERO
from airpath.flight.loop import Loop
from airpath.mission import Item, Mission
from airpath.params.held import not_taken, unknown_names
from airpath.predict.parameters import PITOT_KIND, PITOT_ROTOR_TERM
from airpath.run.truth import TICK_HZ

_STREAMS_HZ = {
    "EXTENDED_SYS_STATE": 5,
    "NAV_CONTROLLER_OUTPUT": 10,
    "MISSION_CURRENT": 1,
    "SYS_STATUS": 1,
    "EKF_STATUS_REPORT": 1,
}
_STICKS = ("roll", "pitch", "throttle", "yaw", "ch5", "ch6", "ch7", "ch8")
# Which station ArduPilot watches and obeys: from 4.7, and before.
_STATION_ID_PARAMS = ("MAV_GCS_SYSID", "SYSID_MYGCS")
_BOOT_LIMIT_S = 60.0
_GPS_TICKS = TICK_HZ // 5


class Operator:
    def __init__(self, loop: Loop, station: Station) -> None:
        self._loop, self._station = loop, station
        self.client = MavlinkClient(station, loop.run_until)
        self._sticks: dict[str, int] = {}
        self._beats, self._link_returns_s = True, 0.0
        for name in _STATION_ID_PARAMS:
            if 0 < loop.setup.params.get(name, 0) < 256:
                station.mav.srcSystem = int(loop.setup.params[name])
        self._gps_error_sent = ZERO
        loop.each_tick.append(self._keep_up)

    def boot(self) -> None:
        """Until ArduPilot is up, and holds the mission."""
        loop, station = self._loop, self._station

        def booted() -> bool:
            heartbeat = station.latest.get("HEARTBEAT")
            return bool(heartbeat and heartbeat.custom_mode != mavlink.PLANE_MODE_INITIALIZING)

        def refused() -> str | None:
            return next((s.text for s in loop.messages if s.text.startswith("Config Error")), None)

        if not loop.run_until(lambda: booted() or refused(), _BOOT_LIMIT_S) or refused():
            raise SetupError(
                f"ArduPilot did not finish booting: {refused() or self._loop.last_words()}"
            )
        for kind, rate_hz in _STREAMS_HZ.items():
            station.stream(kind, rate_hz)
        if loop.lua:
            loop.lua.give_params(
                self.client, loop.run_until, loop.setup.params, loop.setup.user_params
            )
        else:
            self.client.fetch_params()
        names = loop.setup.user_params - {PITOT_KIND, PITOT_ROTOR_TERM}
        if unknown := unknown_names(names, station.params):
            loop.inputs["params_unknown"] = unknown
        loop.warnings += not_taken(loop.setup.params, names, station.params)
        self.upload(loop.setup.mission)

    def upload(self, mission: Mission) -> None:
        upload_mission(self.client, mission, self._loop.setup.home)

    def download(self) -> list[Item]:
        return download_mission(self.client)

    def set_mode(self, name: str) -> None:
        name = name.upper()
        if name not in MODES:
            raise InputError(f"{name} is not a Plane mode{did_you_mean(name, MODES)}")
        custom = mavlink.MAV_MODE_FLAG_CUSTOM_MODE_ENABLED
        self.command("DO_SET_MODE", custom, MODES[name])
        self._loop.run_until(lambda: self._station.mode == name, 2.0)

    def command(self, name: str, *params: float) -> None:
        if len(params) > 7:
            raise InputError(f"{name} takes at most 7 parameters, not {len(params)}")
        if refusal := self.client.try_command(_look_up("MAV_CMD_", name), *params):
            self._loop.run_until(lambda: False, 0.2)
            raise FlightError(f"ArduPilot refused {name} ({refusal}): {self._loop.last_words()}")

    def send(self, name: str, fields: Mapping[str, Any]) -> None:
        kind = mavlink.mavlink_map[_look_up("MAVLINK_MSG_ID_", name)]
        target = zip(("target_system", "target_component"), self._station.target, strict=True)
        defaults = {field: value for field, value in target if field in kind.fieldnames}
        # pymavlink wants its text as bytes.
        given = {k: v.encode() if isinstance(v, str) else v for k, v in fields.items()}
        try:
            self._station.mav.send(kind(**defaults | given))
        except (TypeError, IndexError, OverflowError, struct.error) as error:
            raise InputError(f"{name} takes {', '.join(kind.fieldnames)}: {error}") from None

    def request(self, name: str) -> Message:
        message_id = _look_up("MAVLINK_MSG_ID_", name)
        return self.client.ask(
            partial(self._station.command, mavlink.MAV_CMD_REQUEST_MESSAGE, message_id),
            lambda message: message.get_msgId() == message_id,
            f"the request for {name}",
        )

    def start_in(self, mode: str, timeout_s: float) -> None:
        """Arm in `mode`. The mode comes first, because the arming checks depend on it."""
        deadline_s = self._loop.time_s + timeout_s
        self._await(self._has_position, timeout_s)
        self.set_mode(mode)
        if not self._station.armed:
            self.arm(deadline_s - self._loop.time_s)

    def wait_until_ready(self, timeout_s: float) -> None:
        """Until the estimator has its position and every arming check passes."""

        def ready() -> bool:
            status = self._station.latest.get("SYS_STATUS")
            health = getattr(status, "onboard_control_sensors_health", 0)
            return bool(health & mavlink.MAV_SYS_STATUS_PREARM_CHECK) and self._has_position()

        self._await(ready, timeout_s)

    def _await(self, ready: Callable[[], bool], timeout_s: float) -> None:
        """A script's error blocks arming for good, and is the flight's own failure."""
        lua = self._loop.lua if not self._station.armed else None
        came = self._loop.run_until(lambda: ready() or (lua and lua.errors), timeout_s)
        if lua and lua.errors:
            raise FlightError(f'a Lua script failed before take-off: "{lua.errors[0].text}"')
        if not came:
            self._refuse_to_arm()

    def _has_position(self) -> bool:
        flags = getattr(self._station.latest.get("EKF_STATUS_REPORT"), "flags", 0)
        return bool(flags & mavlink.EKF_POS_HORIZ_ABS)

    def arm(self, timeout_s: float) -> None:
        loop, deadline_s = self._loop, self._loop.time_s + timeout_s
        self.wait_until_ready(timeout_s)
        while self.client.try_command(mavlink.MAV_CMD_COMPONENT_ARM_DISARM, 1):
            if loop.time_s > deadline_s:
                self._refuse_to_arm()
            loop.run_until(lambda: False, 2.0)
        loop.run_until(lambda: self._station.armed, 2.0)

    def disarm(self) -> None:
        self.command("COMPONENT_ARM_DISARM", 0)
        self._loop.run_until(lambda: not self._station.armed, 2.0)

    def _refuse_to_arm(self) -> None:
        loop, asked_at_s = self._loop, self._loop.time_s
        self.client.try_command(mavlink.MAV_CMD_COMPONENT_ARM_DISARM, 0)
        self.client.try_command(mavlink.MAV_CMD_RUN_PREARM_CHECKS)
        loop.run_until(lambda: False, 2.0)
        recent = (said.text for said in loop.messages if said.time_s >= asked_at_s - 3)
        reasons = "; ".join(dict.fromkeys(text for text in recent if "Arm:" in text))
        raise SetupError(f"ArduPilot would not arm: {reasons or self._loop.last_words()}")

    def go_to(self, north_m: float, east_m: float, height_m: float) -> None:
        station, reposition = self._station, mavlink.MAV_CMD_DO_REPOSITION
        lat_deg, lon_deg = self._loop.setup.home.to_lat_lon(north_m, east_m)

        def send() -> None:
            frame, guided = (
                mavlink.MAV_FRAME_GLOBAL_RELATIVE_ALT,
                mavlink.MAV_DO_REPOSITION_FLAGS_CHANGE_MODE,
            )
            place = (round(lat_deg * 1e7), round(lon_deg * 1e7), height_m)
            station.mav.command_int_send(
                *station.target, frame, reposition, 0, 0, -1, guided, 0, nan, *place
            )

        if refusal := self.client.acknowledged(reposition, send):
            raise FlightError(
                f"ArduPilot refused the guided target ({refusal}): {self._loop.last_words()}"
            )

    def hold_sticks(self, pulses_us: Mapping[str, int | None]) -> None:
        """None hands a channel back to the radio."""
        for name, pulse_us in pulses_us.items():
            if name not in _STICKS or not (pulse_us is None or 800 <= pulse_us <= 2200):
                raise InputError(
                    f"{name}={pulse_us}: give one of {', '.join(_STICKS)} 800 to 2200 us"
                )
        self._sticks |= {name: round(pulse_us or 0) for name, pulse_us in pulses_us.items()}
        self._send_sticks()

    def _send_sticks(self) -> None:
        # ArduPilot takes an override for a sign of life, as it does a heartbeat.
        if self.has_link:
            pulses_us = (self._sticks.get(name, 0) for name in _STICKS)
            self._station.mav.rc_channels_override_send(*self._station.target, *pulses_us)

    @property
    def has_link(self) -> bool:
        return self._loop.time_s >= self._link_returns_s

    def lose_link(self, duration_s: float | None) -> None:
        """Fall silent, for good if there is no duration. Airpath still listens, to judge."""
        self._link_returns_s = max(self._link_returns_s, self._loop.time_s + (duration_s or inf))

    def leave_heartbeat_to(self, system: int) -> None:
        """Another station is beating. If it is the one that ArduPilot watches, it alone counts."""
        self._beats &= system != self._station.mav.srcSystem

    def _keep_up(self) -> None:
        ticks, backend = self._loop.ticks, self._loop.backend
        if not ticks % TICK_HZ and self._beats and self.has_link:
            self._station.heartbeat()
        # ArduPilot drops an override that is not repeated.
        if not ticks % TICK_HZ and any(self._sticks.values()):
            self._send_sticks()
        if not ticks % _GPS_TICKS:
            error = backend.gps_error_ned_m_s
            if error != self._gps_error_sent and self._station.params:
                self._gps_error_sent = error
                stem = (
                    "SIM_GPS1_VERR" if "SIM_GPS1_VERR_X" in self._station.params else "SIM_GPS_VERR"
                )
                for axis, speed_m_s in zip("XYZ", error, strict=True):
                    self.client.send_param(f"{stem}_{axis}", speed_m_s)


def _look_up(prefix: str, name: str) -> int:
    name = name.upper().removeprefix(prefix)
    if not hasattr(mavlink, prefix + name):
        known = (word.removeprefix(prefix) for word in dir(mavlink) if word.startswith(prefix))
        raise InputError(f"MAVLink has no {name}{did_you_mean(name, known)}")
    return int(getattr(mavlink, prefix + name))
