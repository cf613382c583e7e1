#include "tools/ascendc/runtime/job_run.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <deque>

#include "tools/ascendc/runtime/arguments/launch_arguments.h"
#include "tools/ascendc/runtime/memory/unset_memory.h"

namespace vusim::abi {
namespace {

class JobRun {
 public:
  JobRun(const Job& job, std::span<const Library> libraries)
      : job_(job),
        libraries_(libraries),
        recording_(job.options, *job.launches.sites),
        memory_(job, recording_) {
    for (const Frame& frame : job.launches.frames) recording_.builder().add_frame(frame);
  }

  Recording& recording() { return recording_; }

  Recorded run() {
    // A wrong argument of the last launch is told before the first has run.
    std::deque<LaunchArguments> launches;
    for (const KernelLaunch& launch : job_.launches.calls) {
      if (!recording_.is_cut_short()) bind(launch, launches);
    }
    for (LaunchArguments& launch : launches) {
      if (!recording_.is_cut_short()) launch.run();
    }
    Recorded recorded = recording_.finish();
    for (const BufferId id : recorded.finished ? job_.wanted : std::vector<BufferId>()) {
      recorded.buffers.push_back({id, memory_.take(recorded.trace[id], id)});
    }
    return recorded;
  }

 private:
  void bind(const KernelLaunch& launch, std::deque<LaunchArguments>& launches) {
    for (std::size_t source = launch.sources_above; source-- > 0;) {
      for (const Kernel& kernel : libraries_[source].kernels) {
        if (kernel.signature.name != launch.function) continue;
        launches.emplace_back(job_, launch, libraries_[source], kernel, memory_, recording_);
        return;
      }
    }
  }

  const Job& job_;
  std::span<const Library> libraries_;
  Recording recording_;
  ProgramMemory memory_;
};

// A second run must not print everything again.
class Silence {
 public:
  Silence() : saved_(dup(STDOUT_FILENO)) {
    std::fflush(stdout);
    const int null = open("/dev/null", O_WRONLY | O_CLOEXEC);
    dup2(null, STDOUT_FILENO);
    close(null);
  }
  ~Silence() {
    std::fflush(stdout);
    dup2(saved_, STDOUT_FILENO);
    close(saved_);
  }
  Silence(const Silence&) = delete;
  Silence& operator=(const Silence&) = delete;

 private:
  int saved_;
};

Diagnostics check_unset_memory(const Job& job, std::span<const Library> libraries,
                               const Trace& trace, const GlobalMemory& plain) {
  const UnsetMemory unset(job, trace);
  if (!unset.is_suspect()) return {};
  const Silence silence;
  JobRun again(job, libraries);
  GlobalMemory& poisoned = again.recording().machine().gm();
  unset.poison(poisoned);
  return unset.judge(plain, again.run().finished ? &poisoned : nullptr);
}

}  // namespace

Recorded run_job(const Job& job, std::span<const Library> libraries,
                 std::shared_ptr<void>* remains) {
  try {
    const auto run = std::make_shared<JobRun>(job, libraries);
    if (remains != nullptr) *remains = run;
    Recorded recorded = run->run();
    if (job.values_only) {
      recorded.trace = {};
    } else if (recorded.finished) {
      append(recorded.findings,
             check_unset_memory(job, libraries, recorded.trace, run->recording().machine().gm()));
    }
    return recorded;
  } catch (const std::bad_alloc&) {
    return {.findings = {out_of_host_memory((*job.launches.sites)[job.launches.calls[0].site])}};
  }
}

}  // namespace vusim::abi
