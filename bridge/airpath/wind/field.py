"""Turbulence computed ahead at a fixed spacing: samples, a CSV file, a field to look up."""

from collections.abc import Iterator
from math import isnan
from pathlib import Path

import numpy as np

from airpath.core.errors import InputError
from airpath.core.files import write_text
from airpath.core.frames import Vec3
from airpath.core.random import stream
from airpath.wind.generator import MAX_STEP_M, DrydenGenerator
from airpath.wind.normals import Array
from airpath.wind.scales import Model, Scales, check_model, check_range
from airpath.wind.spectra import COMPONENTS
from airpath.wind.von_karman import VonKarman

STREAMS = ("turbulence.u", "turbulence.v", "turbulence.w")
MAX_SAMPLES = 10**7
MIN_SPACING_M = 1e-6
CSV_HEADER = "s_m,u_m_s,v_m_s,w_m_s\n"
_BLOCK_SAMPLES = 2**16


def sample_turbulence(
    scales: Scales, spacing_m: float, samples: int, seed: int, model: Model = "dryden"
) -> Array:
    """Rows of u, v and w in m/s. A longer run starts with the samples of a shorter one."""
    check_model(model)
    check_range("the spacing", spacing_m, MIN_SPACING_M, MAX_STEP_M, "m")
    if not 1 <= samples <= MAX_SAMPLES:
        raise InputError(f"the number of samples must be from 1 to {MAX_SAMPLES}, not {samples}")
    gusts = np.empty((samples, 3))
    if model == "dryden":
        generator = DrydenGenerator(scales, seed)
        gusts[0] = generator.gust_m_s
        for _, block in _blocks(gusts[1:]):
            block[:] = generator.steps(spacing_m, len(block))
        return gusts
    for axis, component in enumerate(COMPONENTS):
        source = VonKarman(
            stream(seed, STREAMS[axis]), component, spacing_m / scales.length_m[axis]
        )
        for _, block in _blocks(gusts):
            block[:, axis] = scales.sigma_m_s[axis] * source.take(len(block))
    return gusts


def _blocks(rows: Array) -> Iterator[tuple[int, Array]]:
    for start in range(0, len(rows), _BLOCK_SAMPLES):
        yield start, rows[start : start + _BLOCK_SAMPLES]


def check_replaceable(path: Path) -> None:
    """Earlier samples may be replaced; any other file is the user's."""
    if path.is_file():
        with path.open("rb") as file:
            if CSV_HEADER.encode().startswith(file.read(len(CSV_HEADER))):
                return
    if path.exists():
        raise InputError(f"{path} exists and is not a file of wind samples; name another file")


def write_samples(path: Path, gusts_m_s: Array, spacing_m: float) -> None:
    """Block by block, for memory's sake; the file takes its name only once it is whole."""
    check_replaceable(path)

    def text() -> Iterator[str]:
        yield CSV_HEADER
        for start, block in _blocks(gusts_m_s):
            distance_m = (start + np.arange(len(block))) * spacing_m
            values = np.column_stack([distance_m, block + 0.0]).ravel().tolist()
            yield "%.14g,%.9g,%.9g,%.9g\n" * len(block) % tuple(values)

    write_text(path, text())


def between(rows: Array, position: float) -> Vec3:
    """Linear interpolation at a fractional row number within `rows`."""
    row = min(int(position), len(rows) - 2)
    part = position - row
    (a, b, c), (d, e, f) = rows[row : row + 2].tolist()
    return (a + part * (d - a), b + part * (e - b), c + part * (f - c))


class GustField:
    """A realisation as a pure function of distance."""

    def __init__(
        self, scales: Scales, spacing_m: float, samples: int, seed: int, model: Model = "dryden"
    ) -> None:
        if spacing_m > (coarsest_m := min(scales.length_m) / 10):
            raise InputError(
                f"a field's spacing must be at most a tenth of the shortest length, "
                f"{coarsest_m:g} m: interpolating a coarser one loses too much variance"
            )
        if samples < 2:
            raise InputError(f"a field needs at least 2 samples, not {samples}")
        self._gusts_m_s = sample_turbulence(scales, spacing_m, samples, seed, model)
        self.spacing_m = spacing_m
        self.end_m = (samples - 1) * spacing_m

    def at(self, distance_m: float) -> tuple[Vec3, bool]:
        """u, v and w, and whether the distance fell past an end, whose value is then held."""
        if isnan(distance_m):
            raise InputError("the distance is not a number")
        within_m = min(max(distance_m, 0.0), self.end_m)
        return between(self._gusts_m_s, within_m / self.spacing_m), within_m != distance_m
