// How the gust differs from the CG's at other points of the airframe.
//
// Each body component at each point is the part that the CG's gust explains plus a remainder, mixed
// so that every pair of points has the model's correlation: exp(-d/L) along their separation and
// exp(-d/L)(1 - d/2L) across it (MIL-F-8785C), or a plain exp(-d/Lc). Only eddies about as small as
// the airframe differ across it, so the remainder renews over the airframe's own size.
// Left out: correlation between different components, and the delay from nose to tail.
#pragma once

#include "motion.h"
#include "reader.h"
#include "sampler.h"

namespace airpath {

// Independent first-order processes of unit variance, on a grid of distance.
class Remainders {
public:
    Remainders(uint64_t seed, size_t count, double size_m)
        : random_(stream_seed(seed, "turbulence.points")),
          nodes_per_m_(kNodesPerSize / size_m),
          decay_(std::exp(-1 / kNodesPerSize)),
          // Interpolation keeps (2 + decay) / 3 of the variance on average.
          gain_(std::sqrt(3 / (2 + decay_))),
          ahead_(count) {
        std::generate(ahead_.begin(), ahead_.end(), [&] { return gain_ * random_.normal(); });
        advance();
    }

    void move(double distance_m) {
        for (part_ += distance_m * nodes_per_m_; part_ >= 1; part_ -= 1) {
            advance();
        }
    }

    double operator[](size_t i) const { return behind_[i] + part_ * (ahead_[i] - behind_[i]); }

private:
    static constexpr double kNodesPerSize = 8;
    Random random_;
    double nodes_per_m_, decay_, gain_, part_ = 0;
    std::vector<double> ahead_, behind_;

    void advance() {
        const double noise = gain_ * std::sqrt(1 - square(decay_));
        behind_ = ahead_;
        for (double &value : ahead_) {
            value = decay_ * value + noise * random_.normal();
        }
    }
};

class GustPoints {
public:
    // `exponential_m` is Lc, or zero for the standard's correlation.
    GustPoints(uint64_t seed, const std::vector<Vec3> &points_m, double exponential_m)
        : places_m_(with_cg(points_m)),
          exponential_m_(exponential_m),
          remainders_(seed, 3 * points_m.size(), size_m(places_m_)),
          inputs_(places_m_.size()) {}

    // Sets each point's gust minus the CG's, in body axes. `heading_rad` is that of the u axis.
    void step(double distance_m, const Vec3 &gust_ned_m_s, const Attitude &attitude,
              double heading_rad, const Scales &scales, std::vector<Vec3> &differences_m_s) {
        // Mixing matrices are for lengths 2 % apart, which is 1 % in the size of a difference.
        constexpr double bins_per_e_fold = 50;
        const size_t count = places_m_.size();
        const double cosine = std::cos(heading_rad), sine = std::sin(heading_rad);
        const Vec3 gust_m_s = attitude.to_body(gust_ned_m_s);
        remainders_.move(distance_m);
        for (size_t axis = 0; axis < 3; axis++) {
            const double north = attitude.north[axis], east = attitude.east[axis];
            const Vec3 shares(square(north * cosine + east * sine),
                              square(east * cosine - north * sine), square(attitude.down[axis]));
            const double sigma =
                std::sqrt(dot(shares, each_times(scales.sigma_m_s, scales.sigma_m_s)));
            const double length_m =
                exponential_m_ > 0 ? exponential_m_ : dot(shares, scales.length_m);
            const long bin = std::lround(bins_per_e_fold * std::log(length_m));
            std::vector<double> &mixing = mixing_[axis];
            if (mixing.empty() || bin != bins_[axis]) {
                bins_[axis] = bin;
                mixing = factor(axis, std::exp(bin / bins_per_e_fold));
            }
            inputs_[0] = gust_m_s[axis];
            for (size_t i = 1; i < count; i++) {
                inputs_[i] = sigma * remainders_[3 * (i - 1) + axis];
                const double *row = &mixing[i * count];
                differences_m_s[i - 1][axis] =
                    std::inner_product(row, row + i + 1, inputs_.begin(), -inputs_[0]);
            }
        }
    }

private:
    std::vector<Vec3> places_m_;  // The CG first.
    double exponential_m_;
    Remainders remainders_;
    std::vector<double> inputs_, mixing_[3];
    long bins_[3] = {};

    static std::vector<Vec3> with_cg(std::vector<Vec3> points_m) {
        points_m.insert(points_m.begin(), Vec3());
        return points_m;
    }

    static double size_m(const std::vector<Vec3> &places_m) {
        double most_m = 0.1L;
        for (const Vec3 &one : places_m) {
            for (const Vec3 &other : places_m) {
                most_m = at_least(most_m, norm(one - other));
            }
        }
        return most_m;
    }

    double correlation(const Vec3 &offset_m, size_t axis, double length_m) const {
        const double apart_m = norm(offset_m), decay = std::exp(-apart_m / length_m);
        if (exponential_m_ > 0 || apart_m <= 0) {
            return decay;
        }
        return decay * (1 - (apart_m - square(offset_m[axis]) / apart_m) / (2 * length_m));
    }

    // Cholesky's factor of the places' correlations. A place that repeats another adds no column.
    std::vector<double> factor(size_t axis, double length_m) const {
        const size_t count = places_m_.size();
        std::vector<double> lower(count * count);
        for (size_t i = 0; i < count; i++) {
            double *row = &lower[i * count];
            for (size_t j = 0; j <= i; j++) {
                const double *other = &lower[j * count];
                const double rest = correlation(places_m_[i] - places_m_[j], axis, length_m) -
                                    std::inner_product(row, row + j, other, double(0));
                row[j] = i == j             ? std::sqrt(at_least(rest, 0))
                         : other[j] > kTiny ? rest / other[j]
                                            : 0;
            }
        }
        return lower;
    }
};

}  // namespace airpath
