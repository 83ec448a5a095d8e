// The aircraft as numbers and tables, in SI and in body axes from the CG. It is Python's
// `airpath.aircraft.Model` with the PWM channels and the air added.
#pragma once

#include <cstdint>

#include "maths.h"

namespace airpath {

constexpr size_t kChannels = 32;

// Whole-wing coefficients against angle of attack. Each half bears half the area.
struct WingHalf {
    double y_m;
    Table lift, drag, pitch;
};

struct Lateral {
    double beta, p, r;
};

struct Wing {
    double area_m2, chord_m, span_m;
    WingHalf halves[2];
    bool halves_feel_roll;
    bool planar_lift;
    double lift_q, pitch_q;
    Lateral side, roll, yaw;
    Table control_power;
    double pod_cda_m2, keel_cda_m2;
    Vec3 keel_position_m;
};

// Coefficients per radian of a surface, or summed over the deflected surfaces.
struct ControlEffect {
    double lift, pitch, side, roll, yaw;
};

struct Surface {
    size_t slot;  // Index of its PWM channel.
    double rad_per_us;
    ControlEffect effect;
    Vec3 mix;  // Its deflection per unit of aileron, elevator and rudder.
};

struct Servo {
    double travel_rad, neutral_us, rate_rad_s, lag_s;
};

struct Motor {
    size_t slot;
    double stopped_us, full_us;
    Vec3 position_m;
};

struct Rotor {
    Motor motor;
    Vec3 axis;
    bool clockwise;
};

// Tables are static, at sea level, by effective voltage.
struct Lift {
    std::vector<Rotor> rotors;
    Table thrust_n, motor_current_a;
    double disc_area_m2;  // Of one rotor.
    double torque_arm_m, zero_thrust_inflow, edgewise_drag, lag_s;
};

// Grids are at sea level, by effective voltage and true airspeed.
struct Pusher {
    std::vector<Motor> motors;
    Grid thrust_n, motor_current_a;
    double idle_voltage_v, idle_current_a, current_density_exponent;
    bool folding;
    double folded_cda_m2, lag_s;
};

struct Battery {
    Table resting_v;
    double capacity_ah, resistance_ohm, charge;
};

struct PitotChoice {
    size_t kind;  // SIM_ARSPD_CP
    bool rotor_term;  // SIM_ARSPD_CPR
};

struct Pitot {
    std::vector<Table> cp;
    PitotChoice choice;
    double rotor_a, rotor_b;
    double covered_s;  // It reads nothing until the autopilot has taken its zero.
};

struct Launch {
    double speed_m_s;  // Zero for an aircraft that is not thrown.
    double pitch_rad;
};

struct Turbulence {
    double scale;  // Zero for none.
    uint64_t seed;
    double wind_20ft_m_s, sigma_aloft_m_s, min_speed_m_s;
    bool own_sigma, own_length;
    Vec3 sigma_m_s, length_m;
};

struct Wind {
    double roughness_m;  // Of the logarithmic profile; zero for none.
    Turbulence turbulence;
};

struct Model {
    double mass_kg, ixz_kg_m2, parked_height_m;
    Vec3 inertia_kg_m2;
    Wing wing;
    std::vector<Surface> surfaces;
    Servo servo;
    Lift lift;
    Pusher pusher;
    Battery battery;
    Pitot pitot;
    Launch launch;
    Wind wind;
};

}  // namespace airpath
