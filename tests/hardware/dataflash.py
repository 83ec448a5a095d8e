"""A DataFlash log as tables that can be edited, and back."""

import struct
from collections import defaultdict

import numpy as np
from pymavlink.DFReader import FORMAT_TO_STRUCT

HEADER, FMT = b"\xa3\x95", 128
DEFINITION = struct.Struct("<2sBBB4s16s64s")


class Table(dict):
    """One message type's columns, in the units that log viewers show."""

    def __init__(self, codes, columns):
        super().__init__(columns)
        self.codes = codes

    @property
    def time_s(self):
        return self["TimeUS"] / 1e6

    def where(self, rows):
        return Table(self.codes, {name: values[rows] for name, values in self.items()})

    def joined(self, other):
        return Table(
            self.codes, {name: np.r_[values, other[name]] for name, values in self.items()}
        )


class Log(dict):
    """Tables by message name."""

    @property
    def params(self):
        table = self["PARM"]
        return dict(zip(map(bytes.decode, table["Name"]), table["Value"].tolist(), strict=True))

    def set_params(self, **values):
        """For the whole log. None removes a parameter."""
        table = self["PARM"]
        values = {name.encode(): value for name, value in values.items()}
        kept = {name: value for name, value in values.items() if value is not None}
        new = table.where(np.zeros(len(kept), int))
        new |= {"Name": np.array(list(kept), "S16"), "Value": np.array(list(kept.values()), float)}
        self["PARM"] = new.joined(table.where(~np.isin(table["Name"], list(values))))


def _layout(codes, names):
    kinds = [FORMAT_TO_STRUCT[code][0] for code in codes]
    kinds = [f"S{kind[:-1]}" if kind.endswith("s") else f"<{kind}" for kind in kinds]
    return np.dtype([("head", "u1", 3), *zip(names, kinds, strict=True)])


def read(data):
    """Of an undamaged log. Messages with no time are left out."""
    formats, records, at = {FMT: (DEFINITION.size,)}, defaultdict(list), 0
    while at + 3 < len(data) and at + (size := formats[data[at + 2]][0]) <= len(data):
        if data[at + 2] == FMT:
            _, _, number, length, *texts = DEFINITION.unpack_from(data, at)
            formats[number] = (length, *(text.rstrip(b"\0").decode() for text in texts))
        else:
            records[data[at + 2]].append(data[at : at + size])
        at += size
    log = Log()
    for number, raw in records.items():
        _, name, codes, names = formats[number]
        if names.startswith("TimeUS"):
            names = names.split(",")
            rows = np.frombuffer(b"".join(raw), _layout(codes, names))
            columns = {
                field: rows[field] if code in "nNZa" else rows[field] * _scale(code)
                for field, code in zip(names, codes, strict=True)
            }
            log[name] = Table(codes, columns)
    return log


def _scale(code):
    return np.float64(FORMAT_TO_STRUCT[code][1] or 1)


def write(log):
    own = (FMT, DEFINITION.size, b"FMT", b"BBnNZ", b"Type,Length,Name,Format,Columns")
    definitions, records, times = [DEFINITION.pack(HEADER, FMT, *own)], [], []
    for index, (name, table) in enumerate(log.items()):
        number = index + (index >= FMT)
        rows = np.zeros(len(table["TimeUS"]), _layout(table.codes, list(table)))
        rows["head"] = (*HEADER, number)
        for (field, values), code in zip(table.items(), table.codes, strict=True):
            is_whole = rows.dtype[field].kind in "iu"
            rows[field] = np.rint(values / _scale(code)).astype(np.int64) if is_whole else values
        texts = (text.encode() for text in (name, table.codes, ",".join(table)))
        definitions.append(DEFINITION.pack(HEADER, FMT, number, rows.itemsize, *texts))
        records += rows.view(f"V{rows.itemsize}").tolist()
        times.append(table["TimeUS"])
    order = np.argsort(np.concatenate(times), kind="stable")
    return b"".join([*definitions, *(records[index] for index in order.tolist())])
