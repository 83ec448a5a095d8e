"""The test-flight card's sweeps, in a hover and on the wing. It needs ArduPilot.

Usage: python sweeps.py [AIRCRAFT], then airpath calibrate RUN/flight.BIN --fit dynamics
"""

import sys
from math import pi, sin

import airpath

SECONDS, SLOWEST_HZ, FASTEST_HZ = 15, 0.5, 3.0


def sweep(flight: airpath.Flight, stick: str, size_us: int) -> None:
    """Rock one stick from side to side, faster and faster."""
    start_s = flight.time_s
    while (since_s := flight.time_s - start_s) < SECONDS:
        turns = since_s * (SLOWEST_HZ + (FASTEST_HZ - SLOWEST_HZ) * since_s / (2 * SECONDS))
        flight.set_sticks(**{stick: 1500 + round(size_us * sin(2 * pi * turns))})
        flight.advance()
    flight.set_sticks(**{stick: 1500})
    flight.wait(2)


def fly_sweeps(flight: airpath.Flight) -> None:
    flight.take_off(40)
    flight.set_sticks(throttle=1500)
    flight.set_mode("QHOVER")
    for stick, size_us in (("roll", 200), ("pitch", 200), ("yaw", 400)):
        sweep(flight, stick, size_us)
    flight.set_mode("FBWA")
    flight.set_sticks(throttle=1800)
    flight.wait_message("Transition done")
    flight.wait(3)
    for stick, size_us in (("roll", 200), ("pitch", 200), ("yaw", 200)):
        sweep(flight, stick, size_us)


if __name__ == "__main__":
    with airpath.Flight(aircraft=(sys.argv[1:] or [None])[0], autopilot="ardupilot") as flight:
        fly_sweeps(flight)
    print(flight.run_dir)
