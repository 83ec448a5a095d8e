// One frame: PWM and motion in, accelerations out. The caller integrates them and owns the ground.
#pragma once

#include "air.h"
#include "pitot.h"
#include "propulsion.h"
#include "wing.h"

namespace airpath {

struct Motion {
    double height_m;  // Above the parked position.
    Vec3 velocity_ned_m_s, rates_rad_s;
    Attitude attitude;
};

struct Surroundings {
    double density_kg_m3;
    Vec3 wind_20ft_ned_m_s;
};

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

// A hand that carries the aircraft up to its launch speed, once the throttle opens.
class Throw {
public:
    Loads loads(const Model &model, const Motion &motion, double throttle) {
        const Launch &launch = model.launch;
        const Attitude &attitude = motion.attitude;
        if (!started_) {
            heading_rad_ = std::atan2(attitude.east.x, attitude.north.x);
            started_ = launch.speed_m_s > 0 && throttle > 0.25;
        }
        released_ |= started_ && norm(motion.velocity_ned_m_s) >= launch.speed_m_s;
        if (released_ || !started_) {
            return {};
        }
        constexpr double throw_g = 2.5, grip_rad_s = 20;
        const double level_g = throw_g * std::cos(launch.pitch_rad);
        const Vec3 force_g(level_g * std::cos(heading_rad_), level_g * std::sin(heading_rad_),
                           -throw_g * std::sin(launch.pitch_rad) - 1);
        const Vec3 error_rad(-std::atan2(attitude.down.y, attitude.down.z),
                             launch.pitch_rad + std::asin(clamp(attitude.down.x, -1, 1)), 0);
        const Vec3 turn = (error_rad * grip_rad_s - motion.rates_rad_s * 2) * grip_rad_s;
        const Vec3 &inertia = model.inertia_kg_m2;
        return {attitude.to_body(force_g * (model.mass_kg * kGravityMS2)),
                {inertia.x * turn.x, inertia.y * turn.y, inertia.z * turn.z}};
    }

private:
    bool started_ = false, released_ = false;
    double heading_rad_ = 0;
};

class Airframe {
public:
    const Model model;
    Air air;
    Propulsion propulsion;
    std::vector<double> surface_angles_rad;
    Vec3 air_velocity_m_s;  // In body axes.
    double density_ratio = 1;

    explicit Airframe(const Model &loaded)
        : model(loaded),
          air(model.wind),
          propulsion(model),
          surface_angles_rad(model.surfaces.size()) {}
    Airframe(const Airframe &) = delete;

    // `pwm[0]` is channel 1, and 0 is no pulse. The loads leave out gravity.
    Loads step(const uint16_t *pwm, double dt_s, const Motion &motion, const Surroundings &around) {
        air.step(dt_s, model.parked_height_m + motion.height_m, motion.velocity_ned_m_s,
                 around.wind_20ft_ned_m_s);
        air_velocity_m_s = motion.attitude.to_body(motion.velocity_ned_m_s - air.wind_ned_m_s());
        density_ratio = around.density_kg_m3 / kSeaLevelDensityKgM3;
        move_surfaces(pwm, dt_s);

        const Vec3 &rates = motion.rates_rad_s;
        Loads loads = propulsion.step(pwm, dt_s, density_ratio, air_velocity_m_s, rates);
        loads += aero_loads(model.wing, around.density_kg_m3, air_velocity_m_s, rates,
                            control_effect(model.surfaces, surface_angles_rad));
        const std::vector<double> &duties = propulsion.pusher_duties;
        loads += throw_.loads(model, motion, *std::max_element(duties.begin(), duties.end()));
        return loads;
    }

    PitotReading pitot(const PitotChoice &choice) const {
        return read_pitot(model, choice, air_velocity_m_s, density_ratio, propulsion.disc_thrust_n);
    }

private:
    Throw throw_;

    void move_surfaces(const uint16_t *pwm, double dt_s) {
        const Servo &servo = model.servo;
        const double gain = lag_gain(servo.lag_s, dt_s), most_rad = servo.rate_rad_s * dt_s;
        for (size_t i = 0; i < model.surfaces.size(); i++) {
            const Surface &surface = model.surfaces[i];
            if (pwm[surface.slot] == 0) {
                continue;  // No pulse: the servo stays where it is.
            }
            const double asked_rad = (pwm[surface.slot] - servo.neutral_us) * surface.rad_per_us;
            const double target_rad = clamp(asked_rad, -servo.travel_rad, servo.travel_rad);
            double &angle_rad = surface_angles_rad[i];
            angle_rad += clamp((target_rad - angle_rad) * gain, -most_rad, most_rad);
        }
    }
};

}  // namespace airpath
