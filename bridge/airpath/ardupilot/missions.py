"""MAVLink's mission protocol, for missions, fences and rally points."""

from collections.abc import Sequence
from functools import partial

from airpath.ardupilot.client import MavlinkClient
from airpath.ardupilot.station import Message, mavlink
from airpath.core.errors import InputError
from airpath.core.geo import Home
from airpath.mission import Command, Frame, Item, Mission
from airpath.mission.located import LOCATED

_LISTS = {
    mavlink.MAV_MISSION_TYPE_MISSION: "mission",
    mavlink.MAV_MISSION_TYPE_FENCE: "fence",
    mavlink.MAV_MISSION_TYPE_RALLY: "rally list",
}


def upload_mission(client: MavlinkClient, mission: Mission, home: Home) -> None:
    # ArduPilot keeps item 0 for home.
    first = Item(
        Command.NAV_WAYPOINT, Frame.SEA_LEVEL, (0, 0, 0, 0), home.lat_deg, home.lon_deg, home.alt_m
    )
    for kind, items in zip(
        _LISTS, ((first, *mission.items), mission.fence, mission.rally), strict=True
    ):
        if items:
            _upload(client, kind, items)


def _upload(client: MavlinkClient, kind: int, items: Sequence[Item]) -> None:
    mav, target = client.station.mav, client.station.target
    sent = -1

    def is_next(message: Message) -> bool:
        name = message.get_type()
        if name in ("MISSION_REQUEST", "MISSION_REQUEST_INT"):
            # A request for what was just sent is either an echo or a loss; the retry covers both.
            return bool(message.mission_type == kind and sent < message.seq < len(items))
        if name != "MISSION_ACK" or message.mission_type != kind:
            return False
        if message.type == mavlink.MAV_MISSION_ACCEPTED:
            return sent == len(items) - 1
        return bool(message.type != mavlink.MAV_MISSION_INVALID_SEQUENCE)

    send = partial(mav.mission_count_send, *target, len(items), kind)
    what = f"the {_LISTS[kind]}'s upload"
    while (answer := client.ask(send, is_next, what)).get_type() != "MISSION_ACK":
        sent = answer.seq
        send = partial(mav.mission_item_int_send, *target, sent, *_fields(items[sent]), kind)
    if answer.type != mavlink.MAV_MISSION_ACCEPTED:
        reason = mavlink.enums["MAV_MISSION_RESULT"][answer.type].name
        culprit = f"item {sent} ({items[sent].name}) of " if sent >= 0 else ""
        raise InputError(f"ArduPilot refused {culprit}the {_LISTS[kind]}: {reason}")


def _fields(item: Item) -> tuple[float, ...]:
    scale = 1e7 if item.command in LOCATED else 1
    x, y = (max(-(2**31), min(2**31 - 1, round(v * scale))) for v in (item.lat_deg, item.lon_deg))
    return (item.frame, item.command, 0, int(item.autocontinue), *item.params, x, y, item.alt_m)


def download_mission(client: MavlinkClient) -> list[Item]:
    """The mission that ArduPilot holds, without home."""
    mav, target = client.station.mav, client.station.target

    def answer_of(name: str, seq: int | None, message: Message) -> bool:
        return bool(message.get_type() == name and getattr(message, "seq", None) == seq)

    count = client.ask(
        partial(mav.mission_request_list_send, *target),
        partial(answer_of, "MISSION_COUNT", None),
        "for its mission",
    ).count
    items = []
    for seq in range(1, count):
        got = client.ask(
            partial(mav.mission_request_int_send, *target, seq),
            partial(answer_of, "MISSION_ITEM_INT", seq),
            f"for mission item {seq}",
        )
        items.append(item_from(got))
    mav.mission_ack_send(*target, mavlink.MAV_MISSION_ACCEPTED)
    return items


def item_from(message: Message) -> Item:
    """From a MISSION_ITEM or a MISSION_ITEM_INT."""
    is_scaled = message.get_type() == "MISSION_ITEM_INT" and message.command in LOCATED
    scale = 1e7 if is_scaled else 1
    params = (message.param1, message.param2, message.param3, message.param4)
    place = (message.x / scale, message.y / scale, message.z)
    return Item(message.command, message.frame, params, *place, bool(message.autocontinue))
