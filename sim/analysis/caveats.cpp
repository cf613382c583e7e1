#include "sim/analysis/caveats.h"

#include <fmt/core.h>

#include "isa/diagnostics/wording.h"

namespace vusim {

std::vector<std::string> caveats_of(const Result& result) {
  std::vector<std::string> sentences = result.caveats;
  if (!result.stand_ins.empty()) {
    sentences.push_back(fmt::format(
        "Other instructions stand in for {}: the values are right, but the cycles of those lines "
        "are not the chip's.",
        join(result.stand_ins, ", ")));
  }
  return sentences;
}

}  // namespace vusim
