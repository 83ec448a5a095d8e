"""A flight's photos: ArduPilot says when it triggers the camera, and the truth says where."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from math import atan2, degrees
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from airpath.core.errors import InputError
from airpath.core.spec import validate
from airpath.mission import Command, Mission
from airpath.mission.commands import MOVES
from airpath.mission.order import one_pass
from airpath.mission.rules import Rules
from airpath.mission.site import Site
from airpath.run.truth import TICK_HZ, Truth
from airpath.survey.camera import OPTICS, CameraSpec, Photo
from airpath.survey.coverage import Coverage, measure_coverage
from airpath.survey.files import write_survey
from airpath.terrain import Ground
from airpath.terrain.grid import Array

if TYPE_CHECKING:
    from airpath.ardupilot.station import Message, Station

MAX_PHOTOS = 20_000
_NARROWEST_M = 5.0


def camera_for(given: CameraSpec | None, mission: Mission) -> CameraSpec | None:
    """The scenario's camera, laid over the one that the plan was drawn for."""
    planned: Mapping[str, object] = {}
    with suppress(InputError):
        planned = validate(CameraSpec, dict(mission.camera), "plan").model_dump(exclude_unset=True)
    if given is None:
        return CameraSpec.model_validate(planned) if planned else None
    keys = {**planned, **given.model_dump(exclude_unset=True, exclude_none=True)}
    if missing := [name for name in OPTICS if name not in keys]:
        raise InputError(f"camera: give {', '.join(missing)}; the mission names no camera")
    return CameraSpec.model_validate(keys)


class PhotoLog:
    def __init__(
        self, camera: CameraSpec, mission: Mission, rules: Rules, site: Site, station: "Station"
    ) -> None:
        self._camera, self._mission, self._rules, self._site = camera, mission, rules, site
        self._photos: list[Photo] = []
        self._ticks, self._last_index = 0, -1
        self._due: deque[int] = deque()
        self._measured: tuple[int, Coverage] | None = None
        station.watchers.append(self._hear)

    def _hear(self, message: "Message") -> None:
        if message.get_type() == "CAMERA_FEEDBACK" and message.img_idx != self._last_index:
            self._last_index = message.img_idx
            self._due.append(self._ticks + round(self._camera.delay_s * TICK_HZ))

    def add(self, truth: Truth) -> None:
        while self._due and self._due[0] <= self._ticks:
            self._due.popleft()
            if len(self._photos) < MAX_PHOTOS:
                course_deg = degrees(atan2(truth.v_east_m_s, truth.v_north_m_s)) % 360
                state = (getattr(truth, name) for name in Photo._fields[:-1])
                self._photos.append(Photo._make((*state, course_deg)))
        self._ticks += 1

    def figures(self) -> dict[str, float]:
        return self._coverage().figures

    def warnings(self) -> Iterator[str]:
        if not self._photos:
            yield "ArduPilot took no photo: the mission needs DO_SET_CAM_TRIGG_DIST or the like"
        elif len(self._photos) == MAX_PHOTOS:
            yield f"only the first {MAX_PHOTOS} photos are counted"

    def save(self, folder: Path) -> None:
        write_survey(folder, self._photos, self._coverage(), self._site.home)

    def _coverage(self) -> Coverage:
        if not self._measured or self._measured[0] != len(self._photos):
            ground = self._site.terrain or Ground(self._site.home)
            coverage = measure_coverage(self._camera, self._photos, ground, self._areas_m())
            self._measured = len(self._photos), coverage
        return self._measured[1]

    def _areas_m(self) -> list[Array]:
        """As drawn, if they are; or else around the legs that take photos, or the photos."""
        drawn = [self._camera.area] if self._camera.area else self._mission.survey_areas
        areas_m = [np.array([self._site.home.to_north_east(*at) for at in area]) for area in drawn]
        taken_m = [complex(photo.north_m, photo.east_m) for photo in self._photos]
        return areas_m or _around(list(self._triggered_legs_m()) or taken_m)

    def _triggered_legs_m(self) -> Iterator[complex]:
        spot_m, triggering = 0j, False
        for step in one_pass(self._mission, self._rules, self._site):
            command = step.item.command
            if command == Command.DO_SET_CAM_TRIGG_DIST:
                triggering = step.item.params[0] > 0
            elif command in (Command.IMAGE_START_CAPTURE, Command.IMAGE_STOP_CAPTURE):
                triggering = command == Command.IMAGE_START_CAPTURE and step.item.params[2] != 1
            elif triggering and command in MOVES:
                yield from (spot_m, step.spot_m)
            spot_m = step.spot_m


def _around(spots_m: Sequence[complex]) -> list[Array]:
    """Their convex hull, unless they are all on one line."""
    from scipy.spatial import ConvexHull, QhullError

    points_m = np.array([(spot.real, spot.imag) for spot in spots_m])
    with suppress(QhullError, ValueError, IndexError):
        hull = ConvexHull(points_m)
        # In a plane these are the area and the perimeter.
        if 2 * hull.volume / hull.area > _NARROWEST_M:
            return [points_m[hull.vertices]]
    return []
