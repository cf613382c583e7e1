// Seeded random programs, against a max-plus recurrence that shares nothing with the SystemC model
// but the cost of single operations, and against the books having to balance.
#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <map>
#include <random>

#include "sim/chip/cost.h"
#include "tests/sim/timing/timing_support.h"

namespace vusim {
namespace {

class ProgramWriter {
 public:
  explicit ProgramWriter(unsigned seed) : random_(seed) {}

  std::string program(int cores, int phases) {
    std::string text = fmt::format(".cores {}\n", cores);
    for (int phase = 0; phase < phases; ++phase) {
      if (phase > 0) text += "SyncAll\n";
      for (int core = 0; core < cores; ++core) {
        text += fmt::format(".if CORE == {}\n", core);
        for (int count = below(40); count > 0; --count) text += instruction() + "\n";
        while (!flags_set_.empty()) text += wait() + "\n";
        text += ".end\n";
      }
    }
    return text;
  }

  int below(int limit) { return static_cast<int>(random_() % static_cast<unsigned>(limit)); }

 private:
  std::string instruction() {
    const int a = 32 * below(64);
    const int b = below(20);
    switch (below(12)) {
      case 0:
        return fmt::format("Add.f32 ub+8192, ub+0, ub+{}, repeat={}", a, b);
      case 1:
        return fmt::format("BlockReduceSum.f32 ub+8192, ub+{}, repeat={}", a, b);
      case 2:
        return fmt::format("SetVectorMask {}", 3 * b);
      case 3:
        return fmt::format("DataCopy ub+0, gm+0, bytes={}, bursts={}", 32 + a, 1 + b);
      case 4:
        return fmt::format("DataCopy gm+0, ub+0, bytes={}, bursts={}", 32 + a, 1 + b);
      case 5:
        return fmt::format("DataCopy ub+65536, ub+0, bytes={}", a);
      case 6:
        return fmt::format("PipeBarrier {}", name_of(static_cast<Pipe>(1 + below(4))));
      case 7:
        return "GetValue.f32 s0, ub+0";
      case 8:
      case 9:
        return set();
      default:
        return flags_set_.empty() ? set() : wait();
    }
  }

  std::string set() {
    const int from = below(4);
    const int to = (from + 1 + below(3)) % 4;
    flags_set_.push_back(fmt::format("{}_{}, {}", name_of(static_cast<Pipe>(from)),
                                     name_of(static_cast<Pipe>(to)), below(2)));
    return "SetFlag " + flags_set_.back();
  }

  std::string wait() {
    const auto flag = flags_set_.begin() + below(static_cast<int>(flags_set_.size()));
    std::string text = "WaitFlag " + *flag;
    flags_set_.erase(flag);
    return text;
  }

  std::mt19937 random_;
  std::vector<std::string> flags_set_;
};

// One core, in program order, with a memory that caches nothing and is never in the way.
class OracleCore {
 public:
  explicit OracleCore(const Chip& chip) : chip_(chip) {}

  // Runs up to the next SyncAll or the end, and gives the time at which all pipes are empty.
  std::int64_t run_phase(const OpList& ops, std::int64_t start) {
    scalar_ = start;
    while (next_ < ops.size()) {
      const Op& op = ops[next_++];
      if (pipe_of(op) != Pipe::S || is_mask_write(op.opcode)) {
        run_in_pipe(op);
      } else {
        run_in_scalar(op);
      }
      if (op.opcode == Opcode::SyncAll) break;
    }
    return drained();
  }

 private:
  struct PipeState {
    std::int64_t free = 0;
    std::int64_t complete = 0;
    std::vector<std::int64_t> departures;
  };

  [[nodiscard]] std::int64_t figure(const char* key) const {
    return static_cast<std::int64_t>(chip_.find(key)->value);
  }

  [[nodiscard]] std::int64_t drained() const {
    std::int64_t time = scalar_;
    for (const PipeState& pipe : pipes_) time = std::max({time, pipe.free, pipe.complete});
    return time;
  }

  std::int64_t take_flag(const Op& op) {
    std::deque<std::int64_t>& fired = fired_[index_of(op.flag)];
    const std::int64_t time = fired.front();
    fired.pop_front();
    return time;
  }

