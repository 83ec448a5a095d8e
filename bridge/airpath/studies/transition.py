"""The forward transition, with and without servo trim, and with the pitot's error on and off."""

from itertools import product
from typing import Any

from airpath.core.actuators import SITL_PITOT_RATIO
from airpath.flight.fly import Flight
from airpath.predict.parameters import PITOT_KIND, PITOT_ROTOR_TERM
from airpath.report.study import Chart, Trace
from airpath.studies.bench import Bench, Flown, Study, check_range, mishaps, table_of

# SITL makes its pitot pressure with this ratio.
_IDEAL_SENSOR = {PITOT_KIND: 0, PITOT_ROTOR_TERM: 0, "ARSPD_RATIO": SITL_PITOT_RATIO}
_HUNG_S = 60.0
_AFTER_S = 20.0


def transition(bench: Bench, height_m: float = 50.0) -> Study:
    check_range("the height", height_m, 5, 1000)
    bench.need_rotors()
    bench.need_level_flight()
    trims, sensors, text = _cases(bench)
    mission = bench.write_mission(height_m)

    def script(flight: Flight) -> None:
        flight.start_mission()
        flight.wait_phase("transition", timeout_s=60 + height_m)
        give_up_s = flight.time_s + _HUNG_S
        flight.wait_for(lambda truth: flight.phase == "cruise" or truth.time_s > give_up_s)
        if flight.phase == "cruise":
            flight.wait(_AFTER_S)

    flights, rows = [], []
    for trim, sensor in product(trims, sensors):
        settings = trims[trim] | sensors[sensor]
        flights.append(bench.fly(f"{trim}, {sensor}", script, mission=mission, set=settings))
        rows.append(
            {"trimmed": not trims[trim], "sensor_error": sensor == "sensor error"}
            | _measure(flights[-1])
        )
    text += [
        f"{row['label']}: still on the rotors after {_HUNG_S:g} s, having reached "
        f"{row['top_ias_m_s']:.1f} m/s indicated; ArduPilot waits for AIRSPEED_MIN."
        for row in rows
        if row["outcome"] == "hung"
    ]
    table = table_of(
        rows,
        f"From {height_m:g} m",
        ("Lowest, m", "floor_m", ".1f"),
        ("Lost, m", "height_lost_m", ".1f"),
        ("Took, s", "time_s", ".1f"),
        ("True at end, m/s", "end_tas_m_s", ".1f"),
        ("Indicated, m/s", "end_ias_m_s", ".1f"),
    )
    passed = all(row["outcome"] == "completed" for row in rows)
    figures = {"height_m": height_m, "flights": rows}
    return bench.conclude(figures, text + mishaps(flights), [table], _charts(flights), passed)


Cases = dict[str, dict[str, float]]


def _cases(bench: Bench) -> tuple[Cases, Cases, list[str]]:
    """The parameters for each trim and each sensor, and why any case is left out."""
    model, wiring, text = bench.model, bench.setup.wiring, []
    trims: Cases = {"trimmed": {}}
    if bench.has_ardupilot:
        channels = [wiring.channels[surface.name] for surface in model.surfaces if surface.mix[1]]
        trims["centred"] = {f"SERVO{c.number}_TRIM": model.servo.neutral_us for c in channels}
    else:
        text.append("Centred servos need ArduPilot: the built-in pilot ignores SERVOn_TRIM.")
    if model.pitot.kind or model.pitot.rotor_term or abs(wiring.airspeed_gain - 1) > 0.005:
        return trims, {"sensor error": {}, "ideal sensor": _IDEAL_SENSOR}, text
    text.append(f"{model.name}'s sensor is ideal; --set {PITOT_KIND}=1 gives it side ports.")
    return trims, {"ideal sensor": {}}, text


def _measure(flown: Flown) -> dict[str, Any]:
    metrics, truth = flown.result.metrics, flown.truth
    during_m_s = truth["ias_m_s"][truth["phase"] == "transition"]
    row = flown.summary() | {
        "floor_m": metrics["transition_floor_m"],
        "height_lost_m": metrics["transition_sink_m"],
        "time_s": metrics["transition_time_s"],
        "end_tas_m_s": metrics["transition_end_tas_m_s"],
        "end_ias_m_s": None,
        "top_ias_m_s": float(during_m_s.max()) if len(during_m_s) else None,
    }
    if row["time_s"] is not None:
        row["end_ias_m_s"] = float(truth["ias_m_s"][truth["phase"] == "cruise"][0])
    elif flown.ended_well:
        row["outcome"] = "hung"
    return row


def _charts(flights: list[Flown]) -> list[Chart]:
    panels = {
        "height_m": "Height (m)",
        "tas_m_s": "True airspeed (m/s)",
        "pitch_deg": "Pitch (deg)",
        "hover_throttle": "Lift rotors' throttle",
    }
    traces: dict[str, list[Trace]] = {key: [] for key in panels}
    for flown in flights:
        for start_s in flown.truth["time_s"][flown.truth["phase"] == "transition"][:1]:
            truth = flown.between(start_s - 2, flown.result.sim_time_s)
            for key in panels:
                traces[key].append(Trace(flown.label, truth["time_s"] - start_s, truth[key]))
    return [Chart("Time since the transition began (s)", panels[k], traces[k]) for k in panels]
