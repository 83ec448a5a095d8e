"""Named sets of lateral derivatives, of which each variant picks one."""

from airpath.aircraft.builders.draft import Draft
from airpath.aircraft.spec import LateralSpec
from airpath.core.errors import InputError, did_you_mean


def pick_lateral_set(draft: Draft) -> None:
    sets = draft.take("lateral.sets", dict[str, LateralSpec], {})
    name = draft.take("lateral.use", str, ... if sets and not draft.has("lateral.cl_p") else None)
    if name is None:
        return
    if name not in sets:
        hint = did_you_mean(name, sets)
        raise InputError(f"{draft.place('lateral.use')}: there is no [lateral.sets.{name}]{hint}")
    draft.give("lateral", sets[name].model_dump(), "lateral.use", f"lateral.sets.{name}")
