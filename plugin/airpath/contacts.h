// The feet that stand on the ground, and what counts as a crash.
//
// Each foot is a spring and a damper, into the ground and along it. Along it the force is limited
// by friction, so a foot holds still until it slides.
#pragma once

#include "ground.h"
#include "motion.h"

namespace airpath {

struct Contact {
    Vec3 position_m;
    double stiffness_n_m, damping_n_s_m, friction;

    Contact(const Vec3 &position, double stiffness, double damping, double friction_)
        : position_m(position),
          stiffness_n_m(stiffness),
          damping_n_s_m(damping),
          friction(friction_) {}
    explicit Contact(const Reader &keys)
        : Contact(keys["position_m"].vec3(), keys["stiffness_n_m"].positive(),
                  keys["damping_n_s_m"].non_negative(), keys["friction"].non_negative()) {}
};

// Meeting the ground faster than this is a crash.
struct CrashLimits {
    double sink_m_s, slide_m_s;
};

struct Crash {
    enum Kind { None, Impact, TurnedOver, OffTerrain };

    Kind kind = None;
    double sink_m_s = 0, slide_m_s = 0;
};

class Gear {
public:
    bool touching = true;
    Crash crash;

    // `parked_down` is straight down, in body axes, when it stands on level ground.
    Gear(const std::vector<Contact> &contacts, double mass_kg, const Vec3 &inertia_kg_m2,
         double half_span_m, const Vec3 &parked_down)
        : contacts_(contacts),
          parked_down_(parked_down),
          bent_m_(contacts.size()),
          half_span_m_(half_span_m),
          reach_m_(half_span_m) {
        Vec3 turning;
        for (const Contact &foot : contacts) {
            const double arm_m = norm(foot.position_m);
            reach_m_ = at_least(reach_m_, arm_m);
            for (size_t axis = 0; axis < 3; axis++) {
                turning[axis] +=
                    (square(arm_m) - square(foot.position_m[axis])) / inertia_kg_m2[axis];
            }
        }
        give_per_kg_ = std::max({contacts.size() / mass_kg, turning.x, turning.y, turning.z});
    }

    // `lead_s` is how much later than `motion` the loads will act. `datum_m` is where the parts'
    // origin lies from the CG.
    Loads loads(const Ground &ground, const Motion &motion, const Vec3 &datum_m, double dt_s,
                double lead_s) {
        Loads sum;
        if (is_clear(ground, motion) || dt_s <= 0) {
            return sum;
        }
        const Attitude &attitude = motion.attitude;
        for (size_t i = 0; i < contacts_.size(); i++) {
            const Vec3 arm_m = contacts_[i].position_m + datum_m;
            const Vec3 moving_m_s =
                motion.velocity_ned_m_s + attitude.to_ned(cross(motion.rates_rad_s, arm_m));
            const Vec3 at_m = motion.position_ned_m + attitude.to_ned(arm_m) + moving_m_s * lead_s;
            const Vec3 force_n = press(i, ground.under(at_m), at_m, moving_m_s, dt_s);
            sum.add_force(attitude.to_body(force_n), contacts_[i].position_m);
        }
        return sum;
    }

    // Follows the contact with the ground, and keeps the first crash.
    void watch(const Ground &ground, const Motion &motion, const Vec3 &datum_m,
               const CrashLimits &limits) {
        const Vec3 approach_m_s = last_velocity_m_s_;
        const bool was_touching = touching;
        last_velocity_m_s_ = motion.velocity_ned_m_s;
        touching = false;
        if (crash.kind == Crash::None && !ground.is_known(motion.position_ned_m)) {
            crash.kind = Crash::OffTerrain;
        }
        if (is_clear(ground, motion)) {
            return;
        }
        const auto is_down = [&](const Vec3 &point_m) {
            return ground.height_agl_m(motion.position_ned_m +
                                       motion.attitude.to_ned(point_m + datum_m)) <= 0;
        };
        for (const Contact &foot : contacts_) {
            touching |= is_down(foot.position_m);
        }
        const bool tip_down = is_down({0, half_span_m_, 0}) || is_down({0, -half_span_m_, 0});
        if (crash.kind != Crash::None || !(touching || tip_down)) {
            return;
        }
        const Vec3 up = ground.under(motion.position_ned_m).up;
        crash.sink_m_s = -dot(approach_m_s, up);
        crash.slide_m_s = norm(approach_m_s + up * crash.sink_m_s);
        const bool fast = crash.sink_m_s > limits.sink_m_s || crash.slide_m_s > limits.slide_m_s;
        const bool upset = dot(motion.attitude.down, parked_down_) < 0.5;  // Past 60 degrees.
        crash.kind = fast && !was_touching ? Crash::Impact
                     : upset               ? Crash::TurnedOver
                                           : Crash::None;
    }

private:
    const std::vector<Contact> &contacts_;
    Vec3 parked_down_;
    std::vector<Vec3> bent_m_;  // How far each foot has bent along the ground.
    double half_span_m_, reach_m_;
    double give_per_kg_;  // The most acceleration that one newton on every foot can cause.
    Vec3 last_velocity_m_s_;

    bool is_clear(const Ground &ground, const Motion &motion) const {
        return ground.height_agl_m(motion.position_ned_m) > 2 * reach_m_ + ground.dock.height_m;
    }

    Vec3 press(size_t i, const GroundPoint &ground, const Vec3 &at_m, const Vec3 &moving_m_s,
               double dt_s) {
        // A foot stiffer than one frame can follow would shake the aircraft apart.
        const Contact &foot = contacts_[i];
        const double most_n_s_m = 0.5 / (give_per_kg_ * dt_s);
        const double stiffness = at_most(foot.stiffness_n_m, most_n_s_m / (4 * dt_s));
        const double damping = clamp(foot.damping_n_s_m, 2 * stiffness * dt_s, most_n_s_m);

        const double depth_m = (ground.down_m - at_m.z) * ground.up.z;
        const double rising_m_s = dot(moving_m_s, ground.up);
        const double normal_n = stiffness * depth_m - damping * rising_m_s;
        Vec3 &bent_m = bent_m_[i];
        if (depth_m <= 0 || normal_n <= 0) {
            bent_m = Vec3();
            return {};
        }
        const Vec3 sliding_m_s = moving_m_s - ground.up * rising_m_s;
        const double grip_n = foot.friction * normal_n;
        bent_m = no_longer_than(bent_m + sliding_m_s * dt_s, grip_n / stiffness);
        return ground.up * normal_n -
               no_longer_than(bent_m * stiffness + sliding_m_s * damping, grip_n);
    }

    static Vec3 no_longer_than(const Vec3 &vector, double most) {
        const double length = norm(vector);
        return length > most ? vector * (most / length) : vector;
    }
};

}  // namespace airpath
