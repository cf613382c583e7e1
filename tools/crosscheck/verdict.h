// What one question to vusim-cuda came to.
#pragma once

#include <optional>

#include "sim/run/result.h"
#include "tools/crosscheck/connection.h"

namespace vusim::crosscheck {

struct Verdict {
  Reply reply;  // the rest means something only if this is Ok
  Agreement agreement;
  std::optional<Diagnostic> mismatch;
};

// The program's value of an `.expect`ed buffer against the formula as Thrust computes it.
Verdict check_with_library(Connection& cuda, const Result& result, const Expectation& expectation);

// Every byte that the program wrote, on every core, against a replay of its instructions.
Verdict check_with_replay(Connection& cuda, Result& result);

}  // namespace vusim::crosscheck
