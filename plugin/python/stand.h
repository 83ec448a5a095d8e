// One drive by itself, settled, as in a wind tunnel.
#pragma once

#include "../airpath/drives.h"
#include "object.h"

namespace airpath {

class StandObject : public Object {
public:
    explicit StandObject(const Reader &top) : drive_(read_drive(top, top)) {
        Call &run = offer("run", [this] {
            flow_.ground_per_m = 1 / height_m_;
            out_ = drive_->output(duty_, bus_v_, flow_);
            drag_n_ = out_.edge_drag_n_s_m * flow_.edgewise_m_s.x;
        });
        run.in.add("duty", duty_).add("bus_v", bus_v_).add("axial_m_s", flow_.axial_m_s);
        run.in.add("edgewise_m_s", flow_.edgewise_m_s.x).add("density_ratio", flow_.density_ratio);
        run.in.add("height_m", height_m_);
        run.out.add("thrust_n", out_.thrust_n).add("drag_n", drag_n_).add("rev_s", out_.rev_s);
        run.out.add("torque_n_m", out_.torque_n_m).add("current_a", out_.current_a);
    }

private:
    SharedDrive drive_;
    Flow flow_{0, Vec3(), 1};
    DriveOutput out_;
    double duty_ = 0, bus_v_ = 0, height_m_ = kHuge, drag_n_ = 0;
};

}  // namespace airpath
