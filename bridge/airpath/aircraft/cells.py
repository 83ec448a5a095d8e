"""The kinds of cell. `benchmarks/evidence/fit_cells.py` fits the measured ones.

docs/models.md credits the data, and says which figures are assumed.
"""

from dataclasses import dataclass, replace

from airpath.aircraft.electrical import FLAT, Resistance
from airpath.aircraft.tables import Table


@dataclass(frozen=True)
class Cell:
    resting_v: Table
    resistances: tuple[Resistance, ...]
    heat_j_k_ah: float = 17.0
    """Its heat capacity for each amp-hour."""
    cycle_life: float = 500.0


def _share(share: float) -> Table:
    return Table.of((0,), (share,))


def _curve(*points: tuple[float, float]) -> Table:
    """From pairs of charge and volts."""
    return Table.of(*zip(*points, strict=True))


# From the Panasonic 18650PF's pulse tests at 25, 10, 0 and -10 C: conduction, the reaction at the
# electrodes, their depletion when nearly empty, and two rates of diffusion.
_LI_ION = (
    Resistance(_share(0.504), 0.0, 1843),
    Resistance(
        Table.of(
            (0.100, 0.150, 0.200, 0.300, 0.500, 0.700, 0.900, 1.000),
            (0.200, 0.235, 0.090, 0.032, 0.014, 0.016, 0.038, 0.160),
        ),
        0.512,
        9807,
        knee_v=0.103,
    ),
    Resistance(Table.of((0.1, 0.15, 0.2, 0.3), (0.855, 0.226, 0.036, 0.0)), 7.3, 9807),
    Resistance(_share(0.056), 3.83, 4524, lag_activation_k=4524),
    Resistance(_share(0.426), 53.5, 4524, lag_activation_k=4524),
)
# For cells with no cold test: the trend of the Panasonic's whole sag at half charge, 25 to 0 C.
_ACTIVATION_K = 2500
_LIPO_LAG_S = 8.2
# Chen and Rincon-Mora's, for a polymer cell.
_LIPO_BY_CHARGE = Table.of((0.0, 0.025, 0.05, 0.1, 0.15, 0.3), (3.1, 2.14, 1.62, 1.18, 1.05, 1.0))


def scaled(part: Resistance, factor: float) -> Resistance:
    return replace(part, share=Table.of(part.share.x, (factor * y for y in part.share.y)))


def _with_one_lag(building: float, by_charge: Table) -> tuple[Resistance, ...]:
    """`building` is the share of the sag that comes slowly."""
    at_once = Resistance(by_charge, 0.0, _ACTIVATION_K)
    return scaled(at_once, 1 - building), scaled(replace(at_once, lag_s=_LIPO_LAG_S), building)


def unmeasured(resting_v: Table) -> Cell:
    """A cell known only by its curve keeps one resistance at every charge."""
    return Cell(resting_v, _with_one_lag(0.25, FLAT))


CELLS = {
    # Pulse tests down to 48 %. Below that, Chen and Rincon-Mora's curve, raised to meet them.
    "lipo": Cell(
        _curve(
            *((0, 2.67), (0.025, 3.277), (0.05, 3.533), (0.075, 3.643), (0.1, 3.691)),
            *((0.15, 3.727), (0.2, 3.742), (0.3, 3.764), (0.485, 3.815), (0.588, 3.863)),
            *((0.691, 3.925), (0.792, 3.995), (0.895, 4.092), (1, 4.2)),
        ),
        _with_one_lag(0.56, _LIPO_BY_CHARGE),
        heat_j_k_ah=23.0,
        cycle_life=300.0,
    ),
    "p42a": Cell(
        _curve(
            *((0, 2.55), (0.02, 2.863), (0.05, 3.122), (0.1, 3.303), (0.15, 3.397)),
            *((0.2, 3.464), (0.3, 3.56), (0.4, 3.641), (0.5, 3.734), (0.6, 3.833)),
            *((0.7, 3.914), (0.8, 4.031), (0.9, 4.096), (0.95, 4.129), (1, 4.2)),
        ),
        _LI_ION,
    ),
    "18650pf": Cell(
        _curve(
            *((0, 2.9), (0.05, 3.237), (0.1, 3.345), (0.15, 3.391), (0.2, 3.458)),
            *((0.25, 3.513), (0.3, 3.55), (0.4, 3.603), (0.5, 3.663), (0.6, 3.768)),
            *((0.7, 3.862), (0.8, 3.947), (0.9, 4.059), (0.95, 4.104), (1, 4.175)),
        ),
        _LI_ION,
        heat_j_k_ah=16.57,
    ),
    # Molicel P50B. The points at 0, 0.2, 0.5 and 1 are published; the rest are assumed.
    "p50b": unmeasured(
        _curve(
            *((0, 2.52), (0.05, 2.88), (0.1, 3.05), (0.2, 3.25), (0.31, 3.46)),
            *((0.4, 3.57), (0.5, 3.67), (0.6, 3.77), (0.7, 3.87), (0.8, 3.98)),
            *((0.9, 4.07), (0.95, 4.1), (1, 4.2)),
        )
    ),
    # Assumed, and close to the one that stock SITL flies. Format 1 calls it "lipo".
    "generic": unmeasured(
        _curve(
            *((0, 2.8), (0.05, 3.1), (0.1, 3.2), (0.2, 3.4), (0.3, 3.54)),
            *((0.4, 3.65), (0.5, 3.74), (0.6, 3.8), (0.7, 3.89), (0.8, 3.98)),
            *((0.9, 4.08), (1, 4.2)),
        )
    ),
}
CELLS |= {"li-ion": CELLS["p42a"], "measured-lipo": CELLS["lipo"]}
