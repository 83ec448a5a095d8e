"""An aircraft part-way from its files to plain numbers, knowing which file set each key."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import reduce
from math import isclose
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError, create_model

from airpath.core.errors import InputError
from airpath.core.files import user_path
from airpath.core.spec import Spec, merge, nest, validate

S = TypeVar("S", bound=Spec)


class Draft:
    """Keys are dotted, as `wing.cd0`. Of two files that settle one number, the later wins."""

    def __init__(self, files: Sequence[tuple[Path, dict[str, Any]]]) -> None:
        self._paths = [path for path, _ in files]
        self._formats = [data.get("format", 1) for _, data in files]
        self._data: dict[str, Any] = reduce(merge, (data for _, data in files), {})
        self._ranks = {key: rank for rank, (_, data) in enumerate(files) for key in _keys(data)}

    def has(self, key: str) -> bool:
        table, name = self._table_of(key)
        return name in table

    def rank(self, *keys: str) -> int:
        """The place in the chain of the last file that sets any of these, or -1."""
        return max(self._ranks.get(key, -1) for key in keys)

    def format_of(self, key: str) -> int:
        """That of the file which sets the key. An estimate keeps the numbers that it had then."""
        return int(self._formats[self.rank(key)])

    def place(self, key: str) -> str:
        """The start of a message about a key."""
        return f"{self._paths[self.rank(key)]}: {key}"

    def read(self, key: str, kind: Any, default: Any = ...) -> Any:
        """A key's value, checked as `kind`. With no default it must be there."""
        table, name = self._table_of(key)
        if name not in table and default is not ...:
            return default
        section, _, _ = key.rpartition(".")
        data = {name: table[name]} if name in table else {}
        names = key.split(".")
        # Checking it in its place gives a message the whole key and its line.
        for part in reversed(names):
            kind = _table_kind({part: (kind, ...)})
        return reduce(getattr, names, self._check(kind, nest({section: data}) if section else data))

    def take(self, key: str, kind: Any, default: Any = None) -> Any:
        """Read a builder's key, and remove it."""
        value = self.read(key, kind, default)
        table, name = self._table_of(key)
        table.pop(name, None)
        return value

    def take_file(self, key: str) -> Path | None:
        """Like `take`, for a path from the folder of the file that names it."""
        name = self.take(key, str)
        return None if name is None else self._paths[self.rank(key)].parent / user_path(name)

    def give(self, section: str, values: Mapping[str, Any], *builders: str) -> None:
        """Set what a builder worked out, unless a later file says otherwise. None clears a key."""
        rank = self.rank(*builders)
        for name, value in values.items():
            key = f"{section}.{name}"
            table, _ = self._table_of(key)
            if self.rank(key) == rank and name in table and not _agree(table[name], value):
                raise InputError(
                    f"{self._paths[rank]}: {key} is worked out from {builders[0]}, but the file "
                    "sets it another way too; remove one, or override it in a file that "
                    "extends this one"
                )
            if self.rank(key) <= rank:
                self._ranks[key] = rank
                table.pop(name, None)
                table.update({} if value is None else {name: value})

    def refuse_unknown_keys(self, section: str, known: Collection[str]) -> None:
        table, name = self._table_of(section)
        if isinstance(table.get(name), dict) and not set(table[name]) <= set(known):
            self.read(section, _table_kind(dict.fromkeys(known, (Any, None))))

    def finish(self, kind: type[S]) -> S:
        return self._check(kind, self._data)

    def _table_of(self, key: str) -> tuple[dict[str, Any], str]:
        *sections, name = key.split(".")
        table: Any = self._data
        for section in sections:
            table = table.get(section)
            if not isinstance(table, dict):
                return {}, name
        return table, name

    def _check(self, kind: type[S], data: Mapping[str, Any]) -> S:
        try:
            return kind.model_validate(data)
        except ValidationError as error:
            first = error.errors()[0]
        unknown = getattr(first.get("ctx", {}).get("error"), "key", "")
        names = [name for name in (*first["loc"], unknown) if name and isinstance(name, str)]
        return validate(kind, data, self._paths[self.rank(".".join(names))])


def _table_kind(fields: Mapping[str, Any]) -> type[Spec]:
    return create_model("Table", __base__=Spec, **fields)


def _keys(table: Mapping[str, Any], prefix: str = "") -> Iterator[str]:
    for name, value in table.items():
        yield prefix + name
        if isinstance(value, Mapping):
            yield from _keys(value, f"{prefix}{name}.")


def _agree(typed: Any, built: Any) -> bool:
    both_numbers = isinstance(typed, int | float) and isinstance(built, float)
    return isclose(typed, built, rel_tol=0.005) if both_numbers else bool(typed == built)
