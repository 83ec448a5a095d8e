// A battery: a resting-voltage curve behind resistances, some of whose sag builds and recovers,
// and one temperature. `airpath.aircraft.battery` states it.
#pragma once

#include <array>

#include "reader.h"

namespace airpath {

constexpr size_t kMostResistances = 8;
constexpr double kZeroCelsiusK = 273.15L;

// One part of a battery's resistance.
struct Resistance {
    Table share;  // Of the battery's `resistance_ohm`, against charge.
    double lag_s, activation_k;
    double lag_activation_k;
    double knee_v;  // Past this a lagged sag grows only as the current's logarithm. 0 is none.

    Resistance() : share{{0}, {1}}, lag_s(0), activation_k(0), lag_activation_k(0), knee_v(0) {}
    explicit Resistance(const Reader &keys)
        : share(keys["share"].table()),
          lag_s(keys["lag_s"].non_negative()),
          activation_k(keys["activation_k"].number(0, 20000)),
          lag_activation_k(keys["lag_activation_k"].number(0, 20000)),
          knee_v(keys["knee_v"].non_negative()) {}

    double sag_v(double ohmic_v) const {
        return knee_v > 0 && lag_s > 0 ? knee_v * std::asinh(ohmic_v / knee_v) : ohmic_v;
    }
};

struct Warmth {
    double start_c = 15, air_c = 15, reference_c = 15;
    double warmest_c = 15;  // Above this the resistance falls no further.
    double capacity_j_k = kHuge, cooling_s = 1;

    Warmth() {}
    explicit Warmth(const Reader &keys)
        : start_c(keys["start_c"].number(-100, 100)),
          air_c(keys["air_c"].number(-100, 100)),
          reference_c(keys["reference_c"].number(-100, 100)),
          warmest_c(keys["warmest_c"].number(-100, 100)),
          capacity_j_k(keys["capacity_j_k"].positive()),
          cooling_s(keys["cooling_s"].positive()) {}
};

struct Battery {
    Table resting_v;
    double capacity_ah = 1, resistance_ohm = 0;
    std::vector<Resistance> resistances = {Resistance()};
    Warmth warmth;

    Battery() {}
    explicit Battery(const Reader &keys)
        : resting_v(keys["resting_v"].table()),
          capacity_ah(keys["capacity_ah"].positive()),
          resistance_ohm(keys["resistance_ohm"].non_negative()) {
        if (keys.has("resistances")) {
            resistances = keys.parts<Resistance>("resistances", kMostResistances);
        }
        if (keys.has("warmth")) {
            warmth = Warmth(keys["warmth"]);
        }
    }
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

// All that a battery remembers.
struct BatteryMemory {
    double charge, temperature_c;
    std::array<double, kMostResistances> built_v;  // Each lagged resistance's sag.
};

// A battery in use. Its part is a copy, because a failure may change it.
class BatteryState : public BatteryMemory {
public:
    Battery part;

    // Rested.
    BatteryState(const Battery &part_, double charge_)
        : BatteryMemory{charge_, part_.warmth.start_c, {}}, part(part_) {
        sum_resistances();
    }

    void recall(const BatteryMemory &memory) {
        static_cast<BatteryMemory &>(*this) = memory;
        sum_resistances();
    }

    double resting_v() const { return part.resting_v.at(charge); }
    double terminal_v(double current_a) const {
        return resting_v() - all_built_v_ - current_a * instant_ohm_;
    }

    // Once that current's sag has built up.
    double settled_v(double current_a) const {
        double volts = resting_v();
        for (size_t i = 0; i < part.resistances.size(); i++) {
            volts -= part.resistances[i].sag_v(current_a * ohms_[i]);
        }
        return volts;
    }

    // The current that gives a power, or a negative one if it cannot give that much.
    double current_for(double power_w) const {
        const double open_v = terminal_v(0);
        const double discriminant = square(open_v) - 4 * power_w * instant_ohm_;
        return open_v > 0 && discriminant > 0 ? 2 * power_w / (open_v + std::sqrt(discriminant))
                                              : -1;
    }

    // A step of any length at a steady current.
    void advance(double current_a, double dt_s) {
        spend(current_a, dt_s);
        relax(current_a, square(current_a), dt_s);
    }

    // A frame's step. Sag and warmth change slowly, so they follow at 125 Hz.
    void drain(double current_a, double dt_s) {
        spend(current_a, dt_s);
        since_ = {since_.s + dt_s, since_.a_s + current_a * dt_s,
                  since_.a2_s + square(current_a) * dt_s};
        if (since_.s > double(0.0079L)) {
            relax(since_.a_s / since_.s, since_.a2_s / since_.s, since_.s);
            since_ = {};
        }
    }

private:
    struct {
        double s, a_s, a2_s;
    } since_ = {};
    std::array<double, kMostResistances> ohms_ = {};
    double instant_ohm_ = 0, all_built_v_ = 0;
    double colder_ = 0;  // 1 / T, less the same at the reference temperature.

    void spend(double current_a, double dt_s) {
        charge -= current_a * dt_s / 3600 / part.capacity_ah;
    }

    void relax(double current_a, double mean_square_a2, double dt_s) {
        const double before_v = all_built_v_;
        for (size_t i = 0; i < part.resistances.size(); i++) {
            const Resistance &one = part.resistances[i];
            if (one.lag_s > 0) {
                const double lag_s = one.lag_s * std::exp(one.lag_activation_k * colder_);
                built_v[i] +=
                    (one.sag_v(current_a * ohms_[i]) - built_v[i]) * lag_gain(lag_s, dt_s);
            }
        }
        sum_resistances();
        const double heat_w =
            instant_ohm_ * mean_square_a2 + (before_v + all_built_v_) / 2 * current_a;
        const Warmth &warmth = part.warmth;
        const double settled_c = warmth.air_c + heat_w * warmth.cooling_s / warmth.capacity_j_k;
        temperature_c += (settled_c - temperature_c) * lag_gain(warmth.cooling_s, dt_s);
    }

    void sum_resistances() {
        const Warmth &warmth = part.warmth;
        colder_ = 1 / (kZeroCelsiusK + clamp(temperature_c, -100, warmth.warmest_c)) -
                  1 / (kZeroCelsiusK + warmth.reference_c);
        instant_ohm_ = all_built_v_ = 0;
        for (size_t i = 0; i < part.resistances.size(); i++) {
            const Resistance &one = part.resistances[i];
            ohms_[i] =
                part.resistance_ohm * one.share.at(charge) * std::exp(one.activation_k * colder_);
            instant_ohm_ += one.lag_s > 0 ? 0 : ohms_[i];
            all_built_v_ += built_v[i];
        }
    }
};

}  // namespace airpath
