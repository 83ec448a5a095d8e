"""From an aircraft file to the plain model."""

from math import radians

from airpath.aircraft.battery import build_batteries, build_loads, plugged_in
from airpath.aircraft.flaps import with_flaps
from airpath.aircraft.model import Contact, Launch, Model
from airpath.aircraft.pitot import build_pitot
from airpath.aircraft.pusher import build_pushers
from airpath.aircraft.signals import build_delay, build_vibration
from airpath.aircraft.spec import AircraftSpec
from airpath.aircraft.vtol import build_lift, build_tilts, lean_rad, no_wing
from airpath.aircraft.wash import build_washes
from airpath.aircraft.wing import build_surfaces, build_wing
from airpath.core.actuators import ThrustScale


def resolve(spec: AircraftSpec) -> Model:
    mass, gear, launch = spec.mass, spec.gear, spec.launch
    batteries = build_batteries(spec)
    # The margin covers air denser than at sea level.
    top_voltage_v = 1.1 * max(max(battery.resting_v.y) for battery in batteries)
    rotors, scale = [], ThrustScale()
    if lift := spec.rotors:
        rotors = build_lift(spec, lift, top_voltage_v)
        scale = ThrustScale(lift.expo, lift.spin_min, lift.spin_max)
    top_m_s = 3 * spec.cruise_eas_m_s
    pushers = build_pushers(spec.pusher, top_voltage_v, top_m_s) if spec.pusher else []
    surfaces = with_flaps(spec, build_surfaces(spec)) if spec.controls else ()
    if spec.format > 1:  # A rudder of no power is not there, and needs no channel.
        surfaces = tuple(s for s in surfaces if s.name != "rudder" or s.side or s.roll or s.yaw)
    return Model(
        name=spec.name,
        cruise_eas_m_s=spec.cruise_eas_m_s,
        mass_kg=mass.mass_kg,
        inertia_kg_m2=(mass.ixx_kg_m2, mass.iyy_kg_m2, mass.izz_kg_m2),
        ixz_kg_m2=mass.ixz_kg_m2,
        wing=build_wing(spec) if spec.wing else no_wing(spec),
        surfaces=surfaces,
        propulsors=plugged_in(spec, (*rotors, *pushers)),
        tilts=build_tilts(spec, rotors),
        washes=build_washes(spec, rotors, surfaces),
        vibration=build_vibration(spec),
        delay=build_delay(spec),
        tailsitter=spec.tailsitter is not None,
        lean_rad=lean_rad(spec),
        batteries=batteries,
        loads=build_loads(spec),
        contacts=tuple(
            Contact(
                (mass.cg_station_m - station_m, y_m, z_m),
                gear.stiffness_n_m,
                gear.damping_n_s_m,
                gear.friction,
            )
            for station_m, y_m, z_m in gear.feet
        ),
        pitot=build_pitot(spec.pitot),
        crash_sink_m_s=gear.crash_sink_m_s,
        crash_slide_m_s=gear.crash_slide_m_s,
        thrust_scale=scale,
        launch=Launch(launch.speed_m_s, radians(launch.pitch_deg), launch.height_m)
        if launch
        else None,
    )
