// The socket under ArduPilot's JSON link: one SITL, and each frame once.
// `airpath.ardupilot.link` owns the socket, and decides what to do about silence.
#pragma once

#include <netinet/in.h>
#include <sys/socket.h>

#include <cerrno>

#include "flight.h"

namespace airpath {

// `airpath.ardupilot.link` declares the same.
struct JsonLink {
    enum Status { kDone, kSilence, kInterrupted, kRestarted, kStopped };

    int32_t socket, allow_restart;
    int32_t has_peer, has_frame, silent_polls, frames_left;
    uint32_t next_count, channels, reply_bytes;
    uint16_t pwm[kChannels];
    sockaddr_in peer;
    char reply[Reply::kMostBytes];

    // Waits for the next frame. Repeated, stale, malformed or stray packets change nothing.
    Status receive() {
        // A live SITL repeats its frame every second or so; after this another may take over.
        constexpr int polls_before_takeover = 2;
        for (;;) {
            Packet packet;
            sockaddr_in sender = {};
            socklen_t length = sizeof(sender);
            void *thread = python().unlock();
            const ssize_t size =
                recvfrom(socket, &packet, sizeof(packet), 0, (sockaddr *)&sender, &length);
            const int error = errno;
            python().relock(thread);
            if (size < 0) {
                silent_polls += error != EINTR;
                return error == EINTR ? kInterrupted : kSilence;
            }
            const size_t found = packet.channels(size);
            if (!found) {
                continue;
            }
            if (!has_peer) {
                has_peer = true;
                peer = sender;
                next_count = packet.count;
            }
            if (sender.sin_port != peer.sin_port ||
                sender.sin_addr.s_addr != peer.sin_addr.s_addr) {
                if (allow_restart && silent_polls >= polls_before_takeover) {
                    has_peer = silent_polls = 0;
                    return kRestarted;
                }
            } else if (packet.count == next_count) {
                std::copy(packet.pwm, packet.pwm + found, pwm);
                channels = found;
                next_count++;
                silent_polls = 0;
                has_frame = true;
                return kDone;
            } else if (packet.count == next_count - 1 && silent_polls) {
                // Only after silence was the reply lost. A repeat that is already waiting crossed
                // a late reply, and SITL would take a second copy for its next frame's.
                send();
            }
        }
    }

    void send() {
        sendto(socket, reply, reply_bytes, 0, (const sockaddr *)&peer, sizeof(peer));
        has_frame = false;
    }

    // Answers `frames_left` frames, and waits for the one after them.
    Status serve(FlightObject &flight) {
        for (;; frames_left--) {
            const Status status = has_frame ? kDone : receive();
            if (status != kDone || !frames_left) {
                return status;
            }
            std::copy(pwm, pwm + channels, flight.exchange.pwm);
            if (!(reply_bytes = flight.step(reply))) {
                return kStopped;
            }
            send();
        }
    }

private:
    // Little-endian, as every machine that runs SITL is.
    struct Packet {
        uint16_t magic, frame_rate;
        uint32_t count;
        uint16_t pwm[kChannels + 1];  // One more, so that a longer packet is seen to be.

        size_t channels(ssize_t size) const {
            return size == 40 && magic == 18458 ? 16 : size == 72 && magic == 29569 ? 32 : 0;
        }
    };
};

}  // namespace airpath
