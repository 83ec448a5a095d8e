// One frame: PWM and motion in, loads and sensors out. The caller integrates the rigid body.
#pragma once

#include "air.h"
#include "delay.h"
#include "failures.h"
#include "forces.h"
#include "rangefinder.h"
#include "vibration.h"

namespace airpath {

// Wind, the pitot, rangefinders and the crash test change slowly, so they step at 125 Hz.
constexpr int64_t kSecondNs = 1000000000, kSlowStepNs = kSecondNs / 125;

class Airframe {
public:
    const Model model;
    Air air;
    Gear gear;
    Failures failures;
    std::vector<BatteryState> batteries;
    std::vector<Rangefinder> rangefinders;
    PitotChoice pitot_choice;
    double pitot_covered_s;

    int64_t time_ns = 0;
    uint16_t pwm[kChannels] = {};
    Motion motion;
    State state;
    Inputs inputs;
    std::vector<double> throttles;  // As each ESC has followed its command, powered or not.
    Propulsion propulsion;
    PitotReading pitot = {};
    double airspeed_m_s = 0;  // Equivalent, as the autopilot's sensor gets it.
    Fingerprint fingerprint;  // Of every frame's outputs and state so far.

    Airframe(const Model &loaded, const Reader &wind)
        : model(loaded),
          air(wind, model.gust_points_m()),
          gear(model.contacts, model.mass_kg, model.inertia_kg_m2, model.wing.span_m / 2,
               Attitude::from_euler({0, model.parked_pitch_rad, 0}).down),
          failures(model),
          rangefinders(wind.parts<Rangefinder>("rangefinders", kMostRangefinders)),
          pitot_choice(model.pitot.choice),
          pitot_covered_s(model.pitot.covered_s),
          state(model),
          inputs(model),
          throttles(model.propulsors.size()),
          propulsion(model),
          delay_(wind),
          vibration_(model, wind) {
        for (size_t i = 0; i < model.batteries.size(); i++) {
            batteries.emplace_back(model.batteries[i], model.charge);
            inputs.bus_v[i] = batteries[i].resting_v();
        }
    }
    Airframe(const Airframe &) = delete;

    double time_s() const { return double(time_ns) / kSecondNs; }
    double mass_kg() const { return model.mass_kg - failures.dropped_kg; }
    Vec3 datum_m() const { return {failures.cg_aft_m, 0, 0}; }

    // What the autopilot's IMU sees.
    Vec3 gyro_rad_s() const { return motion.rates_rad_s + vibration_.gyro_rad_s; }
    Vec3 accel_m_s2() const { return motion.accel_m_s2 + vibration_.accel_m_s2; }

    // What the autopilot's first battery monitor sees.
    double voltage_v() const { return batteries.empty() ? 0 : inputs.bus_v[0]; }
    double current_a() const { return batteries.empty() ? 0 : propulsion.battery_currents_a[0]; }

    // Moves the servos and motors, and drains the batteries.
    void drive(Pulses pulses, int64_t dt_ns) {
        const double dt_s = double(dt_ns) / kSecondNs;
        std::copy(pulses, pulses + kChannels, pwm);
        delay_.send(pwm, dt_s);
        move_surfaces(dt_s);
        move_tilts(dt_s);
        move_throttles(dt_s);
        sum_propulsion(model, state, inputs, propulsion, dt_s);
        vibration_.step(propulsion.revs_s, failures.imbalances, dt_s);
        drain(dt_s);
    }

    // All but gravity and the wing, about the parts' origin, for a frame of `dt_s` that starts
    // `lead_s` from now.
    Loads loads(double dt_s, double lead_s) {
        Loads sum = propulsion.loads;
        sum += air.sample.outside;
        sum += gear.loads(model.ground, motion, datum_m(), dt_s, lead_s);
        const auto most = std::max_element(throttles.begin(), throttles.end());
        const double signal = model.launch.signals.empty() ? 0 : model.launch.signals[0].asked(pwm);
        sum += throw_.loads(model.launch, mass_kg(), model.inertia_kg_m2, motion,
                            most == throttles.end() ? signal : *most);
        return sum;
    }

