"""A dock: its platform, its capture window, and whether a landing was captured.

No dock's dimensions are published, so every default is assumed. Left out: a latch or guides that
pull the aircraft in, a dock that moves, and the air that flows round it.
"""

from cmath import rect
from collections.abc import Iterator
from math import atan2, degrees, radians
from typing import Annotated, Any, Self

from pydantic import Field

from airpath.aircraft import Model
from airpath.core.frames import Vec3, wrap_deg
from airpath.core.geo import Home
from airpath.core.phases import Phase
from airpath.core.random import stream
from airpath.core.spec import Positive, Spec
from airpath.flight.metrics import Bounds
from airpath.flight.vehicles import in_body_axes
from airpath.mission.site import Site
from airpath.run.record import Summary, Verdict
from airpath.run.truth import TICK_HZ, Truth

_Place = Annotated[float, Field(ge=-1e6, le=1e6)]
_Side = Annotated[float, Field(ge=0.1, le=100)]
# It has left the dock once it is this far above it, and stands on it while this near and level.
_CLEAR_M, _STANDING_M, _LEVEL = 0.5, 0.15, 0.985
_GPS_OFFSETS = ("SIM_GPS_GLITCH", "SIM_GPS1_GLTCH")


class Window(Spec):
    position_m: Positive = 0.25
    """From the platform's centre."""
    heading_deg: Annotated[float, Field(gt=0, le=180)] = 20.0
    sink_m_s: Positive = 1.0


class BeaconSpec(Spec):
    noise_deg: Annotated[float, Field(ge=0, le=20)] = 0.3
    """The standard deviation of each reading's direction, on each axis."""
    range_noise: Annotated[float, Field(ge=0, le=0.3)] = 0.02
    """The same of its distance, as a share of that."""
    delay_s: Annotated[float, Field(ge=0, le=2)] = 0.08
    rate_hz: Annotated[float, Field(ge=1, le=TICK_HZ)] = 10.0
    field_of_view_deg: Annotated[float, Field(gt=0, le=170)] = 70.0
    range_m: Positive = 25.0
    steer: bool = True
    """Whether Airpath's own Lua script makes ArduPilot land on it."""


class Dock(Spec):
    north_m: _Place | None = None
    """From home. Left out, this and `east_m` are the mission's last landing's."""
    east_m: _Place | None = None
    heading_deg: Annotated[float, Field(ge=-360, le=360)] | None = None
    """Left out, home's."""
    length_m: _Side = 1.2
    width_m: _Side = 1.2
    height_m: Annotated[float, Field(ge=0, le=100)] = 0.5
    gps_error_m: Annotated[float, Field(ge=0, le=20)] = 0.0
    """The standard deviation, north and east, of a GPS offset that lasts the whole flight."""
    window: Window = Field(default_factory=Window)
    beacon: BeaconSpec | None = None

    def placed(self, landing_m: tuple[float, float], home: Home) -> Self:
        usual = {"north_m": landing_m[0], "east_m": landing_m[1], "heading_deg": home.heading_deg}
        return self.model_copy(update={k: v for k, v in usual.items() if getattr(self, k) is None})

    @property
    def spot_m(self) -> complex:
        return complex(self.north_m or 0.0, self.east_m or 0.0)

    def from_centre_m(self, spot_m: complex) -> complex:
        """Ahead is real, and to the right imaginary."""
        return (spot_m - self.spot_m) * rect(1, -radians(self.heading_deg or 0.0))

    def covers(self, spot_m: complex) -> bool:
        off_m = self.from_centre_m(spot_m)
        return abs(off_m.real) < self.length_m / 2 and abs(off_m.imag) < self.width_m / 2

    def core_keys(self) -> dict[str, Any]:
        """As `plugin/airpath/platform.h` reads them."""
        return {"dock": self.model_dump(exclude={"gps_error_m", "window", "beacon"})}

    def centre_ned_m(self, site: Site, parked_height_m: float) -> Vec3:
        """Of its top. An aircraft that starts on the dock has its home up there."""
        top_m = 0.0 if self.covers(0j) else site.ground_m(self.spot_m) + self.height_m
        return (self.spot_m.real, self.spot_m.imag, parked_height_m - top_m)

    def params(self, home: Home, seed: int) -> dict[str, float]:
        lag = {"PLND_LAG": min(max(self.beacon.delay_s, 0.02), 0.25)} if self.beacon else {}
        return lag | (self._gps_params(home, seed) if self.gps_error_m else {})

    def _gps_params(self, home: Home, seed: int) -> dict[str, float]:
        """SITL's GPS has no error of its own in position, and so would never need a beacon."""
        random = stream(seed, "dock.gps")
        lat_deg, lon_deg = home.to_lat_lon(*(self.gps_error_m * random.normal() for _ in "ne"))
        offsets = {"X": lat_deg - home.lat_deg, "Y": wrap_deg(lon_deg - home.lon_deg)}
        return {f"{stem}_{axis}": deg for stem in _GPS_OFFSETS for axis, deg in offsets.items()}


