"""Fly the check mission, raise the wind half-way, and weaken a rotor for the landing.

It sends no MAVLink of its own, so the built-in pilot can fly it too.
"""

import airpath

with airpath.Flight(wind="3@270", seed=1) as flight:
    flight.start_mission()

    # Each wait advances the simulation; nothing moves between two lines of a script.
    flight.wait_phase("cruise")
    flight.wait(20)
    print(f"Cruising at {flight.truth.eas_m_s:.1f} m/s, {flight.truth.height_m:.0f} m up")
    flight.set_wind("5@300", turbulence="light")

    # With timing keys, a failure waits for its moment while the script goes on.
    flight.fail("rotor", target="motor_2", strength=0.85, phase="landing", when="height_m < 10")
    flight.wait_mission_end()

result = flight.result
print(f"{result.outcome}: {result.detail}")
print(f"To fly it again without this script: airpath replay {result.run_dir}")
