"""What the view plays: channels named as in `truth.csv`, from a run or a log."""

from collections.abc import Iterable, Mapping, Sequence
from math import ceil
from pathlib import Path

import numpy as np

from airpath.core.columns import column_blocks
from airpath.core.errors import InputError
from airpath.core.files import read_text
from airpath.logs import FlightLog, quaternions
from airpath.logs.phases import Period
from airpath.logs.series import RATE_HZ, Array, resample
from airpath.logs.table import ANGLES, ATTITUDE
from airpath.params.outputs import FUNCTIONS
from airpath.report.colours import PHASE_CODES
from airpath.report.view.packing import Packed, pack
from airpath.run.folder import TRACK, TRUTH
from airpath.run.record import Summary
from airpath.run.truth import TICK_HZ, part_columns

Track = dict[str, Array]

MAX_ROWS = 50_000
"""A longer flight is thinned to this, apart from the moments that matter."""
_SUMMARY_ROWS = 1000
_AROUND_S, _MAX_MOMENTS = 8.0, 20
_POSITION = ("north_m", "east_m", "height_m")
_MAX_PARTS = 120
# A log holds a surface's command, and not its travel.
_LOGGED_TRAVEL_DEG = 25.0


def _ned(stem: str, step: float) -> dict[str, float]:
    return {f"{stem}_{axis}_m_s": step for axis in ("north", "east", "down")}


# How finely each channel is kept; and each of a part's, by the end of its name.
_STEPS = {
    **dict.fromkeys(("time_s", *_POSITION, "height_agl_m", "voltage_v"), 0.01),
    **dict.fromkeys(ATTITUDE, 1e-4),
    **_ned("v", 0.004),
    **_ned("wind", 0.02),
    **_ned("gust", 0.02),
    **dict.fromkeys(("eas_m_s", "ias_m_s"), 0.05),
    **dict.fromkeys(("alpha_deg", "elevon_deg", "aileron_deg", "current_a"), 0.1),
    **dict.fromkeys(("throttle", "hover_throttle", "charge"), 0.005),
    **dict.fromkeys(("on_ground", "mission_item", "phase"), 1.0),
}
_PART_STEPS = {"angle_deg": 0.2, "thrust_n": 0.02, "rpm": 50.0}


def _step(name: str) -> float | None:
    return _PART_STEPS.get(name.partition(".")[2]) or _STEPS.get(name)


def channels(names: Iterable[str]) -> list[str]:
    """Those that the view needs."""
    return [name for name in names if _step(name) or name in ANGLES]


def pack_track(track: Track) -> Packed:
    return pack(track, {name: step for name in track if (step := _step(name))})


def playable(columns: Mapping[str, Array]) -> Track:
    """With a place and an attitude in every row, and time that only rises."""
    track, time_s = dict(columns), columns["time_s"]
    unknown = np.full(len(time_s), np.nan)
    attitude = np.transpose([track.get(name, unknown) for name in ATTITUDE])
    angles = quaternions.from_euler(*(np.nan_to_num(track.pop(name, unknown)) for name in ANGLES))
    attitude = np.where(np.isfinite(attitude).all(axis=1, keepdims=True), attitude, angles)
    track |= zip(ATTITUDE, attitude.T, strict=True)
    for name in _POSITION:
        values = track.get(name, unknown)
        known = np.isfinite(values + time_s)
        track[name] = np.interp(time_s, time_s[known], values[known]) if known.any() else 0 * time_s
    track["phase"] = np.nan_to_num(track.get("phase", unknown)).clip(0, len(PHASE_CODES) - 1)
    rising = time_s > np.fmax.accumulate(np.r_[-np.inf, time_s])[:-1]
    return {name: values[rising] for name, values in track.items()}


def with_phases(track: Track, phases: Sequence[Period]) -> Track:
    """With the finer phases that the plots show."""
    if not phases:
        return track
    places = np.searchsorted([phase.start_s for phase in phases], track["time_s"], "right") - 1
    codes = np.array([PHASE_CODES[phase.name] for phase in phases], float)
    return track | {"phase": codes[np.maximum(places, 0)]}


def read_track(folder: Path, record: Summary, length_s: float, most: int = MAX_ROWS) -> Track:
    """A run's, in about the same memory however long it is. `length_s` need only be rough."""
    path, stride = folder / TRUTH, ceil(length_s * TICK_HZ / most) or 1
    # In proportion, so that a summary stays small however much went wrong.
    count = ceil(_MAX_MOMENTS * most / MAX_ROWS)
    moments_s = np.array([length_s, *(event.time_s for event in record.events[:count])])
    names = channels((*_STEPS, *ANGLES, *part_columns(path)[:_MAX_PARTS]))
    blocks, first = [], 0
    for block in column_blocks(path, {n: [n] for n in names}, ["time_s"], text=["phase"]):
        time_s = block["time_s"]
        kept = (first + np.arange(len(time_s))) % stride == 0
        kept |= (np.abs(time_s[:, None] - moments_s) < _AROUND_S).any(axis=1)
        first += len(time_s)
        blocks.append({name: values[kept] for name, values in block.items()})
        if "phase" in block:
            codes = [PHASE_CODES.get(name, 0) for name in blocks[-1]["phase"].tolist()]
            blocks[-1]["phase"] = np.array(codes, float)
    blocks = blocks or [{"time_s": np.zeros(0)}]
    return playable({name: np.concatenate([b.pop(name) for b in blocks]) for name in [*blocks[0]]})


def summary_bytes(folder: Path, record: Summary) -> bytes:
    """A coarse track, which a campaign keeps as `TRACK` in place of the run's truth."""
    track = read_track(folder, record, record.sim_time_s, _SUMMARY_ROWS)
    return pack_track(track).model_dump_json().encode()


def read_summary(folder: Path) -> Track:
    try:
        return playable(Packed.model_validate_json(read_text(folder / TRACK)).unpacked())
    except (ValueError, KeyError):
        raise InputError(f"{folder / TRACK}: not a track that Airpath saved") from None


def log_track(log: FlightLog) -> Track:
    signals = log.signals
    rows = slice(None, None, ceil(len(signals.time_s) / MAX_ROWS) or 1)
    columns = {name: values for name, values in vars(signals).items() if name in _STEPS}
    columns["v_down_m_s"] = -signals.climb_m_s
    surfaces = {numbers[0]: name for name, numbers in FUNCTIONS.items() if "throttle" not in name}
    for output in log.full_rate.outputs:
        if name := surfaces.get(output.function):
            command = resample(signals.time_s, *output.command)
            columns[f"{name}.angle_deg"] = _LOGGED_TRAVEL_DEG * command
    # Across a gap in the log the aircraft keeps its last attitude.
    known = np.flatnonzero(np.isfinite(signals.quat_w))
    if len(known):
        held = known[
            np.maximum(np.searchsorted(known, np.arange(len(signals.time_s)), "right") - 1, 0)
        ]
        columns |= {name: columns[name][held] for name in ATTITUDE}
    columns = {name: values for name, values in columns.items() if np.isfinite(values).any()}
    kept = np.zeros(len(signals.time_s), bool)
    kept[rows] = kept[-round(_AROUND_S * RATE_HZ) :] = True
    return playable(
        {name: values[kept] for name, values in (columns | {"time_s": signals.time_s}).items()}
    )
