// Interfaces that vusim lacks. An operator often names one on a path that a given shape never
// takes, so these compile; a launch that reaches one ends with an error that names it. Any other
// missing name is an error of the compiler.
#pragma once

#include <cstdint>

#include "vusim_ascendc/abi.h"
#include "vusim_ascendc/tensor.h"

namespace vusim::abi {

// Takes a call's first argument, only to learn the call's line.
struct FirstArgument {
  template <class T>
  FirstArgument(const T& /*argument*/, VUSIM_CALLER) : caller(at) {}

  Caller caller;
};

}  // namespace vusim::abi

#define VUSIM_UNSUPPORTED(Name)                                \
  template <class T = void, auto... kOptions, class... Rest>   \
  void Name(vusim::abi::FirstArgument first, const Rest&...) { \
    vusim::abi::unsupported(#Name, first.caller);              \
  }                                                            \
  template <auto kFirst, auto... kOptions, class... Rest>      \
  void Name(vusim::abi::FirstArgument first, const Rest&...) { \
    vusim::abi::unsupported(#Name, first.caller);              \
  }

namespace AscendC {

VUSIM_UNSUPPORTED(IBSet)
VUSIM_UNSUPPORTED(IBWait)
VUSIM_UNSUPPORTED(Scatter)

// clang-format off
enum class TransposeType : uint8_t {
  TRANSPOSE_TYPE_NONE, TRANSPOSE_NZ2ND_0213, TRANSPOSE_NZ2NZ_0213, TRANSPOSE_NZ2NZ_012_WITH_N,
  TRANSPOSE_NZ2ND_012_WITH_N, TRANSPOSE_NZ2ND_012_WITHOUT_N, TRANSPOSE_NZ2NZ_012_WITHOUT_N,
  TRANSPOSE_ND2ND_ONLY, TRANSPOSE_ND2ND_B16 = 10, TRANSPOSE_NCHW2NHWC, TRANSPOSE_NHWC2NCHW,
};
// clang-format on

struct TransposeParamsExt {
  uint16_t nSize = 0;
  uint16_t cSize = 0;
  uint16_t hSize = 0;
  uint16_t wSize = 0;
  TransposeType transposeType = TransposeType::TRANSPOSE_ND2ND_B16;
};

template <class T>
void Transpose(const LocalTensor<T>& /*dst*/, const LocalTensor<T>& /*src*/,
               const LocalTensor<uint8_t>& /*work*/, const TransposeParamsExt& /*params*/,
               VUSIM_CALLER) {
  vusim::abi::unsupported("Transpose with TransposeParamsExt", at);
}

}  // namespace AscendC

#undef VUSIM_UNSUPPORTED
