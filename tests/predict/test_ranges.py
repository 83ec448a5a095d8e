"""Ranges against the aircraft that they stand for, drawn and predicted one by one."""

from math import exp, log

import numpy as np
import pytest
from scipy.stats import norm, qmc

from airpath.aircraft import load_aircraft
from airpath.aircraft.estimates import scaled
from airpath.aircraft.load import change_aircraft
from airpath.calibration.narrowing import narrowed
from airpath.campaign.cases import Cases
from airpath.core.assets import locate
from airpath.core.errors import InputError
from airpath.flight.setup import Setup
from airpath.mission import read_mission
from airpath.predict.mission import plan_mission
from airpath.predict.ranges import Flying, steady_ranges

SPEC = load_aircraft("striver-mini")


def test_a_range_holds_four_fifths_of_the_aircraft_that_are_drawn():
    ranges, sigmas = steady_ranges(SPEC, Flying()), SPEC.uncertainty
    draws = np.exp(norm.ppf(qmc.Sobol(len(sigmas), seed=1).random(32)) * [*sigmas.values()])
    drawn = [Flying().figures(scaled(SPEC, dict(zip(sigmas, row, strict=True)))) for row in draws]
    for name in ("cruise_min", "hover_min", "drag_n"):
        spread = np.std([log(one[name]) for one in drawn if name in one])
        # Thirty-two evenly spread draws give a deviation to about this.
        assert log(ranges[name].high / ranges[name].low) == pytest.approx(2.56 * spread, rel=0.15)
    assert (ranges["cruise_min"].largest, ranges["hover_min"].largest) == ("drag", "rotor_power")


def test_one_estimate_alone_gives_its_own_range_and_none_gives_none():
    spec = SPEC.model_copy(update={"uncertainty": {"capacity": 0.1}})
    found = steady_ranges(spec, Flying())["cruise_min"]
    assert found.low / found.value == pytest.approx(exp(-0.12816), rel=1e-3)
    assert "charger" in found.narrow_by
    assert steady_ranges(load_aircraft("quadplane"), Flying()) == {}


def test_a_missions_range_is_that_of_predicting_it_again():
    spec = SPEC.model_copy(update={"uncertainty": {"rotor_power": 0.2}})
    mission = read_mission(locate("missions", "check"))
    ranges = plan_mission(mission, spec).ranges
    worse = plan_mission(mission, scaled(spec, {"rotor_power": exp(1.2816 * 0.2)}))
    # A transition counts as hover or as cruise, though it is some of each.
    assert ranges["energy_wh"].high == pytest.approx(worse.energy_wh, rel=0.04)
    assert 1 - ranges["charge"].low == pytest.approx(1 - worse.charge, rel=0.04)


def test_calibration_narrows_what_it_fitted_and_widens_nothing():
    fitted = {"drag": (0.029, 0.033), "capacity": (15, 30), "cg": (0.5, 0.51)}
    after = narrowed(SPEC, fitted)
    assert set(after) == {"drag", "pusher_power", "oswald"}
    spec = change_aircraft(SPEC, {"uncertainty": after})
    old, new = (steady_ranges(one, Flying())["cruise_min"] for one in (SPEC, spec))
    assert new.high - new.low < 0.4 * (old.high - old.low)
    assert new.largest == "capacity"


def test_a_campaign_draws_each_estimate_and_flies_it(write):
    text = 'seeds = 200\nuncertainty = true\n[scenario]\naircraft = "striver-mini"'
    cases = Cases(write("draws.toml", text))
    logs = np.log([cases[number].inputs["scale.drag"] for number in range(200)])
    assert (logs.mean(), logs.std()) == pytest.approx((0, SPEC.uncertainty["drag"]), abs=0.04)
    flown = Setup.of(cases.scenario(cases[0])).aircraft
    assert flown.wing.cd0 == pytest.approx(SPEC.wing.cd0 * exp(logs[0]))
    with pytest.raises(InputError, match=r"quadplane has no \[uncertainty\]"):
        Cases(write("none.toml", text.replace("striver-mini", "quadplane")))


@pytest.mark.parametrize("table", [{"drug": 0.1}, {"drag": 25}, {"drag": -0.1}])
def test_a_wrong_name_or_a_percentage_is_refused(table):
    with pytest.raises(InputError, match=r"uncertainty\.dr"):
        change_aircraft(SPEC, {"uncertainty": table})
