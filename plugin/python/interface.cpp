// The C interface through which Python loads the core. ArduPilot never compiles this folder.
#include <locale.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

#include "discharge.h"
#include "flight.h"
#include "ground.h"
#include "json_link.h"
#include "stand.h"
#include "steady.h"
#include "wind.h"

using namespace airpath;

namespace {

thread_local std::string last_fault;

// The host program's locale may write decimals with a comma, and JSON does not.
template <typename Use>
bool read(const char *json, Use use) {
    static const locale_t plain = newlocale(LC_ALL_MASK, "C", nullptr);
    const locale_t own = uselocale(plain);
    last_fault = read_json(json, use);
    uselocale(own);
    return last_fault.empty();
}

template <typename Kind>
Object *make(const Reader &top) {
    return new Kind(top);
}

const std::map<std::string, Object *(*)(const Reader &)> kKinds = {
    {"air", make<AirObject>},           {"flight", make<FlightObject>},
    {"gust shape", make<GustShapeObject>}, {"mean wind", make<MeanWindObject>},
    {"discharge", make<DischargeObject>},
    {"stand", make<StandObject>},
    {"ground", make<GroundObject>},
    {"steady", make<SteadyObject>},     {"turbulence", make<TurbulenceObject>}};

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

const char *airpath_fault() { return last_fault.c_str(); }

Object *airpath_open(const char *kind, const char *json) {
    std::unique_ptr<Object> made;
    const bool good = read(json, [&](const Reader &top) { made.reset(kKinds.at(kind)(top)); });
    return good ? made.release() : nullptr;
}

void airpath_close(Object *object) { delete object; }

bool airpath_obey(Object *object, const char *json) {
    return read(json, [&](const Reader &top) { object->obey(top); });
}

Call *airpath_find(Object *object, const char *name) { return &object->calls.at(name); }

const char *airpath_layout(Call *call, bool of_output) {
    return (of_output ? call->out : call->in).layout.c_str();
}

// Before the first call, these are the defaults.
void airpath_inputs(Call *call, double *row) { call->in.write(row); }

void airpath_call(Call *call, size_t rows, const double *in, double *out) {
    for (size_t row = 0; row < rows; row++) {
        call->in.read(in);
        call->run();
        call->out.write(out);
    }
}

Exchange *airpath_exchange(FlightObject *flight) { return &flight->exchange; }
size_t airpath_exchange_size() { return sizeof(Exchange); }
void airpath_drive(FlightObject *flight) { flight->drive(); }
int airpath_sense(FlightObject *flight) { return flight->sense(flight->exchange.reply); }
void airpath_place(FlightObject *flight) { flight->place(); }
int airpath_fly(FlightObject *flight) { return flight->fly(); }
int airpath_step(FlightObject *flight) { return flight->step(flight->exchange.reply); }
void airpath_follow_body(FlightObject *flight) { flight->follow_body(); }

void airpath_attach(FlightObject *flight, const PyObject *callables, size_t count) {
    flight->body.attach(callables, count);
}

void airpath_meet_python(const Interpreter *functions) { python() = *functions; }

size_t airpath_link_size() { return sizeof(JsonLink); }
int airpath_link_receive(JsonLink *link) { return link->receive(); }
void airpath_link_send(JsonLink *link) { link->send(); }
int airpath_link_serve(JsonLink *link, FlightObject *flight) { return link->serve(*flight); }

}  // extern "C"
#pragma GCC visibility pop
