// Runs a program, such as the built `vusim`, as a user would, and captures what it prints.
#pragma once

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <optional>
#include <string>
#include <vector>

#include "tests/support/temp_dir.h"

namespace vusim {

// `--check-integers` compiles with Clang, whose sanitizers do not mix with those of g++.
#if defined(__SANITIZE_ADDRESS__) && !defined(__clang__)
inline constexpr bool kClangCanLoadTheRuntime = false;
#else
inline constexpr bool kClangCanLoadTheRuntime = true;
#endif

struct ProcessOptions {
  std::string directory;                 // to run in; by default the repository's root
  std::vector<std::string> environment;  // NAME=VALUE, added to this process's
  std::string output_path;               // receives standard output, which is then not captured
  std::optional<rlim_t> address_space;   // in bytes, as `ulimit -v` caps it
  std::optional<rlim_t> file_size;       // in bytes, as `ulimit -f` caps it
};

struct ProcessResult {
  int status = 0;  // 128 plus the signal if one ended it, as in a shell
  std::string out;
  std::string err;
};

namespace process_detail {

inline constexpr int kCannotRun = 127;
inline constexpr int kSignalBase = 128;
inline constexpr unsigned kDeadlineSeconds = 300;

inline void redirect(int stream, const std::string& path, int flags) {
  if (dup2(open(path.c_str(), flags, S_IRUSR | S_IWUSR), stream) < 0) _exit(kCannotRun);
}

inline void cap(int resource, std::optional<rlim_t> amount) {
  const rlimit limit{amount.value_or(0), amount.value_or(0)};
  if (amount && setrlimit(resource, &limit) != 0) _exit(kCannotRun);
}

[[noreturn]] inline void become(std::vector<std::string> command, ProcessOptions options,
                                const TempDir& capture) {
  if (options.output_path.empty()) options.output_path = capture.path("out");
  if (options.directory.empty()) options.directory = VUSIM_SOURCE_DIR;
  redirect(STDIN_FILENO, "/dev/null", O_RDONLY);
  redirect(STDOUT_FILENO, options.output_path, O_WRONLY | O_CREAT);
  redirect(STDERR_FILENO, capture.path("err"), O_WRONLY | O_CREAT);
  for (std::string& variable : options.environment) putenv(variable.data());
  std::vector<char*> argv;
  for (std::string& word : command) argv.push_back(word.data());
  argv.push_back(nullptr);
  cap(RLIMIT_AS, options.address_space);
  cap(RLIMIT_FSIZE, options.file_size);
  alarm(kDeadlineSeconds);
  if (chdir(options.directory.c_str()) == 0) execvp(argv[0], argv.data());
  _exit(kCannotRun);
}

}  // namespace process_detail

inline ProcessResult run_process(const std::vector<std::string>& command,
                                 const ProcessOptions& options = {}) {
  const TempDir capture;
  const pid_t child = fork();
  if (child == 0) process_detail::become(command, options, capture);
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) < 0) throw std::runtime_error("cannot start it");
  return {WIFEXITED(status) ? WEXITSTATUS(status) : process_detail::kSignalBase + WTERMSIG(status),
          file_content(capture.path("out")), file_content(capture.path("err"))};
}

// The test's target needs `add_dependencies(TARGET vusim)`.
inline ProcessResult run_vusim(std::vector<std::string> arguments,
                               const ProcessOptions& options = {}) {
  arguments.insert(arguments.begin(), VUSIM_BIN_DIR "/vusim");
  return run_process(arguments, options);
}

}  // namespace vusim
