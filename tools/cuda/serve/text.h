// Numbers, names and elements as the protocol writes them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tools/cuda/model/instruction.h"
#include "tools/cuda/serve/refusal.h"

namespace vusim::reference {

using Bytes = std::vector<uint8_t>;

constexpr uint64_t kMaxPayloadBytes = uint64_t{4} << 30;

template <typename T>
struct Named {
  std::string_view name;
  T value;
};

template <typename T, size_t N>
std::optional<T> find_named(const Named<T> (&choices)[N], std::string_view name) {
  for (const Named<T>& choice : choices) {
    if (choice.name == name) return choice.value;
  }
  return std::nullopt;
}

// An unknown name may belong to a later version, so it is declined, not failed.
template <typename T, size_t N>
T parse_named(const Named<T> (&choices)[N], std::string_view name, std::string_view what) {
  if (const std::optional<T> value = find_named(choices, name)) return *value;
  decline("unknown " + std::string(what) + " " + in_quotes(name));
}

// Keeps empty parts.
std::vector<std::string_view> split(std::string_view text, char separator);

std::optional<uint64_t> to_unsigned(std::string_view text);
std::optional<double> to_real(std::string_view text);
uint64_t parse_unsigned(std::string_view text, uint64_t highest, std::string_view what);
Type parse_type(std::string_view name);
Space parse_space(std::string_view name);
std::string type_name(Type type);

// The list of a `values=` field, as little-endian elements.
Bytes parse_values(std::string_view list, Type type);

std::string hex_text(Bits bits);
// The shortest text that reads back as the same number.
std::string real_text(double value);
std::string values_text(const Bytes& elements, Type type, bool as_bits);

}  // namespace vusim::reference
