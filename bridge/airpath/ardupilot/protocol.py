"""ArduPilot's JSON link as bytes in and bytes out, with no socket."""

from struct import Struct

from airpath.core.frames import Vec3
from airpath.core.sensors import SensorFrame

# Magic number, frame rate, frame count and PWM, for 16 and for 32 channels.
_PACKETS = {
    layout.size: (magic, layout.unpack)
    for magic, layout in ((18458, Struct("<HHI16H")), (29569, Struct("<HHI32H")))
}
# SITL's parser matches substrings: no space may stand before a colon, and `velocity` must come
# before `velocity_wind`.
_REPLY = (
    b'\n{"timestamp":%r,"imu":{"gyro":[%.6f,%.6f,%.6f],"accel_body":[%.5f,%.5f,%.5f]},'
    b'"position":[%.4f,%.4f,%.4f],"attitude":[%.6f,%.6f,%.6f],"velocity":[%.5f,%.5f,%.5f]%b'
)
_SLOW_FIELDS = (
    b',"velocity_wind":[%.3f,%.3f,%.3f],"airspeed":%.4f,'
    b'"battery":{"voltage":%.4f,"current":%.4f}}\n'
)


def parse_servos(packet: bytes) -> tuple[int, tuple[int, ...]] | None:
    """The frame count and PWM in a servo packet, or None for anything else."""
    if known := _PACKETS.get(len(packet)):
        fields = known[1](packet)
        if fields[0] == known[0]:
            return fields[2], fields[3:]
    return None


def slow_fields(frame: SensorFrame, airspeed_m_s: float, wind_ned_m_s: Vec3) -> bytes:
    """The end of a reply, which need not be formatted afresh for every frame."""
    return _SLOW_FIELDS % (*wind_ned_m_s, airspeed_m_s, frame.voltage_v, frame.current_a)


def reply(frames: int, rate_hz: int, frame: SensorFrame, ending: bytes) -> bytes:
    # SITL truncates each step to whole microseconds, so a step must never fall a hair short.
    return _REPLY % (frames * (1 / rate_hz + 1e-11), *frame[1:16], ending)
