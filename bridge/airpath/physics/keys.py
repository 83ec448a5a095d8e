"""A model as the keys that `plugin/airpath/load.h` reads.

A part's fields become keys by themselves. The wing's have SIM_Plane's names, with true values:
moments are not divided by inertia, controls are per radian, and the mass is the mass.
"""

from collections.abc import Callable
from dataclasses import fields
from typing import Any

from airpath.aircraft.day import density_shares
from airpath.aircraft.imported import ImportedModel, needs_own_model
from airpath.aircraft.model import Model, Propulsor, Surface, Tilt, Wing
from airpath.core.actuators import Channel, Wiring
from airpath.core.library import present

FORMAT = 2
_UNWIRED = Channel(1, 1000.0, 2000.0)


def model_keys(model: Model, wiring: Wiring | None = None, charge: float = 1.0) -> dict[str, Any]:
    """Without `wiring` it gives forces, and cannot be flown."""
    if isinstance(model, ImportedModel) and not wiring:
        raise needs_own_model(model.name, "a prediction")

    def channel(name: str) -> Channel:
        return wiring.channels[name] if wiring else _UNWIRED

    drives = list({id(part.drive): part.drive for part in model.propulsors}.values())
    numbers = {id(drive): number for number, drive in enumerate(drives)}
    return {
        "format": FORMAT,
        "_aircraft": model.name,
        "mass": model.mass_kg,
        "moment_inertia": model.inertia_kg_m2,
        "ixz_kg_m2": model.ixz_kg_m2,
        "charge": charge,
        **_wing(model.wing),
        **_fields(model, "parked_height_m", "crash_sink_m_s", "crash_slide_m_s"),
        "parked_pitch_rad": model.hover_pitch_rad or None,
        "launch": _launch(model, channel),
        "pitot": {"covered_s": 0.0, **present(model.pitot)},
        "surfaces": [_surface(part, channel(part.name)) for part in model.surfaces],
        "propulsors": [
            _propulsor(part, channel(part.name)) | {"drive": numbers[id(part.drive)]}
            for part in model.propulsors
        ],
        "tilts": [_tilt(part, channel(part.name)) for part in model.tilts] or None,
        "washes": model.washes or None,
        **_fields(model, "contacts", "loads", "batteries"),
        "density_share": density_shares(model.day),
        "control_power": model.wing.control_power,
        "wing_halves": model.wing.halves,
        "drives": [{"kind": type(drive).__name__, **present(drive)} for drive in drives],
    }


def signal_keys(model: Model, seed: int) -> dict[str, Any]:
    """What a flight adds to `model_keys`: the IMU's vibration, and the commands' delay."""
    vibration = model.vibration and {**present(model.vibration), "seed": str(seed)}
    return {"vibration": vibration, "delay": model.delay}


def _fields(source: object, *names: str) -> dict[str, Any]:
    return {name: getattr(source, name) for name in names}


def _wing(wing: Wing) -> dict[str, Any]:
    return {
        "s": wing.area_m2,
        "b": wing.span_m,
        "c": wing.chord_m,
        "c_lift_q": wing.lift_q,
        "c_m_q": wing.pitch_q,
        **{
            f"{key}_{suffix}": value
            for key, terms in (("c_y", wing.side), ("c_l", wing.roll), ("c_n", wing.yaw))
            for suffix, value in zip("bpr", (terms.beta, terms.p, terms.r), strict=True)
        },
        "planar_lift": 1,
        **_fields(wing, "pod_cda_m2", "keel_cda_m2", "keel_position_m", "halves_feel_roll"),
    }


def _wired(part: Surface | Propulsor, channel: Channel) -> dict[str, Any]:
    # A drive is listed once, and is by far the largest part.
    names = (field.name for field in fields(part) if field.name != "drive")
    keys: dict[str, Any] = present(_fields(part, *names))
    return {"_name": keys.pop("name"), "channel": channel.number, **keys}


def _surface(part: Surface, channel: Channel) -> dict[str, Any]:
    neutral_us, rad_per_us = part.linkage(channel)
    servo = _fields(part.servo, "travel_rad", "rate_rad_s", "lag_s") | {"neutral_us": neutral_us}
    return _wired(part, channel) | {"rad_per_us": rad_per_us, "servo": servo}


def _throttle(channel: Channel) -> dict[str, Any]:
    stopped_us, full_us = channel.ends_us
    return {"channel": channel.number, "stopped_us": stopped_us, "full_us": full_us}


def _propulsor(part: Propulsor, channel: Channel) -> dict[str, Any]:
    return _wired(part, channel) | _throttle(channel) | {"also_cruises": None}


def _tilt(part: Tilt, channel: Channel) -> dict[str, Any]:
    return {
        "_name": part.name,
        "channel": channel.number,
        "pulse_to_rad": part.pulse_to_rad(channel),
        **_fields(part, "rotors", "hinge", "rate_rad_s", "lag_s"),
    }


def _launch(model: Model, channel: Callable[[str], Channel]) -> dict[str, Any] | None:
    if not model.launch:
        return None
    signals = None if model.propulsors else [_throttle(channel("throttle"))]
    return {**present(model.launch), "signals": signals}
