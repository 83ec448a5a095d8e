"""Elevation data: SRTM, GeoTIFF and ArduPilot's own files, and the ground that a flight meets."""

from airpath.terrain.grid import Box, HeightGrid
from airpath.terrain.ground import Ground
from airpath.terrain.read import locate_terrain, read_terrain

__all__ = ["Box", "Ground", "HeightGrid", "locate_terrain", "read_terrain"]
