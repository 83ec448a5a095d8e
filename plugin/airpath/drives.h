// An ESC, a motor and its propeller: from throttle, voltage and flow to thrust and current.
// `airpath.aircraft.rotors` and `.pusher` state these models and build their tables.
#pragma once

#include <memory>

#include "reader.h"

namespace airpath {

// The disc's own motion through the air.
struct Flow {
    double axial_m_s;  // Along the thrust.
    Vec3 edgewise_m_s;
    double density_ratio;
};

struct DriveOutput {
    double thrust_n, torque_n_m;
    double edge_drag_n_s_m;  // Against the edgewise flow.
    double current_a;  // The battery's.
};

class Drive {
public:
    const double lag_s, disc_area_m2;

    explicit Drive(const Reader &keys)
        : lag_s(keys["lag_s"].non_negative()),
          disc_area_m2(keys.number_or("disc_area_m2", kTiny, kTiny)) {}
    virtual ~Drive() {}
    virtual DriveOutput output(double duty, double bus_v, const Flow &flow) const = 0;
};

// Static thrust and motor current at sea level, against effective voltage.
class ThrustCurve : public Drive {
public:
    explicit ThrustCurve(const Reader &keys)
        : Drive(keys),
          thrust_n_(keys["thrust_n"].table()),
          motor_current_a_(keys["motor_current_a"].table()),
          torque_arm_m_(keys["torque_arm_m"].number()),
          zero_thrust_inflow_(keys["zero_thrust_inflow"].positive()),
          edgewise_drag_(keys["edgewise_drag"].non_negative()) {}

    DriveOutput output(double duty, double bus_v, const Flow &flow) const override {
        constexpr double max_inflow_gain = 1.3L;  // In a fast descent the blades stall.
        const double volts = duty * bus_v, static_n = duty > 0 ? thrust_n_.at(volts) : 0;
        if (static_n <= 0) {
            return {};
        }
        const double induced_m_s = std::sqrt(static_n / (2 * kSeaLevelDensityKgM3 * disc_area_m2));
        const double gain = 1 - flow.axial_m_s / (zero_thrust_inflow_ * induced_m_s);
        const double still_n = flow.density_ratio * static_n;
        return {still_n * clamp(gain, 0, max_inflow_gain), still_n * torque_arm_m_,
                edgewise_drag_ * still_n / (2 * induced_m_s),
                flow.density_ratio * duty * motor_current_a_.at(volts)};
    }

private:
    Table thrust_n_, motor_current_a_;
    double torque_arm_m_, zero_thrust_inflow_, edgewise_drag_;
};

// Thrust and motor current at sea level, against effective voltage and true airspeed.
class ThrustGrid : public Drive {
public:
    ThrustGrid(const Reader &keys, const Reader &top)
        : Drive(keys),
          thrust_n_(keys["thrust_n"].grid()),
          motor_current_a_(keys["motor_current_a"].grid()),
          idle_v_(keys["idle_voltage_v"].non_negative()),
          idle_a_(keys["idle_current_a"].non_negative()),
          current_exponent_(keys["current_density_exponent"].number(0, 2)),
          folding_(keys.has("folding") && keys["folding"].flag()),
          folded_cda_m2_(keys.number_or("folded_cda_m2", 0)) {
        // An exported file has this at its top, to be edited. Without it the propeller windmills.
        if (top.has("as_exported")) {
            folding_ = top.has("pusher_folded_cda");
            folded_cda_m2_ = top.number_or("pusher_folded_cda", 0);
        }
    }

    DriveOutput output(double duty, double bus_v, const Flow &flow) const override {
        // Thin air is exactly a slower propeller in slower sea-level air, so one grid serves all.
        const double ratio = flow.density_ratio, speed_m_s = flow.axial_m_s * ratio;
        const double volts = idle_v_ + (duty * bus_v - idle_v_) * ratio;
        const double thrust_n = thrust_n_.at(volts, speed_m_s) / ratio;
        if (thrust_n <= 0 && folding_) {
            const double drag = kSeaLevelDensityKgM3 * ratio * folded_cda_m2_ / 2;
            return {-drag * signed_square(flow.axial_m_s), 0, 0, 0};
        }
        const double load_a = motor_current_a_.at(volts, speed_m_s) - idle_a_;
        const double motor_a = idle_a_ + load_a / std::pow(ratio, current_exponent_);
        return {thrust_n, 0, 0, duty * at_least(motor_a, 0)};
    }

private:
    Grid thrust_n_, motor_current_a_;
    double idle_v_, idle_a_, current_exponent_;
    bool folding_;
    double folded_cda_m2_;
};

// Propulsors of one kind share their tables.
using SharedDrive = std::shared_ptr<const Drive>;

inline SharedDrive read_drive(const Reader &keys, const Reader &top) {
    if (keys["kind"].choice({"ThrustCurve", "ThrustGrid"}) == 0) {
        return std::make_shared<ThrustCurve>(keys);
    }
    return std::make_shared<ThrustGrid>(keys, top);
}

}  // namespace airpath
