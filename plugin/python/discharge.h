// One battery through a series of loads, for `airpath.physics.discharge`.
#pragma once

#include "../airpath/battery.h"
#include "object.h"

namespace airpath {

class DischargeObject : public Object {
public:
    explicit DischargeObject(const Reader &top) : battery_(Battery(top), 1) {
        Call &step = offer("step", [this] { run(); });
        step.in.add("start", start_).add("seconds", seconds_);
        step.in.add("power_w", power_w_).add("current_a", current_a_);
        step.out.add("voltage_v", voltage_v_).add("current_a", current_a_);
        step.out.add("resting_v", resting_v_).add("memory", end_);
    }

private:
    BatteryState battery_;
    // Each is a `BatteryMemory` as a row.
    std::vector<double> start_ = std::vector<double>(2 + kMostResistances, NAN), end_ = start_;
    double seconds_ = 0, power_w_ = NAN, current_a_ = NAN, voltage_v_ = 0, resting_v_ = 0;

    // One step at a power or a current, from where the last left off unless a start is given.
    // The voltages and the current are those of its middle.
    void run() {
        BatteryMemory before = battery_;
        if (!std::isnan(start_[0])) {
            before = {start_[0], start_[1], {}};
            std::copy(start_.begin() + 2, start_.end(), before.built_v.begin());
            battery_.recall(before);
        }
        const bool by_power = !std::isnan(power_w_);
        current_a_ = by_power ? amps() : current_a_;
        for (int pass = by_power ? 2 : 1; pass > 0; pass--) {
            battery_.advance(current_a_, seconds_ / 2);
            current_a_ = by_power ? amps() : current_a_;
            voltage_v_ = battery_.terminal_v(current_a_);
            resting_v_ = battery_.resting_v();
            battery_.recall(before);
        }
        battery_.advance(current_a_, seconds_);
        end_[0] = battery_.charge;
        end_[1] = battery_.temperature_c;
        std::copy(battery_.built_v.begin(), battery_.built_v.end(), end_.begin() + 2);
    }

    // NaN if the battery cannot give the power.
    double amps() const {
        const double found_a = power_w_ > 0 ? battery_.current_for(power_w_) : 0;
        return found_a < 0 ? NAN : found_a;
    }
};

}  // namespace airpath
