// From a PWM channel to a surface's angle or a motor's throttle.
#pragma once

#include <cstdint>

#include "reader.h"

namespace airpath {

constexpr size_t kChannels = 32;

// `pwm[0]` is channel 1, and 0 is no pulse.
using Pulses = const uint16_t *;

inline size_t read_slot(const Reader &keys) { return keys["channel"].whole(1, kChannels) - 1; }

inline std::string part_name(const Reader &keys) {
    return keys.has("_name") ? keys["_name"].text() : "";
}

// One step of a lag whose speed is limited.
inline double follow(double angle_rad, double target_rad, double rate_rad_s, double lag_s,
                     double dt_s) {
    const double most_rad = rate_rad_s * dt_s;
    return angle_rad + clamp((target_rad - angle_rad) * lag_gain(lag_s, dt_s), -most_rad, most_rad);
}

struct Servo {
    size_t slot;
    double rad_per_us, travel_rad, neutral_us, rate_rad_s, lag_s;

    Servo(const Reader &wiring, const Reader &keys)
        : slot(read_slot(wiring)),
          rad_per_us(wiring["rad_per_us"].number()),
          travel_rad(keys["travel_rad"].positive()),
          neutral_us(keys["neutral_us"].positive()),
          rate_rad_s(keys["rate_rad_s"].positive()),
          lag_s(keys["lag_s"].non_negative()) {}

    // With no pulse it stays where it is.
    double asked_rad(Pulses pwm, double angle_rad) const {
        return pwm[slot] ? (pwm[slot] - neutral_us) * rad_per_us : angle_rad;
    }

    double moved(double angle_rad, double target_rad, double dt_s) const {
        return follow(angle_rad, clamp(target_rad, -travel_rad, travel_rad), rate_rad_s, lag_s,
                      dt_s);
    }
};

struct Throttle {
    size_t slot;
    double stopped_us, full_us;

    explicit Throttle(const Reader &keys)
        : slot(read_slot(keys)),
          stopped_us(keys["stopped_us"].positive()),
          full_us(keys["full_us"].positive()) {
        if (std::fabs(full_us - stopped_us) < 1) {
            keys["full_us"].fail("must differ from stopped_us");
        }
    }

    double asked(Pulses pwm) const {
        return pwm[slot] ? clamp((pwm[slot] - stopped_us) / (full_us - stopped_us), 0, 1) : 0;
    }
};

}  // namespace airpath
