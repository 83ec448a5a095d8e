// Runs the core as ArduPilot compiles it, with no ArduPilot:
// `harness MODEL_FILE JOB`. Each line of numbers on
// standard input gives one line on standard output.
#include <fenv.h>

#include <iostream>
#include <map>

#include "airpath/link.h"
#include "airpath/load.h"
#include "airpath/rigid_body.h"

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
    State &state = airframe.state;
    state.density_ratio = number() / kSeaLevelDensityKgM3;
    state.air_m_s = vector();
    state.rates_rad_s = vector();
    airframe.inputs.surfaces_rad = numbers(airframe.model.surfaces.size());
    put(sum_wing(airframe.model, state, airframe.inputs));
}

void pusher(Airframe &airframe) {
    const Vec3 in = vector();
    const DriveOutput out = airframe.model.propulsors.back().drive->output(1, in.x, {in.y, {}, in.z});
    put(out.thrust_n);
    put(out.current_a);
}

void battery(Airframe &airframe) { put(airframe.model.batteries[0].resting_v.at(number())); }

// Ticks of 25 frames at one PWM. With a port, each ends in an exchange, as in SITL.
void fly(Airframe &airframe) {
    static Link link;
    const double port = number(), ticks = number();
    const std::vector<double> pulses = numbers(kChannels);
    const std::vector<uint16_t> pwm(pulses.begin(), pulses.end());
    if (airframe.time_ns == 0) {
        airframe.sense(Motion(), 1, 0);
        link.open(port);
    }
    for (int tick = 0; tick < ticks; tick++) {
        for (int frame = 0; frame < 25; frame++) {
            fly_frame(airframe, pwm.data(), 1, kSecondNs / 625);
        }
        std::cerr << (port > 0 ? link.exchange(airframe) : "");
    }
    for (const double value : Channels(airframe, false).values) {
        put(value);
    }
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
    std::unique_ptr<Airframe> airframe;
    const std::string fault = read_json_file(arguments[1], [&](const Reader &file) {
        airframe.reset(new Airframe(read_model(file), file));
    });
    if (!fault.empty()) {
        std::cerr << fault;
        return 2;
    }
    const std::map<std::string, void (*)(Airframe &)> jobs = {
        {"wing", wing}, {"pusher", pusher}, {"battery", battery}, {"fly", fly}, {"bits", bits}};
    while (std::cin >> std::ws && !std::cin.eof()) {
        jobs.at(arguments[2])(*airframe);
        std::puts("");
    }
}
