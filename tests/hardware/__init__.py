"""Giving a simulated DataFlash log the traits of a real flight controller's.

The aircraft and its flight stay as they were, so whatever is known of them is the right answer.
Nothing here uses Airpath's readers. The autopilot does not react to the errors that are added.
"""

from hardware.dataflash import Log, read, write
from hardware.telemetry import as_tlog
from hardware.traits import Traits, with_traits

__all__ = ["Log", "Traits", "as_tlog", "read", "with_traits", "write"]
