"""A mission's legs, time and energy, predicted from trim without flying it.

Legs are straight and steady, in the mean wind at their height, and the pack drains along them.
Left out: corners, turbulence, and the extra power of a climb on the rotors.
"""

from cmath import phase, rect
from collections.abc import Sequence
from dataclasses import dataclass
from math import degrees, sqrt
from pathlib import Path

import numpy as np

from airpath.aircraft import AircraftSpec, Model, resolve
from airpath.core.atmosphere import density_ratio
from airpath.core.errors import InputError
from airpath.core.geo import Home
from airpath.core.steady import Cruise, Hover
from airpath.mission import Mission
from airpath.mission.commands import PLACES
from airpath.mission.route import Segment, route
from airpath.params import wire
from airpath.physics.forces import discharge
from airpath.predict import trim
from airpath.predict.parameters import flight_params
from airpath.wind import WindSpec

# ArduPilot's default vertical speeds, and assumed accelerations in the transitions.
_ROTOR_CLIMB_M_S, _ROTOR_SINK_M_S = 2.5, 1.5
_FINAL_M, _FINAL_SINK_M_S = 6.0, 0.5
_SPEEDING_UP_M_S2, _SLOWING_M_S2 = 3.0, 2.0
_WING_CLIMB_M_S = 2.5
_LOW_CHARGE = 0.2
_DRAIN_STEPS = 10
_CEILING_M = 11_000.0


@dataclass(frozen=True)
class Leg:
    seq: int
    """The item that it leads to."""
    kind: str
    distance_m: float
    bearing_deg: float | None
    height_m: float
    """Above home, at its end."""
    ias_m_s: float | None
    time_s: float | None
    """This and what follows are None from where the aircraft cannot go on."""
    energy_wh: float | None
    charge: float | None


@dataclass(frozen=True)
class MissionPlan:
    aircraft: str
    legs: tuple[Leg, ...]
    distance_m: float
    time_s: float | None
    energy_wh: float | None
    charge: float | None
    """What is left in the pack at the end, 0 to 1."""
    warnings: tuple[str, ...]


def plan_mission(
    mission: Mission,
    aircraft: AircraftSpec,
    wind: WindSpec | None = None,
    home: Home | None = None,
    param_files: Sequence[str | Path] = (),
) -> MissionPlan:
    """Predict a flight on a full pack, with the aircraft's own parameters and then the files'."""
    model, home = resolve(aircraft), home or mission.home or _first_place(mission)
    chosen = flight_params(aircraft, model, param_files, wind=wind)
    params = chosen.values
    gain = wire(params, model.actuators()).airspeed_gain
    cruise_ias_m_s = params.get("AIRSPEED_CRUISE", model.cruise_eas_m_s)
    stretches, warnings = route(mission, home, params, cruise_ias_m_s)
    costs = _Costs(model, gain, chosen.wind, home)
    warnings += chosen.notices
    legs, stopped = [], False
    for stretch in stretches:
        cost: tuple[float | None, ...] = (None, None, None)
        try:
            cost = cost if stopped else (*costs.spend(stretch), costs.charge)
        except InputError as error:
            warnings.append(f"no prediction from item {stretch.seq} on: {error}")
            stopped = True
        legs.append(_leg(stretch, *cost))
    if not stopped and costs.charge < _LOW_CHARGE:
        warnings.append(f"only {costs.charge:.0%} of the pack is left at the end")
    return MissionPlan(
        aircraft=model.name,
        legs=tuple(legs),
        distance_m=sum(leg.distance_m for leg in legs),
        time_s=None if stopped else sum(leg.time_s or 0.0 for leg in legs),
        energy_wh=None if stopped else sum(leg.energy_wh or 0.0 for leg in legs),
        charge=None if stopped else costs.charge,
        warnings=tuple(dict.fromkeys(warnings)),
    )


def _first_place(mission: Mission) -> Home:
    places = (item for item in mission.items if item.command in PLACES and item.has_position)
    return next((Home(item.lat_deg, item.lon_deg, 0.0) for item in places), Home(0.0, 0.0, 0.0))


def _leg(
    stretch: Segment, time_s: float | None, energy_wh: float | None, charge: float | None
) -> Leg:
    distance_m = abs(stretch.offset_m) + stretch.circling_m
    bearing_deg = degrees(phase(stretch.offset_m)) % 360 if stretch.offset_m else None
    ias_m_s = stretch.ias_m_s if stretch.kind in ("cruise", "approach", "loiter") else None
    where = (stretch.seq, stretch.kind, distance_m, bearing_deg, stretch.end_height_m)
    return Leg(*where, ias_m_s, time_s, energy_wh, charge)


