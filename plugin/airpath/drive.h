// What every kind of drive has in common: from throttle, voltage and flow to thrust and current.
#pragma once

#include "propeller.h"

namespace airpath {

// The shaft's speed one step of `dt_s` ago. With no step, the drive has settled.
struct Shaft {
    double rev_s, dt_s;

    explicit Shaft(double rev = 0, double dt = 0) : rev_s(rev), dt_s(dt) {}
};

struct DriveOutput {
    double thrust_n = 0, torque_n_m = 0;
    double edge_drag_n_s_m = 0;  // Against the edgewise flow.
    double current_a = 0;  // The battery's.
    double rev_s = 0, momentum_n_m_s = 0;
};

class Drive {
public:
    const double lag_s, disc_area_m2;  // The lag is that of the duty behind its command.
    const double diameter_m, static_ct;

    explicit Drive(const Reader &keys, const char *lag_key = "lag_s")
        : lag_s(keys[lag_key].non_negative()),
          disc_area_m2(keys.number_or("disc_area_m2", kTiny, kTiny)),
          diameter_m(std::sqrt(4 * disc_area_m2 / kPi)),
          static_ct(keys.number_or("static_ct", 0.1L, kTiny)) {}
    virtual ~Drive() {}
    virtual DriveOutput output(double duty, double bus_v, const Flow &flow,
                               const Shaft &shaft = Shaft()) const = 0;

protected:
    static double drag_n(double cda_m2, const Flow &flow) {
        return kSeaLevelDensityKgM3 * flow.density_ratio * cda_m2 / 2 *
               signed_square(flow.axial_m_s);
    }
};

}  // namespace airpath
