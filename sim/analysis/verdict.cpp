#include "sim/analysis/verdict.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <vector>

#include "sim/analysis/timeline_facts.h"

namespace vusim {
namespace {

constexpr int kGoodPartDivisor = 5;  // a fifth of the run
constexpr double kUnevenBalance = 0.5;

auto in_thousands(Cycles cycles) {
  return fmt::group_digits(static_cast<std::uint64_t>(cycles.count()));
}

// The largest share of the largest pipe of the largest limit.
Share deciding_share(const Timing& timing, const Chip& chip) {
  std::vector<Share> shares = timing.shares;
  const auto keep_largest = [&](auto kind_of) {
    std::map<decltype(kind_of(shares.front())), double> sums;
    for (const Share& share : shares) sums[kind_of(share)] += share.cycles;
    const auto largest =
        *std::ranges::max_element(sums, {}, [](const auto& sum) { return sum.second; });
    std::erase_if(shares, [&](const Share& share) { return kind_of(share) != largest.first; });
  };
  keep_largest(
      [&](const Share& share) { return mechanism_of(chip.parameters()[share.parameter]).limit; });
  keep_largest([](const Share& share) { return share.pipe; });
  return shares.front();
}

bool comes_from_one_file(const SiteTable& sites) {
  for (std::size_t index = 1; index < sites.size(); ++index) {
    if (sites[static_cast<SiteId>(index)].file != sites[SiteId{0}].file) return false;
  }
  return true;
}

// One thing that V's cycles can go to.
struct Suspect {
  Cause cause;
  std::string_view title;
  std::string_view activity;         // follows "waits N"; empty for working
  std::vector<StallReason> reasons;  // empty for working

  [[nodiscard]] Cycles cycles_in(const CycleSplit& split) const {
    Cycles sum = reasons.empty() ? split.working : Cycles{};
    for (const StallReason reason : reasons) sum += split[reason];
    return sum;
  }
};

struct Blame {
  Cause cause;
  std::string_view title;
  std::string figures;
  SiteId line = SiteId::None;
};

class Judgement {
 public:
  explicit Judgement(const Result& result)
      : trace_(result.program.trace),
        timing_(result.timing),
        share_(deciding_share(timing_, result.chip)),
        key_(result.chip.parameters()[share_.parameter].key),
        mechanism_(mechanism_of(result.chip.parameters()[share_.parameter])),
        usage_(timing_.pipes[index_of(share_.pipe)]) {}

  [[nodiscard]] Verdict verdict() const {
    Blame blame = blame_pipe();
    if (timing_.balance < kUnevenBalance) {
      blame = blame_imbalance(blame);
    } else if (const std::vector<Pipe> pipes = pipes_taking_turns(); !pipes.empty()) {
      blame = blame_hand_offs(pipes, blame);
    }
    return {mechanism_.limit, blame.cause, share_.pipe,
            fmt::format("Bound by {}: {}{}.", blame.title, blame.figures, place(blame.line)),
            blame.line};
  }

 private:
  using Price = std::function<Cycles(const Op&, const SiteCost&)>;

  [[nodiscard]] Blame blame_pipe() const {
    if (key_ == "scalar.sync_all") {
      return blame_waiting({Cause::Cores, mechanism_.title, "at SyncAll", {StallReason::Sync}});
    }
    if (mechanism_.limit == Limit::Scalar) return blame_scalar();
    if (share_.pipe == Pipe::V) return blame_vector();
    if (key_.starts_with("scalar.")) {
      return blame_waiting(
          {Cause::Issue, mechanism_.title, "for instructions", {StallReason::Issue}});
    }
    return blame_memory();
  }

