"""Propeller wash on the wing and the surfaces, which is all that steers a hovering tailsitter.

It is the deflected-slipstream model. A surface turns its share of the slipstream through `turning`
times its own angle, so it bears the thrust times the sine of that turn, and the thrust loses the
rest of the cosine. By momentum theory the slipstream adds thrust over disc area to the dynamic
pressure at every forward speed, so the same force adds to the wing's own in cruise. The wing also
stops a share of any flow across it, at the mass flow that the propeller induces.
Left out: swirl, the blown wing's camber and friction, and the download under a tilted rotor.
"""

from collections.abc import Iterator, Sequence
from math import hypot, pi, sqrt

from airpath.aircraft.model import BlownSurface, Propulsor, Surface, Wash
from airpath.aircraft.spec import AircraftSpec
from airpath.aircraft.wing import about_cg
from airpath.core.frames import ZERO, Vec3, cross

# The centroid of half a disc, in radii.
_HALF_DISC = 4 / (3 * pi)
_LONGEST_ARM_CHORDS = 5.0


def build_washes(
    spec: AircraftSpec, rotors: Sequence[Propulsor], surfaces: Sequence[Surface]
) -> tuple[Wash, ...]:
    if not (spec.wash and spec.rotors):
        return ()
    (wing, _), radius_m = about_cg(spec), spec.rotors.diameter_m / 2
    centre_x_m = wing.chord_m * wing.cm_alpha / wing.cl_alpha
    washes = []
    for index, rotor in enumerate(rotors):
        _, y_m, z_m = rotor.position_m
        if not rotor.also_cruises and not spec.tailsitter:
            continue
        # The wing cuts a chord of the slipstream, or misses it.
        if met := spec.wash.share * sqrt(max(0.0, 1 - (z_m / radius_m) ** 2)):
            blown = _blown(spec, surfaces, y_m, radius_m)
            washes.append(
                Wash(
                    propulsor=index,
                    disc_area_m2=pi * radius_m**2,
                    straightening=met * spec.wash.straightening,
                    centre_m=(centre_x_m, y_m, 0.0),
                    leaving_m=(centre_x_m - wing.chord_m / 2, y_m, 0.0),
                    surfaces=tuple(
                        BlownSurface(number, met * share, spec.wash.turning, force, moment_m)
                        for number, share, force, moment_m in blown
                    ),
                )
            )
    return tuple(washes)


def _blown(
    spec: AircraftSpec, surfaces: Sequence[Surface], y_m: float, radius_m: float
) -> Iterator[tuple[int, float, Vec3, Vec3]]:
    """Each surface behind a propeller: its share, and its force and moment per newton."""
    wing, controls = about_cg(spec)
    # The force acts where it does in a free stream.
    lift = max(-controls.cl_elevator, controls.cm_elevator / _LONGEST_ARM_CHORDS, 1e-9)
    x_m = -wing.chord_m * controls.cm_elevator / lift
    is_central = abs(y_m) < _HALF_DISC * radius_m
    arm_m = _HALF_DISC * radius_m if is_central else abs(y_m)
    for number, surface in enumerate(surfaces):
        aileron, elevator, rudder = surface.mix
        if surface.name.startswith("elevon"):
            if is_central or aileron * y_m > 0:
                down = (0.0, 0.0, 1.0)
                moment_m = cross((x_m, aileron * arm_m, 0.0), down)
                yield number, 0.5 if is_central else 1.0, down, moment_m
        elif aileron:
            yield number, 1.0 if surface.name == "aileron" else 0.5, ZERO, (arm_m, 0.0, 0.0)
        elif size := hypot(elevator, rudder):
            force = (0.0, -rudder / size, elevator / size)
            yield number, 1 / size**2, force, cross((x_m, 0.0, 0.0), force)
