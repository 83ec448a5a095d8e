"""The keys of an aircraft file that stand for other keys: parts lists, data files and fits.

They are worked into plain numbers as the file loads, so that a stored aircraft refers to no data
file, and a change to one of its numbers is the whole change.
"""

from airpath.aircraft import spec
from airpath.aircraft.builders.cell import read_cell_curve
from airpath.aircraft.builders.draft import Draft
from airpath.aircraft.builders.lateral import pick_lateral_set
from airpath.aircraft.builders.mass import add_up_parts
from airpath.aircraft.builders.polar import fit_wing
from airpath.aircraft.builders.propeller import describe_propeller
from airpath.aircraft.builders.stall import finish_with_stall
from airpath.aircraft.builders.stand import fit_pusher, fit_rotors
from airpath.aircraft.spec.imported import ImportedSpec
from airpath.aircraft.spec.propulsion import MotorSpec
from airpath.core.spec import Spec

_PROPELLER_KEYS = ("propeller", "apc_file", "apc_rpm", "uiuc_files", "stand_file")
BUILDER_KEYS: dict[str, tuple[type[Spec], tuple[str, ...]]] = {
    "mass": (spec.MassSpec, ("parts", "ballast")),
    "wing": (
        spec.WingSpec,
        ("points_file", "fly_points", "fit_deg", "cl_table", "cd_table", "cm_table", "stall"),
    ),
    "lateral": (spec.LateralSpec, ("sets", "use")),
    "rotors": (spec.RotorsSpec, ("stand_file",)),
    "pusher.table": (spec.MotorPropellerSpec, _PROPELLER_KEYS),
    "pusher.motor": (MotorSpec, _PROPELLER_KEYS),
    "rotors.motor": (MotorSpec, _PROPELLER_KEYS),
    "pusher.momentum": (spec.MomentumSpec, ("stand_file",)),
    "battery": (spec.BatterySpec, ("cell_file",)),
}


def build(draft: Draft) -> spec.AircraftSpec | ImportedSpec:
    for section, (kind, keys) in BUILDER_KEYS.items():
        draft.refuse_unknown_keys(section, (*kind.model_fields, *keys))
    add_up_parts(draft)
    fit_wing(draft)
    pick_lateral_set(draft)
    describe_propeller(draft)
    fit_rotors(draft)
    fit_pusher(draft)
    read_cell_curve(draft)
    return draft.finish(ImportedSpec) if draft.has("jsbsim") else finish_with_stall(draft)
