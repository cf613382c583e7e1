// The maths library's Log and Sigmoid, made of elementwise calls. Without a count they take the
// whole source.
#pragma once

#include <cstdint>

#include "vusim_ascendc/control.h"
#include "vusim_ascendc/elementwise.h"

namespace AscendC {

template <class T, bool isReuseSource = false>
void Log(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count, VUSIM_CALLER) {
  Ln(dst, src, count, at);
}
template <class T, bool isReuseSource = false>
void Log(const LocalTensor<T>& dst, const LocalTensor<T>& src, VUSIM_CALLER) {
  Log(dst, src, src.GetSize(), at);
}

// 1 / (1 + exp(-x)). The ones are a single block of the scratch, read with strides of 0.
template <class T, bool isReuseSource = false>
void Sigmoid(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work,
             uint32_t count, VUSIM_CALLER) {
  const LocalTensor<T> ones = work.ReinterpretCast<T>();
  Muls(dst, src, -1, count, at);
  PipeBarrier<PIPE_V>(at);
  Exp(dst, dst, count, at);
  PipeBarrier<PIPE_V>(at);
  Adds(dst, dst, 1, count, at);
  Duplicate(ones, 1, ONE_BLK_SIZE / sizeof(T), at);
  PipeBarrier<PIPE_V>(at);
  SetMaskCount(at);
  SetVectorMask<T, MaskMode::COUNTER>(count, at);
  Div<T, false>(dst, ones, dst, MASK_PLACEHOLDER, 1,
                {1, 0, 1, DEFAULT_REPEAT_STRIDE, 0, DEFAULT_REPEAT_STRIDE}, at);
  PipeBarrier<PIPE_V>(at);
  SetMaskNorm(at);
  ResetMask(at);
}
template <class T, bool isReuseSource = false>
void Sigmoid(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work,
             VUSIM_CALLER) {
  Sigmoid(dst, src, work, src.GetSize(), at);
}
template <class T, bool isReuseSource = false>
void Sigmoid(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count, VUSIM_CALLER) {
  Sigmoid(dst, src, LocalTensor<uint8_t>(vusim::abi::spare_memory(vusim::abi::Type::U8, at)), count,
          at);
}
template <class T, bool isReuseSource = false>
void Sigmoid(const LocalTensor<T>& dst, const LocalTensor<T>& src, VUSIM_CALLER) {
  Sigmoid(dst, src, src.GetSize(), at);
}

}  // namespace AscendC
