"""The core over made-up terrain: feet, crashes, wind and rangefinders against closed forms."""

import json
from math import atan, cos, degrees, exp, pi, radians, sin

import numpy as np
import pytest

from airpath.aircraft import load_aircraft, resolve
from airpath.core.frames import ZERO
from airpath.params import default_wiring_params, wire
from airpath.params.layers import Layers
from airpath.params.rangefinders import rangefinder_keys
from airpath.params.renamed import with_later_names
from airpath.physics import Physics
from airpath.physics.airframe import Airframe
from airpath.physics.keys import model_keys
from airpath.physics.truth import NO_GROUND, TruthReader
from airpath.wind import WindSpec
from terrain.hills import HOME, ground

MODEL = resolve(load_aircraft())
WIRING = wire(default_wiring_params(MODEL.actuators()), MODEL.actuators())
IDLE = [0] * 16
SLOPE = ground(lambda north, east: 0.2 * north - 0.1 * east)
LIDAR = {
    "RNGFND1_TYPE": 100,
    "RNGFND1_MAX_CM": 6000,
    "RNGFND1_GNDCLEAR": 100 * MODEL.parked_height_m,
}


class Core:
    """The core's own rigid body, which can be put anywhere."""

    def __init__(self, terrain=None, wind=None, params=None, seed=0):
        keys = model_keys(MODEL, WIRING) | (wind or WindSpec()).core_keys(0)
        keys["rangefinders"] = rangefinder_keys(params or {}, MODEL.parked_height_m, seed)
        self.airframe = Airframe(keys | (terrain.core_keys() if terrain else {}), 625)
        self.reader = TruthReader(MODEL, WIRING, self.airframe.channel_names)

    def at(self, north_m, east_m, height_m, attitude_deg=ZERO, velocity_ned_m_s=ZERO):
        place = (north_m, east_m, -height_m, *map(radians, attitude_deg), *velocity_ned_m_s)
        self.airframe.set_body(*ZERO, *ZERO, *place, 1)
        self.airframe.place()
        return self.after(0)

    def after(self, seconds):
        for _ in range(round(625 * seconds)):
            self.airframe.fly()
        return self.reader(self.reader.named(self.airframe.channels()))

    def range_m(self, *place):
        return self.at(*place).parts["rangefinder_1.distance_m"]


def test_the_ground_is_the_terrain_but_for_a_level_pad_at_home():
    north_m, east_m = np.array([3, 20, -700, 1400, 1600]), np.array([0, 0, 333, -1234, 0])
    expected_m = [0, 4, -173.3, 403.4, np.nan]
    assert SLOPE.heights_m(north_m, east_m) == pytest.approx(expected_m, abs=0.02, nan_ok=True)
    assert Core(SLOPE).at(100, 50, 40).height_agl_m == pytest.approx(25, abs=0.02)


def test_it_stands_on_a_slope_at_the_slopes_angle():
    core = Core(SLOPE)
    core.at(200, 0, 40.1)
    rest = core.after(3)
    assert rest.on_ground and not core.reader.crash
    assert rest.height_m == pytest.approx(40, abs=0.05)
    assert rest.pitch_deg == pytest.approx(degrees(atan(0.2)), abs=0.7)
    assert np.hypot(rest.v_north_m_s, rest.v_east_m_s) < 0.01


def test_level_flight_into_a_hill_is_a_crash_on_both_bodies():
    wall = ground(lambda north, _: np.maximum(north - 20, 0))
    core = Core(wall)
    core.at(0, 0, 10, velocity_ned_m_s=(25, 0, 0))
    physics = Physics(MODEL, WIRING, HOME, surroundings=wall.core_keys())
    physics.place(10, velocity_body_m_s=(25, 0, 0))
    while not physics.crash:
        physics.step(IDLE)
        hit = physics.truth()
    while not core.reader.crash:
        own = core.after(0.008)
    for truth, crash in ((hit, physics.crash), (own, core.reader.crash)):
        assert crash.startswith("hit the ground") and truth.height_m > 2
        assert truth.north_m - 20 == pytest.approx(truth.height_m, abs=1)


@pytest.mark.parametrize("north_m", [500, 1501])
def test_a_hole_or_the_edge_ends_the_flight(north_m):
    core = Core(ground(lambda north, _: np.where(abs(north - 500) < 20, np.nan, 0)))
    core.at(460, 0, 50)
    assert not core.reader.crash
    core.at(north_m, 0, 50)
    assert core.reader.crash == NO_GROUND


