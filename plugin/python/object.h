// What Python holds: an object made from JSON, with calls that take and give rows of numbers.
//
// A call names its inputs and outputs once, and Python asks for those names, so neither side
// counts positions.
#pragma once

#include <functional>
#include <map>

#include "../airpath/reader.h"

namespace airpath {

class Fields {
public:
    std::string layout;  // "name:count" for a list, "name" for one number, each ending in a space.

    Fields &add(const char *name, double &value) {
        layout += std::string(name) + " ";
        places_.push_back(&value);
        return *this;
    }

    Fields &add(const char *name, Vec3 &vector) {
        return list(name, {&vector.x, &vector.y, &vector.z});
    }

    Fields &add(const char *name, std::vector<double> &values) {
        std::vector<double *> places;
        for (double &value : values) {
            places.push_back(&value);
        }
        return list(name, places);
    }

    Fields &add(const char *name, std::vector<Vec3> &vectors) {
        std::vector<double *> places;
        for (Vec3 &vector : vectors) {
            places.insert(places.end(), {&vector.x, &vector.y, &vector.z});
        }
        return list(name, places);
    }

    void read(const double *&row) const {
        for (double *place : places_) {
            *place = *row++;
        }
    }

    void write(double *&row) const {
        for (const double *place : places_) {
            *row++ = *place;
        }
    }

private:
    std::vector<double *> places_;

    Fields &list(const char *name, const std::vector<double *> &places) {
        layout += std::string(name) + ":" + std::to_string(places.size()) + " ";
        places_.insert(places_.end(), places.begin(), places.end());
        return *this;
    }
};

struct Call {
    Fields in, out;
    std::function<void()> run;
};

// Its calls point at its members, so it is never copied.
class Object {
public:
    std::map<std::string, Call> calls;

    Object() {}
    Object(const Object &) = delete;
    virtual ~Object() {}
    virtual void obey(const Reader &top) { top.fail("is a command that nothing here takes"); }

protected:
    Call &offer(const char *name, const std::function<void()> &run) {
        calls[name].run = run;
        return calls[name];
    }
};

}  // namespace airpath
