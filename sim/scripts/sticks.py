"""Climb in QLOITER on the sticks, nudge the roll stick, and land. It needs ArduPilot."""

import airpath

with airpath.Flight(autopilot="ardupilot") as flight:
    flight.set_mode("QLOITER")
    flight.arm()

    # A stick stays where it is put until it is moved, or let go with None.
    flight.set_sticks(throttle=1900)
    flight.wait_height(10)
    flight.set_sticks(throttle=1500)
    flight.wait(3)

    flight.set_sticks(roll=1700)
    flight.wait_for("east_m > 5", timeout_s=20)
    flight.set_sticks(roll=None)
    flight.wait(5)
    print(f"Stopped {flight.truth.east_m:.1f} m east, {flight.truth.height_m:.1f} m up")

    flight.set_mode("QLAND")
    flight.wait_phase("ground")

print(flight.result.outcome)
