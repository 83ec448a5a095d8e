// The air that a flight meets: the caller's mean wind, MIL-F-8785C's logarithmic shear, and
// single-point Dryden turbulence whose scales follow the height.
#pragma once

#include "dryden.h"
#include "model.h"

namespace airpath {

// The mean wind's speed at this height over its speed at 20 ft.
inline double shear(double roughness_m, double height_agl_m) {
    if (roughness_m <= 0) {
        return 1;
    }
    const double height_m = clamp(height_agl_m, 3 * kFootM, 1000 * kFootM);
    return std::log(height_m / roughness_m) / std::log(20 * kFootM / roughness_m);
}

// The standard's low-altitude model, going linearly to the isotropic one over 2000 to 3000 ft.
inline Scales scales_at(const Turbulence &turbulence, double height_agl_m) {
    const double height_ft = height_agl_m / kFootM, held_ft = clamp(height_ft, 10, 1000);
    const double blend = clamp((height_ft - 2000) / 1000, 0, 1);
    const double low_sigma = turbulence.wind_20ft_m_s / 10;
    const double sigma_w = low_sigma + blend * (turbulence.sigma_aloft_m_s - low_sigma);
    const double length_w = (held_ft + blend * (1750 - 1000)) * kFootM;
    const double stretch = (177000 + 823 * held_ft) / 1000000;
    const double sigma_u = sigma_w / std::pow(stretch, double(0.4L));
    const double length_u = length_w / std::pow(stretch, double(1.2L));
    const Vec3 sigma(sigma_u, sigma_u, sigma_w), length(length_u, length_u, length_w);
    return {(turbulence.own_sigma ? turbulence.sigma_m_s : sigma) * turbulence.scale,
            turbulence.own_length ? turbulence.length_m : length};
}

class Air {
public:
    Vec3 mean_ned_m_s, gust_ned_m_s;

    explicit Air(const Wind &wind) : wind_(wind), sampler_(wind.turbulence.seed) {}

    void step(double dt_s, double height_agl_m, const Vec3 &velocity_ned_m_s,
              const Vec3 &wind_20ft_ned_m_s) {
        mean_ned_m_s = wind_20ft_ned_m_s * shear(wind_.roughness_m, height_agl_m);
        mean_ned_m_s.z = wind_20ft_ned_m_s.z;
        const Turbulence &turbulence = wind_.turbulence;
        if (turbulence.scale <= 0) {
            return;
        }
        // The first call is the field's origin and the rest are trapezoids, at any frame rate.
        const Vec3 air_m_s = velocity_ned_m_s - mean_ned_m_s;
        const double moved_s = started_ ? dt_s : 0, speed_m_s = norm(air_m_s);
        const double mean_m_s = at_least((speed_m_s + last_m_s_) / 2, turbulence.min_speed_m_s);
        started_ = true;
        last_m_s_ = speed_m_s;
        gust_ned_m_s = sampler_.step(moved_s, air_m_s, mean_m_s * moved_s,
                                     scales_at(turbulence, height_agl_m));
    }

    Vec3 wind_ned_m_s() const { return mean_ned_m_s + gust_ned_m_s; }

private:
    const Wind &wind_;
    PathSampler sampler_;
    bool started_ = false;
    double last_m_s_ = 0;
};

}  // namespace airpath
