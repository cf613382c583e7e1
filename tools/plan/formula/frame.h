// Any formula's axes as batches of one matrix, which a kernel cuts into tiles.
//
// Neighbouring axes that every tensor treats alike are one. The columns are the innermost axis. If
// they are reduced, the rows are the next one; if not, the rows are the reduced axis. So
// `sum(x, axis=1)` of [8, 50, 3, 20] is 8 batches of 50 rows by 60 columns, reduced down the
// columns. A formula without a reduction counts as running along the rows.
#pragma once

#include <vector>

#include "isa/diagnostics/diagnostic.h"
#include "tools/plan/code/formula_request.h"

namespace vusim::plan {

struct Dimension {
  Expr size = 1;
  std::int64_t least = 1;
  std::int64_t most = 1;
  std::vector<Expr> strides;  // in elements, by tensor; 0 where it broadcasts

  [[nodiscard]] bool varies(std::size_t tensor) const { return !strides[tensor].is(0); }
};

struct Frame {
  bool along_rows = true;  // each row gives a result
  Dimension rows;
  Dimension columns;
  std::vector<Dimension> batches;  // the innermost first

  [[nodiscard]] const Dimension& reduced() const { return along_rows ? columns : rows; }
  [[nodiscard]] const Dimension& kept() const { return along_rows ? rows : columns; }
  [[nodiscard]] std::int64_t most_batches() const;
};

// An error if the tensors lie so that no tile can be loaded.
Expected<Frame> frame_of(const FormulaRequest& formula);

// The axes of more than one element that a step reduces.
Axes axes_reduced_by(const Formula& steps, std::size_t index);

}  // namespace vusim::plan
