#include "isa/io/conversion.h"

#include <fmt/core.h>

#include <cmath>

namespace vusim {
namespace {

constexpr long double kSmallestFloatBits = 2049;
constexpr long double kLargestFloatBits = UINT16_MAX;

std::string wide_number_text(long double number) {
  const auto narrow = static_cast<double>(number);
  return narrow == number ? fmt::format("{}", narrow) : fmt::format("{}", number);
}

}  // namespace

Conversion::Conversion(const Buffer& buffer, Source source)
    : buffer_(buffer), source_(source), values_(Tensor::zeros(buffer.type, buffer.shape)) {}

void Conversion::set(std::int64_t index, long double value) {
  const bool is_wide_integer = values_.type == DataType::I64 && value >= INT64_MIN &&
                               value <= INT64_MAX && value == std::trunc(value);
  if (is_wide_integer) {
    return values_.set_bits(index, static_cast<ElementBits>(static_cast<std::int64_t>(value)));
  }
  values_.set_value(index, static_cast<double>(value));
  // What an i64 saturates to may be the same double as the value, and yet another number.
  const long double stored =
      values_.type == DataType::I64
          ? static_cast<long double>(decode_integer(values_.type, values_.bits(index)))
          : values_.value(index);
  if (stored == value || (std::isnan(stored) && std::isnan(value))) return;
  const bool only_rounded = is_float(values_.type) && std::isfinite(stored) && stored != 0;
  if (only_rounded && source_ == Source::Decimal) return;
  if (changes_++ > 0) return;
  first_index_ = index;
  first_value_ = value;
}

LoadedData Conversion::finish(const std::string& path) {
  Diagnostics warnings;
  if (changes_ > 0) {
    warnings.push_back(diagnose(
        Code::Lossy, Place{.file = path},
        fmt::format(
            "converting to {} changes {} of the {} values of {}; element {} was {} and is {}",
            name_of(values_.type), changes_, values_.size(), buffer_.name, first_index_,
            wide_number_text(first_value_),
            is_float(values_.type) ? wide_number_text(values_.value(first_index_))
                                   : element_text(values_, first_index_)),
        fmt::format("save the data as {}, or pass --allow lossy", name_of(values_.type))));
  }
  return {std::move(values_), std::move(warnings)};
}

bool could_be_float_bits(long double integer, DataType type) {
  return (type == DataType::F16 || type == DataType::Bf16) &&
         std::abs(integer) >= kSmallestFloatBits && std::abs(integer) <= kLargestFloatBits;
}

Diagnostic data_error(const std::string& path, std::string message, std::string fix) {
  return diagnose(Code::Input, Place{.file = path}, std::move(message), std::move(fix));
}

Diagnostic misfit(const std::string& path, const std::string& found, const Buffer& buffer) {
  return data_error(
      path,
      fmt::format("the file holds {}, but {} is {}, which has {} elements", found, buffer.name,
                  type_and_shape(buffer.type, buffer.shape), buffer.shape.elements()),
      "give data of the buffer's shape, or change the shape with -D");
}

}  // namespace vusim
