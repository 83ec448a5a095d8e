import pytest

from airpath.live.pace import Pacer


class Clock:
    now = 500.0

    def __call__(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds


def run(speedup, work_s):
    """When each tick ends on the wall, for ticks that take these times to compute."""
    clock, ends = Clock(), []
    pacer = Pacer(speedup, 40.0, clock, clock.sleep)
    for tick, seconds in enumerate(work_s, start=1):
        clock.sleep(seconds)
        pacer.wait_until(40.0 + tick / 25)
        ends.append(clock.now - 500.0)
    return ends, pacer.achieved


@pytest.mark.parametrize("speedup", [0.5, 1, 4])
def test_uneven_work_does_not_drift(speedup):
    ends, achieved = run(speedup, [0.1, *[0.002] * 49] * 50)
    assert ends[-1] == pytest.approx(100 / speedup)
    assert achieved == pytest.approx(speedup, rel=0.05)  # one slow tick in a 2 s window


def test_a_long_pause_is_not_raced_back():
    ends, _ = run(1, [0.002, 60.0, 0.002, 0.002])
    assert ends[3] - ends[1] == pytest.approx(2 / 25)


def test_a_slow_machine_reports_the_speed_that_it_reaches():
    assert run(100, [0.004] * 1000)[1] == pytest.approx(10)