class DockWatch:
    """The window is judged at the first touch of the last landing."""

    def __init__(self, dock: Dock, model: Model) -> None:
        self._dock, self._model = dock, model
        self._is_clear = False
        self._touch: Truth | None = None
        self._now: Truth | None = None
        self._sink_m_s = 0.0

    def add(self, truth: Truth, phase: Phase) -> None:
        last, self._now = self._now, truth
        if phase != "ground":
            above_m = truth.height_m - self._touch.height_m if self._touch else truth.height_agl_m
            if above_m > _CLEAR_M:
                self._is_clear, self._touch = True, None
        elif self._is_clear and last:
            self._is_clear, self._touch, self._sink_m_s = False, truth, last.v_down_m_s

    def metrics(self) -> dict[str, float]:
        return self._errors() | {"dock_captured": float(not any(self._misses()))}

    def verdicts(self, flown: Summary) -> list[Verdict]:
        misses = [*self._misses()]
        said = f"missed: {'; '.join(misses)}" if misses else "captured"
        return [Verdict("dock", "captured", said, not misses), *self._window()]

    def _errors(self) -> dict[str, float]:
        if not (touch := self._touch):
            return {}
        off_m = self._dock.from_centre_m(complex(touch.north_m, touch.east_m))
        north, east = (self._in_hover_axes(touch, axis)[0] for axis in ((1, 0, 0), (0, 1, 0)))
        turned_deg = degrees(atan2(east, north)) - (self._dock.heading_deg or 0.0)
        return {
            "dock_error_m": abs(off_m),
            "dock_along_m": off_m.real,
            "dock_across_m": off_m.imag,
            "dock_heading_error_deg": wrap_deg(turned_deg),
        }

    def _in_hover_axes(self, truth: Truth, ned: tuple[int, int, int]) -> tuple[float, ...]:
        return self._model.in_hover_axes(in_body_axes(truth, ned))

    def _window(self) -> list[Verdict]:
        errors, window = self._errors(), self._dock.window
        turn = Bounds(min=-window.heading_deg, max=window.heading_deg)
        return [
            Bounds(max=window.position_m).verdict("dock_error_m", errors.get("dock_error_m")),
            turn.verdict("dock_heading_error_deg", errors.get("dock_heading_error_deg")),
            Bounds(max=window.sink_m_s).verdict(
                "dock_sink_m_s", self._sink_m_s if errors else None
            ),
        ]

    def _misses(self) -> Iterator[str]:
        touch, now, window = self._touch, self._now, self._dock.window
        if not (touch and now):
            yield "it did not land"
            return
        errors = self._errors()
        for value, limit, words in (
            (errors["dock_error_m"], window.position_m, "{:.2f} m outside the window"),
            (
                abs(errors["dock_heading_error_deg"]),
                window.heading_deg,
                "turned {:.0f} deg too far",
            ),
            (self._sink_m_s, window.sink_m_s, "sinking {:.2f} m/s too fast"),
        ):
            if value > limit:
                yield words.format(value - limit)
        if not self._dock.covers(complex(touch.north_m, touch.east_m)):
            yield "it came down beside the platform"
        elif not self._stands(touch, now):
            yield "it did not stay on the platform"

    def _stands(self, touch: Truth, now: Truth) -> bool:
        return (
            bool(now.on_ground)
            and self._dock.covers(complex(now.north_m, now.east_m))
            and abs(now.height_m - touch.height_m) < _STANDING_M
            and self._in_hover_axes(now, (0, 0, 1))[2] > _LEVEL
        )
