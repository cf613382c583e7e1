// The library's activation functions. In each, an exponential that overflows gives the right limit,
// so that is not reported.
#pragma once

#include <cstdint>

#include "vusim_ascendc/control.h"
#include "vusim_ascendc/float_steps.h"

namespace vusim::abi {

// y = x / (1 + e^(-slope * u)), by way of `work`.
inline void logistic_share(const Steps& given, const Local& y, const Local& x, const Local& u,
                           float slope, const Local& work) {
  require_apart(work, x, given.count, given.at);
  const Steps steps = given.allowing_overflow();
  steps.apply(Opcode::Muls, work, u, -slope);
  steps.apply(Opcode::Exp, work, work);
  steps.apply(Opcode::Adds, work, work, 1);
  steps.apply(Opcode::Div, y, x, work);
}

// The tanh form, as x * sigmoid(sqrt(8 / pi) * (x + 0.044715 x^3)).
inline void gelu_share(const Piece& p, const Local& y, const Local& work) {
  const Steps steps = p.allowing_overflow();
  steps.apply(Opcode::Mul, work, p.x, p.x);
  steps.apply(Opcode::Muls, work, work, 0.044715F);
  steps.apply(Opcode::Adds, work, work, 1);
  steps.apply(Opcode::Mul, work, work, p.x);
  logistic_share(p, y, p.x, work, 1.59576912F, work);
}

inline void gelu(const Piece& p) { gelu_share(p, p.y, p.a); }
inline void faster_gelu(const Piece& p) { logistic_share(p, p.y, p.x, p.x, 1.702F, p.a); }

// dst = factor * gate(src). Floats work in `dst`, since the vendor's tiling gives them no scratch.
template <class Gate>
void gated(FloatCall call, const Gate& gate, Caller at) {
  const bool in_dst = call.dst.type == Type::F32;
  if (in_dst) require_apart(call.dst, call.factor, call.count, at);
  call.temporaries = in_dst ? 0 : 1;
  const auto product = [&](const Piece& p) {
    const Local& share = in_dst ? p.y : p.a;
    gate(p, share);
    p.apply(Opcode::Mul, p.y, p.factor, share);
  };
  in_floats(call, product, at);
}

}  // namespace vusim::abi

// Both options only trade the vendor's accuracy against its speed.
#define VUSIM_GELU(Name, function)                                                                \
  template <class T, bool highPrecision = false, bool highPerformance = false>                    \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                                 \
            const LocalTensor<uint8_t>& work, uint32_t count, VUSIM_CALLER) {                     \
    vusim::abi::in_floats({#Name, 1, dst.view(), src.view(), work.view(), count},                 \
                          vusim::abi::function, at);                                              \
  }                                                                                               \
  template <class T, bool highPrecision = false, bool highPerformance = false>                    \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count, VUSIM_CALLER) { \
    Name(dst, src, LocalTensor<uint8_t>(), count, at);                                            \
  }

namespace AscendC {

VUSIM_GELU(Gelu, gelu)
VUSIM_GELU(FasterGelu, faster_gelu)

// 1 / (1 + exp(-x)). The ones are a single block of the scratch, read with strides of 0.
template <class T, bool isReuseSource = false>
void Sigmoid(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work,
             uint32_t count, VUSIM_CALLER) {
  using namespace vusim::abi;
  const LocalTensor<T> ones(work.view().buffer == kNone ? spare_memory(Type::U8, at) : work.view());
  at = at.allowing_overflow();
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
VUSIM_SHORT_FORMS(Sigmoid)

// These two have no scratch, so as on the chip `dst` must not be `src`.
template <class T, bool isReuseSource = false>
void Swish(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count,
           vusim::abi::Scalar<T> beta, VUSIM_CALLER) {
  vusim::abi::logistic_share({count, at}, dst.view(), src.view(), src.view(), beta, dst.view());
}
template <class T, bool isReuseSource = false>
void Silu(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count, VUSIM_CALLER) {
  Swish(dst, src, count, 1, at);
}

// src0 * Gelu(src1)
template <class T, bool isReuseSource = false>
void GeGLU(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
           const LocalTensor<uint8_t>& work, uint32_t count, VUSIM_CALLER) {
  using namespace vusim::abi;
  const auto gate = [](const Piece& p, const Local& share) { gelu_share(p, share, share); };
  gated({"GeGLU", 1, dst.view(), src1.view(), work.view(), count, src0.view()}, gate, at);
}
VUSIM_SHORT_BINARY_FORMS(GeGLU)

// src0 * Swish(src1)
template <class T, bool isReuseSource = false>
void SwiGLU(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
            float beta, const LocalTensor<uint8_t>& work, uint32_t count, VUSIM_CALLER) {
  using namespace vusim::abi;
  const auto gate = [beta](const Piece& p, const Local& share) {
    logistic_share(p, share, p.x, p.x, beta, share);
  };
  gated({"SwiGLU", 1, dst.view(), src1.view(), work.view(), count, src0.view()}, gate, at);
}
template <class T, bool isReuseSource = false>
void SwiGLU(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
            float beta, uint32_t count, VUSIM_CALLER) {
  SwiGLU(dst, src0, src1, beta, LocalTensor<uint8_t>(), count, at);
}
template <class T, bool isReuseSource = false>
void SwiGLU(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
            float beta, const LocalTensor<uint8_t>& work = {}, VUSIM_CALLER) {
  SwiGLU(dst, src0, src1, beta, work, src0.GetSize(), at);
}

}  // namespace AscendC

#undef VUSIM_GELU
