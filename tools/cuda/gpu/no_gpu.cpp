// Takes the place of gpu_backend.cu in a build without nvcc.

#include "tools/cuda/backend.h"

namespace vusim::reference {

std::unique_ptr<Backend> open_gpu_backend(std::string& why_not) {
  why_not = "vusim-cuda was built without nvcc";
  return nullptr;
}

}  // namespace vusim::reference
