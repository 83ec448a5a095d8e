"""Reading users' files within a size limit, and writing results whole or not at all."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from airpath.core.confine import permitted
from airpath.core.errors import InputError

MAX_TEXT_BYTES = 8 * 2**20


def user_path(name: str | Path) -> Path:
    """With `~` expanded. An unknown user's is left as it is, where `Path` would raise."""
    return Path(os.path.expanduser(name))  # noqa: PTH111


def read_text(path: Path, limit_bytes: int = MAX_TEXT_BYTES) -> str:
    """A UTF-8 file's text, without a byte-order mark and with every line ending as `\\n`."""
    permitted(path)
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"{path}: not a regular file")
        if path.stat().st_size > limit_bytes:
            raise InputError(f"{path}: larger than the limit of {limit_bytes / 2**20:g} MB")
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: not UTF-8 text; save the file as UTF-8") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def write_text(path: Path, text: str | Iterable[str]) -> None:
    """Replace `path` in one step, so that an interrupted write never looks whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        with partial.open("w", encoding="utf-8", newline="\n") as file:
            file.writelines([text] if isinstance(text, str) else text)
        partial.replace(path)
    except OSError as error:
        if error.filename not in (None, str(partial)):
            raise
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        with suppress(OSError):
            partial.unlink()


def write_new_text(path: Path, text: str) -> None:
    """Like `write_text`, for files that must not replace one of the user's."""
    if path.exists():
        raise InputError(f"{path} already exists; name another file or remove it")
    write_text(path, text)


def cache_dir() -> Path:
    """Where downloads and what is known about each firmware binary are kept."""
    if chosen := os.environ.get("AIRPATH_CACHE"):
        return Path(chosen)
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "airpath"
