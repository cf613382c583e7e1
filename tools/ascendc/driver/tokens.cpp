#include "tools/ascendc/driver/tokens.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>

namespace vusim::cc {
namespace {

constexpr unsigned char kFirstNonAscii = 0x80;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool continues_name(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return std::isalnum(byte) != 0 || c == '_' || c == '$' || byte >= kFirstNonAscii;
}

// The length of `text` up to the end of the first `mark` from `from`; all of it if there is none.
std::size_t length_through(std::string_view text, std::string_view mark, std::size_t from) {
  const std::size_t found = text.find(mark, from);
  return found == std::string_view::npos ? text.size() : found + mark.size();
}

std::size_t quoted_length(std::string_view text) {
  std::size_t length = 1;
  while (length < text.size() && text[length] != text.front() && text[length] != '\n') {
    length += text[length] == '\\' ? 2 : 1;
  }
  return std::min(length + 1, text.size());
}

std::size_t word_length(std::string_view text) {
  std::size_t length = 0;
  const bool number = is_digit(text.front());
  while (length < text.size() &&
         (continues_name(text[length]) || (number && text[length] == '\''))) {
    ++length;
  }
  const std::string_view word = text.substr(0, length);
  const bool raw = word == "R" || word == "LR" || word == "uR" || word == "UR" || word == "u8R";
  if (!raw || !text.substr(length).starts_with('"')) return length;
  const std::size_t open = std::min(text.find('(', length), text.size());
  return length_through(text, fmt::format("){}\"", text.substr(length + 1, open - length - 1)),
                        open);
}

std::size_t token_length(std::string_view text) {
  if (text.front() == '"' || text.front() == '\'') return quoted_length(text);
  if (continues_name(text.front())) return word_length(text);
  return text.starts_with("::") || text.starts_with("->") ? 2 : 1;
}

// Follows `# 12 "file" 3`, which says where the next line comes from.
bool follow_marker(std::string_view directive, Token& position) {
  if (!directive.starts_with("# ")) return false;
  const char* const end = directive.data() + directive.size();
  int line = 0;
  const std::from_chars_result number = std::from_chars(directive.data() + 2, end, line);
  const std::string_view rest(number.ptr, end - number.ptr);
  if (number.ec != std::errc{} || !rest.starts_with(" \"")) return false;
  position.line = line;
  position.file = rest.substr(1, quoted_length(rest.substr(1)));
  position.in_system_header = rest.find('3', position.file.size() + 1) != std::string_view::npos;
  return true;
}

}  // namespace

bool Token::is_name() const {
  return !text.empty() && continues_name(text.front()) && !is_digit(text.front()) &&
         !text.ends_with('"');
}

Place Token::place() const {
  Place place{.line = line};
  for (std::size_t index = 1; index + 1 < file.size(); ++index) {
    if (file[index] == '\\') ++index;
    place.file += file[index];
  }
  return place;
}

Tokens::Tokens(std::string_view source) {
  Token position;
  while (!source.empty()) {
    std::size_t length = 1;
    if (source.front() == '#' || source.starts_with("//")) {
      length = length_through(source, "\n", 0);
    } else if (source.starts_with("/*")) {
      length = length_through(source, "*/", 2);
    } else if (std::isspace(static_cast<unsigned char>(source.front())) == 0) {
      length = token_length(source);
      position.text = source.substr(0, length);
      tokens_.push_back(position);
    }
    const std::string_view passed = source.substr(0, length);
    position.line += static_cast<int>(std::ranges::count(passed, '\n'));
    if (follow_marker(passed, position) && !position.file.starts_with("\"<") &&
        !position.file.ends_with("//\"")) {
      // A system header's macro is marked as such within the user's file too.
      files_.try_emplace(position.place().file, true).first->second &= position.in_system_header;
    }
    source.remove_prefix(length);
  }
}

bool Tokens::is_triple(std::size_t index, char character) const {
  const std::string_view text(&character, 1);
  return is(index, text) && is(index + 1, text) && is(index + 2, text) &&
         tokens_[index + 2].text.data() == tokens_[index].text.data() + 2;
}

std::optional<std::size_t> Tokens::partner(std::size_t index) const {
  constexpr std::string_view kBrackets = "()[]{}";
  const std::string_view own = (*this)[index].text;
  const std::size_t kind = own.size() == 1 ? kBrackets.find(own) : std::string_view::npos;
  if (kind == std::string_view::npos) return std::nullopt;
  const std::string_view other = kBrackets.substr(kind ^ 1, 1);
  for (int depth = 0; index < size(); kind % 2 == 0 ? ++index : --index) {
    depth += static_cast<int>(is(index, own)) - static_cast<int>(is(index, other));
    if (depth == 0) return index;
  }
  return std::nullopt;
}

std::string Tokens::spelling(std::size_t begin, std::size_t end) const {
  std::string text;
  for (std::size_t index = begin; index < end; ++index) {
    const std::string_view before = (*this)[index - 1].text;
    if (index > begin && before.data() + before.size() != tokens_[index].text.data()) text += ' ';
    text += tokens_[index].text;
  }
  return text;
}

std::string literal(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += std::isprint(byte) != 0 ? std::string(1, c) : fmt::format("\\{:03o}", byte);
  }
  return quoted + '"';
}

}  // namespace vusim::cc
