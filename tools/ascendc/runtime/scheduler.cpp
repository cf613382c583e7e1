#include "tools/ascendc/runtime/scheduler.h"

#include <pthread.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <csetjmp>
#include <csignal>
#include <ctime>
#include <system_error>

namespace vusim::abi {
namespace {

constexpr int kIdleSignal = SIGXCPU;
constexpr std::array kCrashSignals{SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, kIdleSignal};
constexpr int kAbandonJump = -1;  // any other jump carries a signal's number
constexpr std::size_t kSignalStackBytes = 64 << 10;
constexpr std::chrono::milliseconds kWatchInterval{100};

thread_local sigjmp_buf* block_exit = nullptr;
thread_local volatile std::sig_atomic_t in_kernel_code = 0;

std::array<struct sigaction, kCrashSignals.size()> earlier_actions;

void restore_signal_actions() {
  for (std::size_t i = 0; i < kCrashSignals.size(); ++i) {
    sigaction(kCrashSignals[i], &earlier_actions[i], nullptr);
  }
}

void on_crash_signal(int signal) {
  if (in_kernel_code != 0) siglongjmp(*block_exit, signal);
  if (signal == kIdleSignal && block_exit != nullptr) return;
  restore_signal_actions();
  raise(signal);
}

void catch_crash_signals() {
  struct sigaction action {};
  action.sa_handler = on_crash_signal;
  action.sa_flags = SA_ONSTACK | SA_RESTART;
  for (std::size_t i = 0; i < kCrashSignals.size(); ++i) {
    sigaction(kCrashSignals[i], &action, &earlier_actions[i]);
  }
}

// A kernel that overflows its stack leaves none for the handler.
class SignalStack {
 public:
  SignalStack() : memory_(new char[kSignalStackBytes]) {
    const stack_t stack{.ss_sp = memory_.get(), .ss_flags = 0, .ss_size = kSignalStackBytes};
    sigaltstack(&stack, &earlier_);
  }
  ~SignalStack() { sigaltstack(&earlier_, nullptr); }
  SignalStack(const SignalStack&) = delete;
  SignalStack& operator=(const SignalStack&) = delete;

 private:
  std::unique_ptr<char[]> memory_;
  stack_t earlier_{};
};

// Gives 0 if the kernel returned, and otherwise what the jump out of it carried.
int run_until_jump(const std::function<void()>& kernel) {
  sigjmp_buf exit;
  block_exit = &exit;
  const int jump = sigsetjmp(exit, 1);
  if (jump == 0) {
    in_kernel_code = 1;
    kernel();
  }
  in_kernel_code = 0;
  return jump;
}

Crash crash_of(int signal) {
  if (signal == kIdleSignal) return Crash::Idle;
  if (signal == SIGFPE) return Crash::Division;
  return signal == SIGSEGV || signal == SIGBUS ? Crash::BadAddress : Crash::Abort;
}

// Processor time, so that a kernel held by a debugger does not age.
std::chrono::nanoseconds time_used_by(std::thread& thread) {
  clockid_t clock{};
  timespec time{};
  if (pthread_getcpuclockid(thread.native_handle(), &clock) == 0) clock_gettime(clock, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

}  // namespace

Scheduler::InRuntime::InRuntime() { in_kernel_code = 0; }
Scheduler::InRuntime::~InRuntime() { in_kernel_code = on_block_thread() ? 1 : 0; }

bool Scheduler::on_block_thread() { return block_exit != nullptr; }

bool Scheduler::in_kernel() { return in_kernel_code != 0; }

void Scheduler::abandon_block() { siglongjmp(*block_exit, kAbandonJump); }

void Scheduler::run(const Work& work) {
  catch_crash_signals();
  while (const std::optional<CoreIndex> index = next_block(work)) {
    work.before_turn(*index);
    const Pause pause = give_turn(*index, work);
    if (pause == Pause::Ready) ready_.push_back(*index);
    if (pause == Pause::AtSync) at_sync_.push_back(*index);
    if (pause == Pause::Ended) work.after_end(*index);
    if (crash_) work.after_crash(*index, *crash_);
    if (pause == Pause::Abandoned) break;
  }
  ending_ = true;
  while (!live_.empty()) give_turn(live_.begin()->first, work);
  restore_signal_actions();
}

std::optional<CoreIndex> Scheduler::next_block(const Work& work) {
  if (started_ < work.blocks && live_.size() < work.at_once) return started_++;
  if (at_sync_.size() == work.blocks) {
    std::ranges::sort(at_sync_);
    ready_.assign(at_sync_.begin(), at_sync_.end());
    at_sync_.clear();
  }
  if (ready_.empty()) return std::nullopt;
  const CoreIndex index = ready_.front();
  ready_.pop_front();
  return index;
}

Scheduler::Pause Scheduler::give_turn(CoreIndex index, const Work& work) {
  std::unique_lock lock(mutex_);
  Block& block = live_[index];
  running_ = index;
  try {
    if (!block.thread.joinable()) block.thread = std::thread([&] { run_block(work); });
  } catch (const std::system_error&) {
    live_.erase(index);
    crash_ = Crash::NoThread;
    return Pause::Abandoned;
  }
  block.wake.notify_one();
  watch(lock, block.thread, work.idle_seconds);
  if (pause_ == Pause::Ended || pause_ == Pause::Abandoned) {
    block.thread.join();
    live_.erase(index);
  }
  return pause_;
}

// Waits for the turn to end, and interrupts a kernel that loops without issuing anything.
void Scheduler::watch(std::unique_lock<std::mutex>& lock, std::thread& thread,
                      std::int64_t idle_seconds) {
  std::optional<std::uint64_t> seen;
  std::chrono::nanoseconds seen_at{};
  while (!turn_over_.wait_for(lock, kWatchInterval, [&] { return !running_; })) {
    const std::uint64_t progress = progress_.load(std::memory_order_relaxed);
    if (seen != progress) {
      seen = progress;
      seen_at = time_used_by(thread);
    } else if (time_used_by(thread) - seen_at >= std::chrono::seconds(idle_seconds)) {
      pthread_kill(thread.native_handle(), kIdleSignal);
    }
  }
}

void Scheduler::run_block(const Work& work) {
  const SignalStack stack;
  int jump = kAbandonJump;
  std::optional<Crash> crash;
  try {
    jump = run_until_jump(work.kernel);
  } catch (...) {
    in_kernel_code = 0;
    crash = Crash::Exception;
  }
  const std::scoped_lock lock(mutex_);
  crash_ = jump > 0 ? crash_of(jump) : crash;
  pause_ = jump == 0 ? Pause::Ended : Pause::Abandoned;
  running_.reset();
  turn_over_.notify_one();
}

void Scheduler::hand_back(Pause pause) {
  std::unique_lock lock(mutex_);
  const CoreIndex self = *running_;
  pause_ = pause;
  running_.reset();
  turn_over_.notify_one();
  live_.at(self).wake.wait(lock, [&] { return running_ == self; });
  if (ending_) throw BlockAbandoned{};
}

}  // namespace vusim::abi
