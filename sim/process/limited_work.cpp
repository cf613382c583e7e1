#include "sim/process/limited_work.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <fstream>

#include "isa/io/descriptor.h"
#include "isa/io/files.h"
#include "sim/process/process.h"

namespace vusim {
namespace {

constexpr int kOutOfTimeSignal = SIGPROF;
constexpr int kOutOfMemorySignal = SIGUSR1;

void impose(WorkLimits limits) {
  rlim_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  const rlim_t bytes = pages * getpagesize() + limits.memory.count();
  // It fails where a lower limit is in force already.
  const rlimit memory{bytes, bytes};
  setrlimit(RLIMIT_AS, &memory);
  const rlimit no_core_file{0, 0};
  setrlimit(RLIMIT_CORE, &no_core_file);
  std::signal(kOutOfTimeSignal, SIG_DFL);
  const itimerval time{.it_value = {.tv_sec = limits.processor_time.count()}};
  setitimer(ITIMER_PROF, &time, nullptr);
}

// No exception may unwind into the copy of the parent's stack.
[[noreturn]] void work_and_exit(const std::function<std::string()>& work, int answer) {
  try {
    _exit(write_all(answer, work()) ? EXIT_SUCCESS : EXIT_FAILURE);
  } catch (const std::bad_alloc&) {
    std::raise(kOutOfMemorySignal);
  } catch (...) {
    // The exit status tells.
  }
  _exit(EXIT_FAILURE);
}

Diagnostic stopped(std::string cause) {
  return diagnose(Code::Limit, Place{}, std::move(cause), "run it alone to see what it does");
}

}  // namespace

Expected<std::string> run_within(WorkLimits limits, const std::function<std::string()>& work) {
  const Descriptor answer(memfd_create("answer", MFD_CLOEXEC));
  const pid_t parent = getpid();
  const pid_t child = answer ? fork() : -1;
  if (child < 0) return stopped(fmt::format("it could not be started: {}", std::strerror(errno)));
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) _exit(EXIT_FAILURE);
    impose(limits);
    work_and_exit(work, answer.get());
  }
  const Ending ending = wait_for({child});
  if (ending.signal == kOutOfTimeSignal) {
    return stopped(
        fmt::format("it was stopped after {} s of processor time", limits.processor_time.count()));
  }
  if (ending.signal == kOutOfMemorySignal) return stopped("it ran out of memory");
  if (!ending.ok) return stopped(fmt::format("it ended its process ({})", ending.text));
  return read_file(fmt::format("/proc/self/fd/{}", answer.get()), kMaxTextFileBytes);
}

}  // namespace vusim
