"""The new aircraft's file."""

import json
from collections.abc import Iterable, Iterator

from airpath.design import airframe_text, drives, drives_text, places
from airpath.design.airframe import CRUISE_OVER_STALL, Airframe
from airpath.design.figures import Figures
from airpath.design.kinds import layout_of
from airpath.design.lines import HEADER, gear, line
from airpath.design.uncertainty import uncertainty_lines
from airpath.params.layout import Layout

Tables = Iterator[Iterable[str]]

_TAILS = {"conventional": "a conventional tail", "vtail": "a V-tail", "elevons": "elevons"}
_MULTIROTOR_M_S = 10
# The drag area of booms, pods and stopped rotors, as a share of the discs.
_STOPPED_SHARE, _RUNNING_SHARE = 0.03, 0.015


def aircraft_text(figures: Figures, params_file: str, layout: Layout | None = None) -> str:
    layout = layout or layout_of(figures)
    tables = (
        *(_multirotor if layout.sort == "multirotor" else _winged)(figures, layout),
        drives_text.battery(figures, layout),
        uncertainty_lines(figures, layout),
        ["[autopilot]", f"params = [{json.dumps(params_file, ensure_ascii=False)}]"],
    )
    return "\n\n".join("\n".join(table) for table in tables) + "\n"


def _top(description: str, cruise: str) -> list[str]:
    return [HEADER, "format = 2", f'description = "{description}"', cruise]


def _multirotor(figures: Figures, layout: Layout) -> Tables:
    diameter_m, mass_kg = drives.diameter_m(drives_text.rotor_size(figures, layout)), figures.mass
    radius_m = places.ring_radius_m(layout, diameter_m)
    yield _top(
        f"{mass_kg:g} kg multirotor with {len(layout.motors)} rotors",
        line("cruise_eas_m_s", figures.cruise or _MULTIROTOR_M_S, "assumed", figures.cruise),
    )
    ixx = mass_kg * (0.4 * radius_m) ** 2
    yield [
        "[mass]",
        line("mass_kg", mass_kg, "", given=True),
        line("cg_station_m", radius_m, "assumed: amid the rotors"),
        line("ixx_kg_m2", ixx, "assumed: a radius of gyration of 0.4 arms"),
        line("iyy_kg_m2", ixx, "assumed: likewise"),
        line("izz_kg_m2", 1.8 * ixx, "derived: a nearly flat body"),
    ]
    ring = places.in_a_ring(layout, diameter_m, radius_m)
    yield drives_text.rotors(figures, layout, ring, radius_m, 0.0)
    yield ["[body]", line("pod_cda_m2", 0.015 * mass_kg ** (2 / 3), "assumed: from the mass")]
    leg_m = 0.5 * radius_m
    yield gear(
        [(radius_m + x * leg_m, y * leg_m, leg_m) for x in (-1, 1) for y in (1, -1)], mass_kg
    )


def _winged(figures: Figures, layout: Layout) -> Tables:
    craft, size = Airframe(figures, layout), drives_text.rotor_size(figures, layout)
    basis = f"assumed: {CRUISE_OVER_STALL} times the stall"
    cruise = line("cruise_eas_m_s", craft.cruise_m_s, basis, figures.cruise)
    yield _top(_description(layout, craft), cruise)
    yield airframe_text.mass(craft)
    yield airframe_text.wing(figures, craft)
    yield airframe_text.lateral(craft)
    if layout.surfaces:
        yield airframe_text.controls(layout, craft)
    if layout.motors:
        at = places.on_a_wing(layout, craft, drives.diameter_m(size))
        yield drives_text.rotors(figures, layout, at, craft.cg_station_m, craft.cruise_m_s)
    else:
        yield airframe_text.launch(layout, craft)
    share = _RUNNING_SHARE if layout.rotors_cruise else _STOPPED_SHARE
    pod_cda_m2 = share * len(layout.motors) * drives.disc_area_m2(size)
    yield airframe_text.body(craft, pod_cda_m2)
    if layout.forward_motors:
        yield drives_text.pusher(figures, layout, craft, pod_cda_m2)
    yield airframe_text.feet(layout, craft)


def _description(layout: Layout, craft: Airframe) -> str:
    count, size = len(layout.motors), f"{craft.mass_kg:g} kg, {craft.span_m:g} m span"
    tail = _TAILS.get(layout.surfaces or "", "no control surfaces")
    if layout.sort in ("plane", "quadplane"):
        return f"{size}, with {tail} and {f'{count} lift rotors' if count else 'a hand launch'}"
    return f"{size} {layout.sort.replace('d-t', 'd t')} with {tail}"
