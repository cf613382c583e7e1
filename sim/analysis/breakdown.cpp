#include "sim/analysis/breakdown.h"

#include <algorithm>

namespace vusim {

Breakdown breakdown_of(const Timing& timing) {
  const auto load = [&](Pipe pipe) {
    const PipeUsage& usage = timing.pipes[index_of(pipe)];
    // S is in flight while it waits for the others, which says nothing about what bounds the run.
    return pipe == Pipe::S ? usage.split.working : usage.busy;
  };
  const Pipe pipe = *std::ranges::max_element(kPipes, {}, load);
  const PipeUsage& usage = timing.pipes[index_of(pipe)];
  return {pipe, usage.split, usage.idle};
}

std::vector<Saving> savings(const Breakdown& faster, const Breakdown& slower) {
  std::vector<Saving> found{{"working", slower.split.working - faster.split.working}};
  for (std::size_t index = 0; index < kStallReasonCount; ++index) {
    const auto reason = static_cast<StallReason>(index);
    found.push_back({name_of(reason), slower.split[reason] - faster.split[reason]});
  }
  found.push_back({"idle", slower.idle - faster.idle});
  std::erase_if(found, [](const Saving& saving) { return saving.cycles == Cycles{}; });
  std::ranges::stable_sort(found, std::greater{}, &Saving::cycles);
  return found;
}

}  // namespace vusim
