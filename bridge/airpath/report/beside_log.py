"""A run beside the logged flight that it repeats."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from airpath.core.tabular import Tabular, figure
from airpath.logs.phases import energy_wh, rows_of, wing_borne
from airpath.logs.series import RATE_HZ, Array, longest_run, mean, smooth
from airpath.logs.table import FlightLog, Signals
from airpath.report.colours import OTHER_COLOUR
from airpath.report.page import COLOURS, Section
from airpath.report.timeline import Panel, timeline
from airpath.report.view.embed import View
from airpath.report.view.plots import onto, shared_times
from airpath.report.view.recording import Recording, read_recording

_FIGURES = (
    ("In the air, s", ".0f"),
    ("On the rotors, s", ".0f"),
    ("Distance, km", ".2f"),
    ("Highest, m", ".0f"),
    ("Indicated airspeed on the wing, m/s", ".1f"),
    ("Power on the wing, W", ".0f"),
    ("Power on the rotors, W", ".0f"),
    ("Energy in the air, Wh", ".1f"),
    ("Lowest voltage, V", ".1f"),
)


def repeated_flight(log: FlightLog) -> Recording:
    """Without the log's other flights: the mission was that of its longest armed stretch."""
    signals = log.signals
    rows = longest_run(signals.armed > 0.5)
    kept = Signals(**{name: values[rows] for name, values in vars(signals).items()})
    return read_recording(replace(log, signals=kept))


def beside_log(run: Recording, log: Recording) -> Section:
    """`log` is already laid over the run."""
    assert run.signals and log.signals
    rows = [
        (label, figure(logged, spec), figure(flown, spec), figure(flown - logged, f"+z{spec}"))
        for (label, spec), logged, flown in zip(_FIGURES, _figures(log), _figures(run), strict=True)
    ]
    flown_s, logged_s = run.signals.time_s, log.signals.time_s
    time_s = shared_times(flown_s, logged_s)
    panels = [
        Panel(
            title,
            [("model", onto(time_s, flown_s, flown)), ("log", onto(time_s, logged_s, logged))],
            colours=(COLOURS[0], OTHER_COLOUR),
        )
        for (title, flown), (_, logged) in zip(
            _lines(run.signals), _lines(log.signals), strict=True
        )
    ]
    text = (
        f"The longest flight in {log.name} is laid over the model's, in pink, with the take-offs "
        "lined up. The phases and the instruments are the model's."
    )
    table = Tabular(("Figure", "Log", "Model", "Model minus log"), rows)
    plots = timeline(time_s, panels, run.phases, [], key=False)
    return Section("Beside the log", [text], [table], [plots], View(run, log))


def _figures(flight: Recording) -> Sequence[float]:
    signals, phases = flight.signals, [phase for phase in flight.phases if phase.flight]
    assert signals
    flying, on_wing = rows_of(signals, phases), rows_of(signals, filter(wing_borne, phases))
    on_rotors = rows_of(signals, (phase for phase in phases if phase.on_rotors))
    power_w = signals.voltage_v * signals.current_a
    return (
        flying.sum() / RATE_HZ,
        on_rotors.sum() / RATE_HZ,
        np.nansum(signals.ground_speed_m_s[flying]) / RATE_HZ / 1000,
        np.fmax.reduce(signals.height_m),
        mean(signals.ias_m_s[on_wing]),
        mean(power_w[on_wing]),
        mean(power_w[on_rotors]),
        energy_wh(power_w[flying]) or np.nan,
        np.fmin.reduce(smooth(signals.voltage_v, 1.0)),
    )


def _lines(signals: Signals) -> list[tuple[str, Array]]:
    return [
        ("Height, m", signals.height_m),
        ("Indicated airspeed, m/s", signals.ias_m_s),
        ("Ground speed, m/s", signals.ground_speed_m_s),
        ("Pitch, deg", signals.pitch_deg),
        ("Roll, deg", signals.roll_deg),
        ("Forward throttle", signals.throttle),
        ("Power, W", smooth(signals.voltage_v * signals.current_a, 1.0)),
        ("Battery voltage, V", signals.voltage_v),
    ]