  void run_in_scalar(const Op& op) {
    scalar_ += op.opcode == Opcode::GetValue ? figure("scalar.read_ub") : figure("scalar.dispatch");
    if (op.opcode == Opcode::SetFlag) fired_[index_of(op.flag)].push_back(scalar_);
    if (op.opcode == Opcode::WaitFlag) scalar_ = std::max(scalar_, take_flag(op));
    if (op.opcode == Opcode::PipeBarrier) scalar_ = drained();
  }

  void run_in_pipe(const Op& op) {
    const bool mask_write = is_mask_write(op.opcode);
    PipeState& pipe = pipes_[index_of(mask_write ? Pipe::V : pipe_of(op))];
    const auto depth = static_cast<std::size_t>(figure("scalar.queue_depth"));
    if (depth != 0 && pipe.departures.size() >= depth) {
      scalar_ = std::max(scalar_, pipe.departures[pipe.departures.size() - depth]);
    }
    pipe.free =
        std::max(pipe.free, scalar_ + figure(mask_write ? "scalar.mask_head" : "scalar.head"));
    scalar_ += figure("scalar.dispatch");
    if (mask_write) {
      mask_delay_ = figure("vector.mask_delay");
    } else if (op.opcode == Opcode::SetFlag) {
      fired_[index_of(op.flag)].push_back(std::max(pipe.free, pipe.complete));
    } else if (op.opcode == Opcode::WaitFlag) {
      pipe.free = std::max(pipe.free, take_flag(op));
    } else if (op.opcode == Opcode::PipeBarrier) {
      pipe.free = std::max(pipe.free, pipe.complete);
    } else {
      work(op, pipe);
    }
    pipe.departures.push_back(pipe.free);
  }

  void work(const Op& op, PipeState& pipe) {
    const OpCost cost = cost_of(op, chip_.figures());
    if (pipe_of(op) == Pipe::V) {
      pipe.free = std::max(pipe.free, next_vector_start_) + std::exchange(mask_delay_, 0);
      next_vector_start_ = pipe.free + cost.start_interval.count();
    }
    if (pipe_of(op) == Pipe::Mte2 && std::exchange(cold_, false)) {
      pipe.free += figure("gm.first_read");
    }
    pipe.free += cost.hold().count();
    pipe.complete = std::max(pipe.complete, pipe.free + cost.latency.count());
  }

