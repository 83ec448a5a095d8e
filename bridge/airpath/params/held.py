"""What a running firmware made of the parameters that it was given."""

from collections.abc import Collection, Mapping
from math import isclose

from airpath.params.renamed import TWINS

_NAMES_SHOWN = 30


def unknown_names(names: Collection[str], held: Mapping[str, float]) -> list[str]:
    """Those that it has under neither their 4.6 name nor their later one."""
    return sorted(name for name in names if name not in held and TWINS.get(name) not in held)


def not_taken(
    given: Mapping[str, float], names: Collection[str], held: Mapping[str, float]
) -> list[str]:
    """Warnings for the user's `names` that it lacks, or has rounded or cut to its own range."""
    spelled = (name if name in held else TWINS.get(name, name) for name in sorted(names))
    changed = [
        f"{name} {held[name]:g} for {given[name]:g}"
        for name in spelled
        if name in held and name in given
        if not isclose(held[name], given[name], rel_tol=1e-5, abs_tol=1e-9)
    ]
    warnings = []
    if unknown := unknown_names(names, held):
        more = f" and {len(unknown) - _NAMES_SHOWN} more (see run.json)"
        warnings.append(
            "this firmware does not know these parameters, or their feature is off, so they do "
            f"nothing: {', '.join(unknown[:_NAMES_SHOWN])}{more if unknown[_NAMES_SHOWN:] else ''}"
        )
    if changed:
        warnings.append(f"this firmware holds other values than it was given: {', '.join(changed)}")
    return warnings
