// Reads the file that `airpath export sitl --patched` writes.
#pragma once

#include <cerrno>

#include "edits.h"

namespace airpath {

constexpr size_t kFileFormat = 1;

inline Lateral read_lateral(const Reader &top, const std::string &prefix) {
    const auto term = [&](const char *name) { return top[(prefix + name).c_str()].number(); };
    return {term("_b"), term("_p"), term("_r")};
}

inline Wing read_wing(const Reader &top) {
    Wing wing = {};
    wing.area_m2 = top["s"].positive();
    wing.span_m = top["b"].positive();
    wing.chord_m = top["c"].positive();
    wing.planar_lift = top.has("planar_lift") && top["planar_lift"].flag();
    wing.lift_q = top["c_lift_q"].number();
    wing.pitch_q = top["c_m_q"].number();
    wing.side = read_lateral(top, "c_y");
    wing.roll = read_lateral(top, "c_l");
    wing.yaw = read_lateral(top, "c_n");
    wing.pod_cda_m2 = top["pod_cda_m2"].non_negative();
    wing.keel_cda_m2 = top["keel_cda_m2"].non_negative();
    wing.keel_position_m = top["keel_position_m"].vec3();
    wing.halves_feel_roll = top["halves_feel_roll"].flag();
    wing.control_power = top["control_power"].table();
    WingHalf *half = wing.halves;
    for (const Reader &keys : top["wing_halves"].items(2, 2)) {
        *half++ = {keys["y_m"].number(), keys["lift"].table(), keys["drag"].table(),
                   keys["pitch"].table()};
    }
    return wing;
}

inline size_t read_slot(const Reader &keys) { return keys["channel"].whole(1, kChannels) - 1; }

inline Surface read_surface(const Reader &keys) {
    const ControlEffect effect = {keys["lift"].number(), keys["pitch"].number(),
                                  keys["side"].number(), keys["roll"].number(),
                                  keys["yaw"].number()};
    return {read_slot(keys), keys["rad_per_us"].number(), effect, keys["mix"].vec3()};
}

inline Motor read_motor(const Reader &keys) {
    const Motor motor = {read_slot(keys), keys["stopped_us"].positive(), keys["full_us"].positive(),
                         keys["position_m"].vec3()};
    if (std::fabs(motor.full_us - motor.stopped_us) < 1) {
        keys["full_us"].fail("must differ from stopped_us");
    }
    return motor;
}

inline Lift read_lift(const Reader &keys) {
    Lift lift = {};
    for (const Reader &rotor : keys["rotors"].items(1, kChannels)) {
        lift.rotors.push_back({read_motor(rotor), rotor["axis"].vec3(), rotor["clockwise"].flag()});
    }
    lift.thrust_n = keys["thrust_n"].table();
    lift.motor_current_a = keys["motor_current_a"].table();
    lift.disc_area_m2 = keys["disc_area_m2"].positive();
    lift.torque_arm_m = keys["torque_arm_m"].number();
    lift.zero_thrust_inflow = keys["zero_thrust_inflow"].positive();
    lift.edgewise_drag = keys["edgewise_drag"].non_negative();
    lift.lag_s = keys["lag_s"].non_negative();
    return lift;
}

inline Pusher read_pusher(const Reader &top) {
    const Reader keys = top["pusher"];
    Pusher pusher = {};
    for (const Reader &motor : keys["motors"].items(1, kChannels)) {
        pusher.motors.push_back(read_motor(motor));
    }
    pusher.thrust_n = keys["thrust_n"].grid();
    pusher.motor_current_a = keys["motor_current_a"].grid();
    pusher.idle_voltage_v = keys["idle_voltage_v"].non_negative();
    pusher.idle_current_a = keys["idle_current_a"].non_negative();
    pusher.current_density_exponent = keys["current_density_exponent"].number(0, 2);
    pusher.lag_s = keys["lag_s"].non_negative();
    pusher.folding = top.has("pusher_folded_cda");
    pusher.folded_cda_m2 = pusher.folding ? top["pusher_folded_cda"].non_negative() : 0;
    return pusher;
}

inline Battery read_battery(const Reader &top) {
    // Each is resting voltage over that of a full pack, against charge.
    std::vector<Table> curves;
    for (const Reader &curve : top["battery_curves"].items(1)) {
        curves.push_back(curve.table());
    }
    const size_t chosen = top.has("battCurve") ? top["battCurve"].whole(0, curves.size() - 1) : 0;
    Table resting_v = curves[chosen];
    const double full_v = top["maxVoltage"].positive();
    for (double &volts : resting_v.y) {
        volts *= full_v;
    }
    return {resting_v, top["battCapacityAh"].positive(), top["refBatRes"].non_negative(),
            top["charge"].number(0, 1)};
}

inline Pitot read_pitot_model(const Reader &keys) {
    Pitot pitot = {};
    for (const Reader &table : keys["cp"].items(4, 4)) {
        pitot.cp.push_back(table.table());
    }
    pitot.choice = {keys["kind"].whole(0, 3), keys["rotor_term"].flag()};
    pitot.rotor_a = keys["rotor_a"].number();
    pitot.rotor_b = keys["rotor_b"].non_negative();
    pitot.covered_s = keys["covered_s"].non_negative();
    return pitot;
}

// It is text, because a JSON number cannot hold 64 bits.
inline uint64_t read_seed(const Reader &seed) {
    const std::string &digits = seed.text();
    errno = 0;
    const uint64_t value = std::strtoull(digits.c_str(), nullptr, 10);
    if (errno || digits.empty() || digits.find_first_not_of("0123456789") != std::string::npos) {
        seed.fail("must be a whole number below 2^64, in quotes");
    }
    return value;
}

inline Turbulence read_turbulence(const Reader &keys) {
    constexpr double max_m_s = 150, min_length_m = 0.1L;
    Turbulence turbulence = {};
    turbulence.seed = read_seed(keys["seed"]);
    turbulence.scale = keys["scale"].number(0, 100);
    turbulence.wind_20ft_m_s = keys["wind_20ft_m_s"].number(0, max_m_s);
    turbulence.sigma_aloft_m_s = keys["sigma_aloft_m_s"].number(0, max_m_s);
    turbulence.min_speed_m_s = keys["min_speed_m_s"].number(0, max_m_s);
    turbulence.own_sigma = keys.has("sigma_m_s");
    turbulence.own_length = keys.has("length_m");
    turbulence.sigma_m_s = turbulence.own_sigma ? keys["sigma_m_s"].vec3(0) : Vec3();
    turbulence.length_m = turbulence.own_length ? keys["length_m"].vec3(min_length_m) : Vec3();
    return turbulence;
}

inline void read_mass(Model &model, const Reader &top) {
    model.mass_kg = top["mass"].positive();
    model.inertia_kg_m2 = top["moment_inertia"].vec3(kTiny);
    model.ixz_kg_m2 = top["ixz_kg_m2"].number();
    if (square(model.ixz_kg_m2) >= model.inertia_kg_m2.x * model.inertia_kg_m2.z) {
        top["ixz_kg_m2"].fail("is too large for moment_inertia");
    }
}

inline Model read_model(const Reader &top) {
    Model model = {};
    if (!top.has("format")) {
        top.fail("is not for the plugin: write one with `airpath export sitl --patched`");
    } else if (top["format"].whole(0, 1000) != kFileFormat) {
        top["format"].fail("is not this plugin's: run `airpath patch` again and rebuild");
    }
    read_mass(model, top);
    model.parked_height_m = top["parked_height_m"].number();
    model.wing = read_wing(top);
    for (const Reader &surface : top["surfaces"].items(0, kChannels)) {
        model.surfaces.push_back(read_surface(surface));
    }
    apply_wing_edits(model.wing, top, top["as_exported"]);
    apply_control_edits(model.surfaces, top, top["as_exported"]);
    const Reader servo = top["servo"];
    model.servo = {servo["travel_rad"].positive(), servo["neutral_us"].positive(),
                   servo["rate_rad_s"].positive(), servo["lag_s"].non_negative()};
    model.pusher = read_pusher(top);
    model.battery = read_battery(top);
    model.pitot = read_pitot_model(top["pitot"]);
    if (top.has("lift")) {
        model.lift = read_lift(top["lift"]);
    }
    if (top.has("launch")) {
        model.launch = {top["launch"]["speed_m_s"].positive(), top["launch"]["pitch_rad"].number()};
    }
    if (top.has("wind_roughness_m")) {
        model.wind.roughness_m = top["wind_roughness_m"].number(kTiny, 0.9L);
    }
    if (top.has("turbulence")) {
        model.wind.turbulence = read_turbulence(top["turbulence"]);
    }
    top.refuse_unread_keys();
    return model;
}

// Returns an empty string, or the file, line and cause of the first fault.
inline std::string load_model(const std::string &path, Model &model) {
    constexpr size_t max_bytes = 16 << 20;
    FILE *file = std::fopen(path.c_str(), "rb");
    if (!file) {
        return path + ": " + std::strerror(errno);
    }
    std::string text;
    char block[65536];
    while (text.size() <= max_bytes && !std::feof(file) && !std::ferror(file)) {
        text.append(block, std::fread(block, 1, sizeof(block), file));
    }
    std::fclose(file);
    if (text.size() > max_bytes) {
        return path + ": larger than the limit of 16 MB";
    }
    Reading reading;
    const Json root = JsonParser::parse(text, reading.error);
    if (reading.error.empty()) {
        model = read_model(Reader(root, reading));
    }
    return reading.error.empty() ? "" : path + ", " + reading.error;
}

}  // namespace airpath