  const Chip& chip_;
  std::size_t next_ = 0;
  std::int64_t scalar_ = 0;
  std::array<PipeState, kPipeCount> pipes_;
  std::map<std::size_t, std::deque<std::int64_t>> fired_;
  std::int64_t next_vector_start_ = 0;
  std::int64_t mask_delay_ = 0;
  bool cold_ = true;
};

std::int64_t oracle_cycles(const Trace& trace, const Chip& chip, int phases) {
  std::vector<OracleCore> cores(trace.cores.size(), OracleCore(chip));
  std::int64_t end = 0;
  for (int phase = 0; phase < phases; ++phase) {
    const std::int64_t start = phase == 0 ? 0 : end + chip.figures().scalar.sync_all.value.count();
    for (std::size_t core = 0; core < cores.size(); ++core) {
      end = std::max(end, cores[core].run_phase(trace.cores[core], start));
    }
  }
  return end;
}

std::vector<std::string> random_settings(ProgramWriter& writer) {
  if (writer.below(3) == 0) return {};
  return {fmt::format("scalar.queue_depth={}", writer.below(4)),
          fmt::format("scalar.dispatch={}", 1 + writer.below(3)),
          fmt::format("scalar.head={}", writer.below(9)),
          fmt::format("scalar.sync_all={}", writer.below(3)),
          fmt::format("gm.first_read={}", writer.below(30)),
          fmt::format("gm.read_latency={}", writer.below(30))};
}

TEST(RandomPrograms, TakeAsLongAsTheMaxPlusRecurrenceSays) {
  for (unsigned seed = 0; seed < 600; ++seed) {
    ProgramWriter writer(seed);
    std::vector<std::string> settings = random_settings(writer);
    settings.insert(settings.end(),
                    {"l2.size=0", "l2.read_turn=0", "l2.write_turn=0", "gm.bandwidth=1e6",
                     "l2.bandwidth=1e6", "l2.read_rate=1e6", "gm.write_rate=1e6"});
    const Chip chip = chip_with(settings);
    const int phases = 1 + writer.below(3);
    const std::string text = writer.program(1 + writer.below(3), phases);
    const Trace trace = trace_of(text);
    ASSERT_EQ(time_trace(trace, chip).cycles.count(), oracle_cycles(trace, chip, phases))
        << "seed " << seed << "\n"
        << text;
  }
}

void expect_pipe_balances(const Timing& timing, Pipe pipe) {
  CycleSplit sum;
  for (const auto& core : timing.timeline->lanes) {
    Cycles previous_end;
    for (const Interval& interval : core[index_of(pipe)]) {
      EXPECT_LE(previous_end, interval.begin);
      EXPECT_LT(interval.begin, interval.end);
      previous_end = interval.end;
      (interval.stall ? sum[*interval.stall] : sum.working) += interval.end - interval.begin;
    }
    EXPECT_LE(previous_end, timing.cycles);
  }
  const PipeUsage& usage = timing.pipes[index_of(pipe)];
  EXPECT_EQ(usage.split.working + usage.split.stalled() + usage.idle, timing.cycles);
  EXPECT_GE(usage.idle, Cycles{0});
  EXPECT_GE(usage.busy, usage.split.working);
  EXPECT_LE(usage.busy, timing.cycles);
  const auto cores = static_cast<std::int64_t>(timing.timeline->lanes.size());
  const auto expect_average = [&](Cycles average, Cycles total) {
    EXPECT_LT(std::abs((average * cores - total).count()), cores);
  };
  expect_average(usage.split.working, sum.working);
  for (std::size_t reason = 0; reason < kStallReasonCount; ++reason) {
    expect_average(usage.split.stalls[reason], sum.stalls[reason]);
  }
}

void expect_sites_balance(const Trace& trace, const Timing& timing) {
  Cycles stalled;
  std::int64_t count = 0;
  for (const SiteCost& site : timing.sites) {
    stalled += site.split.stalled();
    count += site.count;
  }
  for (const auto& core : timing.timeline->lanes) {
    for (const std::vector<Interval>& lane : core) {
      for (const Interval& interval : lane) {
        if (interval.stall) stalled -= interval.end - interval.begin;
      }
    }
  }
  EXPECT_EQ(stalled, Cycles{0});
  EXPECT_EQ(count, trace.instruction_count());
}

void expect_critical_path_ends_the_run(const Timing& timing) {
  Cycles last;
  for (const std::vector<OpTimes>& core : timing.timeline->ops) {
    for (const OpTimes& times : core) {
      EXPECT_LE(times.dispatched, times.started);
      EXPECT_LE(times.started, times.completed);
      if (times.critical) last = std::max(last, times.completed);
    }
  }
  EXPECT_EQ(last, timing.cycles);
}

TEST(RandomPrograms, EveryCycleIsAccountedFor) {
  for (unsigned seed = 0; seed < 300 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    ProgramWriter writer(seed);
    std::vector<std::string> settings = random_settings(writer);
    settings.insert(settings.end(), {"gm.bandwidth=70", "cores=3", "scalar.head=7"});
    const Chip chip = chip_with(settings);
    const int cores = 1 + writer.below(5);
    const Trace trace = trace_of(writer.program(cores, cores <= chip.cores() ? 2 : 1));
    const Timing timing = time_trace(trace, chip, {.timeline = true});
    EXPECT_EQ(timing.cycles, time_trace(trace, chip).cycles);
    for (const Pipe pipe : kPipes) expect_pipe_balances(timing, pipe);
    expect_sites_balance(trace, timing);
    expect_critical_path_ends_the_run(timing);
    double shared = 0;
    for (const Share& share : timing.shares) shared += share.cycles;
    EXPECT_NEAR(shared, static_cast<double>(timing.cycles.count()), 0.01);
  }
}

}  // namespace
}  // namespace vusim
