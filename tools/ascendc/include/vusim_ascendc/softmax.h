// The library's SoftMax.
#pragma once

#include <cstdint>

#include "vusim_ascendc/library_tiling.h"
#include "vusim_ascendc/tensor.h"

namespace AscendC {

// Rows are `srcK` apart, and their first `oriSrcK` elements count.
struct SoftMaxShapeInfo {
  uint32_t srcM = 0;
  uint32_t srcK = 0;
  uint32_t oriSrcM = 0;
  uint32_t oriSrcK = 0;
};

// A row's sum and maximum each fill a block.
template <class T, bool isReuseSource = false, bool isBasicBlock = false,
          bool isDataFormatNZ = false, class U>
void SoftMax(const LocalTensor<T>& dst, const LocalTensor<U>& sums, const LocalTensor<U>& peaks,
             const LocalTensor<T>& src, const LocalTensor<uint8_t>& work,
             const SoftMaxTiling& /*tiling*/, const SoftMaxShapeInfo& shape = {}, VUSIM_CALLER) {
  if (isDataFormatNZ) vusim::abi::unsupported("SoftMax in the NZ format", at);
  if (shape.oriSrcK == 0) vusim::abi::unsupported("SoftMax without a SoftMaxShapeInfo", at);
  vusim::abi::softmax({dst.view(), src.view(), work.view(), shape.srcM, shape.oriSrcK, shape.srcK},
                      sums.view(), peaks.view(), at);
}
template <class T, bool isReuseSource = false, bool isBasicBlock = false,
          bool isDataFormatNZ = false, class U>
void SoftMax(const LocalTensor<T>& dst, const LocalTensor<U>& sums, const LocalTensor<U>& peaks,
             const LocalTensor<T>& src, const SoftMaxTiling& tiling,
             const SoftMaxShapeInfo& shape = {}, VUSIM_CALLER) {
  const LocalTensor<uint8_t> work;
  SoftMax<T, isReuseSource, isBasicBlock, isDataFormatNZ>(dst, sums, peaks, src, work, tiling,
                                                          shape, at);
}
template <class T, bool isReuseSource = false, bool isBasicBlock = false>
void SoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work,
             const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {}, VUSIM_CALLER) {
  SoftMax(dst, LocalTensor<T>(), LocalTensor<T>(), src, work, tiling, shape, at);
}
template <class T, bool isReuseSource = false, bool isBasicBlock = false>
void SoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, const SoftMaxTiling& tiling,
             const SoftMaxShapeInfo& shape = {}, VUSIM_CALLER) {
  SoftMax(dst, LocalTensor<T>(), LocalTensor<T>(), src, tiling, shape, at);
}

// Fills with `to` each row whose maximum has the bits `from`, and tells whether there was one.
template <class T, class U>
bool AdjustSoftMaxRes(const LocalTensor<T>& result, const LocalTensor<U>& peaks, uint32_t from,
                      vusim::abi::Scalar<T> to, const SoftMaxShapeInfo& shape, VUSIM_CALLER) {
  return vusim::abi::replace_rows({result.view(), {}, {}, shape.srcM, shape.srcK, shape.srcK},
                                  peaks.view(), from, to, at);
}

}  // namespace AscendC
