"""How near the ground a flight comes on the wing, and whether it flies into a hill."""

from airpath.flight.tick import Tick
from airpath.mission import Mission
from airpath.mission.commands import TAKEOFFS, TOUCHDOWNS
from airpath.mission.rules import Rules
from airpath.run.truth import TICK_HZ, Truth

_NAVIGATING = ("AUTO", "RTL", "QRTL", "GUIDED", "LOITER")
_LEAST_RISE_M_S = 0.1


class ClearanceWatch:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._near_ground: set[int] = set()
        self._least: dict[str, float] = {}
        self._navigating: Truth | None = None
        self.crash: str | None = None
        """A belly that is made for landing slides up a hill within the gear's limits."""

    def adopt(self, mission: Mission) -> None:
        self._near_ground = {
            seq
            for seq, item in enumerate(mission.items, 1)
            if item.command in TAKEOFFS | TOUCHDOWNS and not self._rules.on_rotors(item)
        }

    def add(self, tick: Tick, truth: Truth, cruising: bool) -> None:
        """`cruising` stays true while the rotors assist, as they do below `Q_ASSIST_ALT`."""
        last, self._navigating = self._navigating, None
        if last and truth.on_ground:
            rise_m = truth.height_m - truth.height_agl_m - (last.height_m - last.height_agl_m)
            # If it sank faster than the ground rose, it came down and did not fly into anything.
            if rise_m * TICK_HZ > max(last.v_down_m_s, _LEAST_RISE_M_S):
                self.crash = f"flew into rising ground at {tick.ground_speed_m_s:.1f} m/s"
        if (tick.on_wing or cruising) and self._is_meant_to_be_clear(tick):
            least_m = self._least.get("min_clearance_m", tick.height_agl_m)
            self._least["min_clearance_m"] = min(least_m, tick.height_agl_m)
            self._navigating = truth if tick.mode in _NAVIGATING else None

    def figures(self) -> dict[str, float]:
        return self._least

    def _is_meant_to_be_clear(self, tick: Tick) -> bool:
        if tick.mode == "AUTO":
            return tick.item not in self._near_ground
        return tick.mode not in ("TAKEOFF", "AUTOLAND")
