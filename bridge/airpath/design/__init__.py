"""Starting an aircraft file from a few figures, by rules of thumb, and looking one over."""

from airpath.design.figures import Figures
from airpath.design.new import new_aircraft, params_text
from airpath.design.show import list_aircraft, show_aircraft
from airpath.design.text import aircraft_text

__all__ = [
    "Figures",
    "aircraft_text",
    "list_aircraft",
    "new_aircraft",
    "params_text",
    "show_aircraft",
]
