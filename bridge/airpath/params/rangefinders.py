"""The rangefinders that a parameter file describes. SITL's own driver reads each one's beam."""

from collections.abc import Iterator, Mapping
from math import cos, radians, sin
from typing import Any

from airpath.core.frames import Vec3

NUMBERS = "123456789A"
_SIMULATED = NUMBERS[:6]
_SITL_TYPE, _DOWN = 100.0, 25
# ArduPilot's defaults. The other settings are about wiring.
_SETTINGS = {"MIN_CM": 20, "MAX_CM": 700, "GNDCLEAR": 10, "ORIENT": _DOWN}
_SETTINGS |= {f"POS_{axis}": 0 for axis in "XYZ"}
_USES = ("RNGFND_LANDING", "RNGFND_LND_ORNT", "RNGFND_LND_DIST")
# Assumed, as for a small lidar: a standard deviation, and its growth with the distance.
_NOISE, _NOISE_M, _NOISE_SHARE = "SIM_SONAR_RND", 0.02, 0.002


def _level(yaw_deg: float) -> Vec3:
    return cos(radians(yaw_deg)), sin(radians(yaw_deg)), 0.0


# By RNGFNDn_ORIENT. The first 24 are yaws, most after a roll that leaves the beam where it was.
_BEAMS: dict[float, Vec3] = {n: _level(45 * (n % (8 if n < 16 else 4))) for n in range(24)}
_BEAMS |= {24: (0.0, 0.0, -1.0), _DOWN: (0.0, 0.0, 1.0), 39: (0.5**0.5, 0.0, 0.5**0.5)}


def _fitted(params: Mapping[str, float]) -> Iterator[tuple[str, bool]]:
    """Each one's prefix, and whether it can be simulated."""
    for number in (number for number in NUMBERS if params.get(f"RNGFND{number}_TYPE")):
        known = params.get(f"RNGFND{number}_ORIENT", _DOWN) in _BEAMS
        yield f"RNGFND{number}_", known and number in _SIMULATED


def simulated_rangefinders(asked: Mapping[str, float]) -> tuple[dict[str, float], str]:
    """The parameters to fly with, and a notice of any rangefinder that is left out."""
    params, left_out = {}, []
    for prefix, simulated in _fitted(asked):
        params[f"{prefix}TYPE"] = _SITL_TYPE if simulated else 0.0
        if simulated:
            names = (*(prefix + setting for setting in _SETTINGS), *_USES, _NOISE)
            params |= {name: asked[name] for name in names if name in asked}
        else:
            left_out.append(prefix.rstrip("_"))
    notice = (
        f"the flight goes without {', '.join(left_out)}: only the first six rangefinders are "
        "simulated, facing down, up, level or 45 degrees forward"
    )
    return params, notice if left_out else ""


def rangefinder_keys(
    params: Mapping[str, float], parked_height_m: float, seed: int
) -> list[dict[str, Any]]:
    """As `plugin/airpath/rangefinder.h` reads them."""
    found = []
    for prefix in (prefix for prefix, simulated in _fitted(params) if simulated):
        given = {name: params.get(prefix + name, usual) for name, usual in _SETTINGS.items()}
        # The model's legs are not the real ones', so the ground clearance sets its height.
        facing_down = given["ORIENT"] == _DOWN
        down_m = parked_height_m - given["GNDCLEAR"] / 100 if facing_down else given["POS_Z"]
        found.append(
            {
                "number": int(prefix[-2]),
                "position_m": (given["POS_X"], given["POS_Y"], down_m),
                "beam": _BEAMS[given["ORIENT"]],
                "max_m": max(given["MAX_CM"], 0) / 100,
                "noise_m": params.get(_NOISE, _NOISE_M),
                "noise_share": _NOISE_SHARE,
                "seed": str(seed),
            }
        )
    return found
