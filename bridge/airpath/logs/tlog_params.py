"""A telemetry log's parameters: those sent one by one, and those fetched as a file by MAVFTP."""

import struct
from collections.abc import Iterator

from airpath.logs.parameters import ParamHistory
from airpath.logs.records import Records, text_of

# Opcode, size, the opcode that it answers, and offset; then the data.
_HEADER = struct.Struct("<3xBBB2xI")
_OPEN, _READS, _ACK, _NAK = 4, (5, 15), 128, 129
_END_OF_FILE = 6
_PACKED_PARAMS = (b"\x1b\x67", b"\x1c\x67")
_MAX_FILE_BYTES = 2**18


def logged_params(records: Records) -> ParamHistory:
    table = records.select("PARAM_VALUE")
    columns = (table.get(name, ()) for name in ("offset", "time_s", "param_id", "param_value"))
    values = [*zip(*columns, strict=True), *_fetched(records)]
    values.sort(key=lambda value: value[0])
    return ParamHistory.of((time_s, text_of(name), value) for _, time_s, name, value in values)


def _fetched(records: Records) -> Iterator[tuple[int, float, bytes, float]]:
    table = records.select("FILE_TRANSFER_PROTOCOL")
    pieces: dict[int, bytes] = {}
    ended = False
    columns = (table.get(name, ()) for name in ("offset", "time_s", "payload"))
    for place, time_s, payload in zip(*columns, strict=True):
        opcode, size, request, offset = _HEADER.unpack_from(payload)
        data = payload[_HEADER.size : _HEADER.size + size].tobytes()
        if opcode == _ACK and request == _OPEN:
            pieces, ended = {}, False
        elif opcode == _ACK and request in _READS and offset < _MAX_FILE_BYTES:
            pieces[offset] = data
        elif opcode == _NAK and request in _READS:
            ended |= data[:1] == bytes([_END_OF_FILE])
        # Pieces that the link lost are asked for again after the end.
        if ended and pieces.get(0, b"").startswith(_PACKED_PARAMS) and (file := _joined(pieces)):
            from pymavlink.mavftp import MAVFTP

            decoded, pieces = MAVFTP.ftp_param_decode(file), {}
            yield from (
                (place, time_s, name, value) for name, value, _ in getattr(decoded, "params", ())
            )


def _joined(pieces: dict[int, bytes]) -> bytes | None:
    file = bytearray()
    for offset, data in sorted(pieces.items()):
        if offset > len(file):
            return None
        file[offset : offset + len(data)] = data
    return bytes(file)
