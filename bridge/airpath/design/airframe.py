"""Aerodynamic estimates from span and area alone, with a tail or keel of usual proportions."""

from math import pi, sqrt
from typing import NamedTuple

from airpath.core.atmosphere import SEA_LEVEL_DENSITY_KG_M3
from airpath.core.errors import InputError
from airpath.core.units import GRAVITY_M_S2
from airpath.design.figures import Figures
from airpath.params.layout import Layout

CRUISE_OVER_STALL = 1.5
OSWALD = 0.75


class Proportions(NamedTuple):
    """Arms are in chords from the CG. A volume is area times arm, over the wing's."""

    arm: float
    tail_volume: float
    fin_volume: float
    static_margin: float
    cl0: float
    cl_max: float
    cd0: float
    pitch_radius: float
    """The radius of gyration, in chords."""
    roll_radius: float = 0.125
    """In spans."""
    aspect_ratio: float = 8.0
    cg_chords: float = 1.8
    roll_aileron: float = 0.22
    elevons: tuple[float, float] = (-0.6, 0.38)
    """A flying wing's lift and pitch, per radian; `wing_q` likewise, per unit of pitch rate."""
    wing_q: tuple[float, float] = (4.8, -1.7)


_TAILED = Proportions(3.0, 0.55, 0.035, 0.12, 0.25, 1.15, 0.030, 0.95)
_TAILLESS = Proportions(1.1, 0.0, 0.020, 0.08, 0.075, 0.75, 0.024, 0.75)
_GLIDER = _TAILED._replace(aspect_ratio=12.0, arm=4.0, cd0=0.02, pitch_radius=1.2)
# Short, with its mass near the CG and elevons deep enough to turn the propellers' wash.
_TAILSITTER = Proportions(
    0.8, 0.0, 0.020, 0.06, 0.075, 0.75, 0.024, 0.5, 0.17, 4.5, 1.0, 0.3, (-1.8, 0.6), (2.5, -1.0)
)
# Lift slopes per radian, and the share of a whole surface's power that its flap has.
_TAIL_SLOPE, _FIN_SLOPE, _FLAP_SHARE = 3.9, 3.0, 0.5
_DOWNWASH_SHARE = 0.4


def _proportions(layout: Layout) -> Proportions:
    if layout.surfaces not in ("conventional", "vtail"):
        return _TAILSITTER if layout.tailsitter else _TAILLESS
    if layout.tailsitter:
        return _TAILED._replace(aspect_ratio=5.0, arm=2.0, pitch_radius=0.7)
    return _GLIDER if layout.sort == "glider" else _TAILED


class Airframe:
    def __init__(self, figures: Figures, layout: Layout) -> None:
        if not figures.span:
            raise InputError("aircraft new: span: missing; only a multirotor needs none")
        usual = self.usual = _proportions(layout)
        self.tailed = usual.tail_volume > 0
        self.mass_kg, self.span_m = figures.mass, figures.span
        self.weight_n = figures.mass * GRAVITY_M_S2
        self.area_m2 = figures.area or figures.span**2 / usual.aspect_ratio
        self.chord_m = self.area_m2 / self.span_m
        self.cg_station_m = usual.cg_chords * self.chord_m
        loading = self.weight_n / (0.5 * SEA_LEVEL_DENSITY_KG_M3 * self.area_m2)
        self.stall_m_s = sqrt(loading / usual.cl_max)
        self.cruise_m_s = figures.cruise or round(CRUISE_OVER_STALL * self.stall_m_s)
        self.cruise_cl = loading / self.cruise_m_s**2

        # Helmbold's lift slope, less a share for the fuselage and real sections.
        aspect_ratio = self.span_m / self.chord_m
        self.wing_slope = 0.92 * 2 * pi * aspect_ratio / (2 + sqrt(aspect_ratio**2 + 4))
        self.tail_slope = _TAIL_SLOPE * usual.tail_volume / usual.arm
        self.cl_alpha = self.wing_slope + (1 - _DOWNWASH_SHARE) * self.tail_slope
        self.cm_alpha = -usual.static_margin * self.cl_alpha
        self.cm0 = -self.cm_alpha * (self.cruise_cl - usual.cl0) / self.cl_alpha
        self.tail_flap = _FLAP_SHARE * self.tail_slope

        self.fin_arm_spans = usual.arm * self.chord_m / self.span_m
        self.fin_area_m2 = usual.fin_volume / self.fin_arm_spans * self.area_m2
        self.fin_slope = _FIN_SLOPE * self.fin_area_m2 / self.area_m2
        self.fin_flap = _FLAP_SHARE * self.fin_slope

    def cruise_drag_n(self, added_cda_m2: float) -> float:
        induced = self.cruise_cl**2 * self.chord_m / (pi * self.span_m * OSWALD)
        cd = self.usual.cd0 + induced + added_cda_m2 / self.area_m2
        return self.weight_n * cd / self.cruise_cl
