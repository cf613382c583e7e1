#include <fmt/core.h>
#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "isa/io/files.h"

namespace vusim {
namespace {

struct Encoding {
  const char* name;  // as iconv knows it
  std::size_t unit_bytes;
};

constexpr Encoding kUtf8{"UTF-8", 1};
constexpr Encoding kUtf16Little{"UTF-16LE", 2};
constexpr Encoding kUtf16Big{"UTF-16BE", 2};
constexpr std::string_view kReplacementCharacter = "\uFFFD";

// Without a byte order mark, UTF-16 shows in the zero half of its ASCII characters.
Encoding encoding_of(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE")) return kUtf16Little;
  if (bytes.starts_with("\xFE\xFF")) return kUtf16Big;
  if (bytes.size() < 2 || (bytes[0] != '\0' && bytes[1] != '\0')) return kUtf8;
  return bytes[0] == '\0' ? kUtf16Big : kUtf16Little;
}

std::optional<std::string> to_utf8(std::string_view bytes, Encoding encoding) {
  const iconv_t converter = iconv_open(kUtf8.name, encoding.name);
  if (converter == reinterpret_cast<iconv_t>(-1)) return std::nullopt;
  std::string text;
  std::array<char, 1 << 14> chunk;
  char* in = const_cast<char*>(bytes.data());  // iconv only reads it
  std::size_t in_left = bytes.size();
  while (in_left > 0) {
    char* out = chunk.data();
    std::size_t out_left = chunk.size();
    const bool invalid =
        iconv(converter, &in, &in_left, &out, &out_left) == std::size_t(-1) && errno != E2BIG;
    text.append(chunk.data(), out);
    if (!invalid) continue;
    text += kReplacementCharacter;
    const std::size_t skipped = std::min(encoding.unit_bytes, in_left);
    in += skipped;
    in_left -= skipped;
  }
  iconv_close(converter);
  return text;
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
  const Encoding encoding = encoding_of(bytes);
  const std::optional<std::string> text = to_utf8(bytes, encoding);
  if (!text) {
    return diagnose(Code::Input, Place{.file = name},
                    fmt::format("this system cannot convert {} text", encoding.name),
                    "save the file as UTF-8");
  }
  if (text->find('\0') != std::string::npos) {
    return diagnose(Code::Input, Place{.file = name},
                    "the file holds zero bytes, so it is not UTF-8 or UTF-16 text",
                    "check that it is the file you mean, and save it as UTF-8");
  }
  return with_plain_spacing(*text);
}

}  // namespace vusim
