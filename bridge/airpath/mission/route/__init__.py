"""What ArduPilot will do with a mission, as segments with times. Nothing here knows of power.

A point is steered through the items by ArduPilot's rules and the user's limits, in the mean wind.
`benchmarks/missions.py` holds it against the real firmware. Left out: turbulence, the estimator,
failsafes, fences and scripts.
"""

from airpath.mission.route.follow import Route
from airpath.mission.route.legs import Stretch, stretches
from airpath.mission.route.point import Abilities, Segment

__all__ = ["Abilities", "Route", "Segment", "Stretch", "stretches"]
