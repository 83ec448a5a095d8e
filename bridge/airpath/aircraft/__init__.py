"""Aircraft files, the plain model that they resolve to, and its trim."""

from airpath.aircraft.load import DEFAULT_AIRCRAFT, load_aircraft
from airpath.aircraft.model import Model
from airpath.aircraft.resolve import resolve
from airpath.aircraft.spec import AircraftSpec

__all__ = ["DEFAULT_AIRCRAFT", "AircraftSpec", "Model", "load_aircraft", "resolve"]
