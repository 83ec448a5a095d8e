// What the IMU feels of the motors: a line at each shaft's speed, and one at twice that.
// The airframe's true motion has none of it. `airpath.aircraft.spec.signals` gives the levels.
#pragma once

#include "model.h"
#include "turbulence.h"

namespace airpath {

class Vibration {
public:
    Vec3 accel_m_s2, gyro_rad_s;

    // With no `vibration` in `top` there is none.
    Vibration(const Model &model, const Reader &top) {
        if (!top.has("vibration")) {
            return;
        }
        const Reader keys = top["vibration"];
        const Vec3 accel_level = keys["accel_m_s2"].vec3(0),
                   gyro_level = keys["gyro_rad_s"].vec3(0);
        Random random(stream_seed(read_seed(keys["seed"]), "vibration"));
        if (norm(accel_level) + norm(gyro_level) <= 0) {
            return;
        }
        // The levels are those of a hover, and each shaft's goes as its static thrust. An aircraft
        // with no rotors has the scale of one with four.
        double rotors = 0;
        for (const Propulsor &part : model.propulsors) {
            rotors += part.lifts;
        }
        const double per_n = std::sqrt(rotors > 0 ? rotors : 4) / (model.mass_kg * kGravityMS2);
        for (const Propulsor &part : model.propulsors) {
            const double n_s2 = part.drive->static_ct * kSeaLevelDensityKgM3 *
                                square(square(part.drive->diameter_m));
            // No two propellers are alike. At one speed, their lines could cancel for good.
            Source source;
            source.pace = 1 + (random.uniform() - 0.5) / 50;
            constexpr double first_share = 0.7L;  // Of the variance.
            for (const double share : {first_share, 1 - first_share}) {
                const double size = per_n * n_s2 * std::sqrt(2 * share);
                const Wave accel(accel_level * size, random), gyro(gyro_level * size, random);
                source.lines.push_back({accel, gyro});
            }
            sources_.push_back(source);
        }
    }

    // `imbalances` multiply each shaft's first line.
    void step(const std::vector<double> &revs_s, const std::vector<double> &imbalances,
              double dt_s) {
        accel_m_s2 = gyro_rad_s = Vec3();
        for (size_t i = 0; i < sources_.size(); i++) {
            const double turn = revs_s[i] * dt_s, size = square(revs_s[i]);
            if (turn <= 0) {
                continue;
            }
            Source &source = sources_[i];
            source.turns += turn * source.pace;
            source.turns -= std::floor(source.turns);
            const double c = std::cos(2 * kPi * source.turns), s = std::sin(2 * kPi * source.turns);
            add(source.lines[0], c, s, size * imbalances[i] * passed(turn));
            add(source.lines[1], c * c - s * s, 2 * c * s, size * passed(2 * turn));
        }
    }

private:
    // Each axis has a phase of its own.
    struct Wave {
        Vec3 with_cos, with_sin;

        Wave(const Vec3 &size, Random &random) {
            for (size_t axis = 0; axis < 3; axis++) {
                const double phase = 2 * kPi * random.uniform();
                with_cos[axis] = size[axis] * std::cos(phase);
                with_sin[axis] = size[axis] * std::sin(phase);
            }
        }
        Vec3 at(double c, double s) const { return with_cos * c + with_sin * s; }
    };
    struct Line {
        Wave accel, gyro;
    };
    struct Source {
        double turns = 0, pace = 1;
        std::vector<Line> lines;
    };
    std::vector<Source> sources_;

    // An IMU's own filter. A line past half the frame rate would come back at a false frequency.
    static double passed(double cycles_per_frame) {
        return clamp(12 - 25 * cycles_per_frame, 0, 1);
    }

    void add(const Line &line, double c, double s, double size) {
        accel_m_s2 += line.accel.at(c * size, s * size);
        gyro_rad_s += line.gyro.at(c * size, s * size);
    }
};

}  // namespace airpath
