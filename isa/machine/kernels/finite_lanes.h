// `FloatUnits::all_finite`, which each version compiles for its own instructions.
#pragma once

#include <array>
#include <cstring>

#include "isa/numbers/data_type.h"
#include "isa/numbers/half.h"

namespace vusim {

template <class Word>
[[gnu::always_inline]] inline bool exponents_below(Word all_ones, const std::byte* lanes,
                                                   std::int64_t count) {
  // Adding one to an exponent of all ones carries into the sign bit.
  constexpr std::int64_t kGroup = 32 / sizeof(Word);
  const Word one = all_ones & -all_ones;
  const auto carry = [&](std::int64_t lane) {
    Word bits = 0;
    std::memcpy(&bits, lanes + lane * sizeof bits, sizeof bits);
    return static_cast<Word>((bits & all_ones) + one);
  };
  std::array<Word, kGroup> carries{};
  std::int64_t lane = 0;
  for (; lane + kGroup <= count; lane += kGroup) {
    for (std::int64_t i = 0; i < kGroup; ++i) carries[i] |= carry(lane + i);
  }
  Word any = 0;
  for (; lane < count; ++lane) any |= carry(lane);
  for (const Word each : carries) any |= each;
  return any < static_cast<Word>(all_ones + one);
}

[[gnu::always_inline]] inline bool lanes_are_finite(DataType type, const std::byte* lanes,
                                                    std::int64_t count) {
  return type == DataType::F16 ? exponents_below<HalfBits>(kHalfInfinity, lanes, count)
                               : exponents_below<std::uint32_t>(0x7F80'0000U, lanes, count);
}

}  // namespace vusim
