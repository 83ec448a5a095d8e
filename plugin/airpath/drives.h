// The drives that are known by their thrust and current alone, and the choice among all kinds.
// `airpath.aircraft.rotors` and `.pusher` state these models and build their tables.
#pragma once

#include <memory>

#include "motor.h"

namespace airpath {

// Static thrust and motor current at sea level, against effective voltage. The flow changes them
// as it would those of a typical propeller at a fixed speed.
class ThrustCurve : public Drive {
public:
    explicit ThrustCurve(const Reader &keys)
        : Drive(keys),
          thrust_n_(keys["thrust_n"].table()),
          motor_current_a_(keys["motor_current_a"].table()),
          map_(keys.has("flow_map") ? FlowMap(keys["flow_map"]) : FlowMap()),
          n_d_per_induced_(std::sqrt(kPi / 2 / static_ct)),
          torque_arm_m_(keys["torque_arm_m"].number()),
          zero_thrust_inflow_(map_.is_empty() ? keys["zero_thrust_inflow"].positive() : 0),
          edgewise_drag_(keys["edgewise_drag"].non_negative()) {}

    DriveOutput output(double duty, double bus_v, const Flow &flow, const Shaft &) const override {
        const double volts = duty * bus_v, static_n = duty > 0 ? thrust_n_.at(volts) : 0;
        DriveOutput out;
        if (static_n < kTiny) {
            return out;
        }
        const double induced_m_s = std::sqrt(static_n / (2 * kSeaLevelDensityKgM3 * disc_area_m2));
        const double still_n = flow.density_ratio * static_n;
        const Gains gain = gains(induced_m_s, flow);
        out.thrust_n = still_n * gain.thrust * ground_gain(flow, diameter_m / 2, induced_m_s);
        out.torque_n_m = still_n * gain.torque * torque_arm_m_;
        out.edge_drag_n_s_m = edgewise_drag_ * still_n / (2 * induced_m_s);
        out.current_a = flow.density_ratio * duty * motor_current_a_.at(volts) * gain.torque;
        out.rev_s = n_d_per_induced_ * induced_m_s / diameter_m;
        return out;
    }

private:
    Table thrust_n_, motor_current_a_;
    FlowMap map_;
    double n_d_per_induced_, torque_arm_m_, zero_thrust_inflow_, edgewise_drag_;

    struct Gains {
        double thrust, torque;
    };

    Gains gains(double induced_m_s, const Flow &flow) const {
        if (map_.is_empty()) {  // A file that the first release exported.
            return {clamp(1 - flow.axial_m_s / (zero_thrust_inflow_ * induced_m_s), 0, 1.3L), 1};
        }
        const double n_d_m_s = n_d_per_induced_ * induced_m_s, still = 1 / square(n_d_m_s);
        const FlowMap::Loading loading = map_.at(n_d_m_s, flow.axial_m_s, norm(flow.edgewise_m_s));
        return {still * loading.thrust_m2_s2, clamp(still * loading.torque_m2_s2, 0, 2)};
    }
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
          rev_s_per_v_(keys.number_or("rev_s_per_v", 0)),
          resistance_ohm_(keys.number_or("resistance_ohm", 0)),
          windmill_rev_m_(keys.number_or("windmill_rev_m", 0)),
          folding_(keys.has("folding") && keys["folding"].flag()),
          folded_cda_m2_(keys.number_or("folded_cda_m2", 0)) {
        // An exported file has this at its top, to be edited. Without it the propeller windmills.
        if (top.has("as_exported")) {
            folding_ = top.has("pusher_folded_cda");
            folded_cda_m2_ = top.number_or("pusher_folded_cda", 0);
        }
    }

    DriveOutput output(double duty, double bus_v, const Flow &flow, const Shaft &) const override {
        // Thin air is exactly a slower propeller in slower sea-level air, so one grid serves all.
        const double ratio = flow.density_ratio, speed_m_s = flow.axial_m_s * ratio;
        const double volts = idle_v_ + (duty * bus_v - idle_v_) * ratio;
        DriveOutput out;
        out.thrust_n = thrust_n_.at(volts, speed_m_s) / ratio;
        if (out.thrust_n <= 0 && folding_) {
            out.thrust_n = -drag_n(folded_cda_m2_, flow);
            return out;
        }
        const double load_a = motor_current_a_.at(volts, speed_m_s) - idle_a_;
        const double motor_a = at_least(idle_a_ + load_a / std::pow(ratio, current_exponent_), 0);
        out.current_a = duty * motor_a;
        out.rev_s = at_least(rev_s_per_v_ * (duty * bus_v - motor_a * resistance_ohm_), 0);
        if (out.thrust_n < 0) {
            out.rev_s = at_least(out.rev_s, windmill_rev_m_ * flow.axial_m_s);
        }
        return out;
    }

private:
    Grid thrust_n_, motor_current_a_;
    double idle_v_, idle_a_, current_exponent_, rev_s_per_v_, resistance_ohm_, windmill_rev_m_;
    bool folding_;
    double folded_cda_m2_;
};

// Propulsors of one kind share their tables.
using SharedDrive = std::shared_ptr<const Drive>;

inline SharedDrive read_drive(const Reader &keys, const Reader &top) {
    switch (keys["kind"].choice({"ThrustCurve", "ThrustGrid", "MotorDrive"})) {
        case 0:
            return std::make_shared<ThrustCurve>(keys);
        case 1:
            return std::make_shared<ThrustGrid>(keys, top);
        default:
            return std::make_shared<MotorDrive>(keys);
    }
}

}  // namespace airpath
