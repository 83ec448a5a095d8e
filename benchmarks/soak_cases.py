"""The soak's cases. A seed and a number give an aircraft, a mission, a day, ground and failures."""

from cmath import rect
from collections.abc import Callable
from itertools import product
from math import cos, degrees, floor, pi, radians, sin
from pathlib import Path
from random import Random
from typing import Any, get_args

import numpy as np

from airpath.aircraft import Model
from airpath.aircraft.imported import ImportedModel
from airpath.aircraft.load import load_any_aircraft
from airpath.core.assets import asset, bundled
from airpath.core.geo import Home, degrees_to_metres
from airpath.design import new_aircraft
from airpath.flight.failures import Failure
from airpath.mission import Command
from airpath.physics.imported.resolve import resolve_any

Table = dict[str, Any]
Relief = Callable[[Any, Any], Any]
"""The ground's height above home, from metres north and east."""

DESIGNS: dict[str, Table] = {
    "quadplane": {},
    "twin-tractor": {"motors": 2, "tractor": True, "layout": "vtail"},
    "flying-wing": {"layout": "elevons"},
    "tricopter": {"rotors": 3},
    "hexaplane": {"rotors": 6},
    "octaplane": {"rotors": 8},
    "two-batteries": {},
    "tilt-tri": {"vtol": "tilt-tri"},
    "tilt-quad": {"vtol": "tilt-quad"},
    "continuous-tilt": {"vtol": "tilt-quad", "tilt": "continuous"},
    "binary-tilt": {"vtol": "tilt-tri", "tilt": "binary"},
    "tailsitter": {"vtol": "tailsitter"},
    "vectored-tailsitter": {"vtol": "vectored-tailsitter"},
    "quad-tailsitter": {"vtol": "quad-tailsitter"},
    "flaps": {"rotors": 0, "flaps": "flaps"},
    "flaperons": {"rotors": 0, "flaps": "flaperons"},
    "glider": {"rotors": 0, "motors": 0},
    "multirotor": {"vtol": "multirotor"},
}
AIRFRAMES = [*(f"new {name}" for name in DESIGNS), *bundled("aircraft")]
KINDS = get_args(Failure.model_fields["kind"].annotation)
PLACES = [(47.3, 8.5), (-35.4, 149.2), (0.0, -78.0), (69.6, 19.0), (-16.8, 179.999), (44.0, -71.5)]
ABOVE_HOME, ABOVE_TERRAIN = 3, 10
MARGIN_M = 2000


def make_case(seed: int, number: int, folder: Path) -> tuple[list[str], bool, Table]:
    """Writes its files. Gives words for it, whether it is for 4.8, and its scenario."""
    random = Random(f"{seed} {number}")
    on_48, on_bridge = number % 7 == 3, number % 20 == 9
    name = "j3cub" if number % 100 == 49 else AIRFRAMES[number % len(AIRFRAMES)]
    aircraft, changes = _aircraft(random, name, folder)
    model = resolve_any(load_any_aircraft(aircraft, changes))
    home = Home(*random.choice(PLACES), random.choice([60, 300, 600, 1500]), random.randrange(360))
    scenario: Table = {
        "aircraft": aircraft,
        "changes": changes,
        "home": [home.lat_deg, home.lon_deg, home.alt_m, home.heading_deg],
        "autopilot": "ardupilot",
        "physics": "jsbsim" if on_bridge else "native",
        "seed": random.getrandbits(32),
        "time_limit_s": 150,
        "wind": _wind(random, model, home, folder),
        # A shorter wait at the end of each landing.
        "set": {"Q_LAND_FINAL_ALT": 3} if model.lift else {"LAND_DISARMDELAY": 2},
    }
    words = [name, scenario["physics"], *(["4.8"] if on_48 else [])]
    relief: Relief = lambda north_m, east_m: 0.0  # noqa: E731
    if random.random() < 0.35 and name != "j3cub":
        relief = _relief(random)
        scenario |= {"terrain": _write_tiles(relief, home, folder), "terrain_margin_m": MARGIN_M}
        words.append("terrain")
    if random.random() < 0.5:
        scenario["temperature_c"] = random.randint(-15, 40)
    if random.random() < 0.2:
        scenario["set"] |= {"RNGFND1_TYPE": 100, "RNGFND1_MAX_CM": 4000, "RNGFND_LANDING": 1}
        words.append("rangefinder")
    if model.lift and random.random() < 0.15:
        scenario["dock"] = _dock(random)
        words.append("dock")
    if random.random() < 0.1:
        optics = {"sensor_width_mm": 23.5, "sensor_height_mm": 15.6, "focal_length_mm": 16}
        scenario["camera"] = optics | {"image_width_px": 6000}
        words.append("camera")
    scenario["mission"] = _write_mission(random, model, home, relief, scenario, folder)
    count = random.choice([0, 0, 1, 1, 1, 2])
    scenario["failures"] = [_failure(random, model, on_48) for _ in range(count)]
    return words + [failure["kind"] for failure in scenario["failures"]], on_48, scenario


