"""A DataFlash log of the built-in pilot's flight, which takes a tenth of ArduPilot's time.

It holds the true motion, so ArduPilot's estimator and filters are not in it.
"""

from math import pi, sin

import numpy as np

from airpath.flight.scenario import load_scenario
from airpath.flight.setup import Setup
from airpath.physics import Physics
from airpath.pilot import Pilot
from hardware.dataflash import Log, Table

RATE_HZ = 125
_CHANNELS = 14


def record(seconds=900, every=5, sweeps=None, **options):
    """Flies a scenario, and logs every so many frames. `sweeps(time_s)` adds pulses by channel."""
    setup = Setup.of(load_scenario(**options))
    model, wiring, home, scenario = setup.model, setup.wiring, setup.home, setup.scenario
    pilot = Pilot(model, wiring, setup.params, setup.mission, home, RATE_HZ)
    physics = Physics(
        model, wiring, home, scenario.wind, scenario.seed, RATE_HZ, 1.0, setup.surroundings()
    )
    sent = ()
    sensors, truths, frames, pulses = physics.sensors, [], [], []
    while sensors.time_s < seconds and not (pilot.finished or physics.crash):
        for frame in range(every):
            pwm = pilot.step(sensors)
            if sweeps:
                pwm = [round(x + more) for x, more in zip(pwm, sweeps(sensors.time_s), strict=True)]
            if not frame:
                truths.append(truth := physics.truth()[:-1])
                frames.append(sensors)
                pulses.append(pwm[:_CHANNELS])
            # As in SITL, an output takes effect in the next frame.
            sensors, sent = physics.step(sent or pwm), pwm
    assert not physics.crash, physics.crash
    names = physics.truth()._fields[: len(truth)]
    flown = dict(zip(names, np.transpose(truths), strict=True))
    flown |= dict(zip(sensors._fields, np.transpose(frames), strict=True))
    return _as_log(flown, np.transpose(pulses), setup)


def chirps(start_s, each_s, pulses_us):
    """One after another, from 0.5 to 3 Hz. Each item of `pulses_us` has sizes by channel."""

    def at(time_s):
        index, since_s = divmod(time_s - start_s, each_s)
        sizes = pulses_us[int(index)] if 0 <= index < len(pulses_us) else {}
        wave = sin(2 * pi * since_s * (0.5 + 1.25 * since_s / each_s))
        return [wave * sizes.get(number, 0) for number in range(1, 17)]

    return at


def _as_log(flown, pulses, setup):
    time_us, home = 1e6 * flown["time_s"], setup.home
    zero = 0 * time_us

    def table(codes, **columns):
        return Table("Q" + codes, {"TimeUS": time_us, **columns})

    def columns(**names):
        return {field: flown[name] for field, name in names.items()}

    gyro = {f"Gyr{x}": np.radians(flown[f"{y}_deg_s"]) for x, y in zip("XYZ", "pqr", strict=True)}
    accel = {f"Acc{x}": flown[f"accel_{x.lower()}_m_s2"] for x in "XYZ"}
    lat_deg, lon_deg = np.transpose(list(map(home.to_lat_lon, flown["north_m"], flown["east_m"])))
    height_m, ias_m_s = flown["height_m"], flown["ias_m_s"]
    pressure_pa = 101_325 * (1 - 2.25577e-5 * (home.alt_m + height_m)) ** 5.25588
    params = setup.params | {"INS_GYRO_FILTER": 0, "SCHED_LOOP_RATE": RATE_HZ}
    names, values = np.array(list(params), "S16"), np.array(list(params.values()), float)
    velocity = columns(VN="v_north_m_s", VE="v_east_m_s", VD="v_down_m_s")
    return Log(
        PARM=Table("QNf", {"TimeUS": 0 * values, "Name": names, "Value": values}),
        SIM=table("B", On=zero),
        STAT=table("B", Armed=zero + 1),
        ATT=table("fff", **columns(Roll="roll_deg", Pitch="pitch_deg", Yaw="yaw_deg")),
        IMU=table("Bffffff", I=zero, **gyro, **accel),
        XKF1=table("Bffffff", C=zero, **velocity, GX=zero, GY=zero, GZ=zero),
        POS=table("LLff", Lat=lat_deg, Lng=lon_deg, Alt=home.alt_m + height_m, RelHomeAlt=height_m),
        BARO=table("Bf", I=zero, Press=pressure_pa),
        ARSP=table(
            "BffB", I=zero, Airspeed=ias_m_s, DiffPress=ias_m_s**2 / params["ARSPD_RATIO"], Pri=zero
        ),
        BAT=table(
            "Bfff", Inst=zero, **columns(Volt="voltage_v", VoltR="voltage_v", Curr="current_a")
        ),
        QTUN=table("f", ThO=flown["hover_throttle"]),
        RCOU=table("H" * _CHANNELS, **{f"C{n}": x for n, x in enumerate(pulses, 1)}),
    )
