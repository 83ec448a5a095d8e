// The aircraft as lists of parts, in SI and in body axes from the CG. It is Python's
// `airpath.aircraft.Model` with the PWM channels added. Any list may be empty.
#pragma once

#include "battery.h"
#include "contacts.h"
#include "launch.h"
#include "pitot.h"
#include "propulsor.h"
#include "tilt.h"
#include "wash.h"
#include "wing.h"

namespace airpath {

constexpr size_t kMostParts = 64;

struct Model {
    double mass_kg;
    Vec3 inertia_kg_m2;
    double ixz_kg_m2;
    double charge;  // Of every battery, at the start.
    double parked_pitch_rad;  // A tailsitter's is a right angle.
    Wing wing;
    Pitot pitot;
    Ground ground;
    Launch launch;
    CrashLimits crash = {kHuge, kHuge};
    Table density_share = {{0}, {1}};  // Of the standard day's, against height above home.
    std::vector<Surface> surfaces;
    std::vector<Propulsor> propulsors;
    std::vector<Tilt> tilts;
    std::vector<Wash> washes;
    std::vector<Battery> batteries;
    std::vector<ElectricalLoad> loads;
    std::vector<Contact> contacts;

    // Everything but the lists, which `load.h` reads according to the file's format.
    explicit Model(const Reader &top)
        : mass_kg(top["mass"].positive()),
          inertia_kg_m2(top["moment_inertia"].vec3(kTiny / 1000)),
          ixz_kg_m2(top["ixz_kg_m2"].number()),
          charge(top["charge"].number(0, 1)),
          parked_pitch_rad(top.number_or("parked_pitch_rad", 0)),
          wing(top),
          pitot(top["pitot"]),
          ground(top) {
        if (square(ixz_kg_m2) >= inertia_kg_m2.x * inertia_kg_m2.z) {
            top["ixz_kg_m2"].fail("is too large for moment_inertia");
        }
        if (top.has("density_share")) {
            density_share = top["density_share"].table();
            if (*std::min_element(density_share.y.begin(), density_share.y.end()) < kTiny) {
                top["density_share"].fail("must be positive");
            }
        }
        if (top.has("launch")) {
            launch = Launch(top["launch"]);
        }
    }

    // Where the air is sampled: the wing halves, then the propulsors.
    std::vector<Vec3> gust_points_m() const {
        std::vector<Vec3> points = {{0, wing.halves[0].y_m, 0}, {0, wing.halves[1].y_m, 0}};
        for (const Propulsor &part : propulsors) {
            points.push_back(part.position_m);
        }
        return points;
    }
};

}  // namespace airpath
