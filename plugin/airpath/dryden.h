// Seeded Dryden turbulence (MIL-F-8785C section 3.7) at one point that flies through a frozen
// field. One seed and one path give the gusts of `airpath.wind`'s single-point sampler.
#pragma once

#include "maths.h"
#include "random.h"

namespace airpath {

constexpr double kNodesPerLength = 50;

// The regularised lower incomplete gamma function for small x, where the closed form cancels.
inline double gamma_p(int order, double x) {
    double series = 1;
    for (int k = order + 30; k > order; k--) {
        series = 1 + series * x / k;
    }
    return std::exp(-x) * std::pow(x, order) / std::tgamma(order + 1) * series;
}

// One unit-variance component: a shaping filter stepped exactly from node to node, and read
// between two nodes.
class DrydenTrack {
public:
    DrydenTrack(uint64_t seed, bool transverse) : random_(seed), transverse_(transverse) {
        const double step = 1 / kNodesPerLength;
        decay_ = std::exp(-step);
        coupling_ = step * decay_;
        noise_11_ = std::sqrt(-std::expm1(-2 * step));
        noise_21_ = gamma_p(2, 2 * step) / 2 / noise_11_;
        noise_22_ = std::sqrt(gamma_p(3, 2 * step) / 2 - square(noise_21_));
        // Drawn from the stationary covariance: there is no warm-up.
        x1_ = random_.normal();
        x2_ = transverse ? (x1_ + random_.normal()) / 2 : 0;
        behind_ = advance();
        ahead_ = advance();
    }

    double move(double distance_m, double length_m) {
        // A trapezoid, or two frame rates would drift apart while the length changes.
        const double nodes_per_m = kNodesPerLength / length_m;
        part_ += distance_m * (nodes_per_m_ + nodes_per_m) / 2;
        nodes_per_m_ = nodes_per_m;
        for (; part_ >= 1; part_ -= 1) {
            behind_ = ahead_;
            ahead_ = advance();
        }
        return behind_ + part_ * (ahead_ - behind_);
    }

private:
    Random random_;
    bool transverse_;
    double decay_, coupling_, noise_11_, noise_21_, noise_22_;
    double x1_, x2_, behind_, ahead_, part_ = 0, nodes_per_m_ = 0;

    double advance() {
        const double first = random_.normal();
        if (transverse_) {
            const double second = random_.normal();
            x2_ = decay_ * x2_ + (coupling_ * x1_ + noise_21_ * first + noise_22_ * second);
        }
        x1_ = decay_ * x1_ + noise_11_ * first;
        const double root_3 = std::sqrt(3);
        return transverse_ ? (root_3 * x1_ + (1 - root_3) * x2_) / std::sqrt(2) : x1_;
    }
};

// Intensities and MIL-F-8785C lengths of u, v and w.
struct Scales {
    Vec3 sigma_m_s, length_m;
};

// The component along the air path has the longitudinal spectrum, in a climb too.
class PathSampler {
public:
    explicit PathSampler(uint64_t seed)
        : along_(stream_seed(seed, "turbulence.u"), false),
          side_(stream_seed(seed, "turbulence.v"), true),
          normal_(stream_seed(seed, "turbulence.w"), true) {}

    // The gust, north, east and down, `distance_m` further on through the field.
    Vec3 step(double dt_s, const Vec3 &air_ned_m_s, double distance_m, const Scales &scales) {
        const Vec3 &air = air_ned_m_s, &sigma = scales.sigma_m_s, &length = scales.length_m;
        const double level_m_s = std::hypot(air.x, air.y), track_rad = std::atan2(air.y, air.x);
        if (!started_) {
            started_ = true;
            heading_rad_ = track_rad;
            dive_rad_ = std::atan2(air.z, level_m_s);
        }
        turn(heading_rad_, track_rad, level_m_s * dt_s);
        const double cos_heading = std::cos(heading_rad_), sin_heading = std::sin(heading_rad_);
        const double forward_m_s = air.x * cos_heading + air.y * sin_heading;
        turn(dive_rad_, std::atan2(air.z, forward_m_s), norm(air) * dt_s);
        const double cos_dive = std::cos(dive_rad_), sin_dive = std::sin(dive_rad_);

        const double swap_m = (length.z - length.x) * square(sin_dive);
        const double along = along_.move(distance_m, length.x + swap_m);
        const double side = side_.move(distance_m, length.y);
        const double normal = normal_.move(distance_m, length.z - swap_m);

        const double u = sigma.x * (along * cos_dive - normal * sin_dive), v = sigma.y * side;
        const double w = sigma.z * (along * sin_dive + normal * cos_dive);
        return {u * cos_heading - v * sin_heading, u * sin_heading + v * cos_heading, w};
    }

private:
    DrydenTrack along_, side_, normal_;
    double heading_rad_ = 0, dive_rad_ = 0;
    bool started_ = false;

    // Towards the target's line, no faster than round a small circle: a hover cannot spin the axes.
    static void turn(double &angle_rad, double target_rad, double distance_m) {
        constexpr double radius_m = 4;
        const double most_rad = distance_m / radius_m;
        angle_rad += clamp(std::remainder(target_rad - angle_rad, kPi), -most_rad, most_rad);
    }
};

}  // namespace airpath
