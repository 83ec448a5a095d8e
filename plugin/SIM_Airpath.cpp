// The adapter: Airpath's physics as a SITL model. It replaces the forces, the rigid body and the
// ground of the class that it derives from, and leaves the other sensors to ArduPilot.
#include "SIM_Airpath.h"

#if AIRPATH_PLUGIN_ENABLED

#include "airpath/link.h"
#include "airpath/load.h"
#include "airpath/rigid_body.h"
#include "airpath/tree.h"  // Written by `airpath patch`.

#include <AP_Baro/AP_Baro.h>
#include <AP_BattMonitor/AP_BattMonitor.h>
#include <AP_BattMonitor/AP_BattMonitor_Backend.h>
#include <AP_Logger/AP_Logger.h>

#include "SIM_Plane.h"

namespace SITL {

AirpathParameters airpath_parameters;

const AP_Param::GroupInfo AirpathParameters::var_info[] = {
    // @Param: CP
    // @DisplayName: Airpath static port error
    // @Description: Which of the aircraft's Cp tables the airspeed sensor follows. The default is the aircraft file's. Only the airpath model reads it.
    // @Values: 0:Ideal,1:Side ports,2:Tube static,3:Blend
    // @User: Advanced
    AP_GROUPINFO("CP", 1, AirpathParameters, cp_table, 0),

    // @Param: CPR
    // @DisplayName: Airpath rotor term
    // @Description: Whether the lift rotors' thrust adds to the airspeed sensor's error. The default is the aircraft file's. Only the airpath model reads it.
    // @Values: 0:Off,1:On
    // @User: Advanced
    AP_GROUPINFO("CPR", 2, AirpathParameters, rotor_term, 0),

    AP_GROUPEND
};

namespace {

constexpr uint64_t report_period_us = 40000;

Vector3f to_ardupilot(const airpath::Vec3 &v) { return Vector3f(v.x, v.y, v.z); }

// A panic would leave the process spinning; an exit lets whoever started it show the cause.
[[noreturn]] void stop(const std::string &cause) {
    fprintf(stderr, "Airpath native plugin: %s\n", cause.c_str());
    exit(1);
}

class AirpathPlane : public Plane {
public:
    // The base class is given a plain name: it would look for options in the file's path.
    AirpathPlane(const airpath::Reader &file, bool linked)
        : Plane("plane"), airframe_(airpath::read_model(file), file), linked_(linked) {
        mass = airframe_.model.mass_kg;
        frame_height = 0;
        airpath_parameters.cp_table.set_default(airframe_.pitot_choice.kind);
        airpath_parameters.rotor_term.set_default(airframe_.pitot_choice.rotor_term);
    }

    void set_interface_ports(const char *, const int, const int port_out) override {
        if (linked_ && !link_.open(port_out)) {
            stop("cannot open UDP port " + std::to_string(port_out));
        }
    }

    void update(const sitl_input &input) override {
        static_assert(ARRAY_SIZE(input.servos) == airpath::kChannels, "the channel count changed");
        follow_parameters(input);
        const double density_ratio = air_density / airpath::kSeaLevelDensityKgM3;
        if (airframe_.time_ns == 0) {
            airpath::Motion parked;
            parked.attitude = airpath::Attitude::from_euler(
                {0, airframe_.model.parked_pitch_rad, home_yaw * airpath::kDegreeRad});
            airframe_.sense(parked, density_ratio, 0);
        }
        if (!airpath::fly_frame(airframe_, input.servos, density_ratio, frame_time_us * 1000)) {
            stop("the physics diverged; check the aircraft's inertia and gear");
        }
        if (!linked_ && airframe_.gear.crash.kind == airpath::Crash::OffTerrain) {
            stop("the aircraft is where the terrain has no data");
        }
        give_motion();
        // This sets every rangefinder from SITL's own ground, so the readings come after it.
        update_external_payload(input);
        give_readings();
        update_position();
        time_advance();
        update_mag_field_bf();
        adjust_frame_time(constrain_float(sitl->loop_rate_hz, rate_hz - 1, rate_hz + 1));
        link_.pause_for_scripts();
        report();
    }

    bool on_ground() const override { return airframe_.gear.touching; }

private:
    airpath::Airframe airframe_;
    const bool linked_;
    airpath::Link link_;
    uint64_t next_report_us_ = report_period_us;

    void follow_parameters(const sitl_input &input) {
        const float altitude_m = home.alt * 0.01f - position.z;
        eas2tas = AP_Baro::get_EAS2TAS_for_alt_amsl(altitude_m);
        air_density = AP_Baro::get_air_density_for_alt_amsl(altitude_m) *
                      airframe_.model.density_share.at(-position.z);
        airframe_.pitot_choice = {size_t(constrain_int16(airpath_parameters.cp_table, 0, 3)),
                                  airpath_parameters.rotor_term != 0};
        // SITL's own wind, from SIM_WIND_*, is the mean at 20 ft.
        update_wind(input);
        // An updraught alone leaves a rounding error, whose direction a later change would keep.
        const float level_m_s = wind_ef.xy().length() > 0.001f ? wind_ef.xy().length() : 0;
        const float from_deg = level_m_s > 0 ? degrees(atan2f(-wind_ef.y, -wind_ef.x))
                                             : float(sitl->wind_direction);
        airframe_.air.mean.at_20ft = {level_m_s, from_deg, -wind_ef.z};
    }

