#include "sim/report/text.h"

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>

namespace vusim {
namespace {

constexpr std::array kDirectionControls{
    UTF8PROC_BIDI_CLASS_LRE, UTF8PROC_BIDI_CLASS_RLE, UTF8PROC_BIDI_CLASS_PDF,
    UTF8PROC_BIDI_CLASS_LRO, UTF8PROC_BIDI_CLASS_RLO, UTF8PROC_BIDI_CLASS_LRI,
    UTF8PROC_BIDI_CLASS_RLI, UTF8PROC_BIDI_CLASS_FSI, UTF8PROC_BIDI_CLASS_PDI};

struct Character {
  utf8proc_int32_t code;
  std::size_t bytes;

  [[nodiscard]] bool is_plain() const { return code >= ' ' && code <= '~'; }
  // Not control codes, line and paragraph separators, or what overrides the text's direction.
  [[nodiscard]] bool is_printable() const {
    if (is_plain()) return true;
    const utf8proc_property_t& property = *utf8proc_get_property(code);
    return property.category != UTF8PROC_CATEGORY_CC && property.category != UTF8PROC_CATEGORY_ZL &&
           property.category != UTF8PROC_CATEGORY_ZP &&
           std::ranges::count(kDirectionControls, property.bidi_class) == 0;
  }
  // `printable` puts one ASCII character for each of the others.
  [[nodiscard]] int width() const {
    return !is_plain() && is_printable() ? utf8proc_charwidth(code) : 1;
  }
};

// A byte that starts no valid UTF-8 sequence is read as a NUL.
Character first_character(std::string_view text) {
  utf8proc_int32_t code = 0;
  const utf8proc_ssize_t bytes = utf8proc_iterate(
      reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &code);
  return bytes > 0 ? Character{code, static_cast<std::size_t>(bytes)} : Character{0, 1};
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
    if (!character.is_printable()) {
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
