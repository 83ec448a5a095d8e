"""`airpath patch`."""

from pathlib import Path
from typing import Annotated

import typer

from airpath.cli.output import JsonOption, show


def patch(
    tree: Annotated[Path, typer.Argument(metavar="ARDUPILOT_DIR", help="ArduPilot's source.")],
    check: Annotated[
        bool, typer.Option("--check", help="Only check that it applies, and list the changes.")
    ] = False,
    diff: Annotated[
        bool, typer.Option("--diff", help="Print the changes instead of making them.")
    ] = False,
    revert: Annotated[bool, typer.Option("--revert", help="Remove the plugin.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Add Airpath's C++ plugin to ArduPilot's source, for --physics native. Safe to repeat.

    Example: airpath patch ~/ardupilot --check
    """
    from airpath.ardupilot.patch import apply_patch, plan_patch

    changes = plan_patch(tree, revert)
    applied = bool(changes) and not (check or diff)
    if applied:
        apply_patch(tree, changes)
    result = {
        "applied": applied,
        "changes": [{"path": change.path, "action": change.action} for change in changes],
        "diff": "".join(change.diff() for change in changes) if diff else None,
    }
    if diff and not as_json:
        # Byte for byte, so that other tools can apply it.
        typer.echo(str(result["diff"]).encode("latin-1"), nl=False)
        return
    if not changes:
        verdict = f"Nothing to do: the plugin is {'not installed' if revert else 'up to date'}."
    elif not applied:
        verdict = f"These changes fit {tree}. None was made."
    elif revert:
        verdict = f"The plugin is out of {tree}."
    else:
        verdict = f"The plugin is in {tree}. Build Plane's SITL as usual."
    show(result, as_json, *(f"{change.action:7}{change.path}" for change in changes), verdict)


def register(app: typer.Typer) -> None:
    app.command()(patch)
