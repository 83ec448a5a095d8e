// The forces and the batteries outside a flight, for trim, prediction and calibration.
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
        forces.out.add("force_n", total_.force_n).add("moment_n_m", total_.moment_n_m);
        forces.out.add("wing_force_n", wing_.force_n).add("wing_moment_n_m", wing_.moment_n_m);
        forces.out.add("thrusts_n", propulsion_.thrusts_n).add("currents_a", propulsion_.currents_a);
        forces.out.add("bus_v", inputs_.bus_v);
        forces.out.add("battery_currents_a", propulsion_.battery_currents_a);
        forces.out.add("pitot_m_s", pitot_.after_m_s);

        Call &discharge = offer("discharge", [this] { discharge_step(); });
        discharge.in.add("battery", which_).add("start_charge", start_charge_).add("seconds", seconds_);
        discharge.in.add("power_w", power_w_).add("current_a", current_a_);
        discharge.out.add("voltage_v", voltage_v_).add("current_a", current_a_).add("charge", left_);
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
    double which_ = 0, start_charge_ = NAN, seconds_ = 0, power_w_ = NAN, current_a_ = NAN;
    double voltage_v_ = 0, left_ = 0;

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
        BatteryState &battery = batteries_[i] = BatteryState(model_.batteries[i], charges_[i]);
        const auto spare_v = [&](double bus_v) {
            inputs_.bus_v[i] = bus_v;
            sum_propulsion(model_, state_, inputs_, propulsion_);
            return battery.terminal_v(propulsion_.battery_currents_a[i]) - bus_v;
        };
        double far_v = 0, far_spare_v = spare_v(far_v);
        double near_v = battery.resting_v(), near_spare_v = spare_v(near_v);
        for (int step = 0; step < 60 && std::fabs(near_spare_v) > 1e-12; step++) {
            const double next_v = near_v - near_spare_v * (near_v - far_v) / (near_spare_v - far_spare_v);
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

    // One step at a power or a current, from where the last left off unless a start is given.
    // Voltage and current are those of its middle, and NaN if the battery cannot give that power.
    void discharge_step() {
        const size_t i = size_t(which_);
        BatteryState &battery = batteries_[i];
        if (!std::isnan(start_charge_)) {
            battery = BatteryState(model_.batteries[i], start_charge_);
        }
        const auto amps = [&] {
            const double found_a = std::isnan(power_w_) ? current_a_ : battery.current_for(power_w_);
            return power_w_ > 0 && found_a < 0 ? NAN : found_a;
        };
        const double first_a = amps();
        battery.drain(first_a, seconds_ / 2);
        current_a_ = amps();
        voltage_v_ = battery.terminal_v(current_a_);
        battery.drain(2 * current_a_ - first_a, seconds_ / 2);
        left_ = battery.charge;
    }
};

}  // namespace airpath
