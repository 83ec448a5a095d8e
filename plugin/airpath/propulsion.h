// Lift rotors, pushers and the pack that they all drain, from PWM to force, moment and current.
// The models, and what they leave out, are those of `airpath.aircraft.rotors` and `.pusher`.
#pragma once

#include "model.h"

namespace airpath {

struct MotorOutput {
    double thrust_n, current_a;
};

// Adds one rotor's force and moment to `loads`. The current is the battery's.
inline MotorOutput add_rotor(Loads &loads, const Lift &lift, const Rotor &rotor, double duty,
                             double bus_v, double density_ratio, const Vec3 &air_m_s,
                             const Vec3 &rates_rad_s) {
    constexpr double max_inflow_gain = 1.3L;  // In a fast descent the blades stall.
    const double volts = duty * bus_v, static_n = lift.thrust_n.at(volts);
    if (static_n <= 0) {
        return {0, 0};
    }
    const double induced_m_s = std::sqrt(static_n / (2 * kSeaLevelDensityKgM3 * lift.disc_area_m2));
    const Vec3 local_m_s = air_m_s + cross(rates_rad_s, rotor.motor.position_m);
    const double axial_m_s = dot(local_m_s, rotor.axis);
    const double gain = 1 - axial_m_s / (lift.zero_thrust_inflow * induced_m_s);
    const double still_n = density_ratio * static_n;
    const double thrust_n = still_n * clamp(gain, 0, max_inflow_gain);
    const double drag_n_s_m = lift.edgewise_drag * still_n / (2 * induced_m_s);
    const Vec3 edgewise_m_s = local_m_s - rotor.axis * axial_m_s;
    loads.add_force(rotor.axis * thrust_n - edgewise_m_s * drag_n_s_m, rotor.motor.position_m);
    loads.moment_n_m += rotor.axis * (still_n * lift.torque_arm_m * (rotor.clockwise ? 1 : -1));
    return {thrust_n, density_ratio * duty * lift.motor_current_a.at(volts)};
}

// One pusher's thrust and motor current. The battery's current is duty times that.
inline MotorOutput pusher_output(const Pusher &pusher, double effective_v, double axial_m_s,
                                 double density_ratio) {
    // Thin air is exactly a slower propeller in slower sea-level air, so one grid serves all.
    const double idle_v = pusher.idle_voltage_v, idle_a = pusher.idle_current_a;
    const double volts = idle_v + (effective_v - idle_v) * density_ratio;
    const double speed_m_s = axial_m_s * density_ratio;
    const double thrust_n = pusher.thrust_n.at(volts, speed_m_s) / density_ratio;
    if (thrust_n <= 0 && pusher.folding) {
        const double drag = kSeaLevelDensityKgM3 * density_ratio * pusher.folded_cda_m2 / 2;
        return {-drag * signed_square(axial_m_s), 0};
    }
    const double load_a = pusher.motor_current_a.at(volts, speed_m_s) - idle_a;
    const double thinning = std::pow(density_ratio, pusher.current_density_exponent);
    return {thrust_n, at_least(idle_a + load_a / thinning, 0)};
}

class Propulsion {
public:
    std::vector<double> rotor_duties, pusher_duties;
    double charge, resting_v, bus_v;
    double current_a = 0, disc_thrust_n = 0, pusher_thrust_n = 0;

    explicit Propulsion(const Model &model)
        : rotor_duties(model.lift.rotors.size()),
          pusher_duties(model.pusher.motors.size()),
          charge(model.battery.charge),
          resting_v(model.battery.resting_v.at(charge)),
          bus_v(resting_v),
          model_(model) {}

    Loads step(const uint16_t *pwm, double dt_s, double density_ratio, const Vec3 &air_m_s,
               const Vec3 &rates_rad_s) {
        Loads loads;
        current_a = disc_thrust_n = pusher_thrust_n = 0;

        const Lift &lift = model_.lift;
        const double rotor_gain = lag_gain(lift.lag_s, dt_s);
        for (size_t i = 0; i < lift.rotors.size(); i++) {
            const double duty = follow(rotor_duties[i], lift.rotors[i].motor, pwm, rotor_gain);
            const MotorOutput rotor = add_rotor(loads, lift, lift.rotors[i], duty, bus_v,
                                                density_ratio, air_m_s, rates_rad_s);
            disc_thrust_n += rotor.thrust_n / lift.rotors.size();
            current_a += rotor.current_a;
        }

        const Pusher &pusher = model_.pusher;
        const double pusher_gain = lag_gain(pusher.lag_s, dt_s);
        for (size_t i = 0; i < pusher.motors.size(); i++) {
            const Motor &motor = pusher.motors[i];
            const double duty = follow(pusher_duties[i], motor, pwm, pusher_gain);
            const double axial_m_s = air_m_s.x - rates_rad_s.z * motor.position_m.y;
            const MotorOutput out = pusher_output(pusher, duty * bus_v, axial_m_s, density_ratio);
            loads.add_force({out.thrust_n, 0, 0}, motor.position_m);
            pusher_thrust_n += out.thrust_n;
            current_a += duty * out.current_a;
        }

        drain(dt_s);
        return loads;
    }

private:
    const Model &model_;

    static double follow(double &duty, const Motor &motor, const uint16_t *pwm, double gain) {
        constexpr double stopped = 1e-4L;
        const uint16_t pulse_us = pwm[motor.slot];
        const double share = (pulse_us - motor.stopped_us) / (motor.full_us - motor.stopped_us);
        const double command = pulse_us ? clamp(share, 0, 1) : 0;
        duty = command > 0 || duty > stopped ? duty + (command - duty) * gain : 0;
        return duty;
    }

    void drain(double dt_s) {
        // The ESCs' capacitors. The lag also breaks the loop from current to voltage and back.
        constexpr double bus_lag_s = 0.02L;
        const Battery &battery = model_.battery;
        const double loaded_v = resting_v - current_a * battery.resistance_ohm;
        bus_v = at_least(bus_v + (loaded_v - bus_v) * lag_gain(bus_lag_s, dt_s), 0);
        charge -= current_a * dt_s / 3600 / battery.capacity_ah;
        resting_v = battery.resting_v.at(charge);
    }
};

}  // namespace airpath
