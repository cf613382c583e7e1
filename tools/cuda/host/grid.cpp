#include "tools/cuda/host/grid.h"

#include <pthread.h>

#include <array>
#include <boost/context/fiber.hpp>
#include <boost/context/pooled_fixedsize_stack.hpp>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <thread>
#include <vector>

namespace vusim::reference::on_host {
namespace {

constexpr unsigned kMaxThreads = 1024;
constexpr unsigned kMaxWarps = kMaxThreads / kWarpSize;

class Scheduler {
 public:
  virtual ~Scheduler() = default;
  virtual void run(const Kernel& kernel) = 0;
  virtual void wait_for_block() = 0;
  virtual void wait_for_warp() = 0;
};

// A fiber runs until it must wait, and then the next one does.
class FiberScheduler final : public Scheduler {
 public:
  void run(const Kernel& kernel) override {
    for (blockIdx.x = 0; blockIdx.x < gridDim.x; ++blockIdx.x) run_block(kernel);
    threadIdx.x = blockIdx.x = 0;
  }

  void wait_for_block() override { wait(block_, blockDim.x); }
  void wait_for_warp() override { wait(warps_[threadIdx.x / kWarpSize], kWarpSize); }

 private:
  using Fiber = boost::context::fiber;

  struct Barrier {
    unsigned arrived = 0;
    unsigned generation = 0;
  };

  // Stacks of whole pages would fight over the same cache sets.
  static constexpr size_t kStackBytes = (size_t{128} << 10) + 576;

  void run_block(const Kernel& kernel) {
    fibers_.clear();
    while (fibers_.size() < blockDim.x) {
      fibers_.emplace_back(std::allocator_arg, stacks_, [this, &kernel](Fiber&& caller) {
        caller_ = std::move(caller);
        kernel();
        ++steps_;
        return std::move(caller_);
      });
    }
    for (unsigned unfinished = blockDim.x; unfinished > 0;) {
      steps_ = 0;
      for (threadIdx.x = 0; threadIdx.x < blockDim.x; ++threadIdx.x) {
        Fiber& fiber = fibers_[threadIdx.x];
        if (!fiber) continue;
        fiber = std::move(fiber).resume();
        if (!fiber) --unfinished;
      }
      if (steps_ > 0) continue;
      std::fputs("vusim-cuda: internal error: not all threads reach a kernel's barrier\n", stderr);
      std::_Exit(2);
    }
  }

  void wait(Barrier& barrier, unsigned expected) {
    ++steps_;
    if (++barrier.arrived == expected) {
      barrier = {0, barrier.generation + 1};
      return;
    }
    for (const unsigned generation = barrier.generation; barrier.generation == generation;) {
      caller_ = std::move(caller_).resume();
    }
  }

  boost::context::pooled_fixedsize_stack stacks_{kStackBytes};
  std::vector<Fiber> fibers_;
  Fiber caller_;
  unsigned steps_ = 0;  // in this round: threads that reached a barrier or their end
  Barrier block_;
  std::array<Barrier, kMaxWarps> warps_;
};

// std::barrier spins on atomics, which is slow under ThreadSanitizer with hundreds of threads.
class ThreadBarrier {
 public:
  explicit ThreadBarrier(unsigned threads) { pthread_barrier_init(&barrier_, nullptr, threads); }
  ThreadBarrier(const ThreadBarrier&) = delete;
  ThreadBarrier& operator=(const ThreadBarrier&) = delete;
  ~ThreadBarrier() { pthread_barrier_destroy(&barrier_); }

  void arrive_and_wait() { pthread_barrier_wait(&barrier_); }

 private:
  pthread_barrier_t barrier_;
};

class ThreadScheduler final : public Scheduler {
 public:
  void run(const Kernel& kernel) override {
    barriers_.clear();
    barriers_.emplace_back(blockDim.x);
    for (unsigned warp = 0; warp < blockDim.x / kWarpSize; ++warp)
      barriers_.emplace_back(kWarpSize);
    std::vector<std::jthread> threads;
    threads.reserve(blockDim.x);
    try {
      for (unsigned index = 0; index < blockDim.x; ++index) {
        threads.emplace_back([this, &kernel, index] { work(kernel, index); });
      }
    } catch (const std::exception& error) {
      // The threads that did start wait for the others, and can never be joined.
      std::fprintf(stderr, "vusim-cuda: cannot start a block's threads: %s\n", error.what());
      std::_Exit(2);
    }
  }

  void wait_for_block() override { barriers_[0].arrive_and_wait(); }
  void wait_for_warp() override { barriers_[1 + threadIdx.x / kWarpSize].arrive_and_wait(); }

 private:
  void work(const Kernel& kernel, unsigned index) {
    threadIdx.x = index;
    for (blockIdx.x = 0; blockIdx.x < gridDim.x; ++blockIdx.x) {
      kernel();
      wait_for_block();  // The next block takes over the shared memory.
    }
  }

  std::deque<ThreadBarrier> barriers_;  // The block's, then one for each warp.
};

// Shuffles use two sets of slots in turn, so that one barrier is enough: nobody can write a set
// again before everybody has passed the next shuffle, and so has read this one.
struct ShuffleSlots {
  std::array<std::array<uint64_t, kMaxThreads>, 2> words;
  std::array<uint8_t, kMaxThreads> turn;
};

std::unique_ptr<Scheduler> scheduler;
ShuffleSlots slots;

}  // namespace

void choose_threads(HostThreads threads) {
  if (threads == HostThreads::Real) {
    scheduler = std::make_unique<ThreadScheduler>();
  } else {
    scheduler = std::make_unique<FiberScheduler>();
  }
}

void run_grid(unsigned blocks, unsigned threads, const Kernel& kernel) {
  gridDim.x = blocks;
  blockDim.x = threads;
  scheduler->run(kernel);
}

void wait_for_block() { scheduler->wait_for_block(); }

uint64_t exchange_down(uint64_t word, unsigned delta) {
  const unsigned thread = threadIdx.x;
  slots.turn[thread] ^= 1;
  auto& words = slots.words[slots.turn[thread]];
  words[thread] = word;
  scheduler->wait_for_warp();
  return thread % kWarpSize + delta < kWarpSize ? words[thread + delta] : word;
}

}  // namespace vusim::reference::on_host
