// Runs a launch's blocks, a thread each and one at a time, always in the same order: a block runs
// until it ends, reaches a SyncAll or gives way, and then the next one does.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "isa/trace/trace.h"

namespace vusim::abi {

// Thrown within the runtime to leave the kernel. It never passes through the kernel's own frames.
struct BlockAbandoned {};

// Why the kernel's own C++ did not get to its end.
enum class Crash : std::uint8_t { BadAddress, Division, Abort, Exception, Idle, NoThread };

class Scheduler {
 public:
  struct Work {
    CoreIndex blocks = 1;
    CoreIndex at_once = 1;  // the chip's cores
    std::int64_t idle_seconds = 1;
    std::function<void()> kernel;
    // These run on the launching thread, while no block does.
    std::function<void(CoreIndex)> before_turn;
    std::function<void(CoreIndex)> after_end;
    std::function<void(CoreIndex, Crash)> after_crash;
  };

  // Returns when all blocks have ended, one was abandoned, or those left wait at a SyncAll for
  // ever.
  void run(const Work& work);

  // For the running block's thread. Both throw BlockAbandoned if the launch ends meanwhile.
  void wait_for_all() { hand_back(Pause::AtSync); }
  void give_way() { hand_back(Pause::Ready); }
  void note_progress() { progress_.fetch_add(1, std::memory_order_relaxed); }

  static bool on_block_thread();
  // On a block's thread, and not in a call of the runtime.
  static bool in_kernel();
  // Leaves the kernel at once, without running its destructors, and ends the launch.
  [[noreturn]] static void abandon_block();

  // While one exists, a signal is the runtime's own affair and not a crash of the kernel.
  class InRuntime {
   public:
    InRuntime();
    ~InRuntime();
    InRuntime(const InRuntime&) = delete;
    InRuntime& operator=(const InRuntime&) = delete;
  };

 private:
  enum class Pause : std::uint8_t { Ready, AtSync, Ended, Abandoned };
  struct Block {
    std::thread thread;
    std::condition_variable wake;
  };

  std::optional<CoreIndex> next_block(const Work& work);
  Pause give_turn(CoreIndex index, const Work& work);
  void watch(std::unique_lock<std::mutex>& lock, std::thread& thread, std::int64_t idle_seconds);
  void run_block(const Work& work);
  void hand_back(Pause pause);

  std::map<CoreIndex, Block> live_;
  std::deque<CoreIndex> ready_;
  std::vector<CoreIndex> at_sync_;
  CoreIndex started_ = 0;

  std::mutex mutex_;
  std::condition_variable turn_over_;
  std::optional<CoreIndex> running_;
  Pause pause_ = Pause::Ready;
  std::optional<Crash> crash_;
  bool ending_ = false;
  std::atomic<std::uint64_t> progress_ = 0;
};

}  // namespace vusim::abi
