from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from airpath.core.errors import InputError
from airpath.core.frames import ZERO, body_to_ned
from airpath.wind import Air, Scales, WindRecord, WindSpec, read_record, sample_turbulence
from airpath.wind.analysis import fit_record

# One wind, from the west, as three instruments would write it.
SONIC = "time,Ux,Uy,Uz\n0,3,0,1\n1,4,3,0\n2,4,-3,0\n3,5,0,-1\n"
COMPASS = "t (ms);north;east;down\n0;0;3;-1\n1000;3;4;0\n2000;-3;4;0\n3000;0;5;1\n"
MAST = """Timestamp,Wind speed (km/h),Wind direction,w
2020-01-01 23:59:58,10.8,270,1
2020-01-01 23:59:59,18,233.130102,0
2020-01-02 00:00:00,18,306.869898,0
2020-01-02 00:00:01,18,270,-1
"""


@pytest.fixture(scope="module")
def save(tmp_path_factory):
    path = tmp_path_factory.mktemp("records") / "mast.csv"
    return lambda text: (path.write_text(text), path)[1]


@pytest.mark.parametrize("text", [SONIC, COMPASS, MAST])
def test_a_hover_meets_the_record_and_then_its_mirror_image(save, text):
    air = Air(WindSpec(measured={"file": save(text)}), 0)
    samples = [air.step(t, 1.0, 10, ZERO, body_to_ned(0, 0, 0), "hover") for t in range(8)]
    winds = [np.add(sample.mean_ned_m_s, sample.gust_ned_m_s) for sample in samples]
    record = np.array([(0, 3, -1), (3, 4, 0), (-3, 4, 0), (0, 5, 1)])
    np.testing.assert_allclose(winds, record[[0, 1, 2, 3, 2, 1, 0, 1]], atol=1e-6)


def test_a_moved_file_is_read_afresh(save, tmp_path):
    spec = WindSpec(measured={"file": save(SONIC), "height_agl_m": 6.096})
    assert spec.describe(50)["speed_m_s"] == pytest.approx(4 * 1.43, abs=0.02)
    moved = spec.with_files(lambda path: tmp_path / path.name)
    assert moved.files() == [tmp_path / "mast.csv"]
    assert WindSpec(**spec.model_dump(mode="json")) == spec
    with pytest.raises(InputError, match="No such file"):
        Air(moved, 0)


def test_gaps_are_bridged_with_a_warning(save):
    rows = [f"{t},{'NAN' if t == 3 else -9999 if t == 7 else t},0" for t in range(20) if t != 12]
    record = read_record(save("\n".join(["time,a,v", *rows])), columns={"u": "a"})
    assert record.gusts_m_s[:, 0] == pytest.approx(np.arange(20) - 9.5)
    assert "3 of 20 samples" in record.warnings[0]


@pytest.mark.parametrize(
    ("top", "size_m_s"),
    [
        ("#time speed direction\n#s kt deg", 1852 / 3600),
        ("s,kt,deg\ntime,speed,direction", 1852 / 3600),
        ("time,speed (kph),direction (degT)", 1 / 3.6),
        ("time_s,wind_speed_mph,dir_deg", 0.44704),
        ("time,WindSpeedKnots,direction", 1852 / 3600),
        ("Gusting 25 kt\ntime,speed,direction", 1),
    ],
)
def test_a_unit_counts_wherever_the_file_gives_it(save, top, size_m_s):
    body = "0,9,90\n1,11,90\n".replace(",", "," if "," in top else " ")
    record = read_record(save(f"{top}\n{body}"))
    assert (record.speed_m_s, record.from_deg) == pytest.approx((10 * size_m_s, 90))


def test_a_unit_counts_in_a_heading_of_the_files_own(save):
    path = save("time,WS_kt_80m,direction\n0,9,90\n1,11,90\n")
    assert read_record(path, columns={"speed": "WS_kt_80m"}).speed_m_s == pytest.approx(
        5.1444, 1e-4
    )


