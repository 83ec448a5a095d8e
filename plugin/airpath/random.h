// The same bits as `airpath.core.random`: xoshiro256++ seeded through SplitMix64 (Blackman and
// Vigna, 2021), with normals by the polar method (Marsaglia and Bray, 1964).
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

namespace airpath {

// The `count`-th output of SplitMix64, from 1.
inline uint64_t splitmix64(uint64_t seed, uint64_t count) {
    uint64_t z = seed + count * 0x9E3779B97F4A7C15ULL;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9ULL;
    z = (z ^ z >> 27) * 0x94D049BB133111EBULL;
    return z ^ z >> 31;
}

inline uint64_t stream_seed(uint64_t seed, const char *name) {
    uint64_t mixed = splitmix64(seed, 1);
    for (; *name; name++) {
        mixed = splitmix64(mixed ^ uint8_t(*name), 1);
    }
    return mixed;
}

// A running hash of numbers' exact bits.
struct Fingerprint {
    uint64_t value = 0;

    void add(const void *words, size_t bytes) {
        for (size_t offset = 0; offset < bytes; offset += sizeof(uint64_t)) {
            uint64_t word;
            std::memcpy(&word, static_cast<const char *>(words) + offset, sizeof(word));
            value = splitmix64(value ^ word, 1);
        }
    }
};

class Random {
public:
    explicit Random(uint64_t seed)
        : a_(splitmix64(seed, 1)),
          b_(splitmix64(seed, 2)),
          c_(splitmix64(seed, 3)),
          d_(splitmix64(seed, 4)) {}

    uint64_t bits() {
        const uint64_t result = rotate_left(a_ + d_, 23) + a_, shifted = b_ << 17;
        c_ ^= a_;
        d_ ^= b_;
        b_ ^= c_;
        a_ ^= d_;
        c_ ^= shifted;
        d_ = rotate_left(d_, 45);
        return result;
    }

    double uniform() { return std::ldexp(double(bits() >> 11), -53); }

    double normal() {
        has_spare_ = !has_spare_;
        if (!has_spare_) {
            return spare_;
        }
        for (;;) {
            const double x = 2 * uniform() - 1;
            const double y = 2 * uniform() - 1;
            const double radius2 = x * x + y * y;
            if (radius2 > 0 && radius2 < 1) {
                const double factor = std::sqrt(-2 * std::log(radius2) / radius2);
                spare_ = y * factor;
                return x * factor;
            }
        }
    }

private:
    uint64_t a_, b_, c_, d_;
    bool has_spare_ = false;
    double spare_ = 0;

    static uint64_t rotate_left(uint64_t word, int by) { return word << by | word >> (64 - by); }
};

}  // namespace airpath
