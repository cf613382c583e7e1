// Timing a test's program text.
#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "sim/timing/timing.h"
#include "tests/support/run_program.h"

namespace vusim {

inline Trace trace_of(const std::string& text) {
  Assembly assembly = assemble_text(text);
  EXPECT_FALSE(has_errors(assembly.diagnostics)) << assembly.diagnostics.front().message;
  return std::move(assembly.program.trace);
}

inline Chip chip_with(const std::vector<std::string>& settings) {
  return *load_chip("910b", settings);
}

inline std::int64_t cycles_of(const std::string& text, const Chip& chip = default_chip(),
                              const TimingOptions& options = {}) {
  return time_trace(trace_of(text), chip, options).cycles.count();
}

}  // namespace vusim
