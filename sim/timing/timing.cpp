#include "sim/timing/timing.h"

#include "sim/timing/model.h"
#include "sim/timing/recorder.h"
#include "sim/timing/waveform.h"

namespace vusim {

std::string_view name_of(StallReason reason) {
  constexpr std::array<std::string_view, kStallReasonCount> kNames{
      "issue", "mask", "barrier", "flag", "bank-conflict", "memory", "sync", "drain"};
  return kNames[static_cast<std::size_t>(reason)];
}

Estimate estimate_of(const Timing& timing, const Chip& chip) {
  Estimate estimate{timing.cycles};
  for (const Share& share : timing.shares) estimate.add(chip, share.parameter, share.cycles);
  return estimate;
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
