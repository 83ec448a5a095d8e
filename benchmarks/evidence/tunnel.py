"""The UIUC Propeller Database, split into propellers to fit and propellers to test on."""

import csv
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np

# In the merged file these two carry the size of the propeller before them.
_MISLABELLED = ("pl 9x", "union 9x")


class Tested(NamedTuple):
    family: str
    diameter_in: float
    pitch_in: float
    blades: int
    static: np.ndarray
    """The median Ct and Cp over the upper half of its speeds, as it would be flown."""
    moving: np.ndarray
    """Rows of J, Ct and Cp, from the faster runs that went on to low thrust."""
    rpm: float

    @property
    def size(self) -> str:
        return f"{self.diameter_in:.3f}x{self.pitch_in:.3f}"

    @property
    def best(self) -> np.ndarray:
        """J, Ct and Cp at the best efficiency."""
        pulling = self.moving[self.moving[:, 1] > 0]
        return pulling[np.argmax(pulling[:, 0] * pulling[:, 1] / pulling[:, 2])]


def read_tunnel(data: Path) -> list[Tested]:
    """Every propeller of a size that Airpath estimates, in order of name."""
    by_name = defaultdict(list)
    with (data / "props" / "uiuc_tunnel.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            by_name[row["PropName"]].append(row)
    found = []
    for name, rows in sorted(by_name.items()):
        first, cells = rows[0], [[row[key] for key in ("N", "J", "CT", "CP")] for row in rows]
        # A run that ended early repeats its last row.
        table = np.unique(np.array(cells, float), axis=0)
        diameter_in, pitch_in = float(first["D"]), float(first["P"])
        static, moving = table[table[:, 1] == 0], table[table[:, 1] > 0]
        if name.startswith(_MISLABELLED) or not len(static):
            continue
        if diameter_in < 2 or not 0.2 <= pitch_in / diameter_in <= 1.3:
            continue
        # The tunnel was too slow to unload some propellers at their highest speeds.
        rpm = moving[moving[:, 2] <= max(0.01, moving[:, 2].min()), 0].max()
        found.append(
            Tested(
                first["Family"],
                diameter_in,
                pitch_in,
                int(first["B"]),
                np.median(static[static[:, 0] >= static[:, 0].max() / 2, 2:], axis=0),
                moving[(moving[:, 0] >= 0.7 * rpm) & (moving[:, 2] > -0.01), 1:],
                rpm,
            )
        )
    return found


def split(every: list[Tested]) -> tuple[list[Tested], list[Tested]]:
    """Those with two blades: every third is left out of the fit."""
    two = [tested for tested in every if tested.blades == 2]
    return [tested for i, tested in enumerate(two) if i % 3 != 2], two[2::3]
