// The part of the Ascend host runtime that kernel samples use. Work is done at once, in the order
// of the calls, so streams and events have nothing to wait for.
#pragma once

#include <cstddef>
#include <cstdint>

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
                     aclrtMemcpyKind kind);
// Fails, once, after a launch that could not run to its end.
aclError aclrtSynchronizeDevice();
float aclFloat16ToFloat(aclFloat16 value);
aclFloat16 aclFloatToFloat16(float value);

}  // extern "C"

inline aclError aclInit(const char* /*configuration*/) { return ACL_SUCCESS; }
inline aclError aclFinalize() { return ACL_SUCCESS; }
inline aclError aclrtSetDevice(int32_t /*device*/) { return ACL_SUCCESS; }
inline aclError aclrtResetDevice(int32_t /*device*/) { return ACL_SUCCESS; }
inline aclError aclrtGetDevice(int32_t* device) {
  *device = 0;
  return ACL_SUCCESS;
}
inline aclError aclrtGetDeviceCount(uint32_t* count) {
  *count = 1;
  return ACL_SUCCESS;
}
inline aclError aclrtGetRunMode(aclrtRunMode* mode) {
  *mode = ACL_HOST;
  return ACL_SUCCESS;
}
inline const char* aclGetRecentErrMsg() { return "vusim has reported it on standard error"; }

// A handle only has to be something other than null.
inline aclError aclrtCreateStream(aclrtStream* stream) {
  *stream = stream;
  return ACL_SUCCESS;
}
inline aclError aclrtCreateContext(aclrtContext* context, int32_t /*device*/) {
  return aclrtCreateStream(context);
}
inline aclError aclrtCreateEvent(aclrtEvent* event) { return aclrtCreateStream(event); }
inline aclError aclrtDestroyStream(aclrtStream /*stream*/) { return ACL_SUCCESS; }
inline aclError aclrtDestroyContext(aclrtContext /*context*/) { return ACL_SUCCESS; }
inline aclError aclrtSetCurrentContext(aclrtContext /*context*/) { return ACL_SUCCESS; }
inline aclError aclrtDestroyEvent(aclrtEvent /*event*/) { return ACL_SUCCESS; }
inline aclError aclrtRecordEvent(aclrtEvent /*event*/, aclrtStream /*stream*/) {
  return ACL_SUCCESS;
}
inline aclError aclrtStreamWaitEvent(aclrtStream /*stream*/, aclrtEvent /*event*/) {
  return ACL_SUCCESS;
}
inline aclError aclrtSynchronizeEvent(aclrtEvent /*event*/) { return aclrtSynchronizeDevice(); }
inline aclError aclrtSynchronizeStream(aclrtStream /*stream*/) { return aclrtSynchronizeDevice(); }

inline aclError aclrtMemcpyAsync(void* dst, size_t capacity, const void* src, size_t bytes,
                                 aclrtMemcpyKind kind, aclrtStream /*stream*/) {
  return aclrtMemcpy(dst, capacity, src, bytes, kind);
}
inline aclError aclrtMemsetAsync(void* memory, size_t capacity, int32_t value, size_t bytes,
                                 aclrtStream /*stream*/) {
  return aclrtMemset(memory, capacity, value, bytes);
}
