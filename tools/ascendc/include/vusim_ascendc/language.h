// The qualifiers, macros and built-in names that the vendor's compiler adds to C++.
#pragma once

#include <math.h>

#include <cassert>
#include <climits>
#include <cstdint>
#include <cstdio>
#include <type_traits>

#include "vusim_ascendc/abi.h"

// The vendor's compiler has no such macro, so a kernel may declare the name. `vusim cc` then
// renames this one.
#undef INT_MAX
constexpr int INT_MAX = __INT_MAX__;

// `vusim cc` defines `__global__` as a marker, by which it finds the kernels.
#ifndef __global__
#define __global__
#endif
#define __aicore__
#define __host__
#define __host_aicore__
#define __vector__
#define __gm__
#define __ubuf__
#define __tiling_data_ptr__
#define __bf16 bfloat16_t
// `vusim cc` turns the marker `__cubes__` into a declaration of the kernel's task type.
#define __mix__(cube, vector) VUSIM_CUBES_##cube
#define VUSIM_CUBES_0
#define VUSIM_CUBES_1 __cubes__
#define __schedmode__(mode)
#define __forceinline__ inline
#define __inout_pipe__(...)
#define __in_pipe__(...)
#define __out_pipe__(...)
#define __sync_alias__
#define __BLOCK_LOCAL__ thread_local

#ifndef GM_ADDR
#define GM_ADDR __gm__ uint8_t*
#endif
#ifndef __NPU_ARCH__
#define __NPU_ARCH__ 2201
#endif
#ifndef __CCE_AICORE__
#define __CCE_AICORE__ 220
#endif
#ifndef __DAV_C220_VEC__
#define __DAV_C220_VEC__ 1
#endif

#define ASCEND_IS_AIV constexpr(true)
#define ASCEND_IS_AIC constexpr(false)
#define ASCEND_IS_NOT_AIV constexpr(false)
#define ASCEND_IS_NOT_AIC constexpr(true)
#define VUSIM_JOIN(a, b) a##b
#define VUSIM_NUMBERED(name, number) VUSIM_JOIN(name, number)
#define VUSIM_DECLARE_TASK(type)                                         \
  [[maybe_unused]] const bool VUSIM_NUMBERED(vusim_task_, __COUNTER__) = \
      ::vusim::abi::declare_task(#type);
#define KERNEL_TASK_TYPE_DEFAULT(type) VUSIM_DECLARE_TASK(type)
#define KERNEL_TASK_TYPE(key, type) VUSIM_DECLARE_TASK(type)

#ifndef likely
#define likely(condition) __builtin_expect(!!(condition), 1)
#endif
#ifndef unlikely
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#endif

enum pipe_t { PIPE_S, PIPE_V, PIPE_MTE2, PIPE_MTE3, PIPE_ALL, PIPE_M, PIPE_MTE1, PIPE_FIX };
// clang-format off
enum event_t : int {
  EVENT_ID0, EVENT_ID1, EVENT_ID2, EVENT_ID3, EVENT_ID4, EVENT_ID5, EVENT_ID6, EVENT_ID7,
};
// clang-format on

// One core runs at a time, and the runtime sets these whenever another takes over.
extern int64_t block_idx;
extern int64_t block_num;

inline int64_t get_block_idx() { return block_idx; }
inline int64_t get_block_num() { return block_num; }

// The empty pack ranks these below any `min` or `max` that a program declares or imports.
template <class A, class B, class... None>
constexpr std::common_type_t<A, B> min(A a, B b, None...) {
  using Common = std::common_type_t<A, B>;
  return static_cast<Common>(b) < static_cast<Common>(a) ? b : a;
}
template <class A, class B, class... None>
constexpr std::common_type_t<A, B> max(A a, B b, None...) {
  using Common = std::common_type_t<A, B>;
  return static_cast<Common>(a) < static_cast<Common>(b) ? b : a;
}

namespace AscendC {

constexpr int32_t MIX = 0;
constexpr int32_t AIC = 1;
constexpr int32_t AIV = 2;

}  // namespace AscendC

constexpr int32_t g_coreType = AscendC::AIV;
