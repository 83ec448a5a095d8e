// A flight's turbulence, at the CG and over the airframe. `airpath.wind.turbulence` states it.
#pragma once

#include "gust_points.h"
#include "gusts.h"
#include "mean_wind.h"

namespace airpath {

// MIL-F-8785C's low-altitude model, going linearly to the isotropic one over 2000 to 3000 ft.
inline Scales standard_scales(double height_agl_m, double wind_20ft_m_s, double sigma_aloft_m_s,
                              double length_aloft_m) {
    const double height_ft = height_agl_m / kFootM, held_ft = clamp(height_ft, 10, 1000);
    const double blend = clamp((height_ft - 2000) / 1000, 0, 1), low_sigma = wind_20ft_m_s / 10;
    const double sigma_w = low_sigma + blend * (sigma_aloft_m_s - low_sigma);
    const double length_w = held_ft * kFootM + blend * (length_aloft_m - 1000 * kFootM);
    const double stretch = (177000 + 823 * held_ft) / 1000000;
    const double sigma_u = sigma_w / std::pow(stretch, double(0.4L));
    const double length_u = length_w / std::pow(stretch, double(1.2L));
    return {{sigma_u, sigma_u, sigma_w}, {length_u, length_u, length_w}};
}

// It is text, because a JSON number cannot hold 64 bits.
inline uint64_t read_seed(const Reader &seed) {
    const std::string &digits = seed.text();
    errno = 0;
    const uint64_t value = std::strtoull(digits.c_str(), nullptr, 10);
    if (errno || digits.empty() || digits.find_first_not_of("0123456789") != std::string::npos) {
        seed.fail("must be a whole number below 2^64, in quotes");
    }
    return value;
}

struct TurbulenceModel {
    uint64_t seed;
    double scale, wind_20ft_m_s, sigma_aloft_m_s, length_aloft_m, min_speed_m_s;
    bool own_sigma, own_length;
    Scales own;
    WayIn way_in;
    bool single_point;
    double correlation_length_m;  // Zero for the standard's correlation.
    Kernels kernels;

    explicit TurbulenceModel(const Reader &keys)
        : seed(read_seed(keys["seed"])),
          scale(keys["scale"].number(0, 100)),
          wind_20ft_m_s(keys["wind_20ft_m_s"].number(0, kMostWindMS)),
          sigma_aloft_m_s(keys["sigma_aloft_m_s"].number(0, kMostWindMS)),
          length_aloft_m(keys.number_or("length_aloft_m", 1750 * kFootM, 1)),
          min_speed_m_s(keys["min_speed_m_s"].number(0, kMostWindMS)),
          own_sigma(keys.has("sigma_m_s")),
          own_length(keys.has("length_m")),
          own{own_sigma ? keys["sigma_m_s"].vec3(0) : Vec3(),
              own_length ? keys["length_m"].vec3(0.1L) : Vec3()},
          way_in(read_way_in(keys)),
          single_point(!(keys.has("over_airframe") && keys["over_airframe"].flag())),
          correlation_length_m(keys.number_or("correlation_length_m", 0, 0.1L)) {
        if (keys.has("kernels")) {
            kernels = {keys["kernels"]["along"].numbers(1), keys["kernels"]["across"].numbers(1)};
        }
    }

    Scales at(double height_agl_m) const {
        const Scales standard =
            standard_scales(height_agl_m, wind_20ft_m_s, sigma_aloft_m_s, length_aloft_m);
        return {(own_sigma ? own : standard).sigma_m_s * scale,
                (own_length ? own : standard).length_m};
    }
};

class Turbulence {
public:
    Turbulence(const TurbulenceModel &model, const std::vector<Vec3> &points_m)
        : model_(model), wanted_(model), points_m_(points_m), sampler_(model.seed, model.kernels) {
        spread();
    }

    WayIn way_in() const { return model_.way_in; }

    // At the next step the old turbulence starts to give way to the new, without a jump.
    void change(const TurbulenceModel &wanted) {
        wanted_ = wanted;
        changing_ = true;
    }

    void silence() {
        wanted_.scale = 0;
        changing_ = true;
    }

    // The gust at the CG. `air_ned_m_s` is the velocity through the mean air.
    Vec3 step(const Passage &now, const Vec3 &air_ned_m_s, std::vector<Vec3> &differences_m_s) {
        constexpr double fade_s = 1, faded_m_s = 1e-6L;
        const double distance_m = at_least(now.distance_m, model_.min_speed_m_s * now.moved_s);
        Scales scales = model_.at(now.height_agl_m);
        Vec3 gust = sampler_.step(now.moved_s, air_ned_m_s, distance_m, scales);
        fading_ = norm(fading_) < faded_m_s ? Vec3() : fading_ * std::exp(-now.moved_s / fade_s);
        if (changing_) {
            adopt_wanted();
            scales = model_.at(now.height_agl_m);
            const Vec3 old = gust;
            gust = sampler_.step(0, air_ned_m_s, 0, scales);
            fading_ += old - gust;
        }
        if (points_) {
            points_->step(distance_m, gust, now.attitude, sampler_.heading_rad(), scales,
                          differences_m_s);
        } else {
            std::fill(differences_m_s.begin(), differences_m_s.end(), Vec3());
        }
        return gust + fading_;
    }

private:
    TurbulenceModel model_, wanted_;
    std::vector<Vec3> points_m_;
    PathSampler sampler_;
    std::unique_ptr<GustPoints> points_;
    bool changing_ = false;
    Vec3 fading_;

    void spread() {
        const bool wanted = !points_m_.empty() && !model_.single_point && model_.way_in == kIntoAir;
        points_.reset(wanted ? new GustPoints(model_.seed, points_m_, model_.correlation_length_m)
                             : nullptr);
    }

    void adopt_wanted() {
        if (wanted_.kernels.along != model_.kernels.along) {
            sampler_ = PathSampler(wanted_.seed, wanted_.kernels);
        }
        const bool same_spread =
            wanted_.single_point == model_.single_point && wanted_.way_in == model_.way_in &&
            std::fabs(wanted_.correlation_length_m - model_.correlation_length_m) <= 0;
        model_ = wanted_;
        changing_ = false;
        if (!same_spread) {
            spread();
        }
    }
};

}  // namespace airpath
