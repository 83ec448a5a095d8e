// The airspeed sensor's position error: the static ports' Cp, and the lift rotors' term.
// SITL adds the transducer's noise and offset.
#pragma once

#include "model.h"

namespace airpath {

// Speeds are equivalent airspeeds: what an ideal tube would read, and what this one does.
struct PitotReading {
    double alpha_rad, cp, rotor_term, before_m_s, after_m_s;
};

inline PitotReading read_pitot(const Model &model, const PitotChoice &choice, const Vec3 &air_m_s,
                               double density_ratio, double disc_thrust_n) {
    // A tube reads true within this cone, and nothing from abeam or behind.
    constexpr double cone_rad = 20 * kDegreeRad;
    const Pitot &pitot = model.pitot;
    const double eas2 = dot(air_m_s, air_m_s) * density_ratio;
    const double off_axis_rad = std::atan2(std::hypot(air_m_s.y, air_m_s.z), air_m_s.x);
    const double past_cone = at_least((off_axis_rad - cone_rad) / (kPi / 2 - cone_rad), 0);

    PitotReading reading = {};
    reading.alpha_rad = std::atan2(air_m_s.z, air_m_s.x);
    reading.cp = pitot.cp[choice.kind].at(reading.alpha_rad);
    reading.before_m_s = past_cone < 1 ? std::sqrt(eas2) * std::cos(past_cone * kPi / 2) : 0;
    const double q_area_n = kSeaLevelDensityKgM3 * eas2 * model.lift.disc_area_m2 / 2;
    const double loading_n = q_area_n + pitot.rotor_b * disc_thrust_n;
    if (choice.rotor_term && disc_thrust_n > 0 && loading_n > 0) {
        reading.rotor_term = pitot.rotor_a * disc_thrust_n / loading_n;
    }
    const double recovered = at_least(1 - reading.cp - reading.rotor_term, 0);
    reading.after_m_s = reading.before_m_s * std::sqrt(recovered);
    return reading;
}

}  // namespace airpath
