// Running the small programs that show an instruction, a diagnostic or a stall.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "isa/table/instruction_table.h"
#include "sim/run/simulate.h"

namespace vusim::explain {

// `name` is as `vusim programs` lists it.
Expected<std::string> shipped_text(const std::string& folder, std::string_view name);
// `file` is what diagnostics call the text.
Result run_source(const std::string& file, std::string_view text, const SimOptions& options,
                  const Params& params = {});

struct Example {
  std::string source;
  Result result;  // with its timeline and the values of its steps
};

// The instruction's example from text/instructions.txt: once for each of its types if the example
// leaves the type open, f32 first.
std::vector<Example> run_examples(const Instruction& row, const Chip& chip);
// Its uses of the instruction.
std::vector<const Op*> uses_of(Opcode opcode, const Example& example);

}  // namespace vusim::explain
