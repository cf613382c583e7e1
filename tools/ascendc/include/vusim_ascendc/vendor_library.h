// The vendor's library, from the checkout that --vendor-library names. `vusim cc` has switched off
// the checkout's basic interface, so here are the inner names of it that the library relies on.
#pragma once

#include <cstdint>
#include <tuple>

#include "vusim_ascendc/constants.h"

#define __ASC_USE_RESERVED_UBUF__(...)
#define TRACE_START(...)
#define TRACE_STOP(...)
#define ASCENDC_DEBUG_ASSERT(...)
#define ASCENDC_REPORT_NOT_SUPPORT(holds, what) \
  if (!(holds)) ::vusim::abi::unsupported(what, ::vusim::abi::Caller::here())

// Names that the host's side of the library declares, unless the kernel's side has.
#define ASCC_PARAM_BLOCK_CUBE
#define ASCC_PARAM_CUBE_MAX_SIZE
#define ASCC_PARAM_ONE_BLK_SIZE
#define ASCC_ENUM_DATAFORMAT

namespace AscendC {

constexpr int32_t HALF_FACTOR = 2;
constexpr int32_t MIN_BLOCK_LEN = 1;
constexpr int32_t CUBE_MAX_SIZE = BLOCK_CUBE * BLOCK_CUBE;
constexpr uint32_t TWO_OF_STACK_BUFFER = 2;
constexpr uint32_t THREE_OF_STACK_BUFFER = 3;
constexpr uint32_t HALF_REPEAT_SIZE = ONE_REPEAT_HALF_SIZE;
constexpr uint32_t FLOAT_REPEAT_SIZE = ONE_REPEAT_FLOAT_SIZE;
constexpr uint32_t MAX_REPEAT_HALF_SIZE = MAX_REPEAT_TIMES * HALF_REPEAT_SIZE;
constexpr uint32_t MAX_REPEAT_FLOAT_SIZE = MAX_REPEAT_TIMES * FLOAT_REPEAT_SIZE;
constexpr uint32_t BRCB_MAX_REPEAT_SIZE = MAX_REPEAT_TIMES * BRCB_BROADCAST_NUMBER;
constexpr uint32_t REDUCEV2_MODE_ONE = 1;
constexpr uint32_t REDUCEV2_MODE_TWO = 2;
constexpr uint32_t REDUCEV2_MODE_THREE = 3;
constexpr uint32_t REDUCEV2_MODE_SEVEN = 7;
constexpr uint32_t F32_INF = __builtin_bit_cast(uint32_t, __builtin_inff());
constexpr uint32_t F32_NAN = __builtin_bit_cast(uint32_t, __builtin_nanf(""));

enum : uint32_t {
  DROPOUT_MODE_BYTE_MISALIGN = 1,
  DROPOUT_MODE_BYTE_ALIGN,
  DROPOUT_MODE_BIT_ALIGN,
  DROPOUT_MODE_BIT_MISALIGN
};
enum class CLAMPMODE { CLAMP_MAX, CLAMP_MIN };
enum class DeQuantMode : uint8_t { DEQUANT_WITH_SINGLE_ROW, DEQUANT_WITH_MULTI_ROW };

union NotNumUnion {
  float f;
  uint32_t i;
};

template <class...>
struct Tuple {};

template <class Sizes, class Strides>
struct Layout {
  constexpr Sizes GetShape() const { return sizes; }
  constexpr Strides GetStride() const { return strides; }

  Sizes sizes;
  Strides strides;
};
template <class... Sizes>
constexpr std::tuple<Sizes...> MakeShape(Sizes... sizes) {
  return {sizes...};
}
template <class... Strides>
constexpr std::tuple<Strides...> MakeStride(Strides... strides) {
  return {strides...};
}
template <class Sizes, class Strides>
constexpr Layout<Sizes, Strides> MakeLayout(Sizes sizes, Strides strides) {
  return {sizes, strides};
}
template <class T>
constexpr bool is_layout_v = requires(T layout) {
  layout.GetStride();
};

namespace Std {

template <class T>
constexpr bool is_tuple_v = requires {
  std::tuple_size<T>::value;
};

}  // namespace Std
}  // namespace AscendC

// The library's parameter structs lie among the basic interface's files.
#define __ASCENDC_INCLUDE_INTERNAL_HEADERS__
#include "impl/basic_api/utils/kernel_utils_struct_confusion_pad.h"
#include "impl/basic_api/utils/kernel_utils_struct_norm_sort.h"
#include "include/adv_api/kernel_api.h"
