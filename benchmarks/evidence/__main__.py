"""Recompute the table of evidence: `make evidence DATA=folder`."""

import argparse
import pkgutil
from importlib import import_module
from pathlib import Path

from . import subjects
from .table import END, START, lines_of, markdown, subject_lines

PAGE = Path(__file__).parents[2] / "docs" / "validation.md"


def main() -> None:
    names = [module.name for module in pkgutil.iter_modules(subjects.__path__)]
    parser = argparse.ArgumentParser(prog="evidence", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public measurements")
    parser.add_argument("--only", nargs="+", choices=names, default=names, help="these subjects")
    parser.add_argument("--write", action="store_true", help="put the rows in docs/validation.md")
    options = parser.parse_args()

    modules = {name: import_module(f"{subjects.__name__}.{name}") for name in names}
    modules = dict(sorted(modules.items(), key=lambda item: item[1].ORDER))
    try:
        fresh = {
            name: subject_lines(module.TITLE, list(module.rows(options.data)), module.NOTE)
            for name, module in modules.items()
            if name in options.only
        }
    except FileNotFoundError as error:
        parser.error(f"{error}; docs/validation.md lists what the folder holds")
    print(markdown([line for lines in fresh.values() for line in lines]))

    if options.write:
        before, _, rest = PAGE.read_text(encoding="utf-8").partition(START)
        old, _, after = rest.partition(END)
        every = [fresh.get(name) or lines_of(module.TITLE, old) for name, module in modules.items()]
        block = markdown([line for lines in every for line in lines])
        PAGE.write_text(f"{before}{START}\n{block}\n{END}{after}", encoding="utf-8")


main()
