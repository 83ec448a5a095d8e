"""The built-in pilot: a small test pilot for machines without ArduPilot, and no imitation of it."""

from airpath.pilot.pilot import Pilot

__all__ = ["Pilot"]
