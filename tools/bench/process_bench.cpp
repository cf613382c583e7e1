// The `vusim` program as a user runs it: wall-clock time and peak memory of the whole process.
#include <benchmark/benchmark.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <vector>

#include "isa/io/files.h"
#include "tools/bench/workloads.h"

namespace vusim::bench {
namespace {

using CommandLine = std::vector<std::string>;

class ScratchFile {
 public:
  ScratchFile(std::string_view extension, std::string_view content)
      : path_(std::filesystem::temp_directory_path() /
              fmt::format("vusim-bench-{}{}", getpid(), extension)) {
    if (const auto error = write_file(path_, content)) throw std::runtime_error(error->message);
  }
  ~ScratchFile() { std::remove(path_.c_str()); }
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_;
};

void run_command(benchmark::State& state, CommandLine words) {
  std::vector<char*> argv;
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);
  posix_spawn_file_actions_t quiet;
  posix_spawn_file_actions_init(&quiet);
  posix_spawn_file_actions_addopen(&quiet, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t child = 0;
  int status = -1;
  if (posix_spawnp(&child, argv[0], &quiet, nullptr, argv.data(), environ) == 0)
    waitpid(child, &status, 0);
  posix_spawn_file_actions_destroy(&quiet);
  if (status != 0) state.SkipWithError((words.front() + " failed").c_str());
}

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
