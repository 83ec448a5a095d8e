// Reports the true state to `airpath fly` over loopback UDP, and waits for the answer. The wait
// is what lets Airpath speak MAVLink at fixed simulated times. `airpath.flight.backends.native` reads it.
#pragma once

#include <netinet/in.h>
#include <sys/socket.h>

#include <cerrno>
#include <cstring>
#include <initializer_list>

#include "airframe.h"

namespace airpath {

class Link {
public:
    static constexpr int kFormat = 1;

    bool open(uint16_t port) {
        sockaddr_in address = {};
        address.sin_family = AF_INET;
        address.sin_port = htons(port);
        address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
        socket_ = ::socket(AF_INET, SOCK_DGRAM, 0);
        return ::connect(socket_, reinterpret_cast<sockaddr *>(&address), sizeof(address)) == 0;
    }

    // Every frame's outputs and state go into a running hash, the flight's fingerprint.
    void note_frame(const uint16_t *pwm, const Motion &motion) {
        mix(pwm, kChannels * sizeof(*pwm));
        mix(&motion, sizeof(motion));
    }

    // Sends the hash and then doubles. False if nobody is listening.
    bool exchange(const Vec3 &position_ned_m, const Vec3 &euler_rad, bool on_ground,
                  const Motion &motion, const Airframe &airframe, const PitotReading &pitot,
                  double sensed_m_s, const uint16_t *pwm) {
        const Propulsion &power = airframe.propulsion;
        std::vector<double> record = {0, kFormat};
        for (const Vec3 &part : {position_ned_m, motion.velocity_ned_m_s, euler_rad,
                                 motion.rates_rad_s, airframe.air_velocity_m_s,
                                 airframe.air.mean_ned_m_s, airframe.air.gust_ned_m_s}) {
            record.insert(record.end(), {part.x, part.y, part.z});
        }
        record.insert(record.end(),
                      {airframe.density_ratio, sensed_m_s, power.pusher_thrust_n,
                       power.disc_thrust_n, power.bus_v, power.current_a, power.charge,
                       power.resting_v, pitot.cp, pitot.rotor_term, pitot.before_m_s,
                       pitot.after_m_s, double(on_ground)});
        record.insert(record.end(), pwm, pwm + kChannels);
        for (const std::vector<double> *list :
             {&airframe.surface_angles_rad, &power.rotor_duties, &power.pusher_duties}) {
            record.insert(record.end(), list->begin(), list->end());
        }
        std::memcpy(record.data(), &hash_, sizeof(hash_));
        return ::send(socket_, record.data(), record.size() * sizeof(double), 0) > 0 && wait();
    }

private:
    int socket_ = -1;
    uint64_t hash_ = 0;

    void mix(const void *data, size_t size) {
        for (size_t offset = 0; offset < size; offset += sizeof(uint64_t)) {
            uint64_t word;
            std::memcpy(&word, static_cast<const char *>(data) + offset, sizeof(word));
            hash_ = splitmix64(hash_ ^ word, 1);
        }
    }

    bool wait() const {
        char answer;
        while (::recv(socket_, &answer, 1, 0) < 0) {
            if (errno != EINTR) {
                return false;
            }
        }
        return true;
    }
};

}  // namespace airpath
