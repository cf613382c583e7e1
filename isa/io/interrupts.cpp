#include "isa/io/interrupts.h"

#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <mutex>

namespace vusim {
namespace {

constexpr std::array kInterrupts{SIGINT, SIGTERM, SIGHUP};

std::atomic<int> held_signal{0};
std::mutex guards_mutex;
int living_guards = 0;
std::array<struct sigaction, kInterrupts.size()> unguarded_actions;

}  // namespace

InterruptGuard::InterruptGuard() {
  const std::lock_guard lock(guards_mutex);
  if (living_guards++ > 0) return;
  struct sigaction hold {};
  hold.sa_handler = [](int signal) { held_signal = signal; };
  hold.sa_flags = SA_RESTART;
  for (std::size_t index = 0; index < kInterrupts.size(); ++index) {
    sigaction(kInterrupts[index], nullptr, &unguarded_actions[index]);
    // What nohup ignores stays ignored.
    if (unguarded_actions[index].sa_handler != SIG_IGN) sigaction(kInterrupts[index], &hold, {});
  }
}

InterruptGuard::~InterruptGuard() {
  std::unique_lock lock(guards_mutex);
  if (--living_guards > 0) return;
  for (std::size_t index = 0; index < kInterrupts.size(); ++index) {
    sigaction(kInterrupts[index], &unguarded_actions[index], nullptr);
  }
  const int signal = held_signal.exchange(0);
  lock.unlock();
  if (signal != 0) kill(getpid(), signal);
}

bool InterruptGuard::is_interrupted() { return held_signal != 0; }

}  // namespace vusim
