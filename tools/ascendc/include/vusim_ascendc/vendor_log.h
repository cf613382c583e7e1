// How the host's side of the vendor's library complains of its arguments.
#pragma once

#include <cstdio>

#define TILING_LOG_ERROR(format, ...) \
  std::fprintf(stderr, "%s: " format "\n", __func__, ##__VA_ARGS__)
#define TILING_LOG_WARNING(...) void()
#define TILING_LOG_INFO(...) void()
#define TILING_LOG_DEBUG(...) void()
#define ASCENDC_HOST_ASSERT(holds, otherwise, ...) \
  do {                                             \
    if (holds) break;                              \
    TILING_LOG_ERROR(__VA_ARGS__);                 \
    otherwise;                                     \
  } while (false)
