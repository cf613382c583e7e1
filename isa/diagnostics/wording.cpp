#include "isa/diagnostics/wording.h"

#include <fmt/core.h>

namespace vusim {

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) {
    if (&part != parts.data()) text += separator;
    text += part;
  }
  return text;
}

std::string grouped(std::int64_t number) {
  constexpr int kGroupDigits = 3;
  std::string text = std::to_string(number);
  const int first_digit = number < 0 ? 1 : 0;
  for (auto at = std::ssize(text) - kGroupDigits; at > first_digit; at -= kGroupDigits) {
    text.insert(at, 1, ',');
  }
  return text;
}

std::string counted(std::int64_t number, std::string_view noun) {
  return fmt::format("{} {}{}", grouped(number), noun, number == 1 ? "" : "s");
}

}  // namespace vusim
