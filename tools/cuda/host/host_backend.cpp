#include <cstdlib>
#include <cstring>
#include <new>

#include "tools/cuda/kernels/kernel_backend.cuh"

namespace vusim::reference {
namespace on_host {

class HostBackend final : public KernelBackend {
 public:
  explicit HostBackend(HostThreads threads) {
    choose_threads(threads);
    info.name = "host";
    info.device =
        threads == HostThreads::Real ? "host emulation (threads)" : "host emulation (fibers)";
    info.sum_library = "thrust::reduce, serial (CUB needs a GPU)";
  }

  void* allocate_zeroed(size_t bytes) override {
    void* const memory = std::calloc(bytes, 1);
    if (memory == nullptr) throw std::bad_alloc();
    return memory;
  }

  void release(void* memory) override { std::free(memory); }
  void upload(void* to, const void* from, size_t bytes) override { std::memcpy(to, from, bytes); }
  void download(void* to, const void* from, size_t bytes) override { std::memcpy(to, from, bytes); }
};

}  // namespace on_host

std::unique_ptr<Backend> open_host_backend(HostThreads threads) {
  return std::make_unique<on_host::HostBackend>(threads);
}

}  // namespace vusim::reference
