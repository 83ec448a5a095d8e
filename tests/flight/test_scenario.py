import pytest
from hypothesis import given
from hypothesis import strategies as st

from airpath import InputError, SetupError, load_scenario
from airpath.ardupilot.firmware import find_binary
from airpath.core.assets import locate
from airpath.flight.failures import parse_condition
from airpath.flight.setup import Setup
from airpath.run.truth import Truth


def write(tmp_path, text, name="s.toml"):
    (tmp_path / name).write_text(text)
    return tmp_path / name


def test_files_are_found_beside_the_scenario_and_options_lie_on_top(tmp_path):
    first, second = (
        write(tmp_path, "WP_RADIUS 11", "a.parm"),
        write(tmp_path, "WP_RADIUS 12", "b.parm"),
    )
    path = write(
        tmp_path, 'params = ["a.parm"]\nseed = 4\nset.A = 1\n[wind]\nspeed_m_s = 2\nup_m_s = 1'
    )
    scenario = load_scenario(path, wind="5@90", turbulence="light", params=[second], set={"b": 2})
    assert scenario.params == (str(first), str(second))
    assert (scenario.seed, scenario.set) == (4, {"A": 1, "B": 2})
    wind = scenario.wind
    assert (wind.speed_m_s, wind.from_deg, wind.up_m_s, wind.turbulence.severity) == (
        5,
        90,
        1,
        "light",
    )
    assert Setup.of(scenario).params["WP_RADIUS"] == 12


def test_a_file_saved_on_windows_reads_the_same(tmp_path):
    text = "seed = 3\n[wind]\nspeed_m_s = 2\n"
    (tmp_path / "w.toml").write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert load_scenario(tmp_path / "w.toml") == load_scenario(write(tmp_path, text))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\nsed = 1", "line 2: sed: unknown key; did you mean seed"),
        ("[wind]\n\nspeed_m_s = nan", "line 3: wind.speed_m_s"),
        ("format = 2", "upgrade Airpath"),
        ("seed = = 1", "not valid TOML"),
        ("a = " + "[" * 5000 + "]" * 5000, "nested deeper"),
        ("# " + "x" * 2**20, "larger than the limit"),
        ('mission = "nowhere.txt"', "nowhere.txt: no such file"),
        ("home = [95, 0, 0]", "latitude 95"),
        ("rate_hz = 700", "one of 625"),
        ("requirements.landing_eror_m.max = 1", "did you mean landing_error_m"),
        ('[[failures]]\nkind = "rotor"', "needs target"),
        ('[[failures]]\nkind = "rotor"\ntarget = "motor_9"', "motor_1, motor_2"),
        ('[[failures]]\nkind = "pusher"\nwhen = "__import__(1) > 2"', "not a comparison"),
        ('changes = {"wing.cdo" = 1}', "did you mean cd0"),
        ("set.SERVO1_REVERSED = 0", "SERVO1_REVERSED"),
        ("set.SIM_ARSPD_CP = 4", "0 to 3"),
    ],
    ids=lambda value: value[:24],
)
def test_what_is_wrong_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        Setup.of(load_scenario(write(tmp_path, text)))


@given(st.text("height_m<>= and-.0123\n", max_size=30))
def test_a_condition_is_understood_or_refused(text):
    try:
        test = parse_condition(text)
    except InputError:
        return
    assert test(Truth._make([1.0] * len(Truth._fields))) in (True, False)


@pytest.mark.parametrize(
    ("name", "trim_us"), [("terrahawk-c24b-w78", 1403), ("terrahawk-keel", 1390)]
)
def test_servo_trims_come_from_each_aircrafts_predicted_cruise(name, trim_us):
    params = Setup.of(load_scenario(aircraft=name)).params
    assert params["SERVO1_TRIM"] == params["SERVO2_TRIM"] == pytest.approx(trim_us, abs=3)
    assert Setup.of(load_scenario(set={"SERVO1_TRIM": 1500})).params["SERVO1_TRIM"] == 1500


def test_hardware_parameters_are_set_aside_and_arming_checks_stay_on(tmp_path):
    setup = Setup.of(
        load_scenario(params=[write(tmp_path, "ARMING_CHECK,0\nCOMPASS_DEV_ID,5", "p.param")])
    )
    assert setup.set_aside.keys() == {"ARMING_CHECK", "COMPASS_DEV_ID"}
    assert not setup.set_aside.keys() & setup.params.keys()


def test_a_fast_loop_raises_the_frame_rate():
    assert Setup.of(load_scenario(set={"SCHED_LOOP_RATE": 400})).scenario.rate_hz == 1000


def test_a_wind_aloft_near_the_cruise_speed_is_warned_of():
    assert not Setup.of(load_scenario(wind="5@0")).warnings
    assert "22.1 m/s" in Setup.of(load_scenario(wind="15.43@0")).warnings[0]


def test_a_far_home_carries_the_mission_with_it():
    setup = Setup.of(load_scenario(home="47,8,2500"))
    item = setup.mission.items[1]
    assert setup.home.to_north_east(item.lat_deg, item.lon_deg) == pytest.approx((1300, 0), abs=0.1)


def test_a_mission_that_takes_off_again_goes_on_after_its_first_landing(tmp_path):
    lines = locate("missions", "check").read_text().splitlines()
    again = [
        f"{seq}\t{line.partition(chr(9))[2]}" for seq, line in enumerate(lines[2:], len(lines) - 1)
    ]
    twice = write(tmp_path, "\n".join(lines + again), "twice.txt")
    assert Setup.of(load_scenario(mission=twice)).params["MIS_OPTIONS"] == 4
    assert "MIS_OPTIONS" not in Setup.of(load_scenario()).params


def test_the_home_folder_of_no_user_is_a_missing_file():
    with pytest.raises(InputError, match="no such file"):
        locate("missions", "~nosuchuser/x")
    with pytest.raises(SetupError, match="no SITL binary"):
        find_binary("~nosuchuser/x")
