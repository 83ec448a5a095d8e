"""Keeping the files that a request names, and those that they name, inside some folders."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from airpath.core.errors import InputError

_FOLDERS: ContextVar[tuple[Path, ...]] = ContextVar("folders", default=())


@contextmanager
def confined_to(folder: Path, *others: Path) -> Iterator[None]:
    """Within this block, on this thread, `permitted` refuses every other place."""
    token = _FOLDERS.set(tuple(path.resolve() for path in (folder, *others)))
    try:
        yield
    finally:
        _FOLDERS.reset(token)


def permitted(path: Path) -> Path:
    """`path`, unless it leads outside, by a link or `..` too. Call it before any use of one."""
    folders = _FOLDERS.get()
    # Unlike `resolve`, `realpath` does not raise on a loop of links.
    if folders and not any(map(Path(os.path.realpath(path)).is_relative_to, folders)):
        raise InputError(f"{path}: outside {folders[0]}, the only folder that may be used")
    return path
