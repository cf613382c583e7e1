// How a value reaches the outputs, as a fingerprint of all its routes there.
//
// A route's weight is the product of a factor for each operation on it: 1 for those that only move
// or combine values, and an arbitrary odd number for each other kind. So values that are treated
// alike have equal weights, one that is counted twice has double, and one that is lost has 0.
#pragma once

#include <cstdint>

namespace vusim::provenance {

using Weight = std::uint32_t;  // wraps

// An odd number that bears no simple relation to `key`.
constexpr Weight scatter(std::uint64_t key) {
  constexpr std::uint64_t kGoldenRatio = 0x9E37'79B9'7F4A'7C15;
  const std::uint64_t spread = (key + 1) * kGoldenRatio;
  return static_cast<Weight>((spread ^ (spread >> 32)) * kGoldenRatio >> 32) | 1U;
}

struct Reach {
  Weight weight = 0;  // the sum over all routes
  Weight tagged = 0;  // the same, with each route multiplied by a tag of the output that it ends in

  // That of an output itself.
  static constexpr Reach of_output(std::int64_t index) { return {1, scatter(index)}; }

  [[nodiscard]] constexpr bool ends_only_in(std::int64_t output) const {
    return tagged == weight * scatter(output);
  }
  constexpr Reach& operator+=(Reach other) {
    weight += other.weight;
    tagged += other.tagged;
    return *this;
  }
  constexpr Reach operator*(Weight factor) const { return {weight * factor, tagged * factor}; }
  constexpr bool operator==(const Reach&) const = default;
};

}  // namespace vusim::provenance
