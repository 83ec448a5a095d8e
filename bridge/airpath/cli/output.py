"""Results go to standard output, as tables or one JSON object; the rest to standard error."""

import json
import sys
from collections.abc import Iterable, Mapping
from typing import Annotated, Any

import typer

from airpath.core.plain import plain
from airpath.core.tabular import Tabular

JsonOption = Annotated[bool, typer.Option("--json", help="Print the result as one JSON object.")]

# Text from a user's file must not drive the terminal.
_CONTROL_CHARACTERS = {code: "?" for code in (*range(32), *range(127, 160)) if code not in (9, 10)}


def say(text: str) -> None:
    """Progress, a notice or a warning."""
    print(text.translate(_CONTROL_CHARACTERS), file=sys.stderr, flush=True)


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        say(f"warning: {warning}")


def show(result: Mapping[str, Any], as_json: bool, *blocks: str | Tabular) -> None:
    """Print `result` as JSON, or else the lines and tables that present it."""
    if as_json:
        print(json.dumps(plain(result), indent=2))
        return
    for block in blocks:
        if isinstance(block, str):
            print(block.translate(_CONTROL_CHARACTERS))
        else:
            _print_table(block)


def _print_table(source: Tabular) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, column in enumerate(source.columns):
        table.add_column(
            column.translate(_CONTROL_CHARACTERS),
            justify="right" if source.is_numeric(index) else "left",
            overflow="fold",
        )
    for index, row in enumerate(source.rows):
        style = "bold red" if index in source.marked else None
        table.add_row(*(cell.translate(_CONTROL_CHARACTERS) for cell in row), style=style)
    width = None if sys.stdout.isatty() else 160
    console = Console(markup=False, highlight=False, emoji=False, width=width)
    console.print()
    if source.title:
        console.print(source.title.translate(_CONTROL_CHARACTERS), style="bold")
    console.print(table)
