#include "sim/report/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <span>

namespace vusim {
namespace {

struct CodeRange {
  char32_t first;
  char32_t last;
};

// Control codes, the direction overrides, and what UTF-8 may not encode.
constexpr CodeRange kUnprintable[] = {{0x00, 0x1F},     {0x7F, 0x9F},     {0x2028, 0x202E},
                                      {0x2066, 0x2069}, {0xD800, 0xDFFF}, {0x110000, 0x1FFFFF}};
// The large East Asian and emoji blocks; `wcwidth` would depend on the user's locale.
constexpr CodeRange kDoubleWidth[] = {{0x1100, 0x115F}, {0x2E80, 0xA4CF},   {0xAC00, 0xD7A3},
                                      {0xF900, 0xFAFF}, {0xFE30, 0xFE6F},   {0xFF00, 0xFF60},
                                      {0xFFE0, 0xFFE6}, {0x1F300, 0x1FAFF}, {0x20000, 0x3FFFD}};

bool is_among(char32_t code, std::span<const CodeRange> ranges) {
  return std::ranges::any_of(
      ranges, [code](CodeRange range) { return range.first <= code && code <= range.last; });
}

struct Character {
  char32_t code;
  std::size_t bytes;

  [[nodiscard]] int width() const { return is_among(code, kDoubleWidth) ? 2 : 1; }
};

// A byte that starts no valid UTF-8 sequence is read as a NUL.
Character first_character(std::string_view text) {
  constexpr Character kInvalid{0, 1};
  constexpr std::array<char32_t, 5> kSmallestOfLength{0, 0, 0x80, 0x800, 0x10000};
  const auto lead = static_cast<unsigned char>(text.front());
  const auto length = static_cast<std::size_t>(std::countl_one(lead));
  if (length == 0) return {lead, 1};
  if (length == 1 || length >= kSmallestOfLength.size() || length > text.size()) return kInvalid;
  char32_t code = lead & (0x7FU >> length);
  for (const unsigned char byte : text.substr(1, length - 1)) {
    if (std::countl_one(byte) != 1) return kInvalid;
    code = code << 6 | (byte & 0x3FU);
  }
  return code < kSmallestOfLength[length] ? kInvalid : Character{code, length};
}

}  // namespace

std::string Style::paint(Tone tone, std::string_view text) const {
  constexpr std::array kSelectors{"0", "1", "2", "32", "1;31", "1;33", "36"};
  if (!colour || tone == Tone::Plain || text.empty()) return printable(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", kSelectors[static_cast<std::size_t>(tone)],
                     printable(text));
}

std::string printable(std::string_view text) {
  std::string safe;
  while (!text.empty()) {
    const Character character = first_character(text);
    if (is_among(character.code, kUnprintable)) {
      safe += character.code == '\t' || character.code == '\n' ? ' ' : '?';
    } else {
      safe += text.substr(0, character.bytes);
    }
    text.remove_prefix(character.bytes);
  }
  return safe;
}

int display_width(std::string_view text) {
  int width = 0;
  while (!text.empty()) {
    const Character character = first_character(text);
    width += character.width();
    text.remove_prefix(character.bytes);
  }
  return width;
}

std::string shorten(std::string_view text, int width) {
  constexpr std::string_view kEllipsis = "...";
  if (display_width(text) <= width) return std::string(text);
  int room = width - static_cast<int>(kEllipsis.size());
  std::size_t kept = 0;
  while (kept < text.size()) {
    const Character character = first_character(text.substr(kept));
    room -= character.width();
    if (room < 0) break;
    kept += character.bytes;
  }
  return fmt::format("{}{}", text.substr(0, kept), kEllipsis);
}

std::string wrap(std::string_view text, int indent, int width) {
  std::string lines;
  int column = indent;
  while (!text.empty()) {
    const std::string_view word = text.substr(0, text.find(' '));
    text.remove_prefix(std::min(word.size() + 1, text.size()));
    const int word_width = display_width(word);
    if (column > indent && column + 1 + word_width > width) {
      lines += '\n';
      lines.append(indent, ' ');
      column = indent;
    } else if (column > indent) {
      lines += ' ';
      ++column;
    }
    lines += printable(word);
    column += word_width;
  }
  return lines + '\n';
}

}  // namespace vusim
