// The helpers that operators' kernels take from the vendor's opbase.
#pragma once

#include <cstdint>

#include "vusim_ascendc/constants.h"

namespace Ops::Base {

constexpr uint32_t GetUbBlockSize() { return AscendC::ONE_BLK_SIZE; }

template <class T>
constexpr T FloorDiv(T a, T b) {
  return b == 0 ? a : a / b;
}
template <class T>
constexpr T CeilDiv(T a, T b) {
  return b == 0 ? a : (a + b - 1) / b;
}
template <class T>
constexpr T FloorAlign(T a, T b) {
  return FloorDiv(a, b) * b;
}
template <class T>
constexpr T CeilAlign(T a, T b) {
  return CeilDiv(a, b) * b;
}

}  // namespace Ops::Base
