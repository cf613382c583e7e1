// The three array operations from which formulas are built. Pointers are into the back end's
// memory.
#pragma once

#include <cstdint>

#include "tools/cuda/model/number.h"

namespace vusim::reference {

// clang-format off
enum class Map : uint8_t {
  Add, Sub, Mul, Div, Maximum, Minimum,
  Less, LessEqual, Greater, GreaterEqual, Equal, NotEqual, And, Or,
  // Left if right is not 0, or else 0; and the reverse. Their sum chooses between two values.
  KeepIf, KeepUnless,
  Neg, Abs, Exp, Log, Tanh, Erf, Round, Sqrt,
};
// clang-format on
enum class Fold : uint8_t { Sum, Mean, Max, Min, ArgMax, ArgMin };

// A matrix by its steps: a step of 0 broadcasts, and swapping the steps transposes.
struct MatrixView {
  const double* data;
  int row_step;
  int column_step;
};

struct WidenJob {
  const uint8_t* elements;
  Type type;
  int count;
  double* out;
};

// A map of one operand ignores `right`.
struct MapJob {
  Map map;
  MatrixView left;
  MatrixView right;
  int rows;
  int columns;
  double* out;
};

// Folds each row of `in` into one element of `out`.
struct FoldJob {
  Fold fold;
  MatrixView in;
  int rows;
  int columns;
  double* out;
};

}  // namespace vusim::reference
