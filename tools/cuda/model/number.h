// Element types, and conversions between their bits and doubles, for the host and the device.
// Rounding is done in integers, so that it depends on no vendor's half type.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

#ifdef __CUDACC__
#define VUSIM_PORTABLE __host__ __device__ inline
#else
#define VUSIM_PORTABLE inline
#endif

namespace vusim::reference {

enum class Type : uint8_t { F16, F32, Bf16, I4, I8, U8, I16, U16, I32, U32, I64, U64 };
enum class Round : uint8_t { None, Rint, Floor, Ceil, Away, Trunc, Odd };

// One element's bit pattern, zero-extended.
using Bits = uint64_t;

template <typename To, typename From>
VUSIM_PORTABLE To same_bits(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(&to, &from, sizeof(To));
  return to;
}

VUSIM_PORTABLE unsigned bit_width(Type type) {
  switch (type) {
    case Type::I4:
      return 4;
    case Type::I8:
    case Type::U8:
      return 8;
    case Type::F32:
    case Type::I32:
    case Type::U32:
      return 32;
    case Type::I64:
    case Type::U64:
      return 64;
    default:
      return 16;
  }
}

// The bytes that hold one element; an i4 shares its byte.
VUSIM_PORTABLE unsigned byte_size(Type type) { return (bit_width(type) + 7) / 8; }
VUSIM_PORTABLE Bits all_ones(Type type) { return ~Bits{0} >> (64 - bit_width(type)); }
VUSIM_PORTABLE Bits sign_bit(Type type) { return Bits{1} << (bit_width(type) - 1); }

VUSIM_PORTABLE bool is_float(Type type) {
  return type == Type::F16 || type == Type::F32 || type == Type::Bf16;
}

VUSIM_PORTABLE bool is_unsigned(Type type) {
  return type == Type::U8 || type == Type::U16 || type == Type::U32 || type == Type::U64;
}

template <typename Word>
VUSIM_PORTABLE Bits load_word(const uint8_t* bytes) {
  Word word;
  memcpy(&word, bytes, sizeof(Word));
  return word;
}

// Little-endian, at any alignment.
VUSIM_PORTABLE Bits load_bits(const uint8_t* bytes, unsigned size) {
  if (size == 4) return load_word<uint32_t>(bytes);
  if (size == 2) return load_word<uint16_t>(bytes);
  return size == 1 ? bytes[0] : load_word<uint64_t>(bytes);
}

VUSIM_PORTABLE void store_bits(uint8_t* bytes, unsigned size, Bits bits) {
  for (unsigned i = 0; i < size; ++i) bytes[i] = static_cast<uint8_t>(bits >> (8 * i));
}

VUSIM_PORTABLE int64_t to_integer(Bits bits, Type type) {
  const bool negative = !is_unsigned(type) && (bits & sign_bit(type)) != 0;
  return static_cast<int64_t>(negative ? bits | ~all_ones(type) : bits);
}

VUSIM_PORTABLE int fraction_bits(Type type) {
  return type == Type::F32 ? 23 : (type == Type::F16 ? 10 : 7);
}

// The exponent of the smallest normal number.
VUSIM_PORTABLE int min_exponent(Type type) { return type == Type::F16 ? -14 : -126; }

VUSIM_PORTABLE Bits infinity(Type type) {
  return sign_bit(type) - (Bits{1} << fraction_bits(type));
}

VUSIM_PORTABLE Bits quiet_nan(Type type) {
  return infinity(type) | Bits{1} << (fraction_bits(type) - 1);
}

VUSIM_PORTABLE Bits magnitude(Bits bits, Type type) { return bits & (sign_bit(type) - 1); }
VUSIM_PORTABLE bool is_nan(Bits bits, Type type) { return magnitude(bits, type) > infinity(type); }

VUSIM_PORTABLE double half_to_double(Bits bits) {
  constexpr int kFractionBits = 10;
  constexpr Bits kHiddenBit = Bits{1} << kFractionBits;
  constexpr double kSmallest = 0x1p-24;
  const Bits size = magnitude(bits, Type::F16);
  const Bits exponent = size >> kFractionBits;
  const Bits units = exponent == 0 ? size : (kHiddenBit + size % kHiddenBit) << (exponent - 1);
  double value = static_cast<double>(static_cast<int64_t>(units)) * kSmallest;
  if (size >= infinity(Type::F16)) value = size == infinity(Type::F16) ? INFINITY : NAN;
  return size == bits ? value : -value;
}

// Exact, except for 64-bit integers beyond 2^53.
VUSIM_PORTABLE double to_double(Bits bits, Type type) {
  if (type == Type::F32) return same_bits<float>(static_cast<uint32_t>(bits));
  if (type == Type::F16) return half_to_double(bits);
  if (type == Type::Bf16) return same_bits<float>(static_cast<uint32_t>(bits << 16));
  if (is_unsigned(type)) return static_cast<double>(bits);
  return static_cast<double>(to_integer(bits, type));
}

// The finite number ±significand × 2^exponent.
struct Exact {
  bool negative;
  uint64_t significand;
  int exponent;
};

VUSIM_PORTABLE int highest_bit(uint64_t value) {
#ifdef __CUDA_ARCH__
  return 63 - __clzll(static_cast<long long>(value));
#else
  return 63 - __builtin_clzll(value);
#endif
}

// The significand without its `dropped` low bits (1 to 63), rounded.
VUSIM_PORTABLE uint64_t round_off(const Exact& number, int dropped, Round mode) {
  const uint64_t kept = number.significand >> dropped;
  const uint64_t rest = number.significand - (kept << dropped);
  const uint64_t half = uint64_t{1} << (dropped - 1);
  switch (mode) {
    case Round::Floor:
      return kept + (rest != 0 && number.negative);
    case Round::Ceil:
      return kept + (rest != 0 && !number.negative);
    case Round::Away:
      return kept + (rest >= half);
    case Round::Trunc:
      return kept;
    case Round::Odd:
      return kept | (rest != 0);
    default:
      return kept + (rest + kept % 2 > half);
  }
}

VUSIM_PORTABLE bool overflows_to_infinity(bool negative, Round mode) {
  if (mode == Round::Floor) return negative;
  if (mode == Round::Ceil) return !negative;
  return mode != Round::Trunc && mode != Round::Odd;
}

VUSIM_PORTABLE Bits encode_float(const Exact& number, Type type, Round mode) {
  const Bits sign = number.negative ? sign_bit(type) : 0;
  if (number.significand == 0) return sign;
  const int top = highest_bit(number.significand) + number.exponent;
  const int exponent = top > min_exponent(type) ? top : min_exponent(type);
  const int dropped = exponent - fraction_bits(type) - number.exponent;
  const uint64_t kept = dropped <= 0 ? number.significand << -dropped
                                     : round_off(number, dropped < 63 ? dropped : 63, mode);
  // The hidden bit, and a carry out of the fraction, each add one to the exponent field.
  const Bits size =
      (static_cast<Bits>(exponent - min_exponent(type)) << fraction_bits(type)) + kept;
  if (size < infinity(type)) return sign | size;
  return sign | (infinity(type) - (overflows_to_infinity(number.negative, mode) ? 0 : 1));
}

VUSIM_PORTABLE Bits float_from_double(double value, Type type, Round mode = Round::Rint) {
  constexpr int kFractionBits = 52;
  constexpr int kBias = 1023;
  constexpr int kSpecialExponent = 0x7FF;
  constexpr uint64_t kHiddenBit = uint64_t{1} << kFractionBits;
  const auto bits = same_bits<uint64_t>(value);
  const bool negative = (bits >> 63) != 0;
  const int exponent = static_cast<int>(bits >> kFractionBits) & kSpecialExponent;
  const uint64_t fraction = bits % kHiddenBit;
  if (exponent == kSpecialExponent) {
    return fraction != 0 ? quiet_nan(type) : infinity(type) | (negative ? sign_bit(type) : 0);
  }
  if (exponent == 0)
    return encode_float({negative, fraction, 1 - kBias - kFractionBits}, type, mode);
  return encode_float({negative, kHiddenBit + fraction, exponent - kBias - kFractionBits}, type,
                      mode);
}

VUSIM_PORTABLE Bits float_from_integer(int64_t value, Type type, Round mode) {
  const auto bits = static_cast<uint64_t>(value);
  return encode_float({value < 0, value < 0 ? 0 - bits : bits, 0}, type, mode);
}

}  // namespace vusim::reference
