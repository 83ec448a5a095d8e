// Turbulence at one point that flies through a frozen field.
//
// Each component is drawn on a fixed grid in distance over scale length and interpolated, so the
// gusts do not depend on the frame rate and never run out. Intensities and lengths stay tied to
// horizontal and vertical. A frozen field is only valid while the airspeed is well above the gusts.
#pragma once

#include <memory>

#include "processes.h"

namespace airpath {

// Intensities and MIL-F-8785C lengths of u, v and w.
struct Scales {
    Vec3 sigma_m_s, length_m;
};

struct Kernels {
    std::vector<double> along, across;
};

// One unit-variance component, read between two nodes.
class Track {
public:
    Track(uint64_t seed, const std::vector<double> &kernel, bool transverse) {
        if (kernel.empty()) {
            process_.reset(new Dryden(seed, transverse));
        } else {
            process_.reset(new Filtered(seed, kernel));
        }
        behind_ = process_->advance();
        ahead_ = process_->advance();
    }

    double move(double distance_m, double length_m) {
        // A trapezoid, or two frame rates would drift apart while the length changes.
        const double nodes_per_m = kNodesPerLength / length_m;
        part_ += distance_m * (nodes_per_m_ + nodes_per_m) / 2;
        nodes_per_m_ = nodes_per_m;
        for (; part_ >= 1; part_ -= 1) {
            behind_ = ahead_;
            ahead_ = process_->advance();
        }
        return behind_ + part_ * (ahead_ - behind_);
    }

private:
    std::unique_ptr<Process> process_;
    double behind_, ahead_, part_ = 0, nodes_per_m_ = 0;
};

// The component along the air path has the longitudinal spectrum, in a climb too.
class PathSampler {
public:
    // With no kernels, the spectra are Dryden's.
    PathSampler(uint64_t seed, const Kernels &kernels)
        : along_(stream_seed(seed, "turbulence.u"), kernels.along, false),
          side_(stream_seed(seed, "turbulence.v"), kernels.across, true),
          normal_(stream_seed(seed, "turbulence.w"), kernels.across, true) {}

    // Of the u axis.
    double heading_rad() const { return heading_rad_; }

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
    Track along_, side_, normal_;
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
