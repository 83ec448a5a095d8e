// A dock: a level, rectangular top above the ground, with nothing to meet beneath it.
#pragma once

#include "reader.h"

namespace airpath {

struct Platform {
    Vec3 centre_m, along;  // Of its top; and the unit vector of its heading.
    double half_length_m = 0, half_width_m = 0, height_m = 0;

    Platform() {}
    explicit Platform(const Reader &keys)
        : centre_m(keys["north_m"].number(), keys["east_m"].number(), 0),
          along(std::cos(keys["heading_deg"].number() * kDegreeRad),
                std::sin(keys["heading_deg"].number() * kDegreeRad), 0),
          half_length_m(keys["length_m"].positive() / 2),
          half_width_m(keys["width_m"].positive() / 2),
          height_m(keys["height_m"].non_negative()) {}

    // How far inside its nearest edge a point is, seen from above.
    double inset_m(const Vec3 &ned_m) const {
        const Vec3 off_m = ned_m - centre_m;
        return at_most(half_length_m - std::fabs(dot(off_m, along)),
                       half_width_m - std::fabs(cross(along, off_m).z));
    }

    // A foot presses a little way into the top. Nearer the edge than that, it slips off.
    bool is_under(const Vec3 &ned_m) const {
        constexpr double thickness_m = 0.25;
        if (half_length_m <= 0) {
            return false;
        }
        const double inset = inset_m(ned_m);
        return inset > 0 && ned_m.z - centre_m.z < at_most(inset, thickness_m);
    }
};

}  // namespace airpath
