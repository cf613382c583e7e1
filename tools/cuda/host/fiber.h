// A stack and a place to resume. swapcontext makes a system call on every switch, and a replay
// switches hundreds of times a repeat, so x86-64 has a switch of its own.
#pragma once

#include <cstddef>
#include <memory>

#if defined(__x86_64__) && defined(__ELF__) && !defined(VUSIM_PORTABLE_FIBERS)
#define VUSIM_X86_FIBERS
#else
#include <ucontext.h>
#endif

namespace vusim::reference::on_host {

class Fiber {
 public:
  using Entry = void (*)(void*);

  // Stands for the code that is running now.
  Fiber() = default;
  // Calls `entry`, which must never return, when first switched to.
  Fiber(Entry entry, void* argument);
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;

  // To be called on the running fiber; returns when another switches back to it.
  void switch_to(Fiber& next);

 private:
  static void start();
  static void finish_switch(void* fake_stack);

  Entry entry_ = nullptr;
  void* argument_ = nullptr;
  std::unique_ptr<std::byte[]> stack_;
  // For AddressSanitizer, which must be told of every switch.
  const void* stack_bottom_ = nullptr;
  size_t stack_bytes_ = 0;
#ifdef VUSIM_X86_FIBERS
  void* stack_pointer_ = nullptr;
#else
  ucontext_t context_{};
#endif
};

}  // namespace vusim::reference::on_host
