#include "sim/analysis/verdict.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "sim/analysis/breakdown.h"
#include "sim/analysis/timeline_facts.h"

namespace vusim {
namespace {

constexpr int kGoodPartDivisor = 5;  // a fifth of the run

auto in_thousands(Cycles cycles) {
  return fmt::group_digits(static_cast<std::uint64_t>(cycles.count()));
}

// One thing that a pipe's cycles can go to.
struct Suspect {
  Bound bound;
  std::string_view title;
  std::string_view activity;         // follows "waits N"; empty for working
  std::vector<StallReason> reasons;  // empty for working

  [[nodiscard]] Cycles cycles_in(const CycleSplit& split) const {
    Cycles sum = reasons.empty() ? split.working : Cycles{};
    for (const StallReason reason : reasons) sum += split[reason];
    return sum;
  }
};

// The first is the pipe's own work.
std::vector<Suspect> suspects_for(Pipe pipe) {
  using Reason = StallReason;
  const Suspect flags{Bound::HandOffs, "hand-offs between pipes", "for flags", {Reason::Flag}};
  const Suspect issue{Bound::Issue, "instruction issue", "for instructions", {Reason::Issue}};
  if (pipe == Pipe::S) {
    return {{Bound::Throughput, "the scalar unit", "", {}},
            {Bound::Latency, "scalar latency", "for results", {Reason::Drain}},
            {Bound::Memory, "memory latency", "for memory", {Reason::Memory}},
            {Bound::HandOffs,
             "hand-offs between pipes",
             "for other pipes",
             {Reason::Flag, Reason::Barrier}},
            {Bound::Cores, "synchronisation between cores", "for other cores", {Reason::Sync}}};
  }
  if (pipe == Pipe::V) {
    return {
        {Bound::Throughput, "vector throughput", "", {}},
        {Bound::Latency, "latency", "for results to be written", {Reason::Barrier, Reason::Drain}},
        {Bound::BankConflicts, "bank conflicts", "for banks", {Reason::BankConflict}},
        {Bound::Masks, "mask changes", "for new masks", {Reason::Mask}},
        flags,
        issue};
  }
  return {{Bound::Memory, "the copy rate of one core", "", {}},
          {Bound::Memory,
           "global memory",
           "for global memory",
           {Reason::Memory, Reason::Barrier, Reason::Drain}},
          flags,
          issue};
}

Suspect prime_suspect(Pipe pipe, const CycleSplit& split) {
  return std::ranges::max(suspects_for(pipe), {},
                          [&](const Suspect& suspect) { return suspect.cycles_in(split); });
}

bool comes_from_one_file(const SiteTable& sites) {
  for (std::size_t index = 1; index < sites.size(); ++index) {
    if (sites[static_cast<SiteId>(index)].file != sites[SiteId{0}].file) return false;
  }
  return true;
}

// ", most at line 14": of the first core's lines that run in `pipe`.
std::string worst_line(const Result& result, Pipe pipe, const Suspect& suspect) {
  const Trace& trace = result.program.trace;
  const std::vector<SiteCost>& costs = result.timing.sites;
  std::vector<bool> seen(costs.size());
  SiteId worst = SiteId::None;
  Cycles most;
  for (const Op& op : trace.cores.front().stored()) {
    const auto site = static_cast<std::size_t>(op.site);
    if (site >= costs.size() || seen[site] || paying_pipe(op) != pipe) continue;
    seen[site] = true;
    const Cycles cycles = suspect.cycles_in(costs[site].split);
    if (cycles <= most) continue;
    most = cycles;
    worst = op.site;
  }
  const Site& site = trace[worst];
  if (site.line == 0) return "";
  if (comes_from_one_file(*trace.sites)) return fmt::format(", most at line {}", site.line);
  return fmt::format(", most at {}:{}", site.file.substr(site.file.rfind('/') + 1), site.line);
}

Verdict blame(const Result& result, Pipe pipe, const Suspect& suspect) {
  const CycleSplit& split = result.timing.pipes[index_of(pipe)].split;
  std::string sentence =
      fmt::format("Bound by {}: {} works for {} of {} cycles", suspect.title, name_of(pipe),
                  in_thousands(split.working), in_thousands(result.timing.cycles));
  if (!suspect.reasons.empty()) {
    sentence +=
        fmt::format(" and waits {} {}", in_thousands(suspect.cycles_in(split)), suspect.activity);
  }
  return {suspect.bound, pipe, sentence + worst_line(result, pipe, suspect) + "."};
}

// A pipe that waits for flags with its own results in flight is, in the end, waiting for those.
bool waits_for_itself(const PipeUsage& usage) {
  const CycleSplit& split = usage.split;
  const Cycles holding =
      split.working + split[StallReason::Memory] + split[StallReason::BankConflict];
  return (usage.busy - holding) * 2 > split[StallReason::Flag];
}

Verdict blame_latency(const Result& result, Pipe pipe) {
  const PipeUsage& usage = result.timing.pipes[index_of(pipe)];
  return {pipe == Pipe::V ? Bound::Latency : Bound::Memory, pipe,
          fmt::format("Bound by {}: {} works for {} of {} cycles, but has results on their way for "
                      "{}, and too little else to do meanwhile.",
                      pipe == Pipe::V ? "latency" : "memory latency", name_of(pipe),
                      in_thousands(usage.split.working), in_thousands(result.timing.cycles),
                      in_thousands(usage.busy))};
}

// Two pipes that each work for a good part of the run, and each wait for flags for another.
std::optional<Verdict> blame_taking_turns(const Timing& timing) {
  std::vector<Pipe> pipes;
  for (const Pipe pipe : kPipes) {
    const CycleSplit& split = timing.pipes[index_of(pipe)].split;
    if (std::min(split.working, split[StallReason::Flag]) * kGoodPartDivisor >= timing.cycles) {
      pipes.push_back(pipe);
    }
  }
  if (pipes.size() < 2) return std::nullopt;
  const auto working = [&](Pipe pipe) { return timing.pipes[index_of(pipe)].split.working; };
  std::ranges::stable_sort(pipes, std::greater{}, working);
  return Verdict{
      Bound::HandOffs, pipes[0],
      fmt::format("Bound by hand-offs between pipes: {} works for {} and {} for {} of {} "
                  "cycles, and both wait for flags in between.",
                  name_of(pipes[0]), in_thousands(working(pipes[0])), name_of(pipes[1]),
                  in_thousands(working(pipes[1])), in_thousands(timing.cycles))};
}

// For a run in which even the busiest pipe mostly has nothing to do.
Verdict blame_idleness(const Result& result, const Breakdown& busiest) {
  const CycleSplit& scalar = result.timing.pipes[index_of(Pipe::S)].split;
  const Suspect suspect = prime_suspect(Pipe::S, scalar);
  if (suspect.cycles_in(scalar) * 2 >= busiest.idle) return blame(result, Pipe::S, suspect);
  const bool several_cores = result.program.trace.cores.size() > 1;
  return {several_cores ? Bound::Cores : Bound::HandOffs, busiest.pipe,
          fmt::format("Bound by {}: even the busiest pipe, {}, is idle for {} of {} cycles.",
                      several_cores ? "uneven work among cores and pipes" : "pipes taking turns",
                      name_of(busiest.pipe), in_thousands(busiest.idle),
                      in_thousands(result.timing.cycles))};
}

}  // namespace

std::string_view name_of(Bound bound) {
  constexpr std::array<std::string_view, static_cast<std::size_t>(Bound::Cores) + 1> kNames{
      "nothing", "throughput", "latency",   "bank-conflicts", "masks",
      "memory",  "issue",      "hand-offs", "cores"};
  return kNames[static_cast<std::size_t>(bound)];
}

Verdict verdict_of(const Result& result) {
  if (!result.ran) return {.sentence = "The program did not run."};
  if (result.timing.cycles == Cycles{}) return {.sentence = "The program takes no cycles."};
  if (std::optional<Verdict> verdict = blame_taking_turns(result.timing)) return *verdict;
  const Breakdown busiest = breakdown_of(result.timing);
  const Suspect suspect = prime_suspect(busiest.pipe, busiest.split);
  if (busiest.idle > suspect.cycles_in(busiest.split)) return blame_idleness(result, busiest);
  // Long latencies can keep a pipe busiest while another one's work sets the pace.
  const std::array candidates{busiest.pipe, Pipe::V, Pipe::Mte2, Pipe::Mte3};
  const Pipe hardest_working = *std::ranges::max_element(
      candidates, {}, [&](Pipe pipe) { return result.timing.pipes[index_of(pipe)].split.working; });
  if (result.timing.pipes[index_of(hardest_working)].split.working * 2 > result.timing.cycles) {
    return blame(result, hardest_working, suspects_for(hardest_working).front());
  }
  const bool queued_on_flags = suspect.bound == Bound::HandOffs && busiest.pipe != Pipe::S;
  if (queued_on_flags && waits_for_itself(result.timing.pipes[index_of(busiest.pipe)])) {
    return blame_latency(result, busiest.pipe);
  }
  return blame(result, busiest.pipe, suspect);
}

}  // namespace vusim
