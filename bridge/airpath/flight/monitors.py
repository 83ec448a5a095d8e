"""ArduPilot's second battery monitor, which only the native plugin can feed."""

import re
from collections.abc import Mapping

from airpath.aircraft import Model

ONE_MONITOR = (
    "both batteries are simulated, but ArduPilot sees only the one on BATT_, so no BATT2_ "
    "failsafe can fire; --physics native gives it both"
)
_SCRIPTING_MONITOR = 29
_SETTINGS = re.compile(r"BATT2_(CAPACITY|WATT_MAX|(LOW|CRT|FS|ARM)_.*)|(Q_M|FWD)_BAT_IDX")


def second_monitor(model: Model, set_aside: Mapping[str, float]) -> dict[str, float]:
    """With the user's own limits for it, which are otherwise set aside as the hardware's."""
    return {
        "BATT2_MONITOR": _SCRIPTING_MONITOR,
        "BATT2_CAPACITY": round(1000 * model.batteries[1].capacity_ah),
        "Q_M_BAT_IDX": model.battery_for(hovering=True),
        "FWD_BAT_IDX": model.battery_for(hovering=False),
        **{name: value for name, value in set_aside.items() if _SETTINGS.fullmatch(name)},
    }