    // Takes the motion `dt_ns` on. With a step of zero, it puts the aircraft there.
    void sense(const Motion &now, double density_ratio, int64_t dt_ns) {
        motion = now;
        time_ns += dt_ns;
        state.density_ratio = density_ratio;
        state.rates_rad_s = now.rates_rad_s;
        const bool slow = dt_ns == 0 || time_ns - slow_step_ns_ >= kSlowStepNs;
        if (slow) {
            state.height_agl_m = model.ground.height_agl_m(now.position_ned_m);
            state.down = now.attitude.down;
            air.step(time_s(), double(time_ns - slow_step_ns_) / kSecondNs, state.height_agl_m,
                     now.velocity_ned_m_s, now.attitude, model.ground.terrain.get(),
                     now.position_ned_m);
            slow_step_ns_ = time_ns;
            state.gusts_m_s = air.sample.point_gusts_m_s;
            gear.watch(model.ground, now, datum_m(), model.crash);
            for (Rangefinder &rangefinder : rangefinders) {
                rangefinder.read(model.ground, now);
            }
        }
        state.air_m_s = now.attitude.to_body(now.velocity_ned_m_s - air.sample.wind_ned_m_s());
        if (slow) {
            read_airspeed();
        }
        const double readings[] = {airspeed_m_s, voltage_v(), current_a()};
        fingerprint.add(pwm, sizeof(pwm));
        fingerprint.add(&motion, sizeof(motion));
        fingerprint.add(readings, sizeof(readings));
    }

    // The air velocity in body axes, with a gust that only one sensor feels.
    Vec3 sensed_air_m_s(const Vec3 &gust_ned_m_s) const {
        return state.air_m_s - motion.attitude.to_body(gust_ned_m_s);
    }

    // Acts on a list of commands, each with one key.
    void obey(const Reader &top) {
        for (const Reader &command : top["commands"].items(0)) {
            if (command.has("wind")) {
                air.change(command["wind"]);
            } else if (command.has("phase")) {
                air.phase = command["phase"].text();
            } else if (command.has("pitot")) {
                pitot_choice = read_pitot_choice(command["pitot"]);
            } else if (command.has("pitot_covered_s")) {
                pitot_covered_s = command["pitot_covered_s"].non_negative();
            } else {
                failures.add(command["failure"], inputs, batteries, airspeed_m_s);
            }
        }
    }

private:
    CommandDelay delay_;
    Vibration vibration_;
    Throw throw_;
    int64_t slow_step_ns_ = 0;

    void move_surfaces(double dt_s) {
        for (size_t i = 0; i < model.surfaces.size(); i++) {
            const Surface &surface = model.surfaces[i];
            double &angle_rad = inputs.surfaces_rad[i];
            const double asked_rad = surface.servo.asked_rad(delay_.servos, angle_rad);
            const double target_rad =
                failures.servos[i].target_rad(asked_rad, surface, state.air_m_s);
            angle_rad = surface.servo.moved(angle_rad, target_rad, dt_s);
        }
    }

    void move_tilts(double dt_s) {
        for (size_t i = 0; i < model.tilts.size(); i++) {
            const Tilt &tilt = model.tilts[i];
            const ServoFailure &failure = failures.tilts[i];
            double &angle_rad = inputs.tilts_rad[i];
            const double target_rad =
                failure.kind ? failure.stuck_rad : tilt.asked_rad(delay_.servos, angle_rad);
            angle_rad = follow(angle_rad, target_rad, tilt.rate_rad_s, tilt.lag_s, dt_s);
        }
    }

    void move_throttles(double dt_s) {
        constexpr double stopped = 1e-4L;
        for (size_t i = 0; i < model.propulsors.size(); i++) {
            const Propulsor &part = model.propulsors[i];
            const double asked = part.throttle.asked(part.lifts ? delay_.rotors : delay_.servos);
            double &duty = throttles[i];
            const bool turning = asked > 0 || duty > stopped;
            duty = turning ? duty + (asked - duty) * lag_gain(part.drive->lag_s, dt_s) : 0;
            inputs.duties[i] = failures.unpowered[i] ? 0 : duty;
        }
    }

    void drain(double dt_s) {
        // The ESCs' capacitors. The lag also breaks the loop from current to voltage and back.
        constexpr double bus_lag_s = 0.02L;
        for (size_t i = 0; i < batteries.size(); i++) {
            const double amps = propulsion.battery_currents_a[i];
            double &bus_v = inputs.bus_v[i];
            bus_v += (batteries[i].terminal_v(amps) - bus_v) * lag_gain(bus_lag_s, dt_s);
            bus_v = at_least(bus_v, 0);
            batteries[i].drain(amps, dt_s);
        }
    }

    void read_airspeed() {
        pitot = read_pitot(model, pitot_choice, sensed_air_m_s(air.sample.pitot_gust_ned_m_s),
                           state.density_ratio, propulsion);
        airspeed_m_s = failures.pitot_blocked ? failures.pitot_reading_m_s : pitot.after_m_s;
        if (time_s() < pitot_covered_s) {
            airspeed_m_s = 0;
        }
    }
};

}  // namespace airpath
