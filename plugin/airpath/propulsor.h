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

struct PropulsorOutput {
    double thrust_n, current_a;
};

// Adds its force and moment to `loads`. `axis` is where it points now, `air_m_s` its own velocity
// through the air, and `strength` the share of its thrust, torque and current that it still has.
inline PropulsorOutput add_propulsor(Loads &loads, const Propulsor &part, const Vec3 &axis,
                                     double duty, double bus_v, double strength,
                                     double density_ratio, const Vec3 &air_m_s) {
    const double axial_m_s = dot(air_m_s, axis);
    const Flow flow = {axial_m_s, air_m_s - axis * axial_m_s, density_ratio};
    const DriveOutput out = part.drive->output(duty, bus_v, flow);
    const Vec3 force_n = axis * out.thrust_n - flow.edgewise_m_s * out.edge_drag_n_s_m;
    loads.add_force(force_n * strength, part.position_m);
    loads.moment_n_m += axis * (strength * out.torque_n_m * (part.clockwise ? 1 : -1));
    return {strength * out.thrust_n, strength * out.current_a};
}

}  // namespace airpath
