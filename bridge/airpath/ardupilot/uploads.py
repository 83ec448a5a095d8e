"""Overhearing uploads, a replay's too, to know the mission that ArduPilot holds."""

import struct
from collections.abc import Callable
from dataclasses import replace

from airpath.ardupilot.ftp import Request
from airpath.ardupilot.missions import item_from
from airpath.ardupilot.station import Message, Station, mavlink
from airpath.mission import Item, Mission

_LISTS = {
    mavlink.MAV_MISSION_TYPE_MISSION: "items",
    mavlink.MAV_MISSION_TYPE_FENCE: "fence",
    mavlink.MAV_MISSION_TYPE_RALLY: "rally",
}
_FILES = dict(zip((b"mission.dat", b"fence.dat", b"rally.dat"), _LISTS, strict=True))
# A mission file over MAVFTP: magic, list, options, first item and count; then the items as
# MISSION_ITEM_INT packs them.
_HEADER, _ROW = struct.Struct("<5H"), mavlink.MAVLink_mission_item_int_message
_KEEP_OTHERS = 1
_MAX_FILE_BYTES = 2**20


def _jumps(command: Message) -> bool:
    return command.command in (mavlink.MAV_CMD_DO_SET_MISSION_CURRENT, mavlink.MAV_CMD_DO_JUMP_TAG)


class UploadWatch:
    def __init__(
        self, mission: Mission, on_upload: Callable[[Mission], None], on_jump: Callable[[], None]
    ) -> None:
        """`on_jump` is called when ArduPilot is told to go to another item."""
        self._mission, self._on_upload, self._on_jump = mission, on_upload, on_jump
        self._kind: int | None = None
        self._wanted = range(0)
        self._keeps_others = False
        self._items: dict[int, Item] = {}
        self._file: bytearray | None = None

    def join(self, station: Station) -> None:
        station.sent_watchers.append(self.sent)
        station.watchers.append(self.heard)

    def sent(self, message: Message) -> None:
        """A message to ArduPilot."""
        name = message.get_type()
        if name == "MISSION_COUNT":
            self._begin(message.mission_type, range(message.count))
        elif name == "MISSION_CLEAR_ALL":
            self._begin(message.mission_type, range(0))
        elif name == "MISSION_WRITE_PARTIAL_LIST":
            wanted = range(message.start_index, message.end_index + 1)
            self._begin(message.mission_type, wanted, keeps_others=True)
        elif name in ("MISSION_ITEM", "MISSION_ITEM_INT"):
            if message.mission_type == self._kind and message.seq in self._wanted:
                self._items[message.seq] = item_from(message)
        elif name == "FILE_TRANSFER_PROTOCOL":
            self._follow_file(Request.of(message))
        elif name == "MISSION_SET_CURRENT" or (name.startswith("COMMAND_") and _jumps(message)):
            self._on_jump()

    def heard(self, message: Message) -> None:
        """A message from ArduPilot."""
        name = message.get_type()
        if name == "MISSION_ACK" and message.mission_type == self._kind:
            if message.type == mavlink.MAV_MISSION_ACCEPTED:
                self._finish()
        elif name == "FILE_TRANSFER_PROTOCOL" and self._file and Request.of(message).closed_file:
            self._read_file(self._file)
            self._file = None

    def _begin(self, kind: int, wanted: range, keeps_others: bool = False) -> None:
        self._kind, self._wanted, self._keeps_others, self._items = kind, wanted, keeps_others, {}

    def _finish(self) -> None:
        if self._kind not in _LISTS or len(self._items) < len(self._wanted):
            return
        name = _LISTS[self._kind]
        # ArduPilot keeps a mission's item 0 for home.
        first = int(name == "items")
        held = getattr(self._mission, name) if self._keeps_others else ()
        by_number = dict(enumerate(held, first)) | self._items
        items = tuple(item for number, item in sorted(by_number.items()) if number >= first)
        self._kind, self._mission = None, replace(self._mission, **{name: items})  # type: ignore[arg-type]
        self._on_upload(self._mission)

    def _follow_file(self, request: Request) -> None:
        if request.creates_file:
            folder, _, name = request.data.rstrip(b"\0").lstrip(b"/").partition(b"/")
            self._kind = _FILES.get(name) if folder == b"@MISSION" else None
            self._file = None if self._kind is None else bytearray()
        elif request.writes and self._file is not None and request.offset < _MAX_FILE_BYTES:
            self._file.extend(bytes(max(0, request.offset - len(self._file))))
            self._file[request.offset : request.offset + len(request.data)] = request.data

    def _read_file(self, content: bytearray) -> None:
        if self._kind is None or len(content) < _HEADER.size:
            return
        _, _, options, start, count = _HEADER.unpack_from(content)
        self._begin(self._kind, range(start, start + count), bool(options & _KEEP_OTHERS))
        offsets = range(_HEADER.size, len(content) - _ROW.unpacker.size + 1, _ROW.unpacker.size)
        for number, offset in zip(self._wanted, offsets, strict=False):
            values = _ROW.unpacker.unpack_from(content, offset)
            row = _ROW(**dict(zip(_ROW.ordered_fieldnames, values, strict=True)))
            self._items[number] = item_from(row)
        self._finish()
