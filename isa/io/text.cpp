#include "isa/io/text.h"

#include <iconv.h>

#include <algorithm>
#include <cstdint>

namespace vusim {
namespace {

struct Converted {
  std::string text;  // up to the first fault
  bool is_whole = false;
};

Converted to_utf8(std::string_view bytes, const char* encoding) {
  const iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) return {};
  // Two bytes of UTF-16 make at most three.
  std::string text(bytes.size() + bytes.size() / 2, '\0');
  char* in = const_cast<char*>(bytes.data());  // iconv only reads it
  char* out = text.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.size();
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  text.resize(text.size() - out_left);
  return {std::move(text), in_left == 0};
}

// A byte order mark tells, as does the zero half of an ASCII character.
bool is_utf16_big_endian(std::string_view bytes) {
  return bytes.starts_with("\xFE\xFF") || bytes.starts_with('\0');
}

struct Substitution {
  std::string_view from;
  std::string_view to;
};

constexpr Substitution kSubstitutions[] = {
    {"\r\n", "\n"},  {"\r", "\n"},     // line ends
    {"\u00A0", " "}, {"\u202F", " "},  // no-break spaces
    {"\u2007", " "}, {"\u3000", " "},  // figure and ideographic spaces
    {"\uFEFF", ""},  {"\u200B", ""},   // byte order mark, zero-width space
};

bool is_plain_ascii(char byte) { return static_cast<signed char>(byte) > 0 && byte != '\r'; }

std::string with_plain_spacing(std::string_view text) {
  std::string plain;
  plain.reserve(text.size());
  while (!text.empty()) {
    Substitution step{text.substr(0, 1), text.substr(0, 1)};
    if (!is_plain_ascii(text.front())) {
      const auto* found = std::ranges::find_if(
          kSubstitutions, [&](const Substitution& rule) { return text.starts_with(rule.from); });
      if (found != std::end(kSubstitutions)) step = *found;
    }
    plain += step.to;
    text.remove_prefix(step.from.size());
  }
  return plain;
}

}  // namespace

Expected<std::string> decode_text(const std::string& name, std::string_view bytes) {
  if (std::ranges::all_of(bytes, is_plain_ascii)) return std::string(bytes);
  const Converted converted =
      is_utf16(bytes) ? to_utf8(bytes, is_utf16_big_endian(bytes) ? "UTF-16BE" : "UTF-16LE")
                      : Converted{std::string(bytes), true};
  if (converted.text.find('\0') != std::string::npos) {
    return diagnose(Code::Input, Place{.file = name},
                    "the file holds zero bytes, so it is not UTF-8 or UTF-16 text",
                    "check that it is the file you mean, and save it as UTF-8");
  }
  std::string text = with_plain_spacing(converted.text);
  if (converted.is_whole) return text;
  return diagnose(Code::Input, Place{name, static_cast<int>(std::ranges::count(text, '\n')) + 1},
                  "the file starts as UTF-16, but this line is not valid in that encoding",
                  "copy it again if it was cut short, or save it as UTF-8");
}

bool is_utf16(std::string_view bytes) {
  return bytes.size() >= sizeof(char16_t) &&
         (is_utf16_big_endian(bytes) || bytes.starts_with("\xFF\xFE") || bytes[1] == '\0');
}

bool is_utf8(std::string_view text) {
  return std::ranges::all_of(text, is_plain_ascii) || to_utf8(text, "UTF-8").is_whole;
}

Diagnostic encoding_error(Place place) {
  return diagnose(Code::Input, std::move(place),
                  "this text is not UTF-8: its encoding may be GBK or Windows-1252",
                  "save the file as UTF-8 (in Excel, as \"CSV UTF-8\"), or convert it as with "
                  "`iconv -f GBK -t UTF-8`");
}

}  // namespace vusim
