// The basic interface's calls that make data: indices, and a constant in global memory.
#pragma once

#include <cstdint>

#include "vusim_ascendc/abi.h"
#include "vusim_ascendc/tensor.h"

namespace AscendC {

template <class Named = void, class T, vusim::abi::ScalarFor<T> S>
void CreateVecIndex(const LocalTensor<T>& dst, const S& first, uint32_t count, VUSIM_CALLER) {
  using namespace vusim::abi;
  make_indices({dst.view()}, counted(count), scalar_for<Named, T>(first, at), at);
}
template <class Named = void, class T, vusim::abi::ScalarFor<T> S>
void CreateVecIndex(LocalTensor<T>& dst, const S& first, vusim::abi::Mask mask, int64_t repeat,
                    uint16_t dstBlkStride, uint8_t dstRepStride, VUSIM_CALLER) {
  using namespace vusim::abi;
  make_indices({dst.view(), dstBlkStride, dstRepStride}, masked(mask, repeat),
               scalar_for<Named, T>(first, at), at);
}
template <class Named = void, class T, vusim::abi::ScalarFor<T> S>
void CreateVecIndex(const LocalTensor<T>& dst, const S& first, vusim::abi::Mask mask,
                    int64_t repeat, uint16_t dstBlkStride, uint8_t dstRepStride, VUSIM_CALLER) {
  LocalTensor<T> variable = vusim::abi::Variable(dst, at).tensor;
  CreateVecIndex<Named>(variable, first, mask, repeat, dstBlkStride, dstRepStride, at);
}

template <class Named = void, class T, vusim::abi::ScalarFor<T> S = T>
void InitOutput(const GlobalTensor<T>& dst, uint32_t count, const S& value = 0, VUSIM_CALLER) {
  using namespace vusim::abi;
  fill_global(dst.view(), count, to_bits(scalar_for<Named, T>(value, at)), ONE_BLK_SIZE, at);
}

}  // namespace AscendC
