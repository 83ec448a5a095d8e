"""Missions as ground stations save them: QGC WPL 110 and QGroundControl plans."""

from airpath.mission.commands import Command, Frame, command_name
from airpath.mission.model import Item, Mission
from airpath.mission.read import read_mission

__all__ = ["Command", "Frame", "Item", "Mission", "command_name", "read_mission"]
