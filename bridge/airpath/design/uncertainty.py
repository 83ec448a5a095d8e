"""The new aircraft's `[uncertainty]`. docs/aircraft.md gives the basis of each figure."""

from collections.abc import Iterator
from math import hypot

from airpath.aircraft.spec.uncertainty import Estimated
from airpath.design.figures import Figures
from airpath.params.layout import Layout


def uncertainty_lines(figures: Figures, layout: Layout) -> Iterator[str]:
    def line(name: Estimated, sigma: float, basis: str, guessed: str = "", more: float = 0) -> str:
        """`guessed` names a figure that was not given, which adds `more`."""
        if guessed:
            sigma, basis = hypot(sigma, more), f"{basis}; {guessed} was not given"
        return f"{name} = {sigma:.2f}  # {basis}"

    yield "# One standard deviation of each estimate: 0.1 is about 10 %. They give predictions"
    yield "# their ranges. Lower one when you measure it; `airpath calibrate` does so itself."
    yield "[uncertainty]"
    no_area = "the area" if figures.span and not figures.area else ""
    yield line("drag", 0.25, "assumed", no_area, 0.15)
    if layout.sort != "multirotor":
        yield line("oswald", 0.15, "assumed")
    if layout.forward_motors:
        no_size = "" if figures.prop else "its size"
        yield line(
            "pusher_power", 0.10, "derived: propellers in a tunnel, and the motor", no_size, 0.06
        )
    if layout.motors:
        no_size = "" if figures.rotor_prop else "their size"
        yield line("rotor_power", 0.13, "derived: motors and propellers on a stand", no_size, 0.15)
        yield line(
            "rotor_thrust",
            *((0.05, "given") if figures.rotor_thrust else (0.15, "derived: likewise")),
        )
    no_capacity = "" if figures.capacity else "the capacity"
    yield line("capacity", 0.05, "derived: cells against their labels", no_capacity, 0.25)
    yield line("resistance", 0.30, "derived: hobby LiPos")
    yield line("avionics", 0.50, "assumed")
