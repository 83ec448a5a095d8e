// An airframe in flight, with JSBSim or its own rigid body, for `airpath.physics`.
#pragma once

#include "../airpath/channels.h"
#include "../airpath/load.h"
#include "../airpath/rigid_body.h"
#include "object.h"
#include "outside_body.h"
#include "reply.h"

namespace airpath {

// Memory that Python reads and writes directly, because a frame has no time for more.
// `airpath.physics.airframe` declares the same.
struct Exchange {
    uint16_t pwm[kChannels];
    // Rates, specific force, position, Euler angles and velocity, three of each; then density.
    double body[16];
    double to_si[16], offset[16];  // Take `body` to SI and to the parked position.
    // Force and moment; the wind and the wing halves' u and w gusts in ft/s; the surfaces. Then,
    // for a body with its own engines and wheels, the throttles and the ground's height in m.
    double loads[14 + 2 * kChannels];
    // `SensorFrame`.
    double sensors[19];
    uint64_t fingerprint;
    int64_t step_ns, airspeed_is_true;
    char reply[Reply::kMostBytes];
};

class FlightObject : public Object {
public:
    Exchange exchange = {};
    OutsideBody body;

    explicit FlightObject(const Reader &top) : airframe_(read_model(top), top) {
        const Channels channels(airframe_, true);
        values_ = channels.values;
        Call &read = offer("channels", [this] {
            const Channels now(airframe_, false);
            std::copy(now.values.begin(), now.values.end(), values_.begin());
        });
        size_t start = 0;
        for (double &value : values_) {
            const size_t end = channels.names.find(' ', start);
            read.out.add(channels.names.substr(start, end - start).c_str(), value);
            start = end + 1;
        }
    }

    void obey(const Reader &top) override { airframe_.obey(top); }

    // From `pwm` to `loads`. JSBSim moves before it sums, so they act one frame on.
    void drive() {
        airframe_.drive(exchange.pwm, exchange.step_ns);
        give_loads(step_s());
    }

    // From `body` to the reply's length, or to zero if the flight has diverged.
    size_t sense(char *reply) {
        if (!take_body(exchange.step_ns)) {
            return 0;
        }
        return Reply::write(reply, airframe_, ++frames_, exchange.airspeed_is_true);
    }

    void place() {
        take_body(0);
        give_loads(0);
    }

    // A whole frame on the outside body. Zero also if that raised an exception.
    size_t step(char *reply) {
        drive();
        const bool moved = body.write(exchange.loads) && body.run() && body.read(exchange.body);
        return moved ? sense(reply) : 0;
    }

    // Takes up the place where the outside body has been put.
    void follow_body() {
        body.forget();
        if (body.read(exchange.body)) {
            place();
            body.write(exchange.loads);
        }
    }

    // A frame on the core's own rigid body, in air of `body`'s density.
    bool fly() {
        const bool flown = fly_frame(airframe_, exchange.pwm, si(15), exchange.step_ns);
        give_sensors(airframe_.motion.attitude.euler_rad());
        return flown;
    }

private:
    Airframe airframe_;
    std::vector<double> values_;
    int64_t frames_ = 0;

    double step_s() const { return double(exchange.step_ns) / kSecondNs; }
    double si(size_t i) const { return exchange.body[i] * exchange.to_si[i] + exchange.offset[i]; }
    Vec3 vector(size_t i) const { return {si(i), si(i + 1), si(i + 2)}; }

    static double *put(double *row, const Vec3 &vector) {
        for (size_t axis = 0; axis < 3; axis++) {
            *row++ = vector[axis];
        }
        return row;
    }

    bool take_body(int64_t step_ns) {
        const Motion motion = {vector(6), vector(12), vector(0), vector(3),
                               Attitude::from_euler(vector(9))};
        if (has_diverged(motion) || !std::isfinite(norm(motion.accel_m_s2) + si(15))) {
            return false;
        }
        airframe_.sense(motion, si(15), step_ns);
        give_sensors(vector(9));
        return true;
    }

    void give_sensors(const Vec3 &euler_rad) {
        const Motion &motion = airframe_.motion;
        double *row = exchange.sensors;
        *row++ = airframe_.time_s();
        for (const Vec3 &part : {motion.rates_rad_s, motion.accel_m_s2, motion.position_ned_m,
                                 euler_rad, motion.velocity_ned_m_s}) {
            row = put(row, part);
        }
        put(row, {airframe_.airspeed_m_s, airframe_.voltage_v(), airframe_.current_a()});
        exchange.fingerprint = airframe_.fingerprint.value;
    }

    void give_loads(double lead_s) {
        const Loads loads = airframe_.loads(step_s(), lead_s);
        double *row = put(put(exchange.loads, loads.force_n), loads.moment_n_m);
        row = put(row, airframe_.air.sample.wind_ned_m_s() * (1 / kFootM));
        for (size_t half = 0; half < 2; half++) {
            *row++ = airframe_.state.gusts_m_s[half].x / kFootM;
            *row++ = airframe_.state.gusts_m_s[half].z / kFootM;
        }
        const std::vector<double> &angles_rad = airframe_.inputs.surfaces_rad;
        row = std::copy(angles_rad.begin(), angles_rad.end(), row);
        row = std::copy(airframe_.inputs.duties.begin(), airframe_.inputs.duties.end(), row);
        const Ground &ground = airframe_.model.ground;
        *row = ground.parked_height_m - ground.under(airframe_.motion.position_ned_m).down_m;
    }
};

}  // namespace airpath
