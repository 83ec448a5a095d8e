// An ESC and a DC motor that turn a propeller in any flow. `airpath.aircraft.motor` states it.
#pragma once

#include "drive.h"

namespace airpath {

class MotorDrive : public Drive {
public:
    explicit MotorDrive(const Reader &keys)
        : Drive(keys, "esc_lag_s"),
          map_(keys["flow_map"]),
          thrust_kg_m_(static_ct * kSeaLevelDensityKgM3 * square(diameter_m)),
          torque_kg_(keys["static_cp"].positive() * kSeaLevelDensityKgM3 * square(diameter_m) *
                     diameter_m / (2 * kPi)),
          induced_share_(std::sqrt(thrust_kg_m_ / (2 * kSeaLevelDensityKgM3 * disc_area_m2))),
          rev_s_per_v_(keys["rev_s_per_v"].positive()),
          torque_per_a_(1 / (2 * kPi * rev_s_per_v_)),
          resistance_ohm_(keys["resistance_ohm"].positive()),
          stiffness_(torque_per_a_ / (rev_s_per_v_ * resistance_ohm_)),
          idle_a_(keys["idle_current_a"].non_negative()),
          inertia_(2 * kPi * keys["inertia_kg_m2"].non_negative()),
          current_scale_(keys["current_scale"].positive()),
          edgewise_drag_(keys["edgewise_drag"].non_negative()),
          folded_cda_m2_(keys["folded_cda_m2"].non_negative()),
          brake_(keys["brake"].flag()),
          folding_(keys["folding"].flag()) {}

    DriveOutput output(double duty, double bus_v, const Flow &flow,
                       const Shaft &shaft) const override {
        const bool stepping = shaft.dt_s > 0;
        // A braked propeller could only creep, so below this it is held.
        const double creep_m_s = 1 + std::fabs(flow.axial_m_s) / 8;
        if (brake_ && duty <= 0 && (!stepping || shaft.rev_s * diameter_m < creep_m_s)) {
            DriveOutput held;
            held.thrust_n = at(0, 0, flow, 0).thrust_n;
            return held;
        }
        const double volts = duty * bus_v, edgewise_m_s = norm(flow.edgewise_m_s);
        const double rev_s = stepping ? shaft.rev_s : settled_rev_s(volts, flow, edgewise_m_s);
        const Balance now = at(rev_s, volts, flow, edgewise_m_s);
        const double induced_m_s = induced_share_ * rev_s * diameter_m;

        DriveOutput out;
        out.thrust_n = now.thrust_n;
        if (now.thrust_n > 0) {
            out.thrust_n *= ground_gain(flow, diameter_m / 2, induced_m_s);
        }
        out.torque_n_m = rev_s > 0 ? now.air_n_m : 0;
        out.rev_s = rev_s;
        if (stepping) {
            // Implicit, so that a light propeller on a stiff motor is stable.
            const double give = shaft.dt_s / (inertia_ + shaft.dt_s * slope(rev_s, now));
            out.rev_s = at_least(rev_s + now.spare_n_m * give, 0);
            out.torque_n_m += inertia_ * (out.rev_s - rev_s) / shaft.dt_s;
        }
        out.momentum_n_m_s = inertia_ * out.rev_s;
        out.current_a = current_scale_ * duty * at_least(now.motor_a, 0);
        if (!now.folded) {
            const double density = kSeaLevelDensityKgM3 * flow.density_ratio;
            out.edge_drag_n_s_m = edgewise_drag_ * density * disc_area_m2 * induced_m_s;
        }
        return out;
    }

private:
    FlowMap map_;
    double thrust_kg_m_, torque_kg_;  // Static, at sea level, for each n^2 D^2.
    double induced_share_;  // The static induced velocity over n D.
    double rev_s_per_v_, torque_per_a_, resistance_ohm_;
    double stiffness_;  // The torque that the motor loses for each rev/s.
    double idle_a_;
    double inertia_;  // Angular momentum for each rev/s.
    double current_scale_, edgewise_drag_, folded_cda_m2_;
    bool brake_, folding_;

    struct Balance {
        double thrust_n, air_n_m, motor_a, spare_n_m;
        bool folded;
    };

    Balance at(double rev_s, double volts, const Flow &flow, double edgewise_m_s) const {
        const FlowMap::Loading loading = map_.at(rev_s * diameter_m, flow.axial_m_s, edgewise_m_s);
        const bool folded = folding_ && (loading.thrust_m2_s2 <= 0 || rev_s <= 0);
        const double thrust_n = flow.density_ratio * thrust_kg_m_ * loading.thrust_m2_s2;
        const double torque_n_m = flow.density_ratio * torque_kg_ * loading.torque_m2_s2;
        const double air_n_m = folded ? at_least(torque_n_m, 0) : torque_n_m;
        const double driven_a = (volts - rev_s / rev_s_per_v_) / resistance_ohm_;
        const double motor_a = brake_ ? driven_a : at_least(driven_a, 0);
        return {folded ? -drag_n(folded_cda_m2_, flow) : thrust_n, air_n_m, motor_a,
                torque_per_a_ * (motor_a - idle_a_) - air_n_m, folded};
    }

    // Roughly how fast the spare torque falls with shaft speed.
    double slope(double rev_s, const Balance &now) const {
        return stiffness_ + 2 * std::fabs(now.air_n_m) / at_least(rev_s, 1);
    }

    // By secants from the static speed, inside a bracket. No frame of a flight comes here.
    double settled_rev_s(double volts, const Flow &flow, double edgewise_m_s) const {
        if (at(0, volts, flow, edgewise_m_s).spare_n_m <= 0) {
            return 0;
        }
        const double stalled_n_m = at_least(torque_per_a_ * (volts / resistance_ohm_ - idle_a_), 0);
        const double load = flow.density_ratio * torque_kg_ * square(diameter_m);
        double rev_s =
            2 * stalled_n_m / (stiffness_ + std::sqrt(square(stiffness_) + 4 * load * stalled_n_m));
        Balance now = at(rev_s, volts, flow, edgewise_m_s);
        double low = 0, high = kHuge, falls = slope(rev_s, now);
        for (int step = 0; step < 100; step++) {
            (now.spare_n_m > 0 ? low : high) = rev_s;
            const double most = at_most(high, 2 * rev_s + 10);
            double next = falls > 0 ? rev_s + now.spare_n_m / falls : -1;
            if (next < low || next > most) {
                next = (low + most) / 2;
            }
            if (std::fabs(next - rev_s) < 1e-9L) {
                return next;
            }
            const Balance then = at(next, volts, flow, edgewise_m_s);
            falls = (now.spare_n_m - then.spare_n_m) / (next - rev_s);
            rev_s = next;
            now = then;
        }
        return rev_s;
    }
};

}  // namespace airpath
