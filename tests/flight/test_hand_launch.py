"""A plain plane under real ArduPilot, with a parameter file from a real hand launch."""

import airpath as api


def test_a_file_that_waits_for_the_throw_still_gets_one(sitl, tmp_path):
    params = tmp_path / "mine.param"
    params.write_text("TKOFF_THR_MINACC,12\nTKOFF_THR_MINSPD,4\n")
    options = {"aircraft": "plane", "params": [params], "out": tmp_path / "run", "report": False}
    with api.Flight(sitl=sitl, **options) as flight:
        flight.start_mission()
        flight.wait_for("height_m > 10", timeout_s=10)
    assert flight.result.outcome == "completed"
