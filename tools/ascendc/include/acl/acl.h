// The part of the Ascend host runtime that kernel samples use. Work is done at once, in the order
// of the calls, so streams and events have nothing to wait for.
#pragma once

#include <cstddef>
#include <cstdint>

#include "vusim_ascendc/abi.h"

using aclError = int;
using aclrtStream = void*;
using aclrtContext = void*;
using aclrtEvent = void*;
using aclFloat16 = uint16_t;

constexpr aclError ACL_SUCCESS = 0;
constexpr aclError ACL_ERROR_NONE = 0;
constexpr aclError ACL_ERROR_INVALID_PARAM = 100000;
constexpr aclError ACL_ERROR_BAD_ALLOC = 200000;
constexpr aclError ACL_ERROR_RT_VECTOR_CORE_EXCEPTION = 507035;

enum aclrtMemMallocPolicy {
  ACL_MEM_MALLOC_HUGE_FIRST,
  ACL_MEM_MALLOC_HUGE_ONLY,
  ACL_MEM_MALLOC_NORMAL_ONLY,
};
enum aclrtMemcpyKind {
  ACL_MEMCPY_HOST_TO_HOST,
  ACL_MEMCPY_HOST_TO_DEVICE,
  ACL_MEMCPY_DEVICE_TO_HOST,
  ACL_MEMCPY_DEVICE_TO_DEVICE,
  ACL_MEMCPY_DEFAULT,
};
enum aclrtRunMode { ACL_DEVICE, ACL_HOST };

extern "C" {

aclError aclrtMalloc(void** memory, size_t bytes, aclrtMemMallocPolicy policy);
aclError aclrtFree(void* memory);
aclError aclrtMallocHost(void** memory, size_t bytes);
aclError aclrtFreeHost(void* memory);
aclError aclrtMemset(void* memory, size_t capacity, int32_t value, size_t bytes);
aclError aclrtMemcpy(void* dst, size_t capacity, const void* src, size_t bytes,
                     aclrtMemcpyKind kind, VUSIM_CALLER);
// Fails, once, after a launch that could not run to its end.
aclError aclrtSynchronizeDevice();
float aclFloat16ToFloat(aclFloat16 value);
aclFloat16 aclFloatToFloat16(float value);

}  // extern "C"

inline aclError aclInit(const char* /*configuration*/) { return ACL_SUCCESS; }
inline aclError aclFinalize() { return ACL_SUCCESS; }
inline aclError aclrtSetDevice(int32_t /*device*/) { return ACL_SUCCESS; }
inline aclError aclrtResetDevice(int32_t /*device*/) { return ACL_SUCCESS; }
inline const char* aclGetRecentErrMsg() { return "vusim has reported it on standard error"; }

namespace vusim::abi {

// Refuses a null argument, as the vendor's runtime does.
aclError require_argument(const void* argument, const char* call = __builtin_FUNCTION());

template <class T>
aclError answer(T* result, T value, const char* call = __builtin_FUNCTION()) {
  if (result != nullptr) *result = value;
  return require_argument(result, call);
}

}  // namespace vusim::abi

inline aclError aclrtGetDevice(int32_t* device) { return vusim::abi::answer(device, 0); }
inline aclError aclrtGetDeviceCount(uint32_t* count) { return vusim::abi::answer(count, 1U); }
inline aclError aclrtGetRunMode(aclrtRunMode* mode) { return vusim::abi::answer(mode, ACL_HOST); }

// A handle only has to be something other than null.
inline aclError aclrtCreateStream(aclrtStream* stream) {
  return vusim::abi::answer<void*>(stream, stream);
}
inline aclError aclrtCreateContext(aclrtContext* context, int32_t /*device*/) {
  return vusim::abi::answer<void*>(context, context);
}
inline aclError aclrtCreateEvent(aclrtEvent* event) {
  return vusim::abi::answer<void*>(event, event);
}
inline aclError aclrtDestroyStream(aclrtStream stream) {
  return vusim::abi::require_argument(stream);
}
inline aclError aclrtDestroyContext(aclrtContext context) {
  return vusim::abi::require_argument(context);
}
inline aclError aclrtSetCurrentContext(aclrtContext context) {
  return vusim::abi::require_argument(context);
}
inline aclError aclrtDestroyEvent(aclrtEvent event) { return vusim::abi::require_argument(event); }
inline aclError aclrtRecordEvent(aclrtEvent event, aclrtStream /*stream*/) {
  return vusim::abi::require_argument(event);
}
inline aclError aclrtStreamWaitEvent(aclrtStream /*stream*/, aclrtEvent event) {
  return vusim::abi::require_argument(event);
}
inline aclError aclrtSynchronizeEvent(aclrtEvent event) {
  return event == nullptr ? vusim::abi::require_argument(event) : aclrtSynchronizeDevice();
}
inline aclError aclrtSynchronizeStream(aclrtStream /*stream*/) { return aclrtSynchronizeDevice(); }

inline aclError aclrtMemcpyAsync(void* dst, size_t capacity, const void* src, size_t bytes,
                                 aclrtMemcpyKind kind, aclrtStream /*stream*/, VUSIM_CALLER) {
  return aclrtMemcpy(dst, capacity, src, bytes, kind, at);
}
inline aclError aclrtMemsetAsync(void* memory, size_t capacity, int32_t value, size_t bytes,
                                 aclrtStream /*stream*/) {
  return aclrtMemset(memory, capacity, value, bytes);
}
