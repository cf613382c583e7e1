// Where kernels run: on a GPU, or on the host through a shim. Both are built from kernels/.
// Failures of the device are thrown as std::exception and caught where a command or request ends.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tools/cuda/model/formula.h"
#include "tools/cuda/model/instruction.h"
#include "tools/cuda/model/strategy.h"

namespace vusim::reference {

struct BackendInfo {
  std::string name;  // "gpu" or "host".
  std::string device;
  std::string sum_library;  // What Strategy::Library calls.
  std::optional<double> peak_bytes_per_second;
  std::string fallback;  // Why the GPU was passed over, if it was.
};

class Backend {
 public:
  virtual ~Backend() = default;

  virtual void* allocate_zeroed(size_t bytes) = 0;
  virtual void release(void* memory) = 0;
  virtual void upload(void* to, const void* from, size_t bytes) = 0;
  virtual void download(void* to, const void* from, size_t bytes) = 0;

  virtual void replay(const ReplayJob& job) = 0;
  virtual void widen(const WidenJob& job) = 0;
  virtual void map(const MapJob& job) = 0;
  virtual void fold(const FoldJob& job) = 0;
  // The seconds that the kernels took; only a GPU has a time worth reporting.
  virtual std::optional<double> sum(const SumJob& job) = 0;

  BackendInfo info;
};

enum class HostThreads { Fibers, Real };

std::unique_ptr<Backend> open_host_backend(HostThreads threads);
// Null if no GPU works, with the reason in `why_not`.
std::unique_ptr<Backend> open_gpu_backend(std::string& why_not);

// An array in a back end's memory; it starts as zeros.
template <typename T>
class DeviceArray {
 public:
  DeviceArray(Backend& backend, size_t count)
      : data_(static_cast<T*>(backend.allocate_zeroed((count == 0 ? 1 : count) * sizeof(T))),
              Releaser{&backend}) {}

  DeviceArray(Backend& backend, const std::vector<T>& items) : DeviceArray(backend, items.size()) {
    write(0, items);
  }

  T* data() const { return data_.get(); }

  void write(size_t first, const std::vector<T>& items) {
    if (!items.empty()) backend().upload(data() + first, items.data(), items.size() * sizeof(T));
  }

  std::vector<T> read(size_t first, size_t count) const {
    std::vector<T> items(count);
    if (count != 0) backend().download(items.data(), data() + first, count * sizeof(T));
    return items;
  }

 private:
  struct Releaser {
    Backend* backend;
    void operator()(T* memory) const { backend->release(memory); }
  };

  Backend& backend() const { return *data_.get_deleter().backend; }

  std::unique_ptr<T, Releaser> data_;
};

}  // namespace vusim::reference
