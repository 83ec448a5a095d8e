"""Flags changes within one tick that no real air or airframe would make."""

from airpath.run.truth import Truth

# The largest believable change in 40 ms, in each column's own unit.
_LIMITS = {
    "tas_m_s": ("airspeed", 4.0, "m/s"),
    "alpha_deg": ("angle of attack", 15.0, "deg"),
    "p_deg_s": ("roll rate", 250.0, "deg/s"),
    "q_deg_s": ("pitch rate", 250.0, "deg/s"),
    "r_deg_s": ("yaw rate", 250.0, "deg/s"),
}
# Slower than this, or far off the nose, the angle of attack swings freely and means little.
_FLYING_M_S, _FLYING_DEG = 10.0, 30.0


class JumpWatch:
    def __init__(self) -> None:
        self._last: Truth | None = None
        self._worst: dict[str, tuple[float, float]] = {}

    def add(self, truth: Truth) -> None:
        last, self._last = self._last, truth
        if last is None or truth.on_ground or last.on_ground:
            return
        for name, (_, limit, _) in _LIMITS.items():
            jump = abs(getattr(truth, name) - getattr(last, name))
            if jump > limit and (name != "alpha_deg" or _on_the_wing(last)):
                self._worst[name] = max(self._worst.get(name, (0, 0)), (jump, truth.time_s))

    def warnings(self) -> list[str]:
        return [
            f"unphysical jump: {_LIMITS[name][0]} changed by {jump:.0f} {_LIMITS[name][2]} "
            f"within 40 ms at {time_s:.1f} s"
            for name, (jump, time_s) in self._worst.items()
        ]


def _on_the_wing(truth: Truth) -> bool:
    return (
        truth.tas_m_s > _FLYING_M_S and max(abs(truth.alpha_deg), abs(truth.beta_deg)) < _FLYING_DEG
    )
