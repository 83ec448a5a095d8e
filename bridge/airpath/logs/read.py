"""Choosing the reader for a log, by what is in it."""

import bz2
import gzip
import lzma
import zlib
from collections.abc import Callable, Collection
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from airpath.core.assets import locate
from airpath.core.errors import InputError
from airpath.logs.run import read_run
from airpath.logs.table import FlightLog
from airpath.run.folder import RECORD, TRUTH

MAX_LOG_BYTES = 4 * 2**30
MAX_UNPACKED_BYTES = 2**30
_SNIFF_BYTES = 2**16
_UNPACKERS: dict[str, Callable[[Path], Any]] = {
    ".xz": lzma.open,
    ".gz": gzip.open,
    ".bz2": bz2.open,
}


def read_log(
    path: Path | str,
    *,
    battery: int | Collection[int] | None = None,
    temperature_c: float | None = None,
) -> FlightLog:
    """Read a DataFlash log (binary or text), a telemetry log, a CSV, a run or a bundled log.

    `battery` is the number, from 1, of each monitor to read. `temperature_c` is the outside air's,
    which no log holds; without it the air is standard for its pressure. A run knows both already.
    """
    if temperature_c is not None and not -60 <= temperature_c <= 60:
        raise InputError(f"temperature {temperature_c:g} C is outside -60 to 60")
    path = Path(path)
    if path.is_dir():
        return read_run(path)
    if not path.is_file():
        path = locate("logs", path)
    if path.name == RECORD or (path.name == TRUTH and path.with_name(RECORD).exists()):
        return read_run(path.parent)
    batteries = tuple(battery) if isinstance(battery, Collection) else (battery,) if battery else ()
    try:
        if path.suffix.lower() in _UNPACKERS:
            log = _read_packed(path, batteries, temperature_c)
        else:
            log = _read_file(path, batteries, temperature_c)
        return replace(log, temperature_c=temperature_c)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from None


def _read_packed(path: Path, batteries: Collection[int], temperature_c: float | None) -> FlightLog:
    with TemporaryDirectory() as folder:
        unpacked = Path(folder) / path.stem
        try:
            with _UNPACKERS[path.suffix.lower()](path) as source, unpacked.open("wb") as target:
                while piece := source.read(2**22):
                    if target.tell() + len(piece) > MAX_UNPACKED_BYTES:
                        limit = f"{MAX_UNPACKED_BYTES / 2**30:g} GB"
                        raise InputError(f"{path}: unpacks to over {limit}; unpack it yourself")
                    target.write(piece)
        except (EOFError, lzma.LZMAError, zlib.error) as error:
            raise InputError(f"{path}: cannot be unpacked: {error}") from None
        try:
            return replace(_read_file(unpacked, batteries, temperature_c), path=path)
        except InputError as error:
            raise InputError(str(error).replace(str(unpacked), str(path))) from None


def _read_file(path: Path, batteries: Collection[int], temperature_c: float | None) -> FlightLog:
    # pymavlink takes long to import, and a run folder does not need it.
    from airpath.logs import dataflash, tlog
    from airpath.logs.autopilot import Options
    from airpath.logs.csv_log import is_csv, read_csv
    from airpath.logs.dataflash_records import HEADER, decode_binary, decode_text
    from airpath.logs.tlog_records import decode_tlog

    size = path.stat().st_size
    if not size:
        raise InputError(f"{path}: the file is empty")
    if size > MAX_LOG_BYTES:
        raise InputError(f"{path}: larger than the limit of {MAX_LOG_BYTES // 2**30} GB")
    options = Options(batteries, temperature_c)
    with path.open("rb") as file:
        head = file.read(_SNIFF_BYTES)
    # Damaged records decode to infinities and signalling NaNs, which are then dropped.
    with np.errstate(invalid="ignore", over="ignore", divide="ignore"):
        # A telemetry log starts with a zero, and may carry a DataFlash log that was downloaded.
        if HEADER + b"\x80" in head and (head[0] or path.suffix.lower() != ".tlog"):
            return dataflash.dataflash_log(decode_binary(path, dataflash.WANTED), options)
        if b"FMT," in head:
            return dataflash.dataflash_log(decode_text(path, dataflash.WANTED), options)
        if head.startswith((b"\xff\xfe", b"\xfe\xff")):
            raise InputError(f"{path}, line 1: not UTF-8 text; save the file as UTF-8")
        if is_csv(head):
            if set(batteries) - {1}:
                raise InputError(f"{path}: a CSV has one battery, so leave out --battery")
            return read_csv(path, head, temperature_c)
        return tlog.telemetry_log(decode_tlog(path, tlog.WANTED), options)
