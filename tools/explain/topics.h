// What `vusim explain` knows: every instruction, call, diagnostic, timing parameter and stall
// reason. Names and figures come from the instruction table, the table of codes and the chip
// profile, and pictures from running small examples.
#pragma once

#include <string>
#include <string_view>

#include "isa/diagnostics/diagnostic.h"
#include "sim/chip/chip.h"
#include "sim/report/json.h"
#include "sim/report/text.h"

namespace vusim::explain {

struct Context {
  Chip chip = default_chip();
  std::string programs_folder;  // of the shipped programs
  Style style;
};

struct Explanation {
  std::string text;
  Json json;
};

// The names of all topics. The JSON is an array of objects: kind, name and summary.
Explanation list_topics(const Context& context);

// Everything of that name, as `bank-conflict` is both a diagnostic and a stall reason; the JSON is
// an array. `instructions`, `diagnostics`, `parameters`, `stalls` and `calls` list one kind.
// An unknown name is an `input` error that offers the nearest.
Expected<Explanation> explain_topic(std::string_view name, const Context& context);

// docs/instructions.md
std::string instruction_reference();

}  // namespace vusim::explain
