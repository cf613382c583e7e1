// How to run, whatever is run.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <chrono>
#include "isa/asm/assembler.h"
#include "isa/machine/machine.h"
#include "sim/run/input_files.h"
#include "sim/run/result.h"

namespace vusim {

struct SimOptions {
  Chip chip = default_chip();
  bool warm = false;  // time the second of two runs, which finds the L2 cache as the first left it
  std::uint64_t seed = 0;
  // By buffer name, instead of generated data. Each has its buffer's type and size.
  TensorsByName inputs;
  std::shared_ptr<InputFiles> input_files;  // more of them, converted to fit each shape
  std::vector<std::string> keep;            // buffers to return besides the outputs
  bool check = true;
  std::optional<bool> auto_sync;  // by default, where the vendor's compiler would do it
  std::vector<Code> allowed;
  bool warnings_as_errors = false;
  std::optional<Cycles> max_cycles;
  std::int64_t max_instructions = kDefaultMaxInstructions;
  // The processor time for which a kernel may run without issuing an instruction.
  std::chrono::seconds max_idle{10};
  bool timeline = false;
  bool waveform = false;
  Bytes step_budget;  // how many bytes of values `Result::steps` may hold
  Arithmetic arithmetic = Arithmetic::Fastest;
  // Checks the values of each run of a Workload in another way, as `--cuda` does.
  std::function<void(Result&, const SimOptions&)> cross_check;
};

}  // namespace vusim
