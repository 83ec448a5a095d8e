// The forces outside a flight, for trim, prediction and calibration.
#pragma once

#include "../airpath/forces.h"
#include "../airpath/load.h"
#include "object.h"

namespace airpath {

class SteadyObject : public Object {
public:
    explicit SteadyObject(const Reader &top)
        : model_(read_model(top)),
          state_(model_),
          inputs_(model_),
          propulsion_(model_),
          charges_(model_.batteries.size(), 1) {
        for (const Battery &battery : model_.batteries) {
            batteries_.emplace_back(battery, 1);
        }
        std::fill(inputs_.bus_v.begin(), inputs_.bus_v.end(), NAN);
        Call &forces = offer("forces", [this] { sum(); });
        forces.in.add("air_m_s", state_.air_m_s).add("rates_rad_s", state_.rates_rad_s);
        forces.in.add("density_ratio", state_.density_ratio).add("gusts_m_s", state_.gusts_m_s);
        forces.in.add("surfaces_rad", inputs_.surfaces_rad).add("duties", inputs_.duties);
        forces.in.add("bus_v", inputs_.bus_v).add("charge", charges_);
        forces.in.add("tilts_rad", inputs_.tilts_rad);
        forces.in.add("height_agl_m", state_.height_agl_m);
        forces.out.add("force_n", total_.force_n).add("moment_n_m", total_.moment_n_m);
        forces.out.add("wing_force_n", wing_.force_n).add("wing_moment_n_m", wing_.moment_n_m);
        forces.out.add("thrusts_n", propulsion_.thrusts_n)
            .add("currents_a", propulsion_.currents_a);
        forces.out.add("bus_v", inputs_.bus_v);
        forces.out.add("battery_currents_a", propulsion_.battery_currents_a);
        forces.out.add("revs_s", propulsion_.revs_s).add("pitot_m_s", pitot_.after_m_s);
    }

private:
    const Model model_;
    State state_;
    Inputs inputs_;
    Propulsion propulsion_;
    std::vector<double> charges_;
    std::vector<BatteryState> batteries_;
    Loads wing_, total_;
    PitotReading pitot_ = {};

    void sum() {
        const std::vector<double> given_v = inputs_.bus_v;
        for (double &volts : inputs_.bus_v) {
            volts = std::isnan(volts) ? 0 : volts;
        }
        for (size_t i = 0; i < given_v.size(); i++) {
            if (std::isnan(given_v[i])) {
                settle(i);
            }
        }
        sum_propulsion(model_, state_, inputs_, propulsion_);
        total_ = wing_ = sum_wing(model_, state_, inputs_);
        total_ += propulsion_.loads;
        pitot_ = read_pitot(model_, model_.pitot.choice, state_.air_m_s, state_.density_ratio,
                            propulsion_);
    }

    // Finds the voltage at which a battery gives what its loads draw, by false position.
    void settle(size_t i) {
        BatteryState &battery = batteries_[i];
        battery.recall({charges_[i], battery.part.warmth.start_c, {}});
        const auto spare_v = [&](double bus_v) {
            inputs_.bus_v[i] = bus_v;
            sum_propulsion(model_, state_, inputs_, propulsion_);
            return battery.settled_v(propulsion_.battery_currents_a[i]) - bus_v;
        };
        double far_v = 0, far_spare_v = spare_v(far_v);
        double near_v = battery.resting_v(), near_spare_v = spare_v(near_v);
        for (int step = 0; step < 60 && std::fabs(near_spare_v) > 1e-12; step++) {
            const double next_v =
                near_v - near_spare_v * (near_v - far_v) / (near_spare_v - far_spare_v);
            const double next_spare_v = spare_v(next_v);
            if (next_spare_v * near_spare_v < 0) {
                far_v = near_v;
                far_spare_v = near_spare_v;
            } else {
                far_spare_v /= 2;  // Or one end would never move.
            }
            near_v = next_v;
            near_spare_v = next_spare_v;
        }
    }
};

}  // namespace airpath
