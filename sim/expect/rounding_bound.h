// Formula arithmetic that carries, beside each value, how far a program's rounding may move it.
// docs/numerics.md states the rules.
#pragma once

#include <cstdint>
#include <span>

#include "isa/asm/formula.h"
#include "isa/trace/trace.h"

namespace vusim {

struct Bounded {
  double value = 0;
  double error = 0;
};

// One rounding moves a value by at most `relative` times its size, plus `absolute` near zero.
struct Precision {
  double relative = 0;
  double absolute = 0;

  static Precision of(DataType type);
  [[nodiscard]] Bounded round(Bounded exact, double roundings = 1) const;
};

// The coarsest precision in which a program adds, and in which it rounds at all.
struct WorkingPrecision {
  Precision sums;
  Precision others;

  static WorkingPrecision of(const Trace& trace);
};

// An elementwise operation, whose results replace `a`. It ignores the operands that it lacks.
void apply_bounded(FormulaOp op, Precision precision, std::span<Bounded> a,
                   std::span<const Bounded> b, std::span<const Bounded> c = {});

// What is known of a sum's terms.
struct SumOfTerms {
  double sum = 0;
  double magnitude = 0;  // the sum of their absolute values
  double error = 0;      // the sum of their errors
};

Bounded bound_sum(SumOfTerms terms, std::int64_t count, Precision precision);

}  // namespace vusim
