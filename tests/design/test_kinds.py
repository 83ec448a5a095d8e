"""Tilt-rotors, tailsitters and gliders, from `aircraft new` to their predictions."""

from math import atan, cos, degrees, radians, sin

import numpy as np
import pytest

import airpath
from airpath.aircraft import load_aircraft, resolve
from airpath.core.actuators import Channel
from airpath.core.errors import InputError
from airpath.design import new_aircraft, show_aircraft
from airpath.flight.backends.core import failure_keys
from airpath.flight.failures import Failure
from airpath.params import default_wiring_params, read_params, wire
from airpath.physics.forces import Inputs, State, forces
from airpath.physics.keys import model_keys
from airpath.predict import trim
from airpath.predict.assess import _yaw_warnings
from airpath.predict.corridor import corridor
from airpath.predict.mission import plan_mission
from airpath.predict.steady import predict_trim
from flight import made_up

FILE = """Q_ENABLE 1
Q_FRAME_CLASS 1
Q_FRAME_TYPE 3
Q_TILT_MASK 5
Q_TILT_TYPE 2
Q_TILT_YAW_ANGLE 20
SERVO3_FUNCTION 76
SERVO3_REVERSED 1
SERVO4_FUNCTION 75
SERVO9_FUNCTION 3
Q_A_RAT_RLL_P 0.99
"""


@pytest.fixture(scope="module")
def tilt_tri():
    return resolve(load_aircraft("tilt-tri"))


@pytest.fixture(scope="module")
def glider(tmp_path_factory):
    figures = {"mass": 1.5, "span": 2.4, "rotors": 0, "motors": 0, "flaps": "flaperons"}
    return new_aircraft(tmp_path_factory.mktemp("glider") / "glider", figures)[0]


def test_a_parameter_file_gives_the_layout_and_wiring_but_not_the_gains(tmp_path, write):
    figures = {"mass": 4, "span": 1.8, "params": write("mine.param", FILE)}
    path, params_path = new_aircraft(tmp_path / "new", figures)
    model, params = resolve(load_aircraft(path)), read_params(params_path)
    channels = wire(read_params(figures["params"]), model.actuators()).channels
    assert [surface.name for surface in model.surfaces] == ["aileron", "elevator", "flap"]
    assert (channels["tilt_right"].number, params["SERVO3_REVERSED"]) == (3, 1)
    front_right = model.rotors[model.tilts[1].rotors[0]]
    assert front_right.clockwise and min(front_right.position_m[:2]) > 0
    assert params["Q_A_RAT_RLL_P"] < 0.5
    flap = model_keys(model, wire(params, model.actuators()))["surfaces"][2]
    assert (flap["servo"]["neutral_us"], 800 * flap["rad_per_us"]) == pytest.approx(
        (1100, radians(35))
    )


@pytest.mark.parametrize(("frame", "reverses"), [(None, False), ("x", True)])
def test_a_quad_with_one_tilt_servo_keeps_its_yaw_control_or_is_warned(tmp_path, frame, reverses):
    figures = {"mass": 3, "span": 1.5, "vtol": "tilt-quad", "tilt": "continuous", "frame": frame}
    model = resolve(load_aircraft(new_aircraft(tmp_path / "quad", figures)[0]))
    duties = np.array([0.5 if rotor.clockwise else 0.6 for rotor in model.rotors])
    upright, tilted = (
        forces(model, State(), Inputs(None, duties, tilts_rad=[radians(deg)])).moment_n_m[2]
        for deg in (0, 45)
    )
    assert upright > 0 and (tilted < 0) == reverses
    assert any(_yaw_warnings(model)) == reverses


def test_a_tailsitter_hovers_on_its_thrust_and_its_corridor_joins_hover_to_cruise(tmp_path):
    found = show_aircraft("tailsitter", report=tmp_path / "page.html")
    assert found.warnings == []
    assert found.corridor[0][:2] == (90, 0)
    assert found.corridor[-1].slowest_m_s < 16 < found.corridor[-1].fastest_m_s
    assert "Transition corridor" in (tmp_path / "page.html").read_text()


def test_the_corridor_of_a_tilt_tri_starts_where_its_lean_runs_out(tilt_tri):
    """At rest the thrust must be vertical: the front pair's tilt, shared with the rear rotor."""
    stall = trim.stall(tilt_tri)
    for row in corridor(tilt_tri):
        tilt = radians(row.angle_deg)
        lean_rad = atan(2 / 3 * sin(tilt) / max(cos(tilt), 1e-9))
        assert (row.slowest_m_s == 0) == (lean_rad < stall.alpha_rad)
    assert row.slowest_m_s == pytest.approx(stall.eas_m_s, rel=0.15)


def test_a_tilt_tri_cruises_on_its_front_rotors_alone(tilt_tri):
    steady = trim.cruise(tilt_tri, 18)
    alpha = radians(steady.alpha_deg)
    duties = [steady.throttle, steady.throttle, 0]
    inputs = Inputs([0, radians(steady.elevon_deg), 0], duties, tilts_rad=[np.pi / 2] * 2)
    found = forces(tilt_tri, State((18 * cos(alpha), 0, 18 * sin(alpha))), inputs)
    assert found.force_n / tilt_tri.weight_n == pytest.approx(
        [sin(alpha), 0, -cos(alpha)], abs=1e-5
    )


def test_a_tailsitter_with_no_surfaces_trims_by_its_motors(tmp_path, write):
    file = write(
        "k.parm",
        "Q_TAILSIT_ENABLE 2\n" + "".join(f"SERVO{n}_FUNCTION {32 + n}\n" for n in (1, 2, 3, 4)),
    )
    path, params = new_aircraft(tmp_path / "new", {"mass": 2, "span": 1.2, "params": file})
    steady = predict_trim(str(path), 22).cruise
    assert (steady.elevon_deg, read_params(params)["Q_TAILSIT_ENABLE"]) == (None, 2)
    assert 0.3 < steady.throttle < 0.8


