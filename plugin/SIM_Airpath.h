// What ArduPilot sees of the Airpath plugin: one model, and two parameters.
#pragma once

#include <AP_HAL/AP_HAL_Boards.h>

// A patched tree still builds for flight controllers, with none of this in it.
#if CONFIG_HAL_BOARD == HAL_BOARD_SITL && !defined(HAL_BUILD_AP_PERIPH)
#define AIRPATH_PLUGIN_ENABLED 1
#else
#define AIRPATH_PLUGIN_ENABLED 0
#endif

#if AIRPATH_PLUGIN_ENABLED

#include <AP_Param/AP_Param.h>

namespace SITL {

class Aircraft;

// For `--model airpath:FILE`. With `airpath-link:FILE` it runs in step with `airpath fly`.
Aircraft *create_airpath(const char *model_name);

// An object of its own, because a new member of SITL::SIM would rebuild all of ArduPilot.
struct AirpathParameters {
    // Where they are kept in storage: above the vehicle's keys and those of Lua scripts.
    static constexpr uint16_t storage_key = 507;
    static const AP_Param::GroupInfo var_info[];

    AP_Int8 cp_table;
    AP_Int8 rotor_term;
};

extern AirpathParameters airpath_parameters;

}  // namespace SITL

#endif  // AIRPATH_PLUGIN_ENABLED
