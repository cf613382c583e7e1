// The reduction instructions under both generations of names, and ReduceSum, ReduceMax and
// ReduceMin.
#pragma once

#include <cstdint>
#include <type_traits>

#include "vusim_ascendc/abi.h"
#include "vusim_ascendc/constants.h"
#include "vusim_ascendc/tensor.h"

// The arguments that follow a reduction's mask and repeat count.
#define VUSIM_STRIDES int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride

namespace vusim::abi {

inline void reduce_once(Opcode opcode, const Local& dst, const Local& src, const Extent& extent,
                        VUSIM_STRIDES, AscendC::ReduceOrder order, Caller at) {
  VectorCall call{opcode, extent, {dst, 1, dstRepStride}, {src, srcBlkStride, srcRepStride}};
  call.mode = static_cast<int>(order);
  issue_vector(call, at);
}

}  // namespace vusim::abi

// The older Block and Pair calls take `repeat` before `mask`.
#define VUSIM_REPEAT_FIRST(Name)                                                       \
  template <class T, bool isSetMask = true>                                            \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeat,      \
            vusim::abi::Mask mask, VUSIM_STRIDES, VUSIM_CALLER) {                      \
    using namespace vusim::abi;                                                        \
    reduce_once(Opcode::Name, dst.view(), src.view(), masked(mask, repeat, isSetMask), \
                dstRepStride, srcBlkStride, srcRepStride, {}, at);                     \
  }

#define VUSIM_WHOLE_EXTREME(Name)                                                              \
  template <class T, bool isSetMask = true>                                                    \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, vusim::abi::Mask mask,       \
            int32_t repeat, VUSIM_STRIDES, ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX, \
            VUSIM_CALLER) {                                                                    \
    using namespace vusim::abi;                                                                \
    reduce_once(Opcode::Name, dst.view(), src.view(), masked(mask, repeat, isSetMask),         \
                dstRepStride, srcBlkStride, srcRepStride, order, at);                          \
  }

#define VUSIM_REDUCE_EXTREME(Name, kKind)                                                       \
  template <class T>                                                                            \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work,   \
            int32_t count, bool calIndex = false, VUSIM_CALLER) {                               \
    using namespace vusim::abi;                                                                 \
    reduce({kKind, dst.view(), src.view(), work.view(), counted(count), DEFAULT_REPEAT_STRIDE,  \
            calIndex},                                                                          \
           at);                                                                                 \
  }                                                                                             \
  template <class T>                                                                            \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work,   \
            vusim::abi::Mask mask, int32_t repeat, int32_t srcRepStride, bool calIndex = false, \
            VUSIM_CALLER) {                                                                     \
    using namespace vusim::abi;                                                                 \
    reduce({kKind, dst.view(), src.view(), work.view(), masked(mask, repeat), srcRepStride,     \
            calIndex},                                                                          \
           at);                                                                                 \
  }

namespace AscendC {

VUSIM_REPEAT_FIRST(BlockReduceSum)
VUSIM_REPEAT_FIRST(BlockReduceMax)
VUSIM_REPEAT_FIRST(BlockReduceMin)
VUSIM_REPEAT_FIRST(PairReduceSum)
VUSIM_WHOLE_EXTREME(WholeReduceMax)
VUSIM_WHOLE_EXTREME(WholeReduceMin)
VUSIM_REDUCE_EXTREME(ReduceMax, Reduction::Max)
VUSIM_REDUCE_EXTREME(ReduceMin, Reduction::Min)

template <class T, bool isSetMask = true>
void WholeReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, vusim::abi::Mask mask,
                    int32_t repeat, VUSIM_STRIDES, VUSIM_CALLER) {
  using namespace vusim::abi;
  reduce_once(Opcode::WholeReduceSum, dst.view(), src.view(), masked(mask, repeat, isSetMask),
              dstRepStride, srcBlkStride, srcRepStride, {}, at);
}

template <class T, bool isSetMask = true>
void RepeatReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeat,
                     int32_t mask, int32_t /*dstBlkStride*/, int32_t srcBlkStride,
                     int32_t dstRepStride, int32_t srcRepStride, VUSIM_CALLER) {
  WholeReduceSum<T, isSetMask>(dst, src, mask, repeat, dstRepStride, srcBlkStride, srcRepStride,
                               at);
}

template <ReduceType kType, class T, class U, bool isSetMask = true>
void ReduceDataBlock(const LocalTensor<T>& dst, const LocalTensor<U>& src, vusim::abi::Mask mask,
                     int32_t repeat, VUSIM_STRIDES, VUSIM_CALLER) {
  using namespace vusim::abi;
  constexpr Opcode kOpcodes[] = {Opcode::BlockReduceSum, Opcode::BlockReduceMax,
                                 Opcode::BlockReduceMin};
  reduce_once(kOpcodes[static_cast<int>(kType)], dst.view(), src.view(),
              masked(mask, repeat, isSetMask), dstRepStride, srcBlkStride, srcRepStride, {}, at);
}

