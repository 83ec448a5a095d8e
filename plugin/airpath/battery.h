// A battery: a resting-voltage curve behind one resistance. `airpath.aircraft.battery` states it.
#pragma once

#include "reader.h"

namespace airpath {

struct Battery {
    Table resting_v;
    double capacity_ah = 1, resistance_ohm = 0;

    Battery() {}
    explicit Battery(const Reader &keys)
        : resting_v(keys["resting_v"].table()),
          capacity_ah(keys["capacity_ah"].positive()),
          resistance_ohm(keys["resistance_ohm"].non_negative()) {}
};

// Avionics or a payload, behind a regulator.
struct ElectricalLoad {
    double power_w;
    size_t battery;

    ElectricalLoad(const Reader &keys, size_t battery_)
        : power_w(keys["power_w"].non_negative()), battery(battery_) {}

    // Below its dropout the regulator gives up, so a flat battery is not asked for endless current.
    double current_a(double bus_v) const {
        constexpr double dropout_v = 3;
        return power_w * bus_v / square(at_least(bus_v, dropout_v));
    }
};

// A battery in use. Its part is a copy, because a failure may change it.
class BatteryState {
public:
    Battery part;
    double charge;

    BatteryState(const Battery &part_, double charge_) : part(part_), charge(charge_) {}

    double resting_v() const { return part.resting_v.at(charge); }
    double terminal_v(double current_a) const {
        return resting_v() - current_a * part.resistance_ohm;
    }

    // The current that gives a power, or a negative one if it cannot give that much.
    double current_for(double power_w) const {
        const double open_v = terminal_v(0), ohm = open_v - terminal_v(1);
        const double discriminant = square(open_v) - 4 * power_w * ohm;
        return discriminant > 0 ? 2 * power_w / (open_v + std::sqrt(discriminant)) : -1;
    }

    void drain(double current_a, double dt_s) {
        charge -= current_a * dt_s / 3600 / part.capacity_ah;
    }
};

}  // namespace airpath
