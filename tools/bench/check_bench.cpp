// `vusim check`: many small shapes on two cores, and single shapes of 256 MiB.
#include <benchmark/benchmark.h>

#include <chrono>
#include "sim/run/validate.h"
#include "tools/bench/process.h"

namespace vusim::bench {
namespace {

// With no Block stage, the chain is WholeReduceSum twice.
void check_two_stage_sum(benchmark::State& state) {
  constexpr std::int64_t kShapes = 4096;
  for ([[maybe_unused]] auto iteration : state) {
    run_command(state, {VUSIM_BINARY, "check", "sum/chain", "-D", fmt::format("N=1:{}", kShapes),
                        "-D", "BLOCKS=0", "--jobs", "2"});
  }
  state.SetItemsProcessed(state.iterations() * kShapes);
}
BENCHMARK(check_two_stage_sum)->UseRealTime()->Unit(benchmark::kMillisecond);

// A macro that no earlier run had makes it compile the kernel again.
void check_kernel(benchmark::State& state) {
  constexpr std::int64_t kShapes = 4096;
  for ([[maybe_unused]] auto iteration : state) {
    const auto now = std::chrono::steady_clock::now().time_since_epoch().count();
    run_command(state,
                {VUSIM_BINARY, "check", "ascendc/tiled_sum", "-D", fmt::format("N=1:{}", kShapes),
                 "--define", fmt::format("UNUSED={}", now), "--jobs", "2"});
  }
  state.SetItemsProcessed(state.iterations() * kShapes);
}
BENCHMARK(check_kernel)->UseRealTime()->Unit(benchmark::kMillisecond);

void validate_large_sum(benchmark::State& state, DataType type) {
  constexpr Bytes kInput{std::int64_t{256} << 20};
  const std::int64_t elements = kInput / size_of(type);
  const Expected<Source> source = parse_file(VUSIM_PROGRAMS "/sum/cores_workspace.vasm");
  for ([[maybe_unused]] auto iteration : state) {
    if (!source || !validate(assemble(*source, {{"N", elements}, {"T", type}})).ok()) {
      state.SkipWithError("the sum failed validation");
    }
  }
  state.SetItemsProcessed(state.iterations() * elements);
}
BENCHMARK_CAPTURE(validate_large_sum, f32, DataType::F32)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(validate_large_sum, f16, DataType::F16)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace vusim::bench
