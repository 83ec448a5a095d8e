"""A JSBSim model's XML files, rewritten so that loading them opens nothing but each other.

JSBSim never sees a user's file. It sees a copy written from the parsed XML, without the elements
that open sockets and write files, and in which every `file` names a neighbour. Each element keeps
its line, so that JSBSim's messages point to the right place in the original.
"""

# Unlike pathlib, os.path does not raise on a name that is too long.
# ruff: noqa: PTH100, PTH113

import os
import re
from collections.abc import Callable, Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from xml.parsers import expat
from xml.sax.saxutils import escape, quoteattr

from airpath.aircraft.spec.imported import MAX_FILES
from airpath.core.confine import permitted
from airpath.core.errors import InputError, did_you_mean
from airpath.core.files import user_path

MAX_BYTES = 8 * 2**20
_MAX_DEPTH = 100
_ENGINE_FOLDERS = ("Engines", "engines", "Engine", "engine")

Rename = Callable[[str, str], str]
"""From an element's tag and its `file`, the name to put there."""


def gather(name: str, folder: Path) -> dict[str, Any]:
    """`model`, `files` and `ignored` of a `JsbsimSpec`, for the model that a file names."""
    main = _find_model(name, folder)
    names: dict[Path, str] = {}
    waiting: list[Path] = []

    def name_of(path: Path) -> str:
        if path not in names:
            if len(names) >= MAX_FILES:
                raise InputError(f"{main}: includes more than the limit of {MAX_FILES} files")
            plain = _plain_name(path.name)
            while plain.casefold() in map(str.casefold, names.values()):
                plain = f"{len(names)}-{plain}"
            names[path] = plain
            waiting.append(path)
        return names[path]

    def rename(tag: str, file: str) -> str:
        return name_of(_find_included(tag, file, main.parent))

    files: dict[str, str] = {}
    ignored: list[str] = []
    name_of(main)
    for path in waiting:
        # JSBSim has its own words for a file that is missing.
        if os.path.isfile(_allowed(path)):
            room = MAX_BYTES - sum(map(len, files.values()))
            copy = _Copy(str(path), rename, room, is_main=path == main)
            with path.open("rb") as file:
                files[names[path]] = copy.of(file.read(MAX_BYTES + 1))
            ignored += [f"<{tag}> at {path.name}, line {line}" for tag, line in copy.ignored]
    return {"model": names[main], "files": files, "ignored": ignored[:MAX_FILES]}


def made_safe(files: Mapping[str, str], main: str) -> dict[str, str]:
    """Gathered files, rewritten once more, because a run folder may be someone else's."""
    safe: dict[str, str] = {}
    for name, text in files.items():
        room = MAX_BYTES - sum(map(len, safe.values()))
        copy = _Copy(name, lambda _, file: _plain_name(file), room, is_main=name == main)
        safe[name] = copy.of(text.encode(errors="replace"))
    return safe


def _package() -> Path:
    found = find_spec("jsbsim")
    assert found and found.origin
    return Path(found.origin).resolve().parent


def _allowed(path: Path) -> Path:
    return path if Path(os.path.realpath(path)).is_relative_to(_package()) else permitted(path)


def _find_model(name: str, folder: Path) -> Path:
    """An XML file, a folder with one of its own name, or a model of the jsbsim package."""
    given = Path(os.path.abspath(_allowed(folder / user_path(name))))
    shipped = {
        path.name: path / f"{path.name}.xml" for path in (_package() / "aircraft").glob("*/")
    }
    for path in (given, given / f"{given.name}.xml", shipped.get(name)):
        if path and os.path.isfile(_allowed(path)):
            return path
    raise InputError(
        f"{name}: no such file, no folder with {given.name}.xml in it, and not a model that comes "
        f"with jsbsim{did_you_mean(name, shipped)}"
    )


def _find_included(tag: str, file: str, home: Path) -> Path:
    """Where JSBSim would look, were the model in ROOT/aircraft/NAME; then in its own library."""
    name = file if file.endswith(".xml") else f"{file}.xml"
    root, folders = home.parent.parent, [home]
    if tag in ("engine", "thruster"):
        own = [home / folder for folder in _ENGINE_FOLDERS]
        folders = [*own, root / "engine", home, _package() / "engine"]
    elif tag == "system":
        folders += [home / "Systems", home / "systems", root / "systems", _package() / "systems"]
    found = next(filter(os.path.isfile, (folder / name for folder in folders)), home / name)
    return Path(os.path.abspath(found))


def _plain_name(file: str) -> str:
    stem = re.sub(r"[^A-Za-z0-9_ .-]", "_", file.removesuffix(".xml"))[-100:]
    return re.sub(r"^[ .-]|^$", "_", stem) + ".xml"


class _Copy:
    """Writes out what the XML parser reads. Comments and declarations do not survive."""

    def __init__(self, source: str, rename: Rename, room: int, is_main: bool) -> None:
        self._source, self._rename, self._room, self._is_main = source, rename, room, is_main
        self._parser = parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = lambda text: self._write(escape(text))
        self._open: list[str] = []
        self._skipping_from: int | None = None
        self._parts: list[str] = []
        self._line = 1
        self.ignored: list[tuple[str, int]] = []

    def of(self, content: bytes) -> str:
        if len(content) > MAX_BYTES:
            raise self._too_large()
        try:
            self._parser.Parse(content, True)
        except InputError:
            raise
        except expat.ExpatError as error:
            raise self._error(f"XML parse error: {expat.ErrorString(error.code)}") from None
        except (ValueError, LookupError):
            raise self._error("XML parse error: unknown encoding") from None
        return "".join(self._parts) + "\n"

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        depth, line = len(self._open), self._parser.CurrentLineNumber
        if depth >= _MAX_DEPTH:
            raise self._error(f"nested deeper than the limit of {_MAX_DEPTH} elements")
        if self._is_main and not depth and tag != "fdm_config":
            raise self._error(f"not a JSBSim aircraft: it starts with <{tag}>, not <fdm_config>")
        if self._skipping_from is None and depth:
            if tag == "child":
                raise self._error("<child> models are not supported")
            # In a channel these two only name a component's properties.
            opens = tag in ("input", "output") and "channel" not in self._open[1:]
            if opens or tag == "planet":
                self._skipping_from = depth
                self.ignored.append((tag, line))
        self._open.append(tag)
        if self._skipping_from is None:
            if attributes.get("file"):
                attributes["file"] = self._rename(tag, attributes["file"])
            listed = "".join(f" {key}={quoteattr(value)}" for key, value in attributes.items())
            self._write("\n" * (line - self._line) + f"<{tag}{listed}>")

    def _end(self, tag: str) -> None:
        self._write(f"</{tag}>")
        self._open.pop()
        if self._skipping_from == len(self._open):
            self._skipping_from = None

    def _write(self, text: str) -> None:
        if self._skipping_from is None:
            self._parts.append(text)
            self._line += text.count("\n")
            self._room -= len(text)
            if self._room < 0:
                raise self._too_large()

    def _too_large(self) -> InputError:
        return InputError(f"{self._source}: the model is over the limit of {MAX_BYTES >> 20} MB")

    def _error(self, text: str) -> InputError:
        return InputError(f"{self._source}, line {self._parser.CurrentLineNumber}: {text}")
