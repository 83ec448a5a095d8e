// Runs the plugin's physics with no ArduPilot: `harness MODEL_FILE JOB`. Each line of numbers on
// standard input gives one line on standard output.
#include <fenv.h>

#include <iostream>
#include <map>

#include "airpath/link.h"
#include "airpath/load.h"

using namespace airpath;

namespace {

double number() {
    double value = 0;
    std::cin >> value;
    return value;
}

Vec3 vector() { return {number(), number(), number()}; }

std::vector<double> numbers(size_t count) {
    std::vector<double> values(count);
    std::generate(values.begin(), values.end(), number);
    return values;
}

void put(double value) { std::printf("%.17g ", value); }

void put(const Vec3 &v) { std::printf("%.17g %.17g %.17g ", v.x, v.y, v.z); }

void put(const Loads &loads) {
    put(loads.force_n);
    put(loads.moment_n_m);
}

void wing(Airframe &airframe) {
    const Model &model = airframe.model;
    const double density = number();
    const Vec3 air = vector(), rates = vector();
    const ControlEffect controls = control_effect(model.surfaces, numbers(model.surfaces.size()));
    put(aero_loads(model.wing, density, air, rates, controls));
}

void rotors(Airframe &airframe) {
    const Lift &lift = airframe.model.lift;
    const double bus_v = number(), density_ratio = number();
    const Vec3 air = vector(), rates = vector();
    Loads loads;
    double current_a = 0, thrust_n = 0;
    for (const Rotor &rotor : lift.rotors) {
        const auto out = add_rotor(loads, lift, rotor, number(), bus_v, density_ratio, air, rates);
        current_a += out.current_a;
        thrust_n += out.thrust_n;
    }
    put(loads);
    put(current_a);
    put(thrust_n);
}

void pusher(Airframe &airframe) {
    const Vec3 in = vector();
    const MotorOutput out = pusher_output(airframe.model.pusher, in.x, in.y, in.z);
    put(out.thrust_n);
    put(out.current_a);
}

void pitot(Airframe &airframe) {
    const PitotChoice choice = {size_t(number()), number() > 0};
    const Vec3 air = vector();
    const double density_ratio = number(), thrust_n = number();
    const PitotReading out = read_pitot(airframe.model, choice, air, density_ratio, thrust_n);
    for (const double value : {out.cp, out.rotor_term, out.before_m_s, out.after_m_s}) {
        put(value);
    }
}

void battery(Airframe &airframe) { put(airframe.model.battery.resting_v.at(number())); }

void spin(Airframe &airframe) {
    const Vec3 moment = vector(), rates = vector();
    put(angular_acceleration(airframe.model, moment, rates));
}

void air(Airframe &airframe) {
    const double dt_s = number(), height_m = number();
    const Vec3 velocity = vector(), wind = vector();
    airframe.air.step(dt_s, height_m, velocity, wind);
    put(airframe.air.mean_ned_m_s);
    put(airframe.air.gust_ned_m_s);
}

// A level aircraft that points north, in still air.
void frame(Airframe &airframe) {
    const double dt_s = number(), density = number();
    const Motion motion = {0, vector(), vector(), {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    const std::vector<double> pulses = numbers(kChannels);
    const std::vector<uint16_t> pwm(pulses.begin(), pulses.end());
    put(airframe.step(pwm.data(), dt_s, motion, {density, Vec3()}));
    const Propulsion &power = airframe.propulsion;
    put({power.bus_v, power.current_a, power.charge});
}

void bits(Airframe &) {
    uint64_t seed = 0;
    std::cin >> seed;
    for (Random random : {Random(seed), Random(stream_seed(seed, "turbulence.u"))}) {
        for (int i = 0; i < 100; i++) {
            std::printf("%llu ", static_cast<unsigned long long>(random.bits()));
        }
    }
}

}  // namespace

int main(int, char **arguments) {
#ifdef __GLIBC__
    feenableexcept(FE_OVERFLOW | FE_DIVBYZERO | FE_INVALID);  // As SITL does.
#endif
    Model model;
    const std::string fault = load_model(arguments[1], model);
    if (!fault.empty()) {
        std::cerr << fault;
        return 2;
    }
    const std::map<std::string, void (*)(Airframe &)> jobs = {
        {"wing", wing}, {"rotors", rotors}, {"pusher", pusher}, {"pitot", pitot},
        {"battery", battery}, {"spin", spin}, {"air", air}, {"frame", frame}, {"bits", bits}};
    Airframe airframe(model);
    while (std::cin >> std::ws && !std::cin.eof()) {
        jobs.at(arguments[2])(airframe);
        std::puts("");
    }
}
