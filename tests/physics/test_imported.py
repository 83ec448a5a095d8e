"""A user's JSBSim model in flight, against what its own numbers give."""

from math import degrees, pi, radians

import pytest

from airpath import Flight, InputError, check, fly, load_scenario
from airpath.aircraft import load_aircraft
from airpath.core.units import GRAVITY_M_S2
from airpath.flight.setup import Setup
from physics import own_model
from physics.own_model import MASS_KG, ROLL_DAMPING, ROLL_POWER, SPAN_M, run, set_up, write

PUSHER = """
[pusher]
model = "table"
table = { propeller = "10x7", kv_rpm_v = 640, resistance_ohm = 0.08, idle_current_a = 1 }
[battery]
cells = 6
capacity_ah = 5
resistance_ohm = 0
"""


@pytest.fixture(scope="module")
def aircraft(tmp_path_factory):
    return write(tmp_path_factory.mktemp("own"))


@pytest.fixture(scope="module")
def setup(aircraft):
    return set_up(aircraft)


def test_its_mass_stall_and_stance_are_measured(setup):
    model = setup.model
    assert model.mass_kg == pytest.approx(MASS_KG, rel=1e-4)
    assert model.stall_alpha_rad == pytest.approx(own_model.STALL_RAD, abs=radians(0.25))
    assert model.parked_height_m == pytest.approx(0.2 - MASS_KG * GRAVITY_M_S2 / 6000, abs=1e-4)
    assert [name for name, _ in model.strike_points] == ["RIGHT_TIP"] and not setup.warnings


def test_gear_that_is_too_stiff_for_a_frame_still_parks_quietly(tmp_path):
    stiff = set_up(write(tmp_path, change=lambda _, text: text.replace(">120<", ">1500<")))
    physics = stiff.new_physics()
    assert stiff.model.least_rate_hz > 625 and run(physics, 0.4).on_ground
    for _ in range(4):
        assert physics.step([0] * 16)[4:7] == pytest.approx((0, 0, -GRAVITY_M_S2), abs=0.02)


def test_aileron_gives_the_steady_roll_rate(setup):
    physics = setup.new_physics()
    physics.place(300, velocity_body_m_s=(25, 0, 0))
    truth = run(physics, 0.4, aileron=1600)
    expected = ROLL_POWER * 0.2 / -ROLL_DAMPING * 2 * truth.tas_m_s / SPAN_M
    assert radians(truth.p_deg_s) == pytest.approx(expected, rel=0.02)


def test_the_air_is_airpaths_and_a_gust_across_the_span_rolls_it(aircraft):
    physics = set_up(aircraft, wind="5@0", turbulence="moderate").new_physics()
    physics.place(30, velocity_body_m_s=(15, 0, 0))
    truth, fdm = run(physics, 0.6), physics.body._fdm
    assert truth.tas_m_s == pytest.approx(fdm["velocities/vt-fps"] * 0.3048, abs=0.1)
    assert truth.tas_m_s - truth.v_north_m_s > 3
    # Nothing else can roll this model. Air that sinks on the right takes that wing down.
    fdm["airpath/gust-left-w-fps"], fdm["airpath/gust-right-w-fps"] = -1.0, 1.0
    for _ in range(300):
        fdm.run()
    across_m = 2 * physics.model.wing.halves[1].y_m
    assert fdm["velocities/p-rad_sec"] == pytest.approx(2 * 0.3048 / across_m, rel=0.03)


def test_its_own_motor_gives_its_static_thrust_and_can_fail(setup):
    physics = setup.new_physics()
    physics.body._fdm["forces/hold-down"] = 1
    rev_s = (own_model.POWER_W / (0.05 * 1.225 * 0.3**5)) ** (1 / 3)
    thrust_n = 0.1 * 1.225 * rev_s**2 * 0.3**4
    assert run(physics, 3, throttle=2000).pusher_thrust_n == pytest.approx(thrust_n, rel=0.02)
    physics.obey({"failure": {"unpowered": {"parts": [0]}}})
    assert run(physics, 2, throttle=2000).pusher_thrust_n < thrust_n / 4


def test_airpaths_motor_rolls_it_on_its_wheels_and_the_brakes_stop_it(tmp_path):
    physics = set_up(write(tmp_path, PUSHER)).new_physics()
    weight_n, rolling = MASS_KG * GRAVITY_M_S2, own_model.ROLLING_FRICTION
    truth = run(physics, 0.6, throttle=2000)
    expected = (truth.pusher_thrust_n - rolling * weight_n) / MASS_KG
    assert physics.sensors[4] == pytest.approx(expected, rel=0.03)
    assert truth.current_a > 25 and truth.charge < 1
    assert run(physics, 0.48).v_north_m_s > 0.5
    assert physics.sensors[4] == pytest.approx(-(rolling + 0.2 * 0.75) * GRAVITY_M_S2, rel=0.1)


