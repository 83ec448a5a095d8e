"""The one propulsor model, for rotors and pushers alike: ESC, DC motor, shaft and propeller.

The shaft has inertia, and the airframe feels the motor's torque and the shaft's precession.
Left out: the ESC's current limit and switching losses, heating, and current back to the battery.
"""

from dataclasses import dataclass
from math import pi

from airpath.aircraft.inflow import FlowMap, flow_map
from airpath.aircraft.propeller import Propeller
from airpath.aircraft.spec.propulsion import MotorPropellerSpec, MotorSpec


@dataclass(frozen=True, slots=True)
class MotorDrive:
    flow_map: FlowMap
    static_ct: float
    static_cp: float
    disc_area_m2: float
    rev_s_per_v: float
    resistance_ohm: float
    idle_current_a: float
    inertia_kg_m2: float
    brake: bool
    esc_lag_s: float
    current_scale: float
    edgewise_drag: float
    folding: bool = False
    folded_cda_m2: float = 0.0

    @property
    def lag_s(self) -> float:
        """Of the thrust behind a small change of command."""
        shaft_s = self.inertia_kg_m2 * self.resistance_ohm * (2 * pi * self.rev_s_per_v) ** 2
        return self.esc_lag_s + shaft_s

    @property
    def torque_arm_m(self) -> float:
        """Static torque over thrust."""
        return float(self.static_cp / self.static_ct * (self.disc_area_m2 / pi**3) ** 0.5)


def propeller_of(spec: MotorPropellerSpec) -> Propeller:
    """Without its factors."""
    return Propeller(spec.diameter_m, spec.ct, spec.cp, spec.max_advance_ratio)


def usual_inertia_kg_m2(diameter_m: float) -> float:
    """Of a propeller and its motor's bell. Assumed: large blades are lighter for their size."""
    return float(0.008 * diameter_m**3.7)


def build_motor(
    spec: MotorSpec,
    *,
    brake: bool,
    esc_lag_s: float,
    edgewise_drag: float,
    thrust_scale: float = 1.0,
    power_scale: float = 1.0,
) -> MotorDrive:
    """`brake` holds unless the file says."""
    return MotorDrive(
        flow_map=flow_map(propeller_of(spec)),
        static_ct=thrust_scale * spec.ct_factor * spec.ct[0],
        static_cp=spec.cp_factor * spec.cp[0],
        disc_area_m2=pi * spec.diameter_m**2 / 4,
        rev_s_per_v=spec.kv_rpm_v / 60,
        resistance_ohm=spec.resistance_ohm,
        idle_current_a=spec.idle_current_a,
        inertia_kg_m2=spec.inertia_kg_m2 or usual_inertia_kg_m2(spec.diameter_m),
        brake=brake if spec.brake is None else spec.brake,
        esc_lag_s=esc_lag_s,
        current_scale=power_scale,
        edgewise_drag=edgewise_drag,
    )
