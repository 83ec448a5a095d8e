import pytest

from airpath.params.held import not_taken
from airpath.params.layers import Layers
from airpath.params.renamed import with_later_names
from airpath.params.upgrade import upgrade


def test_names_from_before_4_5_become_metres_and_degrees():
    old = {"TRIM_ARSPD_CM": 2400, "ARSPD_FBW_MIN": 19, "LIM_ROLL_CD": 3000, "Q_VELZ_MAX": 150}
    params, converted = upgrade(old | {"Q_LAND_SPEED": 30, "Q_ASSIST_SPEED": 0, "WP_RADIUS": 50})
    assert converted == {
        "AIRSPEED_CRUISE": 24,
        "AIRSPEED_MIN": 19,
        "ROLL_LIMIT_DEG": 30,
        "Q_PILOT_SPD_UP": 1.5,
        "Q_LAND_FINAL_SPD": 0.3,
        "Q_ASSIST_SPEED": -1,
    }
    assert params == converted | {"WP_RADIUS": 50}
    assert upgrade({"Q_ASSIST_SPEED": 0}) == ({"Q_ASSIST_SPEED": 0}, {})


def test_4_6_and_4_7_files_give_sitl_the_same():
    older = {"Q_WP_SPEED": 700, "Q_ANGLE_MAX": 2500, "Q_P_ACCZ_P": 0.4, "Q_P_ACCZ_IMAX": 800}
    newer = {"Q_WP_SPD": 7, "Q_A_ANGLE_MAX": 25, "Q_P_D_ACC_P": 0.04, "Q_P_D_ACC_IMAX": 0.8}
    for params in (older, newer):
        assert with_later_names(upgrade(params)[0]) == older | newer


def test_the_newer_name_wins_in_a_file_and_the_later_file_wins_across_them():
    layers = Layers()
    layers.add_file(
        {"AIRSPEED_CRUISE": 20, "TRIM_ARSPD_CM": 1500, "Q_WP_SPD": 3, "Q_WP_SPEED": 900}
    )
    assert layers.kept() == {"AIRSPEED_CRUISE": 20, "Q_WP_SPEED": 300}
    layers.add_file({"TRIM_ARSPD_CM": 1700, "Q_WP_SPEED": 400})
    assert layers.kept() == {"AIRSPEED_CRUISE": 17, "Q_WP_SPEED": 400}
    layers.add_settings({"airspeed_cruise": 18})
    assert (layers.kept()["AIRSPEED_CRUISE"], layers.notices()) == (18, [])


def test_gains_from_before_4_1_give_the_same_surface_for_the_same_error():
    old = {"RLL2SRV_P": 1.2, "RLL2SRV_I": 0.2, "RLL2SRV_D": 0.1, "RLL2SRV_TCONST": 0.4}
    new = upgrade(old | {"RLL2SRV_IMAX": 2250})[1]
    # At rest a radian of error asked for 1/TCONST rad/s, and gave P - I * TCONST of surface.
    assert (new["RLL_RATE_FF"] + new["RLL_RATE_P"]) / 0.4 == pytest.approx(1.2 - 0.2 * 0.4)
    assert [new[f"RLL_RATE_{term}"] for term in ("P", "I", "D", "IMAX")] == [0.1, 0.08, 0, 0.5]
    assert upgrade(old | {"RLL_RATE_FF": 0.3})[1] == {}


def test_an_old_fence_notch_and_motor_range():
    fence = {"FENCE_ACTION": 4, "FENCE_MAXALT": 120, "FENCE_MINALT": 0, "FENCE_TOTAL": 6}
    notch = {"INS_NOTCH_ENABLE": 1, "INS_NOTCH_FREQ": 70}
    params, _ = upgrade(fence | notch | {"Q_M_PWM_MAX": 0, "Q_THR_MAX_PWM": 1940})
    expected = {"FENCE_ACTION": 1, "FENCE_TYPE": 5, "FENCE_ALT_MAX": 120, "FENCE_ENABLE": 1}
    expected |= {"INS_HNTC2_FREQ": 70, "INS_HNTC2_MODE": 0, "Q_M_PWM_MAX": 1940}
    assert params.items() >= expected.items()


def test_what_a_firmware_lacks_or_cuts_is_named():
    asked = {"Q_WP_SPEED": 700, "THR_SLEWRATE": 200, "Q_TYPO": 1}
    held = {"Q_WP_SPD": 7.0000001, "THR_SLEWRATE": 127}
    lacks, cut = not_taken(with_later_names(asked), asked, held)
    assert lacks.endswith("do nothing: Q_TYPO")
    assert cut.endswith("given: THR_SLEWRATE 127 for 200")
