"""`truth.csv`: what really happened, 25 times a simulated second."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from math import nan
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple

from airpath.core.phases import Phase as Phase

if TYPE_CHECKING:
    from numpy.typing import NDArray

TICK_HZ = 25


class Truth(NamedTuple):
    """The aircraft's true state. What a back end cannot know is NaN."""

    time_s: float
    north_m: float
    east_m: float
    height_m: float
    """Above the parked position."""
    v_north_m_s: float
    v_east_m_s: float
    v_down_m_s: float
    roll_deg: float
    pitch_deg: float
    yaw_deg: float
    p_deg_s: float
    q_deg_s: float
    r_deg_s: float
    tas_m_s: float
    eas_m_s: float
    ias_m_s: float
    """What the autopilot's sensor shows, `ARSPD_RATIO` included, without its noise."""
    alpha_deg: float
    beta_deg: float
    density_kg_m3: float
    elevon_deg: float
    """The mean pitch surface (elevons, elevator or V-tail), positive trailing edge up."""
    elevon_us: float
    aileron_deg: float
    """Positive rolls right."""
    throttle: float
    """The forward motors', 0 to 1."""
    hover_throttle: float
    """The lift rotors' mean, on the scale of `Q_M_THST_HOVER`."""
    pusher_thrust_n: float
    disc_thrust_n: float
    """Mean thrust per lift rotor."""
    voltage_v: float
    current_a: float
    charge: float
    wind_north_m_s: float
    """The mean wind's velocity, without gusts."""
    wind_east_m_s: float
    wind_down_m_s: float
    gust_north_m_s: float
    gust_east_m_s: float
    gust_down_m_s: float
    pitot_cp: float
    pitot_rotor_term: float
    pitot_before_m_s: float
    pitot_after_m_s: float
    saturated: float
    """1 while a surface in use or a lift rotor is commanded to its limit."""
    on_ground: float
    height_agl_m: float = nan
    """Above where it would stand on the ground below it."""
    quat_w: float = nan
    """The rotation from body axes to north, east and down, which has no singularity."""
    quat_x: float = nan
    quat_y: float = nan
    quat_z: float = nan
    sensed_alpha_deg: float = nan
    """The angle of attack with any gust that was sent into the sensors alone."""
    parts: Mapping[str, float] = MappingProxyType({})
    """Each part's own channels, such as `motor_1.thrust_n` and `aileron.angle_deg`."""


class PilotStatus(NamedTuple):
    """What the autopilot says of itself."""

    armed: float = 0.0
    assisting: float = 0.0
    """1 while the lift rotors help a wing-borne aircraft (Q_assist)."""
    mission_item: float = 0.0
    roll_demand_deg: float = float("nan")
    pitch_demand_deg: float = float("nan")
    cross_track_m: float = float("nan")


CHANNELS = Truth._fields[:-1]
"""Those that every aircraft has."""
# Later channels stand after `phase`, so that a program that counts columns still works.
_FIRST = CHANNELS.index("on_ground") + 1
COLUMNS = (*CHANNELS[:_FIRST], *PilotStatus._fields, "phase", *CHANNELS[_FIRST:])


class TruthWriter:
    """Streams rows to disk, so that a long flight takes no more memory than a short one."""

    def __init__(self, path: Path) -> None:
        self._file = path.open("x", encoding="utf-8")
        self._row = ""

    def write(self, truth: Truth, status: PilotStatus, phase: Phase) -> None:
        if not self._row:
            self._start(list(truth.parts))
        values = (*truth[:_FIRST], *status, phase, *truth[_FIRST:-1], *truth.parts.values())
        self._file.write(self._row % values)

    def _start(self, parts: list[str]) -> None:
        formats = {"time_s": "%.2f", "north_m": "%.2f", "east_m": "%.2f", "phase": "%s"}
        cells = [*(formats.get(name, "%.6g") for name in COLUMNS), *["%.4g"] * len(parts)]
        self._row = ",".join(cells) + "\n"
        self._file.write(",".join([*COLUMNS, *parts]) + "\n")

    def close(self) -> None:
        if not self._row:
            self._start([])
        self._file.close()


def read_truth(path: Path) -> "dict[str, NDArray[Any]]":
    """Each column by name: `phase` as text, the rest as numbers. A cut last row is dropped."""
    import numpy as np

    from airpath.core.columns import column_blocks

    names = {name: [name] for name in (*COLUMNS, *part_columns(path))}
    blocks = list(column_blocks(path, names, ["time_s"], text=["phase"]))
    if not blocks:
        return {name: np.zeros(0) for name in COLUMNS}
    return {name: np.concatenate([block[name] for block in blocks]) for name in blocks[0]}


def part_columns(path: Path) -> list[str]:
    with suppress(OSError), path.open(encoding="utf-8-sig", errors="replace") as file:
        return re.findall(r"[a-z]\w*\.[a-z]\w*", file.readline(100_000))
    return []


def truth_blocks(
    path: Path, columns: Sequence[str], rows: int = 2000
) -> "Iterator[dict[str, NDArray[Any]]]":
    """Numeric columns, some rows at a time, so that a long flight is never held whole.

    A channel that came after the release that flew it is NaN.
    """
    import numpy as np

    from airpath.core.columns import column_blocks

    required = [name for name in columns if name in COLUMNS[: COLUMNS.index("phase")]]
    for block in column_blocks(path, {name: [name] for name in columns}, required, rows):
        unknown = np.full(max(map(len, block.values())), nan)
        yield {name: block.get(name, unknown) for name in columns}
