// Element types, and conversion between their bit patterns and plain numbers.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "isa/numbers/units.h"

namespace vusim {

// I4 exists only as one side of a Cast; no buffer holds it.
enum class DataType : std::uint8_t { F16, F32, Bf16, I8, U8, I16, U16, I32, U32, I64, I4 };

inline constexpr std::array kDataTypes{DataType::F16, DataType::F32, DataType::Bf16, DataType::I8,
                                       DataType::U8,  DataType::I16, DataType::U16,  DataType::I32,
                                       DataType::U32, DataType::I64, DataType::I4};

constexpr int bits_of(DataType type) {
  constexpr std::array<std::uint8_t, kDataTypes.size()> kBits{16, 32, 16, 8,  8, 16,
                                                              16, 32, 32, 64, 4};
  return kBits[static_cast<std::size_t>(type)];
}
constexpr Bytes size_of(DataType type) { return Bytes{(bits_of(type) + 7) / 8}; }
constexpr bool is_float(DataType type) { return type <= DataType::Bf16; }
constexpr bool is_unsigned(DataType type) {
  return type == DataType::U8 || type == DataType::U16 || type == DataType::U32;
}

std::string_view name_of(DataType type);
// Ignores letter case; knows `half` and `float`.
std::optional<DataType> find_data_type(std::string_view name);

// One element's bit pattern, in the low bits.
using ElementBits = std::uint64_t;

// `None` rounds as `Rint` does: to nearest, ties to even. `Round` takes ties away from zero.
enum class RoundMode : std::uint8_t { None, Rint, Floor, Ceil, Round, Trunc, Odd };

// Exact, but for an i64 beyond 2^53.
double decode(DataType type, ElementBits bits);
// An integer type's value, sign-extended where the type is signed.
std::int64_t decode_integer(DataType type, ElementBits bits);
// Rounds once. Floats overflow to infinity; integers saturate, and NaN becomes 0 in them.
ElementBits encode(DataType type, double value, RoundMode mode = RoundMode::Rint);
// As `encode`, but exact for all 64 bits of `value`.
ElementBits encode_integer(DataType type, std::int64_t value, RoundMode mode = RoundMode::Rint);
// The largest finite value.
double largest(DataType type);

}  // namespace vusim
