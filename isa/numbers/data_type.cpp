#include "isa/numbers/data_type.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "isa/diagnostics/spelling.h"
#include "isa/numbers/half.h"
#include "isa/numbers/mask.h"

namespace vusim {
namespace {

constexpr std::array<std::string_view, kDataTypes.size()> kTypeNames{
    "f16", "f32", "bf16", "i8", "u8", "i16", "u16", "i32", "u32", "i64", "i4"};

struct FloatFormat {
  int fraction_bits;
  int exponent_bits;

  [[nodiscard]] int min_exponent() const { return 2 - (1 << (exponent_bits - 1)); }
  [[nodiscard]] ElementBits sign() const { return 1ULL << (fraction_bits + exponent_bits); }
  [[nodiscard]] ElementBits infinity() const { return low_bits(exponent_bits) << fraction_bits; }
  [[nodiscard]] ElementBits nan() const { return infinity() | 1ULL << (fraction_bits - 1); }
};

FloatFormat format_of(DataType type) {
  if (type == DataType::F16) return {10, 5};
  return {type == DataType::F32 ? 23 : 7, 8};
}

// A finite number, exactly: significand * 2^exponent.
struct ExactNumber {
  bool negative;
  std::uint64_t significand;
  int exponent;
};

ExactNumber exact_number(double value) {
  const auto bits = std::bit_cast<std::uint64_t>(value);
  const auto biased = static_cast<int>((bits >> 52) & 0x7FF);
  const std::uint64_t hidden_bit = biased != 0 ? 1ULL << 52 : 0;
  return {std::signbit(value), (bits & low_bits(52)) | hidden_bit, std::max(biased, 1) - 1075};
}

// The magnitude in units of 2^exponent. The caller makes sure that it fits.
std::uint64_t round_to_units(ExactNumber number, int exponent, RoundMode mode) {
  const int shift = exponent - number.exponent;
  if (shift <= 0) return number.significand << -shift;
  const std::uint64_t kept = shift < 64 ? number.significand >> shift : 0;
  const std::uint64_t rest = number.significand & low_bits(shift);
  if (rest == 0) return kept;
  const std::uint64_t half = shift <= 64 ? 1ULL << (shift - 1) : kAllBits;
  switch (mode) {
    case RoundMode::Floor:
      return kept + (number.negative ? 1 : 0);
    case RoundMode::Ceil:
      return kept + (number.negative ? 0 : 1);
    case RoundMode::Round:
      return kept + (rest >= half ? 1 : 0);
    case RoundMode::Trunc:
      return kept;
    case RoundMode::Odd:
      return kept | 1;
    default:
      return kept + (rest > half || (rest == half && (kept & 1) != 0) ? 1 : 0);
  }
}

bool rounds_towards_zero(RoundMode mode, bool negative) {
  return mode == RoundMode::Trunc || mode == RoundMode::Odd ||
         mode == (negative ? RoundMode::Ceil : RoundMode::Floor);
}

ElementBits encode_float(FloatFormat format, ExactNumber number, RoundMode mode) {
  const ElementBits sign = number.negative ? format.sign() : 0;
  if (number.significand == 0) return sign;
  const int leading = 63 - std::countl_zero(number.significand) + number.exponent;
  const int exponent = std::max(leading, format.min_exponent());
  // The leading one is left in, so that it carries into the exponent field.
  const ElementBits magnitude =
      (static_cast<ElementBits>(exponent - format.min_exponent()) << format.fraction_bits) +
      round_to_units(number, exponent - format.fraction_bits, mode);
  if (magnitude < format.infinity()) return sign | magnitude;
  return sign | (format.infinity() - (rounds_towards_zero(mode, number.negative) ? 1 : 0));
}

ElementBits saturate_integer(DataType type, bool negative, std::uint64_t magnitude) {
  const std::uint64_t highest = low_bits(bits_of(type) - (is_unsigned(type) ? 0 : 1));
  if (!negative) return std::min(magnitude, highest);
  if (is_unsigned(type)) return 0;
  return (0 - std::min(magnitude, highest + 1)) & low_bits(bits_of(type));
}

}  // namespace

std::string_view name_of(DataType type) { return kTypeNames[static_cast<std::size_t>(type)]; }

std::optional<DataType> find_data_type(std::string_view name) {
  const std::string wanted = lower_case(name);
  if (wanted == "half") return DataType::F16;
  if (wanted == "float") return DataType::F32;
  for (const DataType type : kDataTypes) {
    if (name_of(type) == wanted) return type;
  }
  return std::nullopt;
}

double decode(DataType type, ElementBits bits) {
  switch (type) {
    case DataType::F16:
      return half_to_float(static_cast<HalfBits>(bits));
    case DataType::F32:
      return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    case DataType::Bf16:
      return std::bit_cast<float>(static_cast<std::uint32_t>(bits << 16));
    default:
      return static_cast<double>(decode_integer(type, bits));
  }
}

std::int64_t decode_integer(DataType type, ElementBits bits) {
  if (is_unsigned(type)) return static_cast<std::int64_t>(bits & low_bits(bits_of(type)));
  const int spare = 64 - bits_of(type);
  return static_cast<std::int64_t>(bits << spare) >> spare;
}

ElementBits encode(DataType type, double value, RoundMode mode) {
  if (is_float(type)) {
    const FloatFormat format = format_of(type);
    if (std::isnan(value)) return format.nan();
    if (std::isinf(value)) return format.infinity() | (value < 0 ? format.sign() : 0);
    return encode_float(format, exact_number(value), mode);
  }
  if (std::isnan(value)) return 0;
  const std::uint64_t magnitude =
      std::abs(value) >= 0x1p64 ? kAllBits : round_to_units(exact_number(value), 0, mode);
  return saturate_integer(type, value < 0, magnitude);
}

ElementBits encode_integer(DataType type, std::int64_t value, RoundMode mode) {
  const auto bits = static_cast<std::uint64_t>(value);
  const std::uint64_t magnitude = value < 0 ? 0 - bits : bits;
  if (is_float(type)) return encode_float(format_of(type), {value < 0, magnitude, 0}, mode);
  return saturate_integer(type, value < 0, magnitude);
}

double largest(DataType type) {
  return decode(type, is_float(type) ? format_of(type).infinity() - 1
                                     : saturate_integer(type, false, kAllBits));
}

}  // namespace vusim
