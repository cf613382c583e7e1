// Launching and timing kernels on a GPU; host/shim.h offers the same three functions.
#pragma once

#include <cuda_runtime.h>

#include <cub/device/device_reduce.cuh>
#include <optional>
#include <stdexcept>
#include <string>

#include "tools/cuda/backend.h"

namespace vusim::reference::on_gpu {

inline void check(cudaError_t status, const char* doing) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Or the next request would be blamed for this failure.
  throw std::runtime_error(std::string("CUDA failed ") + doing + ": " + cudaGetErrorString(status));
}

template <typename... Args>
void launch(void (*kernel)(Args...), unsigned blocks, unsigned threads, Args... args) {
  kernel<<<blocks, threads>>>(args...);
  check(cudaGetLastError(), "to launch a kernel");
}

class Event {
 public:
  Event() { check(cudaEventCreate(&event_), "to create an event"); }
  Event(const Event&) = delete;
  Event& operator=(const Event&) = delete;
  ~Event() { cudaEventDestroy(event_); }

  void record() { check(cudaEventRecord(event_), "to record an event"); }

  double seconds_since(const Event& start) const {
    float milliseconds = 0;
    check(cudaEventSynchronize(event_), "in a kernel");
    check(cudaEventElapsedTime(&milliseconds, start.event_, event_), "to time a kernel");
    return milliseconds / 1e3;
  }

 private:
  cudaEvent_t event_ = nullptr;
};

template <typename Launches>
std::optional<double> time_launches(const Launches& launches) {
  Event start;
  Event stop;
  start.record();
  launches();
  stop.record();
  return stop.seconds_since(start);
}

template <typename Source>
std::optional<double> library_sum(Backend& backend, Source in, unsigned count, float* total) {
  size_t bytes = 0;
  check(cub::DeviceReduce::Sum(nullptr, bytes, in, total, count), "to size CUB's scratch");
  const DeviceArray<uint8_t> scratch(backend, bytes);
  return time_launches(
      [&] { check(cub::DeviceReduce::Sum(scratch.data(), bytes, in, total, count), "in CUB"); });
}

}  // namespace vusim::reference::on_gpu
