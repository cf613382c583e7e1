#include "sim/run/cost_findings.h"

#include <fmt/core.h>
#include <algorithm>
#include <array>
#include <functional>
#include "sim/chip/transfer.h"

namespace vusim {
namespace {

// Smaller losses show in the table of lines, but are not worth a warning.
constexpr Cycles kNoticeableLoss{5};
constexpr std::int64_t kNoticeablePercent = 5;

// Each price is one more replay of the trace. This many instructions take a few seconds in all.
constexpr std::int64_t kRepricedInstructions = 40'000'000;

// Any transfer loses a few cycles. Less than a launch takes is not worth a warning.
constexpr Cycles kNoticeableWaste{1000};
constexpr std::int64_t kNoticeableWastePercent = 10;
constexpr std::size_t kMostPricedLines = 4;

bool is_noticeable_waste(Cycles lost, const Timing& timing) {
  return lost >= kNoticeableWaste && lost * 100 >= timing.cycles * kNoticeableWastePercent;
}

// Those that seem to lose most on the core that ends the run.
std::vector<SiteId> wasteful_lines(const Timing& timing, Waste waste) {
  const auto lost = [&](SiteId line) {
    return timing.last_core_sites[static_cast<std::size_t>(line)][waste];
  };
  std::vector<SiteId> lines;
  for (std::size_t index = 0; index < timing.last_core_sites.size(); ++index) {
    const auto line = static_cast<SiteId>(index);
    if (is_noticeable_waste(lost(line), timing)) lines.push_back(line);
  }
  std::ranges::stable_sort(lines, std::greater{}, lost);
  lines.resize(std::min(lines.size(), kMostPricedLines));
  return lines;
}

// The line's transfer with the shortest bursts, among those of the first core that has one.
Bursts shortest_bursts_at(const Trace& trace, SiteId line) {
  std::optional<Bursts> shortest;
  for (auto ops = trace.cores.begin(); !shortest && ops != trace.cores.end(); ++ops) {
    for (const Op& op : ops->stored()) {
      if (op.site != line || !is_transfer(op.opcode) || pipe_of(op) == Pipe::V) continue;
      if (!shortest || gm_bursts(op).length < shortest->length) shortest = gm_bursts(op);
    }
  }
  return shortest.value_or(Bursts{});
}

Diagnostic describe_waste(const Result& result, LineWaste found, Cycles price) {
  const Trace& trace = result.program.trace;
  const auto report = [&](const std::string& what, const char* fix) {
    return diagnose(code_of(found.waste), trace[found.site],
                    fmt::format("{}, which costs {} cycles in a run of {}", what, price.count(),
                                result.timing.cycles.count()),
                    fix);
  };
  if (found.waste == Waste::ShortBursts) {
    return report(
        fmt::format("this line moves {} bytes at a time",
                    shortest_bursts_at(trace, found.site).length.count()),
        "move longer pieces: 512 bytes or more in a burst, and many bursts in one "
        "instruction; gather small results in the Unified Buffer and store them together");
  }
  if (found.waste == Waste::Misalignment) {
    return report("this line's bursts start off a 128-byte boundary and carry whole 512-byte lines",
                  "start the buffer and its rows on multiples of 512 bytes, or move several rows "
                  "as one burst");
  }
  return report("cores take turns at the 512-byte lines that this line reads or writes",
                "give each core its own 512-byte lines, or let each start at another place; fetch "
                "shared data once and keep it in the Unified Buffer");
}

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
      saved = result.timing.cycles -
              time_trace(trace, result.chip, {.warm = result.timing.warm, .without_barrier = line})
                  .cycles;
      diagnostic.message += fmt::format("; removing it saves {} cycles", saved.count());
    }
    const bool noticeable = saved * 100 >= result.timing.cycles * kNoticeablePercent;
    if (noticeable || result.program.trace.front_end == FrontEnd::Assembly)
      found.push_back(std::move(diagnostic));
  }
  return found;
}

Code code_of(Waste waste) {
  constexpr std::array kCodes{Code::ShortBursts, Code::UnalignedRows, Code::ContendedLine};
  return kCodes[static_cast<std::size_t>(waste)];
}

Diagnostics price_waste(const Result& result, Waste waste) {
  const Timing& timing = result.timing;
  // No change to a transfer shortens V's work.
  if (!is_noticeable_waste(timing.cycles - timing.pipes[index_of(Pipe::V)].split.working, timing)) {
    return {};
  }
  Diagnostics found;
  for (const SiteId line : wasteful_lines(timing, waste)) {
    const LineWaste suspect{line, waste};
    const Timing without = time_trace(result.program.trace, result.chip,
                                      {.warm = timing.warm, .without_waste = suspect});
    const Cycles price = timing.cycles - without.cycles;
    if (is_noticeable_waste(price, timing)) found.push_back(describe_waste(result, suspect, price));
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
