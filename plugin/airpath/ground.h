// The ground: level or a terrain, and perhaps a dock. Everything that needs it asks here.
#pragma once

#include <memory>

#include "platform.h"
#include "terrain.h"

namespace airpath {

struct GroundPoint {
    double down_m;
    Vec3 up;  // Its normal, north, east and down.
};

struct Ground {
    double parked_height_m;  // Of the CG at home, which is the origin.
    std::shared_ptr<const Terrain> terrain;
    Platform dock;
    double below_home_m = 0;  // Home may be on the dock.

    explicit Ground(const Reader &top) : parked_height_m(top["parked_height_m"].number()) {
        if (top.has("terrain")) {
            terrain = std::make_shared<Terrain>(top["terrain"]);
        }
        if (top.has("dock")) {
            dock = Platform(top["dock"]);
            below_home_m = dock.inset_m({0, 0, 0}) > 0 ? dock.height_m : 0;
            dock.centre_m.z = land_under(dock.centre_m).down_m - dock.height_m;
        }
    }

    GroundPoint under(const Vec3 &ned_m) const {
        return dock.is_under(ned_m) ? GroundPoint{dock.centre_m.z, {0, 0, -1}} : land_under(ned_m);
    }

    GroundPoint land_under(const Vec3 &ned_m) const {
        const double level_m = parked_height_m + below_home_m;
        if (!terrain) {
            return {level_m, {0, 0, -1}};
        }
        const TerrainPoint point = terrain->at(ned_m.x, ned_m.y);
        const Vec3 up(-point.rise_north, -point.rise_east, -1);
        return {level_m - point.height_m, up * (1 / norm(up))};
    }

    double height_agl_m(const Vec3 &ned_m) const { return under(ned_m).down_m - ned_m.z; }
    bool is_known(const Vec3 &ned_m) const {
        return !terrain || terrain->at(ned_m.x, ned_m.y).known;
    }

    // How far a ray goes before it meets the ground, or `most_m` if it does not by then.
    double distance_m(const Vec3 &from_m, const Vec3 &unit_ned, double most_m) const {
        // No stride can pass through ground that rises at less than this.
        const double steepest = terrain ? 2 : 0;
        const double closing = unit_ned.z + steepest * std::hypot(unit_ned.x, unit_ned.y);
        double gone_m = 0, above_m = height_agl_m(from_m);
        if (above_m <= 0) {
            return 0;
        }
        while (closing > kTiny && gone_m < most_m) {
            const double stride_m = at_least(above_m / closing, 0.25 + gone_m / 500);
            const double next_m = height_agl_m(from_m + unit_ned * (gone_m + stride_m));
            if (next_m <= 0) {
                return at_most(gone_m + stride_m * above_m / (above_m - next_m), most_m);
            }
            gone_m += stride_m;
            above_m = next_m;
        }
        return most_m;
    }
};

}  // namespace airpath
