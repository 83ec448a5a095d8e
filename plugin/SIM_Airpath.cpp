// The adapter: Airpath's physics as a SITL model. It replaces every force of the class that it
// derives from, and leaves integration, the ground and the other sensors to ArduPilot.
#include "SIM_Airpath.h"

#if AIRPATH_PLUGIN_ENABLED

#include "airpath/link.h"
#include "airpath/load.h"
#include "airpath/tree.h"  // Written by `airpath patch`.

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

template <typename T>
airpath::Vec3 to_airpath(const Vector3<T> &v) { return {v.x, v.y, v.z}; }

Vector3f to_ardupilot(const airpath::Vec3 &v) { return Vector3f(v.x, v.y, v.z); }

// A panic would leave the process spinning; an exit lets whoever started it show the cause.
[[noreturn]] void stop(const std::string &cause) {
    fprintf(stderr, "Airpath native plugin: %s\n", cause.c_str());
    exit(1);
}

class AirpathPlane : public Plane {
public:
    // The base class is given a plain name: it would look for options in the file's path.
    AirpathPlane(const airpath::Model &model, bool linked)
        : Plane("plane"), airframe_(model), linked_(linked) {
        mass = model.mass_kg;
        frame_height = 0;
        if (!model.lift.rotors.empty()) {
            ground_behavior = GROUND_BEHAVIOR_NO_MOVEMENT;
        }
        airpath_parameters.cp_table.set_default(model.pitot.choice.kind);
        airpath_parameters.rotor_term.set_default(model.pitot.choice.rotor_term);
    }

    void set_interface_ports(const char *, const int, const int port_out) override {
        if (linked_ && !link_.open(port_out)) {
            stop("cannot open UDP port " + std::to_string(port_out));
        }
    }

    void update(const sitl_input &input) override {
        static_assert(ARRAY_SIZE(input.servos) == airpath::kChannels, "the channel count changed");
        update_wind(input);
        const airpath::Motion before = motion();
        const airpath::Loads loads = airframe_.step(input.servos, frame_time_us / double(1000000),
                                                    before, {air_density, to_airpath(wind_ef)});
        wind_ef = to_ardupilot(airframe_.air.wind_ned_m_s());
        accel_body = to_ardupilot(loads.force_n) / gross_mass();
        update_dynamics(to_ardupilot(
            airpath::angular_acceleration(airframe_.model, loads.moment_n_m, before.rates_rad_s)));
        sense();
        update_external_payload(input);
        update_position();
        time_advance();
        update_mag_field_bf();
        report(input);
    }

private:
    airpath::Airframe airframe_;
    const bool linked_;
    airpath::Link link_;
    airpath::PitotReading pitot_ = {};
    double sensed_m_s_ = 0;
    uint64_t next_report_us_ = report_period_us;

    airpath::Motion motion() const {
        return {hagl(), to_airpath(velocity_ef), to_airpath(gyro),
                {to_airpath(dcm.a), to_airpath(dcm.b), to_airpath(dcm.c)}};
    }

    void sense() {
        const size_t table = constrain_int16(airpath_parameters.cp_table, 0, 3);
        pitot_ = airframe_.pitot({table, airpath_parameters.rotor_term != 0});
        const bool covered = time_now_us < airframe_.model.pitot.covered_s * 1000000;
        sensed_m_s_ = covered ? 0 : pitot_.after_m_s;
        airspeed_pitot = sensed_m_s_ * (airpath::kSitlTakesTrueAirspeed ? eas2tas : 1);
        // At zero volts SITL would fall back on a full battery of its own.
        battery_voltage = airpath::at_least(airframe_.propulsion.bus_v, 0.001);
        battery_current = airframe_.propulsion.current_a;
    }

    void report(const sitl_input &input) {
        if (linked_) {
            link_.note_frame(input.servos, motion());
        }
        if (time_now_us < next_report_us_) {
            return;
        }
        next_report_us_ += report_period_us;
        log_pitot();
        Vector3f euler_rad;
        dcm.to_euler(&euler_rad.x, &euler_rad.y, &euler_rad.z);
        if (linked_ && !link_.exchange(to_airpath(get_position_relhome()), to_airpath(euler_rad),
                                       on_ground(), motion(), airframe_, pitot_, sensed_m_s_,
                                       input.servos)) {
            stop("Airpath is not listening; to fly without it, use --model airpath:FILE");
        }
    }

    void log_pitot() const {
#if HAL_LOGGING_ENABLED
        // @LoggerMessage: SACP
        // @Description: Airpath's simulated airspeed sensor error
        // @Field: TimeUS: Time since system startup
        // @Field: Alpha: True angle of attack, in degrees
        // @Field: Cp: Pressure coefficient at the static ports
        // @Field: Before: Equivalent airspeed that an ideal tube would read
        // @Field: After: The same with Cp and the rotor term
        // @Field: Rot: The lift rotors' addition to Cp
        // @Field: Td: Mean thrust per lift rotor, in newtons
        AP::logger().WriteStreaming("SACP", "TimeUS,Alpha,Cp,Before,After,Rot,Td", "Qffffff",
                                    time_now_us, pitot_.alpha_rad / airpath::kDegreeRad, pitot_.cp,
                                    pitot_.before_m_s, pitot_.after_m_s, pitot_.rotor_term,
                                    airframe_.propulsion.disc_thrust_n);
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
    airpath::Model model;
    const std::string fault = airpath::load_model(name.substr(colon + 1), model);
    if (!fault.empty()) {
        stop(fault);
    }
    return NEW_NOTHROW AirpathPlane(model, name.substr(0, colon) == "airpath-link");
}

}  // namespace SITL

#endif  // AIRPATH_PLUGIN_ENABLED
