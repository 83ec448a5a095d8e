// The airspeed sensor's position error: the static ports' Cp, and the lift rotors' term.
// SITL adds the transducer's noise and offset.
#pragma once

#include "reader.h"

namespace airpath {

struct PitotChoice {
    size_t kind;  // SIM_ARSPD_CP
    bool rotor_term;  // SIM_ARSPD_CPR
};

inline PitotChoice read_pitot_choice(const Reader &keys) {
    return {keys["kind"].whole(0, 3), keys["rotor_term"].flag()};
}

struct Pitot {
    std::vector<Table> cp;
    PitotChoice choice;
    double rotor_a, rotor_b;
    double covered_s;  // It reads nothing until the autopilot has taken its zero.

    explicit Pitot(const Reader &keys)
        : choice(read_pitot_choice(keys)),
          rotor_a(keys["rotor_a"].number()),
          rotor_b(keys["rotor_b"].non_negative()),
          covered_s(keys["covered_s"].non_negative()) {
        for (const Reader &table : keys["cp"].items(4, 4)) {
            cp.push_back(table.table());
        }
    }
};

// Speeds are equivalent airspeeds: what an ideal tube would read, and what this one does.
struct PitotReading {
    double alpha_rad, cp, rotor_term, before_m_s, after_m_s;
};

// The disc is the mean lift rotor's.
inline PitotReading read_pitot(const Pitot &pitot, const PitotChoice &choice, const Vec3 &air_m_s,
                               double density_ratio, double disc_thrust_n, double disc_area_m2) {
    // A tube reads true within this cone, and nothing from abeam or behind.
    constexpr double cone_rad = 20 * kDegreeRad;
    const double eas2 = dot(air_m_s, air_m_s) * density_ratio;
    const double off_axis_rad = std::atan2(std::hypot(air_m_s.y, air_m_s.z), air_m_s.x);
    const double past_cone = at_least((off_axis_rad - cone_rad) / (kPi / 2 - cone_rad), 0);

    PitotReading reading = {};
    reading.alpha_rad = std::atan2(air_m_s.z, air_m_s.x);
    reading.cp = pitot.cp[choice.kind].at(reading.alpha_rad);
    reading.before_m_s = past_cone < 1 ? std::sqrt(eas2) * std::cos(past_cone * kPi / 2) : 0;
    const double q_area_n = kSeaLevelDensityKgM3 * eas2 * disc_area_m2 / 2;
    const double loading_n = q_area_n + pitot.rotor_b * disc_thrust_n;
    if (choice.rotor_term && disc_thrust_n > 0 && loading_n > 0) {
        reading.rotor_term = pitot.rotor_a * disc_thrust_n / loading_n;
    }
    const double recovered = at_least(1 - reading.cp - reading.rotor_term, 0);
    reading.after_m_s = reading.before_m_s * std::sqrt(recovered);
    return reading;
}

}  // namespace airpath
