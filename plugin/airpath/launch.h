// A hand that carries the aircraft up to its launch speed once the throttle opens, or a tow that
// then holds that speed up to a height.
#pragma once

#include "motion.h"
#include "servo.h"

namespace airpath {

struct Launch {
    double speed_m_s = 0;  // Zero for an aircraft that is not thrown.
    double pitch_rad = 0, height_m = -kHuge;
    std::vector<Throttle> signals;  // A glider has no motor, so its throttle channel starts it.

    Launch() {}
    explicit Launch(const Reader &keys)
        : speed_m_s(keys["speed_m_s"].positive()),
          pitch_rad(keys["pitch_rad"].number()),
          height_m(keys.number_or("height_m", -kHuge)),
          signals(keys.parts<Throttle>("signals", 1)) {}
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
        at_speed_ |= started_ && norm(motion.velocity_ned_m_s) >= launch.speed_m_s;
        released_ |= at_speed_ && -motion.position_ned_m.z >= launch.height_m;
        if (released_ || !started_) {
            return {};
        }
        constexpr double throw_g = 2.5, grip_rad_s = 20;
        const double level_g = throw_g * std::cos(launch.pitch_rad);
        Vec3 force_g(level_g * std::cos(heading_rad_), level_g * std::sin(heading_rad_),
                     -throw_g * std::sin(launch.pitch_rad));
        if (at_speed_) {
            const Vec3 short_m_s = force_g * (launch.speed_m_s / throw_g) - motion.velocity_ned_m_s;
            force_g = short_m_s * (grip_rad_s / kGravityMS2);
        }
        force_g.z -= 1;
        const Vec3 euler_rad = attitude.euler_rad();
        const Vec3 error_rad(-euler_rad.x, launch.pitch_rad - euler_rad.y, 0);
        const Vec3 turn = (error_rad * grip_rad_s - motion.rates_rad_s * 2) * grip_rad_s;
        return {attitude.to_body(force_g * (mass_kg * kGravityMS2)),
                each_times(inertia_kg_m2, turn)};
    }

private:
    bool started_ = false, at_speed_ = false, released_ = false;
    double heading_rad_ = 0;
};

}  // namespace airpath