def _aircraft(random: Random, name: str, folder: Path) -> tuple[str, Table]:
    if name == "j3cub":
        return str(asset("sim", "aircraft", "_j3cub.toml")), {}
    if not name.startswith("new "):
        return name, {}
    design = name.removeprefix("new ")
    mass_kg = round(1.2 * 10 ** random.uniform(0, 0.6 if "tailsitter" in design else 1), 1)
    span_m = random.uniform(0.95, 1.15) * mass_kg ** (1 / 3) * (1.9 if design == "glider" else 1)
    figures = DESIGNS[design] | {"mass": mass_kg}
    figures |= {} if design == "multirotor" else {"span": round(span_m, 2)}
    path, _ = new_aircraft(folder / "aircraft.toml", figures)
    battery = {"curve": random.choice(["lipo", "li-ion"]), "cycles": random.choice([0, 0, 200])}
    changes = {"battery": battery}
    if design == "two-batteries":
        keys = {"cells", "capacity_ah", "resistance_ohm"}
        changes["forward_battery"] = load_any_aircraft(path).battery.model_dump(include=keys)
    return str(path), changes


def _wind(random: Random, model: Model, home: Home, folder: Path) -> Table:
    if random.random() < 0.1:
        return {}
    speed_m_s = round(random.uniform(0, min(0.3 * model.cruise_eas_m_s, 6)), 1)
    # An aircraft without rotors takes off roughly into the wind.
    from_deg = (home.heading_deg + random.randint(-1, 1) * (120 if model.lift else 30)) % 360
    wind: Table = {"speed_m_s": speed_m_s, "from_deg": from_deg}
    wind["profile"] = random.choice(["log", "log", "power", "uniform"])
    if random.random() < 0.7:
        wind["turbulence"] = {
            "model": random.choice(["dryden", "von-karman"]),
            "severity": random.choice(["light"] * 5 + ["moderate"]),
            "correlation": random.choice(["dryden", "dryden", "single-point"]),
            "way_in": random.choice(["air"] * 9 + ["sensors"]),
        }
    extra = random.choice(["", "", "gust", "gust", "load", "change", "table", "measured"])
    if extra in ("gust", "load"):
        gust = {
            "shape": random.choice(["pulse", "edge"]),
            "velocity_m_s": [round(random.uniform(-3, 3), 1) for _ in "xyz"],
            "axes": random.choice(["earth", "body"]),
            "duration_s": random.randint(1, 4),
            "at_phase": random.choice(["hover", "transition", "cruise", "landing"]),
        }
        wind["gusts"] = [gust]
        if extra == "load" and not isinstance(model, ImportedModel):
            gust["way_in"] = "load"
            wind["load"] = {"force_n_per_m_s": [0.2 * model.mass_kg] * 3}
    elif extra == "change":
        veer = {"from_deg": (from_deg + 70) % 360, "up_m_s": 0.5}
        wind["changes"] = [{"at_time_s": random.randint(30, 80), "over_s": 10} | veer]
    elif extra == "table":
        wind["table"] = [
            {"height_agl_m": height_m, "speed_m_s": height_m / 25, "from_deg": 3 * height_m}
            for height_m in (0, 20, 60)
        ]
    elif extra == "measured":
        rows = (
            f"{n / 4},{1 + sin(n / 9):.2f},{random.gauss(0, 0.4):.2f},{0.4 * sin(n / 5):.2f}\n"
            for n in range(240)
        )
        (folder / "sonic.csv").write_text("time,u,v,w\n" + "".join(rows))
        wind["measured"] = {"file": str(folder / "sonic.csv")}
    return wind


