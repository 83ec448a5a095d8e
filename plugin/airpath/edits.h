// SIM_Plane's and SIM_Frame's keys at the top of an exported file, for those who tune by editing.
//
// The plugin flies tables, whatever they were built from. The file also holds the coefficients
// that best fit those tables, twice: at the top, and untouched under `as_exported`. The difference
// between the two is added to the tables and the surfaces, so an unedited file adds nothing.
#pragma once

#include "model.h"

namespace airpath {

// Linear lift that blends into a flat plate, as `airpath.aircraft.wing` tabulates it.
class CoefficientWing {
public:
    explicit CoefficientWing(const Reader &keys)
        : cl0_(keys["c_lift_0"].number()),
          cl_alpha_(keys["c_lift_a"].number()),
          cd0_(keys["c_drag_p"].number()),
          cm0_(keys["c_m_0"].number()),
          cm_alpha_(keys["c_m_a"].number()),
          stall_rad_(keys["alpha_stall"].number(0, kPi / 2)),
          sharpness_(keys["mcoeff"].positive()),
          induced_(keys["s"].positive() /
                   (kPi * keys["oswald"].positive() * square(keys["b"].positive()))) {}

    double lift(double alpha) const {
        return attached(alpha) * (cl0_ + cl_alpha_ * alpha) +
               (1 - attached(alpha)) * plate_lift(alpha);
    }

    double drag(double alpha) const {
        const double induced = induced_ * square(cl0_ + cl_alpha_ * held(alpha));
        return cd0_ + induced + (1 - attached(alpha)) * plate_drag(alpha);
    }

    double pitch(double alpha) const {
        const double past = std::fabs(alpha) - at_least(stall_rad_, 20 * kDegreeRad);
        const double deep = clamp(past / (40 * kDegreeRad), 0, 1);
        const double normal =
            plate_lift(alpha) * std::cos(alpha) + plate_drag(alpha) * std::sin(alpha);
        const double aft = std::fabs(alpha) / (2 * kPi) - cm_alpha_ / at_least(cl_alpha_, kTiny);
        return (1 - deep) * (cm0_ + cm_alpha_ * held(alpha)) - deep * normal * aft;
    }

private:
    double cl0_, cl_alpha_, cd0_, cm0_, cm_alpha_, stall_rad_, sharpness_, induced_;

    double attached(double alpha) const {
        return (1 + std::tanh(sharpness_ * (stall_rad_ - alpha) / 2)) *
               (1 + std::tanh(sharpness_ * (stall_rad_ + alpha) / 2)) / 4;
    }

    double tail_first(double alpha) const {
        const double flowing = 1 + std::tanh(10 * (std::fabs(alpha) - 168 * kDegreeRad));
        return flowing / 2 * double(0.8L) * cl_alpha_ * std::asin(std::sin(alpha));
    }

    double plate_lift(double alpha) const {
        return (2 * signed_square(std::sin(alpha)) + tail_first(alpha)) * std::cos(alpha);
    }

    double plate_drag(double alpha) const {
        const double sine = std::sin(alpha);
        return (double(1.2L) * signed_square(sine) + tail_first(alpha)) * sine;
    }

    static double held(double alpha) {
        return clamp(std::asin(std::sin(alpha)), -20 * kDegreeRad, 20 * kDegreeRad);
    }
};

inline void apply_wing_edits(Wing &wing, const Reader &edited, const Reader &exported) {
    const CoefficientWing now(edited), before(exported);
    const auto shift = [&](Table &table, double (CoefficientWing::*curve)(double) const) {
        for (size_t i = 0; i < table.x.size(); i++) {
            table.y[i] += (now.*curve)(table.x[i]) - (before.*curve)(table.x[i]);
        }
    };
    for (WingHalf &half : wing.halves) {
        shift(half.lift, &CoefficientWing::lift);
        shift(half.drag, &CoefficientWing::drag);
        shift(half.pitch, &CoefficientWing::pitch);
    }
}

inline void apply_control_edits(std::vector<Surface> &surfaces, const Reader &edited,
                                const Reader &exported) {
    const auto share_out = [&](const char *key, double Vec3::*axis, double ControlEffect::*effect) {
        const double change = edited[key].number() - exported[key].number();
        double sharing = 0;
        for (const Surface &surface : surfaces) {
            sharing += square(surface.mix.*axis);
        }
        for (Surface &surface : surfaces) {
            surface.effect.*effect += change * surface.mix.*axis / at_least(sharing, kTiny);
        }
    };
    share_out("c_lift_deltae", &Vec3::y, &ControlEffect::lift);
    share_out("c_m_deltae", &Vec3::y, &ControlEffect::pitch);
    share_out("c_y_deltaa", &Vec3::x, &ControlEffect::side);
    share_out("c_l_deltaa", &Vec3::x, &ControlEffect::roll);
    share_out("c_n_deltaa", &Vec3::x, &ControlEffect::yaw);
    share_out("c_y_deltar", &Vec3::z, &ControlEffect::side);
    share_out("c_l_deltar", &Vec3::z, &ControlEffect::roll);
    share_out("c_n_deltar", &Vec3::z, &ControlEffect::yaw);
}

inline void apply_battery_edits(Battery &battery, const Reader &top) {
    // Each is resting voltage over that of a full battery, against charge.
    std::vector<Table> curves;
    for (const Reader &curve : top["battery_curves"].items(1)) {
        curves.push_back(curve.table());
    }
    const size_t chosen = top.has("battCurve") ? top["battCurve"].whole(0, curves.size() - 1) : 0;
    battery.resting_v = curves[chosen];
    const double full_v = top["maxVoltage"].positive();
    for (double &volts : battery.resting_v.y) {
        volts *= full_v;
    }
    battery.capacity_ah = top["battCapacityAh"].positive();
    battery.resistance_ohm = top["refBatRes"].non_negative();
}

inline void apply_edits(Model &model, const Reader &top) {
    const Reader exported = top["as_exported"];
    if (model.wing.area_m2 > 0) {
        apply_wing_edits(model.wing, top, exported);
        apply_control_edits(model.surfaces, top, exported);
    }
    if (!model.batteries.empty()) {
        apply_battery_edits(model.batteries[0], top);
    }
}

}  // namespace airpath
