"""A pinhole camera that looks down. Left out: lens distortion, blur, and ground hidden by hills."""

from math import radians
from typing import Annotated, Literal, NamedTuple

import numpy as np
from pydantic import Field

from airpath.core.frames import body_to_ned
from airpath.core.spec import Spec
from airpath.terrain import Ground
from airpath.terrain.grid import Array

OPTICS = ("sensor_width_mm", "sensor_height_mm", "focal_length_mm", "image_width_px")
CORNERS = np.array([(1.0, -1.0), (1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0)])
"""Of the picture, as shares of its half-size forward and to the right."""
# Ground that is further away than this many heights is seen too obliquely to map.
_REACH_HEIGHTS = 4.0

_Millimetres = Annotated[float, Field(ge=0.1, le=2000)]
_Place = tuple[Annotated[float, Field(ge=-90, le=90)], Annotated[float, Field(ge=-180, le=180)]]


class CameraSpec(Spec):
    sensor_width_mm: _Millimetres | None = None
    sensor_height_mm: _Millimetres | None = None
    focal_length_mm: _Millimetres | None = None
    image_width_px: Annotated[int, Field(ge=1, le=1_000_000)] | None = None
    """These four may come from a QGroundControl plan instead."""
    portrait: bool = False
    """The picture's width lies along the track, not across it."""
    mount: Literal["fixed", "roll-gimbal", "gimbal"] = "fixed"
    """A gimbal is perfect, and turns with the nose."""
    tilt_deg: Annotated[float, Field(ge=-60, le=60)] = 0.0
    """Forward of straight down."""
    delay_s: Annotated[float, Field(ge=0, le=5)] = 0.0
    """From the trigger to the exposure."""
    min_photos: Annotated[int, Field(ge=1, le=100)] = 1
    """Ground that is in fewer is a gap."""
    area: Annotated[tuple[_Place, ...], Field(min_length=3, max_length=1000)] | None = None
    """The corners of what is to be covered."""

    def per_focal_length(self) -> tuple[Array, float]:
        """The picture's half-size, forward and to the right, and a pixel's size."""
        width, height, focal, pixels = (getattr(self, name) for name in OPTICS)
        sides = (width, height) if self.portrait else (height, width)
        return np.array(sides) / (2 * focal), width / pixels / focal


class Photo(NamedTuple):
    """The aircraft's true state at the exposure."""

    time_s: float
    north_m: float
    east_m: float
    height_m: float
    roll_deg: float
    pitch_deg: float
    yaw_deg: float
    course_deg: float


class View:
    """One photo's geometry. Places are north, east and down from home, on the last axis."""

    def __init__(self, camera: CameraSpec, photo: Photo, ground: Ground) -> None:
        roll_deg = photo.roll_deg if camera.mount == "fixed" else 0.0
        pitch_deg = 0.0 if camera.mount == "gimbal" else photo.pitch_deg
        mount = body_to_ned(*map(radians, (roll_deg, pitch_deg, photo.yaw_deg)))
        tilt = body_to_ned(0.0, radians(camera.tilt_deg), 0.0)
        self._to_ned = np.reshape(mount, (3, 3)) @ np.reshape(tilt, (3, 3))
        self._half, self._pixel = camera.per_focal_length()
        self._ground, self.at_m = ground, np.array([photo.north_m, photo.east_m, -photo.height_m])
        height_agl_m = photo.height_m - ground.height_m(complex(photo.north_m, photo.east_m))
        self._reach_m = _REACH_HEIGHTS * max(height_agl_m, 0.0)

    def on_ground_m(self, in_picture: Array) -> Array:
        """Where points of the picture, given as `CORNERS` are, meet the ground or the reach."""
        rays = np.c_[in_picture * self._half, np.ones(len(in_picture))] @ self._to_ned.T
        rays /= np.linalg.norm(rays, axis=1, keepdims=True)
        lengths_m = self._ground.distances_m(self.at_m, rays, self._reach_m)
        return np.asarray(self.at_m + rays * lengths_m[:, None])

    def sees(self, places_m: Array) -> Array:
        in_camera_m = (places_m - self.at_m) @ self._to_ned
        framed = (abs(in_camera_m[..., :2]) <= self._half * in_camera_m[..., 2:]).all(axis=-1)
        return np.asarray(framed & ((in_camera_m**2).sum(axis=-1) < self._reach_m**2))

    def pixel_m(self, places_m: Array) -> Array:
        """The side of a square with the area that one pixel covers on a map, at places it sees."""
        offsets_m = places_m - self.at_m
        depth_m = offsets_m @ self._to_ned[:, 2]
        return np.asarray(self._pixel * np.sqrt(depth_m**3 / np.maximum(offsets_m[..., 2], 1e-3)))
