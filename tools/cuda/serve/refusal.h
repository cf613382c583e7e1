// Why a request gets no results. It is thrown while the request is read, and becomes its reply.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace vusim::reference {

struct Refusal {
  enum class Kind {
    NotChecked,
    Error,
    LostFraming,  // An error after which the next request cannot be found.
  };

  Kind kind;
  std::string message;
  std::optional<uint64_t> instruction = std::nullopt;
};

[[noreturn]] inline void fail(std::string message) {
  throw Refusal{Refusal::Kind::Error, std::move(message)};
}

[[noreturn]] inline void decline(std::string message) {
  throw Refusal{Refusal::Kind::NotChecked, std::move(message)};
}

// The caller's text as part of a message: short, and free of control codes.
inline std::string in_quotes(std::string_view text) {
  constexpr size_t kLongest = 60;
  std::string result = "'";
  for (const char c : text.substr(0, kLongest)) result += c >= ' ' && c <= '~' ? c : '?';
  return result + (text.size() > kLongest ? "...'" : "'");
}

}  // namespace vusim::reference
