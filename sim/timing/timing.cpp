#include "sim/timing/timing.h"

#include <fmt/core.h>

#include "sim/timing/model.h"
#include "sim/timing/recorder.h"
#include "sim/timing/waveform.h"

namespace vusim {

std::string_view name_of(StallReason reason) {
  constexpr std::array<std::string_view, kStallReasonCount> kNames{
      "issue", "mask", "barrier", "flag", "bank-conflict", "memory", "sync", "drain"};
  return kNames[static_cast<std::size_t>(reason)];
}

std::optional<Diagnostic> check_launch(const Trace& trace, const Chip& chip) {
  if (trace.cores.size() <= static_cast<std::size_t>(chip.cores())) return std::nullopt;
  for (const Op& op : trace.cores.front()) {
    if (op.opcode != Opcode::SyncAll) continue;
    return diagnose(
        Code::Deadlock, trace[op.site],
        fmt::format("SyncAll waits for {} cores, but chip {} runs only {} at a time",
                    trace.cores.size(), chip.name(), chip.cores()),
        fmt::format("use at most {} cores, or combine their results with an atomic copy",
                    chip.cores()));
  }
  return std::nullopt;
}

Timing time_trace(const Trace& trace, const Chip& chip, const TimingOptions& options) {
  timing::Recorder recorder(trace, chip, options);
  Timing result = recorder.finish(timing::run_model(recorder));
  if (options.waveform) {
    result.waveform = timing::waveform_of(*result.timeline, trace, result.cycles);
  }
  if (!options.timeline) result.timeline.reset();
  return result;
}

}  // namespace vusim
