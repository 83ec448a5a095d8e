"""Mass, CG and inertia from a list of parts, each a uniform box, and ballast."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from pydantic import Field

from airpath.aircraft.builders.draft import Draft
from airpath.aircraft.spec import Length
from airpath.core.errors import InputError
from airpath.core.spec import Spec

# The model is symmetric, so a CG further than this from the centre line cannot be flown.
_MAX_CG_OFFSET_M = 0.01

Kilograms = Annotated[float, Field(ge=0, le=1000)]


class Part(Spec):
    mass_kg: Kilograms
    station_m: Length
    y_m: Length = 0.0
    z_m: Length = 0.0
    size_m: tuple[Length, Length, Length] = (0.0, 0.0, 0.0)
    """Its length, width and height."""
    mirrored: bool = False
    """Whether a second one, of the same mass, sits on the other side."""


class Ballast(Spec):
    station_m: Length
    z_m: Length = 0.0
    mass_kg: Kilograms = 0.0
    target_cg_station_m: Length | None = None


def add_up_parts(draft: Draft) -> None:
    if not (draft.has("mass.parts") or draft.has("mass.ballast")):
        return
    parts = list(draft.take("mass.parts", dict[str, Part], ...).values())
    parts += [part.model_copy(update={"y_m": -part.y_m}) for part in parts if part.mirrored]
    if not any(part.mass_kg for part in parts):
        raise InputError(f"{draft.place('mass.parts')}: the parts weigh nothing")
    ballast_kg = None
    if ballast := draft.take("mass.ballast", Ballast):
        ballast_kg = _ballast_kg(draft, ballast, parts)
        parts.append(Part(mass_kg=ballast_kg, station_m=ballast.station_m, z_m=ballast.z_m))

    masses_kg = np.array([part.mass_kg for part in parts])
    places_m = np.array([(-part.station_m, part.y_m, part.z_m) for part in parts])
    cg_m = np.average(places_m, axis=0, weights=masses_kg)
    if abs(cg_m[1]) > _MAX_CG_OFFSET_M:
        raise InputError(
            f"{draft.place('mass.parts')}: the CG is {1000 * abs(cg_m[1]):.0f} mm off the centre "
            "line; give each part that is one of a pair mirrored = true"
        )
    arms_m = places_m - cg_m
    xx, yy, zz = masses_kg @ (arms_m**2 + np.square([part.size_m for part in parts]) / 12)
    if min(yy + zz, xx + zz, xx + yy) < 1e-9:
        raise InputError(
            f"{draft.place('mass.parts')}: the parts lie on one line, so they have no inertia "
            "about it; give the large ones a size_m"
        )
    totals = {
        "mass_kg": float(masses_kg.sum()),
        "cg_station_m": float(-cg_m[0]),
        "ixx_kg_m2": float(yy + zz),
        "iyy_kg_m2": float(xx + zz),
        "izz_kg_m2": float(xx + yy),
        "ixz_kg_m2": float(masses_kg @ (arms_m[:, 0] * arms_m[:, 2])),
        "ballast_kg": ballast_kg,
    }
    draft.give("mass", totals, "mass.parts", "mass.ballast")


def _ballast_kg(draft: Draft, ballast: Ballast, parts: Sequence[Part]) -> float:
    """Fixed, or else what brings the CG to its target: none, if it is already past that."""
    fixed, solved = (
        draft.rank(f"mass.ballast.{key}") for key in ("mass_kg", "target_cg_station_m")
    )
    if fixed == solved:
        raise InputError(
            f"{draft.place('mass.ballast')}: give either mass_kg or target_cg_station_m"
        )
    target_m = ballast.target_cg_station_m
    if fixed > solved or target_m is None:
        return ballast.mass_kg
    total_kg = sum(part.mass_kg for part in parts)
    cg_m = sum(part.mass_kg * part.station_m for part in parts) / total_kg
    arm_m = target_m - ballast.station_m
    if arm_m * (cg_m - ballast.station_m) <= 0 or total_kg * (cg_m - target_m) / arm_m > total_kg:
        raise InputError(
            f"{draft.place('mass.ballast')}: ballast at station {ballast.station_m:g} m cannot "
            f"bring the CG from {cg_m:.3f} m to {target_m:g} m without outweighing the aircraft"
        )
    return max(0.0, total_kg * (cg_m - target_m) / arm_m)
