// What a kernel asks about its launch, and its debugging aids.
#pragma once

#include <cstdint>

#include "vusim_ascendc/abi.h"
#include "vusim_ascendc/language.h"
#include "vusim_ascendc/params.h"
#include "vusim_ascendc/tensor.h"

namespace vusim::abi {

// An argument of `printf`, as C's `printf` takes it.
template <class T>
const T& printable(const T& value) {
  return value;
}
template <int kBits>
double printable(const ShortFloat<kBits>& value) {
  return float{value};
}
template <class T, class View>
auto printable(const ElementRef<T, View>& element) {
  return printable(element.value());
}

}  // namespace vusim::abi

namespace AscendC {

inline int64_t GetBlockIdx() { return block_idx; }
inline int64_t GetBlockNum() { return block_num; }
inline int64_t GetSubBlockIdx() { return 0; }
inline int64_t GetSubBlockNum() { return 1; }
inline int64_t GetTaskRatio() { return 1; }
inline int64_t GetTaskRation() { return 1; }
constexpr int16_t GetDataBlockSizeInBytes() { return ONE_BLK_SIZE; }
inline int64_t GetSystemCycle(VUSIM_CALLER) { return vusim::abi::system_cycle(at); }

// They let kernels that were fused into one overlap, and are nothing in any other build.
template <pipe_t kVectorPipe = PIPE_MTE3, pipe_t kCubePipe = PIPE_FIX>
void SetNextTaskStart() {}
template <bool kForce = false>
void WaitPreTaskEnd() {}

// No library call here needs a system workspace, so all of the workspace is the kernel's.
inline uint8_t* GetUserWorkspace(uint8_t* workspace) { return workspace; }
inline void SetSysWorkspace(uint8_t* workspace) { vusim::abi::system_workspace() = workspace; }
inline void SetSysWorkspaceForce(uint8_t* workspace) { SetSysWorkspace(workspace); }

template <class... Arguments>
void printf(const char* format, const Arguments&... arguments) {
  vusim::abi::print(format, vusim::abi::printable(arguments)...);
}
template <class... Arguments>
void PRINTF(const char* format, const Arguments&... arguments) {
  AscendC::printf(format, arguments...);
}

template <template <class> class Tensor, class T>
void DumpTensor(const Tensor<T>& tensor, uint32_t tag, uint32_t count, VUSIM_CALLER) {
  vusim::abi::dump(tensor.view(), tag, count, at);
}
template <template <class> class Tensor, class T>
void DumpTensor(const Tensor<T>& tensor, uint32_t tag, uint32_t count, const ShapeInfo& /*shape*/,
                VUSIM_CALLER) {
  DumpTensor(tensor, tag, count, at);
}
template <template <class> class Tensor, class T>
void DumpAccChkPoint(const Tensor<T>& tensor, uint32_t tag, uint32_t offset, uint32_t count,
                     VUSIM_CALLER) {
  DumpTensor(tensor[offset], tag, count, at);
}

inline void Trap(VUSIM_CALLER) { vusim::abi::trap("the kernel called Trap", at); }

}  // namespace AscendC

inline uint8_t* GetSysWorkSpacePtr() {
  return static_cast<uint8_t*>(vusim::abi::system_workspace());
}

#define ascendc_assert(condition, ...) \
  ((condition)                         \
       ? void()                        \
       : vusim::abi::trap("the assertion `" #condition "` failed", vusim::abi::Caller::here()))

// A device build drops these unless it is a debug build, so kernels ship with some that do not
// hold.
#ifdef ASCENDC_DEBUG
#define ASCENDC_ASSERT(condition, ...) ascendc_assert(condition)
#else
#define ASCENDC_ASSERT(condition, ...)
#endif
#ifndef ASSERT
#define ASSERT(...) ASCENDC_ASSERT(__VA_ARGS__)
#endif
#define KERNEL_LOG(level, ...) (AscendC::printf(__VA_ARGS__), AscendC::printf("\n"))
