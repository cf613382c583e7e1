// The library calls on matrices and sequences: Sum, the pattern reductions, Broadcast and fills.
// Where a form has no scratch tensor, the scratch is the memory behind the last buffer.
#pragma once

#include <cstdint>
#include <type_traits>

#include "vusim_ascendc/abi.h"
#include "vusim_ascendc/tensor.h"

#define VUSIM_PATTERN_REDUCE(Name, kKind)                                                   \
  template <class T, class Axes, bool isReuseSource = false>                                \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                           \
            const LocalTensor<uint8_t>& work, const uint32_t shape[], bool srcInnerPad,     \
            VUSIM_CALLER) {                                                                 \
    vusim::abi::reduce_matrix(vusim::abi::Reduction::kKind,                                 \
                              {dst.view(), src.view(), work.view(), shape[0], shape[1],     \
                               Axes::kAlongRows, isReuseSource, srcInnerPad},               \
                              at);                                                          \
  }                                                                                         \
  template <class T, class Axes, bool isReuseSource = false>                                \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t shape[],   \
            bool srcInnerPad, VUSIM_CALLER) {                                               \
    Name<T, Axes, isReuseSource>(dst, src, LocalTensor<uint8_t>(), shape, srcInnerPad, at); \
  }

#define VUSIM_BROADCAST(Name)                                                                  \
  template <class T, int32_t kDimensions, int32_t kAxis, bool isReuseSource = false>           \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t dstShape[],   \
            const uint32_t srcShape[], vusim::abi::Variable<LocalTensor<uint8_t>> work,        \
            VUSIM_CALLER) {                                                                    \
    static_assert(kDimensions == 1 || kDimensions == 2, #Name " takes one or two dimensions"); \
    vusim::abi::broadcast(vusim::abi::broadcast_call(dst.view(), src.view(), work.view(),      \
                                                     kDimensions, kAxis, dstShape, srcShape),  \
                          at);                                                                 \
  }                                                                                            \
  template <class T, int32_t kDimensions, int32_t kAxis, bool isReuseSource = false>           \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t dstShape[],   \
            const uint32_t srcShape[], VUSIM_CALLER) {                                         \
    LocalTensor<uint8_t> none;                                                                 \
    Name<T, kDimensions, kAxis>(dst, src, dstShape, srcShape, none, at);                       \
  }

namespace AscendC {

namespace Pattern::Reduce {

struct AR {
  static constexpr bool kAlongRows = true;
};
struct RA {
  static constexpr bool kAlongRows = false;
};

}  // namespace Pattern::Reduce

VUSIM_PATTERN_REDUCE(ReduceSum, Sum)
VUSIM_PATTERN_REDUCE(ReduceMax, Max)
VUSIM_PATTERN_REDUCE(ReduceMin, Min)
VUSIM_PATTERN_REDUCE(ReduceMean, Mean)
VUSIM_BROADCAST(Broadcast)
VUSIM_BROADCAST(BroadCast)

// `outter` rows of `n` elements, `inner` elements apart.
struct SumParams {
  uint32_t outter = 1;
  uint32_t inner = 0;
  uint32_t n = 0;
};

template <class T, int32_t kReduceDim = -1, bool isReuseSource = false, bool isBasicBlock = false>
void Sum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work,
         const SumParams& params, VUSIM_CALLER) {
  vusim::abi::sum_rows({dst.view(), src.view(), work.view(), params.outter, params.n}, params.inner,
                       false, at);
}
template <class T, int32_t kReduceDim = -1, bool isReuseSource = false, bool isBasicBlock = false>
void Sum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const SumParams& params,
         VUSIM_CALLER) {
  Sum(dst, src, LocalTensor<uint8_t>(), params, at);
}

struct MeanParams {
  uint32_t outter = 1;
  uint32_t inner = 0;
  uint32_t n = 0;
};

template <class T, class Accumulator = T, bool isReuseSource = false, bool isBasicBlock = false,
          int32_t kReduceDim = -1>
void Mean(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work,
          const MeanParams& params, VUSIM_CALLER) {
  if (!std::is_same_v<T, Accumulator>) vusim::abi::unsupported("Mean with a wider accumulator", at);
  vusim::abi::sum_rows({dst.view(), src.view(), work.view(), params.outter, params.n}, params.inner,
                       true, at);
}
template <class T, class Accumulator = T, bool isReuseSource = false, bool isBasicBlock = false,
          int32_t kReduceDim = -1>
void Mean(const LocalTensor<T>& dst, const LocalTensor<T>& src, const MeanParams& params,
          VUSIM_CALLER) {
  Mean<T, Accumulator>(dst, src, LocalTensor<uint8_t>(), params, at);
}

template <class Named = void, class T, vusim::abi::ScalarFor<T> First,
          vusim::abi::ScalarFor<T> Step>
void Arange(const LocalTensor<T>& dst, const First& first, const Step& step, int32_t count,
            VUSIM_CALLER) {
  using namespace vusim::abi;
  progression(dst.view(), count, scalar_for<Named, T>(first, at), scalar_for<Named, T>(step, at),
              at);
}
template <class Named = void, class T, vusim::abi::ScalarFor<T> First,
          vusim::abi::ScalarFor<T> Step>
void ArithProgression(const LocalTensor<T>& dst, const First& first, const Step& step,
                      int32_t count, VUSIM_CALLER) {
  Arange<Named>(dst, first, step, count, at);
}

template <class Named = void, class T, vusim::abi::ScalarFor<T> S>
void Fill(GlobalTensor<T>& dst, uint64_t count, const S& value, VUSIM_CALLER) {
  using namespace vusim::abi;
  fill_global(dst.view(), static_cast<int64_t>(count), to_bits(scalar_for<Named, T>(value, at)),
              ONE_REPEAT_BYTE_SIZE, at);
  barrier(Unit::Mte3, at);
}
template <class Named = void, class T, vusim::abi::ScalarFor<T> S>
void Fill(const GlobalTensor<T>& dst, uint64_t count, const S& value, VUSIM_CALLER) {
  GlobalTensor<T> variable = vusim::abi::Variable(dst, at).tensor;
  Fill<Named>(variable, count, value, at);
}
template <class Named = void, class Tensor, class S>
void InitGlobalMemory(Tensor&& dst, uint64_t count, const S& value, VUSIM_CALLER) {
  Fill<Named>(static_cast<Tensor&&>(dst), count, value, at);
}

}  // namespace AscendC

#undef VUSIM_PATTERN_REDUCE
#undef VUSIM_BROADCAST
