// The scalar types `half` and `bfloat16_t`, and how C++ types map to the simulator's.
#pragma once

#include <cstdint>
#include <type_traits>

#include "vusim_ascendc/abi.h"

namespace vusim::abi {

// A 16-bit IEEE 754 format. Everything is constexpr, since kernels make constants of these types.
template <int kFractionBits>
class ShortFloat {
 public:
  ShortFloat() = default;
  template <class Number,
            std::enable_if_t<std::is_arithmetic_v<Number> || std::is_enum_v<Number>, int> = 0>
  constexpr ShortFloat(Number value) : bits_(encode(static_cast<double>(value))) {}
  template <int kOther>
  constexpr explicit ShortFloat(ShortFloat<kOther> other) : bits_(encode(float{other})) {}

  constexpr operator float() const {
    const int exponent = (bits_ & kInfinity) >> kFractionBits;
    const int fraction = bits_ & (kImplicitOne - 1);
    float magnitude = fraction == 0 ? __builtin_inff() : __builtin_nanf("");
    if ((bits_ & kInfinity) != kInfinity) {
      const int significand = exponent == 0 ? fraction : fraction + kImplicitOne;
      const int scale = (exponent == 0 ? 1 : exponent) - kBias - kFractionBits;
      magnitude = static_cast<float>(significand * power_of_two(scale));
    }
    return (bits_ & kSign) != 0 ? -magnitude : magnitude;
  }

  constexpr ShortFloat operator-() const {
    ShortFloat negated = *this;
    negated.bits_ ^= kSign;
    return negated;
  }
  constexpr ShortFloat& operator+=(float other) { return *this = float{*this} + other; }
  constexpr ShortFloat& operator-=(float other) { return *this = float{*this} - other; }
  constexpr ShortFloat& operator*=(float other) { return *this = float{*this} * other; }
  constexpr ShortFloat& operator/=(float other) { return *this = float{*this} / other; }

 private:
  static constexpr int kSign = 0x8000;
  static constexpr int kImplicitOne = 1 << kFractionBits;
  static constexpr int kInfinity = kSign - kImplicitOne;
  static constexpr int kBias = kInfinity >> (kFractionBits + 1);
  static constexpr int kDoubleBias = 1023;
  static constexpr int kDoubleFractionBits = 52;

  static constexpr double power_of_two(int exponent) {
    return __builtin_bit_cast(double, std::int64_t{exponent + kDoubleBias} << kDoubleFractionBits);
  }

  // To nearest, ties to even.
  static constexpr std::uint16_t encode(double value) {
    if (__builtin_isnan(value)) return kInfinity | (kImplicitOne >> 1);
    const int sign = __builtin_bit_cast(std::int64_t, value) < 0 ? kSign : 0;
    const double magnitude = sign != 0 ? -value : value;
    int exponent =
        static_cast<int>(__builtin_bit_cast(std::int64_t, magnitude) >> kDoubleFractionBits) -
        kDoubleBias;
    if (exponent > kBias) return static_cast<std::uint16_t>(sign | kInfinity);
    if (exponent < 1 - kBias) exponent = 1 - kBias;
    const double scaled = magnitude * power_of_two(kFractionBits - exponent);
    int significand = static_cast<int>(scaled);
    const double rest = scaled - significand;
    if (rest > 0.5 || (rest == 0.5 && significand % 2 != 0)) ++significand;
    // The implicit one, and any carry out of the fraction, add themselves to the exponent.
    return static_cast<std::uint16_t>(sign |
                                      (((exponent + kBias - 1) << kFractionBits) + significand));
  }

  std::uint16_t bits_;
};

// Two operands of one short type give that type; any other pair is computed as floats.
template <int kBits>
constexpr ShortFloat<kBits> operator+(ShortFloat<kBits> a, ShortFloat<kBits> b) {
  return a += b;
}
template <int kBits>
constexpr ShortFloat<kBits> operator-(ShortFloat<kBits> a, ShortFloat<kBits> b) {
  return a -= b;
}
template <int kBits>
constexpr ShortFloat<kBits> operator*(ShortFloat<kBits> a, ShortFloat<kBits> b) {
  return a *= b;
}
template <int kBits>
constexpr ShortFloat<kBits> operator/(ShortFloat<kBits> a, ShortFloat<kBits> b) {
  return a /= b;
}

}  // namespace vusim::abi

using half = vusim::abi::ShortFloat<10>;
using bfloat16_t = vusim::abi::ShortFloat<7>;
using float16_t = half;
using float32_t = float;

namespace AscendC {

// Only ever the element type of a tensor, where two share a byte.
struct int4b_t {
  std::int8_t storage;
};

}  // namespace AscendC

namespace vusim::abi {

template <class Element>
constexpr Type type_of() {
  using T = std::remove_cv_t<Element>;
  if (std::is_same_v<T, half>) return Type::F16;
  if (std::is_same_v<T, float>) return Type::F32;
  if (std::is_same_v<T, bfloat16_t>) return Type::Bf16;
  if (std::is_same_v<T, AscendC::int4b_t>) return Type::I4;
  if (sizeof(T) == sizeof(std::int64_t)) return Type::I64;
  if (sizeof(T) == sizeof(std::int32_t)) return std::is_signed_v<T> ? Type::I32 : Type::U32;
  if (sizeof(T) == sizeof(std::int16_t)) return std::is_signed_v<T> ? Type::I16 : Type::U16;
  return std::is_signed_v<T> ? Type::I8 : Type::U8;
}

template <class T>
constexpr std::int64_t bytes_in(std::int64_t elements) {
  return type_of<T>() == Type::I4 ? elements / 2 : elements * std::int64_t{sizeof(T)};
}

template <class T>
constexpr std::int64_t elements_in(std::int64_t bytes) {
  return type_of<T>() == Type::I4 ? bytes * 2 : bytes / std::int64_t{sizeof(T)};
}

template <class T>
std::uint64_t to_bits(const T& value) {
  static_assert(sizeof(T) <= sizeof(std::uint64_t));
  std::uint64_t bits = 0;
  __builtin_memcpy(&bits, &value, sizeof(T));
  return bits;
}

template <class T>
T from_bits(std::uint64_t bits) {
  static_assert(sizeof(T) <= sizeof(std::uint64_t));
  std::remove_cv_t<T> value;
  __builtin_memcpy(static_cast<void*>(&value), &bits, sizeof(T));
  return value;
}

// A parameter that takes its type from the tensors beside it.
template <class T>
using Scalar = std::enable_if_t<true, T>;

}  // namespace vusim::abi
