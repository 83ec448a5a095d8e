"""The core's airframe in flight: servos, propulsors, batteries, air, pitot, ground and failures."""

import ctypes
from collections.abc import Callable, Mapping, Sequence
from ctypes import c_char, c_double, c_int64, c_uint16, c_uint64
from functools import partial
from hashlib import sha256
from struct import Struct
from typing import Any, Protocol

from airpath.core.library import CoreObject, library
from airpath.core.sensors import SensorFrame

CHANNELS = 32
_PULSES = {count: Struct(f"={count}H") for count in (16, 32)}


class _Exchange(ctypes.Structure):
    """As `plugin/python/flight.h` declares it."""

    _fields_ = (
        ("pwm", c_uint16 * CHANNELS),
        *((name, c_double * 16) for name in ("body", "to_si", "offset")),
        ("loads", c_double * (14 + 2 * CHANNELS)),
        ("sensors", c_double * len(SensorFrame._fields)),
        ("fingerprint", c_uint64),
        ("step_ns", c_int64),
        ("airspeed_is_true", c_int64),
        ("reply", c_char * 2048),
    )


class OutsideBody(Protocol):
    """A rigid body that the core steps: `writers` take `loads`, and `readers` give `body`."""

    to_si: Sequence[float]
    offsets: Sequence[float]
    readers: Sequence[Callable[[], float]]
    writers: Sequence[Callable[[float], object]]
    run: Callable[[], object]

    def vertical_yaw_rad(self) -> float:
        """The yaw with no roll, while the nose points straight up or down."""


def fingerprint_text(bits: int) -> str:
    return sha256(bits.to_bytes(8, "little")).hexdigest()


class Airframe:
    """`drive` takes `pwm` to `loads`, and `sense` takes `body` to the sensors and the reply."""

    def __init__(self, keys: Mapping[str, Any] | str, rate_hz: int) -> None:
        core = self._core = CoreObject("flight", keys)
        assert library().airpath_exchange_size() == ctypes.sizeof(_Exchange)
        shared = self.shared = _Exchange.from_address(library().airpath_exchange(core.pointer))
        shared.step_ns = round(1e9 / rate_hz)
        shared.to_si[:] = [1.0] * len(shared.to_si)
        self.loads = memoryview(shared.loads).cast("B").cast("d")
        self.reply = memoryview(shared).cast("B")[_Exchange.reply.offset :]
        self.set_body = partial(Struct(f"={len(shared.body)}d").pack_into, shared.body, 0)
        self.pointer = core.pointer
        self.drive, self.sense, self.place, self.fly, self.step, self.follow_body = (
            partial(getattr(library(), f"airpath_{name}"), core.pointer)
            for name in ("drive", "sense", "place", "fly", "step", "follow_body")
        )
        self._sensors = partial(Struct(f"={len(shared.sensors)}d").unpack_from, shared.sensors)
        channels = core.call("channels")
        self.channel_names, self.channels = list(channels.outputs), channels.one

    def attach(self, body: OutsideBody) -> None:
        """From here on, `step` is a whole frame on that body."""
        self.shared.to_si[:], self.shared.offset[:] = body.to_si, body.offsets
        assert len(body.readers) == len(self.shared.body) and len(body.writers) <= len(self.loads)
        found: tuple[Any, ...] = (body.run, body.vertical_yaw_rad, *body.readers, *body.writers)
        self._callables = (ctypes.py_object * len(found))(*found)
        library().airpath_attach(self.pointer, self._callables, len(found))

    def set_pwm(self, pwm: Sequence[int]) -> None:
        """`pwm[0]` is channel 1, and 0 is no pulse."""
        _PULSES[len(pwm)].pack_into(self.shared.pwm, 0, *pwm)

    @property
    def sensors(self) -> SensorFrame:
        return tuple.__new__(SensorFrame, self._sensors())

    def obey(self, *commands: Mapping[str, Any]) -> None:
        """Commands are those of `Airframe::obey` in `plugin/airpath/airframe.h`."""
        self._core.obey({"commands": commands})

    def fingerprint(self) -> str:
        return fingerprint_text(self.shared.fingerprint)
