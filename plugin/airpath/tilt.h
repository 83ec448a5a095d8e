// A servo that turns propulsors about a hinge. Thrust passes through the hinge at every angle.
// Left out: the rotors' gyroscopic moments, and the reaction to turning them.
#pragma once

#include "servo.h"

namespace airpath {

struct Tilt {
    std::string name;
    size_t slot;
    Table pulse_to_rad;  // Its ends are the ends of the travel.
    Vec3 hinge;  // A unit vector. A positive angle turns the thrust right-handed about it.
    double rate_rad_s, lag_s;

    explicit Tilt(const Reader &keys)
        : name(part_name(keys)),
          slot(read_slot(keys)),
          pulse_to_rad(keys["pulse_to_rad"].table()),
          hinge(keys["hinge"].vec3()),
          rate_rad_s(keys["rate_rad_s"].positive()),
          lag_s(keys["lag_s"].non_negative()) {}

    // With no pulse it stays where it is.
    double asked_rad(Pulses pwm, double angle_rad) const {
        return pwm[slot] ? pulse_to_rad.at(pwm[slot]) : angle_rad;
    }

    Vec3 turn(const Vec3 &axis, double angle_rad) const {
        const Vec3 along = hinge * dot(hinge, axis);
        return along + (axis - along) * std::cos(angle_rad) +
               cross(hinge, axis) * std::sin(angle_rad);
    }
};

}  // namespace airpath
