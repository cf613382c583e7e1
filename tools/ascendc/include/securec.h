// The checked copies and fill that come with the vendor's host headers.
#pragma once

#include <cerrno>
#include <cstddef>
#include <cstring>

using errno_t = int;
constexpr errno_t EOK = 0;

inline errno_t memcpy_s(void* dst, size_t capacity, const void* src, size_t bytes) {
  if (dst == nullptr || src == nullptr) return EINVAL;
  if (bytes > capacity) return ERANGE;
  std::memmove(dst, src, bytes);
  return EOK;
}

inline errno_t memset_s(void* dst, size_t capacity, int value, size_t bytes) {
  if (dst == nullptr) return EINVAL;
  if (bytes > capacity) return ERANGE;
  std::memset(dst, value, bytes);
  return EOK;
}

inline errno_t strcat_s(char* dst, size_t capacity, const char* src) {
  if (dst == nullptr || src == nullptr) return EINVAL;
  const size_t used = strnlen(dst, capacity);
  return memcpy_s(dst + used, capacity - used, src, std::strlen(src) + 1);
}
