"""The model's batteries and steady loads, as `plugin/airpath/battery.h` reads them."""

from dataclasses import dataclass, field

from airpath.aircraft.tables import Table

STANDARD_C = 15.0
"""A battery's temperature on a day for which none is given."""
FLAT = Table.of((0,), (1,))


@dataclass(frozen=True, slots=True)
class Resistance:
    """One part of a battery's resistance."""

    share: Table = FLAT
    """Of the battery's `resistance_ohm`, against charge."""
    lag_s: float = 0.0
    """The time constant with which its sag builds and recovers."""
    activation_k: float = 0.0
    """It goes as exp(`activation_k` / temperature)."""
    knee_v: float = 0.0
    """Past this a lagged sag grows only as the current's logarithm. 0 is none."""
    lag_activation_k: float = 0.0
    """Likewise for the lag: diffusion that is slower sags further, and takes longer to."""


@dataclass(frozen=True, slots=True)
class Warmth:
    start_c: float = STANDARD_C
    air_c: float = STANDARD_C
    reference_c: float = STANDARD_C
    """Where the resistances have their stated shares."""
    warmest_c: float = STANDARD_C
    """Above this the resistance falls no further."""
    capacity_j_k: float = 1e9
    cooling_s: float = 1.0


@dataclass(frozen=True, slots=True)
class Battery:
    resting_v: Table
    """The whole battery's, against charge."""
    capacity_ah: float
    resistance_ohm: float
    """With the sag built up, at half charge and the reference temperature."""
    resistances: tuple[Resistance, ...] = (Resistance(),)
    warmth: Warmth = field(default_factory=Warmth)


@dataclass(frozen=True, slots=True)
class ElectricalLoad:
    power_w: float
    battery: int = 0
