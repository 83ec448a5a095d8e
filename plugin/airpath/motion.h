// Where the aircraft is and how it moves. Attitude is a matrix, which has no singularity.
#pragma once

#include <array>

#include "maths.h"

namespace airpath {

// The rows of the rotation from body axes (forward, right, down) to north, east and down.
struct Attitude {
    Vec3 north{1, 0, 0}, east{0, 1, 0}, down{0, 0, 1};

    Attitude() {}
    Attitude(const Vec3 &north_, const Vec3 &east_, const Vec3 &down_)
        : north(north_), east(east_), down(down_) {}

    static Attitude from_euler(const Vec3 &rad) {
        const double sr = std::sin(rad.x), sp = std::sin(rad.y), sy = std::sin(rad.z);
        const double cr = std::cos(rad.x), cp = std::cos(rad.y), cy = std::cos(rad.z);
        return {{cp * cy, sr * sp * cy - cr * sy, cr * sp * cy + sr * sy},
                {cp * sy, sr * sp * sy + cr * cy, cr * sp * sy - sr * cy},
                {-sp, sr * cp, cr * cp}};
    }

    Vec3 to_body(const Vec3 &ned) const { return north * ned.x + east * ned.y + down * ned.z; }
    Vec3 to_ned(const Vec3 &body) const {
        return {dot(north, body), dot(east, body), dot(down, body)};
    }

    // Roll, pitch and yaw. Pointing straight up or down, all of the heading is in the yaw.
    Vec3 euler_rad() const {
        const double level = std::hypot(down.y, down.z), pitch = std::atan2(-down.x, level);
        if (level < 1e-9L) {
            return {0, pitch, std::atan2(-north.y, east.y)};
        }
        return {std::atan2(down.y, down.z), pitch, std::atan2(east.x, north.x)};
    }

    // w, x, y, z. Each row below is the quaternion times four of one of its own parts.
    std::array<double, 4> quaternion() const {
        const double wx = down.y - east.z, wy = north.z - down.x, wz = east.x - north.y;
        const double xy = north.y + east.x, xz = north.z + down.x, yz = east.z + down.y;
        const std::array<double, 4> rows[] = {{{1 + north.x + east.y + down.z, wx, wy, wz}},
                                              {{wx, 1 + north.x - east.y - down.z, xy, xz}},
                                              {{wy, xy, 1 - north.x + east.y - down.z, yz}},
                                              {{wz, xz, yz, 1 - north.x - east.y + down.z}}};
        size_t best = 0;
        for (size_t i = 1; i < 4; i++) {
            best = rows[i][i] > rows[best][best] ? i : best;
        }
        const std::array<double, 4> &row = rows[best];
        const double scale = std::copysign(1 / (2 * std::sqrt(row[best])), row[0]);
        return {{row[0] * scale, row[1] * scale, row[2] * scale, row[3] * scale}};
    }

    // After turning through a rotation vector in body axes.
    Attitude turned(const Vec3 &by_rad) const {
        const double angle = norm(by_rad);
        if (angle <= 0) {
            return *this;
        }
        const Vec3 axis = by_rad * (1 / angle);
        const double sine = std::sin(angle), cosine = std::cos(angle);
        const auto turn = [&](const Vec3 &row) {
            return row * cosine + cross(row, axis) * sine + axis * (dot(axis, row) * (1 - cosine));
        };
        return {turn(north), turn(east), turn(down)};
    }
};

struct Motion {
    Vec3 position_ned_m;  // Of the CG, from where it was parked.
    Vec3 velocity_ned_m_s, rates_rad_s;
    Vec3 accel_m_s2;  // Specific force in body axes: (0, 0, -g) at rest.
    Attitude attitude;
};

// Far faster than any aircraft, or not a number.
inline bool has_diverged(const Motion &motion) {
    return !(norm(motion.velocity_ned_m_s) + norm(motion.rates_rad_s) < 10000);
}

}  // namespace airpath