template <ReduceType kType, class T, class U, bool isSetMask = true>
void ReducePairElem(const LocalTensor<T>& dst, const LocalTensor<U>& src, vusim::abi::Mask mask,
                    int32_t repeat, VUSIM_STRIDES, VUSIM_CALLER) {
  static_assert(kType == ReduceType::SUM, "ReducePairElem only sums");
  using namespace vusim::abi;
  reduce_once(Opcode::PairReduceSum, dst.view(), src.view(), masked(mask, repeat, isSetMask),
              dstRepStride, srcBlkStride, srcRepStride, {}, at);
}

template <ReduceType kType, class T, class U, bool isSetMask = true>
void ReduceRepeat(const LocalTensor<T>& dst, const LocalTensor<U>& src, vusim::abi::Mask mask,
                  int32_t repeat, VUSIM_STRIDES, ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX,
                  VUSIM_CALLER) {
  using namespace vusim::abi;
  constexpr Opcode kOpcodes[] = {Opcode::WholeReduceSum, Opcode::WholeReduceMax,
                                 Opcode::WholeReduceMin};
  reduce_once(kOpcodes[static_cast<int>(kType)], dst.view(), src.view(),
              masked(mask, repeat, isSetMask), dstRepStride, srcBlkStride, srcRepStride,
              kType == ReduceType::SUM ? ReduceOrder{} : order, at);
}

template <class T, bool isSetMask = true>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work,
               int32_t count, VUSIM_CALLER) {
  using namespace vusim::abi;
  reduce({Reduction::Sum, dst.view(), src.view(), work.view(), counted(count, isSetMask)}, at);
}
template <class T>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work,
               vusim::abi::Mask mask, int32_t repeat, int32_t srcRepStride, VUSIM_CALLER) {
  using namespace vusim::abi;
  reduce({Reduction::Sum, dst.view(), src.view(), work.view(), masked(mask, repeat), srcRepStride},
         at);
}

template <class T>
T GetReduceRepeatSumSpr(VUSIM_CALLER) {
  return vusim::abi::from_bits<T>(vusim::abi::read_accumulator(vusim::abi::type_of<T>(), at));
}
template <class T>
T GetAccVal(VUSIM_CALLER) {
  return GetReduceRepeatSumSpr<T>(at);
}

// The register's bits.
inline int64_t GetReduceRepeatSumSpr(VUSIM_CALLER) {
  return static_cast<int64_t>(vusim::abi::read_accumulator(vusim::abi::Type::F32, at));
}
inline int64_t GetAccVal(VUSIM_CALLER) { return GetReduceRepeatSumSpr(at); }

// `index` gets the index's bits, not its value.
template <class T>
void GetReduceRepeatMaxMinSpr(T& value, T& index, VUSIM_CALLER) {
  uint64_t position = 0;
  value =
      vusim::abi::from_bits<T>(vusim::abi::read_extreme(vusim::abi::type_of<T>(), position, at));
  index = vusim::abi::from_bits<T>(position);
}
template <class T>
void GetReduceMaxMinCount(T& value, T& index, VUSIM_CALLER) {
  GetReduceRepeatMaxMinSpr(value, index, at);
}
// These give the bits of both.
template <class T>
requires(!std::is_same_v<T, uint32_t>) void GetReduceRepeatMaxMinSpr(uint32_t& value,
                                                                     uint32_t& index,
                                                                     VUSIM_CALLER) {
  uint64_t position = 0;
  value = vusim::abi::read_extreme(vusim::abi::type_of<T>(), position, at);
  index = position;
}
template <class T>
requires(!std::is_same_v<T, uint32_t>) void GetReduceMaxMinCount(uint32_t& value, uint32_t& index,
                                                                 VUSIM_CALLER) {
  GetReduceRepeatMaxMinSpr<T>(value, index, at);
}
template <class T>
void GetReduceRepeatMaxMinSpr(T& value, VUSIM_CALLER) {
  vusim::abi::note_liberty(vusim::abi::Liberty::ExtremeWithoutIndex, at);
  T index;
  GetReduceRepeatMaxMinSpr(value, index, at);
}
template <class T>
void GetReduceMaxMinCount(T& value, VUSIM_CALLER) {
  GetReduceRepeatMaxMinSpr(value, at);
}

}  // namespace AscendC

#undef VUSIM_STRIDES
#undef VUSIM_REPEAT_FIRST
#undef VUSIM_WHOLE_EXTREME
#undef VUSIM_REDUCE_EXTREME
