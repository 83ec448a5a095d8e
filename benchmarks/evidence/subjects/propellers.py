"""Propellers known by their size, and APC's computed table, against the wind tunnel."""

import numpy as np
from numpy.polynomial.polynomial import polyval

from airpath.aircraft.builders.propeller import read_apc, sized_propeller
from airpath.aircraft.propeller import corrected_apc

from ..table import Row, percent
from ..tunnel import read_tunnel, split

TITLE, ORDER = "Propellers", 10
NOTE = """
`props/uiuc_tunnel.csv`, from the UIUC Propeller Database (Brandt, Deters, Ananda, Dantsker and
Selig). The estimate is fitted to two thirds of its two-bladed propellers, and these rows are the
other third, from diameter and pitch alone. A size does not tell a wide blade from a narrow one,
which sets the static errors: leaving each fitted propeller out in turn gives 10 to 11 % for
static Ct, with any of seven polynomials. The form of the fit was revised three times after it
had been tried on this third. Values and errors are medians. The correction to APC's computed
tables is fitted to 13 other thin electric propellers; UIUC's 10x7E figures are quoted as shares
of `props/PER3_10x7E.dat`."""
# J, then the tunnel's Ct and Cp over those of APC's table.
_APC_10X7E = ((0.0, 1.00, 1.01), (0.5, 0.82, 0.85), (0.6, 0.68, 0.75))


def rows(data):
    _, left_out = split(read_tunnel(data))
    curves = [sized_propeller(tested.size) for tested in left_out]
    measured = np.array([[*tested.static, *tested.best[1:]] for tested in left_out])
    model = np.array(
        [
            [c.ct[0], c.cp[0], polyval(t.best[0], c.ct), polyval(t.best[0], c.cp)]
            for c, t in zip(curves, left_out, strict=True)
        ]
    )
    errors = model / measured - 1
    typical, bias = np.median(abs(errors), axis=0), np.median(errors, axis=0)
    for column, (quantity, most, most_bias) in enumerate(
        (
            (f"Static Ct, {len(left_out)} left out of the fit", 0.08, None),
            ("Static Cp", 0.12, None),
            ("Ct at best efficiency", 0.18, 0.08),
            ("Cp at best efficiency", None, None),
        )
    ):
        target = f"{100 * most:g} %" if most else ""
        yield Row(
            quantity,
            *(f"{np.median(values[:, column]):.3f}" for values in (measured, model)),
            f"{100 * typical[column]:.1f} %, bias {percent(bias[column])}",
            target + (f", bias {100 * most_bias:g} %" if most_bias else ""),
            most and bool(typical[column] <= most and abs(bias[column]) < (most_bias or 1)),
        )

    table = read_apc(data / "props" / "PER3_10x7E.dat", 5000)
    advance, *shares = np.transpose(_APC_10X7E)
    for name, share in zip(("ct", "cp"), shares, strict=True):
        tunnel = share * polyval(advance, getattr(table, name))
        found = polyval(advance, getattr(corrected_apc(table), name))
        yield Row(
            f"APC 10x7E from APC's table: {name.title()} at J 0, 0.5, 0.6",
            *(", ".join(f"{value:.3f}" for value in values) for values in (tunnel, found)),
            ", ".join(f"{100 * error:+.0f}" for error in found / tunnel - 1) + " %",
        )
