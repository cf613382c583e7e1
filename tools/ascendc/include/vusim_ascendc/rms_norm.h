// The library's RmsNorm, as a stand-in: a row at a time through the scalar unit. The scratch holds
// a row of floats, or two if the data is half, which is the least that the vendor's tiling gives.
#pragma once

#include <cstdint>
#include <type_traits>

#include "vusim_ascendc/float_steps.h"
#include "vusim_ascendc/library_tiling.h"
#include "vusim_ascendc/reduce.h"
#include "vusim_ascendc/softmax.h"

namespace AscendC {

template <class T, bool isBasicBlock = false>
void RmsNorm(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& gamma,
             const LocalTensor<uint8_t>& work, vusim::abi::Scalar<T> epsilon,
             const RmsNormTiling& tiling, VUSIM_CALLER) {
  using namespace vusim::abi;
  constexpr bool kWiden = !std::is_same_v<T, float>;
  note_stand_in("RmsNorm", at);
  const Steps steps{tiling.originalHLength, at};
  const LocalTensor<float> squares = work.ReinterpretCast<float>();
  const Local wide = squares[tiling.hLength].view();
  for (uint32_t row = 0; row < tiling.bLength * tiling.sLength; ++row) {
    const Local given = src[row * tiling.hLength].view();
    const Local result = dst[row * tiling.hLength].view();
    const Local x = kWiden ? wide : given;
    const Local y = kWiden ? wide : result;
    if (kWiden) steps.cast(x, given);
    steps.apply("Mul", squares.view(), x, x);
    ReduceSum(squares, squares, squares, tiling.originalHLength, at);
    const float mean = squares.GetValue(0, at) * tiling.reciprocalOfHLength;
    order_pipes(Unit::S, Unit::V, at);
    steps.apply("Muls", y, x, 1 / sqrtf(mean + epsilon));
    if (kWiden) steps.cast(squares.view(), gamma.view());
    steps.apply("Mul", y, y, kWiden ? squares.view() : gamma.view());
    if (kWiden) steps.cast(result, y);
  }
}
template <class T, bool isBasicBlock = false>
void RmsNorm(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& gamma,
             vusim::abi::Scalar<T> epsilon, const RmsNormTiling& tiling, VUSIM_CALLER) {
  const LocalTensor<uint8_t> work(vusim::abi::spare_memory(vusim::abi::Type::U8, at));
  RmsNorm(dst, src, gamma, work, epsilon, tiling, at);
}

}  // namespace AscendC
