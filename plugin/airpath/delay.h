// The time that a command takes to reach an ESC or a servo, to the nearest frame.
#pragma once

#include <array>

#include "servo.h"

namespace airpath {

class CommandDelay {
public:
    // As they arrive now: at the lift rotors, and at everything else.
    Pulses rotors = nullptr, servos = nullptr;

    // With no `delay` in `top` there is none.
    explicit CommandDelay(const Reader &top)
        : rotors_s_(seconds(top, "rotors_s")),
          servos_s_(seconds(top, "servos_s")),
          sent_(kFrames) {}

    void send(Pulses pwm, double dt_s) {
        newest_ = (newest_ + 1) % kFrames;
        std::copy(pwm, pwm + kChannels, sent_[newest_].begin());
        rotors = ago(rotors_s_, dt_s);
        servos = ago(servos_s_, dt_s);
    }

private:
    static constexpr size_t kFrames = 256;  // A tenth of a second at the highest frame rate.
    double rotors_s_, servos_s_;
    std::vector<std::array<uint16_t, kChannels>> sent_;  // No pulse, at first.
    size_t newest_ = 0;

    static double seconds(const Reader &top, const char *key) {
        return top.has("delay") ? top["delay"][key].number(0, 0.1001L) : 0;
    }

    Pulses ago(double delay_s, double dt_s) const {
        const size_t frames = size_t(at_most(delay_s / at_least(dt_s, kTiny) + 0.5, kFrames - 1));
        return sent_[(newest_ + kFrames - frames) % kFrames].data();
    }
};

}  // namespace airpath
