// The bridge's answer on ArduPilot's JSON link.
//
// SITL's parser matches substrings: no space may stand before a colon, and `velocity` must come
// before `velocity_wind`.
#pragma once

#include "../airpath/airframe.h"

namespace airpath {

class Reply {
public:
    static constexpr size_t kMostBytes = 2048;

    // `airspeed_is_true`: whether this firmware divides the airspeed by EAS2TAS.
    static size_t write(char *text, const Airframe &airframe, int64_t frames,
                        bool airspeed_is_true) {
        const Motion &motion = airframe.motion;
        const std::array<double, 4> q = motion.attitude.quaternion();
        // SITL takes it back to an equivalent speed by the standard day's density.
        const double share = airframe.model.density_share.at(-motion.position_ned_m.z);
        const double to_true =
            airspeed_is_true ? std::sqrt(share / airframe.state.density_ratio) : 1;
        Reply reply(text);
        // SITL truncates each step to whole microseconds, so each is 1e-11 s long, never short.
        reply.words("\n{\"timestamp\":");
        reply.fixed(airframe.time_ns * 100 + frames, 11);
        reply.list(",\"imu\":{\"gyro\":", airframe.gyro_rad_s(), 6);
        reply.list(",\"accel_body\":", airframe.accel_m_s2(), 5);
        reply.list("},\"position\":", motion.position_ned_m, 4);
        reply.list(",\"quaternion\":", {q[0], q[1], q[2], q[3]}, 7);
        reply.list(",\"velocity\":", motion.velocity_ned_m_s, 5);
        reply.list(",\"velocity_wind\":", airframe.air.sample.wind_ned_m_s(), 3);
        reply.number(",\"airspeed\":", airframe.airspeed_m_s * to_true, 4);
        for (const Rangefinder &part : airframe.rangefinders) {
            char key[] = ",\"rng_n\":";
            key[6] = '0' + part.number;
            reply.number(key, part.reading_m, 3);
        }
        reply.number(",\"battery\":{\"voltage\":", airframe.voltage_v(), 4);
        reply.number(",\"current\":", airframe.current_a(), 4);
        reply.words("}}\n");
        return reply.at_ - text;
    }

private:
    char *at_;

    explicit Reply(char *text) : at_(text) {}

    void words(const char *text) {
        const size_t length = std::strlen(text);
        at_ = std::copy(text, text + length, at_);
    }

    // By hand, because printf would take longer than the physics.
    void fixed(int64_t units, int decimals) {
        if (units < 0) {
            *at_++ = '-';
        }
        char digits[24], *digit = digits;
        for (uint64_t rest = std::abs(units); rest || decimals >= 0; rest /= 10) {
            *digit++ = '0' + rest % 10;
            if (--decimals == 0) {
                *digit++ = '.';
            }
        }
        at_ = std::reverse_copy(digits, digit, at_);
    }

    void number(const char *key, double value, int decimals) {
        static const double powers[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7};
        const double units = clamp(value, -1e10, 1e10) * powers[decimals];
        words(key);
        fixed(int64_t(units + std::copysign(0.5, units)), decimals);
    }

    void list(const char *key, std::initializer_list<double> values, int decimals) {
        words(key);
        const char *before = "[";
        for (const double value : values) {
            number(before, value, decimals);
            before = ",";
        }
        words("]");
    }

    void list(const char *key, const Vec3 &vector, int decimals) {
        list(key, {vector.x, vector.y, vector.z}, decimals);
    }
};

}  // namespace airpath
