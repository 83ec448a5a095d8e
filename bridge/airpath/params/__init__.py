"""ArduPilot parameter files, and the wiring that they describe."""

from airpath.params.hardware import set_aside, why_aside
from airpath.params.renamed import old_names
from airpath.params.text import format_params, parse_setting, read_params
from airpath.params.wiring import default_wiring_params, wire

__all__ = [
    "default_wiring_params",
    "format_params",
    "old_names",
    "parse_setting",
    "read_params",
    "set_aside",
    "why_aside",
    "wire",
]
