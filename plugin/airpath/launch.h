// A hand that carries the aircraft up to its launch speed, once the throttle opens.
#pragma once

#include "motion.h"

namespace airpath {

struct Launch {
    double speed_m_s;  // Zero for an aircraft that is not thrown.
    double pitch_rad;
};

class Throw {
public:
    Loads loads(const Launch &launch, double mass_kg, const Vec3 &inertia_kg_m2,
                const Motion &motion, double throttle) {
        const Attitude &attitude = motion.attitude;
        if (!started_ && launch.speed_m_s > 0 && throttle > 0.25) {
            heading_rad_ = std::atan2(attitude.east.x, attitude.north.x);
            started_ = true;
        }
        released_ |= started_ && norm(motion.velocity_ned_m_s) >= launch.speed_m_s;
        if (released_ || !started_) {
            return {};
        }
        constexpr double throw_g = 2.5, grip_rad_s = 20;
        const double level_g = throw_g * std::cos(launch.pitch_rad);
        const Vec3 force_g(level_g * std::cos(heading_rad_), level_g * std::sin(heading_rad_),
                           -throw_g * std::sin(launch.pitch_rad) - 1);
        const Vec3 euler_rad = attitude.euler_rad();
        const Vec3 error_rad(-euler_rad.x, launch.pitch_rad - euler_rad.y, 0);
        const Vec3 turn = (error_rad * grip_rad_s - motion.rates_rad_s * 2) * grip_rad_s;
        return {attitude.to_body(force_g * (mass_kg * kGravityMS2)), each_times(inertia_kg_m2, turn)};
    }

private:
    bool started_ = false, released_ = false;
    double heading_rad_ = 0;
};

}  // namespace airpath
