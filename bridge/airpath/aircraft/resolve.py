"""From an aircraft file to the plain model."""

from math import degrees, radians

from airpath.aircraft.battery import build_battery
from airpath.aircraft.model import Gear, Launch, Model, Servo
from airpath.aircraft.pitot import build_pitot
from airpath.aircraft.pusher import build_pusher
from airpath.aircraft.rotors import build_lift
from airpath.aircraft.spec import AircraftSpec
from airpath.aircraft.wing import build_surfaces, build_wing


def resolve(spec: AircraftSpec) -> Model:
    mass, servos, gear, launch = spec.mass, spec.servos, spec.gear, spec.launch
    battery = build_battery(spec.battery)
    # The margin covers air denser than at sea level.
    top_voltage_v = 1.1 * max(battery.resting_v.y)
    return Model(
        name=spec.name,
        cruise_eas_m_s=spec.cruise_eas_m_s,
        mass_kg=mass.mass_kg,
        inertia_kg_m2=(mass.ixx_kg_m2, mass.iyy_kg_m2, mass.izz_kg_m2),
        ixz_kg_m2=mass.ixz_kg_m2,
        wing=build_wing(spec),
        surfaces=build_surfaces(spec),
        servo=Servo(
            travel_rad=radians(servos.travel_deg),
            us_per_rad=degrees(servos.us_per_deg),
            neutral_us=servos.neutral_us,
            reversed=servos.reversed,
            rate_rad_s=radians(servos.rate_deg_s),
            lag_s=servos.lag_s,
        ),
        lift=build_lift(spec.rotors, mass.cg_station_m, top_voltage_v) if spec.rotors else None,
        pusher=build_pusher(spec.pusher, top_voltage_v, 3 * spec.cruise_eas_m_s),
        battery=battery,
        pitot=build_pitot(spec.pitot),
        gear=Gear(
            feet_m=tuple((mass.cg_station_m - station, y, z) for station, y, z in gear.feet),
            stiffness_n_m=gear.stiffness_n_m,
            damping_n_s_m=gear.damping_n_s_m,
            friction=gear.friction,
            crash_sink_m_s=gear.crash_sink_m_s,
            crash_slide_m_s=gear.crash_slide_m_s,
        ),
        launch=Launch(launch.speed_m_s, radians(launch.pitch_deg)) if launch else None,
    )
