// The one entry point of every tool: values first, then hazards and time.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "isa/asm/assembler.h"
#include "isa/machine.h"
#include "sim/check/checker.h"
#include "sim/result.h"

namespace vusim {

struct SimOptions {
  Chip chip = default_chip();
  std::uint64_t seed = 0;
  // By buffer name, instead of generated data. Each has its buffer's type and size.
  std::map<std::string, std::shared_ptr<const Tensor>> inputs;
  std::vector<std::string> keep;  // buffers to return besides the outputs
  bool check = true;
  bool auto_sync = false;
  std::vector<Code> allowed;
  bool warnings_as_errors = false;
  std::optional<Cycles> max_cycles;
  bool timeline = false;
  bool waveform = false;
  Bytes step_budget;  // how many bytes of values `Result::steps` may hold
  Arithmetic arithmetic = Arithmetic::Fastest;
};

// An assembly with errors gives a result that has only those.
Result simulate(Assembly assembly, const SimOptions& options = {});

// For a front end that computed the values itself as it issued: checks and times its trace.
// `assembly.diagnostics` holds what it found on the way.
Result analyse(Assembly assembly, FrontEnd front_end, const SimOptions& options);

// Adds diagnostics found after the run, under the same waivers and `warnings_as_errors`.
void add_diagnostics(Result& result, Diagnostics found, const SimOptions& options);

}  // namespace vusim
