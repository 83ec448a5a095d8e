// The one sum of the forces on an aircraft. A flight, trim and calibration all come here.
#pragma once

#include "model.h"

namespace airpath {

// The air as the airframe meets it, in body axes.
struct State {
    Vec3 air_m_s, rates_rad_s;
    double density_ratio = 1;
    std::vector<Vec3> gusts_m_s;  // At `Model::gust_points_m`, each minus the CG's.
    double height_agl_m = kHuge;  // The CG's, for ground effect.
    Vec3 down{0, 0, 1};

    explicit State(const Model &model) : gusts_m_s(model.gust_points_m().size()) {}
};

// What the servos, the ESCs and the batteries have reached.
struct Inputs {
    std::vector<double> surfaces_rad, tilts_rad, duties, strengths, bus_v;

    explicit Inputs(const Model &model)
        : surfaces_rad(model.surfaces.size()),
          tilts_rad(model.tilts.size()),
          duties(model.propulsors.size()),
          strengths(model.propulsors.size(), 1),
          bus_v(model.batteries.size()) {}
};

// Everything that the batteries drive.
struct Propulsion {
    Loads loads;
    std::vector<double> thrusts_n, currents_a, revs_s, battery_currents_a;

    explicit Propulsion(const Model &model)
        : thrusts_n(model.propulsors.size()),
          currents_a(model.propulsors.size()),
          revs_s(model.propulsors.size()),
          battery_currents_a(model.batteries.size()) {}
};

inline Vec3 thrust_axis(const Model &model, const Inputs &inputs, const Propulsor &part) {
    Vec3 axis = part.axis;
    for (const size_t i : part.tilts) {
        axis = model.tilts[i].turn(axis, inputs.tilts_rad[i]);
    }
    return axis;
}

inline void add_washes(const Model &model, const State &state, const Inputs &inputs,
                       Propulsion &sum) {
    for (const Wash &wash : model.washes) {
        const size_t i = wash.propulsor;
        const Vec3 &gust_m_s = state.gusts_m_s[model.wing.halves.size() + i];
        wash.add(sum.loads, sum.thrusts_n[i] * thrust_axis(model, inputs, model.propulsors[i]).x,
                 inputs.surfaces_rad, state.density_ratio * kSeaLevelDensityKgM3,
                 state.air_m_s - gust_m_s + cross(state.rates_rad_s, wash.leaving_m));
    }
}

// With a step, each shaft moves on from its speed in `sum`. With none, it has settled.
inline void sum_propulsion(const Model &model, const State &state, const Inputs &inputs,
                           Propulsion &sum, double dt_s = 0) {
    sum.loads = Loads();
    std::fill(sum.battery_currents_a.begin(), sum.battery_currents_a.end(), 0);
    for (size_t i = 0; i < model.propulsors.size(); i++) {
        const Propulsor &part = model.propulsors[i];
        const Vec3 &gust_m_s = state.gusts_m_s[model.wing.halves.size() + i];
        const Surroundings around = {
            state.air_m_s - gust_m_s + cross(state.rates_rad_s, part.position_m), state.rates_rad_s,
            state.down, state.density_ratio, state.height_agl_m - dot(part.position_m, state.down)};
        const DriveOutput out = add_propulsor(
            sum.loads, part, thrust_axis(model, inputs, part), inputs.duties[i],
            inputs.bus_v[part.battery], inputs.strengths[i], around, Shaft(sum.revs_s[i], dt_s));
        sum.revs_s[i] = out.rev_s;
        sum.thrusts_n[i] = out.thrust_n;
        sum.currents_a[i] = out.current_a;
        sum.battery_currents_a[part.battery] += out.current_a;
    }
    add_washes(model, state, inputs, sum);
    for (const ElectricalLoad &load : model.loads) {
        sum.battery_currents_a[load.battery] += load.current_a(inputs.bus_v[load.battery]);
    }
}

inline Loads sum_wing(const Model &model, const State &state, const Inputs &inputs) {
    return aero_loads(model.wing, state.density_ratio * kSeaLevelDensityKgM3, state.air_m_s,
                      state.rates_rad_s, state.gusts_m_s.data(),
                      control_effect(model.surfaces, inputs.surfaces_rad));
}

// The mean lift rotor.
struct Disc {
    double thrust_n, area_m2;
};

inline Disc mean_disc(const Model &model, const Propulsion &propulsion) {
    Disc sum = {};
    double count = 0;
    for (size_t i = 0; i < model.propulsors.size(); i++) {
        if (model.propulsors[i].lifts) {
            sum.thrust_n += propulsion.thrusts_n[i];
            sum.area_m2 += model.propulsors[i].drive->disc_area_m2;
            count++;
        }
    }
    return {sum.thrust_n / at_least(count, 1), sum.area_m2 / at_least(count, 1)};
}

inline PitotReading read_pitot(const Model &model, const PitotChoice &choice, const Vec3 &air_m_s,
                               double density_ratio, const Propulsion &propulsion) {
    const Disc disc = mean_disc(model, propulsion);
    return read_pitot(model.pitot, choice, air_m_s, density_ratio, disc.thrust_n, disc.area_m2);
}

}  // namespace airpath
