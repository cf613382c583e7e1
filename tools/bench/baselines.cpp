#include "tools/bench/baselines.h"

#include <algorithm>
#include <cstring>
#include <ctime>
#include <deque>
#include <vector>

#include "isa/table/geometry.h"
#include "sim/timing/clock.h"
#include "sim/timing/kernel.h"

namespace vusim::bench {
namespace {

constexpr std::int64_t kEventsPerPipe = 250'000;
constexpr std::int64_t kEvents = kEventsPerPipe * kPipeCount;
constexpr int kTrials = 7;

class Ticker : public sc_core::sc_module {
 public:
  SC_HAS_PROCESS(Ticker);
  Ticker(const sc_core::sc_module_name& name, Cycles period)
      : sc_module(name), period_(timing::Clock().time_of(period)) {
    SC_METHOD(tick);
    sensitive << next_;
  }

 private:
  void tick() {
    if (--left_ > 0) next_.notify(period_);
  }

  sc_core::sc_time period_;
  sc_core::sc_event next_;
  std::int64_t left_ = kEventsPerPipe;
};

void run_event_loop() {
  const timing::Kernel kernel;
  std::deque<Ticker> tickers;
  for (const Pipe pipe : kPipes)
    tickers.emplace_back(name_of(pipe).data(), Cycles{std::ssize(tickers) + 2});
  sc_core::sc_start();
}

void copy_stream() {
  static const std::vector<char> kFrom(kStreamBytes.count(), 1);
  static std::vector<char> to(kFrom.size());
  std::memcpy(to.data(), kFrom.data(), kFrom.size());
  benchmark::ClobberMemory();
}

// The best of several trials, so that a share of it errs on the low side.
double best_rate(void (*work)(), std::int64_t amount) {
  double best = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    const std::clock_t start = std::clock();
    work();
    best = std::max(best, static_cast<double>(amount * CLOCKS_PER_SEC) /
                              static_cast<double>(std::clock() - start));
  }
  return best;
}

void baseline_memcpy(benchmark::State& state) {
  copy_stream();
  for ([[maybe_unused]] auto iteration : state) copy_stream();
  state.SetBytesProcessed(state.iterations() * kStreamBytes.count());
}
BENCHMARK(baseline_memcpy)->Unit(benchmark::kMillisecond);

void baseline_event_loop(benchmark::State& state) {
  for ([[maybe_unused]] auto iteration : state) run_event_loop();
  state.SetItemsProcessed(state.iterations() * kEvents);
}
BENCHMARK(baseline_event_loop)->Unit(benchmark::kMillisecond);

}  // namespace

double memcpy_rate() {
  static const double kRate = best_rate(copy_stream, kStreamBytes.count());
  return kRate;
}

double event_loop_rate() {
  static const double kRate = best_rate(run_event_loop, kEvents);
  return kRate;
}

}  // namespace vusim::bench
