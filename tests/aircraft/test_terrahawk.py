import re
from math import cos, degrees, radians, sin

import pytest

from aircraft.terrahawk_record import GATED, MISSES, SLOW_APPROACH, W78, model, table_row, thrust
from airpath.core.assets import asset
from airpath.predict import trim
from conftest import ROOT
from probes import pitot_m_s, thrust_and_current


@pytest.mark.parametrize("row", GATED, ids=lambda row: f"{row.quantity} of {row.variant}")
def test_published_figure(row):
    assert row.ours() == pytest.approx(row.published, abs=row.tolerance)


def test_the_docs_hold_todays_figures():
    lines = (ROOT / "docs" / "terrahawk.md").read_text().splitlines()
    assert [
        line for line in map(table_row, GATED + MISSES + SLOW_APPROACH) if line not in lines
    ] == []


# Worked out separately from the same equations, to two decimals. The tolerance is twice that
# rounding, for the tables' interpolation.
@pytest.mark.parametrize(
    ("eas_m_s", "alpha_deg", "elevon_deg", "thrust_n"),
    [
        (18, 9.04, 9.68, 3.78),
        (20, 7.03, 7.56, 4.04),
        (22, 5.57, 6.03, 4.44),
        (24, 4.46, 4.86, 4.96),
        (27, 3.24, 3.57, 5.90),
    ],
)
def test_w78_level_trim(eas_m_s, alpha_deg, elevon_deg, thrust_n):
    found = trim.balance(model(W78), eas_m_s)
    ours = (degrees(found.alpha_rad), degrees(found.elevator_rad), found.thrust_n)
    assert ours == pytest.approx((alpha_deg, elevon_deg, thrust_n), abs=0.01)


def test_w78_stall_cruise_and_hover():
    # Each tolerance is one unit in the last digit of the separately worked figure.
    craft = model(W78)
    assert trim.stall(craft).eas_m_s == pytest.approx(16.75, abs=0.01)
    for eas_m_s, current_a, throttle in ((22, 7.8, 0.59), (24, 9.4, 0.64)):
        state = trim.cruise(craft, eas_m_s, charge=0.98)  # 24.6 V loaded, as the source flew.
        assert state.current_a == pytest.approx(current_a, abs=0.1)
        assert state.throttle == pytest.approx(throttle, abs=0.01)
    assert trim.hover(craft).current_a == pytest.approx(31, abs=1)
    assert trim.hover(craft).throttle == pytest.approx(0.33, abs=0.01)


@pytest.mark.parametrize(
    ("volts", "speed_m_s", "expected"),
    [(15, 0, (8.4, 14.6)), (18, 20, (8.8, 21.5)), (21, 27, (10.2, 26.7))],
)
def test_table_pusher_check_values(volts, speed_m_s, expected):
    ours = thrust_and_current(model(W78), volts, speed_m_s)
    assert ours == pytest.approx(expected, abs=0.1)  # One unit in their last digit.


@pytest.mark.parametrize("variant", ["keel", W78])
def test_a_folding_propeller_has_only_its_folded_drag(variant):
    for volts in (0, 5):
        ours = thrust_and_current(model(variant), volts, 22)
        assert ours == pytest.approx((-0.5 * 1.225 * 22**2 * 3.0e-5, 0))


@pytest.mark.parametrize("variant", ["keel", W78])
def test_a_fixed_propeller_windmills_and_charges_nothing(variant):
    pusher = model(variant, folding=False)
    slow, fast = (thrust_and_current(pusher, 0, speed_m_s) for speed_m_s in (15, 25))
    folded_n = thrust(variant, 0, 15)()
    assert fast[0] < slow[0] < 10 * folded_n < 0
    assert slow[1] == fast[1] == 0


def test_the_momentum_pusher_cannot_hold_27_m_s_on_a_low_pack():
    assert thrust("keel", 20.1, 27)() < trim.balance(model(W78), 27).thrust_n


@pytest.mark.parametrize(
    ("alpha_deg", "cp"),
    [(-9, -0.25), (-5, -0.25), (-3, -0.106), (0, 0.079), (3.35, 0.2235), (6.7, 0.368), (15, 0.4)],
)
def test_side_ports_read_by_their_cp(alpha_deg, cp):
    velocity = (20 * cos(radians(alpha_deg)), 0.0, 20 * sin(radians(alpha_deg)))
    assert pitot_m_s(model(W78), velocity) == pytest.approx(20 * (1 - cp) ** 0.5)


def test_the_rotor_term_is_finite_in_a_hover():
    creeping = pitot_m_s(model(W78), (1e-3, 0.0, 0.0), model(W78).weight_n / 4)
    assert creeping == pytest.approx(1e-3 * (1 - 0.079 - 0.63 / 1.10) ** 0.5)


@pytest.mark.parametrize(
    "path", sorted(asset("sim", "aircraft").glob("*.toml")), ids=lambda path: path.stem
)
def test_every_bundled_number_says_where_it_came_from(path):
    for line in path.read_text().splitlines():
        code, _, comment = line.partition("#")
        values = re.sub(r'"[^"]*"|[\w.]+\s*=|^\[.*\]$', "", code)
        if re.search(r"\d", values) and not line.startswith("format ="):
            assert re.match(r" (published|derived|assumed)\b", comment), line
