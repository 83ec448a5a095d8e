// What a propeller's slipstream adds to the wing and the surfaces behind it.
// `airpath.aircraft.wash` states the model.
#pragma once

#include "reader.h"

namespace airpath {

// A surface that turns a share of the slipstream.
struct BlownSurface {
    size_t surface;
    double share, turning;
    Vec3 force, moment_m;  // Per newton that is turned aside.

    BlownSurface(const Reader &keys, size_t surface_)
        : surface(surface_),
          share(keys["share"].number(0, 1)),
          turning(keys["turning"].number(0, 1)),
          force(keys["force"].vec3()),
          moment_m(keys["moment_m"].vec3()) {}
};

struct Wash {
    size_t propulsor;
    double disc_area_m2, straightening;
    Vec3 centre_m, leaving_m;  // The wing's quarter and three-quarter chord, in the slipstream.
    std::vector<BlownSurface> surfaces;

    Wash(const Reader &keys, size_t propulsor_)
        : propulsor(propulsor_),
          disc_area_m2(keys["disc_area_m2"].positive()),
          straightening(keys["straightening"].number(0, 1)),
          centre_m(keys["centre_m"].vec3()),
          leaving_m(keys["leaving_m"].vec3()) {}

    // `thrust_n` is along the body, and `air_m_s` is the motion of `leaving_m` through the air.
    void add(Loads &loads, double thrust_n, const std::vector<double> &surfaces_rad,
             double density_kg_m3, const Vec3 &air_m_s) const {
        if (thrust_n < kTiny) {
            return;
        }
        const double half_m_s = air_m_s.x / 2, mass_kg_m = density_kg_m3 * disc_area_m2;
        const double induced_m_s =
            std::sqrt(square(half_m_s) + thrust_n / (2 * mass_kg_m)) - half_m_s;
        // Flying backwards, the slipstream is spent against the oncoming air.
        const double reaching = half_m_s < 0 ? 1 + half_m_s / induced_m_s : 1;
        const double across_n = straightening * reaching * mass_kg_m * induced_m_s * air_m_s.z;
        loads.add_force({0, 0, -across_n}, centre_m);
        for (const BlownSurface &blown : surfaces) {
            const double jet_n = blown.share * reaching * thrust_n;
            const double turned_rad = blown.turning * surfaces_rad[blown.surface];
            const double aside_n = jet_n * std::sin(turned_rad);
            loads.force_n += blown.force * aside_n;
            loads.moment_n_m += blown.moment_m * aside_n;
            loads.add_force({jet_n * (std::cos(turned_rad) - 1), 0, 0}, centre_m);
        }
    }
};

}  // namespace airpath
