#include "sim/timing/shares.h"

#include <algorithm>
#include <functional>
#include <numeric>

namespace vusim::timing {
namespace {

double load_of(const CoreLedgers& core) {
  double load = 0;
  for (const Ledger& pipe : core)
    load += static_cast<double>((pipe.held.total() + pipe.exposed.total()).count());
  return load;
}

}  // namespace

void apportion(Timing& timing, const std::vector<CoreLedgers>& cores) {
  std::vector<double> loads;
  for (const CoreLedgers& core : cores) loads.push_back(load_of(core));
  const auto busiest = std::ranges::max_element(loads);
  if (*busiest == 0) return;
  timing.balance = std::accumulate(loads.begin(), loads.end(), 0.0) /
                   (*busiest * static_cast<double>(loads.size()));

  const CoreLedgers& core = cores[static_cast<std::size_t>(busiest - loads.begin())];
  const auto held_in = [&](Pipe pipe) {
    return static_cast<double>(core[index_of(pipe)].held.total().count());
  };
  const Pipe leader = std::ranges::max(kPipes, {}, held_in);
  const auto run = static_cast<double>(timing.cycles.count());
  // A core that waits for others has too little time of its own, and then all of it is stretched.
  const double leading = std::max(1.0, run / *busiest);
  const double other =
      run >= *busiest ? leading : (run - held_in(leader)) / (*busiest - held_in(leader));
  for (const Pipe pipe : kPipes) {
    const Ledger& ledger = core[index_of(pipe)];
    if (ledger.held.total() + ledger.exposed.total() == Cycles{0}) continue;
    for (std::size_t parameter = 0; parameter < kMaxChipParameters; ++parameter) {
      if (ledger.held[parameter] + ledger.exposed[parameter] == Cycles{0}) continue;
      const double cycles =
          static_cast<double>(ledger.held[parameter].count()) * (pipe == leader ? leading : other) +
          static_cast<double>(ledger.exposed[parameter].count()) * other;
      if (cycles > 0) timing.shares.push_back({pipe, parameter, cycles});
    }
  }
  std::ranges::stable_sort(timing.shares, std::greater{}, &Share::cycles);
}

}  // namespace vusim::timing
