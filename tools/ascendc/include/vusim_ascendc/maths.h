// The maths library: logarithms, rounding, clamping, Tanh and Erf, made of elementwise calls.
#pragma once

#include <cstdint>
#include <type_traits>

#include "vusim_ascendc/control.h"
#include "vusim_ascendc/float_steps.h"

namespace vusim::abi {

inline void binary_logarithm(const Piece& p) {
  p.apply("Ln", p.y, p.x);
  p.apply("Muls", p.y, p.y, M_LOG2E);
}

template <AscendC::RoundMode kMode>
void to_whole(const Piece& p) {
  p.cast(p.y, p.x, kMode);
}

inline void fraction(const Piece& p) {
  require_apart(p.y, p.x, p.count, p.at);
  p.cast(p.y, p.x, AscendC::RoundMode::CAST_TRUNC);
  p.apply("Sub", p.y, p.x, p.y);
}

// (e^2x - 1) / (e^2x + 1), which in float is 1 from 9 on.
inline void hyperbolic_tangent(const Piece& p) {
  p.clamp(p.y, p.x, 9);
  p.apply("Muls", p.y, p.y, 2);
  p.apply("Exp", p.y, p.y);
  p.apply("Adds", p.a, p.y, 1);
  p.apply("Adds", p.y, p.y, -1);
  p.apply("Div", p.y, p.y, p.a);
}

// x P(x^2) / Q(x^2), fitted on 0..4 to a relative error of 4e-7. From 4 on, erf is 1 in float.
inline void error_function(const Piece& p) {
  p.clamp(p.y, p.x, 4);
  p.apply("Mul", p.a, p.y, p.y);
  p.polynomial(
      p.b, p.a,
      {2.00146928e-6, 2.82830966e-4, 3.80337215e-3, 0.0528524518, 0.191672027, 1.12837911});
  p.apply("Mul", p.y, p.y, p.b);
  p.polynomial(p.b, p.a, {3.74828451e-5, 1.16636057e-3, 0.0150460536, 0.114574522, 0.503197789, 1});
  p.apply("Div", p.y, p.y, p.b);
  p.clamp(p.y, p.y, 1);
}

// e^floor(x), times the Taylor series of the rest up to the power `kLevel`.
template <int kLevel>
void taylor_exponential(const Piece& p) {
  p.clamp(p.y, p.x, 128);  // an infinity has no fraction
  p.cast(p.a, p.y, AscendC::RoundMode::CAST_FLOOR);
  p.apply("Sub", p.y, p.y, p.a);
  p.apply("Exp", p.a, p.a);
  for (int power = kLevel; power > 0; --power) {
    if (power < kLevel) p.apply("Mul", p.b, p.b, p.y);
    p.apply("Muls", p.b, power < kLevel ? p.b : p.y, 1.0F / power);
    p.apply("Adds", p.b, p.b, 1);
  }
  p.apply("Mul", p.y, p.a, p.b);
}

}  // namespace vusim::abi

#define VUSIM_CLAMP(Name, Instruction)                                                         \
  template <class T, bool isReuseSource = false>                                               \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, vusim::abi::Scalar<T> bound, \
            uint32_t count, VUSIM_CALLER) {                                                    \
    Instruction(dst, src, bound, count, at);                                                   \
    PipeBarrier<PIPE_V>(at);                                                                   \
  }                                                                                            \
  template <class T, bool isReuseSource = false>                                               \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>&, \
            vusim::abi::Scalar<T> bound, uint32_t count, VUSIM_CALLER) {                       \
    Name(dst, src, bound, count, at);                                                          \
  }

namespace AscendC {

VUSIM_IN_FLOATS(Log2, 0, binary_logarithm)
VUSIM_IN_FLOATS(Floor, 0, to_whole<RoundMode::CAST_FLOOR>)
VUSIM_IN_FLOATS(Ceil, 0, to_whole<RoundMode::CAST_CEIL>)
VUSIM_IN_FLOATS(Round, 0, to_whole<RoundMode::CAST_RINT>)
VUSIM_IN_FLOATS(Trunc, 0, to_whole<RoundMode::CAST_TRUNC>)
VUSIM_IN_FLOATS(Frac, 0, fraction)
VUSIM_IN_FLOATS(Tanh, 1, hyperbolic_tangent)
VUSIM_IN_FLOATS(Erf, 2, error_function)
VUSIM_CLAMP(ClampMin, Maxs)
VUSIM_CLAMP(ClampMax, Mins)

template <class T, bool isReuseSource = false>
void Log(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count, VUSIM_CALLER) {
  Ln(dst, src, count, at);
}
template <class T, bool isReuseSource = false>
void Log(const LocalTensor<T>& dst, const LocalTensor<T>& src, VUSIM_CALLER) {
  Log(dst, src, src.GetSize(), at);
}

template <class T, bool isReuseSource = false>
void Log10(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count, VUSIM_CALLER) {
  const vusim::abi::Steps steps{count, at};
  steps.apply("Ln", dst.view(), src.view());
  steps.apply("Muls", dst.view(), dst.view(), M_LOG10E);
}
template <class T, bool isReuseSource = false>
void Log10(const LocalTensor<T>& dst, const LocalTensor<T>& src, VUSIM_CALLER) {
  Log10(dst, src, src.GetSize(), at);
}

// Level 0 is the instruction alone.
template <class T, uint8_t kLevel, bool isReuseSource = false>
void Exp(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work,
         uint32_t count, VUSIM_CALLER) {
  if (kLevel == 0) return Exp(dst, src, count, at);
  vusim::abi::in_floats({"Exp by a Taylor series", 2, dst.view(), src.view(), work.view(), count},
                        vusim::abi::taylor_exponential<kLevel>, at);
}
// A bool in the level's place is the instruction's `isSetMask`.
template <class T, auto kLevel, bool isReuseSource = false>
std::enable_if_t<!std::is_same_v<decltype(kLevel), bool>> Exp(const LocalTensor<T>& dst,
                                                              const LocalTensor<T>& src,
                                                              uint32_t count, VUSIM_CALLER) {
  Exp<T, kLevel>(dst, src, LocalTensor<uint8_t>(), count, at);
}

template <class T, class U, bool isReuseSource = false>
void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, vusim::abi::Scalar<U> scalar,
          const LocalTensor<uint8_t>& /*work*/, uint32_t count, VUSIM_CALLER) {
  Axpy(dst, src, scalar, count, at);
  PipeBarrier<PIPE_V>(at);
}

// (a | b) & ~(a & b)
template <class T, bool isReuseSource = false>
void Xor(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
         const LocalTensor<uint8_t>& work, uint32_t count, VUSIM_CALLER) {
  using namespace vusim::abi;
  if (sizeof(T) != sizeof(uint16_t)) unsupported("Xor of other than 16-bit elements", at);
  const LocalTensor<T> both(work.view().buffer == kNone ? spare_memory(Type::U8, at) : work.view());
  const uint32_t step = ::max(both.GetSize() / ONE_BLK_HALF_NUM, 1U) * ONE_BLK_HALF_NUM;
  for (uint32_t done = 0; done < count; done += step) {
    const Steps steps{::min(step, count - done), at};
    steps.apply("And", both.view(), src0[done].view(), src1[done].view());
    steps.apply("Or", dst[done].view(), src0[done].view(), src1[done].view());
    steps.apply("Not", both.view(), both.view());
    steps.apply("And", dst[done].view(), dst[done].view(), both.view());
  }
}
VUSIM_SHORT_BINARY_FORMS(Xor)

}  // namespace AscendC

#undef VUSIM_CLAMP
