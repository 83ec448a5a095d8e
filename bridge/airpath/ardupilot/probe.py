"""Asking a binary how it reads the JSON link, by sending known values high up and listening."""

from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from airpath.ardupilot import protocol
from airpath.ardupilot.cores import one_core
from airpath.ardupilot.lockstep import PITOT_COVERED_S, Lockstep
from airpath.core.actuators import SITL_PITOT_RATIO
from airpath.core.atmosphere import eas_to_tas
from airpath.core.errors import SetupError
from airpath.core.frames import ZERO
from airpath.core.geo import Home
from airpath.core.sensors import SensorFrame
from airpath.core.units import GRAVITY_M_S2

_HOME = Home(0.5, 0.5, 4000.0)
_RATE_HZ = 625
_SPEED_M_S, _VOLTAGE_V = 30.0, 17.5
_PARAMS = {
    "ARSPD_TYPE": 100,
    "ARSPD_USE": 1,
    "ARSPD_RATIO": SITL_PITOT_RATIO,
    "BATT_MONITOR": 4,
    "LOG_BACKEND_TYPE": 0,
}
_PARKED = SensorFrame._make([0.0] * len(SensorFrame._fields))._replace(
    accel_z_m_s2=-GRAVITY_M_S2, voltage_v=_VOLTAGE_V
)


def probe(binary: Path) -> tuple[bool, bool]:
    """Whether it reads `battery`, and whether it takes `airspeed` as true speed."""
    with ExitStack() as stack:
        stack.enter_context(one_core())
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="airpath-")))
        sitl = Lockstep(stack, binary, folder, _HOME, _PARAMS, _RATE_HZ)
        for frame in range(1, round((PITOT_COVERED_S + 2) * _RATE_HZ)):
            sitl.link.receive()
            if frame % _RATE_HZ == 0:
                sitl.station.poll()
                sitl.station.stream("VFR_HUD", 5)
                sitl.station.stream("SYS_STATUS", 5)
            speed_m_s = _SPEED_M_S if frame > PITOT_COVERED_S * _RATE_HZ else 0.0
            ending = protocol.slow_fields(_PARKED, speed_m_s, ZERO)
            sitl.link.send(protocol.reply(frame, _RATE_HZ, _PARKED, ending))
        sitl.station.poll()
    heard = sitl.station.latest
    reading_m_s = heard["VFR_HUD"].airspeed if {"VFR_HUD", "SYS_STATUS"} <= heard.keys() else 0.0
    for is_true, expected_m_s in (
        (True, _SPEED_M_S / eas_to_tas(_HOME.alt_m)),
        (False, _SPEED_M_S),
    ):
        if abs(reading_m_s - expected_m_s) < 1:
            return abs(heard["SYS_STATUS"].voltage_battery / 1000 - _VOLTAGE_V) < 0.5, is_true
    raise SetupError(
        f"{binary} reported {reading_m_s:.1f} m/s when sent {_SPEED_M_S:g}; "
        "is it an ArduPlane SITL binary?"
    )
