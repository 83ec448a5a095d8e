// What has failed. `airpath.flight.failures` checks each failure and decides when it happens.
#pragma once

#include "forces.h"

namespace airpath {

struct ServoFailure {
    enum Kind { None, Stuck, Floating };

    Kind kind;
    double stuck_rad;

    double target_rad(double asked_rad, const Surface &surface, const Vec3 &air_m_s) const {
        // A free pitch surface trails in the flow; any other finds its centre.
        return kind == None    ? asked_rad
               : kind == Stuck ? stuck_rad
                               : surface.mix.y * std::atan2(air_m_s.z, air_m_s.x);
    }
};

struct Failures {
    std::vector<ServoFailure> servos, tilts;
    std::vector<bool> unpowered;
    std::vector<double> imbalances;
    bool pitot_blocked = false;
    double pitot_reading_m_s = 0, dropped_kg = 0, cg_aft_m = 0;

    explicit Failures(const Model &model)
        : servos(model.surfaces.size()),
          tilts(model.tilts.size()),
          unpowered(model.propulsors.size()),
          imbalances(model.propulsors.size(), 1) {}

    // `keys` has one key, the kind, whose value holds its settings.
    void add(const Reader &keys, Inputs &inputs, std::vector<BatteryState> &batteries,
             double airspeed_m_s) {
        each(keys, "weak", unpowered.size(), [&](size_t i, const Reader &settings) {
            inputs.strengths[i] = settings["strength"].number(0, 1);
        });
        each(keys, "chipped", unpowered.size(), [&](size_t i, const Reader &settings) {
            inputs.strengths[i] *= settings["strength"].number(0, 1);
            imbalances[i] = settings["vibration_scale"].number(0, 1000);
        });
        each(keys, "unpowered", unpowered.size(),
             [&](size_t i, const Reader &) { unpowered[i] = true; });
        each(keys, "stuck", servos.size(), [&](size_t i, const Reader &settings) {
            const double here_rad = inputs.surfaces_rad[i];
            servos[i] = {ServoFailure::Stuck, settings.number_or("angle_rad", here_rad, -kPi)};
        });
        each(keys, "tilt_stuck", tilts.size(), [&](size_t i, const Reader &settings) {
            tilts[i] = {ServoFailure::Stuck,
                        settings.number_or("angle_rad", inputs.tilts_rad[i], -kPi)};
        });
        each(keys, "floating", servos.size(),
             [&](size_t i, const Reader &) { servos[i].kind = ServoFailure::Floating; });
        each(keys, "battery", batteries.size(), [&](size_t i, const Reader &settings) {
            BatteryState &battery = batteries[i];
            battery.charge = settings.number_or("charge", battery.charge);
            battery.part.capacity_ah *= settings.number_or("capacity_scale", 1, kTiny);
            battery.part.resistance_ohm *= settings.number_or("resistance_scale", 1);
        });
        if (keys.has("pitot_blocked")) {
            pitot_blocked = true;
            pitot_reading_m_s = keys["pitot_blocked"].number_or("reading_m_s", airspeed_m_s);
        }
        if (keys.has("mass")) {
            dropped_kg += keys["mass"]["dropped_kg"].non_negative();
            cg_aft_m += keys["mass"]["cg_aft_m"].number();
        }
    }

private:
    template <typename Strike>
    static void each(const Reader &keys, const char *kind, size_t count, Strike strike) {
        if (!keys.has(kind)) {
            return;
        }
        for (const double index : keys[kind]["parts"].numbers(0, kMostParts, 0)) {
            if (index >= count) {
                return keys[kind].fail("names a part that the aircraft does not have");
            }
            strike(size_t(index), keys[kind]);
        }
    }
};

}  // namespace airpath
