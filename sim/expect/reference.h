// What a formula says a buffer must hold, and how far rounding may take a right program from it.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "isa/asm/formula.h"
#include "isa/trace/tensor.h"
#include "isa/trace/trace.h"

namespace vusim {

// The buffers' contents at the start, by BufferId; null for one that starts uninitialised.
using InitialData = std::vector<std::shared_ptr<const Tensor>>;

// One value and one bound for each element of the expected buffer.
struct Reference {
  std::vector<double> values;
  std::vector<double> bounds;
};

// Evaluates in double. The assembler has already checked the shapes. The trace gives the buffers,
// and the precision that the program works in.
Reference evaluate(const Expectation& expectation, const Trace& trace, const InitialData& data);

struct Agreement {
  bool ok = true;
  std::int64_t mismatches = 0;
  // At the element that exceeds its bound by most or, if none does, the one with the largest error.
  std::int64_t index = 0;
  double actual = 0;
  double expected = 0;
  double error = 0;
  double bound = 0;
};

// NaN agrees with NaN, and an infinity with itself.
Agreement compare(const Tensor& actual, const Reference& reference);

}  // namespace vusim
