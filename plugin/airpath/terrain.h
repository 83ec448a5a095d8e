// Heights on a grid of latitude and longitude, as `airpath.terrain.ground` packs them.
//
// The surface is bilinear between the points. Home is a level pad, because an aircraft is launched
// from a level spot that no elevation model resolves.
#pragma once

#include <cstdint>

#include "reader.h"

namespace airpath {

struct TerrainPoint {
    double height_m;  // Above home.
    double rise_north, rise_east;
    bool known;  // If not, the rest only continues the nearest data.
};

class Terrain {
public:
    explicit Terrain(const Reader &keys)
        : rows_(keys["rows"].whole(2, kMostSide)),
          columns_(keys["columns"].whole(2, kMostSide)),
          home_row_(keys["home_row"].number()),
          home_column_(keys["home_column"].number()),
          row_m_(keys["row_deg"].number(kTiny / 1000, 1) * kMetresPerDegree),
          equator_column_m_(keys["column_deg"].number(kTiny / 1000, 10) * kMetresPerDegree),
          home_lat_deg_(keys["home_lat_deg"].number(-89, 89)),
          level_m_(keys["level_m"].positive()),
          levels_(from_base64(keys["levels"].text())) {
        if (levels_.size() != rows_ * columns_) {
            keys["levels"].fail("must hold rows times columns heights");
            rows_ = columns_ = 2;
            levels_.assign(4, 0);
        }
        home_m_ = surveyed(0, 0).height_m;
    }

    TerrainPoint at(double north_m, double east_m) const {
        constexpr double pad_m = 5, bank_m = 10;
        TerrainPoint point = surveyed(north_m, east_m);
        point.height_m -= home_m_;
        const double away_m2 = square(north_m) + square(east_m);
        if (away_m2 < square(pad_m + bank_m)) {
            const double away_m = at_least(std::sqrt(away_m2), pad_m);
            const double out = (away_m - pad_m) / bank_m, share = out * out * (3 - 2 * out);
            const double bank = point.height_m * 6 * out * (1 - out) / (bank_m * away_m);
            point.rise_north = share * point.rise_north + bank * north_m;
            point.rise_east = share * point.rise_east + bank * east_m;
            point.height_m *= share;
        }
        return point;
    }

    // How fast a level wind is lifted, by linear potential flow over the ground's profile along the
    // wind: the slope, weighted by z / (x^2 + z^2) at height z. Four centred differences sum to
    // that kernel, so a ridge of wave number k fades as exp(-k z), to within 0.05 while k z < 2.
    double updraught_m_s(const Vec3 &ned_m, double height_agl_m, const Vec3 &wind_ned_m_s) const {
        static const double reaches[] = {0.82L, 1.67L, 3.19L, 10.1L};
        const double speed_m_s = std::hypot(wind_ned_m_s.x, wind_ned_m_s.y);
        if (speed_m_s < kTiny) {
            return 0;
        }
        double slope = 0, sum = 0;
        for (const double reach : reaches) {
            const double half_m = reach * at_least(height_agl_m, 0.25);
            const Vec3 along_m = wind_ned_m_s * (half_m / speed_m_s);
            const TerrainPoint ahead = at(ned_m.x + along_m.x, ned_m.y + along_m.y);
            const TerrainPoint behind = at(ned_m.x - along_m.x, ned_m.y - along_m.y);
            if (ahead.known && behind.known) {
                slope = (ahead.height_m - behind.height_m) / (2 * half_m);
            }
            sum += slope;
        }
        // Linear theory has no limit, and a cliff turns the wind without speeding it up.
        return speed_m_s * clamp(sum / 4, -1, 1);
    }

private:
    static constexpr size_t kMostSide = 1 << 20;
    static constexpr uint16_t kHole = 0xFFFF;
    static constexpr double kMetresPerDegree = 111318.845L;

    size_t rows_, columns_;  // From the south, and from the west.
    double home_row_, home_column_, row_m_, equator_column_m_, home_lat_deg_;
    double level_m_;  // The height of one step of `levels_`.
    std::vector<uint16_t> levels_;
    double home_m_ = 0;

    // ArduPilot's flat earth scales longitude at the latitude half way from home.
    TerrainPoint surveyed(double north_m, double east_m) const {
        const double lat_deg = home_lat_deg_ + north_m / (2 * kMetresPerDegree);
        const double column_m = equator_column_m_ * at_least(std::cos(lat_deg * kDegreeRad), kTiny);
        const double row = home_row_ + north_m / row_m_, column = home_column_ + east_m / column_m;
        const size_t i = size_t(clamp(row, 0, rows_ - 2)),
                     j = size_t(clamp(column, 0, columns_ - 2));
        const double up = clamp(row - i, 0, 1), across = clamp(column - j, 0, 1);
        const uint16_t *south = &levels_[i * columns_ + j], *north = south + columns_;
        uint16_t corners[] = {south[0], south[1], north[0], north[1]};
        const uint16_t lowest = *std::min_element(corners, corners + 4);
        bool known = row >= 0 && row <= rows_ - 1 && column >= 0 && column <= columns_ - 1;
        for (uint16_t &corner : corners) {
            if (corner == kHole) {
                corner = lowest == kHole ? 0 : lowest;
                known = false;
            }
        }
        const double south_step = corners[1] - corners[0], north_step = corners[3] - corners[2];
        const double below = corners[0] + south_step * across,
                     above = corners[2] + north_step * across;
        return {(below + (above - below) * up) * level_m_, (above - below) * level_m_ / row_m_,
                (south_step + (north_step - south_step) * up) * level_m_ / column_m, known};
    }

    // Big-endian. As JSON numbers a tile would take ten times the memory.
    static std::vector<uint16_t> from_base64(const std::string &text) {
        const char *digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
        uint8_t values[256] = {};
        for (uint8_t value = 0; value < 64; value++) {
            values[uint8_t(digits[value])] = value;
        }
        std::vector<uint16_t> words;
        words.reserve(text.size() * 3 / 8);
        uint32_t bits = 0, count = 0;
        for (size_t at = 0; at < text.size() && text[at] != '='; at++) {
            bits = bits << 6 | values[uint8_t(text[at])];
            if ((count += 6) >= 16) {
                words.push_back(uint16_t(bits >> (count -= 16)));
            }
        }
        return words;
    }
};

}  // namespace airpath
