// The wind without an aircraft, for `airpath.wind`.
#pragma once

#include "../airpath/air.h"
#include "object.h"

namespace airpath {

class AirObject : public Object {
public:
    explicit AirObject(const Reader &top) : air_(top["wind"], points_m(top)) {
        AirSample &sample = air_.sample;
        Call &step = offer("step", [this] {
            air_.step(time_s_, dt_s_, height_agl_m_, velocity_m_s_, attitude_);
        });
        step.in.add("time_s", time_s_).add("dt_s", dt_s_).add("height_agl_m", height_agl_m_);
        step.in.add("velocity_ned_m_s", velocity_m_s_).add("north", attitude_.north);
        step.in.add("east", attitude_.east).add("down", attitude_.down);
        step.out.add("mean_ned_m_s", sample.mean_ned_m_s).add("gust_ned_m_s", sample.gust_ned_m_s);
        step.out.add("point_gusts_body_m_s", sample.point_gusts_m_s);
        step.out.add("force_body_n", sample.outside.force_n);
        step.out.add("moment_body_n_m", sample.outside.moment_n_m);
        step.out.add("pitot_gust_ned_m_s", sample.pitot_gust_ned_m_s);
        step.out.add("alpha_gust_ned_m_s", sample.alpha_gust_ned_m_s);
        step.out.add("gps_error_ned_m_s", sample.gps_error_ned_m_s);
    }

    void obey(const Reader &top) override {
        if (top.has("wind")) {
            air_.change(top["wind"]);
        } else {
            air_.phase = top["phase"].text();
        }
    }

private:
    Air air_;
    double time_s_ = 0, dt_s_ = 0, height_agl_m_ = 0;
    Vec3 velocity_m_s_;
    Attitude attitude_;

    static std::vector<Vec3> points_m(const Reader &top) {
        std::vector<Vec3> points;
        for (const Reader &point : top["points_m"].items(0)) {
            points.push_back(point.vec3());
        }
        return points;
    }
};

class MeanWindObject : public Object {
public:
    explicit MeanWindObject(const Reader &top) : wind_(top) {
        Call &at = offer("at", [this] {
            shear_ = wind_.shear(height_agl_m_);
            ned_m_s_ = wind_.ned_m_s(height_agl_m_, time_s_);
        });
        at.in.add("height_agl_m", height_agl_m_).add("time_s", time_s_);
        at.out.add("shear", shear_).add("ned_m_s", ned_m_s_);
    }

private:
    MeanWind wind_;
    double height_agl_m_ = 0, time_s_ = 0, shear_ = 0;
    Vec3 ned_m_s_;
};

class TurbulenceObject : public Object {
public:
    explicit TurbulenceObject(const Reader &top) : model_(top) {
        Call &at = offer("at", [this] { scales_ = model_.at(height_agl_m_); });
        at.in.add("height_agl_m", height_agl_m_);
        at.out.add("sigma_m_s", scales_.sigma_m_s).add("length_m", scales_.length_m);
    }

private:
    TurbulenceModel model_;
    double height_agl_m_ = 0;
    Scales scales_;
};

class GustShapeObject : public Object {
public:
    explicit GustShapeObject(const Reader &top) : shape_(top) {
        Call &at = offer("at", [this] { strength_ = shape_.strength(elapsed_s_, flown_m_); });
        at.in.add("elapsed_s", elapsed_s_).add("flown_m", flown_m_);
        at.out.add("strength", strength_);
    }

private:
    GustShape shape_;
    double elapsed_s_ = 0, flown_m_ = 0, strength_ = 0;
};

}  // namespace airpath