@pytest.mark.parametrize("height_agl_m", [5, 50, 150, 300])
def test_wind_over_ridges_is_that_of_potential_flow(height_agl_m):
    """Over h = a sin(k x) a wind U rises at U a k cos(k x) exp(-k z)."""
    number, wind = 2 * pi / 1000, WindSpec(speed_m_s=8, from_deg=180)
    core = Core(ground(lambda north, _: 20 * np.sin(number * north), 20, 5000), wind)
    for north_m in (500, 750, 1000):
        truth = core.at(north_m, 0, height_agl_m + 20 * sin(number * north_m))
        most_m_s = truth.wind_north_m_s * 20 * number
        rising = cos(number * north_m) * exp(-number * height_agl_m)
        assert -truth.wind_down_m_s / most_m_s == pytest.approx(rising, abs=0.05)
        # The shear goes by the height above the ground.
        level_m_s = wind.mean_ned_m_s(height_agl_m + MODEL.parked_height_m)[0]
        assert truth.wind_north_m_s == pytest.approx(level_m_s, rel=0.01)


def test_a_rangefinder_measures_along_its_beam():
    exact = LIDAR | {"SIM_SONAR_RND": 0}
    level, hill = Core(params=exact), Core(SLOPE, params=exact)
    leg_m = MODEL.parked_height_m
    assert level.range_m(0, 0, 0) == pytest.approx(leg_m, rel=0.01)
    slant_m = (20 + leg_m) / (cos(radians(30)) * cos(radians(10)))
    assert level.range_m(0, 0, 20, (30, 10, 70)) == pytest.approx(slant_m, rel=0.01)
    # Nose up, the beam points forward, at ground that rises to meet it.
    slant_m = (20 + leg_m) / (cos(radians(25)) + 0.2 * sin(radians(25)))
    assert hill.range_m(100, 0, 40, (0, 25, 0)) == pytest.approx(slant_m, rel=0.01)
    assert level.range_m(0, 0, 70) == level.range_m(0, 0, 5, (170, 0, 0)) == 61
    ahead = Core(SLOPE, params=exact | {"RNGFND1_ORIENT": 0})
    assert ahead.range_m(100, 0, 30) == pytest.approx((10 + leg_m) / 0.2, rel=0.01)


def test_a_rangefinders_noise_is_seeded_and_grows_with_the_distance():
    def readings_m(seed):
        core = Core(params=LIDAR, seed=seed)
        return [core.range_m(0, 0, 40) for _ in range(400)]

    first = readings_m(1)
    assert first == readings_m(1) != readings_m(2)
    assert np.std(first) == pytest.approx(0.02 + 0.002 * 40, rel=0.12)


def test_the_json_link_carries_each_rangefinder_under_its_own_number():
    core = Core(params={"RNGFND2_TYPE": 100, "RNGFND2_GNDCLEAR": 30})
    core.at(0, 0, 2)
    length = core.airframe.sense()
    reply = json.loads(bytes(core.airframe.reply[:length]))
    assert "rng_1" not in reply and reply["rng_2"] == pytest.approx(2.3, abs=0.1)


@pytest.mark.parametrize(
    "asked",
    [
        {"RNGFND_TYPE": 8, "RNGFND_MAX_CM": 4000},
        {"RNGFND1_TYPE": 24, "RNGFND1_MAX_CM": 4000, "RNGFND1_PIN": 5, "RNGFND2_MAX_CM": 700},
        {"RNGFND1_TYPE": 24, "RNGFND1_MAX": 40},
    ],
)
def test_any_releases_rangefinder_becomes_a_simulated_one(asked):
    layers = Layers()
    layers.add_file(asked | {"RNGFND_LANDING": 1})
    assert with_later_names(layers.kept()) == {
        "RNGFND1_TYPE": 100,
        "RNGFND_LANDING": 1,
        "RNGFND1_MAX_CM": 4000,
        "RNGFND1_MAX": 40,
    }


def test_terrain_parameters_carry_over_only_with_a_terrain():
    level, hilly = Layers(), Layers(equipment=["terrain"])
    for layers in (level, hilly):
        layers.add_file({"TERRAIN_FOLLOW": 1, "TERRAIN_SPACING": 30, "TERRAIN_OPTIONS": 2})
    assert not level.kept() and "--terrain" in level.notices()[0]
    assert hilly.kept() == {"TERRAIN_ENABLE": 1, "TERRAIN_FOLLOW": 1, "TERRAIN_SPACING": 30}
    assert not hilly.notices()
