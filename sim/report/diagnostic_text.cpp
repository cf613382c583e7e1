#include "sim/report/diagnostic_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace vusim {
namespace {

constexpr int kExcerptWidth = 120;
constexpr std::size_t kBytesBeforeCaret = 80;
constexpr int kLongestMessage = 1000;

std::string location_text(const Place& place) {
  if (place.file.empty()) return "vusim:";
  if (place.line == 0) return place.file + ":";
  if (place.column == 0) return fmt::format("{}:{}:", place.file, place.line);
  return fmt::format("{}:{}:{}:", place.file, place.line, place.column);
}

// A caret, and tildes under the rest of the word.
std::string underline(std::string_view from_caret) {
  const auto word_end = std::ranges::find_if_not(
      from_caret, [](unsigned char byte) { return std::isalnum(byte) != 0 || byte == '_'; });
  const auto length = std::clamp<std::ptrdiff_t>(word_end - from_caret.begin(), 1, kPageWidth / 2);
  return "^" + std::string(length - 1, '~');
}

std::string excerpt(const Place& place, std::optional<Tone> caret, const Style& style) {
  if (place.line == 0 || place.text.empty()) return {};
  const std::size_t at = std::min<std::size_t>(std::max(place.column - 1, 0), place.text.size());
  const std::string before =
      at <= kBytesBeforeCaret
          ? place.text.substr(0, at)
          : "..." + place.text.substr(at - kBytesBeforeCaret / 2, kBytesBeforeCaret / 2);
  const std::string_view after = std::string_view(place.text).substr(at);
  const std::string gutter = fmt::format("{:>5}", place.line);
  std::string lines = fmt::format("{} {}\n", style.paint(Tone::Faint, gutter + " |"),
                                  printable(shorten(before + std::string(after), kExcerptWidth)));
  if (caret && place.column > 0) {
    lines += fmt::format("{:{}} {} {:{}}{}\n", "", gutter.size(), style.paint(Tone::Faint, "|"), "",
                         display_width(before), style.paint(*caret, underline(after)));
  }
  return lines;
}

std::string remark(Tone tone, std::string_view label, std::string_view text, const Style& style) {
  return fmt::format("  {} {}\n", style.paint(tone, label),
                     printable(shorten(text, kLongestMessage)));
}

std::string diagnostic_text(const Diagnostic& diagnostic, const Style& style) {
  const bool error = diagnostic.severity == Severity::Error;
  const Tone tone = error ? Tone::Bad : Tone::Caution;
  std::string text = fmt::format(
      "{} {} {} [{}]\n", style.paint(Tone::Strong, location_text(diagnostic.place)),
      style.paint(tone, error ? "error:" : "warning:"),
      printable(shorten(diagnostic.message, kLongestMessage)), info(diagnostic.code).name);
  text += excerpt(diagnostic.place, tone, style);
  if (diagnostic.related) {
    text += fmt::format("{} {} {}\n", style.paint(Tone::Strong, location_text(*diagnostic.related)),
                        style.paint(Tone::Note, "note:"), printable(diagnostic.related_label));
    text += excerpt(*diagnostic.related, std::nullopt, style);
  }
  for (const std::string& note : diagnostic.notes) text += remark(Tone::Note, "note:", note, style);
  if (diagnostic.count > 1) {
    text += remark(Tone::Note, "note:", "happens " + counted(diagnostic.count, "time"), style);
  }
  if (!diagnostic.fix.empty()) text += remark(Tone::Good, "fix:", diagnostic.fix, style);
  return text;
}

}  // namespace

std::string diagnostics_text(const Diagnostics& diagnostics, const Style& style) {
  FindingCap cap;
  const std::string listed = listed_text(diagnostics, cap, style);
  return listed + unlisted_text(cap, style);
}

std::string listed_text(const Diagnostics& diagnostics, FindingCap& cap, const Style& style) {
  std::string text;
  for (const ListedFinding& listed : cap.admit(diagnostics)) {
    text += diagnostic_text(*listed.finding, style);
  }
  return text;
}

std::string unlisted_text(const FindingCap& cap, const Style& style) {
  std::string text;
  for (const std::string& sentence : cap.summary()) {
    text += fmt::format("{} {} {}\n", style.paint(Tone::Strong, location_text({})),
                        style.paint(Tone::Note, "note:"), sentence);
  }
  return text;
}

}  // namespace vusim
