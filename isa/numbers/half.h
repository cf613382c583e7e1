// IEEE binary16 in portable code. `_Float16` is avoided: compilers disagree on where it rounds.
#pragma once

#include <bit>
#include <cstdint>

namespace vusim {

using HalfBits = std::uint16_t;

inline constexpr HalfBits kHalfSign = 0x8000;
inline constexpr HalfBits kHalfInfinity = 0x7C00;
inline constexpr HalfBits kHalfNan = 0x7E00;

inline float half_to_float(HalfBits half) {
  const std::uint32_t sign = (half & kHalfSign) * 0x10000U;
  const std::uint32_t magnitude = half & 0x7FFFU;
  if (magnitude >= kHalfInfinity)
    return std::bit_cast<float>(sign | 0x7F80'0000U | magnitude << 13);
  const float value = magnitude < 0x0400U
                          ? static_cast<float>(magnitude) * 0x1p-24F
                          : std::bit_cast<float>((magnitude << 13) + ((127U - 15U) << 23));
  return std::bit_cast<float>(sign | std::bit_cast<std::uint32_t>(value));
}

// Rounds to nearest, ties to even.
inline HalfBits float_to_half(float value) {
  const auto bits = std::bit_cast<std::uint32_t>(value);
  const auto sign = static_cast<HalfBits>((bits >> 16) & kHalfSign);
  const std::uint32_t magnitude = bits & 0x7FFF'FFFFU;
  if (magnitude > 0x7F80'0000U) return kHalfNan;
  if (magnitude >= std::bit_cast<std::uint32_t>(0x1p16F)) return sign | kHalfInfinity;
  if (magnitude < std::bit_cast<std::uint32_t>(0x1p-14F)) {
    // One unit in the last place of 0.5 is the smallest half, so the addition does the rounding.
    const auto shifted = std::bit_cast<std::uint32_t>(std::bit_cast<float>(magnitude) + 0.5F);
    return sign | static_cast<HalfBits>(shifted - std::bit_cast<std::uint32_t>(0.5F));
  }
  const std::uint32_t rounded = magnitude + 0x0FFFU + ((magnitude >> 13) & 1U);
  return sign | static_cast<HalfBits>((rounded - ((127U - 15U) << 23)) >> 13);
}

}  // namespace vusim
