// Reads the model that `airpath.physics.keys` writes, in this release's format or an earlier one.
#pragma once

#include "edits.h"

namespace airpath {

constexpr size_t kFileFormat = 2;

inline size_t read_index(const Reader &index, size_t count) {
    if (count == 0) {
        index.fail("names a part, but the file has none of that kind");
    }
    return index.whole(0, count ? count - 1 : 0);
}

inline void read_tilts(Model &model, const Reader &list) {
    for (const Reader &keys : list.items(0, kChannels)) {
        for (const double rotor : keys["rotors"].numbers(1, kChannels, 0)) {
            if (rotor >= model.propulsors.size()) {
                return keys["rotors"].fail("names a part that the aircraft does not have");
            }
            model.propulsors[size_t(rotor)].tilts.push_back(model.tilts.size());
        }
        model.tilts.emplace_back(keys);
    }
}

inline void read_washes(Model &model, const Reader &list) {
    for (const Reader &keys : list.items(0, kChannels)) {
        Wash wash(keys, read_index(keys["propulsor"], model.propulsors.size()));
        for (const Reader &blown : keys["surfaces"].items(0, kChannels)) {
            wash.surfaces.emplace_back(blown, read_index(blown["surface"], model.surfaces.size()));
        }
        model.washes.push_back(wash);
    }
}

inline void read_parts(Model &model, const Reader &top) {
    model.surfaces = top.parts<Surface>("surfaces", kChannels);
    model.batteries = top.parts<Battery>("batteries", kMostParts);
    model.contacts = top.parts<Contact>("contacts", kMostParts);
    model.crash = {top["crash_sink_m_s"].positive(), top["crash_slide_m_s"].positive()};
    std::vector<SharedDrive> drives;
    for (const Reader &keys : top["drives"].items(0, kChannels)) {
        drives.push_back(read_drive(keys, top));
    }
    for (const Reader &keys : top["propulsors"].items(0, kChannels)) {
        const size_t drive = read_index(keys["drive"], drives.size());
        if (top.failed()) {
            return;
        }
        model.propulsors.emplace_back(keys, drives[drive], keys["lifts"].flag());
        model.propulsors.back().battery = read_index(keys["battery"], model.batteries.size());
    }
    if (top.has("tilts")) {
        read_tilts(model, top["tilts"]);
    }
    if (top.has("washes")) {
        read_washes(model, top["washes"]);
    }
    for (const Reader &keys : top["loads"].items(0, kMostParts)) {
        model.loads.emplace_back(keys, read_index(keys["battery"], model.batteries.size()));
    }
}

// Format 1 has fixed slots in place of lists, and no feet: it stood on ArduPilot's ground.
inline void read_format_1_parts(Model &model, const Reader &top) {
    model.surfaces = top.parts<Surface>("surfaces", kChannels, top["servo"]);
    model.batteries.resize(1);
    if (top.has("lift")) {
        const SharedDrive drive = std::make_shared<ThrustCurve>(top["lift"]);
        for (const Reader &rotor : top["lift"]["rotors"].items(1, kChannels)) {
            model.propulsors.emplace_back(rotor, drive, true);
        }
    }
    const SharedDrive drive = std::make_shared<ThrustGrid>(top["pusher"], top);
    for (const Reader &motor : top["pusher"]["motors"].items(1, kChannels)) {
        model.propulsors.emplace_back(motor, drive, false);
    }
    constexpr double sag_m = 0.008L, damping_ratio = 0.6L, friction = 0.6L;
    const double reach_m = model.wing.span_m / 6, share_kg = model.mass_kg / 4;
    const double stiffness_n_m = share_kg * kGravityMS2 / sag_m;
    const double damping_n_s_m = 2 * damping_ratio * std::sqrt(stiffness_n_m * share_kg);
    for (const double x_m : {-reach_m, reach_m}) {
        for (const double y_m : {-reach_m, reach_m}) {
            model.contacts.emplace_back(Vec3(x_m, y_m, model.ground.parked_height_m + sag_m),
                                        stiffness_n_m, damping_n_s_m, friction);
        }
    }
}

// After a fault in `top` the model must not be flown.
inline Model read_model(const Reader &top) {
    if (!top.has("format")) {
        top.fail("is not for the plugin: write one with `airpath export sitl --patched`");
    }
    const size_t format = top["format"].whole(1, 1000);
    if (format > kFileFormat) {
        top["format"].fail("is newer than this plugin: run `airpath patch` again and rebuild");
    }
    Model model(top);
    (format == 1 ? read_format_1_parts : read_parts)(model, top);
    if (format == 1 || top.has("as_exported")) {
        apply_edits(model, top);
    }
    return model;
}

}  // namespace airpath
