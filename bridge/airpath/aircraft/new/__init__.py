"""A first aircraft file from a few figures, by rules of thumb for small electric aircraft."""

from airpath.aircraft.new.figures import Figures
from airpath.aircraft.new.text import aircraft_text

__all__ = ["Figures", "aircraft_text"]
