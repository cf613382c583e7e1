// The library's SoftMax, as a stand-in: a row at a time through the scalar unit, which needs less
// scratch than the least that the vendor's tiling gives.
#pragma once

#include <cstdint>
#include <type_traits>

#include "vusim_ascendc/control.h"
#include "vusim_ascendc/elementwise.h"
#include "vusim_ascendc/library_tiling.h"
#include "vusim_ascendc/reduce.h"

namespace AscendC {

// Rows are `srcK` apart, and their first `oriSrcK` elements count.
struct SoftMaxShapeInfo {
  uint32_t srcM = 0;
  uint32_t srcK = 0;
  uint32_t oriSrcM = 0;
  uint32_t oriSrcK = 0;
};

}  // namespace AscendC

namespace vusim::abi {

struct RowStatistics {
  float peak = 0;
  float sum = 0;
};

inline void order_pipes(Unit from, Unit to, Caller at) {
  const int id = fetch_event({from, to}, at);
  set_flag({from, to}, id, at);
  wait_flag({from, to}, id, at);
}

inline RowStatistics softmax_row(const AscendC::LocalTensor<float>& dst,
                                 const AscendC::LocalTensor<float>& src,
                                 const AscendC::LocalTensor<float>& work,
                                 const AscendC::SoftMaxShapeInfo& shape, Caller at) {
  using namespace AscendC;
  RowStatistics row;
  ReduceMax(work, src, work, shape.oriSrcK, false, at);
  row.peak = work.GetValue(0, at);
  order_pipes(Unit::S, Unit::V, at);
  Adds(dst, src, -row.peak, shape.srcK, at);
  PipeBarrier<PIPE_V>(at);
  Exp(dst, dst, shape.srcK, at);
  PipeBarrier<PIPE_V>(at);
  ReduceSum(work, dst, work, shape.oriSrcK, at);
  row.sum = work.GetValue(0, at);
  order_pipes(Unit::S, Unit::V, at);
  Muls(dst, dst, 1 / row.sum, shape.srcK, at);
  PipeBarrier<PIPE_V>(at);
  return row;
}

// Halves are widened into the front of the scratch.
inline RowStatistics softmax_row(const AscendC::LocalTensor<half>& dst,
                                 const AscendC::LocalTensor<half>& src,
                                 const AscendC::LocalTensor<float>& work,
                                 const AscendC::SoftMaxShapeInfo& shape, Caller at) {
  using namespace AscendC;
  Cast(work, src, RoundMode::CAST_NONE, shape.srcK, at);
  PipeBarrier<PIPE_V>(at);
  const RowStatistics row = softmax_row(work, work, work[shape.srcK], shape, at);
  Cast(dst, work, RoundMode::CAST_ROUND, shape.srcK, at);
  PipeBarrier<PIPE_V>(at);
  return row;
}

// A row's sum and maximum each fill a block, unless those tensors have no memory.
template <class T, class U>
void softmax(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<U>& sums,
             const AscendC::LocalTensor<U>& peaks, const AscendC::LocalTensor<T>& src,
             const Local& work, const AscendC::SoftMaxShapeInfo& shape, Caller at) {
  constexpr uint32_t kLanes = AscendC::ONE_BLK_SIZE / sizeof(U);
  if (shape.oriSrcK == 0) unsupported("SoftMax without a SoftMaxShapeInfo", at);
  note_stand_in("SoftMax", at);
  for (uint32_t i = 0; i < shape.srcM; ++i) {
    const RowStatistics row = softmax_row(dst[i * shape.srcK], src[i * shape.srcK],
                                          AscendC::LocalTensor<float>(work), shape, at);
    if (sums.view().buffer == kNone) continue;
    AscendC::Duplicate(sums[i * kLanes], row.sum, kLanes, at);
    AscendC::Duplicate(peaks[i * kLanes], row.peak, kLanes, at);
  }
}

}  // namespace vusim::abi

namespace AscendC {

template <class T, bool isReuseSource = false, bool isBasicBlock = false,
          bool isDataFormatNZ = false, class U>
void SoftMax(const LocalTensor<T>& dst, const LocalTensor<U>& sums, const LocalTensor<U>& peaks,
             const LocalTensor<T>& src, const LocalTensor<uint8_t>& work,
             const SoftMaxTiling& /*tiling*/, const SoftMaxShapeInfo& shape = {}, VUSIM_CALLER) {
  if (isDataFormatNZ) vusim::abi::unsupported("SoftMax in the NZ format", at);
  vusim::abi::softmax(dst, sums, peaks, src, work.view(), shape, at);
}
template <class T, bool isReuseSource = false, bool isBasicBlock = false,
          bool isDataFormatNZ = false, class U>
void SoftMax(const LocalTensor<T>& dst, const LocalTensor<U>& sums, const LocalTensor<U>& peaks,
             const LocalTensor<T>& src, const SoftMaxTiling& tiling,
             const SoftMaxShapeInfo& shape = {}, VUSIM_CALLER) {
  const LocalTensor<uint8_t> work(vusim::abi::spare_memory(vusim::abi::Type::U8, at));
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
  vusim::abi::note_stand_in("AdjustSoftMaxRes", at);
  vusim::abi::order_pipes(vusim::abi::Unit::V, vusim::abi::Unit::S, at);
  bool adjusted = false;
  for (uint32_t i = 0; i < shape.srcM; ++i) {
    if (vusim::abi::to_bits(peaks.GetValue(i * ONE_BLK_SIZE / sizeof(U), at)) != from) continue;
    Duplicate(result[i * shape.srcK], to, shape.srcK, at);
    adjusted = true;
  }
  vusim::abi::order_pipes(vusim::abi::Unit::S, vusim::abi::Unit::V, at);
  return adjusted;
}

}  // namespace AscendC
