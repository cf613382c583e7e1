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

}  // namespace AscendC

#undef VUSIM_UNSUPPORTED
