// The mean wind: its profile with height, a table with veer, and changes over time.
// The logarithmic profile is MIL-F-8785C's, with one roughness length for the whole flight.
#pragma once

#include "reader.h"

namespace airpath {

constexpr double kMostWindMS = 150;

// A wind named by where it comes from.
struct Breeze {
    double speed_m_s, from_deg, up_m_s;

    Vec3 ned_m_s() const {
        const double bearing = from_deg * kDegreeRad;
        return {0 - speed_m_s * std::cos(bearing), 0 - speed_m_s * std::sin(bearing), 0 - up_m_s};
    }

    // It turns the short way round.
    Breeze towards(const Breeze &other, double share) const {
        return {speed_m_s + share * (other.speed_m_s - speed_m_s),
                from_deg + share * wrap_deg(other.from_deg - from_deg),
                up_m_s + share * (other.up_m_s - up_m_s)};
    }
};

struct WindLayer {
    double height_agl_m;
    Breeze wind;

    explicit WindLayer(const Reader &keys)
        : height_agl_m(keys["height_agl_m"].non_negative()),
          wind{keys["speed_m_s"].number(0, kMostWindMS), keys["from_deg"].number(), 0} {}
};

// From `at_s`, the wind at 20 ft moves linearly to those values that are given.
class WindChange {
public:
    explicit WindChange(const Reader &keys)
        : at_s_(keys["at_time_s"].non_negative()),
          over_s_(keys["over_s"].non_negative()),
          to_{keys.number_or("speed_m_s", 0), keys.number_or("from_deg", 0, -360),
              keys.number_or("up_m_s", 0, -kMostWindMS)},
          given_{keys.has("speed_m_s"), keys.has("from_deg"), keys.has("up_m_s")} {}

    Breeze applied(Breeze wind, double time_s) const {
        const double elapsed_s = time_s - at_s_;
        if (elapsed_s < 0) {
            return wind;
        }
        const Breeze to = {given_[0] ? to_.speed_m_s : wind.speed_m_s,
                           given_[1] ? to_.from_deg : wind.from_deg,
                           given_[2] ? to_.up_m_s : wind.up_m_s};
        // A wind that rises from calm has no old direction to swing from.
        wind.from_deg = wind.speed_m_s > 0 ? wind.from_deg : to.from_deg;
        return wind.towards(to, elapsed_s < over_s_ ? elapsed_s / over_s_ : 1);
    }

private:
    double at_s_, over_s_;
    Breeze to_;
    bool given_[3];
};

class MeanWind {
public:
    Breeze at_20ft = {};

    MeanWind() {}
    explicit MeanWind(const Reader &top)
        : roughness_m_(top.number_or("wind_roughness_m", 0, kTiny, 0.9L)),
          exponent_(top.number_or("wind_exponent", 0, 0, 1)),
          layers_(top.parts<WindLayer>("wind_table", 1000)),
          changes_(top.parts<WindChange>("wind_changes", 1000)) {
        if (top.has("wind_at_20ft")) {
            const Vec3 given = top["wind_at_20ft"].vec3();
            at_20ft = {given.x, given.y, given.z};
        }
        if (top.has("measured_mean")) {
            const Reader keys = top["measured_mean"];
            measured_m_s_ = keys["ned_m_s"].vec3();
            measured_at_m_ = keys.number_or("height_agl_m", -1);
        }
    }

    // The profile's speed at this height over its speed at 20 ft.
    double shear(double height_agl_m) const {
        const double height_m = clamp(height_agl_m, 3 * kFootM, 1000 * kFootM);
        if (roughness_m_ > 0) {
            return std::log(height_m / roughness_m_) / std::log(20 * kFootM / roughness_m_);
        }
        return std::pow(height_m / (20 * kFootM), exponent_);
    }

    Vec3 ned_m_s(double height_agl_m, double time_s) const {
        Breeze wind = at_20ft;
        for (const WindChange &change : changes_) {
            wind = change.applied(wind, time_s);
        }
        const double gain = shear(height_agl_m);
        wind.speed_m_s *= gain;
        const double measured_gain = measured_at_m_ < 0 ? 1 : gain / shear(measured_at_m_);
        return wind.ned_m_s() + from_table(height_agl_m) + measured_m_s_ * measured_gain;
    }

private:
    double roughness_m_ = 0, exponent_ = 0;  // With neither, the profile is uniform.
    std::vector<WindLayer> layers_;
    std::vector<WindChange> changes_;
    Vec3 measured_m_s_;
    double measured_at_m_ = -1;  // A record from no known height is uniform.

    Vec3 from_table(double height_agl_m) const {
        if (layers_.empty()) {
            return {};
        }
        const auto above =
            std::find_if(layers_.begin(), layers_.end(),
                         [&](const WindLayer &layer) { return layer.height_agl_m > height_agl_m; });
        if (above == layers_.begin() || above == layers_.end()) {
            return (above == layers_.end() ? layers_.back() : *above).wind.ned_m_s();
        }
        const WindLayer &low = above[-1], &high = *above;
        const double share =
            (height_agl_m - low.height_agl_m) / (high.height_agl_m - low.height_agl_m);
        return low.wind.towards(high.wind, share).ned_m_s();
    }
};

}  // namespace airpath
