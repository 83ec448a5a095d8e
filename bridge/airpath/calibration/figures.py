"""The figures that a comparison sets side by side, with their tolerances and verdicts."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from math import isfinite
from typing import Literal, NamedTuple

from airpath.core.errors import InputError, did_you_mean

# 99 %: a comparison has some thirty figures, and at 95 % a right model would often fail one.
_MISS_SIGMAS = 2.576


class Tolerance(NamedTuple):
    amount: float
    percent: bool = False


@dataclass(frozen=True)
class Kind:
    group: str
    label: str
    unit: str
    decimals: int
    tolerance: Tolerance
    suspects: tuple[str, ...]
    """The aircraft-file values most likely behind a miss, the likeliest first."""


_THRUST = ("rotors.thrust_scale", "mass.mass_kg")
_TRIM = ("mass.cg_station_m", "wing.cm0", "servos.neutral_us")
_DRAG = ("wing.cd0", "pusher.thrust_scale", "wing.oswald")
_PITOT = ("pitot.side_ports_cp", "pitot.kind")
KINDS = {
    "hover_throttle": Kind("Hover", "Hover throttle", "", 3, Tolerance(0.015), _THRUST),
    "learned_hover_throttle": Kind(
        "Hover", "Learned Q_M_THST_HOVER", "", 3, Tolerance(0.03), _THRUST
    ),
    "hover_current": Kind(
        "Hover", "Hover current", "A", 1, Tolerance(5, True), ("rotors.power_scale", *_THRUST)
    ),
    "hover_rpm": Kind("Hover", "Lift motors' speed", "rpm", 0, Tolerance(3, True), _THRUST),
    "airspeed": Kind("Cruise", "Equivalent airspeed", "m/s", 1, Tolerance(3, True), _PITOT),
    "elevon": Kind("Cruise", "Elevator/elevon trim", "deg", 2, Tolerance(0.3), _TRIM),
    "servo": Kind("Cruise", "Pitch servo", "us", 0, Tolerance(5), _TRIM),
    "pitch": Kind(
        "Cruise", "Pitch", "deg", 2, Tolerance(0.5), ("wing.cl0", "mass.mass_kg", "wing.cl_alpha")
    ),
    "throttle": Kind("Cruise", "Throttle", "", 3, Tolerance(0.01), _DRAG),
    "power": Kind("Cruise", "Power", "W", 0, Tolerance(4, True), _DRAG),
    "stalled": Kind(
        "Cruise",
        "Cruise spent stalled",
        "%",
        0,
        Tolerance(10),
        ("mass.mass_kg", "wing.stall_alpha_deg"),
    ),
    "resistance": Kind(
        "Battery", "Battery resistance", "ohm", 4, Tolerance(15, True), ("battery.resistance_ohm",)
    ),
    "assist_ias": Kind("Transition", "Q_assist speed, indicated", "m/s", 1, Tolerance(1), ()),
    "assist_eas": Kind("Transition", "Q_assist speed, equivalent", "m/s", 1, Tolerance(1), _PITOT),
    "transition_sink": Kind(
        "Transition",
        "Height lost in transition",
        "m",
        1,
        Tolerance(5),
        ("mass.cg_station_m", "pusher.thrust_scale"),
    ),
    "flight_energy": Kind(
        "Energy", "Whole flight", "Wh", 2, Tolerance(10, True), ("rotors.power_scale", "wing.cd0")
    ),
    "energy": Kind("Energy", "Energy", "Wh", 2, Tolerance(10, True), ()),
}


class Reading(NamedTuple):
    """One figure from a log, and the same from the model or from another log. NaN is missing."""

    name: str
    logged: float
    spread: float
    reference: float
    doubt: float
    """The standard error of their difference."""
    where: str = ""
    ias_m_s: float | None = None
    settled: bool = True
    """False for a figure that the flight was too short to give."""


@dataclass(frozen=True)
class Figure:
    name: str
    where: str
    ias_m_s: float | None
    unit: str
    log: float | None
    spread: float | None
    """The standard deviation of the log's two-second means."""
    model: float | None
    """In a comparison of two logs, the second one's."""
    difference: float | None
    tolerance: float | None
    verdict: Literal["ok", "miss", "unclear", "missing"]
    """`unclear` is past the tolerance by what scatter and sensors could explain, or unsettled."""
    suspects: tuple[str, ...]


def judge(reading: Reading, tolerances: Mapping[str, Tolerance]) -> Figure:
    kind = KINDS[reading.name]
    amount, percent = tolerances.get(reading.name, kind.tolerance)
    allowed = amount * abs(reading.reference) / 100 if percent else amount
    difference = reading.logged - reading.reference
    verdict: Literal["ok", "miss", "unclear", "missing"] = "missing"
    if isfinite(difference) and not reading.settled:
        verdict = "unclear"
    elif abs(difference) <= allowed:
        verdict = "ok"
    elif isfinite(difference):
        verdict = "miss" if abs(difference) > _MISS_SIGMAS * reading.doubt else "unclear"
    suspects = kind.suspects
    if reading.name == "energy":
        suspects = KINDS["hover_current" if "rotors" in reading.where else "power"].suspects
    return Figure(
        name=reading.name,
        where=reading.where,
        ias_m_s=reading.ias_m_s,
        unit=kind.unit,
        log=_known(reading.logged),
        spread=_known(reading.spread),
        model=_known(reading.reference),
        difference=_known(difference),
        tolerance=_known(allowed),
        verdict=verdict,
        suspects=suspects if verdict == "miss" else (),
    )


def parse_tolerances(settings: Iterable[str]) -> dict[str, Tolerance]:
    """From `NAME=AMOUNT`, in the figure's own unit, or `NAME=AMOUNT%`."""
    tolerances = {}
    for setting in settings:
        name, _, text = (part.strip() for part in setting.partition("="))
        if name not in KINDS:
            hint = did_you_mean(name, KINDS) or f"; choose from {', '.join(KINDS)}"
            raise InputError(f"tolerance {setting!r}: no figure has that name{hint}")
        try:
            amount = float(text.removesuffix("%"))
        except ValueError:
            amount = -1.0
        if not (isfinite(amount) and amount >= 0):
            raise InputError(f"tolerance {setting!r} is not like {name}=0.5 or {name}=5%")
        tolerances[name] = Tolerance(amount, text.endswith("%"))
    return tolerances


def _known(value: float) -> float | None:
    return float(value) if isfinite(value) else None
