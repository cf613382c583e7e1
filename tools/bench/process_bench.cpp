// The `vusim` program as a user runs it: wall-clock time and peak memory of the whole process.
#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <string>

#include "isa/io/files.h"
#include "tools/bench/process.h"
#include "tools/bench/workloads.h"

namespace vusim::bench {
namespace {

void whole_process(benchmark::State& state) {
  for ([[maybe_unused]] auto iteration : state)
    run_command(state, {VUSIM_BINARY, "run", "sum256/block_whole"});
}
BENCHMARK(whole_process)->UseRealTime()->Unit(benchmark::kMillisecond);

void sweep(benchmark::State& state) {
  constexpr std::int64_t kSimulations = std::int64_t{512} * 40;
  const ScratchFile program(".vasm", kSmallSum);
  for ([[maybe_unused]] auto iteration : state) {
    run_command(state, {VUSIM_BINARY, "compare", program.path(), "-D", "N=1:512", "-D", "LOW=1:40",
                        "--jobs", std::to_string(state.range(0))});
  }
  state.SetItemsProcessed(state.iterations() * kSimulations);
}
BENCHMARK(sweep)->ArgName("jobs")->Arg(1)->Arg(2)->UseRealTime()->Unit(benchmark::kMillisecond);

// Through GNU time: a child of this process would start with this process's peak as its own.
void peak_memory(benchmark::State& state, const char* text, const char* size_name) {
  const ScratchFile program(".vasm", text);
  const ScratchFile peak(".txt", "");
  for ([[maybe_unused]] auto iteration : state) {
    run_command(state, {"time", "-f", "%M", "-o", peak.path(), VUSIM_BINARY, "run", program.path(),
                        "-D", fmt::format("{}={}", size_name, state.range(0)), "-D",
                        fmt::format("C={}", state.range(1))});
  }
  if (const Expected<std::string> kib = read_text_file(peak.path())) {
    const double bytes = std::atof(kib->c_str()) * 1024;
    state.counters["peak_bytes"] = bytes;
    state.counters["bytes_per_unit"] = bytes / static_cast<double>(state.range(0) * state.range(1));
  }
}
BENCHMARK_CAPTURE(peak_memory, instructions, kSmallInstructions, "N")
    ->ArgNames({"per_core", "cores"})
    ->Args({200'000, 1})
    ->Args({2'000'000, 1})
    ->Args({50'000, 4})
    ->Args({50'000, 40})
    ->Iterations(1)
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(peak_memory, data, kStreamingRowSums, "MIB")
    ->ArgNames({"MiB", "cores"})
    ->Args({6, 1})
    ->Args({60, 1})
    ->Iterations(1)
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace vusim::bench
