// The airframe's aerodynamic force and moment, which the bridge leaves to JSBSim's XML.
//
// With `planar_lift`, the halves' tables scale with the flow in the plane of symmetry, and the
// derivatives with that flow less any from behind, so a hover in a crosswind or tailwind makes no
// false moment. Without it the wing takes the whole airspeed and sideslip runs round the full
// circle, as in stock SITL.
#pragma once

#include "servo.h"

namespace airpath {

// Whole-wing coefficients against angle of attack. Each half bears half the area.
struct WingHalf {
    double y_m;
    Table lift, drag, pitch;

    explicit WingHalf(const Reader &keys)
        : y_m(keys["y_m"].number()),
          lift(keys["lift"].table()),
          drag(keys["drag"].table()),
          pitch(keys["pitch"].table()) {}
};

struct Lateral {
    double beta, p, r;

    Lateral(const Reader &top, const std::string &name)
        : beta(top[(name + "_b").c_str()].number()),
          p(top[(name + "_p").c_str()].number()),
          r(top[(name + "_r").c_str()].number()) {}
};

// Its keys stand at the top of the file, under SIM_Plane's names. No wing is one of no area.
struct Wing {
    double area_m2, span_m, chord_m, lift_q, pitch_q, pod_cda_m2, keel_cda_m2;
    bool planar_lift, halves_feel_roll;
    Lateral side, roll, yaw;
    Vec3 keel_position_m;
    Table control_power;
    std::vector<WingHalf> halves;  // Left, then right.

    explicit Wing(const Reader &top)
        : area_m2(top["s"].non_negative()),
          span_m(top["b"].positive()),
          chord_m(top["c"].positive()),
          lift_q(top["c_lift_q"].number()),
          pitch_q(top["c_m_q"].number()),
          pod_cda_m2(top["pod_cda_m2"].non_negative()),
          keel_cda_m2(top["keel_cda_m2"].non_negative()),
          planar_lift(top.has("planar_lift") && top["planar_lift"].flag()),
          halves_feel_roll(top["halves_feel_roll"].flag()),
          side(top, "c_y"),
          roll(top, "c_l"),
          yaw(top, "c_n"),
          keel_position_m(top["keel_position_m"].vec3()),
          control_power(top["control_power"].table()) {
        for (const Reader &half : top["wing_halves"].items(2, 2)) {
            halves.emplace_back(half);
        }
    }
};

// Coefficients per radian of a surface, or summed over the deflected surfaces.
struct ControlEffect {
    double lift, pitch, side, roll, yaw;
    double drag;  // Along the body. A surface's is per radian squared.
};

struct Surface {
    std::string name;
    Servo servo;
    ControlEffect effect;
    Vec3 mix;  // Its deflection per unit of aileron, elevator and rudder.
    double trim_range_rad;  // The wing's tables already hold the drag of this much deflection.

    Surface(const Reader &keys, const Reader &servo_keys)
        : name(part_name(keys)),
          servo(keys, servo_keys),
          effect{keys["lift"].number(), keys["pitch"].number(), keys["side"].number(),
                 keys["roll"].number(), keys["yaw"].number(), keys.number_or("drag", 0)},
          mix(keys["mix"].vec3()),
          trim_range_rad(keys.number_or("trim_range_rad", 0)) {}
    explicit Surface(const Reader &keys) : Surface(keys, keys["servo"]) {}

    double drag(double angle_rad) const {
        return effect.drag * at_least(square(angle_rad) - square(trim_range_rad), 0);
    }
};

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
    const double speed2 = dot(air_m_s, air_m_s) - (wing.planar_lift ? square(air_m_s.y) : 0);
    const double qs_n = density_kg_m3 * wing.area_m2 * speed2 / 4;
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
        sum.drag += surfaces[i].drag(angles_rad[i]);
    }
    return sum;
}

// `half_gusts_m_s` are the two halves' gusts minus the CG's.
inline Loads aero_loads(const Wing &wing, double density_kg_m3, const Vec3 &air_m_s,
                        const Vec3 &rates_rad_s, const Vec3 *half_gusts_m_s,
                        const ControlEffect &controls) {
    Loads loads;
    for (const WingHalf &half : wing.halves) {
        const Vec3 &gust = *half_gusts_m_s++;
        const Vec3 local_m_s = air_m_s - Vec3(gust.x, 0, gust.z);
        loads += half_loads(wing, half, density_kg_m3, local_m_s, rates_rad_s.x);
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
    loads.force_n.x -= control_qs_n * controls.drag;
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
