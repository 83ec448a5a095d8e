"""Compiles the core when a wheel or an editable install is built."""

import runpy
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_PLUGIN = Path(__file__).parents[1]
_PACKAGE = _PLUGIN.parent / "bridge" / "airpath"
_compiler = runpy.run_path(str(_PACKAGE / "core" / "compiler.py"))


class CoreHook(BuildHookInterface[Any]):
    def dependencies(self) -> list[str]:
        return [] if _compiler["system_compiler"]() else [_compiler["ZIG"]]

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        library = _PACKAGE / "_core" / _compiler["library_name"](_PLUGIN)
        if not library.is_file():
            _compiler["compile_core"](_PLUGIN, library)
        if version == "editable":
            # It compiles the core again whenever the sources change, so it keeps its compiler.
            build_data["dependencies"] += self.dependencies()
            return
        # The core uses nothing of Python's, so one wheel serves every version.
        platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
        build_data.update(pure_python=False, tag=f"py3-none-{platform}")
        build_data["force_include"][str(library)] = f"airpath/_core/{library.name}"
