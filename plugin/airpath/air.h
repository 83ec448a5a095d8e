// The air that one flight meets: every model of a `[wind]` table, added up step by step.
#pragma once

#include "terrain.h"
#include "turbulence.h"

namespace airpath {

struct AirSample {
    Vec3 mean_ned_m_s;
    Vec3 gust_ned_m_s;  // What the airframe feels at the CG.
    std::vector<Vec3> point_gusts_m_s;  // In body axes, each minus the CG's.
    Loads outside;
    Vec3 pitot_gust_ned_m_s, alpha_gust_ned_m_s, gps_error_ned_m_s;

    Vec3 wind_ned_m_s() const { return mean_ned_m_s + gust_ned_m_s; }
};

// The same wind, seed and path give the same bits. The points never change the CG's gust.
class Air {
public:
    MeanWind mean;
    AirSample sample;
    // Set by whoever follows the flight, for gusts that wait for one.
    std::string phase = "ground";

    Air(const Reader &keys, const std::vector<Vec3> &points_m) : points_m_(points_m) {
        sample.point_gusts_m_s.resize(points_m.size());
        change(keys);
    }

    // Takes up another wind. The mean changes at once; turbulence and gusts carry on.
    void change(const Reader &keys) {
        mean = MeanWind(keys);
        carry_on(gusts_, keys.parts<Gust>("gusts", 100));
        carry_on(measured_, keys.parts<MeasuredGusts>("measured_gusts", 1));
        change_turbulence(keys);
        sensor_gains_ = keys.has("gust_sensors") ? keys["gust_sensors"].vec3() : Vec3();
        if (keys.has("gust_load")) {
            force_gains_ = keys["gust_load"]["force_n_per_m_s"].vec3();
            Vec3 *row = moment_gains_;
            for (const Reader &gains : keys["gust_load"]["moment_n_m_per_m_s"].items(3, 3)) {
                *row++ = gains.vec3();
            }
        }
    }

    // The air at `time_s`, `dt_s` after the last step. A `terrain` under `ned_m` lifts the wind.
    void step(double time_s, double dt_s, double height_agl_m, const Vec3 &velocity_ned_m_s,
              const Attitude &attitude, const Terrain *terrain = nullptr, const Vec3 &ned_m = {}) {
        sample.mean_ned_m_s = mean.ned_m_s(height_agl_m, time_s);
        if (terrain) {
            sample.mean_ned_m_s.z -=
                terrain->updraught_m_s(ned_m, height_agl_m, sample.mean_ned_m_s);
        }
        // The first step is the field's origin and the rest are trapezoids, at any frame rate.
        const Vec3 air_m_s = velocity_ned_m_s - sample.mean_ned_m_s;
        const double speed_m_s = norm(air_m_s), moved_s = moving_ ? dt_s : 0;
        const Passage now = {time_s,   dt_s,    height_agl_m, velocity_ned_m_s,
                             attitude, moved_s, (speed_m_s + last_m_s_) / 2 * moved_s};
        started_ = true;
        moving_ |= turbulence_ || !gusts_.empty() || !measured_.empty();
        last_m_s_ = speed_m_s;

        Vec3 by_way[3];
        if (turbulence_) {
            const Vec3 gust = turbulence_->step(now, air_m_s, sample.point_gusts_m_s);
            by_way[turbulence_->way_in()] += gust;
        }
        for (MeasuredGusts &record : measured_) {
            by_way[record.way_in] += record.step(now);
        }
        for (Gust &gust : gusts_) {
            by_way[gust.way_in] += gust.step(now, phase);
        }
        share_out(by_way[kIntoAir], attitude.to_body(by_way[kAsLoad]), by_way[kIntoSensors]);
    }

private:
    std::vector<Vec3> points_m_;
    std::unique_ptr<Turbulence> turbulence_;
    std::vector<Gust> gusts_;
    std::vector<MeasuredGusts> measured_;
    Vec3 force_gains_, moment_gains_[3];
    Vec3 sensor_gains_;  // Of the pitot, the angle of attack and the GPS.
    bool started_ = false, moving_ = false;
    double last_m_s_ = 0;

    void share_out(const Vec3 &felt, const Vec3 &loading, const Vec3 &sensed) {
        sample.gust_ned_m_s = felt;
        sample.outside = {each_times(force_gains_, loading),
                          {dot(moment_gains_[0], loading), dot(moment_gains_[1], loading),
                           dot(moment_gains_[2], loading)}};
        sample.pitot_gust_ned_m_s = sensed * sensor_gains_.x;
        sample.alpha_gust_ned_m_s = sensed * sensor_gains_.y;
        sample.gps_error_ned_m_s = sensed * sensor_gains_.z;
    }

    template <typename Source>
    static void carry_on(std::vector<Source> &under_way, std::vector<Source> wanted) {
        for (Source &source : wanted) {
            const auto same = std::find_if(under_way.begin(), under_way.end(),
                                           [&](const Source &old) { return old.id == source.id; });
            if (same != under_way.end()) {
                source = std::move(*same);
                under_way.erase(same);
            }
        }
        under_way = std::move(wanted);
    }

    void change_turbulence(const Reader &keys) {
        if (!started_) {
            turbulence_.reset();
        }
        if (!keys.has("turbulence")) {
            return turbulence_ ? turbulence_->silence() : void();
        }
        const TurbulenceModel wanted(keys["turbulence"]);
        if (!turbulence_) {
            TurbulenceModel first = wanted;
            first.scale = started_ ? 0 : wanted.scale;
            turbulence_.reset(new Turbulence(first, points_m_));
        }
        if (started_) {
            turbulence_->change(wanted);
        }
    }
};

}  // namespace airpath