def test_a_glider_sinks_as_its_polar_says(glider):
    wing, predicted = load_aircraft(glider).wing, predict_trim(str(glider), 10)
    cl = 1.5 * 9.80665 / (0.5 * 1.225 * 100 * wing.area_m2)
    cd = wing.cd0 + cl**2 / (np.pi * wing.oswald * wing.span_m**2 / wing.area_m2)
    assert predicted.glide_sink_m_s == pytest.approx(10 * cd / cl, rel=0.01)
    assert predicted.cruise.alpha_deg - predicted.cruise.pitch_deg == pytest.approx(
        degrees(atan(cd / cl)), rel=0.01
    )


def test_flaperons_lift_when_they_droop_and_roll_as_an_aileron(glider):
    spec = load_aircraft(glider)
    angles = [[0, 0, 0, 0], [0.2, -0.2, 0, 0], [0.2, 0.2, 0, 0]]
    found = forces(resolve(spec), State((10, 0, 0)), Inputs(angles))
    qs_n = 0.5 * 1.225 * 100 * spec.wing.area_m2
    drooped, rolling = (found.force_n[1:] - found.force_n[0]) / qs_n
    assert drooped == pytest.approx([-0.04 * spec.flaps.cd_flap, 0, -0.2 * spec.flaps.cl_flap])
    assert rolling[2] == pytest.approx(0, abs=1e-12)
    roll = found.moment_n_m[:, 0] / (qs_n * spec.wing.span_m)
    assert roll == pytest.approx([0, 0, 0.2 * spec.controls.roll_aileron])


def test_a_tilt_servo_can_jam_within_its_travel(tilt_tri):
    def keys(kind="servo_stuck", **settings):
        return failure_keys(Failure(kind=kind, **settings), tilt_tri)

    assert keys(target="tilt_right", angle_deg=90) == {
        "tilt_stuck": {"parts": [1], "angle_rad": np.pi / 2}
    }
    with pytest.raises(InputError, match="travel is -15 to 90 deg"):
        keys(target="tilt_left", angle_deg=-30)
    with pytest.raises(InputError, match="no pusher to fail; fail a rotor instead"):
        keys("pusher")


def test_the_built_in_pilot_refuses_them_by_name(tmp_path):
    with pytest.raises(InputError, match="a tailsitter needs ArduPilot"):
        airpath.fly(aircraft="tailsitter", autopilot="builtin", out=tmp_path / "run")


def test_q_trim_pitch_leans_the_rotors_so_that_it_hovers_nose_up(tmp_path, write):
    figures = {"mass": 4, "span": 1.8, "params": write("mine.param", FILE + "Q_TRIM_PITCH 9\n")}
    path, params = new_aircraft(tmp_path / "new", figures)
    model, duties = resolve(load_aircraft(path)), [0.6] * 4
    x_n, _, z_n = forces(model, State(), Inputs(duties=duties)).force_n
    assert degrees(atan(x_n / -z_n)) == pytest.approx(read_params(params)["Q_TRIM_PITCH"]) == 9
    cruising = Inputs(duties=[0.6, 0, 0.6, 0], tilts_rad=trim.cruise_tilts(model))
    assert forces(model, State(), cruising).force_n[2] == pytest.approx(0, abs=1e-9)
    assert np.ptp([model.in_hover_axes(foot)[2] for foot in model.gear.feet_m]) < 0.002
    assert default_wiring_params(model.actuators())["Q_TILT_YAW_ANGLE"] == pytest.approx(20)


def test_a_binary_servo_runs_to_one_end_or_the_other(tmp_path):
    figures = {"mass": 2, "span": 1.3, "vtol": "tilt-tri", "tilt": "binary"}
    path, params = new_aircraft(tmp_path / "new", figures)
    table = resolve(load_aircraft(path)).tilts[1].pulse_to_rad(Channel(1, 1000, 2000))
    assert [table.at(1450), table.at(1550)] == pytest.approx([0, np.pi / 2])
    assert {"Q_TILT_TYPE": 1, "Q_TILT_RATE_DN": 30}.items() <= read_params(params).items()


def test_show_warns_of_a_tilt_too_small_to_finish_the_transition(write):
    warnings = show_aircraft("tilt-tri", [write("low.parm", "Q_TILT_MAX 20")]).warnings
    assert ["never reach AIRSPEED_MIN" in warning for warning in warnings] == [True]


def hop(*items):
    return made_up.mission(*(made_up.item(*item) for item in items))


def test_a_tailsitters_landing_starts_from_the_top_of_its_pull_up():
    route = hop(("NAV_VTOL_TAKEOFF", None, 25), ("NAV_WAYPOINT", 600, 25), ("NAV_VTOL_LAND", 900))
    landings = [plan_mission(route, load_aircraft(n)).legs[-1] for n in ("tailsitter", "tilt-tri")]
    speed_height_m = 15**2 / (2 * 9.8)
    assert 1 < (landings[0].time_s - landings[1].time_s) * 1.5 / speed_height_m < 2


@pytest.mark.parametrize(("distance_m", "too_far"), [(1500, False), (4000, True)])
def test_a_gliders_mission_must_lie_within_its_glide(glider, distance_m, too_far):
    route = hop(("NAV_TAKEOFF", None, 100), ("NAV_WAYPOINT", distance_m, 100))
    warnings = plan_mission(route, load_aircraft(glider)).warnings
    assert any("cannot glide as far as item 2" in warning for warning in warnings) == too_far
