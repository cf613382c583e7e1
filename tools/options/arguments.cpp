#include "tools/options/arguments.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace vusim {

std::vector<std::string> Option::choices() const {
  const bool has_placeholder =
      std::ranges::any_of(value, [](char letter) { return letter >= 'A' && letter <= 'Z'; });
  if (has_placeholder || value.find('|') == std::string_view::npos) return {};
  std::vector<std::string> words(1);
  for (const char letter : value) {
    if (letter == '|') {
      words.emplace_back();
    } else {
      words.back() += letter;
    }
  }
  return words;
}

std::vector<Option> Usage::options() const {
  std::vector<Option> all;
  for (const OptionGroup& group : groups) {
    all.insert(all.end(), group.options.begin(), group.options.end());
  }
  return all;
}

void Arguments::add(const Option& option, std::string value) {
  values_[option.name].push_back(std::move(value));
}

const std::vector<std::string>& Arguments::values(const Option& option) const {
  static const std::vector<std::string> kNone;
  const auto found = values_.find(option.name);
  return found == values_.end() ? kNone : found->second;
}

std::optional<std::string> Arguments::value(const Option& option) const {
  return has(option) ? std::optional(values(option).back()) : std::nullopt;
}

Expected<std::int64_t> Arguments::integer(const Option& option, std::int64_t fallback,
                                          std::int64_t min, std::int64_t max) const {
  const std::optional<std::string> text = value(option);
  if (!text) return fallback;
  std::int64_t number = 0;
  const char* const end = text->data() + text->size();
  const std::from_chars_result parsed = std::from_chars(text->data(), end, number);
  if (parsed.ec == std::errc{} && parsed.ptr == end && number >= min && number <= max) {
    return number;
  }
  return usage_error(fmt::format("{} cannot be '{}'", option.name, *text),
                     fmt::format("give a whole number from {} to {}", min, max));
}

}  // namespace vusim
