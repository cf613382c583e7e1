#include "tools/cuda/serve/text.h"

#include <array>
#include <charconv>
#include <cstdlib>

namespace vusim::reference {
namespace {

constexpr Named<Type> kTypeNames[] = {{"f16", Type::F16}, {"f32", Type::F32}, {"bf16", Type::Bf16},
                                      {"i4", Type::I4},   {"i8", Type::I8},   {"u8", Type::U8},
                                      {"i16", Type::I16}, {"u16", Type::U16}, {"i32", Type::I32},
                                      {"u32", Type::U32}, {"i64", Type::I64}, {"u64", Type::U64}};
constexpr Named<Space> kSpaceNames[] = {{"ub", Space::Ub}, {"gm", Space::Gm}};

// Text is for small cases; a short line must not be able to ask for gigabytes.
constexpr uint64_t kMaxTextElements = uint64_t{1} << 24;

template <typename Integer>
std::optional<Integer> whole_text_as(std::string_view text, int base = 10) {
  Integer value = 0;
  const char* const end = text.data() + text.size();
  const std::from_chars_result result = std::from_chars(text.data(), end, value, base);
  if (result.ec != std::errc() || result.ptr != end) return std::nullopt;
  return value;
}

template <typename... Args>
std::string chars_of(Args... args) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), args...).ptr};
}

std::optional<Bits> integer_element(int64_t value, Type type) {
  if (is_float(type)) return float_from_integer(value, type, Round::Rint);
  const Bits bits = static_cast<Bits>(value) & all_ones(type);
  if (to_integer(bits, type) != value || (value < 0 && is_unsigned(type))) return std::nullopt;
  return bits;
}

std::optional<Bits> text_element(std::string_view text, Type type) {
  if (text.starts_with("0x") || is_unsigned(type)) {
    const std::optional<uint64_t> bits = to_unsigned(text);
    return bits && *bits <= all_ones(type) ? bits : std::nullopt;
  }
  if (is_float(type)) {
    const std::optional<double> value = to_real(text);
    return value ? std::optional(float_from_double(*value, type)) : std::nullopt;
  }
  const std::optional<int64_t> value = whole_text_as<int64_t>(text);
  return value ? integer_element(*value, type) : std::nullopt;
}

class ValueList {
 public:
  explicit ValueList(Type type) : type_(type) {}

  void add_item(std::string_view item) {
    if (const size_t dots = item.find(".."); dots != std::string_view::npos) {
      const std::optional<int32_t> first = whole_text_as<int32_t>(item.substr(0, dots));
      const std::optional<int32_t> last = whole_text_as<int32_t>(item.substr(dots + 2));
      if (!first || !last || *first > *last) fail(in_quotes(item) + " is not a rising range");
      for (int64_t value = *first; value <= *last; ++value)
        add(integer_element(value, type_), 1, item);
      return;
    }
    const size_t star = item.find('*');
    const uint64_t count =
        star == std::string_view::npos
            ? 1
            : parse_unsigned(item.substr(star + 1), kMaxTextElements, "a run's length");
    add(text_element(item.substr(0, star), type_), count, item);
  }

  Bytes take() { return std::move(bytes_); }

 private:
  void add(std::optional<Bits> bits, uint64_t count, std::string_view item) {
    if (!bits) fail(in_quotes(item) + " is not a value of type " + type_name(type_));
    const unsigned size = byte_size(type_);
    const size_t start = bytes_.size();
    if (start / size + count > kMaxTextElements) fail("too many values; send them with raw=");
    bytes_.resize(start + count * size);
    for (uint64_t i = 0; i < count; ++i) store_bits(&bytes_[start + i * size], size, *bits);
  }

  Type type_;
  Bytes bytes_;
};

std::string element_text(Bits bits, Type type) {
  if (is_unsigned(type)) return chars_of(bits);
  return is_float(type) ? real_text(to_double(bits, type)) : chars_of(to_integer(bits, type));
}

}  // namespace

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (;;) {
    const size_t end = text.find(separator);
    parts.push_back(text.substr(0, end));
    if (end == std::string_view::npos) return parts;
    text.remove_prefix(end + 1);
  }
}

std::optional<uint64_t> to_unsigned(std::string_view text) {
  return text.starts_with("0x") ? whole_text_as<uint64_t>(text.substr(2), 16)
                                : whole_text_as<uint64_t>(text);
}

std::optional<double> to_real(std::string_view text) {
  const std::string terminated(text);
  char* end = nullptr;
  const double value = std::strtod(terminated.c_str(), &end);
  if (text.empty() || end != terminated.c_str() + terminated.size()) return std::nullopt;
  return value;
}

uint64_t parse_unsigned(std::string_view text, uint64_t highest, std::string_view what) {
  const std::optional<uint64_t> value = to_unsigned(text);
  if (!value || *value > highest) {
    fail(std::string(what) + " must be an integer from 0 to " + chars_of(highest) + ", not " +
         in_quotes(text));
  }
  return *value;
}

Type parse_type(std::string_view name) { return parse_named(kTypeNames, name, "type"); }
Space parse_space(std::string_view name) { return parse_named(kSpaceNames, name, "memory"); }

std::string type_name(Type type) { return std::string(kTypeNames[static_cast<int>(type)].name); }

Bytes parse_values(std::string_view list, Type type) {
  ValueList values(type);
  for (const std::string_view item : split(list, ',')) values.add_item(item);
  return values.take();
}

std::string hex_text(Bits bits) { return "0x" + chars_of(bits, 16); }

std::string real_text(double value) { return std::isnan(value) ? "nan" : chars_of(value); }

std::string values_text(const Bytes& elements, Type type, bool as_bits) {
  const unsigned size = byte_size(type);
  std::string text;
  for (size_t offset = 0; offset < elements.size(); offset += size) {
    const Bits bits = load_bits(&elements[offset], size);
    if (offset != 0) text += ',';
    text += as_bits ? hex_text(bits) : element_text(bits, type);
  }
  return text;
}

}  // namespace vusim::reference
