// The maths library: logarithms, rounding, clamping, Tanh, Erf, Sin, Cos, Sign and Power.
#pragma once

#include <cstdint>
#include <type_traits>

#include "vusim_ascendc/control.h"
#include "vusim_ascendc/float_steps.h"

namespace vusim::abi {

inline void binary_logarithm(const Piece& p) {
  p.apply(Opcode::Ln, p.y, p.x);
  p.apply(Opcode::Muls, p.y, p.y, M_LOG2E);
}

template <AscendC::RoundMode kMode>
void to_whole(const Piece& p) {
  p.cast(p.y, p.x, kMode);
}

inline void fraction(const Piece& p) {
  require_apart(p.y, p.x, p.count, p.at);
  p.cast(p.y, p.x, AscendC::RoundMode::CAST_TRUNC);
  p.apply(Opcode::Sub, p.y, p.x, p.y);
}

// (e^2x - 1) / (e^2x + 1), which in float is 1 from 9 on.
inline void hyperbolic_tangent(const Piece& p) {
  p.clamp(p.y, p.x, 9);
  p.apply(Opcode::Muls, p.y, p.y, 2);
  p.apply(Opcode::Exp, p.y, p.y);
  p.apply(Opcode::Adds, p.a, p.y, 1);
  p.apply(Opcode::Adds, p.y, p.y, -1);
  p.apply(Opcode::Div, p.y, p.y, p.a);
}

// x P(x^2) / Q(x^2), fitted on 0..4 to a relative error of 4e-7. From 4 on, erf is 1 in float.
inline void error_function(const Piece& p) {
  p.clamp(p.y, p.x, 4);
  p.apply(Opcode::Mul, p.a, p.y, p.y);
  p.polynomial(
      p.b, p.a,
      {2.00146928e-6, 2.82830966e-4, 3.80337215e-3, 0.0528524518, 0.191672027, 1.12837911});
  p.apply(Opcode::Mul, p.y, p.y, p.b);
  p.polynomial(p.b, p.a, {3.74828451e-5, 1.16636057e-3, 0.0150460536, 0.114574522, 0.503197789, 1});
  p.apply(Opcode::Div, p.y, p.y, p.b);
  p.clamp(p.y, p.y, 1);
}

// dst = 1 for an even `whole`, and -1 for an odd one. It uses up `whole`.
inline void alternating_sign(const Piece& p, const Local& dst, const Local& whole) {
  p.apply(Opcode::Muls, whole, whole, 0.5F);
  p.cast(dst, whole, AscendC::RoundMode::CAST_FLOOR);
  p.apply(Opcode::Sub, dst, whole, dst);
  p.apply(Opcode::Muls, dst, dst, -4);
  p.apply(Opcode::Adds, dst, dst, 1);
}

// sin(x + kQuarterTurns * pi / 2), by the Taylor series around the nearest zero.
template <int kQuarterTurns>
void sine(const Piece& p) {
  constexpr float kShift = kQuarterTurns / 2.0F;
  p.apply(Opcode::Muls, p.a, p.x, M_1_PI);
  if (kShift != 0) p.apply(Opcode::Adds, p.a, p.a, kShift);
  p.cast(p.a, p.a, AscendC::RoundMode::CAST_RINT);
  if (kShift != 0) p.apply(Opcode::Adds, p.a, p.a, -kShift);
  // Pi in parts of few bits, so that their multiples are exact.
  const Local* rest = &p.x;
  for (const float part : {3.140625F, 9.67502593994140625e-4F, 1.509957990978e-7F}) {
    p.apply(Opcode::Muls, p.b, p.a, part);
    p.apply(Opcode::Sub, p.y, *rest, p.b);
    rest = &p.y;
  }
  if (kShift != 0) p.apply(Opcode::Adds, p.a, p.a, kShift);
  alternating_sign(p, p.b, p.a);
  p.apply(Opcode::Mul, p.y, p.y, p.b);
  p.apply(Opcode::Mul, p.a, p.y, p.y);
  p.polynomial(
      p.b, p.a,
      {1.0F / 6227020800, -1.0F / 39916800, 1.0F / 362880, -1.0F / 5040, 1.0F / 120, -1.0F / 6, 1});
  p.apply(Opcode::Mul, p.y, p.y, p.b);
}

// Two scalings take the least float past 1.
inline void sign_into(const Piece& p, const Local& dst, const Local& src) {
  p.clamp(dst, src, 1);
  for (int scaling = 0; scaling < 2; ++scaling) {
    p.apply(Opcode::Muls, dst, dst, 0x1p100F);
    p.clamp(dst, dst, 1);
  }
}
inline void sign(const Piece& p) { sign_into(p, p.y, p.x); }

// e^(exponent * ln |base|). A negative base gives that the sign of a whole exponent, or else NaN.
inline void power(const Piece& p, const Local& base, const Local& exponent) {
  sign_into(p, p.a, base);
  p.apply(Opcode::Mins, p.a, p.a, 0);
  p.clamp(p.b, exponent, 0x1p24F);  // from there on every float is even
  p.apply(Opcode::Mul, p.b, p.b, p.a);
  alternating_sign(p, p.a, p.b);
  p.apply(Opcode::Abs, p.b, p.a);
  p.apply(Opcode::Adds, p.b, p.b, -1);
  p.apply(Opcode::Abs, p.b, p.b);
  p.apply(Opcode::Muls, p.b, p.b, -1);
  p.apply(Opcode::Sqrt, p.b, p.b);
  p.apply(Opcode::Add, p.a, p.a, p.b);

  p.apply(Opcode::Abs, p.b, base);
  p.allowing_overflow().apply(Opcode::Ln, p.b, p.b);
  p.clamp(p.b, p.b, 1e30F);  // finite, so that an exponent of 0 gives 1
  p.allowing_overflow().apply(Opcode::Mul, p.b, p.b, exponent);
  p.apply(Opcode::Exp, p.b, p.b);
  p.apply(Opcode::Mul, p.y, p.a, p.b);
}

// e^floor(x), times the Taylor series of the rest up to the power `kLevel`.
template <int kLevel>
void taylor_exponential(const Piece& p) {
  p.clamp(p.y, p.x, 128);  // an infinity has no fraction
  p.cast(p.a, p.y, AscendC::RoundMode::CAST_FLOOR);
  p.apply(Opcode::Sub, p.y, p.y, p.a);
  p.apply(Opcode::Exp, p.a, p.a);
  for (int power = kLevel; power > 0; --power) {
    if (power < kLevel) p.apply(Opcode::Mul, p.b, p.b, p.y);
    p.apply(Opcode::Muls, p.b, power < kLevel ? p.b : p.y, 1.0F / power);
    p.apply(Opcode::Adds, p.b, p.b, 1);
  }
  p.apply(Opcode::Mul, p.y, p.a, p.b);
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

#define VUSIM_SHORT_POWER_FORMS(Base, Exponent, tensor)                               \
  template <class T, bool isReuseSource = false>                                      \
  void Power(const LocalTensor<T>& dst, Base base, Exponent exponent, uint32_t count, \
             VUSIM_CALLER) {                                                          \
    Power<T>(dst, base, exponent, LocalTensor<uint8_t>(), count, at);                 \
  }                                                                                   \
  template <class T, bool isReuseSource = false>                                      \
  void Power(const LocalTensor<T>& dst, Base base, Exponent exponent,                 \
             const LocalTensor<uint8_t>& work = {}, VUSIM_CALLER) {                   \
    Power<T>(dst, base, exponent, work, tensor.GetSize(), at);                        \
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
VUSIM_IN_FLOATS(Sin, 2, sine<0>)
VUSIM_IN_FLOATS(Cos, 2, sine<1>)
VUSIM_IN_FLOATS(Sign, 0, sign)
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
  steps.apply(vusim::Opcode::Ln, dst.view(), src.view());
  steps.apply(vusim::Opcode::Muls, dst.view(), dst.view(), M_LOG10E);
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

template <class T, bool isReuseSource = false>
void Power(const LocalTensor<T>& dst, const LocalTensor<T>& base, const LocalTensor<T>& exponent,
           const LocalTensor<uint8_t>& work, uint32_t count, VUSIM_CALLER) {
  using namespace vusim::abi;
  in_floats(
      {"Power", 2, dst.view(), base.view(), work.view(), count, exponent.view()},
      [](const Piece& p) { power(p, p.x, p.factor); }, at);
}
template <class T, bool isReuseSource = false>
void Power(const LocalTensor<T>& dst, const LocalTensor<T>& base, vusim::abi::Scalar<T> exponent,
           const LocalTensor<uint8_t>& work, uint32_t count, VUSIM_CALLER) {
  using namespace vusim::abi;
  const auto of_piece = [&](const Piece& p) {
    p.fill(p.c, exponent);
    power(p, p.x, p.c);
  };
  in_floats({"Power", 3, dst.view(), base.view(), work.view(), count}, of_piece, at);
}
template <class T, bool isReuseSource = false>
void Power(const LocalTensor<T>& dst, vusim::abi::Scalar<T> base, const LocalTensor<T>& exponent,
           const LocalTensor<uint8_t>& work, uint32_t count, VUSIM_CALLER) {
  using namespace vusim::abi;
  const auto of_piece = [&](const Piece& p) {
    p.fill(p.c, base);
    power(p, p.c, p.x);
  };
  in_floats({"Power", 3, dst.view(), exponent.view(), work.view(), count}, of_piece, at);
}
VUSIM_SHORT_BINARY_FORMS(Power)
VUSIM_SHORT_POWER_FORMS(const LocalTensor<T>&, vusim::abi::Scalar<T>, base)
VUSIM_SHORT_POWER_FORMS(vusim::abi::Scalar<T>, const LocalTensor<T>&, exponent)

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
    steps.apply(Opcode::And, both.view(), src0[done].view(), src1[done].view());
    steps.apply(Opcode::Or, dst[done].view(), src0[done].view(), src1[done].view());
    steps.apply(Opcode::Not, both.view(), both.view());
    steps.apply(Opcode::And, dst[done].view(), dst[done].view(), both.view());
  }
}
VUSIM_SHORT_BINARY_FORMS(Xor)

}  // namespace AscendC

#undef VUSIM_CLAMP
#undef VUSIM_SHORT_POWER_FORMS
