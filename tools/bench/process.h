// Running the `vusim` program from a benchmark.
#pragma once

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

inline void run_command(benchmark::State& state, CommandLine words) {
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

}  // namespace vusim::bench
