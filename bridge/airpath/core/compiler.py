"""Compiling the core. The build hook runs this file too, so it keeps to the standard library."""

import os
import shlex
import shutil
import subprocess
import sys
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path

# Without contraction into fused multiply-adds, every compiler gives the same bits.
_FLAGS = ("-std=gnu++11", "-O2", "-ffp-contract=off", "-fvisibility=hidden", "-fPIC", "-shared")
ZIG = "ziglang>=0.14"
"""A C++ compiler that pip can install, for machines that have none."""


def system_compiler() -> list[str] | None:
    named = [shlex.split(os.environ.get("CXX", "")), ["c++"], ["g++"], ["clang++"]]
    return next((words for words in named if words and shutil.which(words[0])), None)


def library_name(plugin: Path) -> str:
    """It holds a hash of the sources, so a stale library is never loaded."""
    digest = sha256(" ".join(_FLAGS).encode())
    for path in sorted([*plugin.glob("*/*.h"), *plugin.glob("*/*.cpp")]):
        digest.update(path.read_bytes())
    return f"core-{digest.hexdigest()[:16]}.so"


def compile_core(plugin: Path, library: Path) -> None:
    """Raises `RuntimeError` with the cause."""
    compiler = system_compiler() or (
        find_spec("ziglang") and [sys.executable, "-m", "ziglang", "c++"]
    )
    if not compiler:
        raise RuntimeError("there is no C++ compiler: install one, or `pip install ziglang`")
    library.parent.mkdir(parents=True, exist_ok=True)
    # Several processes may compile at once, and none may load half a file.
    partial = library.with_name(f"partial-{os.getpid()}.so")
    command = [
        *compiler,
        *_FLAGS,
        "-s",
        str(plugin / "python" / "interface.cpp"),
        "-o",
        str(partial),
    ]
    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
        if done.returncode:
            raise RuntimeError(f"{shlex.join(compiler)} failed:\n{done.stderr[-3000:]}")
        partial.replace(library)
    finally:
        partial.unlink(missing_ok=True)
    for stale in set(library.parent.glob("core-*.so")) - {library}:
        stale.unlink(missing_ok=True)
