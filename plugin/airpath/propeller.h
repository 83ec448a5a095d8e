// A propeller in any flow, and near the ground. `airpath.aircraft.inflow` builds its map.
#pragma once

#include "reader.h"

namespace airpath {

// The disc's own motion through the air.
struct Flow {
    double axial_m_s;  // Along the thrust.
    Vec3 edgewise_m_s;
    double density_ratio;
    double ground_per_m;  // One over the distance along the wake to the ground; 0 if it is far.

    Flow(double axial, const Vec3 &edgewise, double density, double ground = 0)
        : axial_m_s(axial), edgewise_m_s(edgewise), density_ratio(density), ground_per_m(ground) {}
};

class FlowMap {
public:
    // Each is what n^2 D^2 would have to be in still air to give the same, so that a stopped
    // propeller needs no special case.
    struct Loading {
        double thrust_m2_s2, torque_m2_s2;
    };

    FlowMap() {}
    explicit FlowMap(const Reader &keys)
        : thrust_(keys["thrust"].grid()), torque_(keys["torque"].grid()) {}

    bool is_empty() const { return thrust_.values.empty(); }

    Loading at(double n_d_m_s, double axial_m_s, double edgewise_m_s) const {
        const double x = 1 + axial_m_s / at_least(n_d_m_s + std::fabs(axial_m_s), kTiny);
        const double y = edgewise_m_s / at_least(n_d_m_s + edgewise_m_s, kTiny);
        const double scale = square(n_d_m_s) + square(axial_m_s);
        return {scale * thrust_.at(x, y), scale * torque_.at(x, y)};
    }

private:
    Grid thrust_, torque_;
};

// Thrust near the ground over thrust far from it, at one shaft speed: Cheeseman and Bennett's
// image rotor, held below half a radius. Any flow blows the cushion away.
inline double ground_gain(const Flow &flow, double radius_m, double induced_m_s) {
    const double image = square(at_most(radius_m * flow.ground_per_m / 4, 0.5));
    if (image < kTiny) {
        return 1;
    }
    const double moving = square(flow.axial_m_s) + dot(flow.edgewise_m_s, flow.edgewise_m_s);
    return 1 / (1 - image * square(induced_m_s) / at_least(square(induced_m_s) + moving, kTiny));
}

}  // namespace airpath
