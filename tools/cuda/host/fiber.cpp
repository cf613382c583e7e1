#include "tools/cuda/host/fiber.h"

#include <algorithm>

#if defined(__SANITIZE_ADDRESS__)
#define VUSIM_ASAN
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define VUSIM_ASAN
#endif
#endif

#ifdef VUSIM_ASAN
#include <sanitizer/common_interface_defs.h>
#endif

#ifdef VUSIM_X86_FIBERS
// Pushes the registers that a call must preserve, changes stacks, and pops the other fiber's.
extern "C" void vusim_switch_stack(void** save, void* resume);
asm(R"(
  .pushsection .text
  .globl vusim_switch_stack
  .type vusim_switch_stack, @function
vusim_switch_stack:
  .irp name, rbp, rbx, r12, r13, r14, r15
  pushq %\name
  .endr
  movq %rsp, (%rdi)
  movq %rsi, %rsp
  .irp name, r15, r14, r13, r12, rbx, rbp
  popq %\name
  .endr
  ret
  .size vusim_switch_stack, . - vusim_switch_stack
  .popsection
)");
#endif

namespace vusim::reference::on_host {
namespace {

constexpr size_t kStackBytes = size_t{128} << 10;

// The two ends of the switch in progress.
Fiber* leaving = nullptr;
Fiber* entering = nullptr;

// Stacks of one size would start at one page offset, and so fight over the same cache sets.
size_t staggered_stack_bytes() {
  constexpr size_t kStep = 576;
  constexpr size_t kPage = 4096;
  static size_t made = 0;
  return kStackBytes + made++ * kStep % kPage;
}

}  // namespace

Fiber::Fiber(Entry entry, void* argument)
    : entry_(entry), argument_(argument), stack_bytes_(staggered_stack_bytes()) {
  stack_.reset(new std::byte[stack_bytes_]);
  stack_bottom_ = stack_.get();
#ifdef VUSIM_X86_FIBERS
  // As vusim_switch_stack would have left it: the registers, then where to return to. The last
  // word stands for start()'s own return address, and aligns the stack as a call would.
  constexpr int kSavedRegisters = 6;
  constexpr int kFrameWords = kSavedRegisters + 2;
  void** const frame = reinterpret_cast<void**>(stack_.get() + stack_bytes_) - kFrameWords;
  std::fill_n(frame, kFrameWords, nullptr);
  frame[kSavedRegisters] = reinterpret_cast<void*>(&Fiber::start);
  stack_pointer_ = frame;
#else
  getcontext(&context_);
  context_.uc_stack.ss_sp = stack_.get();
  context_.uc_stack.ss_size = stack_bytes_;
  makecontext(&context_, &Fiber::start, 0);
#endif
}

void Fiber::switch_to(Fiber& next) {
  leaving = this;
  entering = &next;
  void* fake_stack = nullptr;
#ifdef VUSIM_ASAN
  __sanitizer_start_switch_fiber(&fake_stack, next.stack_bottom_, next.stack_bytes_);
#endif
#ifdef VUSIM_X86_FIBERS
  vusim_switch_stack(&stack_pointer_, next.stack_pointer_);
#else
  swapcontext(&context_, &next.context_);
#endif
  finish_switch(fake_stack);
}

void Fiber::start() {
  finish_switch(nullptr);
  entering->entry_(entering->argument_);
}

void Fiber::finish_switch([[maybe_unused]] void* fake_stack) {
#ifdef VUSIM_ASAN
  __sanitizer_finish_switch_fiber(fake_stack, &leaving->stack_bottom_, &leaving->stack_bytes_);
#endif
}

}  // namespace vusim::reference::on_host
