"""Fly to a point in GUIDED, read telemetry beside the truth, and come home. It needs ArduPilot."""

from math import hypot

import airpath

with airpath.Flight(autopilot="ardupilot") as flight:
    flight.set_param("WP_LOITER_RAD", 100)
    flight.take_off(40)

    # Points are metres north and east of home. A plane circles its target.
    flight.go_to(north_m=700, east_m=0, height_m=50)
    flight.wait_for(lambda truth: hypot(truth.north_m - 700, truth.east_m) < 200)

    # Telemetry is what ArduPilot believes; the truth is what is so.
    shown_m_s = flight.telemetry("VFR_HUD").airspeed
    print(f"The pitot shows {shown_m_s:.1f} m/s at {flight.truth.eas_m_s:.1f} m/s equivalent")

    flight.set_mode("QRTL")
    flight.wait_message("Land complete", timeout_s=200)

print(f"{flight.result.outcome}, {flight.result.metrics['landing_error_m']:.1f} m from home")