def _relief(random: Random) -> Relief:
    """A slope of up to 6 %, which levels off far away, and hills of up to 8 % on it."""
    slope, uphill = random.uniform(0, 0.06), random.uniform(0, 2 * pi)
    hill_m, shift = random.uniform(80, 250), random.uniform(0, 2 * pi)
    height_m = random.uniform(0, 0.08) * hill_m

    def relief(north_m: Any, east_m: Any) -> Any:
        along_m = north_m * cos(uphill) + east_m * sin(uphill)
        hills = np.sin(north_m / hill_m + shift) * np.cos(east_m / hill_m) - sin(shift)
        return slope * np.clip(along_m, -3000, 3000) + height_m * hills

    return relief


def _write_tiles(relief: Relief, home: Home, folder: Path) -> list[str]:
    """SRTM tiles. Some homes are on a tile's edge or corner, and one is by the date line."""
    paths, shares = [], np.linspace(0, 1, 1201)
    souths, wests = ({floor(deg - 0.2), floor(deg + 0.2)} for deg in (home.lat_deg, home.lon_deg))
    for south, west in product(sorted(souths), sorted(wests)):
        lats, lons = south + shares[::-1, None], west + shares
        north_m = degrees_to_metres(home.lat_deg, home.lon_deg, lats, home.lon_deg)[0]
        east_m = degrees_to_metres(home.lat_deg, home.lon_deg, home.lat_deg, lons)[1]
        west = (west + 180) % 360 - 180
        name = f"{'NS'[south < 0]}{abs(south):02}{'EW'[west < 0]}{abs(west):03}.hgt"
        (home.alt_m + relief(north_m, east_m)).round().astype(">i2").tofile(folder / name)
        paths.append(str(folder / name))
    return paths


def _dock(random: Random) -> Table:
    side_m = random.choice([1.2, 2.5, 4])
    dock: Table = {"length_m": side_m, "width_m": side_m, "gps_error_m": random.choice([0, 0.3])}
    # Steering onto the beacon takes Lua, which is not promised to repeat.
    return dock | ({"beacon": {"steer": False}} if random.random() < 0.5 else {})


