"""A mission, whichever file it came from."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from airpath.core.errors import InputError
from airpath.core.geo import Home
from airpath.mission.commands import (
    FENCES,
    INTEGER_FRAMES,
    LANDINGS,
    PLACES,
    Command,
    Frame,
    command_name,
)

MAX_ITEMS = 10_000
_FLOAT32_MAX = 3.4e38
_MAX_ALTITUDE_M = 83_000  # ArduPilot stores centimetres in 24 bits.


@dataclass(frozen=True)
class Item:
    command: int
    frame: int
    params: tuple[float, float, float, float]
    lat_deg: float
    lon_deg: float
    alt_m: float
    autocontinue: bool = True

    @property
    def name(self) -> str:
        return command_name(self.command)

    @property
    def has_position(self) -> bool:
        """Zero latitude and longitude mean "wherever the aircraft is"."""
        return bool(self.lat_deg or self.lon_deg)

    @property
    def datum(self) -> int:
        """The `Frame` that `alt_m` is measured from."""
        return INTEGER_FRAMES.get(self.frame, self.frame)

    def height_m(self, home: Home) -> float:
        """Above home, taking the ground as flat."""
        return self.alt_m - home.alt_m if self.datum == Frame.SEA_LEVEL else self.alt_m


@dataclass(frozen=True)
class Mission:
    items: tuple[Item, ...]
    """`items[0]` is sequence number 1, since ArduPilot keeps 0 for home."""
    home: Home | None = None
    fence: tuple[Item, ...] = ()
    rally: tuple[Item, ...] = ()
    notices: tuple[str, ...] = ()
    survey_areas: tuple[tuple[tuple[float, float], ...], ...] = ()
    """The polygons, in latitude and longitude, that its surveys were drawn to cover."""
    camera: tuple[tuple[str, float], ...] = ()
    """What they were drawn for, as a scenario's keys and values."""

    def over_flat_ground(self) -> "Mission":
        """Heights above terrain become heights above home."""
        count = sum(item.datum == Frame.TERRAIN for item in (*self.items, *self.rally))
        if not count:
            return self
        notice = (
            f"heights above terrain ({count} in the mission) are flown over flat ground "
            "at home's elevation; --terrain gives it the real ground"
        )
        return replace(
            self,
            items=_above_home(self.items),
            rally=_above_home(self.rally),
            notices=(*self.notices, notice),
        )

    def landings(self) -> list[int]:
        """The sequence numbers of the land, VTOL land and return-to-launch items."""
        return [seq for seq, item in enumerate(self.items, 1) if item.command in LANDINGS]


def _above_home(items: Iterable[Item]) -> tuple[Item, ...]:
    return tuple(
        replace(item, frame=int(Frame.HOME)) if item.datum == Frame.TERRAIN else item
        for item in items
    )


def check_count(count: int) -> None:
    if count > MAX_ITEMS:
        raise InputError(f"over the limit of {MAX_ITEMS} items, fence points and rally points")


def checked_item(command: float, frame: float, values: list[float], autocontinue: bool) -> Item:
    """An item from a file's numbers. The caller adds the file and place to any error."""
    for name, number, limit in (("command", command, 65535), ("frame", frame, 255)):
        if not (0 <= number <= limit and number == int(number)):
            raise InputError(f"{name} {number:g} is not a whole number from 0 to {limit}")
    if not all(abs(value) <= _FLOAT32_MAX for value in values):
        raise InputError("a number is too large for MAVLink")
    p1, p2, p3, p4, lat_deg, lon_deg, alt_m = values
    item = Item(int(command), int(frame), (p1, p2, p3, p4), lat_deg, lon_deg, alt_m, autocontinue)
    if item.command in PLACES | FENCES | {Command.NAV_RALLY_POINT}:
        _check_place(item)
    return item


def _check_place(item: Item) -> None:
    if item.datum not in (Frame.SEA_LEVEL, Frame.HOME, Frame.TERRAIN, Frame.NONE):
        raise InputError(
            f"{item.name} has frame {item.frame}; use 0 (above sea level), 3 (above home) "
            "or 10 (above terrain)"
        )
    for name, value, limit in (
        ("latitude", item.lat_deg, 90),
        ("longitude", item.lon_deg, 180),
        ("altitude", item.alt_m, _MAX_ALTITUDE_M),
    ):
        if abs(value) > limit:
            raise InputError(f"{name} {value:g} is outside -{limit} to {limit}")


def renumber_jumps(items: list[Item], labels: list[float | None]) -> tuple[Item, ...]:
    """Point each DO_JUMP, which names an item by the file's label, at its sequence number."""
    seqs: dict[float | None, list[int]] = {}
    for seq, label in enumerate(labels, 1):
        seqs.setdefault(label, []).append(seq)
    renumbered = []
    for seq, item in enumerate(items, 1):
        if item.command == Command.DO_JUMP:
            targets = seqs.get(item.params[0], [])
            if len(targets) != 1:
                raise InputError(
                    f"item {seq}: DO_JUMP goes to item {item.params[0]:g}, but "
                    f"{len(targets) or 'no'} items have that number"
                )
            item = replace(item, params=(float(targets[0]), *item.params[1:]))
        renumbered.append(item)
    return tuple(renumbered)
