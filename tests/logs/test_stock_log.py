"""A log of physics that Airpath did not write, against what pymavlink reads straight from it."""

from collections import defaultdict
from statistics import median

from pymavlink.DFReader import DFReader_binary
from pytest import approx

from airpath import fly
from airpath.calibration.compare import compare
from airpath.logs import measure, read_log

# Command, first parameter, degrees north and east of home, height.
ITEMS = [
    (84, 0, 0, 0, 30),
    (3000, 3, 0, 0, 0),
    (19, 15, 0, 0, 30),
    (3000, 4, 0, 0, 0),
    (16, 0, 0.010, 0, 30),
    (16, 0, 0.010, 0.004, 30),
    (85, 0, 0.004, 0.004, 0),
]
FIELDS = {
    "ARSP": ["Airspeed"],
    "ATT": ["Pitch"],
    "BAT": ["Curr"],
    "CTUN": ["ThO"],
    "MSG": ["Message"],
    "QTUN": ["ThO"],
    "RCOU": ["C2"],
}


def mission():
    rows = [(0, 16, 0, 0, 0, 584), *((3, *item) for item in ITEMS)]
    return "QGC WPL 110\n" + "".join(
        f"{n} 0 {frame} {command} {first} 0 0 0 {north - 35.363261} {east + 149.16523} {up} 1\n"
        for n, (frame, command, first, north, east, up) in enumerate(rows)
    )


def straight_from(path):
    reader, series = DFReader_binary(str(path)), defaultdict(list)
    while message := reader.recv_match(type=list(FIELDS)):
        kind = message.get_type()
        for name in FIELDS[kind]:
            series[f"{kind}.{name}"].append((message.TimeUS / 1e6, getattr(message, name)))
    return series


def test_ardupilots_own_quadplane_is_split_and_measured(sitl, tmp_path):
    (tmp_path / "hop.waypoints").write_text(mission())
    options = {"aircraft": "sitl-quadplane", "physics": "stock", "sitl": sitl, "report": False}
    result = fly(mission=tmp_path / "hop.waypoints", out=tmp_path / "run", **options)
    assert result.outcome == "landed"
    path = result.run_dir / "flight.BIN"
    log, series = read_log(path), straight_from(path)
    measured = measure(log)

    def said(text):
        return next(time_s for time_s, line in series["MSG.Message"] if line.startswith(text))

    def phase_at(time_s):
        return next(p for p in measured.phases if p.start_s <= time_s < p.end_s)

    # The firmware's own messages, which the phase finder never reads, say what was happening.
    hover_s = said("Mission: 3") + 4, said("Mission: 4") - 1
    cruise_s = said("Transition done") + 10, said("Reached waypoint #5") - 1
    expected = [
        (said("Throttle armed") - 2, "ground"),
        (said("Mission: 3") - 4, "climb"),
        (sum(hover_s) / 2, "hover"),
        (said("Transition airspeed reached"), "transition"),
        (sum(cruise_s) / 2, "cruise"),
        (said("Reached waypoint #5") + 2, "turn"),
        (said("VTOL position1") + 1, "transition"),
        (said("Land final started"), "landing"),
        (said("Throttle disarmed"), "ground"),
    ]
    assert [(time_s, phase_at(time_s).name) for time_s, _ in expected] == expected
    # Its rotors stop as the transition is declared done.
    ends_s = phase_at(said("Transition airspeed reached")).end_s
    assert ends_s == approx(said("Transition done"), abs=1.5)

    def direct(name, span_s):
        return median(value for time_s, value in series[name] if span_s[0] < time_s < span_s[1])

    # The two choose different seconds, so they agree only as far as the flight was steady.
    hover, cruise = measured.hover, measured.cruise
    assert log.simulated and not log.warnings
    assert hover.throttle == approx(direct("QTUN.ThO", hover_s), abs=0.005)
    assert hover.current_a == approx(direct("BAT.Curr", hover_s), rel=0.02)
    assert cruise.ias_m_s == approx(direct("ARSP.Airspeed", cruise_s), abs=0.2)
    assert cruise.throttle == approx(direct("CTUN.ThO", cruise_s) / 100, abs=0.01)
    assert cruise.current_a == approx(direct("BAT.Curr", cruise_s), rel=0.02)
    assert cruise.pitch_deg == approx(direct("ATT.Pitch", cruise_s), abs=0.2)
    assert cruise.servo_trim_us == approx(direct("RCOU.C2", cruise_s), abs=3)

    # These rotors have no edgewise drag, which must not make a gale out of a calm descent.
    figures = {item.where: item for item in compare(log, "sitl-quadplane").figures}
    assert figures["landing on rotors"].verdict == "ok"
