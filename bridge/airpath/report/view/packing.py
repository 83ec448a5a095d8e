"""Columns of numbers in about a byte each, for a page. `static/track.js` unpacks them too.

Each is rounded to its step, and the differences are deflated, one significant byte at a time.
"""

import zlib
from base64 import b64decode, b64encode
from collections.abc import Mapping
from math import prod

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from airpath.core.spec import Positive, Spec

Array = NDArray[np.float64]
_UNKNOWN = -(2**31)


class Packed(Spec):
    rows: int = Field(ge=0, le=200_000)
    steps: dict[str, Positive] = Field(max_length=200)
    data: str

    def unpacked(self) -> dict[str, Array]:
        """Raises `ValueError` if it is damaged."""
        shape = (len(self.steps), 4, self.rows)
        try:
            planes = zlib.decompressobj().decompress(b64decode(self.data), prod(shape) + 1)
        except zlib.error as error:
            raise ValueError(error) from None
        folded = np.frombuffer(planes, np.uint8).reshape(shape).transpose(0, 2, 1).copy()
        whole = folded.view("<u4")[..., 0]
        counts = np.cumsum(((whole >> 1) ^ -(whole & 1)).view("<i4"), axis=1, dtype="<i4")
        return {
            name: np.where(column == _UNKNOWN, np.nan, column * step)
            for (name, step), column in zip(self.steps.items(), counts, strict=True)
        }


def pack(columns: Mapping[str, Array], steps: Mapping[str, float]) -> Packed:
    deflate, parts, rows = zlib.compressobj(), [], 0
    for name, step in steps.items():
        scaled = np.clip(columns[name] / step, _UNKNOWN + 1, -_UNKNOWN - 1)
        counts = np.nan_to_num(np.rint(scaled), nan=_UNKNOWN).astype("<i4")
        changes = np.diff(counts, prepend=np.int32(0))
        # The sign goes to the lowest bit, so that a small fall has as many zeros as a small rise.
        folded = ((changes << 1) ^ (changes >> 31)).astype("<i4")
        parts.append(deflate.compress(folded.view(np.uint8).reshape(-1, 4).T.tobytes()))
        rows = len(counts)
    data = b64encode(b"".join([*parts, deflate.flush()])).decode()
    return Packed(rows=rows, steps=dict(steps), data=data)
