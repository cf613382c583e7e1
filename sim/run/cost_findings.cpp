#include "sim/run/cost_findings.h"

#include <fmt/core.h>

namespace vusim {
namespace {

// Smaller losses show in the table of lines, but are not worth a warning.
constexpr Cycles kNoticeableLoss{5};
constexpr std::int64_t kNoticeablePercent = 5;

// Each price is one more replay of the trace. This many instructions take a few seconds in all.
constexpr std::int64_t kRepricedInstructions = 40'000'000;

}  // namespace

Diagnostics find_bank_conflicts(const Result& result) {
  const Trace& trace = result.program.trace;
  const std::int64_t cores = std::min<std::int64_t>(std::ssize(trace.cores), result.chip.cores());
  Diagnostics found;
  for (std::size_t site = 0; site < result.timing.sites.size(); ++site) {
    const Cycles lost = result.timing.sites[site].split[StallReason::BankConflict] / cores;
    if (lost < kNoticeableLoss || lost * 100 < result.timing.cycles * kNoticeablePercent) continue;
    found.push_back(diagnose(
        Code::BankConflict, trace[static_cast<SiteId>(site)],
        fmt::format("this line waits {} cycles for banks of the Unified Buffer, in a run of {}",
                    lost.count(), result.timing.cycles.count()),
        "place two sources an odd multiple of 256 bytes apart, and the destination in step with "
        "them or in another 64 KiB; avoid block strides that are multiples of 4"));
  }
  return found;
}

Diagnostics price_redundant_barriers(const Result& result, std::span<const SiteId> lines) {
  const Trace& trace = result.program.trace;
  Diagnostics found;
  std::int64_t repriced = 0;
  for (const SiteId line : lines) {
    Diagnostic diagnostic = diagnose(
        Code::RedundantBarrier, trace[line], "this barrier orders nothing",
        result.program.trace.front_end == FrontEnd::Cpp ? "remove it, unless another shape needs it"
                                                        : "remove it");
    repriced += result.instructions;
    Cycles saved;
    if (!diagnostic.waived_in_source && repriced <= kRepricedInstructions) {
      saved =
          result.timing.cycles - time_trace(trace, result.chip, {.without_barrier = line}).cycles;
      diagnostic.message += fmt::format("; removing it saves {} cycles", saved.count());
    }
    const bool noticeable = saved * 100 >= result.timing.cycles * kNoticeablePercent;
    if (noticeable || result.program.trace.front_end == FrontEnd::Assembly)
      found.push_back(std::move(diagnostic));
  }
  return found;
}

Diagnostics check_budget(const Result& result, Cycles budget) {
  if (result.timing.cycles <= budget) return {};
  return {diagnose(Code::Budget, Place{result.program.name},
                   fmt::format("the run takes {} cycles, {} more than the budget of {}",
                               result.timing.cycles.count(),
                               (result.timing.cycles - budget).count(), budget.count()),
                   "`vusim run` shows where the cycles go")};
}

}  // namespace vusim
