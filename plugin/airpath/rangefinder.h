// A rangefinder: one narrow beam, fixed to the body, with noise that grows with the distance.
#pragma once

#include "ground.h"
#include "motion.h"
#include "turbulence.h"

namespace airpath {

constexpr size_t kMostRangefinders = 6;  // The JSON link has no key for a seventh.

class Rangefinder {
public:
    size_t number;  // ArduPilot's, from 1.
    double reading_m = 0;

    explicit Rangefinder(const Reader &keys)
        : number(keys["number"].whole(1, kMostRangefinders)),
          position_m_(keys["position_m"].vec3()),
          beam_(keys["beam"].vec3()),
          most_m_(keys["max_m"].number(0, 10000)),
          noise_m_(keys["noise_m"].non_negative()),
          noise_share_(keys["noise_share"].number(0, 1)),
          random_(stream_seed(read_seed(keys["seed"]), "rangefinder") + number) {}

    // With no echo it reads a metre past its range, as ArduPilot's drivers do.
    void read(const Ground &ground, const Motion &motion) {
        const Vec3 from_m = motion.position_ned_m + motion.attitude.to_ned(position_m_);
        const double true_m = ground.distance_m(from_m, motion.attitude.to_ned(beam_), most_m_);
        const double error_m = (noise_m_ + noise_share_ * true_m) * random_.normal();
        reading_m = true_m < most_m_ ? at_least(true_m + error_m, 0) : most_m_ + 1;
    }

private:
    Vec3 position_m_, beam_;
    double most_m_, noise_m_, noise_share_;
    Random random_;
};

}  // namespace airpath
