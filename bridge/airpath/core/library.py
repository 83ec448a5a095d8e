"""The C++ core in `plugin/`, loaded through `plugin/python/interface.cpp`."""

import ctypes
import json
import sys
import weakref
from collections.abc import Mapping
from ctypes import c_bool, c_char_p, c_double, c_int, c_size_t, c_void_p
from dataclasses import fields, is_dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from airpath.core.assets import asset
from airpath.core.compiler import compile_core, library_name
from airpath.core.errors import InputError, SetupError

Array = NDArray[np.float64]

_SIGNATURES: dict[str, tuple[Any, ...]] = {
    "fault": (c_char_p,),
    "open": (c_void_p, c_char_p, c_char_p),
    "close": (None, c_void_p),
    "obey": (c_bool, c_void_p, c_char_p),
    "find": (c_void_p, c_void_p, c_char_p),
    "layout": (c_char_p, c_void_p, c_bool),
    "inputs": (None, c_void_p, c_void_p),
    "call": (None, c_void_p, c_size_t, c_void_p, c_void_p),
    "exchange": (c_void_p, c_void_p),
    "exchange_size": (c_size_t,),
    "drive": (None, c_void_p),
    "sense": (c_int, c_void_p),
    "place": (None, c_void_p),
    "fly": (c_int, c_void_p),
    "step": (c_int, c_void_p),
    "follow_body": (None, c_void_p),
    "attach": (None, c_void_p, c_void_p, c_size_t),
    "meet_python": (None, c_void_p),
    "link_size": (c_size_t,),
    "link_receive": (c_int, c_void_p),
    "link_send": (None, c_void_p),
    "link_serve": (c_int, c_void_p, c_void_p),
}
# `Interpreter` in `plugin/python/outside_body.h`.
_PYTHON_FUNCTIONS = (
    *("PyObject_CallFunctionObjArgs", "PyFloat_FromDouble", "PyFloat_AsDouble", "Py_DecRef"),
    *("PyEval_SaveThread", "PyEval_RestoreThread"),
)


@cache
def library() -> Any:
    """A wheel holds it ready. In a checkout it is compiled whenever its sources have changed."""
    plugin = asset("plugin")
    path = Path(__file__).parents[1] / "_core" / library_name(plugin)
    if not path.is_file():
        print("Compiling Airpath's physics core", file=sys.stderr)
        try:
            compile_core(plugin, path)
        except (RuntimeError, OSError) as error:
            raise SetupError(f"cannot compile the physics core: {error}") from None
    # Holding the interpreter's lock is quicker, and keeps two threads out of one object.
    loaded = ctypes.PyDLL(str(path))
    for name, (result, *arguments) in _SIGNATURES.items():
        function = getattr(loaded, f"airpath_{name}")
        function.restype, function.argtypes = result, arguments
    found = [ctypes.cast(ctypes.pythonapi[name], c_void_p) for name in _PYTHON_FUNCTIONS]
    loaded.airpath_meet_python((c_void_p * len(found))(*found))
    return loaded


def present(value: Any) -> Any:
    """Dataclasses as tables, and tables without the keys that are None, as the core reads them."""
    if is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in fields(value)}
    if isinstance(value, Mapping):
        return {key: present(item) for key, item in value.items() if item is not None}
    if isinstance(value, list | tuple) and value and not isinstance(value[0], float | int):
        return [present(item) for item in value]
    return value


def core_json(keys: Mapping[str, Any]) -> str:
    return json.dumps(present(keys))


class CoreObject:
    def __init__(self, kind: str, keys: Mapping[str, Any] | str) -> None:
        """`keys` may be JSON text already."""
        text = keys if isinstance(keys, str) else core_json(keys)
        self.pointer = c_void_p(library().airpath_open(kind.encode(), text.encode()))
        if not self.pointer:
            raise _refusal()
        weakref.finalize(self, library().airpath_close, self.pointer)

    def obey(self, keys: Mapping[str, Any]) -> None:
        if not library().airpath_obey(self.pointer, core_json(keys).encode()):
            raise _refusal()

    def call(self, name: str) -> "Call":
        return Call(self, name)


def _refusal() -> InputError:
    cause = library().airpath_fault().decode().removeprefix("line 1: ")
    return InputError(f"the physics cannot take this: {cause}")


class Call:
    """One of an object's functions, with the names that the core gives its inputs and outputs."""

    def __init__(self, owner: CoreObject, name: str) -> None:
        self._owner, self._call = owner, library().airpath_call
        self._pointer = c_void_p(library().airpath_find(owner.pointer, name.encode()))
        self.inputs, width = self._layout(of_output=False)
        self.outputs, self._out_width = self._layout(of_output=True)
        self._in, self._out = (c_double * width)(), (c_double * self._out_width)()
        library().airpath_inputs(self._pointer, self._in)
        self._defaults = np.array(self._in[:])

    def _layout(self, of_output: bool) -> tuple[dict[str, int | slice], int]:
        places: dict[str, int | slice] = {}
        width = 0
        for entry in library().airpath_layout(self._pointer, of_output).decode().split():
            name, _, count = entry.partition(":")
            places[name] = slice(width, width + int(count)) if count else width
            width += int(count or 1)
        return places, width

    def one(self, *row: float) -> list[float]:
        """Every input in order, to every output in order."""
        self._in[:] = list(row)
        self._call(self._pointer, 1, self._in, self._out)
        return self._out[:]

    def __call__(self, **given: ArrayLike | None) -> dict[str, Array]:
        """A list's items are on the last axis; any axes before that are a batch, and broadcast."""
        arrays = [
            (self.inputs[name], np.asarray(value, float))
            for name, value in given.items()
            if value is not None
        ]
        shapes = {a.shape[:-1] if isinstance(place, slice) else a.shape for place, a in arrays}
        batch = shapes.pop() if len(shapes) == 1 else np.broadcast_shapes(*shapes)
        rows, out = np.empty((*batch, len(self._defaults))), np.empty((*batch, self._out_width))
        rows[...] = self._defaults
        for place, array in arrays:
            rows[..., place] = array
        self._call(self._pointer, out.size // self._out_width, rows.ctypes.data, out.ctypes.data)
        return {name: out[..., place] for name, place in self.outputs.items()}


def small_call(kind: str, keys: Mapping[str, Any], name: str) -> Call:
    """A call of an object that has no state, kept for the next time that it is asked for."""
    return _kept_call(kind, core_json(keys), name)


@lru_cache(maxsize=32)
def _kept_call(kind: str, text: str, name: str) -> Call:
    return CoreObject(kind, text).call(name)
