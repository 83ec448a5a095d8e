"""Real logs from other projects."""

import pytest

from airpath.logs import measure, read_log


def test_the_2018_plane_cruises_near_15_m_s(public_data):
    log = read_log(public_data / "logs/plane_2018_cuav.tlog")
    measured = measure(log)
    assert not log.simulated and measured.hover.throttle is None
    # The medians of its two long legs bound each figure.
    assert 14.6 <= measured.cruise.ias_m_s <= 15.0
    assert 9.0 <= measured.cruise.current_a <= 9.5
    assert 0.60 <= measured.cruise.throttle <= 0.625


def test_the_quadplane_at_full_throttle_has_no_trim(public_data):
    log = read_log(public_data / "logs/quadplane_3.6.0_cuav.tlog")
    measured = measure(log)
    assert log.firmware.startswith("ArduPlane V3.6.0") and not log.simulated
    assert (measured.hover.throttle, measured.cruise.throttle) == (None, None)
    assert [phase.name for phase in measured.phases[:3]] == ["ground", "climb", "transition"]
    assert any("saturated" in warning for warning in measured.warnings)


@pytest.mark.parametrize("name", ["ground_plane_3.8.2_64k.bin", "ground_plane_4.2.3.bin"])
def test_ground_logs_show_no_flight(public_data, name):
    measured = measure(read_log(public_data / "logs" / name))
    assert [phase.name for phase in measured.phases] == ["ground"]
    assert "the log shows no flight" in measured.warnings
