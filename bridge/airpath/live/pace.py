"""Holding simulated time to the clock on the wall."""

import time
from collections.abc import Callable

# After a longer hold-up the lost time is written off, so that the aircraft does not race.
_CATCH_UP_S = 0.2
_MEASURE_OVER_S = 2.0


class Pacer:
    def __init__(
        self,
        speedup: float,
        time_s: float,
        clock: Callable[[], float] = time.monotonic,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        self._speedup, self._clock, self._sleep = speedup, clock, sleep
        self._origin = clock() - time_s / speedup
        self._measured_from = (clock(), time_s)
        self.achieved = speedup
        """Simulated seconds for each real one, lately."""

    def wait_until(self, time_s: float) -> None:
        early_s = self._origin + time_s / self._speedup - self._clock()
        if early_s > 0:
            self._sleep(early_s)
        elif early_s < -_CATCH_UP_S:
            self._origin -= early_s
        now, (then, then_time_s) = self._clock(), self._measured_from
        if now - then >= _MEASURE_OVER_S:
            self.achieved = (time_s - then_time_s) / (now - then)
            self._measured_from = (now, time_s)
