// The little that differs between nvcc and the host shim. The kernels are compiled once for each,
// in namespaces of their own, so that one program can hold both.
#pragma once

#include "tools/cuda/model/strategy.h"

#ifdef __CUDACC__
#define VUSIM_TARGET on_gpu
#include "tools/cuda/gpu/launch.cuh"
#else
#define VUSIM_TARGET on_host
#include "tools/cuda/host/shim.h"
#endif

namespace vusim::reference::VUSIM_TARGET {

constexpr unsigned kWholeWarp = 0xFFFFFFFF;

}  // namespace vusim::reference::VUSIM_TARGET
