"""What ArduPilot meets on the rotors: vibration with and without a notch, and the vortex ring.

python benchmarks/hover.py [--physics native] [--sitl PATH] [vibration] [ring]
"""

import argparse
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from pymavlink import DFReader

import airpath
from airpath.aircraft import load_aircraft, resolve

AIRCRAFT = "quadplane"
# The first IMU in batches, before and after the filters.
SAMPLER = {"INS_LOG_BAT_MASK": 1, "INS_LOG_BAT_OPT": 4, "INS_LOG_BAT_LGIN": 10}
GYRO = 1


def climb(flight, height_m):
    flight.set_mode("QLOITER")
    flight.arm()
    flight.set_sticks(throttle=2000)
    flight.wait_height(height_m)
    flight.set_sticks(throttle=1500)
    flight.wait(6)


def rotors(truth, channel):
    return np.array([truth.parts[f"motor_{number}.{channel}"] for number in range(1, 5)])


def hover(out, settings, options):
    """The rotors' mean speed in Hz, the hover throttle, and the log's records meanwhile."""
    with airpath.Flight(aircraft=AIRCRAFT, set=SAMPLER | settings, out=out, **options) as flight:
        climb(flight, 5)
        start_s = flight.time_s
        flight.wait(25)
        truth = flight.truth
        flight.wait(3)
    log, records = DFReader.DFReader_binary(str(out / "flight.BIN")), defaultdict(list)
    while record := log.recv_match(type=["ISBH", "ISBD", "VIBE", "ESC"]):
        if record.TimeUS / 1e6 > start_s + 2:
            records[record.get_type()].append(record)
    return rotors(truth, "rpm").mean() / 60, truth.hover_throttle, records


def gyro_spectrum(records, filtered):
    """Frequencies, and the roll gyro's mean square at each, in (deg/s)^2."""
    samples, spectra = defaultdict(list), []
    for data in records["ISBD"]:
        samples[data.N] += data.x
    for head in records["ISBH"]:
        wanted = head.type == GYRO and (head.instance > 0) == filtered
        if wanted and len(samples[head.N]) == head.smp_cnt:
            window = np.hanning(head.smp_cnt)
            lines = np.fft.rfft(window * np.degrees(np.divide(samples[head.N], head.mul)))
            spectra.append(2 * abs(lines) ** 2 / (head.smp_cnt * (window**2).sum()))
            hz = np.fft.rfftfreq(head.smp_cnt, 1 / head.smp_rate)
    power = np.mean(spectra, axis=0)
    return hz, power


def vibration(folder, options):
    rev_s, throttle, plain = hover(folder / "plain", {}, options)
    notch = {"ENABLE": 1, "MODE": 1, "FREQ": round(rev_s), "BW": rev_s // 2, "REF": throttle}
    settings = {f"INS_HNTCH_{name}": value for name, value in notch.items()}
    notched = hover(folder / "notched", settings, options)[2]

    hz, raw = gyro_spectrum(plain, filtered=False)
    print(f"Rotors at {rev_s:.1f} Hz; the gyro peaks at {hz[np.argmax(raw * (hz > 30))]:.1f} Hz")
    vibe = np.median([(r.VibeX, r.VibeY, r.VibeZ) for r in plain["VIBE"] if r.IMU == 0], axis=0)
    print(f"VIBE {vibe.round(2)} m/s2")
    if plain["ESC"]:
        print(f"ESC telemetry {np.median([r.RPM for r in plain['ESC']]) / 60:.1f} Hz")
    for name, records, filtered in (
        ("raw", plain, False),
        ("low-passed", plain, True),
        ("notched too", notched, True),
    ):
        hz, power = gyro_spectrum(records, filtered)
        rms = np.sqrt(power[abs(hz / rev_s - 1) < 0.1].sum())
        print(f"Roll gyro within 10 % of the rotors' speed, {name}: {rms:.4f} deg/s RMS")


def ring(folder, options):
    disc_m2 = resolve(load_aircraft(AIRCRAFT)).lift.disc_area_m2
    settings = {"Q_PILOT_SPD_UP": 5, "Q_PILOT_SPD_DN": 8}
    with airpath.Flight(aircraft=AIRCRAFT, set=settings, out=folder / "ring", **options) as flight:
        climb(flight, 250)
        print("Sink m/s, over induced; thrust over rpm squared, and power over thrust^1.5")
        hovering = None
        for stick in (1500, 1340, 1250, 1170, 1090):
            flight.set_sticks(throttle=stick)
            flight.wait(9)
            now = flight.truth
            thrust_n, density = rotors(now, "thrust_n").mean(), now.density_kg_m3
            power_w = now.voltage_v * now.current_a
            loading = (rotors(now, "thrust_n") / rotors(now, "rpm") ** 2).mean() / density
            figures = np.array([loading, power_w * density**0.5 / thrust_n**1.5])
            hovering = figures if hovering is None else hovering
            share = now.v_down_m_s / np.sqrt(thrust_n / (2 * density * disc_m2))
            print(f"{now.v_down_m_s:5.1f} {share:5.2f} {(figures / hovering).round(2)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["vibration", "ring"])
    parser.add_argument("--physics", default="jsbsim")
    parser.add_argument("--sitl")
    given = vars(parser.parse_args())
    with TemporaryDirectory() as name:
        for part in given.pop("parts"):
            {"vibration": vibration, "ring": ring}[part](
                Path(name), given | {"autopilot": "ardupilot", "report": False}
            )
