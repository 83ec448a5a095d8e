// The true state as named channels, which `airpath.physics.truth` reads by name.
#pragma once

#include "airframe.h"

namespace airpath {

// Collects the values, and the names too when it is asked for them.
class Channels {
public:
    std::vector<double> values;
    std::string names;  // Each ends in a space.

    Channels(const Airframe &airframe, bool named) : named_(named) {
        put_motion(airframe);
        put_air(airframe);
        put_parts(airframe);
    }

private:
    bool named_;

    void put(const char *name, double value, const char *middle = "", const char *end = "") {
        values.push_back(value);
        if (named_) {
            names += std::string(name) + middle + end + " ";
        }
    }

    void put_ned(const char *start, const Vec3 &vector, const char *unit) {
        put(start, vector.x, "north", unit);
        put(start, vector.y, "east", unit);
        put(start, vector.z, "down", unit);
    }

    void put_motion(const Airframe &airframe) {
        const Motion &motion = airframe.motion;
        put("time_s", airframe.time_s());
        put("north_m", motion.position_ned_m.x);
        put("east_m", motion.position_ned_m.y);
        put("height_m", 0 - motion.position_ned_m.z);
        const Ground &ground = airframe.model.ground;
        put("height_agl_m", ground.height_agl_m(motion.position_ned_m) - ground.parked_height_m);
        put_ned("v_", motion.velocity_ned_m_s, "_m_s");
        const Vec3 euler_deg = motion.attitude.euler_rad() * (1 / kDegreeRad);
        put("roll_deg", euler_deg.x);
        put("pitch_deg", euler_deg.y);
        put("yaw_deg", euler_deg.z < 0 ? euler_deg.z + 360 : euler_deg.z);
        const std::array<double, 4> quaternion = motion.attitude.quaternion();
        const double *part = quaternion.data();
        for (const char *name : {"quat_w", "quat_x", "quat_y", "quat_z"}) {
            put(name, *part++);
        }
        put("p_deg_s", motion.rates_rad_s.x / kDegreeRad);
        put("q_deg_s", motion.rates_rad_s.y / kDegreeRad);
        put("r_deg_s", motion.rates_rad_s.z / kDegreeRad);
        put("on_ground", airframe.gear.touching);
        put("crash", airframe.gear.crash.kind);
        put("crash_sink_m_s", airframe.gear.crash.sink_m_s);
        put("crash_slide_m_s", airframe.gear.crash.slide_m_s);
    }

    void put_air(const Airframe &airframe) {
        const AirSample &air = airframe.air.sample;
        const Vec3 &flow = airframe.state.air_m_s;
        const Vec3 vane = airframe.sensed_air_m_s(air.alpha_gust_ned_m_s);
        const double tas_m_s = norm(flow), density_ratio = airframe.state.density_ratio;
        const bool moving = tas_m_s > 0.01L;
        put("tas_m_s", tas_m_s);
        put("eas_m_s", tas_m_s * std::sqrt(density_ratio));
        put("alpha_deg", moving ? std::atan2(flow.z, flow.x) / kDegreeRad : 0);
        put("sensed_alpha_deg", moving ? std::atan2(vane.z, vane.x) / kDegreeRad : 0);
        put("beta_deg", moving ? std::asin(clamp(flow.y / tas_m_s, -1, 1)) / kDegreeRad : 0);
        put("density_kg_m3", density_ratio * kSeaLevelDensityKgM3);
        put_ned("wind_", air.mean_ned_m_s, "_m_s");
        put_ned("gust_", air.gust_ned_m_s, "_m_s");
        put_ned("gps_error_", air.gps_error_ned_m_s, "_m_s");
        put("pitot_m_s", airframe.airspeed_m_s);
        put("pitot_cp", airframe.pitot.cp);
        put("pitot_rotor_term", airframe.pitot.rotor_term);
        put("pitot_before_m_s", airframe.pitot.before_m_s);
        put("pitot_after_m_s", airframe.pitot.after_m_s);
    }

    void put_parts(const Airframe &airframe) {
        const Model &model = airframe.model;
        for (size_t i = 0; i < model.surfaces.size(); i++) {
            const Surface &part = model.surfaces[i];
            put(part.name.c_str(), airframe.inputs.surfaces_rad[i] / kDegreeRad, ".angle_deg");
            put(part.name.c_str(), airframe.pwm[part.servo.slot], ".pwm_us");
        }
        for (size_t i = 0; i < model.tilts.size(); i++) {
            put(model.tilts[i].name.c_str(), airframe.inputs.tilts_rad[i] / kDegreeRad,
                ".angle_deg");
        }
        for (const Rangefinder &part : airframe.rangefinders) {
            const char number[] = {char('0' + part.number), 0};
            put("rangefinder_", part.reading_m, number, ".distance_m");
        }
        double forward_n = 0;
        for (size_t i = 0; i < model.propulsors.size(); i++) {
            const Propulsor &part = model.propulsors[i];
            forward_n += part.lifts ? 0 : airframe.propulsion.thrusts_n[i];
            put(part.name.c_str(), airframe.propulsion.thrusts_n[i], ".thrust_n");
            put(part.name.c_str(), 60 * airframe.propulsion.revs_s[i], ".rpm");
            put(part.name.c_str(), airframe.throttles[i], ".duty");
            put(part.name.c_str(), part.throttle.asked(airframe.pwm), ".command");
        }
        put("pusher_thrust_n", forward_n);
        put("disc_thrust_n", mean_disc(model, airframe.propulsion).thrust_n);
        const BatteryState *first = airframe.batteries.empty() ? nullptr : &airframe.batteries[0];
        put("voltage_v", airframe.voltage_v());
        put("current_a", airframe.current_a());
        put("charge", first ? at_least(first->charge, 0) : 0);
        // ArduPilot scales the lift throttle by this, so it is the lift battery's.
        const size_t lift = model.propulsors.empty() ? 0 : model.propulsors[0].battery;
        put("resting_v", first ? airframe.batteries[lift].resting_v() : 0);
        for (size_t i = 0; i < airframe.batteries.size(); i++) {
            const char number[] = {char('1' + i), 0};
            put("battery_", airframe.batteries[i].temperature_c, number, ".temperature_c");
            if (i > 0) {
                put("battery_", airframe.inputs.bus_v[i], number, ".voltage_v");
                put("battery_", airframe.propulsion.battery_currents_a[i], number, ".current_a");
                put("battery_", at_least(airframe.batteries[i].charge, 0), number, ".charge");
            }
        }
    }
};

}  // namespace airpath
