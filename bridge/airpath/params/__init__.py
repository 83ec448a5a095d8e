"""ArduPilot parameter files, and the wiring that they describe."""

from airpath.params.hardware import set_aside, why_aside
from airpath.params.kinds import VehicleKind, vehicle_kind
from airpath.params.text import format_params, parse_setting, read_params
from airpath.params.upgrade import old_names
from airpath.params.wiring import default_wiring_params, wire

__all__ = [
    "VehicleKind",
    "default_wiring_params",
    "format_params",
    "old_names",
    "parse_setting",
    "read_params",
    "set_aside",
    "vehicle_kind",
    "why_aside",
    "wire",
]
