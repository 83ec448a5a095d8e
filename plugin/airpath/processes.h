// Unit-variance turbulence on a grid of nodes: Dryden's (MIL-F-8785C section 3.7) and von Karman's.
#pragma once

#include <iterator>
#include <numeric>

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

class Process {
public:
    virtual ~Process() {}
    virtual double advance() = 0;  // The value at the next node.
};

// A shaping filter, stepped exactly from node to node.
class Dryden : public Process {
public:
    Dryden(uint64_t seed, bool transverse) : random_(seed), transverse_(transverse) {
        const double step = 1 / kNodesPerLength;
        decay_ = std::exp(-step);
        coupling_ = step * decay_;
        noise_11_ = std::sqrt(-std::expm1(-2 * step));
        noise_21_ = gamma_p(2, 2 * step) / 2 / noise_11_;
        noise_22_ = std::sqrt(gamma_p(3, 2 * step) / 2 - square(noise_21_));
        // Drawn from the stationary covariance: there is no warm-up.
        x1_ = random_.normal();
        x2_ = transverse ? (x1_ + random_.normal()) / 2 : 0;
    }

    double advance() override {
        const double first = random_.normal();
        if (transverse_) {
            const double second = random_.normal();
            x2_ = decay_ * x2_ + (coupling_ * x1_ + noise_21_ * first + noise_22_ * second);
        }
        x1_ = decay_ * x1_ + noise_11_ * first;
        const double root_3 = std::sqrt(3);
        return transverse_ ? (root_3 * x1_ + (1 - root_3) * x2_) / std::sqrt(2) : x1_;
    }

private:
    Random random_;
    bool transverse_;
    double decay_, coupling_, noise_11_, noise_21_, noise_22_, x1_, x2_;
};

// White noise through a kernel that Python builds: no rational filter has von Karman's exponents.
class Filtered : public Process {
public:
    Filtered(uint64_t seed, const std::vector<double> &kernel)
        : random_(seed), reversed_(kernel.rbegin(), kernel.rend()) {
        std::generate_n(std::back_inserter(noise_), kernel.size(),
                        [&] { return random_.normal(); });
    }

    double advance() override {
        noise_.erase(noise_.begin());
        noise_.push_back(random_.normal());
        return std::inner_product(noise_.begin(), noise_.end(), reversed_.begin(), double(0));
    }

private:
    Random random_;
    std::vector<double> reversed_, noise_;
};

}  // namespace airpath
