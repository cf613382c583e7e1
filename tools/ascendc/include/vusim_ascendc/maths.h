// The library's maths and activation calls. Most have forms that leave out the scratch, the count
// or both: the scratch is then the memory behind the last buffer, and the count the whole source.
#pragma once

#include <cstdint>

#include "vusim_ascendc/elementwise.h"

#define VUSIM_MATHS(Name, ...) \
  vusim::abi::maths({vusim::abi::Function::Name, isReuseSource, dst.view(), __VA_ARGS__}, at)

// `Head` is the template's, and the rest are the parameters that come before the scratch.
#define VUSIM_MATHS_FORMS(Name, Head, whole, call, ...)                                    \
  template <Head>                                                                          \
  void Name(__VA_ARGS__, const LocalTensor<uint8_t>& work, uint32_t count, VUSIM_CALLER) { \
    call;                                                                                  \
  }                                                                                        \
  template <Head>                                                                          \
  void Name(__VA_ARGS__, uint32_t count, VUSIM_CALLER) {                                   \
    const LocalTensor<uint8_t> work;                                                       \
    call;                                                                                  \
  }                                                                                        \
  template <Head>                                                                          \
  void Name(__VA_ARGS__, const LocalTensor<uint8_t>& work = {}, VUSIM_CALLER) {            \
    const uint32_t count = whole.GetSize();                                                \
    call;                                                                                  \
  }
#define VUSIM_TENSOR_HEAD class T, bool isReuseSource = false
#define VUSIM_SCALAR_HEAD \
  class Named = void, bool isReuseSource = false, class T, vusim::abi::ScalarFor<T> S
#define VUSIM_SCALAR(value) static_cast<float>(vusim::abi::scalar_for<Named, T>(value, at))

#define VUSIM_OF_ONE(Name)                                                                        \
  VUSIM_MATHS_FORMS(Name, VUSIM_TENSOR_HEAD, src,                                                 \
                    VUSIM_MATHS(Name, src.view(), work.view(), count), const LocalTensor<T>& dst, \
                    const LocalTensor<T>& src)                                                    \
  VUSIM_BY_POINTER(Name)

// The function is of `first`, and takes `second` as its other operand.
#define VUSIM_OF_TWO(Name, first, second)                                                  \
  VUSIM_MATHS_FORMS(Name, VUSIM_TENSOR_HEAD, src0,                                         \
                    VUSIM_MATHS(Name, first.view(), work.view(), count, 0, second.view()), \
                    const LocalTensor<T>& dst, const LocalTensor<T>& src0,                 \
                    const LocalTensor<T>& src1)                                            \
  VUSIM_BY_POINTER(Name)

#define VUSIM_CLAMP(Name)                                                                         \
  template <VUSIM_SCALAR_HEAD>                                                                    \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                                 \
            const LocalTensor<uint8_t>& work, const S& bound, uint32_t count, VUSIM_CALLER) {     \
    VUSIM_MATHS(Name, src.view(), work.view(), count, VUSIM_SCALAR(bound));                       \
  }                                                                                               \
  template <VUSIM_SCALAR_HEAD>                                                                    \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const S& bound, uint32_t count, \
            VUSIM_CALLER) {                                                                       \
    VUSIM_MATHS(Name, src.view(), {}, count, VUSIM_SCALAR(bound));                                \
  }

// Both options only trade the vendor's accuracy against its speed.
#define VUSIM_GELU(Name)                                                                          \
  template <class T, bool highPrecision = false, bool highPerformance = false>                    \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                                 \
            const LocalTensor<uint8_t>& work, uint32_t count, VUSIM_CALLER) {                     \
    constexpr bool isReuseSource = false;                                                         \
    VUSIM_MATHS(Name, src.view(), work.view(), count);                                            \
  }                                                                                               \
  template <class T, bool highPrecision = false, bool highPerformance = false>                    \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count, VUSIM_CALLER) { \
    Name(dst, src, LocalTensor<uint8_t>(), count, at);                                            \
  }

