// The rigid body of native physics. The bridge has JSBSim's in its place.
#pragma once

#include "airframe.h"

namespace airpath {

// Euler's equations for a body with one plane of symmetry.
inline Vec3 angular_acceleration(const Model &model, const Vec3 &moment_n_m, const Vec3 &rates) {
    const Vec3 &inertia = model.inertia_kg_m2;
    const double ixz = model.ixz_kg_m2, determinant = inertia.x * inertia.z - ixz * ixz;
    const Vec3 momentum(inertia.x * rates.x - ixz * rates.z, inertia.y * rates.y,
                        inertia.z * rates.z - ixz * rates.x);
    const Vec3 net = moment_n_m - cross(rates, momentum);
    return {(inertia.z * net.x + ixz * net.z) / determinant, net.y / inertia.y,
            (ixz * net.x + inertia.x * net.z) / determinant};
}

// A whole frame, by semi-implicit Euler steps. False, with no step taken, if it has diverged:
// SITL would trap the overflow that follows.
inline bool fly_frame(Airframe &airframe, Pulses pwm, double density_ratio, int64_t dt_ns) {
    const double dt_s = double(dt_ns) / kSecondNs;
    airframe.drive(pwm, dt_ns);
    Loads loads = airframe.loads(dt_s, 0);
    loads += sum_wing(airframe.model, airframe.state, airframe.inputs);
    loads.moment_n_m += cross(airframe.datum_m(), loads.force_n);

    Motion motion = airframe.motion;
    motion.accel_m_s2 = loads.force_n * (1 / airframe.mass_kg());
    const Vec3 gravity_m_s2(0, 0, kGravityMS2);
    motion.velocity_ned_m_s += (motion.attitude.to_ned(motion.accel_m_s2) + gravity_m_s2) * dt_s;
    motion.rates_rad_s +=
        angular_acceleration(airframe.model, loads.moment_n_m, motion.rates_rad_s) * dt_s;
    if (has_diverged(motion)) {
        return false;
    }
    motion.position_ned_m += motion.velocity_ned_m_s * dt_s;
    motion.attitude = motion.attitude.turned(motion.rates_rad_s * dt_s);
    airframe.sense(motion, density_ratio, dt_ns);
    return true;
}

}  // namespace airpath
