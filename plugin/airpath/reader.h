// Typed and range-checked access to parsed JSON. After a fault every read gives a harmless value,
// so the loader needs no check of its own until the end.
#pragma once

#include <cerrno>
#include <cstdio>
#include <initializer_list>
#include <set>

#include "json.h"
#include "maths.h"

namespace airpath {

// Far beyond any aircraft, and small enough that no product of them overflows.
constexpr double kHuge = 1000000000, kTiny = 1e-6L;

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
        return within(json_.kind == Json::Kind::Number ? json_.number : -2 * kHuge, low, high);
    }

    double number_or(const char *key, double absent, double low = 0, double high = kHuge) const {
        return has(key) ? (*this)[key].number(low, high) : absent;
    }

    double positive() const { return number(kTiny); }
    double non_negative() const { return number(0); }
    bool flag() const { return whole(0, 1) == 1; }
    bool failed() const { return !reading_.error.empty(); }

    size_t whole(size_t low, size_t high) const {
        const double value = number(low, high);
        if (value > std::floor(value)) {
            fail("must be a whole number");
        }
        return size_t(value);
    }

    const std::string &text() const { return json_.text; }

    // Which of `words` it is, from 0.
    size_t choice(std::initializer_list<const char *> words) const {
        const auto found = std::find(words.begin(), words.end(), json_.text);
        if (found == words.end()) {
            fail(std::string("must be a word such as \"") + *words.begin() + '"');
            return 0;
        }
        return found - words.begin();
    }

    // Always between `least` and `most` of them.
    std::vector<Reader> items(size_t least, size_t most = 100000) const {
        if (!is_list(json_.items.size(), least, most)) {
            return std::vector<Reader>(least, *this);
        }
        std::vector<Reader> found;
        for (const Json &item : json_.items) {
            found.emplace_back(item, reading_, name_);
        }
        return found;
    }

    // One `Part` for each entry of a list, which may be absent.
    template <typename Part, typename... Context>
    std::vector<Part> parts(const char *key, size_t most, const Context &...context) const {
        std::vector<Part> found;
        for (const Reader &item : has(key) ? (*this)[key].items(0, most) : std::vector<Reader>()) {
            found.emplace_back(item, context...);
        }
        return found;
    }

    std::vector<double> numbers(size_t least, size_t most = 100000, double low = -kHuge) const {
        std::vector<double> found = json_.numbers;
        if (!is_list(found.size(), least, most)) {
            found.assign(least, kHuge);
        }
        for (double &value : found) {
            value = within(value, low, kHuge);
        }
        return found;
    }

    Vec3 vec3(double low = -kHuge) const {
        const std::vector<double> values = numbers(3, 3, low);
        return {values[0], values[1], values[2]};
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

    double within(double value, double low, double high) const {
        if (value >= low && value <= high) {
            return value;
        }
        char cause[64];
        std::snprintf(cause, sizeof(cause), "must be a number from %g to %g", low, high);
        fail(cause);
        return high;
    }

    bool is_list(size_t count, size_t least, size_t most) const {
        const bool mixed = count != json_.items.size() + json_.numbers.size();
        if (json_.kind == Json::Kind::Array && !mixed && count >= least && count <= most) {
            return true;
        }
        const std::string range = least == most ? "" : " to " + std::to_string(most);
        fail("must be a list of " + std::to_string(least) + range + " values");
        return false;
    }
};

// Gives `use` the top of a JSON text. Returns an empty string, or the first fault's line and cause.
template <typename Use>
std::string read_json(const std::string &text, Use use) {
    Reading reading;
    const Json root = JsonParser::parse(text, reading.error);
    if (reading.error.empty()) {
        const Reader top(root, reading);
        use(top);
        top.refuse_unread_keys();
    }
    return reading.error;
}

// The same for a file, whose name then leads the fault.
template <typename Use>
std::string read_json_file(const std::string &path, Use use) {
    constexpr size_t max_bytes = 128 << 20;
    FILE *file = std::fopen(path.c_str(), "rb");
    if (!file) {
        return path + ": " + std::strerror(errno);
    }
    std::string text;
    char block[65536];
    while (text.size() <= max_bytes && !std::feof(file) && !std::ferror(file)) {
        text.append(block, std::fread(block, 1, sizeof(block), file));
    }
    std::fclose(file);
    if (text.size() > max_bytes) {
        return path + ": larger than the limit of 128 MB";
    }
    const std::string fault = read_json(text, use);
    return fault.empty() ? "" : path + ", " + fault;
}

}  // namespace airpath
