// The ground without an aircraft, for `airpath.terrain`.
#pragma once

#include "../airpath/ground.h"
#include "object.h"

namespace airpath {

class GroundObject : public Object {
public:
    explicit GroundObject(const Reader &top) : ground_(top) {
        Call &under = offer("under", [this] {
            height_m_ = 0 - ground_.under(at_m_).down_m;
            known_ = ground_.is_known(at_m_);
        });
        under.in.add("north_m", at_m_.x).add("east_m", at_m_.y);
        under.out.add("height_m", height_m_).add("known", known_);

        Call &ray =
            offer("ray", [this] { distance_m_ = ground_.distance_m(from_m_, unit_, most_m_); });
        ray.in.add("from_ned_m", from_m_).add("unit_ned", unit_).add("most_m", most_m_);
        ray.out.add("distance_m", distance_m_);
    }

private:
    const Ground ground_;
    Vec3 at_m_, from_m_, unit_;
    double height_m_ = 0, known_ = 0, most_m_ = 0, distance_m_ = 0;
};

}  // namespace airpath
