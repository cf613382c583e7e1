// Whole simulations in this process: assembly, values, hazards and timing, from a parsed source. A
// long one has several threads, so its time is the clock's.
#include "sim/run/execution.h"
#include "sim/run/simulate.h"
#include "tools/bench/baselines.h"
#include "tools/bench/workloads.h"

namespace vusim::bench {
namespace {

// The inputs are made once, outside the timed loop, as memcpy's are. Gives the instructions in a
// run.
std::int64_t simulate_repeatedly(benchmark::State& state, const char* text, const Params& params) {
  const Source source = *parse_text("benchmark.vasm", text);
  SimOptions options;
  const Program program = assemble(source, params).program;
  options.inputs["x"] = initial_data(program, options)->front();
  for ([[maybe_unused]] auto iteration : state) {
    const Result result = simulate(assemble(source, params), options);
    if (!result.ok()) state.SkipWithError(result.diagnostics.front().message.c_str());
  }
  return program.trace.instruction_count();
}

void row_sums(benchmark::State& state, DataType type) {
  const double baseline = memcpy_rate();
  const std::int64_t bytes = state.range(0) << 20;
  simulate_repeatedly(state, kStreamingRowSums,
                      {{"T", type}, {"MIB", state.range(0)}, {"EXPECT", state.range(1)}});
  state.SetBytesProcessed(state.iterations() * bytes);
  state.counters["percent_of_memcpy"] = percent_of(baseline, bytes);
}

void row_sum_sizes(benchmark::internal::Benchmark* family) {
  family->ArgNames({"MiB", "expect"})->Args({64, 0})->Args({64, 1})->Args({6, 0})->Args({60, 0});
  family->UseRealTime()->Unit(benchmark::kMillisecond);
}
BENCHMARK_CAPTURE(row_sums, f32, DataType::F32)->Apply(row_sum_sizes);
BENCHMARK_CAPTURE(row_sums, f16, DataType::F16)->Apply(row_sum_sizes);

void small_instructions(benchmark::State& state) {
  const double baseline = event_loop_rate();
  const std::int64_t count =
      simulate_repeatedly(state, kSmallInstructions,
                          {{"N", state.range(0)}, {"C", state.range(1)}, {"ROWS", state.range(2)}});
  state.SetItemsProcessed(state.iterations() * count);
  state.counters["percent_of_event_loop"] = percent_of(baseline, count);
}
BENCHMARK(small_instructions)
    ->ArgNames({"per_core", "cores", "rows"})
    ->Args({2'000'000, 1, 1})
    ->Args({200'000, 1, 64})
    ->Args({2'000'000, 1, 64})
    ->Args({2'000'000, 1, 750})
    ->Args({50'000, 4, 64})
    ->Args({50'000, 40, 64})
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);

void small_program(benchmark::State& state) {
  const Source source = *parse_file(VUSIM_PROGRAMS "/sum256/block_whole.vasm");
  for ([[maybe_unused]] auto iteration : state) {
    if (!simulate(assemble(source)).ok()) state.SkipWithError("the program failed");
  }
  state.SetItemsProcessed(state.iterations());
}
BENCHMARK(small_program)->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace vusim::bench