def _write_mission(
    random: Random, model: Model, home: Home, relief: Relief, scenario: Table, folder: Path
) -> str:
    """Out on the wing, round a corner, and down: somewhere else, or now and then back at home."""
    speed_m_s, out_rad = model.cruise_eas_m_s, radians(home.heading_deg)
    frame = ABOVE_TERRAIN if "terrain" in scenario and random.random() < 0.5 else ABOVE_HOME
    height_m = random.randint(15, 22) + 8 * ("terrain" in scenario)
    corner_m = rect(speed_m_s * random.uniform(14, 17), out_rad)
    turn_rad = radians(random.uniform(-90, 90) / (1 if model.lift else 4))
    spot_m = corner_m + rect(speed_m_s * (11 if model.lift else 17), out_rad + turn_rad)

    def row(command: str, at_m: complex | None = None, up_m: float = 0, first: float = 0) -> str:
        lat_deg, lon_deg = (0, 0) if at_m is None else home.to_lat_lon(at_m.real, at_m.imag)
        if at_m is not None and frame == ABOVE_HOME:
            up_m += float(relief(at_m.real, at_m.imag))
        datum = ABOVE_HOME if at_m is None else frame
        return f"{datum} {Command[command].value} {first} 0 0 0 {lat_deg} {lon_deg} {up_m:.1f} 1"

    if model.lift:
        rows = [row("NAV_VTOL_TAKEOFF", None, height_m)]
    else:
        rows = [row("NAV_TAKEOFF", None, height_m, 6 if isinstance(model, ImportedModel) else 15)]
    if "camera" in scenario:
        rows.append(row("DO_SET_CAM_TRIGG_DIST", first=20))
    rows.append(row("NAV_WAYPOINT", corner_m, height_m))
    if model.lift and "dock" not in scenario and random.random() < 0.1:
        scenario["set"]["Q_RTL_MODE"] = 3
        scenario["set"]["Q_RTL_ALT"] = scenario["set"]["RTL_ALTITUDE"] = height_m
        rows.append(row("NAV_RETURN_TO_LAUNCH"))
    else:
        rows.append(row("NAV_VTOL_LAND" if model.lift else "NAV_LAND", spot_m))
    rows.insert(0, f"0 16 0 0 0 0 {home.lat_deg} {home.lon_deg} {home.alt_m} 1")
    lines = (f"{seq} 0 {text}\n" for seq, text in enumerate(rows))
    (folder / "mission.waypoints").write_text("QGC WPL 110\n" + "".join(lines))
    return str(folder / "mission.waypoints")


def _failure(random: Random, model: Model, on_48: bool) -> Table:
    def between(low: float, high: float) -> float:
        return round(random.uniform(low, high), 3)

    def one_of(parts: Any, **more: Any) -> Table | None:
        return {"target": random.choice(parts).name, **more} if parts else None

    no_gps = ("SIM_GPS1_ENABLE", 0) if on_48 else ("SIM_GPS_DISABLE", 1)
    sensors = [no_gps, ("SIM_MAG1_FAIL", 1), ("SIM_RC_FAIL", 1), ("SIM_BARO_DISABLE", 1)]
    is_own = not isinstance(model, ImportedModel)
    stuck = one_of([*model.surfaces, *model.tilts])
    for surface in model.surfaces if stuck and random.random() < 0.5 else ():
        if surface.name == stuck["target"]:
            stuck["angle_deg"] = between(-0.9, 0.9) * degrees(surface.servo.travel_rad)
    settings: dict[str, Table | None] = {
        "rotor": one_of(model.rotors, strength=random.choice([0, 0.6, 0.8, 0.9])),
        "chipped_propeller": one_of(model.propulsors, vibration_scale=between(2, 40)),
        "pusher": {} if model.pusher.names else None,
        "servo_stuck": stuck,
        "servo_floating": one_of(model.surfaces),
        "pitot_blocked": random.choice([{}, {"reading_m_s": between(0, 35)}]),
        "pack": random.choice(
            [{"charge": between(0, 0.3)}, {"capacity_scale": 0.05}, {"resistance_scale": 4}]
        ),
        "payload": {"mass_kg": between(0.05, 0.3) * model.mass_kg} if is_own else None,
        "cg": {"cg_aft_m": between(-0.03, 0.04)} if is_own else None,
        "param": dict(zip(("name", "value"), random.choice(sensors), strict=True)),
        "gcs_link": random.choice([{}, {"duration_s": 15}]),
    }
    kind = random.choice([kind for kind in KINDS if settings[kind] is not None])
    phases = ["hover", "transition", "cruise", "landing"] if model.lift else ["cruise"]
    moment = random.choice(
        [
            {"after_s": between(0, 60)},
            {"after_s": between(0, 30)},
            {"phase": random.choice(phases), "delay_s": between(0, 4)},
            {"phase": random.choice(phases)},
            {"when": f"height_m > {between(1, 15)}"},
        ]
    )
    return {"kind": kind, **settings[kind], **moment}
