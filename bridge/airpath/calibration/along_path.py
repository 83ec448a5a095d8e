"""What a path alone says about a model: its power, and a multirotor's lean.

This serves wherever the logged commands do not: in transitions, in forward flight on the rotors,
and throughout a log that has no throttles.
"""

from collections import deque
from dataclasses import replace
from math import nan

import numpy as np

from airpath.aircraft import Model
from airpath.calibration.following import Followed, follow
from airpath.calibration.pairs import Pair
from airpath.calibration.path import STEP, path_of
from airpath.calibration.windows import WINDOW_S, Windows
from airpath.logs.series import Array, Mask

BLOCK_S = 10.0
"""Power is matched over this long, so that a gust or a battery monitor's delay averages out."""
POWERS = ("rotor_power", "transition_power", "wing_power")

_LEANING_M_S = 2.0


class AlongPath:
    """A block's figures stand at its first window."""

    def __init__(self, model: Model, windows: Windows, covered: Mask) -> None:
        signals = windows.log.signals
        has_power = np.isfinite(windows.mean(signals.voltage_v * signals.current_a))
        self._chosen = chosen = (windows.phase != "ground") & windows.aloft & ~covered
        self._payload_kg = windows.payload_kg
        self._path = path = path_of(model, windows, windows.rows[chosen].reshape(-1, STEP))
        self._solved: deque[tuple[Model, Followed]] = deque(maxlen=16)

        def throughout(steps: Mask) -> Mask:
            return np.equal(self._by_window(steps.astype(float)), 1)

        usable = throughout(path.known) & has_power
        on_wing, on_rotors = (
            throughout(path.on_wing),
            throughout(~(path.on_wing | path.pushing | path.fast)),
        )
        leaning = throughout(path.known & (path.across_m_s > _LEANING_M_S))
        self._lean_deg = self._by_window(np.degrees(path.logged_rad))
        members = {
            "rotor_power": usable & on_rotors,
            "transition_power": usable & ~on_rotors & ~on_wing,
            "wing_power": usable & on_wing,
            "lean": leaning & np.isfinite(self._lean_deg) & (not model.has_wing),
        }
        self._blocks = {name: _blocks(windows.time_s, among) for name, among in members.items()}
        self.seconds = {name: WINDOW_S * (w > 0).sum(axis=1) for name, w in self._blocks.items()}

    def pairs(self, model: Model, windows: Windows) -> dict[str, Pair]:
        """`windows` may have other readings of the battery than those that it was made from."""
        followed, signals = self._follow(model), windows.log.signals
        power_w = windows.mean(signals.voltage_v * signals.current_a)
        sides = dict.fromkeys(POWERS, (power_w, self._by_window(followed.power_w)))
        sides["lean"] = self._lean_deg, self._by_window(np.degrees(followed.pitch_rad))
        return {
            name: Pair(
                *np.where(self.seconds[name] > 0, np.nan_to_num(sides[name]) @ weights.T, nan)
            )
            for name, weights in self._blocks.items()
        }

    def _follow(self, model: Model) -> Followed:
        """Many trials differ only in a sensor or the battery, which the path does not feel."""
        airframe = replace(model, batteries=())
        for known, followed in self._solved:
            if known == airframe:
                return followed
        followed = follow(model, self._path, model.mass_kg + self._payload_kg)
        self._solved.appendleft((airframe, followed))
        return followed

    def _by_window(self, steps: Array) -> Array:
        means = np.full(len(self._chosen), nan)
        means[self._chosen] = steps.reshape(-1, round(WINDOW_S)).mean(axis=1)
        return means


def _blocks(time_s: Array, members: Mask) -> Array:
    """The weights that average each block's members, in the row of its first."""
    weights, rows = np.zeros((len(time_s), len(time_s))), np.flatnonzero(members)
    _, first, block, count = np.unique(
        time_s[rows] // BLOCK_S, return_index=True, return_inverse=True, return_counts=True
    )
    weights[rows[first][block], rows] = 1 / count[block]
    return weights
