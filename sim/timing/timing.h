// Replays a trace on the SystemC model, for time alone, and records where every cycle went.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "isa/trace/trace.h"
#include "sim/chip/chip.h"
#include "sim/chip/uncertainty.h"

namespace vusim {

// clang-format off
enum class StallReason : std::uint8_t {
  Issue, Mask, Barrier, Flag, BankConflict, Memory, Sync, Drain,
};
// clang-format on

inline constexpr std::size_t kStallReasonCount = static_cast<std::size_t>(StallReason::Drain) + 1;

// As the JSON has it: `bank-conflict`.
std::string_view name_of(StallReason reason);

struct CycleSplit {
  Cycles working;
  std::array<Cycles, kStallReasonCount> stalls{};

  Cycles& operator[](StallReason reason) { return stalls[static_cast<std::size_t>(reason)]; }
  Cycles operator[](StallReason reason) const { return stalls[static_cast<std::size_t>(reason)]; }
  CycleSplit& operator+=(const CycleSplit& more) {
    working += more.working;
    for (std::size_t index = 0; index < stalls.size(); ++index) stalls[index] += more.stalls[index];
    return *this;
  }
  [[nodiscard]] Cycles stalled() const {
    Cycles sum;
    for (const Cycles cycles : stalls) sum += cycles;
    return sum;
  }
};

// Averaged over the cores, and rounded so that working, stalled and idle add up to the run.
struct PipeUsage {
  Cycles busy;  // with an instruction in flight, as the vendor's profiler counts it
  CycleSplit split;
  Cycles idle;
};

// What a transfer can lose by its shape, or by other cores at its lines.
enum class Waste : std::uint8_t { ShortBursts, Misalignment, Turns };

inline constexpr std::array kWastes{Waste::ShortBursts, Waste::Misalignment, Waste::Turns};

struct LineWaste {
  SiteId site = SiteId::None;
  Waste waste = Waste::ShortBursts;

  bool operator==(const LineWaste&) const = default;
};

// What one source line cost in the pipes that it ran in, summed over its executions and the cores.
// The one cycle in which S hands an instruction to another pipe is not in it. A mask write counts
// as V's, and bears the delay that it causes there.
struct SiteCost {
  std::int64_t count = 0;
  CycleSplit split;
  Cycles lead_in;  // what S spends on the C++ that leads up to the line; not in `split`
  std::array<Cycles, kWastes.size()> wastes{};  // estimated parts of `split`

  Cycles& operator[](Waste waste) { return wastes[static_cast<std::size_t>(waste)]; }
  Cycles operator[](Waste waste) const { return wastes[static_cast<std::size_t>(waste)]; }
  SiteCost& operator+=(const SiteCost& more) {
    count += more.count;
    split += more.split;
    lead_in += more.lead_in;
    for (const Waste waste : kWastes) (*this)[waste] += more[waste];
    return *this;
  }
};

// A `.region` or a C++ function, on the core that spends longest in it.
struct RegionCost {
  std::string name;
  Cycles cycles;  // with one of its instructions in flight, barriers and flags apart
  std::int64_t count = 0;
};

// A stretch of one pipe's time. The gaps between a pipe's intervals are idle.
struct Interval {
  Cycles begin;
  Cycles end;
  OpRef op;                          // the operation that worked or waited
  std::optional<StallReason> stall;  // none while working
  std::optional<OpRef> waited_for;   // the SetFlag, or the operation whose result was awaited
};

struct OpTimes {
  Cycles dispatched;
  Cycles started;
  Cycles completed;  // for a SetFlag, when it fired; for a WaitFlag or a barrier, when it let go
  bool critical = false;  // on the chain of operations that decides the total
};

struct Timeline {
  // By the chip's core and then by pipe, in time order.
  std::vector<std::array<std::vector<Interval>, kPipeCount>> lanes;
  // Parallel to `Trace::cores`.
  std::vector<std::vector<OpTimes>> ops;
};

// The part of a run's cycles that one parameter decides, in one pipe of the busiest core.
struct Share {
  Pipe pipe = Pipe::S;
  std::size_t parameter = 0;  // in `Chip::parameters()`
  double cycles = 0;
};

struct Timing {
  Cycles cycles;  // from the first issue until every pipe of every core has drained
  std::array<PipeUsage, kPipeCount> pipes{};
  std::vector<SiteCost> sites;  // by SiteId
  // The chip's core that finishes last (the first of equals), and its own part of `sites`.
  std::size_t last_core = 0;
  std::vector<SiteCost> last_core_sites;
  std::vector<RegionCost> regions;
  // The indices in `Chip::parameters()` of the assumed figures that this run used. The dispatch
  // rate and the queue depth, which every run uses, are left out.
  std::vector<std::size_t> assumptions;
  std::vector<Share> shares;  // they add up to `cycles`; the largest first
  double balance = 1;         // the mean core's load, as a fraction of the busiest one's
  bool warm = false;
  double l2_hit_share = 0;  // of what was read from global memory; 0 if nothing was
  double launch_us = 0;     // of all the launches; it is not in `cycles`
  std::optional<Timeline> timeline;
  std::string waveform;  // VCD text; empty if there was no room for SystemC's scratch file
};

struct TimingOptions {
  bool timeline = false;
  bool waveform = false;
  bool warm = false;  // as the second of two runs: the L2 cache holds what the first one left
  std::optional<LineWaste> without_waste;  // time it as if this line did not lose that
  std::optional<SiteId> without_barrier;   // time it as if this line's barriers were not there
  std::optional<CoreIndex> only_core;      // time one core alone; its SyncAlls wait for nobody
};

// The cycles, and how far the figures behind them can move them.
Estimate estimate_of(const Timing& timing, const Chip& chip);

// Cores beyond the chip's queue for a free one, and a SyncAll waits only for those that run.
// A trace that deadlocks is timed as far as it gets.
Timing time_trace(const Trace& trace, const Chip& chip, const TimingOptions& options = {});

}  // namespace vusim
