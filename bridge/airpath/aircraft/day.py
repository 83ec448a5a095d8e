"""An aircraft on a day of a given temperature."""

from dataclasses import replace

from airpath.aircraft.battery import battery_specs
from airpath.aircraft.model import Model
from airpath.aircraft.spec import AircraftSpec
from airpath.aircraft.spec.imported import ImportedSpec
from airpath.aircraft.tables import Table
from airpath.core.atmosphere import Day

_HEIGHTS_M = range(-2000, 10_001, 500)


def on_day(model: Model, spec: AircraftSpec | ImportedSpec, day: Day) -> Model:
    """Each battery starts at the air's temperature, unless the file says that it is kept warm."""
    if day.temperature_c is None:
        return model
    batteries = []
    specs = battery_specs(spec) if isinstance(spec, AircraftSpec) else filter(None, [spec.battery])
    for battery, one in zip(model.batteries, specs, strict=False):
        start_c = day.temperature_c if one.temperature_c is None else one.temperature_c
        warmth = replace(battery.warmth, start_c=start_c, air_c=day.temperature_c)
        batteries.append(replace(battery, warmth=warmth))
    return replace(model, batteries=tuple(batteries), day=day)


def density_shares(day: Day) -> Table | None:
    """The density over the standard day's, against height above home."""
    if day.temperature_c is None:
        return None
    return Table.of(_HEIGHTS_M, (day.share_of_standard(day.home_alt_m + m) for m in _HEIGHTS_M))