  [[nodiscard]] Blame blame_vector() const {
    using Reason = StallReason;
    const Suspect issue{Cause::Issue, "instruction issue", "for instructions", {Reason::Issue}};
    if (key_.starts_with("latency.")) {
      const Suspect latency{
          Cause::Latency, "latency", "for results to be written", {Reason::Barrier, Reason::Drain}};
      if (latency.cycles_in(usage_.split) * 2 >= exposed_latency()) return blame_waiting(latency);
      return {Cause::Latency, "latency", results_on_their_way(), line_by_count()};
    }
    if (mechanism_.limit == Limit::Latency) return blame_waiting(issue);
    const std::array<Suspect, 4> suspects{
        {{Cause::Throughput, "vector throughput", "", {}},
         {Cause::BankConflicts, "bank conflicts", "for banks", {Reason::BankConflict}},
         {Cause::Masks, "mask changes", "for new masks", {Reason::Mask}},
         issue}};
    // In a short run most of the wait for instructions is for the first, which is latency.
    const bool spaced_out = key_.ends_with("_interval");
    return blame_waiting(*std::max_element(
        suspects.begin(), suspects.end() - (spaced_out ? 0 : 1), [&](const auto& a, const auto& b) {
          return a.cycles_in(usage_.split) < b.cycles_in(usage_.split);
        }));
  }

  [[nodiscard]] Blame blame_waiting(const Suspect& suspect) const {
    std::string figures = works();
    if (!suspect.reasons.empty()) {
      figures += fmt::format(" and waits {} {}", in_thousands(suspect.cycles_in(usage_.split)),
                             suspect.activity);
    }
    return {suspect.cause, suspect.title, figures,
            worst_line([&](const Op& op, const SiteCost& cost) {
              return paying_pipe(op) == share_.pipe ? suspect.cycles_in(cost.split) : Cycles{};
            })};
  }

  [[nodiscard]] Blame blame_scalar() const {
    if (key_ == "scalar.set_up") return {Cause::Throughput, mechanism_.title, works()};
    return {Cause::Throughput, mechanism_.title, works(),
            worst_line([](const Op& op, const SiteCost& cost) {
              return cost.lead_in +
                     (paying_pipe(op) == Pipe::S ? cost.split.working : Cycles{cost.count});
            })};
  }

  [[nodiscard]] Blame blame_memory() const {
    if (key_.ends_with("_latency") && share_.pipe != Pipe::S) {
      return {Cause::Memory, mechanism_.title, results_on_their_way(), line_by_count()};
    }
    const bool waits = usage_.split[StallReason::Memory] > usage_.split.working / kGoodPartDivisor;
    std::string figures = works();
    if (waits) {
      figures += fmt::format(" and waits {} for global memory",
                             in_thousands(usage_.split[StallReason::Memory]));
    }
    const bool only_waits = mechanism_.limit == Limit::Latency;
    return {Cause::Memory, mechanism_.title, figures,
            worst_line([&](const Op& op, const SiteCost& cost) {
              if (paying_pipe(op) != share_.pipe || is_sync(op.opcode)) return Cycles{};
              if (key_.ends_with("_turn") && share_.pipe != Pipe::S) return cost[Waste::Turns];
              return cost.split[StallReason::Memory] + (only_waits ? Cycles{} : cost.split.working);
            })};
  }

  // Those that are each busy for a good part of the run and wait for flags for another, if there
  // are several, they are seldom busy together, and it is not all latency.
  [[nodiscard]] std::vector<Pipe> pipes_taking_turns() const {
    const Cycles good_part = timing_.cycles / kGoodPartDivisor;
    std::vector<Pipe> pipes;
    Cycles working;
    for (const Pipe pipe : kPipes) {
      const PipeUsage& usage = timing_.pipes[index_of(pipe)];
      if (std::min(usage.busy, usage.split[StallReason::Flag]) <= good_part) continue;
      pipes.push_back(pipe);
      working += usage.split.working;
    }
    if (pipes.size() < 2 || working < good_part * 2) return {};
    std::ranges::stable_sort(pipes, std::greater{}, [&](Pipe pipe) { return busy_time(pipe); });
    const bool overlap = busy_time(pipes[0]) + busy_time(pipes[1]) > timing_.cycles + good_part;
    return overlap ? std::vector<Pipe>() : pipes;
  }

