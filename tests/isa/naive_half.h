// Half precision from its definition, sharing no code with the simulator.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

namespace vusim::naive {

inline double half_value(std::uint16_t bits) {
  const int exponent = (bits >> 10) & 31;
  const int fraction = bits & 1023;
  double magnitude =
      exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
  if (exponent == 31) magnitude = fraction == 0 ? INFINITY : NAN;
  return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

// Looks the two neighbours up among all halves, and takes the nearer or else the even one.
inline std::uint16_t nearest_half(long double value) {
  static const std::vector<long double> kMagnitudes = [] {
    std::vector<long double> all;
    for (std::uint16_t bits = 0; bits < 0x7C00; ++bits) all.push_back(half_value(bits));
    all.push_back(65536);  // where infinity would stand if the exponent went on
    return all;
  }();
  if (std::isnan(value)) return 0x7E00;
  const long double magnitude = std::min<long double>(std::abs(value), 65536);
  auto bits =
      std::lower_bound(kMagnitudes.begin(), kMagnitudes.end(), magnitude) - kMagnitudes.begin();
  if (bits > 0) {
    const long double middle = (kMagnitudes[bits - 1] + kMagnitudes[bits]) / 2;
    if (magnitude < middle || (magnitude == middle && bits % 2 == 1)) --bits;
  }
  return static_cast<std::uint16_t>(bits | (std::signbit(value) ? 0x8000 : 0));
}

}  // namespace vusim::naive
