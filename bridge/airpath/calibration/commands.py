"""What the autopilot asked of each of a model's motors and servos, sample for sample."""

from collections.abc import Mapping
from contextlib import suppress

import numpy as np

from airpath.aircraft import Model
from airpath.core.actuators import Wiring
from airpath.core.columns import column_blocks
from airpath.core.errors import InputError
from airpath.logs import FlightLog
from airpath.logs.series import MAX_DURATION_S, Trace
from airpath.logs.table import RATES
from airpath.params import wire
from airpath.run.folder import TRUTH


def rates_and_commands(
    model: Model, log: FlightLog, params: Mapping[str, float]
) -> tuple[Trace | None, dict[str, Trace]]:
    """Body rates in deg/s; and by part, a motor's throttle or a servo's angle in radians.

    Raises `InputError` if the parameters do not say which channel drives which part.
    """
    if log.kind in ("run", "csv"):
        rates, columns = _columns(model, log)
        if not columns:
            return rates, {}
        wiring = _wiring(model, params)
        pulses = {name: trace for (name, unit), trace in columns.items() if unit == "pwm_us"}
        found = {name: trace for (name, unit), trace in columns.items() if unit == "command"}
    else:
        rates, outputs = log.full_rate.rates_deg_s, log.full_rate.outputs
        if not outputs:
            return rates, {}
        wiring, by_number = _wiring(model, params), {o.channel.number: o for o in outputs}
        driven = {
            name: by_number[channel.number]
            for name, channel in wiring.channels.items()
            if channel.number in by_number
        }
        pulses = {name: output.pwm_us for name, output in driven.items()}
        found = {p.name: driven[p.name].command for p in model.propulsors if p.name in driven}
    for surface in (surface for surface in model.surfaces if surface.name in pulses):
        (time_s, pwm_us), travel_rad = pulses[surface.name], surface.servo.travel_rad
        neutral_us, rad_per_us = surface.linkage(wiring.channels[surface.name])
        angle_rad = np.clip((pwm_us - neutral_us) * rad_per_us, -travel_rad, travel_rad)
        found[surface.name] = Trace(time_s, angle_rad * (pwm_us > 0))
    for tilt in (tilt for tilt in model.tilts if tilt.name in pulses):
        (time_s, pwm_us), table = pulses[tilt.name], tilt.pulse_to_rad(wiring.channels[tilt.name])
        found[tilt.name] = Trace(time_s, np.interp(pwm_us, table.x, table.y))
    return rates, found


def _wiring(model: Model, params: Mapping[str, float]) -> Wiring:
    if "FRAME_CLASS" in params:
        # Copter numbers its motors as a quadplane does.
        functions = {name: value for name, value in params.items() if name.endswith("_FUNCTION")}
        frame = {f"Q_{name}": params.get(name, 1) for name in ("FRAME_CLASS", "FRAME_TYPE")}
        params = {**functions, **frame, "Q_ENABLE": 1}
    return wire(params, model.actuators())


def _columns(model: Model, log: FlightLog) -> tuple[Trace | None, dict[tuple[str, str], Trace]]:
    """Each part's own columns, as `truth.csv` has them. They are too many to keep for every log."""
    wanted = [(part.name, "command") for part in model.propulsors]
    wanted += [(part.name, "pwm_us") for part in (*model.surfaces, *model.tilts)]
    names = {name: [name] for name in ("time_s", *RATES, *map(".".join, wanted))}
    blocks = []
    # A packed table, or a log that was made in memory, has no such file.
    with suppress(InputError):
        path = log.path / TRUTH if log.kind == "run" else log.path
        blocks = list(column_blocks(path, names, ["time_s", *RATES]))
    if not blocks:
        return None, {}
    table = {name: np.concatenate([block[name] for block in blocks]) for name in blocks[0]}
    time_s = table["time_s"]
    if abs(start_s := np.nanmin(time_s)) > MAX_DURATION_S:
        time_s = time_s - start_s
    columns = {key: Trace(time_s, table[name]) for key in wanted if (name := ".".join(key)) in table}
    return Trace(time_s, np.transpose([table[name] for name in RATES])), columns