  [[nodiscard]] Blame blame_hand_offs(const std::vector<Pipe>& pipes, const Blame& largest) const {
    return {
        Cause::HandOffs, "hand-offs between pipes",
        fmt::format("{} is busy for {} and {} for {} of {} cycles, and both wait for flags in "
                    "between. The largest part is {}",
                    name_of(pipes[0]), in_thousands(busy_time(pipes[0])), name_of(pipes[1]),
                    in_thousands(busy_time(pipes[1])), in_thousands(timing_.cycles), largest.title),
        largest.line};
  }

  [[nodiscard]] Blame blame_imbalance(const Blame& busiest) const {
    return {Cause::Cores, "uneven work among cores",
            fmt::format("the busiest has {:.1f} times the mean. Its time goes to {}",
                        1 / timing_.balance, busiest.title),
            busiest.line};
  }

  [[nodiscard]] Cycles busy_time(Pipe pipe) const { return timing_.pipes[index_of(pipe)].busy; }

  [[nodiscard]] std::string works() const {
    return fmt::format("{} works for {} of {} cycles", name_of(share_.pipe),
                       in_thousands(usage_.split.working), in_thousands(timing_.cycles));
  }

  [[nodiscard]] Cycles exposed_latency() const {
    const CycleSplit& split = usage_.split;
    return std::max(Cycles{}, usage_.busy - split.working - split[StallReason::Memory] -
                                  split[StallReason::BankConflict] - split[StallReason::Mask]);
  }

  [[nodiscard]] std::string results_on_their_way() const {
    return fmt::format("{}, and for {} has nothing to start while results are on their way",
                       works(), in_thousands(exposed_latency()));
  }

  // Each instruction has one latency, however much it does.
  [[nodiscard]] SiteId line_by_count() const {
    return worst_line([&](const Op& op, const SiteCost& cost) {
      const bool has_latency =
          pipe_of(op) == share_.pipe && (is_vector(op.opcode) || is_transfer(op.opcode));
      return has_latency ? Cycles{cost.count} : Cycles{};
    });
  }

  // On the core that finishes last, whose lines the reports list, unless it has no such line.
  [[nodiscard]] SiteId worst_line(const Price& price) const {
    const SiteId worst = worst_among(timing_.last_core_sites, price);
    return worst != SiteId::None ? worst : worst_among(timing_.sites, price);
  }

  [[nodiscard]] SiteId worst_among(const std::vector<SiteCost>& costs, const Price& price) const {
    SiteId worst = SiteId::None;
    Cycles most;
    for (const OpList& ops : trace_.cores) {
      for (const Op& op : ops.stored()) {
        const auto site = static_cast<std::size_t>(op.site);
        const Cycles cycles = site < costs.size() ? price(op, costs[site]) : Cycles{};
        if (cycles <= most) continue;
        most = cycles;
        worst = op.site;
      }
    }
    return worst;
  }

  // ", most at line 14", or nothing.
  [[nodiscard]] std::string place(SiteId line) const {
    const Site& site = trace_[line];
    if (site.line == 0) return "";
    if (comes_from_one_file(*trace_.sites)) return fmt::format(", most at line {}", site.line);
    return fmt::format(", most at {}:{}", site.file.substr(site.file.rfind('/') + 1), site.line);
  }

  const Trace& trace_;
  const Timing& timing_;
  Share share_;
  std::string_view key_;  // of the share's parameter
  const Mechanism& mechanism_;
  const PipeUsage& usage_;  // of the share's pipe
};

}  // namespace

std::string_view name_of(Cause cause) {
  constexpr std::array<std::string_view, static_cast<std::size_t>(Cause::Cores) + 1> kNames{
      "nothing", "throughput", "latency",   "bank-conflicts", "masks",
      "memory",  "issue",      "hand-offs", "cores"};
  return kNames[static_cast<std::size_t>(cause)];
}

Verdict verdict_of(const Result& result) {
  if (!result.ran) return {.sentence = "The program did not run."};
  if (result.timing.shares.empty()) return {.sentence = "The program takes no cycles."};
  return Judgement(result).verdict();
}

}  // namespace vusim
