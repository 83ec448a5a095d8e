"""Print the constants of `airpath.aircraft.propeller`, fitted to the tunnel data.

python -m benchmarks.evidence.fit_propellers DATA [FOLDER_OF_APC_PER3_FILES]
"""

import sys
from pathlib import Path

import numpy as np
from numpy.polynomial.polynomial import polyval
from scipy.optimize import least_squares

from airpath.aircraft import propeller
from airpath.aircraft.builders.propeller import read_apc

from .tunnel import read_tunnel, split


def robust(rows, wanted, weights=1.0):
    """The least absolute error, because a size does not tell a wide blade from a narrow one."""
    rows, wanted = np.array(rows), np.array(wanted)
    pull = np.ones(len(wanted))
    for _ in range(30):
        scale = np.sqrt(pull * weights)
        terms = np.linalg.lstsq(rows * scale[:, None], wanted * scale)[0]
        pull = 1 / np.maximum(np.abs(rows @ terms - wanted), 0.01)
    return terms


def zero_thrust_j(tested):
    last = tested.moving[np.argsort(tested.moving[:, 1])[:8]]
    return np.polyfit(last[:, 1], last[:, 0], 1)[1]


def fit_shapes(fitted, sizes):
    """Each curve against its own static value and its own J of zero thrust."""
    ct_rows, cp_rows, shares, weights = [], [], [], []
    for tested, size in zip(fitted, sizes, strict=True):
        x = tested.moving[:, :1] / zero_thrust_j(tested)
        ct_rows += [np.kron(row, size[:3]) for row in x ** [1, 2] * (1 - x)]
        cp_rows += [np.kron(row, size[:3]) for row in x ** [1, 2, 3]]
        shares += list(tested.moving[:, 1:] / tested.static - 1 + x * [1, 0])
        weights += [1 / len(x)] * len(x)
    return [
        robust(rows, wanted, np.array(weights)).reshape(-1, 3)
        for rows, wanted in zip((ct_rows, cp_rows), np.transpose(shares), strict=True)
    ]


def fit_sizes(fitted):
    sizes = np.array([propeller.size_terms(t.diameter_in, t.pitch_in) for t in fitted])
    statics = np.log([t.static for t in fitted])
    terms = np.array([robust(sizes, column) for column in statics.T])
    ct_shape, cp_shape = fit_shapes(fitted, sizes)

    # An aircraft cruises near the best efficiency, so the curve is stretched to pass through it.
    x, advances = np.linspace(1, 0.4, 61), []
    for tested, size in zip(fitted, sizes, strict=True):
        ct = np.exp(terms[0] @ size) * (1 - x) * polyval(x, [1, *ct_shape @ size[:3]])
        advances.append(tested.best[0] / np.interp(tested.best[1], ct, x))
    print("_STATICS =", np.array([*terms, robust(sizes, np.log(advances))]).round(4).tolist())
    print("_CT_SHAPE =", ct_shape.round(4).tolist())
    print("_CP_SHAPE =", cp_shape.round(4).tolist())
    slow = [t.family.endswith("sf") for t in fitted]
    print("SF:", np.exp(np.median((statics - sizes @ terms.T)[slow], axis=0)).round(2))


def fit_blades(every):
    two = {(t.family, t.size): t.static for t in every if t.blades == 2}
    powers = [
        np.log(t.static / two[t.family, t.size]) / np.log(t.blades / 2)
        for t in every
        if t.blades > 2 and (t.family, t.size) in two
    ]
    print("_BLADE_POWERS =", np.median(powers, axis=0).round(2).tolist())


def fit_apc(every, folder):
    """To the thin electric ones. The 10x7E is not among them, so it can test the correction."""
    pairs = []
    for t in every:
        name = f"{t.diameter_in:g}x{t.pitch_in:g}".replace(".", "")
        if t.family == "apce" and (path := folder / f"PER3_{name}E.dat").is_file():
            pairs.append((read_apc(path, t.rpm), np.array([[0, *t.static], *t.moving])))

    def errors(correction):
        found = []
        for table, measured in pairs:
            curves = propeller.corrected_apc(table, correction)
            model = np.transpose(
                [polyval(measured[:, 0], terms) for terms in (curves.ct, curves.cp)]
            )
            error = (model - measured[:, 1:]) / measured[0, 1:]
            # The static point stands for a whole run.
            found += [error[0] / 2, error[1:].ravel() / np.sqrt(len(error))]
        return np.concatenate(found)

    found = least_squares(errors, [1, 1, 1, 0], loss="soft_l1", f_scale=0.01)
    print(f"_APC_CORRECTION = {found.x.round(3).tolist()}, from {len(pairs)} propellers")


if __name__ == "__main__":
    tunnel = read_tunnel(Path(sys.argv[1]))
    fit_sizes(split(tunnel)[0])
    fit_blades(tunnel)
    for apc_folder in sys.argv[2:]:
        fit_apc(tunnel, Path(apc_folder))
