// Vectors, loads and interpolation.
//
// ArduPilot compiles with -fsingle-precision-constant, so a literal that a float cannot hold
// exactly is written as a long double. It also traps division by zero and invalid operations.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

namespace airpath {

constexpr double kPi = 3.14159265358979323846L;
constexpr double kDegreeRad = kPi / 180;
constexpr double kFootM = 0.3048L;
constexpr double kGravityMS2 = 9.80665L;
constexpr double kSeaLevelDensityKgM3 = 1.225L;

inline double square(double x) { return x * x; }
inline double signed_square(double x) { return x * std::fabs(x); }
inline double at_least(double x, double low) { return x > low ? x : low; }
inline double at_most(double x, double high) { return x < high ? x : high; }
inline double clamp(double x, double low, double high) { return at_most(at_least(x, low), high); }
inline double wrap_deg(double angle_deg) {
    return angle_deg - 360 * std::floor((angle_deg + 180) / 360);
}

// The share of the way to its target that a first-order lag covers in one step.
inline double lag_gain(double lag_s, double dt_s) {
    return lag_s > 0 ? 1 - std::exp(-dt_s / lag_s) : 1;
}

struct Vec3 {
    double x, y, z;

    Vec3() : x(0), y(0), z(0) {}
    Vec3(double x_, double y_, double z_) : x(x_), y(y_), z(z_) {}
    Vec3 operator+(const Vec3 &b) const { return {x + b.x, y + b.y, z + b.z}; }
    Vec3 operator-(const Vec3 &b) const { return {x - b.x, y - b.y, z - b.z}; }
    Vec3 operator*(double k) const { return {x * k, y * k, z * k}; }
    void operator+=(const Vec3 &b) { *this = *this + b; }
    double operator[](size_t axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
    double &operator[](size_t axis) { return axis == 0 ? x : axis == 1 ? y : z; }
};

inline double dot(const Vec3 &a, const Vec3 &b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline double norm(const Vec3 &a) { return std::sqrt(dot(a, a)); }
inline Vec3 each_times(const Vec3 &a, const Vec3 &b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
inline Vec3 cross(const Vec3 &a, const Vec3 &b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// In body axes, about the CG.
struct Loads {
    Vec3 force_n, moment_n_m;

    void add_force(const Vec3 &added_n, const Vec3 &at_m) {
        force_n += added_n;
        moment_n_m += cross(at_m, added_n);
    }
    void operator+=(const Loads &b) {
        force_n += b.force_n;
        moment_n_m += b.moment_n_m;
    }
};

// Linear between the knots, with the end values held.
struct Table {
    std::vector<double> x, y;

    double at(double where) const {
        const size_t i = std::upper_bound(x.begin(), x.end(), where) - x.begin();
        if (i == 0 || i == x.size()) {
            return i == 0 ? y.front() : y.back();
        }
        return y[i - 1] + (y[i] - y[i - 1]) * (where - x[i - 1]) / (x[i] - x[i - 1]);
    }
};

// values[i][j] stands at (i x_step, j y_step).
struct Grid {
    double x_step, y_step;
    std::vector<std::vector<double>> values;

    double at(double x, double y) const {
        constexpr double inside = 1.000001L;
        x = clamp(x / x_step, 0, values.size() - inside);
        y = clamp(y / y_step, 0, values[0].size() - inside);
        const size_t i = size_t(x), j = size_t(y);
        const std::vector<double> &low = values[i], &high = values[i + 1];
        const double below = low[j] + (low[j + 1] - low[j]) * (y - j);
        return below + (high[j] + (high[j + 1] - high[j]) * (y - j) - below) * (x - i);
    }
};

}  // namespace airpath
