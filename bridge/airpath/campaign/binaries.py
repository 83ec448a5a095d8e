"""The SITL binaries that a campaign is given, and which variant flies each.

A campaign file holds only their names, so it cannot make Airpath run a program.
"""

import re
from collections.abc import Mapping
from pathlib import Path

from airpath.ardupilot.firmware import find_binary
from airpath.core.errors import InputError, did_you_mean

NAME = re.compile(r"\w[\w.+-]{0,59}")
UNNAMED = ""

Sitl = Path | str | Mapping[str, Path | str] | None
"""One binary, or several by name. `UNNAMED` flies the variants that choose none."""


def by_name(sitl: Sitl) -> dict[str, Path | str]:
    if not isinstance(sitl, Mapping):
        return {UNNAMED: sitl} if sitl else {}
    for name, path in sitl.items():
        if name != UNNAMED and not NAME.fullmatch(name):
            raise InputError(f"{name!r:.80} cannot name a binary: use letters, digits and . _ + -")
        if not path:
            raise InputError(f"the binary {name} has no path")
    return dict(sitl)


def assign(
    chosen: Mapping[str, str | None], given: Mapping[str, Path | str]
) -> dict[str, Path | None]:
    """Each variant's binary: the one that it chose, else the one with its own name.

    `chosen` has the variants that ArduPilot may fly. None is a binary that was not given.
    """
    names = {
        variant: choice or (variant if variant in given else UNNAMED)
        for variant, choice in chosen.items()
    }
    for variant, name in names.items():
        if name in given:
            continue
        if name != UNNAMED:
            raise InputError(
                f"variant {variant} flies the binary {name}, which needs --sitl {name}=PATH"
                f"{did_you_mean(name, given)}"
            )
        if given:
            # Falling back to whatever is installed would quietly compare the wrong firmware.
            raise InputError(
                f'variant {variant} chooses no binary: give it sitl = "NAME" '
                f"({', '.join(given)}), or add --sitl {variant}=PATH"
            )
    if unused := [name for name in given if name not in (UNNAMED, *names.values())]:
        raise InputError(f'no variant flies the binary {unused[0]}: give one sitl = "{unused[0]}"')
    return {variant: find_binary(given.get(name)) for variant, name in names.items()}
