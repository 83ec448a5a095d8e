"""The kinds of cell. `benchmarks/evidence/fit_cells.py` fits the measured ones.

docs/batteries.md credits the data, and says which figures are assumed.
"""

from dataclasses import dataclass, replace

from airpath.aircraft.electrical import Resistance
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
# electrodes, and two rates of diffusion.
_CONDUCTION = Resistance(_share(0.371), 0.0, 1153)
_REACTION = Resistance(
    Table.of(
        (0.100, 0.150, 0.200, 0.300, 0.500, 0.700, 0.900, 1.000),
        (0.656, 0.312, 0.156, 0.062, 0.042, 0.042, 0.056, 0.092),
    ),
    0.0,
    6417,
)
_DIFFUSION = (Resistance(_share(0.081), 3.0, 2383), Resistance(_share(0.506), 89.1, 2383))
_LI_ION = (_CONDUCTION, _REACTION, *_DIFFUSION)


def scaled(part: Resistance, factor: float) -> Resistance:
    return replace(part, share=Table.of(part.share.x, (factor * y for y in part.share.y)))


def _with_one_lag(building: float, lag_s: float, by_charge: bool) -> tuple[Resistance, ...]:
    """The Panasonic's trends, for a cell of whose sag the share `building` comes slowly."""
    reaction = _REACTION if by_charge else replace(_REACTION, share=_share(_REACTION.share.at(0.5)))
    factor = (1 - building) / (_CONDUCTION.share.at(0.5) + reaction.share.at(0.5))
    slow = replace(_DIFFUSION[0], share=_share(building), lag_s=lag_s)
    return scaled(_CONDUCTION, factor), scaled(reaction, factor), slow


def unmeasured(resting_v: Table) -> Cell:
    """A cell known only by its curve keeps one resistance at every charge."""
    return Cell(resting_v, _with_one_lag(0.25, 8.2, by_charge=False))


CELLS = {
    # Pulse tests down to 48 %. Below that, Chen and Rincon-Mora's curve, raised to meet them.
    "lipo": Cell(
        _curve(
            *((0, 2.67), (0.025, 3.277), (0.05, 3.533), (0.075, 3.643), (0.1, 3.691)),
            *((0.15, 3.727), (0.2, 3.742), (0.3, 3.764), (0.485, 3.815), (0.588, 3.863)),
            *((0.691, 3.925), (0.792, 3.995), (0.895, 4.092), (1, 4.2)),
        ),
        _with_one_lag(0.56, 8.2, by_charge=True),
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
        heat_j_k_ah=16.65,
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
