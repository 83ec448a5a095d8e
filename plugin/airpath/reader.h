// Typed and range-checked access to parsed JSON. After a fault every read gives a harmless value,
// so the loader needs no check of its own until the end.
#pragma once

#include <cstdio>
#include <set>

#include "json.h"
#include "maths.h"

namespace airpath {

// Far beyond any aircraft, and small enough that no product of them overflows.
constexpr double kHuge = 1000000, kTiny = 1e-6L;

struct Reading {
    std::string error;
    std::set<const Json *> used;
};

class Reader {
public:
    Reader(const Json &json, Reading &reading, const std::string &name = "the file")
        : json_(json), reading_(reading), name_(name) {}

    void fail(const std::string &cause) const {
        if (reading_.error.empty()) {
            reading_.error = "line " + std::to_string(json_.line) + ": " + name_ + " " + cause;
        }
    }

    bool has(const char *key) const { return json_.find(key) != nullptr; }

    Reader operator[](const char *key) const {
        static const Json missing = Json();
        const Json *found = json_.find(key);
        if (!found) {
            fail(std::string("needs the key ") + key);
        }
        reading_.used.insert(found);
        return Reader(found ? *found : missing, reading_, key);
    }

    double number(double low = -kHuge, double high = kHuge) const {
        if (json_.kind == Json::Kind::Number && json_.number >= low && json_.number <= high) {
            return json_.number;
        }
        char cause[64];
        std::snprintf(cause, sizeof(cause), "must be a number from %g to %g", low, high);
        fail(cause);
        return high;
    }

    double positive() const { return number(kTiny); }
    double non_negative() const { return number(0); }
    bool flag() const { return whole(0, 1) == 1; }

    size_t whole(size_t low, size_t high) const {
        const double value = number(low, high);
        if (value > std::floor(value)) {
            fail("must be a whole number");
        }
        return size_t(value);
    }

    const std::string &text() const { return json_.text; }

    // Always between `least` and `most` of them.
    std::vector<Reader> items(size_t least, size_t most = 100000) const {
        const size_t count = json_.items.size();
        if (json_.kind != Json::Kind::Array || count < least || count > most) {
            const std::string range = least == most ? "" : " to " + std::to_string(most);
            fail("must be a list of " + std::to_string(least) + range + " values");
            return std::vector<Reader>(least, *this);
        }
        std::vector<Reader> found;
        for (const Json &item : json_.items) {
            found.emplace_back(item, reading_, name_);
        }
        return found;
    }

    std::vector<double> numbers(size_t least, size_t most = 100000, double low = -kHuge) const {
        std::vector<double> found;
        for (const Reader &item : items(least, most)) {
            found.push_back(item.number(low));
        }
        return found;
    }

    Vec3 vec3(double low = -kHuge) const {
        const std::vector<double> parts = numbers(3, 3, low);
        return {parts[0], parts[1], parts[2]};
    }

    Table table() const {
        Table found;
        found.x = (*this)["x"].numbers(1);
        found.y = (*this)["y"].numbers(found.x.size(), found.x.size());
        if (!std::is_sorted(found.x.begin(), found.x.end())) {
            fail("must have x in rising order");
        }
        return found;
    }

    Grid grid() const {
        Grid found = {(*this)["x_step"].positive(), (*this)["y_step"].positive(), {}};
        for (const Reader &row : (*this)["values"].items(2)) {
            const size_t width = found.values.empty() ? 0 : found.values[0].size();
            found.values.push_back(width ? row.numbers(width, width) : row.numbers(2));
        }
        return found;
    }

    // A misspelt key must not pass in silence. One that starts with `_` is a note.
    void refuse_unread_keys() const {
        for (const Json &item : json_.items) {
            if (item.key[0] == '_') {
                continue;
            }
            const Reader child(item, reading_, item.key);
            if (json_.kind == Json::Kind::Object && !reading_.used.count(&item)) {
                child.fail("is not a key that the plugin reads");
            }
            child.refuse_unread_keys();
        }
    }

private:
    const Json &json_;
    Reading &reading_;
    std::string name_;
};

}  // namespace airpath
