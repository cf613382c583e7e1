// The pieces of terminal output: colour, numbers, and users' text made harmless.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "isa/asm/program.h"
#include "isa/diagnostics/wording.h"

namespace vusim {

inline constexpr int kPageWidth = 100;

enum class Tone : std::uint8_t { Plain, Strong, Faint, Good, Bad, Caution, Note };

struct Style {
  bool colour = false;

  // `printable(text)`, in colour if there is any.
  [[nodiscard]] std::string paint(Tone tone, std::string_view text) const;
};

// One line that cannot steer a terminal: a tab becomes a space; other control codes, direction
// overrides and bytes that are not UTF-8 become `?`.
std::string printable(std::string_view text);
// In terminal columns, of which a Chinese character takes two.
int display_width(std::string_view text);
// Cut to `width` columns, ending in `...` if anything was lost.
std::string shorten(std::string_view text, int width);
// A printable paragraph broken at spaces, ending in a line end. The first line is taken to start at
// column `indent`, and the later ones are indented to it.
std::string wrap(std::string_view text, int indent = 0, int width = kPageWidth);

inline std::string grouped(Cycles cycles) { return grouped(cycles.count()); }

}  // namespace vusim