@pytest.mark.parametrize(
    ("sink_m_s", "roll_deg", "crash"),
    [(0.5, 0, None), (4.5, 0, "hit the ground sinking at"), (1, 16, "with RIGHT_TIP")],
)
def test_only_a_hard_landing_or_a_strike_is_a_crash(setup, sink_m_s, roll_deg, crash):
    physics = setup.new_physics()
    physics.place(0.1, (radians(roll_deg), 0, 0), (7.5, 0, sink_m_s))
    assert run(physics, 1.2).on_ground
    assert crash in physics.crash if crash else physics.crash is None


def test_outputs_may_be_scaled_summed_and_found_backwards(tmp_path):
    toml = """[jsbsim.outputs]
    elevon_left = ["-fcs/aileron-cmd-norm", { property = "fcs/elevator-cmd-norm", scale = -0.5 }]
    elevon_right = ["fcs/aileron-cmd-norm", { property = "fcs/elevator-cmd-norm", scale = 0.25 }]
    """
    setup = set_up(write(tmp_path, toml))
    assert len(setup.warnings) == 1 and "elevon_right seems to pitch" in setup.warnings[0]
    truth = run(setup.new_physics(), 0.4, 2000, 1750)
    assert truth.elevon_deg == pytest.approx(degrees(0.3 * (0.5 - 0.25 * 0.5)), rel=0.01)


@pytest.mark.parametrize(
    ("toml", "said"),
    [
        ('outputs.aileron = "fcs/aileron-cmd-nrom"', "did you mean fcs/aileron-cmd-norm"),
        ('outputs.aileron = "aero/alpha-rad"', "read-only"),
        ('outputs.alieron = "fcs/aileron-cmd-norm"', "did you mean aileron"),
        ('outputs.aileron = "a</output>"', "outputs.aileron"),
        ('set."fcs/flaps" = 1', "jsbsim.set: fcs/flaps is not a property"),
        ('outputs.throttle = "fcs/throttle-cmd-norm"' + PUSHER, "already drives"),
        ("[mass]\nmass_kg = 3", r"\[mass\] comes from the JSBSim model"),
    ],
)
def test_a_bad_aircraft_file_is_refused_with_its_cause(tmp_path, toml, said):
    with pytest.raises(InputError, match=said):
        set_up(write(tmp_path, toml))


def test_what_needs_airpaths_own_model_is_refused_by_name(aircraft, tmp_path):
    name, out = str(aircraft), tmp_path / "run"
    for said, ask in {
        "mine names a JSBSim model, and this command": lambda: load_aircraft(name),
        "the trim check": lambda: check(name, out=out),
        "native physics": lambda: Flight(aircraft=name, physics="native"),
        "a cg failure": lambda: Flight(aircraft=name, failures=[{"kind": "cg", "cg_aft_m": 0.1}]),
        "a JSBSim model needs ArduPilot": lambda: fly(aircraft=name, autopilot="builtin", out=out),
    }.items():
        with pytest.raises(InputError, match=said):
            ask()
    assert not out.exists()


def test_a_lift_motor_of_its_own_goes_by_ardupilots_number(tmp_path):
    toml = 'outputs.motor_3 = "fcs/throttle-cmd-norm"\n[autopilot.set]\nQ_ENABLE = 1'
    toml += "\nSERVO7_FUNCTION = 35"
    setup = set_up(write(tmp_path, toml))
    physics = setup.new_physics()
    for _ in range(10):  # Past the delay of a command.
        physics.step([1000] * 6 + [1600] + [1000] * 9)
    assert setup.model.lift and physics.body._fdm["fcs/throttle-cmd-norm"] == pytest.approx(0.6)


def test_a_model_with_no_propulsion_stands_and_gives_its_truth(tmp_path):
    aircraft = write(
        tmp_path, change=lambda _, text: text.replace('<propulsion file="power"/>', "")
    )
    truth = run(set_up(aircraft).new_physics(), 0.04)
    assert truth.on_ground and truth.pusher_thrust_n == 0


def test_a_steering_servo_is_centred_and_counts_as_simulated(tmp_path):
    toml = 'outputs.steering = "fcs/steer-cmd-norm"\n[autopilot.set]\nSERVO1_FUNCTION = 26'
    setup = set_up(write(tmp_path, toml))
    run(physics := setup.new_physics(), 0.4, 1250)
    assert physics.body._fdm["fcs/steer-cmd-norm"] == pytest.approx(-0.5, abs=0.01)
    assert not setup.warnings


def test_the_cub_idles_on_its_brakes_and_burns_fuel():
    setup = Setup.of(load_scenario("runway"))
    physics = setup.new_physics()
    first, idling = physics.truth(), run(physics, 1)
    assert idling.pusher_thrust_n > 50 and abs(idling.north_m) < 0.05
    assert idling.parts["fuel.mass_kg"] < first.parts["fuel.mass_kg"]
    assert radians(idling.pitch_deg) == pytest.approx(pi / 15, abs=0.02), "on its tail wheel"
