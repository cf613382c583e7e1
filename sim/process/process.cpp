#include "sim/process/process.h"

#include <chrono>
#include <thread>

namespace vusim {
namespace {

constexpr std::chrono::milliseconds kWaitingPeriod{4};

bool is_running(Child child) {
  siginfo_t state{};
  return waitid(P_PID, child.id, &state, WEXITED | WNOHANG | WNOWAIT) == 0 && state.si_pid == 0;
}

}  // namespace

Ending run_to_end(std::vector<std::string> words, const std::vector<Redirect>& redirects,
                  const ScratchFolder& scratch) {
  std::vector<std::string> environment{"TMPDIR=" + scratch.path().string()};
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!std::string_view(*entry).starts_with("TMPDIR=")) environment.emplace_back(*entry);
  }
  const Child child = start_process(std::move(words), redirects,
                                    {.environment = std::move(environment), .detached = true});
  if (child.error != 0) return {.text = std::strerror(child.error), .error = child.error};
  // A blocking wait could miss a signal that came just before it, or to another thread.
  while (is_running(child) && !InterruptGuard::is_interrupted()) {
    std::this_thread::sleep_for(kWaitingPeriod);
  }
  if (InterruptGuard::is_interrupted()) kill(-child.id, SIGKILL);
  return wait_for(child);
}

std::filesystem::path install_prefix() {
  std::error_code ignored;
  return std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path().parent_path();
}

}  // namespace vusim
