#include "tools/ascendc/runtime/worker_session.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include <link.h>
#include <sys/time.h>
#include <algorithm>
#include <map>
#include "tools/ascendc/job/messages.h"
#include "tools/ascendc/job/unchanged.h"
#include "tools/ascendc/runtime/arguments/operator_host.h"
#include "tools/ascendc/runtime/job_run.h"
#include "tools/ascendc/runtime/scalar_meter.h"
#include "tools/ascendc/runtime/scheduler.h"
#include "tools/ascendc/runtime/session.h"

namespace vusim::abi {
namespace {

// Without a time, it lifts the limit.
void limit_host_time(std::chrono::seconds time) {
  static_assert(kIdleHostSignal == SIGPROF);
  const itimerval limit{.it_value = {.tv_sec = time.count()}};
  setitimer(ITIMER_PROF, &limit, nullptr);
}

class WorkerSession final : public Session {
 public:
  // False if the worker should end.
  bool answer(WorkRequest request) {
    request_ = std::move(request);
    WorkReply reply;
    std::shared_ptr<void> remains;
    load_libraries();
    const std::vector<KernelLaunch>& calls = request_.job.launches.calls;
    if (request_.tiling) {
      tile(reply);
    } else if (calls.empty()) {
      for (const Kernel& kernel : libraries_.front().kernels) {
        reply.kernels.push_back(kernel.signature);
      }
    } else if (calls.front().function == kHostFunction) {
      run_host(libraries_[calls.front().sources_above - 1]);
    } else {
      reply.recorded = run_job(request_.job, libraries_, &remains);
      drop_unchanged(reply.recorded, request_.job);
    }
    append(reply.recorded.findings, std::exchange(findings_, {}));
    reply.last = damaged || !unload_libraries();
    std::fflush(nullptr);
    return send_message(kWorkerSocket, reply) && !reply.last;
  }

  // User code has called `exit`, or its `main` has returned.
  [[noreturn]] void end_with(int status) {
    if (!host_ || Scheduler::on_block_thread()) {
      quit({at_launch(Code::Mismatch, "the kernel's own C++ called exit",
                      "return from the kernel: the device has no exit")});
    }
    if (status != 0) {
      report(
          {at_launch(Code::Mismatch, fmt::format("the host program ended with status {}", status),
                     "see what it printed")});
    }
    host_ended_ = !host_->trace().cores.empty();
    if (host_ended_ || has_errors(findings_)) quit({});
    quit({at_launch(Code::Input, "the host program launched no kernel",
                    "launch one in main, or give the kernel's arguments as NAME=VALUE")});
  }

  [[nodiscard]] const SimOptions& options() const override { return request_.job.options; }

  void host_launch(const std::string& /*kernel*/,
                   const std::function<void(Recording&)>& run) override {
    if (!host_) {
      quit({at_launch(Code::Input, "a static object of the source launches a kernel",
                      "launch it in main, or with .launch")});
    }
    limit_host_time({});
    run(*host_);
    limit_host_time(options().max_idle);
    // The host would go on with results that mean nothing.
    if (host_->is_cut_short() || has_errors(host_->builder().diagnostics())) quit({});
  }

  void report(const Diagnostics& diagnostics) override { append(findings_, diagnostics); }

 private:
  using Placements = std::vector<std::pair<std::string, ElfW(Addr)>>;

  int conclude() override {
    limit_host_time({});
    WorkReply reply{.recorded = host_ ? host_->finish() : Recorded{}, .last = true};
    reply.recorded.finished &= host_ended_ && !has_final_errors(findings_);
    append(reply.recorded.findings, std::move(findings_));
    std::fflush(nullptr);
    send_message(kWorkerSocket, reply);
    return 0;
  }

  // Each job loads them anew, so that no static variable carries over from one shape to the next.
  void load_libraries() {
    system_workspace() = nullptr;
    Placements placements;
    for (const std::string& path : request_.libraries) {
      void* handle = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
      if (handle == nullptr) {
        quit({at_launch(Code::Input,
                        fmt::format("the compiled source cannot be loaded: {}", dlerror()),
                        "name each library that it needs with -L and -l")});
      }
      // Two sources may be one library, which tells of itself only as it is first loaded.
      const auto [entry, first] = loaded_.try_emplace(handle, take_library());
      if (!first) dlclose(handle);
      Library& library = libraries_.emplace_back(entry->second);
      library.host_main = reinterpret_cast<decltype(library.host_main)>(dlsym(handle, "main"));
      link_map* module = nullptr;
      dlinfo(handle, RTLD_DI_LINKMAP, &module);
      placements.emplace_back(path, module->l_addr);
    }
    // In a sweep the same code comes back to the same place, and the meter still knows it.
    if (placements != std::exchange(placements_, placements)) meter::forget_addresses();
  }

  // False if one stays in memory, with its static variables.
  bool unload_libraries() {
    libraries_.clear();
    forget_sources();
    for (const auto& [handle, library] : std::exchange(loaded_, {})) dlclose(handle);
    return std::ranges::none_of(request_.libraries, [](const std::string& path) {
      return dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD) != nullptr;
    });
  }

  void tile(WorkReply& reply) const {
    limit_host_time(options().max_idle);
    Expected<TilingAnswer> answer = run_tiling(*request_.tiling);
    limit_host_time({});
    if (answer) {
      reply.tiling = std::move(*answer);
    } else {
      reply.recorded.findings = answer.errors();
    }
  }

  [[noreturn]] void run_host(const Library& library) {
    host_.emplace(request_.job.options, *request_.job.launches.sites);
    std::string name(kHostFunction);
    std::array<char*, 2> words{name.data(), nullptr};
    limit_host_time(options().max_idle);
    std::exit(library.host_main(1, words.data(), environ));
  }

  [[nodiscard]] Diagnostic at_launch(Code code, std::string message, std::string fix) const {
    const Launches& launches = request_.job.launches;
    return diagnose(code,
                    launches.calls.empty() ? Site{} : (*launches.sites)[launches.calls[0].site],
                    std::move(message), std::move(fix));
  }

  WorkRequest request_;
  std::map<void*, Library> loaded_;
  Placements placements_;
  std::vector<Library> libraries_;
  std::optional<Recording> host_;  // of all the launches of a host program
  bool host_ended_ = false;
  Diagnostics findings_;
};

}  // namespace

int serve_as_worker() {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit no_core_file{0, 0};
  setrlimit(RLIMIT_CORE, &no_core_file);
  fcntl(kWorkerSocket, F_SETFD, FD_CLOEXEC);
  // What a kernel printed before it crashed is the best clue.
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  // Never destroyed, because the exit handler needs it.
  static WorkerSession& session = *new WorkerSession;
  on_exit([](int status, void*) { session.end_with(status); }, nullptr);
  while (std::optional<WorkRequest> request = receive_request(kWorkerSocket)) {
    if (!session.answer(std::move(*request))) break;
  }
  std::_Exit(0);
}

}  // namespace vusim::abi
