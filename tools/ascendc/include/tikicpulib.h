// The older way to launch a kernel on the host's processor.
#pragma once

#include <unistd.h>

#include <cstddef>

#include "kernel_operator.h"
#include "vusim_ascendc/launch.h"

enum class KernelMode { MIX_MODE, AIC_MODE, AIV_MODE, MIX_AIC_1_1 };

namespace AscendC {

using ::KernelMode;

// Global memory that the host reads and writes directly.
inline void* GmAlloc(size_t bytes) { return vusim::abi::allocate_shared(bytes); }
inline void GmFree(void* memory) { vusim::abi::free_shared(memory); }
// Every launch runs on vector cores.
inline void SetKernelMode(KernelMode /*mode*/) {}

}  // namespace AscendC

#define ICPU_SET_TILING_KEY(key) ::vusim::abi::set_tiling_key(key)
#define ICPU_RUN_KF(kernel, blocks, ...)                   \
  ::vusim::abi::Launcher(                                  \
      ::vusim::abi::Caller::here(), #kernel, #__VA_ARGS__, \
      [&](auto&... vusim_arguments) { kernel(vusim_arguments...); }, blocks)(__VA_ARGS__)
