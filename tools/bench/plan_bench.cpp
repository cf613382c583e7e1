// How long `vusim plan` takes to answer: the search, the proofs and the explanations.
#include <benchmark/benchmark.h>

#include "tools/plan/search/planner.h"

namespace vusim::bench {
namespace {

void planning(benchmark::State& state, DataType type, Shape shape, int axis, int gm_cores) {
  const PlanRequest request{.type = type,
                            .shape = shape,
                            .axis = axis,
                            .from = gm_cores > 0 ? Space::Gm : Space::Ub,
                            .cores = std::max(gm_cores, 1)};
  for ([[maybe_unused]] auto iteration : state) {
    const Expected<PlanAnswer> answer = make_plan(request);
    if (!answer) return state.SkipWithError(answer.errors().front().message.c_str());
    state.counters["cycles"] = static_cast<double>(answer->winner().plan.cycles.count());
  }
}

BENCHMARK_CAPTURE(planning, ub_256, DataType::F32, Shape{1, 256}, 1, 0)
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(planning, ub_30000, DataType::F32, Shape{1, 30000}, 1, 0)
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(planning, ub_rows_f16, DataType::F16, Shape{64, 1000, true}, 1, 0)
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(planning, ub_nearly_full, DataType::F16, Shape{10, 9777, true}, 1, 0)
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(planning, gm_256_mib, DataType::F32, Shape{1, 1 << 26}, 1, 48)
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(planning, gm_256_mib_rows_f16, DataType::F16, Shape{8192, 16384, true}, 1, 48)
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(planning, gm_256_mib_columns, DataType::F32, Shape{8192, 8192, true}, 0, 48)
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(planning, gm_short_rows_f16, DataType::F16, Shape{1'000'000, 100, true}, 1, 48)
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(planning, gm_narrow_columns, DataType::F32, Shape{20'000'000, 3, true}, 0, 48)
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(planning, gm_short_columns, DataType::F32, Shape{3, 20'000'001, true}, 0, 48)
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace vusim::bench