namespace AscendC {

VUSIM_OF_ONE(Log)
VUSIM_OF_ONE(Log2)
VUSIM_OF_ONE(Log10)
VUSIM_OF_ONE(Floor)
VUSIM_OF_ONE(Ceil)
VUSIM_OF_ONE(Round)
VUSIM_OF_ONE(Trunc)
VUSIM_OF_ONE(Frac)
VUSIM_OF_ONE(Tanh)
VUSIM_OF_ONE(Erf)
VUSIM_OF_ONE(Sin)
VUSIM_OF_ONE(Cos)
VUSIM_OF_ONE(Tan)
VUSIM_OF_ONE(Asin)
VUSIM_OF_ONE(Acos)
VUSIM_OF_ONE(Atan)
VUSIM_OF_ONE(Sinh)
VUSIM_OF_ONE(Cosh)
VUSIM_OF_ONE(Asinh)
VUSIM_OF_ONE(Acosh)
VUSIM_OF_ONE(Atanh)
VUSIM_OF_ONE(Sign)
VUSIM_OF_ONE(Sigmoid)
VUSIM_OF_TWO(Power, src0, src1)
VUSIM_OF_TWO(Xor, src0, src1)
VUSIM_OF_TWO(GeGLU, src1, src0)
VUSIM_CLAMP(ClampMin)
VUSIM_CLAMP(ClampMax)
VUSIM_GELU(Gelu)
VUSIM_GELU(FasterGelu)

VUSIM_MATHS_FORMS(Power, VUSIM_SCALAR_HEAD, base,
                  VUSIM_MATHS(PowerByScalar, base.view(), work.view(), count,
                              VUSIM_SCALAR(exponent)),
                  const LocalTensor<T>& dst, const LocalTensor<T>& base, const S& exponent)
VUSIM_MATHS_FORMS(Power, VUSIM_SCALAR_HEAD, exponent,
                  VUSIM_MATHS(PowerOfScalar, exponent.view(), work.view(), count,
                              VUSIM_SCALAR(base)),
                  const LocalTensor<T>& dst, const S& base, const LocalTensor<T>& exponent)

// src0 * Swish(src1)
VUSIM_MATHS_FORMS(SwiGLU, VUSIM_TENSOR_HEAD, src0,
                  VUSIM_MATHS(SwiGLU, src1.view(), work.view(), count, beta, src0.view()),
                  vusim::abi::Variable<LocalTensor<vusim::abi::Scalar<T>>> dst,
                  const LocalTensor<T>& src0, const LocalTensor<T>& src1, float beta)

// The Taylor series goes up to the power `kLevel`. Level 0 is the instruction alone.
template <class T, uint8_t kLevel, bool isReuseSource = false>
void Exp(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work,
         uint32_t count, VUSIM_CALLER) {
  if (kLevel == 0) return Exp(dst, src, count, at);
  VUSIM_MATHS(Exp, src.view(), work.view(), count, kLevel);
}
template <class T, uint8_t kLevel, bool isReuseSource = false>
void Exp(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count, VUSIM_CALLER) {
  Exp<T, kLevel, isReuseSource>(dst, src, LocalTensor<uint8_t>(), count, at);
}

template <class T, class Named = void, bool isReuseSource = false, class U,
          vusim::abi::ScalarFor<U> S>
void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const S& scalar,
          const LocalTensor<uint8_t>& work, uint32_t count, VUSIM_CALLER) {
  const float factor = vusim::abi::scalar_for<Named, U>(scalar, at);
  VUSIM_MATHS(Axpy, src.view(), work.view(), count, factor);
}

template <VUSIM_SCALAR_HEAD>
void Swish(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count, const S& beta,
           VUSIM_CALLER) {
  VUSIM_MATHS(Swish, src.view(), {}, count, VUSIM_SCALAR(beta));
}
template <VUSIM_TENSOR_HEAD>
void Silu(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count, VUSIM_CALLER) {
  VUSIM_MATHS(Silu, src.view(), {}, count, 1);
}

}  // namespace AscendC

#undef VUSIM_MATHS
#undef VUSIM_MATHS_FORMS
#undef VUSIM_TENSOR_HEAD
#undef VUSIM_SCALAR_HEAD
#undef VUSIM_SCALAR
#undef VUSIM_OF_ONE
#undef VUSIM_OF_TWO
#undef VUSIM_CLAMP
#undef VUSIM_GELU
