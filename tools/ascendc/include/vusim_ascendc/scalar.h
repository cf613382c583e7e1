// Scalar helpers and type traits.
#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>
#include <utility>

#include "vusim_ascendc/abi.h"
#include "vusim_ascendc/constants.h"
#include "vusim_ascendc/language.h"
#include "vusim_ascendc/numbers.h"

namespace AscendC {

constexpr uint32_t DivCeil(uint32_t a, uint32_t b) { return b == 0 ? 0 : (a + b - 1) / b; }
constexpr uint32_t AlignUp(uint32_t a, uint32_t b) { return DivCeil(a, b) * b; }
constexpr uint32_t ConstCeil(uint32_t a, uint32_t b) { return DivCeil(a, b); }
constexpr uint32_t Ceil(uint32_t a, uint32_t b) { return DivCeil(a, b); }
constexpr int32_t CeilDivision(int32_t a, int32_t b) { return b == 0 ? 0 : (a + b - 1) / b; }

template <class T>
constexpr float ToFloat(const T& value) {
  return static_cast<float>(value);
}
constexpr bfloat16_t ToBfloat16(float value) { return value; }
constexpr float Cast(bfloat16_t value) { return value; }
constexpr bfloat16_t Cast(float value) { return value; }

template <class From, class To, RoundMode kMode>
To ScalarCast(From value) {
  return vusim::abi::from_bits<To>(
      vusim::abi::convert(vusim::abi::type_of<To>(), value, static_cast<int>(kMode)));
}
template <class From, class To, RoundMode kMode>
To Cast(From value) {
  return ScalarCast<From, To, kMode>(value);
}

template <int kBit>
constexpr int64_t GetBitCount(uint64_t value) {
  return __builtin_popcountll(kBit == 0 ? ~value : value);
}
template <int kBit>
constexpr int64_t GetSFFValue(uint64_t value) {
  return __builtin_ffsll(static_cast<long long>(kBit == 0 ? ~value : value)) - 1;
}
constexpr int64_t CountLeadingZero(uint64_t value) {
  return value == 0 ? std::numeric_limits<uint64_t>::digits : __builtin_clzll(value);
}
constexpr int64_t CountBitsCntSameAsSignBit(int64_t value) {
  return value == 0 || value == -1 ? -1 : __builtin_clrsbll(value);
}
template <int kBit>
constexpr int64_t ScalarGetCountOfValue(uint64_t value) {
  return GetBitCount<kBit>(value);
}
template <int kBit>
constexpr int64_t ScalarGetSFFValue(uint64_t value) {
  return GetSFFValue<kBit>(value);
}
constexpr int64_t ScalarCountLeadingZero(uint64_t value) { return CountLeadingZero(value); }

template <class A, class B>
struct IsSameType : std::is_same<A, B> {};
template <bool kCondition, class Then, class Else>
struct Conditional : std::conditional<kCondition, Then, Else> {};
template <class T, class... Supported>
constexpr bool SupportType() {
  return (std::is_same_v<T, Supported> || ...);
}

// The vendor's copy of the standard library's names is the standard library here.
namespace Std {

using namespace ::std;
using ::max;
using ::min;
using ::sqrt;

}  // namespace Std

}  // namespace AscendC
