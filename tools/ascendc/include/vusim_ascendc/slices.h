// DataCopy of a slice: runs of whole blocks along the first axis, and every so many places along
// the others. Each row of runs is one copy.
#pragma once

#include <cstdint>

#include "vusim_ascendc/data_copy.h"

namespace AscendC {

struct SliceInfo {
  uint32_t startIndex = 0;
  uint32_t endIndex = ONE_BLK_SIZE - 1;  // included
  uint32_t stride = 0;                   // the gap, in elements
  uint32_t burstLen = ONE_BLK_SIZE;      // in blocks
  uint32_t shapeValue = 0;               // the axis's length, unless the tensor's shape tells it
};

}  // namespace AscendC

namespace vusim::abi {

struct Slice {
  // How many runs of `run` elements an axis has.
  std::int64_t runs(std::uint32_t axis, std::int64_t run) const {
    const AscendC::SliceInfo& info = axes[axis];
    const std::int64_t span = std::int64_t{info.endIndex} - info.startIndex + 1 + info.stride;
    return run + info.stride == 0 || span < 0 ? 0 : span / (run + info.stride);
  }
  std::int64_t rows() const {
    std::int64_t rows = 1;
    for (std::uint32_t axis = 1; axis < rank; ++axis) rows *= runs(axis, 1);
    return rows;
  }
  std::int64_t start_of(std::int64_t row) const {
    std::int64_t element = axes[0].startIndex;
    std::int64_t pitch = 1;
    for (std::uint32_t axis = 1; axis < rank; ++axis) {
      pitch *= axes[0].shapeValue != 0 ? axes[axis - 1].shapeValue : shape.shape[axis - 1];
      element += pitch * (axes[axis].startIndex + row % runs(axis, 1) * (axes[axis].stride + 1));
      row /= runs(axis, 1);
    }
    return element;
  }

  const AscendC::SliceInfo* axes;
  std::uint32_t rank;
  AscendC::ShapeInfo shape;
};

template <class T, template <class> class Dst, template <class> class Src>
void copy_slice(const Dst<T>& dst, const Src<T>& src, const Slice& to, const Slice& from,
                Caller at) {
  constexpr std::int64_t kBlock = AscendC::ONE_BLK_SIZE;
  if (from.rank < 1 || from.rank > AscendC::K_MAX_DIM || to.rows() < from.rows()) {
    return trap("a sliced DataCopy needs 1 to 8 axes, and a destination with the source's rows",
                at);
  }
  const bool is_inward = std::is_same_v<Dst<T>, AscendC::LocalTensor<T>>;
  const std::int64_t src_gap = bytes_in<T>(from.axes[0].stride);
  const std::int64_t dst_gap = bytes_in<T>(to.axes[0].stride);
  // A gap in global memory that is not whole blocks takes the padding form, which counts bytes.
  const bool in_bytes = (is_inward ? src_gap : dst_gap) % kBlock != 0;
  for (std::int64_t row = 0; row < from.rows(); ++row) {
    Transfer copy = route(dst[to.start_of(row)].view(), src[from.start_of(row)].view());
    copy.form = in_bytes ? Transfer::Form::Padded : Transfer::Form::Blocks;
    copy.length = from.axes[0].burstLen * (in_bytes ? kBlock : 1);
    copy.bursts = from.runs(0, elements_in<T>(from.axes[0].burstLen * kBlock));
    copy.src_gap = in_bytes && is_inward ? src_gap : src_gap / kBlock;
    copy.dst_gap = in_bytes && !is_inward ? dst_gap : dst_gap / kBlock;
    transfer(copy, at);
  }
}

}  // namespace vusim::abi

namespace AscendC {

template <class T>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const SliceInfo to[],
              const SliceInfo from[], uint32_t rank = 1, VUSIM_CALLER) {
  vusim::abi::copy_slice(dst, src, {to, rank, dst.GetShapeInfo()}, {from, rank, src.GetShapeInfo()},
                         at);
}
template <class T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const SliceInfo to[],
              const SliceInfo from[], uint32_t rank = 1, VUSIM_CALLER) {
  vusim::abi::copy_slice(dst, src, {to, rank, dst.GetShapeInfo()}, {from, rank, src.GetShapeInfo()},
                         at);
}

}  // namespace AscendC
