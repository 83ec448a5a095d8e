// Discrete gusts and measured wind, each of which reaches the whole airframe at once.
// `airpath.wind.gusts` and `.measured` state them.
#pragma once

#include "motion.h"
#include "reader.h"

namespace airpath {

// How a gust reaches the aircraft: through the air, as an outside load, or by the sensors alone.
enum WayIn { kIntoAir, kAsLoad, kIntoSensors };

inline WayIn read_way_in(const Reader &keys) {
    return keys.has("way_in") ? WayIn(keys["way_in"].choice({"air", "load", "sensors"})) : kIntoAir;
}

// One step of the aircraft through the air mass.
struct Passage {
    double time_s, dt_s, height_agl_m;
    Vec3 velocity_ned_m_s;  // Over the ground.
    Attitude attitude;
    double moved_s, distance_m;  // Through the mean air; both are zero at the first step.
};

// The one-minus-cosine pulse, MIL-F-8785C's half-cosine ramp, and the sharp edge.
struct GustShape {
    enum Kind { Pulse, Ramp, Edge };

    Kind kind;
    double duration_s, length_m;  // Zero if not given.

    explicit GustShape(const Reader &keys)
        : kind(Kind(keys["shape"].choice({"pulse", "ramp", "edge"}))),
          duration_s(keys.number_or("duration_s", 0)),
          length_m(keys.number_or("length_m", 0)) {}

    // The share of the peak, so long and so far after the gust starts.
    double strength(double elapsed_s, double flown_m) const {
        const double done = length_m > 0     ? flown_m / length_m
                            : duration_s > 0 ? elapsed_s / duration_s
                                             : 0;
        if (done >= 1) {
            return kind == Ramp;
        }
        return kind == Edge ? 1 : (1 - std::cos((kind == Pulse ? 2 : 1) * kPi * done)) / 2;
    }
};

// It happens once.
class Gust {
public:
    std::string id;  // The same for the same gust, which a change of wind then does not restart.
    WayIn way_in;

    explicit Gust(const Reader &keys)
        : id(keys["_id"].text()),
          way_in(read_way_in(keys)),
          shape_(keys),
          peak_m_s_(keys["velocity_m_s"].vec3()),
          in_body_axes_(keys["axes"].choice({"earth", "body"})),
          at_time_s_(keys.number_or("at_time_s", 0)),
          at_distance_m_(keys.number_or("at_distance_m", 0)),
          at_height_m_(keys.number_or("at_height_agl_m", -1)),
          at_phase_(keys.has("at_phase") ? keys["at_phase"].text() : ""),
          delay_s_(keys["delay_s"].non_negative()),
          rate_limit_m_s2_(keys.number_or("rate_limit_m_s2", 0)) {}

    Vec3 step(const Passage &now, const std::string &phase) {
        if (!due_) {
            wait(now, phase);
        }
        const double elapsed_s = now.time_s - start_s_;
        if (!due_ || elapsed_s < 0) {
            return {};
        }
        air_m_ += now.distance_m * (elapsed_s < now.dt_s ? elapsed_s / now.dt_s : 1);
        double strength = shape_.strength(elapsed_s, air_m_);
        if (rate_limit_m_s2_ > 0 && norm(peak_m_s_) > 0) {
            const double most = rate_limit_m_s2_ * at_most(now.dt_s, elapsed_s) / norm(peak_m_s_);
            strength = clamp(strength, strength_ - most, strength_ + most);
        }
        strength_ = strength;
        return (in_body_axes_ ? now.attitude.to_ned(peak_m_s_) : peak_m_s_) * strength;
    }

private:
    GustShape shape_;
    Vec3 peak_m_s_;
    bool in_body_axes_;
    double at_time_s_, at_distance_m_, at_height_m_;
    std::string at_phase_;
    double delay_s_, rate_limit_m_s2_;
    bool due_ = false, watching_ = false;
    double start_s_ = 0, last_height_m_ = 0, ground_m_ = 0, air_m_ = 0, strength_ = 0;

    void wait(const Passage &now, const std::string &phase) {
        const double last_m = watching_ ? last_height_m_ : now.height_agl_m;
        const bool crossed = (last_m - at_height_m_) * (now.height_agl_m - at_height_m_) <= 0;
        due_ = now.time_s >= at_time_s_ && ground_m_ >= at_distance_m_ &&
               (at_phase_.empty() || at_phase_ == phase) && (at_height_m_ < 0 || crossed);
        // A start by the clock is exact, whatever frame it falls in.
        const bool on_time = at_time_s_ > 0 && now.time_s - at_time_s_ < now.dt_s;
        start_s_ = (on_time ? at_time_s_ : now.time_s) + delay_s_;
        watching_ = true;
        last_height_m_ = now.height_agl_m;
        ground_m_ += std::hypot(now.velocity_ned_m_s.x, now.velocity_ned_m_s.y) * now.dt_s;
    }
};

// A record's gusts as a frozen field along the air path. At its end it runs backwards.
class MeasuredGusts {
public:
    std::string id;
    WayIn way_in;

    explicit MeasuredGusts(const Reader &keys)
        : id(keys["_id"].text()),
          way_in(read_way_in(keys)),
          spacing_m_(keys["spacing_m"].positive()),
          min_speed_m_s_(keys["min_speed_m_s"].non_negative()),
          ned_m_s_(keys["ned_m_s"].numbers(6, 30000000)) {}

    Vec3 step(const Passage &now) {
        const size_t last = ned_m_s_.size() / 3 - 1;
        position_ += at_least(now.distance_m, min_speed_m_s_ * now.moved_s) / spacing_m_;
        position_ = std::fmod(position_, 2 * last);
        const double at = last - std::fabs(position_ - last);
        const size_t before = std::min(size_t(at), last - 1);
        return row(before) + (row(before + 1) - row(before)) * (at - before);
    }

private:
    double spacing_m_, min_speed_m_s_;
    std::vector<double> ned_m_s_;
    double position_ = 0;

    Vec3 row(size_t i) const { return {ned_m_s_[3 * i], ned_m_s_[3 * i + 1], ned_m_s_[3 * i + 2]}; }
};

}  // namespace airpath
