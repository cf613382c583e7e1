// The basic interface's calls that make data: indices, and a constant in global memory.
#pragma once

#include <cstdint>

#include "vusim_ascendc/abi.h"
#include "vusim_ascendc/tensor.h"

namespace AscendC {

template <class T>
void CreateVecIndex(const LocalTensor<T>& dst, vusim::abi::Scalar<T> first, uint32_t count,
                    VUSIM_CALLER) {
  vusim::abi::progression({dst.view()}, vusim::abi::counted(count), first, 1, at);
}
template <class T>
void CreateVecIndex(const LocalTensor<T>& dst, vusim::abi::Scalar<T> first, vusim::abi::Mask mask,
                    int64_t repeat, uint16_t dstBlkStride, uint8_t dstRepStride, VUSIM_CALLER) {
  vusim::abi::progression({dst.view(), dstBlkStride, dstRepStride},
                          vusim::abi::masked(mask, repeat), first, 1, at);
}

template <class T>
void InitOutput(const GlobalTensor<T>& dst, uint32_t count, vusim::abi::Scalar<T> value = 0,
                VUSIM_CALLER) {
  vusim::abi::fill_global(dst.view(), count, vusim::abi::to_bits(value), at);
}

}  // namespace AscendC
