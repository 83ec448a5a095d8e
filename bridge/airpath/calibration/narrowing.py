"""What a calibration leaves of an aircraft file's `[uncertainty]`."""

from collections.abc import Mapping
from math import hypot, log

from airpath.aircraft import AircraftSpec
from airpath.aircraft.spec.uncertainty import Estimated
from airpath.calibration.noise import Z_95

# Between days and batteries, the energy of one public multirotor's flights differs by this much.
_DAY_TO_DAY = 0.03
# Drag is fitted to the cruise power with these taken as known, so it has taken up their errors.
_WITHIN_DRAG: tuple[Estimated, ...] = ("pusher_power", "oswald")


def narrowed(
    spec: AircraftSpec, intervals: Mapping[str, tuple[float, float]]
) -> dict[Estimated, float]:
    """Those that shrink. `intervals` are the fitted values' 95 % ones, by name."""
    before, after = spec.uncertainty or {}, {}
    for name in before:
        low, high = intervals.get(name, (0.0, 0.0))
        if low > 0:
            after[name] = hypot(log(high / low) / (2 * Z_95) * _share(spec, name), _DAY_TO_DAY)
    if "drag" in after:
        after |= {name: 0.0 for name in _WITHIN_DRAG if name in before}
    return {name: round(sigma, 3) for name, sigma in after.items() if sigma < before[name]}


def _share(spec: AircraftSpec, name: Estimated) -> float:
    """Of the estimate, in the key that was fitted."""
    if name == "drag" and spec.wing:
        return spec.wing.cd0 / (spec.wing.cd0 + spec.body.pod_cda_m2 / spec.wing.area_m2)
    return 1.0
