#include "tools/plan/formula/schedule.h"

#include <algorithm>

#include "sim/chip/transfer.h"
#include "tools/plan/code/layout.h"

namespace vusim::plan {

std::int64_t row_grain(const FormulaRequest& formula) {
  std::int64_t grain = 1;
  for (const FormulaTensor& tensor : formula.tensors) {
    grain = std::max(grain, block_lanes(tensor.type));
  }
  return grain;
}

std::int64_t part_grain(const FormulaRequest& formula, const Frame& frame) {
  return frame.along_rows ? row_grain(formula) * (kLineBytes / kBlockBytes) : 1;
}

std::int64_t longest_part(const FormulaRequest& formula, const Frame& frame, std::int64_t parts) {
  const std::int64_t grain = part_grain(formula, frame);
  const std::int64_t length = frame.reduced().most;
  return std::min(length, ceil_div(ceil_div(length, grain), parts) * grain);
}

std::int64_t most_groups(const Frame& frame, std::int64_t results) {
  return frame.most_batches() * ceil_div(frame.kept().most, results);
}

}  // namespace vusim::plan
