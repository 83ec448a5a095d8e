// The airframe's aerodynamic force and moment, as `airpath.aircraft.aero` sums them.
//
// With `planar_lift`, every wing term scales with the flow in the plane of symmetry, so a hover in
// a crosswind or tailwind makes no false moment. Without it the wing takes the whole airspeed and
// sideslip runs round the full circle, as in stock SITL.
#pragma once

#include "model.h"

namespace airpath {

inline double planar_speed_squared(const Vec3 &air_m_s) {
    return square(at_least(air_m_s.x, 0)) + square(air_m_s.z);
}

inline double wing_speed_squared(const Wing &wing, const Vec3 &air_m_s) {
    return wing.planar_lift ? planar_speed_squared(air_m_s) : dot(air_m_s, air_m_s);
}

inline Vec3 lift_and_drag_n(double lift_n, double drag_n, double alpha_rad) {
    const double sine = std::sin(alpha_rad), cosine = std::cos(alpha_rad);
    return {lift_n * sine - drag_n * cosine, 0, -lift_n * cosine - drag_n * sine};
}

inline Loads half_loads(const Wing &wing, const WingHalf &half, double density_kg_m3, Vec3 air_m_s,
                        double p_rad_s) {
    if (wing.halves_feel_roll) {
        air_m_s.z += p_rad_s * half.y_m;
    }
    const double alpha = std::atan2(air_m_s.z, air_m_s.x);
    const double qs_n = density_kg_m3 * wing.area_m2 * wing_speed_squared(wing, air_m_s) / 4;
    Loads loads;
    loads.add_force(lift_and_drag_n(qs_n * half.lift.at(alpha), qs_n * half.drag.at(alpha), alpha),
                    {0, half.y_m, 0});
    loads.moment_n_m.y += qs_n * wing.chord_m * half.pitch.at(alpha);
    return loads;
}

inline ControlEffect control_effect(const std::vector<Surface> &surfaces,
                                    const std::vector<double> &angles_rad) {
    ControlEffect sum = {};
    for (size_t i = 0; i < surfaces.size(); i++) {
        const ControlEffect &effect = surfaces[i].effect;
        sum.lift += effect.lift * angles_rad[i];
        sum.pitch += effect.pitch * angles_rad[i];
        sum.side += effect.side * angles_rad[i];
        sum.roll += effect.roll * angles_rad[i];
        sum.yaw += effect.yaw * angles_rad[i];
    }
    return sum;
}

inline Loads aero_loads(const Wing &wing, double density_kg_m3, const Vec3 &air_m_s,
                        const Vec3 &rates_rad_s, const ControlEffect &controls) {
    Loads loads;
    for (const WingHalf &half : wing.halves) {
        loads += half_loads(wing, half, density_kg_m3, air_m_s, rates_rad_s.x);
    }

    const double alpha = std::atan2(air_m_s.z, air_m_s.x);
    const double speed2 = at_least(dot(air_m_s, air_m_s), 1e-12L);
    const double beta = wing.planar_lift ? std::asin(clamp(air_m_s.y / std::sqrt(speed2), -1, 1))
                                         : std::atan2(air_m_s.y, air_m_s.x);
    const double half_density = density_kg_m3 / 2, wing2 = wing_speed_squared(wing, air_m_s);
    const double qs_n = half_density * wing.area_m2 * wing2;
    const double rate_qs = half_density * wing.area_m2 * std::sqrt(wing2) / 2;
    const double control_qs_n = qs_n * wing.control_power.at(alpha);

    const auto longitudinal = [&](double per_q, double control) {
        return control_qs_n * control + rate_qs * wing.chord_m * per_q * rates_rad_s.y;
    };
    const auto lateral = [&](const Lateral &terms, double control) {
        const double turning = terms.p * rates_rad_s.x + terms.r * rates_rad_s.z;
        return qs_n * terms.beta * beta + rate_qs * wing.span_m * turning + control_qs_n * control;
    };
    loads.force_n += lift_and_drag_n(longitudinal(wing.lift_q, controls.lift), 0, alpha);
    loads.force_n.y += lateral(wing.side, controls.side);
    loads.moment_n_m += Vec3(wing.span_m * lateral(wing.roll, controls.roll),
                             wing.chord_m * longitudinal(wing.pitch_q, controls.pitch),
                             wing.span_m * lateral(wing.yaw, controls.yaw));

    const Vec3 push(signed_square(air_m_s.x), signed_square(air_m_s.y), signed_square(air_m_s.z));
    const double crossflow = 1 - planar_speed_squared(air_m_s) / speed2;
    loads.force_n += push * (-half_density * wing.pod_cda_m2);
    loads.add_force({0, -half_density * wing.keel_cda_m2 * crossflow * push.y, 0},
                    wing.keel_position_m);
    return loads;
}

}  // namespace airpath
