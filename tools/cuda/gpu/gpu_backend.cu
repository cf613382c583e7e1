// The only file that nvcc compiles, because Thrust and CUB are slow to compile.

#include "tools/cuda/kernels/kernel_backend.cuh"

namespace vusim::reference {
namespace on_gpu {

class GpuBackend final : public KernelBackend {
 public:
  GpuBackend() {
    int device = 0;
    check(cudaGetDevice(&device), "to find a GPU");
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, device), "to describe the GPU");
    info.name = "gpu";
    info.device = properties.name;
    info.sum_library = "cub::DeviceReduce::Sum";
    info.peak_bytes_per_second = peak_bandwidth(device);
    // An empty program proves that the driver can run this build's code on this card.
    replay(ReplayJob{});
    check(cudaDeviceSynchronize(), "to run a kernel");
  }

  void* allocate_zeroed(size_t bytes) override {
    void* memory = nullptr;
    check(cudaMalloc(&memory, bytes), "to allocate memory");
    const cudaError_t cleared = cudaMemset(memory, 0, bytes);
    if (cleared != cudaSuccess) release(memory);
    check(cleared, "to clear memory");
    return memory;
  }

  void release(void* memory) override { cudaFree(memory); }

  void upload(void* to, const void* from, size_t bytes) override {
    check(cudaMemcpy(to, from, bytes, cudaMemcpyHostToDevice), "to copy to the GPU");
  }

  void download(void* to, const void* from, size_t bytes) override {
    check(cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToHost), "in a kernel or the copy back");
  }

 private:
  static std::optional<double> peak_bandwidth(int device) {
    constexpr double kTransfersPerClock = 2;
    int kilohertz = 0;
    int bus_bits = 0;
    cudaDeviceGetAttribute(&kilohertz, cudaDevAttrMemoryClockRate, device);
    cudaDeviceGetAttribute(&bus_bits, cudaDevAttrGlobalMemoryBusWidth, device);
    if (cudaGetLastError() != cudaSuccess || kilohertz == 0 || bus_bits == 0) return std::nullopt;
    return kTransfersPerClock * kilohertz * 1e3 * bus_bits / 8;
  }
};

}  // namespace on_gpu

std::unique_ptr<Backend> open_gpu_backend(std::string& why_not) {
  try {
    return std::make_unique<on_gpu::GpuBackend>();
  } catch (const std::exception& error) {
    why_not = error.what();
    return nullptr;
  }
}

}  // namespace vusim::reference
