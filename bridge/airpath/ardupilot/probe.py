"""Asking a binary how it reads the JSON link, by sending known values high up and listening."""

from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from airpath.ardupilot.cores import one_core
from airpath.ardupilot.lockstep import PITOT_COVERED_S, Lockstep
from airpath.core.actuators import SITL_PITOT_RATIO
from airpath.core.atmosphere import eas_to_tas
from airpath.core.errors import SetupError
from airpath.core.geo import Home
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
_PARKED = (
    b'\n{"timestamp":%.11f,"imu":{"gyro":[0,0,0],"accel_body":[0,0,%f]},"position":[0,0,0],'
    b'"attitude":[0,0,0],"velocity":[0,0,0],"airspeed":%f,"battery":{"voltage":%f,"current":0}}\n'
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
            sitl.link.send(_PARKED % (frame / _RATE_HZ, -GRAVITY_M_S2, speed_m_s, _VOLTAGE_V))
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