class _Costs:
    """Prices each stretch in turn, and drains the pack."""

    def __init__(self, model: Model, airspeed_gain: float, wind: WindSpec, home: Home) -> None:
        self._model, self._gain, self._wind, self._home = model, airspeed_gain, wind, home
        self._eas_by_ias: dict[float, float] = {}
        self._on_wing = False
        self.charge = 1.0

    def spend(self, stretch: Segment) -> tuple[float, float]:
        """Seconds and watt-hours. Raises `InputError` if the aircraft cannot fly the stretch."""
        height_m = (stretch.start_height_m + stretch.end_height_m) / 2
        density = density_ratio(self._home.alt_m + min(height_m, _CEILING_M))
        parts = self._parts(stretch, density, height_m)
        energy_wh = sum(seconds * power_w for seconds, power_w in parts) / 3600
        for seconds, power_w in parts:
            steps_s = np.full(_DRAIN_STEPS, seconds / _DRAIN_STEPS)
            self.charge = float(discharge(self._model, self.charge, steps_s, power_w).charge[-1])
            if not self.charge > 0:
                raise InputError("the pack is empty")
        return sum(seconds for seconds, _ in parts), energy_wh

    def _parts(
        self, stretch: Segment, density: float, height_m: float
    ) -> list[tuple[float, float]]:
        """The stretch as spells of steady power: seconds and watts."""
        rise_m = stretch.end_height_m - stretch.start_height_m
        if stretch.kind == "landing":
            self._on_wing = False
            drop_m = max(-rise_m, 0.0)
            final_m = min(drop_m, _FINAL_M)
            seconds = (drop_m - final_m) / _ROTOR_SINK_M_S + final_m / _FINAL_SINK_M_S
            return self._hover(seconds, density)
        if stretch.kind == "take-off" and self._model.lift:
            return self._hover(abs(rise_m) / _ROTOR_CLIMB_M_S, density)
        if stretch.kind in ("wait", "loiter") and not self._on_wing:
            on_ground = not stretch.end_height_m
            return [(stretch.seconds, 0.0)] if on_ground else self._hover(stretch.seconds, density)
        if stretch.kind != "take-off" and not (self._on_wing or stretch.offset_m):
            return self._hover(abs(rise_m) / _ROTOR_CLIMB_M_S, density)
        return self._wingborne(stretch, density, height_m, rise_m)

    def _hover(self, seconds: float, density: float) -> list[tuple[float, float]]:
        if not self._model.lift:
            return []
        return [(seconds, _power_w(trim.hover(self._model, density, self.charge)))]

    def _wingborne(
        self, stretch: Segment, density: float, height_m: float, rise_m: float
    ) -> list[tuple[float, float]]:
        model, ias_m_s = self._model, stretch.ias_m_s
        if ias_m_s not in self._eas_by_ias:
            self._eas_by_ias[ias_m_s] = trim.eas_for_indicated(model, ias_m_s, self._gain)
        eas_m_s = self._eas_by_ias[ias_m_s]
        tas_m_s = eas_m_s / sqrt(density)
        seconds = stretch.seconds + stretch.circling_m / tas_m_s
        if stretch.offset_m:
            seconds += abs(stretch.offset_m) / self._ground_speed_m_s(stretch, tas_m_s, height_m)
        else:
            seconds = max(seconds, abs(rise_m) / _WING_CLIMB_M_S)
        level_w = _power_w(trim.cruise(model, eas_m_s, density, self.charge))
        # Height is bought, and sold, at the efficiency of level flight.
        level_work_j = trim.balance(model, eas_m_s).thrust_n * tas_m_s * seconds
        climbing = max(0.0, 1 + model.weight_n * rise_m / level_work_j) if seconds else 0.0
        parts = [(seconds, level_w * climbing)]
        # A transition covers its ground at half speed, so half of its time is extra.
        if not self._on_wing:
            parts += self._hover(tas_m_s / _SPEEDING_UP_M_S2 / 2, density)
        if stretch.kind == "approach":
            parts += self._hover(tas_m_s / _SLOWING_M_S2 / 2, density)
        self._on_wing = True
        return parts

    def _ground_speed_m_s(self, stretch: Segment, tas_m_s: float, height_m: float) -> float:
        north_m_s, east_m_s, _ = self._wind.mean_ned_m_s(height_m)
        wind_m_s = complex(north_m_s, east_m_s) * rect(1, -phase(stretch.offset_m))
        speed_m_s = wind_m_s.real + sqrt(max(0.0, tas_m_s**2 - wind_m_s.imag**2))
        if speed_m_s < 1.0 or abs(wind_m_s.imag) >= tas_m_s:
            raise InputError(
                f"it cannot make way in {abs(wind_m_s):.0f} m/s of wind at that height"
            )
        return speed_m_s


def _power_w(steady: Hover | Cruise) -> float:
    return (steady.voltage_v or 0.0) * (steady.current_a or 0.0)