    void give_motion() {
        const airpath::Motion &motion = airframe_.motion;
        const airpath::Attitude &attitude = motion.attitude;
        const airpath::Vec3 &at_m = motion.position_ned_m;
        position = Vector3d(at_m.x, at_m.y, at_m.z);
        position.xy() += origin.get_distance_NE_double(home);
        dcm = Matrix3f(to_ardupilot(attitude.north), to_ardupilot(attitude.east),
                       to_ardupilot(attitude.down));
        gyro = to_ardupilot(airframe_.gyro_rad_s());
        accel_body = to_ardupilot(airframe_.accel_m_s2());
        velocity_ef = to_ardupilot(motion.velocity_ned_m_s);
        wind_ef = to_ardupilot(airframe_.air.sample.wind_ned_m_s());
        velocity_air_ef = velocity_ef - wind_ef;
        velocity_air_bf = to_ardupilot(airframe_.state.air_m_s);
        airspeed = velocity_air_ef.length() / eas2tas;
    }

    void give_readings() {
        airspeed_pitot = airframe_.airspeed_m_s * (airpath::kSitlTakesTrueAirspeed ? eas2tas : 1);
        // At zero volts SITL would fall back on a full battery of its own.
        battery_voltage = airpath::at_least(airframe_.voltage_v(), 0.001);
        battery_current = airframe_.current_a();
        // ESC telemetry and the RPM sensor read these, by output channel.
        for (size_t i = 0; i < airframe_.model.propulsors.size(); i++) {
            const size_t slot = airframe_.model.propulsors[i].throttle.slot;
            motor_mask |= 1U << slot;
            rpm[slot] = 60 * airframe_.propulsion.revs_s[i];
        }
        for (const airpath::Rangefinder &part : airframe_.rangefinders) {
            rangefinder_m[part.number - 1] = part.reading_m;
        }
    }

    void report() {
        if (time_now_us < next_report_us_) {
            return;
        }
        next_report_us_ += report_period_us;
        log_pitot();
        give_second_battery();
        const std::string fault = linked_ ? link_.exchange(airframe_) : "";
        if (!fault.empty()) {
            stop(fault);
        }
    }

    // SITL has pins for one battery only. With BATT2_MONITOR 29 the second is told its readings.
    void give_second_battery() const {
#if AP_BATTERY_ENABLED && AP_BATTERY_SCRIPTING_ENABLED
        if (airframe_.batteries.size() > 1) {
            BattMonitorScript_State reading{};
            reading.healthy = true;
            reading.voltage = airframe_.inputs.bus_v[1];
            reading.current_amps = airframe_.propulsion.battery_currents_a[1];
            reading.temperature = airframe_.batteries[1].temperature_c;
            AP::battery().handle_scripting(1, reading);
        }
#endif
    }

    void log_pitot() const {
#if HAL_LOGGING_ENABLED
        const airpath::PitotReading &pitot = airframe_.pitot;
        // @LoggerMessage: SACP
        // @Description: Airpath's simulated airspeed sensor error
        // @Field: TimeUS: Time since system startup
        // @Field: Alpha: True angle of attack, in degrees
        // @Field: Cp: Pressure coefficient at the static ports
        // @Field: Before: Equivalent airspeed that an ideal tube would read
        // @Field: After: The same with Cp and the rotor term
        // @Field: Rot: The lift rotors' addition to Cp
        // @Field: Td: Mean thrust per lift rotor, in newtons
        AP::logger().WriteStreaming(
            "SACP", "TimeUS,Alpha,Cp,Before,After,Rot,Td", "Qffffff", time_now_us,
            pitot.alpha_rad / airpath::kDegreeRad, pitot.cp, pitot.before_m_s, pitot.after_m_s,
            pitot.rotor_term, airpath::mean_disc(airframe_.model, airframe_.propulsion).thrust_n);
#endif
    }
};

}  // namespace

Aircraft *create_airpath(const char *model_name) {
    const std::string name = model_name;
    const size_t colon = name.find(':');
    if (colon == std::string::npos) {
        stop("give the aircraft as --model airpath:FILE, from `airpath export sitl --patched`");
    }
    printf("%s\n", airpath::kSourceMark);
    Aircraft *plane = nullptr;
    const std::string fault =
        airpath::read_json_file(name.substr(colon + 1), [&](const airpath::Reader &file) {
            plane = NEW_NOTHROW AirpathPlane(file, name.substr(0, colon) == "airpath-link");
        });
    if (!fault.empty()) {
        stop(fault);
    }
    return plane;
}

}  // namespace SITL

#endif  // AIRPATH_PLUGIN_ENABLED
