// JSBSim's rigid body, stepped through the Python callables of `airpath.physics.body.RigidBody`.
//
// Calling them from here keeps Python's interpreter out of the frame, which halves its cost.
#pragma once

#include <cmath>
#include <cstddef>
#include <vector>

namespace airpath {

using PyObject = void *;

// The few functions of Python's stable interface that the core needs, so that it can be compiled
// without Python's headers. `airpath.core.library` fills them in, in this order.
struct Interpreter {
    PyObject (*call)(PyObject, ...);  // Its arguments end in a null.
    PyObject (*from_double)(double);
    double (*as_double)(PyObject);
    void (*release)(PyObject);
    void *(*unlock)();
    void (*relock)(void *);
};

inline Interpreter &python() {
    static Interpreter functions;
    return functions;
}

// Each call returns false if Python raised an exception, which ctypes then passes on.
class OutsideBody {
public:
    static constexpr size_t kReadings = 16;

    // `run`, `vertical_yaw_rad`, the readers and then the writers. Python keeps them alive.
    void attach(const PyObject *callables, size_t count) {
        run_ = callables[0];
        vertical_yaw_ = callables[1];
        readers_.assign(callables + 2, callables + 2 + kReadings);
        writers_.assign(callables + 2 + kReadings, callables + count);
        forget();
    }

    // For when the body has been placed, which resets some of its inputs.
    void forget() { written_.assign(writers_.size(), NAN); }

    bool write(const double *values) {
        for (size_t i = 0; i < writers_.size(); i++) {
            if (values[i] == written_[i]) {
                continue;
            }
            const PyObject value = python().from_double(written_[i] = values[i]);
            const PyObject done = value ? python().call(writers_[i], value, nullptr) : nullptr;
            python().release(value);
            if (!drop(done)) {
                return false;
            }
        }
        return true;
    }

    bool run() { return drop(python().call(run_, nullptr)); }

    bool read(double *values) {
        for (size_t i = 0; i < kReadings; i++) {
            if (!get(readers_[i], values[i])) {
                return false;
            }
        }
        constexpr size_t roll = 9, pitch = 10, yaw = 11;
        if (std::fabs(values[pitch]) < M_PI / 2 - 1e-6) {
            return true;
        }
        // Pointing straight up, JSBSim's roll and yaw are each noise.
        values[roll] = 0;
        return get(vertical_yaw_, values[yaw]);
    }

private:
    PyObject run_ = nullptr, vertical_yaw_ = nullptr;
    std::vector<PyObject> readers_, writers_;
    std::vector<double> written_;

    static bool drop(PyObject result) {
        python().release(result);
        return result;
    }

    static bool get(PyObject reader, double &value) {
        const PyObject result = python().call(reader, nullptr);
        value = result ? python().as_double(result) : NAN;
        return drop(result);
    }
};

}  // namespace airpath
