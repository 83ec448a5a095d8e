// Reports the true state to `airpath fly` over loopback UDP, and waits for the answer. The wait
// is what lets Airpath speak MAVLink at fixed simulated times. `flight.backends.native` reads it.
#pragma once

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include "channels.h"

namespace airpath {

// The fingerprint's bits, then the channels.
inline std::vector<double> link_record(const Airframe &airframe) {
    std::vector<double> record = Channels(airframe, false).values;
    record.insert(record.begin(), 0);
    std::memcpy(record.data(), &airframe.fingerprint.value, sizeof(double));
    return record;
}

class Link {
public:
    bool open(uint16_t port) {
        sockaddr_in address = {};
        address.sin_family = AF_INET;
        address.sin_port = htons(port);
        address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
        socket_ = ::socket(AF_INET, SOCK_DGRAM, 0);
        return ::connect(socket_, reinterpret_cast<sockaddr *>(&address), sizeof(address)) == 0;
    }

    // Returns an empty string, or why the flight cannot go on.
    std::string exchange(Airframe &airframe) {
        const std::vector<double> record = link_record(airframe);
        if (::send(socket_, record.data(), record.size() * sizeof(double), 0) <= 0 || !wait()) {
            return "Airpath is not listening; to fly without it, use --model airpath:FILE";
        }
        // A file, because a measured wind does not fit in a datagram.
        const auto obey = [&](const Reader &top) { airframe.obey(top); };
        return answer_.has_commands ? read_json_file("commands.json", obey) : "";
    }

    // Each frame. Lua scripts wait on the real clock, and would fall behind the simulated one.
    void pause_for_scripts() {
        if (answer_.pause_every_frames && ++frames_ % answer_.pause_every_frames == 0) {
            ::usleep(answer_.pause_us);
        }
    }

private:
    struct Answer {
        uint8_t has_commands, pause_every_frames;
        uint16_t pause_us;
    };

    int socket_ = -1;
    uint32_t frames_ = 0;
    Answer answer_ = {};

    bool wait() {
        while (::recv(socket_, &answer_, sizeof(answer_), 0) < 0) {
            if (errno != EINTR) {
                return false;
            }
        }
        return true;
    }
};

}  // namespace airpath
