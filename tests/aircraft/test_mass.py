import pytest

from airpath.core.errors import InputError

PARTS = """
[mass.parts]
body = { mass_kg = 2, station_m = 0.3, size_m = [0.6, 0.12, 0.12] }
pod = { mass_kg = 0.5, station_m = 0.36, y_m = 0.4, z_m = 0.03, mirrored = true }
"""
TARGET = "[mass.ballast]\nstation_m = 0.02\ntarget_cg_station_m = 0.27\n"


def test_parts_add_up_as_by_hand(variant):
    mass = variant(PARTS).mass
    # The CG is at station 0.32 and z 0.01. The body is 0.02 ahead of it and 0.01 above.
    xx = 2 * 0.6**2 / 12 + 2 * 0.02**2 + 1 * 0.04**2
    yy = 2 * 0.12**2 / 12 + 1 * 0.4**2
    zz = 2 * 0.12**2 / 12 + 2 * 0.01**2 + 1 * 0.02**2
    xz = 2 * 0.02 * -0.01 + 1 * -0.04 * 0.02
    expected = (3, 0.32, yy + zz, xx + zz, xx + yy, xz, None)
    assert tuple(mass.model_dump().values()) == pytest.approx(expected)


def test_ballast_is_solved_for_the_target(variant):
    mass = variant(PARTS + TARGET).mass
    assert (mass.ballast_kg, mass.mass_kg, mass.cg_station_m) == pytest.approx((0.6, 3.6, 0.27))


def test_a_variant_moves_one_part_and_needs_no_ballast(variant):
    variant(PARTS + TARGET, "base.toml")
    mass = variant("[mass.parts.body]\nstation_m = 0.21", extends="base.toml").mass
    assert (mass.ballast_kg, mass.cg_station_m) == pytest.approx((0, 0.26))


def test_a_variant_fixes_the_ballast(variant):
    variant(PARTS + TARGET, "base.toml")
    mass = variant("[mass.ballast]\nmass_kg = 1", extends="base.toml").mass
    assert (mass.mass_kg, mass.cg_station_m) == pytest.approx((4, (0.96 + 0.02) / 4))


def test_a_later_file_overrides_what_the_parts_give(variant):
    variant(PARTS, "base.toml")
    mass = variant("[mass]\nixx_kg_m2 = 0.2", extends="base.toml").mass
    assert (mass.mass_kg, mass.ixx_kg_m2) == (3, 0.2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[mass]\nmass_kg = 5" + PARTS, "mass.mass_kg is worked out from mass.parts"),
        (PARTS.replace(", mirrored = true", ""), "80 mm off the centre line"),
        (PARTS + TARGET.replace("0.27", "0.01"), "cannot bring the CG"),
        (PARTS + TARGET + "mass_kg = 1", "either mass_kg or target_cg_station_m"),
        (PARTS.replace("0.36", "360"), r"line 5: mass.parts.pod.station_m: .*360 mm is 0.36"),
        (TARGET, "mass.parts: missing"),
        ("[mass.parts]\nall = { mass_kg = 2, station_m = 0.3 }", "no inertia"),
    ],
)
def test_a_mistake_is_named(variant, text, message):
    with pytest.raises(InputError, match=message):
        variant(text)
