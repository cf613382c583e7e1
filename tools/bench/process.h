// Running the `vusim` program from a benchmark.
#pragma once

#include <benchmark/benchmark.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <vector>

#include "isa/io/files.h"
#include "sim/process/process.h"

namespace vusim::bench {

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

inline void run_command(benchmark::State& state, const CommandLine& words) {
  const Child child = start_process(words, {{Redirect::kNullDevice, STDOUT_FILENO}});
  if (child.error != 0 || !wait_for(child).ok) {
    state.SkipWithError((words.front() + " failed").c_str());
  }
}

}  // namespace vusim::bench