@pytest.mark.parametrize(
    "lost", ["-99,90", "99.0,90", "99.9,90", "-1,90", "MM,90", "INF,90", "7,999", "7,-99"]
)
def test_a_mark_for_a_lost_sample_is_no_wind(save, lost):
    rows = [f"{t},{lost if t == 4 else f'{5 + t},90'}" for t in range(9)]
    record = read_record(save("\n".join(["time,speed,direction", *rows])))
    assert record.gusts_m_s[:, 0] == pytest.approx(np.arange(9) - 4)
    assert "1 of 9 samples" in record.warnings[0]


def test_a_bearing_of_99_among_its_like_is_a_bearing(save):
    record = read_record(save("time,speed,direction\n0,5,97\n1,5,99\n2,5,101\n"))
    assert (record.from_deg, record.warnings) == (pytest.approx(99), ())


def test_unix_milliseconds_space_the_samples_by_the_mean_wind(save):
    path = save("timestamp,u,v\n1750000000000,7,0\n1750000000500,9,0\n")
    assert read_record(path).spacing_m == pytest.approx(4)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("u,v\n1,2\n2,1\n", "no time column"),
        ("time,u,v\n45356.4166,1,1\n45356.4167,1,2\n", "days or seconds"),
        ("time,u,v,w\n0,1,1,\n1,2,1,\n", "w: every value is missing"),
        ("time,u\n0,1\n1,2\n", "no column for v"),
        ("time,u,v\n0,1,1\n0,1,2\n", "line 3: time: does not rise"),
        ("time,u,v\n01/02/2024 10:00,1,1\n", "line 2: time: .*01/02/2024.* is ambiguous"),
        ("Speeds in knots\ntime,u,v\n0,1,1\n1,2,1\n", "line 1 mentions knots"),
        ("s,furlongs,m/s\ntime,u,v\n0,1,1\n1,2,1\n", "'furlongs' is not known"),
        ("time,u,v\n0,1,1\n1,-1,-1\n", "too little"),
        ("time,u,v\n0,1,1\n1,1,1\n2,1,1\n1e8,1,1\n", "missing, over the limit"),
    ],
)
def test_a_bad_record_is_refused(save, text, message):
    with pytest.raises(InputError, match=message):
        read_record(save(text))


@given(st.lists(st.tuples(st.floats(), st.floats(), st.floats(-9, 9)), max_size=6))
def test_any_numbers_give_a_finite_record_or_a_message(save, rows):
    with suppress(InputError):
        text = "time,u,v\n" + "\n".join(",".join(map(str, row)) for row in sorted(rows))
        assert np.isfinite(read_record(save(text)).gusts_m_s).all()


@pytest.mark.parametrize("model", ["dryden", "von-karman"])
def test_the_fit_recovers_the_model_and_its_scales(model):
    scales = Scales((1.5, 1.2, 0.9), (40, 30, 10))
    found = fit_record(WindRecord(sample_turbulence(scales, 2, 2**16, 4, model), 2)).summary()
    assert found["model"] == model
    # Four standard errors for 3300 lengths; a fitted length goes as sigma to the 2nd or 3rd power.
    assert found["sigma_m_s"] == pytest.approx(scales.sigma_m_s, rel=0.05)
    assert found["length_m"] == pytest.approx(scales.length_m, rel=0.15)


def test_real_air_follows_the_five_thirds_law(public_data):
    path = public_data / "wind" / "sonic_20Hz_1245.dat"
    raw = np.loadtxt(path, delimiter=",", skiprows=4, usecols=(2, 3, 4))
    found = fit_record(read_record(path)).summary()
    assert found["model"] == "von-karman"
    assert found["speed_m_s"] == pytest.approx(np.hypot(*raw.mean(axis=0)[:2]))
    assert np.sum(np.square(found["sigma_m_s"])) == pytest.approx(raw.var(axis=0).sum())
