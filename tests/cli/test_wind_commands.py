import subprocess
import sys

import numpy as np
import pytest

from airpath.wind import Scales, sample_turbulence


def test_sample_then_fit_then_plot(airpath, tmp_path):
    options = "--sigma 1.5 1.2 0.9 --length 40 20 10 --convention mil-hdbk-1797 --spacing 2.5"
    airpath("wind", "sample", "--samples", 9, "--out", "g.csv")
    airpath("wind", "sample", *options.split(), "--samples", 4096, "--seed", 3, "--out", "g.csv")
    assert (tmp_path / "g.csv").read_text().startswith("s_m,u_m_s,v_m_s,w_m_s\n0,")
    rows = np.loadtxt(tmp_path / "g.csv", delimiter=",", skiprows=1)
    wanted = sample_turbulence(Scales((1.5, 1.2, 0.9), (40, 40, 20)), 2.5, 4096, 3)
    np.testing.assert_allclose(rows, np.column_stack([2.5 * np.arange(4096), wanted]), rtol=1e-8)
    found = airpath("wind", "fit", "g.csv", "--json").json
    assert found["sigma_m_s"] == pytest.approx(wanted.std(axis=0))
    airpath("wind", "plot", "g.csv")
    assert "two standard errors" in (tmp_path / "wind.html").read_text()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--sigma 1 nan 1", "sigma of v"),
        ("--samples 10000001", "from 1 to 10000000"),
        ("--out mine.csv", "not a file of wind samples"),
    ],
)
def test_refusals_leave_the_folder_as_it_was(airpath, tmp_path, options, message):
    (tmp_path / "mine.csv").write_text("mine")
    assert message in airpath("wind", "sample", *options.split(), status=2).stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_gusts_are_not_plotted_against_a_theory_of_none(airpath):
    airpath("wind", "sample", "--samples", 4096, "--out", "g.csv")
    said = airpath("wind", "plot", "g.csv", "--sigma", 1, 0, 1, status=2).stderr
    assert "the sigma of v is 0, but the record has gusts" in said
    airpath("wind", "plot", "--samples", 4096, "--sigma", 1, 0, 1)


def test_the_wind_package_stands_alone():
    code = "import sys, airpath.wind; print({'jsbsim', 'pymavlink', 'scipy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
