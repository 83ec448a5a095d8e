"""How far a prediction may be off, from the aircraft file's `[uncertainty]`.

Each estimate is moved to each end of its range in turn. The rises in a figure's logarithm then add
as independent errors do, and so do the falls.
"""

from contextlib import suppress
from dataclasses import dataclass
from math import exp, hypot, log
from statistics import NormalDist

import numpy as np

from airpath.aircraft import AircraftSpec, Model, resolve
from airpath.aircraft.day import on_day
from airpath.aircraft.estimates import ESTIMATES, scaled
from airpath.aircraft.spec.uncertainty import Estimated
from airpath.core.atmosphere import STANDARD_DAY, Day
from airpath.core.errors import NoTrim
from airpath.core.library import Array
from airpath.core.steady import Cruise, Hover
from airpath.predict import trim
from airpath.predict.endurance import lasts_s, usual_cutoff_v

COVERAGE = 0.8
"""The share of aircraft that a range is meant to hold."""
_SIGMAS = NormalDist().inv_cdf((1 + COVERAGE) / 2)
_STILL = np.zeros(2)

Shifts = dict[Estimated, Array]
"""The change in a figure's logarithm with each estimate at the two ends of its range."""


@dataclass(frozen=True)
class Range:
    value: float
    low: float
    high: float
    largest: Estimated
    """The estimate that does most to widen it."""
    narrow_by: str
    """The measurement that settles that estimate."""

    @classmethod
    def about(cls, value: float, shifts: Shifts) -> "Range":
        down = hypot(*(min(*ends, 0) for ends in shifts.values()))
        up = hypot(*(max(*ends, 0) for ends in shifts.values()))
        largest = max(shifts, key=lambda name: np.ptp(shifts[name]))
        return cls(value, value / exp(down), value * exp(up), largest, ESTIMATES[largest].remedy)

    def text(self, spec: str = ".0f") -> str:
        return f"{self.low:{spec}} to {self.high:{spec}}"


@dataclass(frozen=True)
class Flying:
    """The steady flight that figures are for."""

    eas_m_s: float | None = None
    day: Day = STANDARD_DAY
    charge: float = 1.0
    bank_rad: float = 0.0
    hover_climb_m_s: float = 0.0

    def figures(self, spec: AircraftSpec) -> dict[str, float]:
        """Those of the states that it can hold, and only what is above zero."""
        model, found = on_day(resolve(spec), spec, self.day), {}
        density = self.day.density_ratio(self.day.home_alt_m)
        eas_m_s = self.eas_m_s or model.cruise_eas_m_s
        with suppress(NoTrim):
            cruise = trim.cruise(model, eas_m_s, density, self.charge, bank_rad=self.bank_rad)
            found = self._spending("cruise", spec, model, cruise)
            found["range_km"] = found.get("cruise_min", 0.0) * 0.06 * (cruise.tas_m_s or 0.0)
            if model.has_wing:
                found["drag_n"] = trim.balance(model, eas_m_s, bank_rad=self.bank_rad).thrust_n
        if model.lift:
            with suppress(NoTrim):
                hover = trim.hover(model, density, self.charge, climb_m_s=self.hover_climb_m_s)
                found |= self._spending("hover", spec, model, hover)
        return {name: value for name, value in found.items() if value > 0}

    def _spending(
        self, name: str, spec: AircraftSpec, model: Model, state: Hover | Cruise
    ) -> dict[str, float]:
        if not (state.current_a and state.voltage_v):
            return {}
        minutes = lasts_s(model, state, self.charge, usual_cutoff_v(spec)) / 60
        return {f"{name}_w": state.current_a * state.voltage_v, f"{name}_min": minutes}


def _shifts(spec: AircraftSpec, flying: Flying) -> tuple[dict[str, float], dict[str, Shifts]]:
    """Each figure, and its shifts."""
    # The rotors' thrust moves the throttle, and not the energy.
    unsure = {n: s for n, s in (spec.uncertainty or {}).items() if s and n != "rotor_thrust"}
    usual = flying.figures(spec) if unsure else {}
    shifts: dict[str, Shifts] = {figure: {} for figure in usual}
    for name, sigma in unsure.items():
        ends = [flying.figures(scaled(spec, {name: exp(z * sigma)})) for z in (-_SIGMAS, _SIGMAS)]
        for figure, value in usual.items():
            moves = [log(end[figure] / value) if figure in end else None for end in ends]
            # If it cannot fly at one end, the other stands in for it.
            if moves != [None, None]:
                pairs = zip(moves, moves[::-1], strict=True)
                shifts[figure][name] = np.array(
                    [-(other or 0.0) if own is None else own for own, other in pairs]
                )
    return usual, shifts


def steady_ranges(spec: AircraftSpec, flying: Flying) -> dict[str, Range]:
    """`hover_w`, `hover_min`, `cruise_w`, `cruise_min`, `range_km` and `drag_n`, where it has them.

    A file with no `[uncertainty]` has none.
    """
    usual, shifts = _shifts(spec, flying)
    if (spec.uncertainty or {}).get("pusher_power") == 0:
        # A calibration knows only drag over the propeller's efficiency.
        shifts.pop("drag_n", None)
    return {name: Range.about(usual[name], moves) for name, moves in shifts.items() if moves}


def mission_ranges(
    spec: AircraftSpec, flying: Flying, energy_wh: float, hover_wh: float, charge: float
) -> dict[str, Range]:
    """`energy_wh` and `charge`. Its hover moves as a steady hover does, and the rest as cruise."""
    _, shifts = _shifts(spec, flying)
    if not (energy_wh and any(shifts.values())):
        return {}
    shares = {"hover": hover_wh / energy_wh, "cruise": 1 - hover_wh / energy_wh}

    def whole(unit: str, sign: int) -> Shifts:
        parts = [(share, shifts.get(f"{state}_{unit}", {})) for state, share in shares.items()]
        return {
            name: np.log(
                sum(share * np.exp(sign * moves.get(name, _STILL)) for share, moves in parts)
            )
            for name in spec.uncertainty or ()
        }

    # What is used of the battery goes as one over the endurance.
    used = Range.about(1 - charge, whole("min", -1))
    left = Range(charge, max(1 - used.high, 0.0), 1 - used.low, used.largest, used.narrow_by)
    return {"energy_wh": Range.about(energy_wh, whole("w", 1)), "charge": left}
