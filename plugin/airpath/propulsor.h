// A drive in its place on the airframe. A lift rotor and a pusher are the same kind of part.
#pragma once

#include "drives.h"
#include "servo.h"

namespace airpath {

struct Propulsor {
    std::string name;
    Throttle throttle;
    Vec3 position_m, axis;  // The axis is the direction of its thrust.
    bool clockwise;  // Seen from where the thrust points.
    bool lifts;  // Whether it carries the aircraft in a hover.
    SharedDrive drive;
    size_t battery = 0;
    std::vector<size_t> tilts;  // The servos that turn it, from the motor outwards.

    Propulsor(const Reader &keys, const SharedDrive &drive_, bool lifts_)
        : name(part_name(keys)),
          throttle(keys),
          position_m(keys["position_m"].vec3()),
          axis(keys.has("axis") ? keys["axis"].vec3() : Vec3(1, 0, 0)),
          clockwise(keys.has("clockwise") && keys["clockwise"].flag()),
          lifts(lifts_),
          drive(drive_) {}
};

// What a propulsor meets, in body axes.
struct Surroundings {
    Vec3 air_m_s;  // Its own velocity through the air.
    Vec3 rates_rad_s, down;
    double density_ratio, height_agl_m;
};

// Adds its force and moment to `loads`. `axis` is where it points now, and `strength` the share of
// its thrust, torque and current that it still has.
inline DriveOutput add_propulsor(Loads &loads, const Propulsor &part, const Vec3 &axis, double duty,
                                 double bus_v, double strength, const Surroundings &around,
                                 const Shaft &shaft) {
    const double axial_m_s = dot(around.air_m_s, axis), upright = -dot(axis, around.down);
    const Flow flow(axial_m_s, around.air_m_s - axis * axial_m_s, around.density_ratio,
                    at_least(upright, 0) / at_least(around.height_agl_m, kTiny));
    DriveOutput out = part.drive->output(duty, bus_v, flow, shaft);
    const Vec3 force_n = axis * out.thrust_n - flow.edgewise_m_s * out.edge_drag_n_s_m;
    loads.add_force(force_n * strength, part.position_m);
    const Vec3 against_spin = axis * (part.clockwise ? strength : -strength);
    loads.moment_n_m += against_spin * out.torque_n_m;
    loads.moment_n_m += cross(around.rates_rad_s, against_spin) * out.momentum_n_m_s;
    out.thrust_n *= strength;
    out.current_a *= strength;
    return out;
}

}  // namespace airpath
