// JSON as ArduPilot's model files have it, with `#` comments. The physics cannot use ArduPilot's
// parser, and ArduPilot is built without exceptions, so the first fault is kept as text.
#pragma once

#include <cfenv>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

namespace airpath {

struct Json {
    enum class Kind { Null, Number, Text, Array, Object };

    Kind kind = Kind::Null;
    int line = 0;
    double number = 0;  // `true` is 1 and `false` is 0.
    std::string text;
    std::string key;  // Its name in the object that holds it.
    std::vector<Json> items;
    std::vector<double> numbers;  // An array's numbers, kept apart because tables have so many.

    const Json *find(const std::string &name) const {
        for (const Json &item : items) {
            if (item.key == name) {
                return &item;
            }
        }
        return nullptr;
    }
};

class JsonParser {
public:
    // On a fault, `error` names the line and the cause.
    static Json parse(const std::string &text, std::string &error) {
        JsonParser parser(text.c_str(), error);
        parser.take("\xEF\xBB\xBF");
        // SITL traps overflow, and 1e999 deserves a message.
        std::fenv_t traps;
        std::feholdexcept(&traps);
        Json root = parser.value(0);
        std::fesetenv(&traps);
        parser.skip_space();
        if (parser.at_ != text.c_str() + text.size()) {
            parser.fail("expected the end of the file");
        }
        return root;
    }

private:
    const char *at_;
    std::string &error_;
    int line_ = 1;

    JsonParser(const char *text, std::string &error) : at_(text), error_(error) {}

    void fail(const std::string &cause) {
        if (error_.empty()) {
            error_ = "line " + std::to_string(line_) + ": " + cause;
        }
    }

    void skip_space() {
        while (*at_ && std::strchr(" \t\r\n#", *at_)) {
            line_ += *at_ == '\n';
            at_ += *at_ == '#' ? std::strcspn(at_, "\n") : 1;
        }
    }

    bool take(const char *word) {
        skip_space();
        const bool found = std::strncmp(at_, word, std::strlen(word)) == 0;
        at_ += found ? std::strlen(word) : 0;
        return found;
    }

    // After the opening quote. Escapes stay as written: no key that is read has one.
    std::string quoted() {
        const char *start = at_;
        while (*at_ && *at_ != '"' && *at_ != '\n') {
            at_ += at_[0] == '\\' && at_[1] ? 2 : 1;
        }
        if (*at_ != '"') {
            fail("a quote is not closed");
            return "";
        }
        return std::string(start, at_++);
    }

    Json value(int depth) {
        constexpr int max_depth = 16;
        skip_space();
        Json json;
        json.line = line_;
        json.kind = Json::Kind::Number;
        if (depth > max_depth) {
            fail("nested too deeply");
        } else if (take("{")) {
            json.kind = Json::Kind::Object;
            members(json, "}", depth);
        } else if (take("[")) {
            json.kind = Json::Kind::Array;
            members(json, "]", depth);
        } else if (take("\"")) {
            json.kind = Json::Kind::Text;
            json.text = quoted();
        } else if (take("null")) {
            json.kind = Json::Kind::Null;
        } else if (take("true")) {
            json.number = 1;
        } else if (!take("false")) {
            json.number = number();
        }
        return json;
    }

    double number() {
        const size_t length = std::strspn(at_, "+-.0123456789eE");
        char *end = nullptr;
        const double parsed = std::strtod(at_, &end);
        if (length == 0 || end != at_ + length) {
            fail("expected a value");
            return 0;
        }
        at_ = end;
        return parsed;
    }

    void members(Json &parent, const char *closer, int depth) {
        while (error_.empty() && !take(closer)) {
            if (parent.items.size() + parent.numbers.size() > 0 && !take(",")) {
                return fail(std::string("expected a comma or ") + closer);
            }
            skip_space();
            if (parent.kind == Json::Kind::Array && *at_ && std::strchr("-0123456789", *at_)) {
                parent.numbers.push_back(number());
                continue;
            }
            const std::string name = parent.kind == Json::Kind::Object ? key(parent) : "";
            parent.items.push_back(value(depth + 1));
            parent.items.back().key = name;
        }
    }

    std::string key(const Json &object) {
        if (!take("\"")) {
            fail("expected a key in double quotes");
            return "";
        }
        const std::string name = quoted();
        if (!take(":")) {
            fail("expected a colon after " + name);
        } else if (object.find(name)) {
            fail(name + " is given twice");
        }
        return name;
    }
};

}  // namespace airpath
