// Ascend C's constants and enumerations.
#pragma once

#include <cstdint>

#include "vusim_ascendc/abi.h"

namespace AscendC {

constexpr uint64_t MASK_PLACEHOLDER = 0;
constexpr uint64_t MASK_PLACEHOLDER_LIST[2] = {0, 0};
constexpr uint64_t FULL_MASK = ~uint64_t{0};
constexpr int32_t DEFAULT_BLK_STRIDE = 1;
constexpr int32_t DEFAULT_REDUCE_DST_REP_STRIDE = 1;
constexpr uint8_t DEFAULT_REPEAT_STRIDE = 8;
constexpr uint8_t HALF_DEFAULT_REPEAT_STRIDE = 4;
constexpr uint8_t ONE_FOURTH_DEFAULT_REPEAT_STRIDE = 2;
constexpr int32_t DEFAULT_BLK_NUM = 8;
constexpr int32_t DEFAULT_BLOCK_SIZE = 256;
constexpr int32_t DEFAULT_C0_SIZE = 32;
constexpr int32_t BLOCK_CUBE = 16;
constexpr int32_t ONE_BYTE_BIT_SIZE = 8;
constexpr uint8_t B16_BYTE_SIZE = 2;
constexpr uint8_t B32_BYTE_SIZE = 4;
constexpr uint8_t B32_DATA_NUM_PER_BLOCK = 8;
constexpr uint8_t B16_DATA_NUM_PER_BLOCK = 16;
constexpr int32_t B32_DATA_NUM_PER_REPEAT = 64;
constexpr int32_t B16_DATA_NUM_PER_REPEAT = 128;
constexpr uint32_t BRCB_BROADCAST_NUMBER = 8;
constexpr uint16_t ONE_BLK_SIZE = 32;
constexpr uint16_t ONE_BLOCK_SIZE = 32;
constexpr int32_t ONE_BLK_FLOAT_NUM = 8;
constexpr int32_t ONE_BLK_HALF_NUM = 16;
constexpr int32_t ONE_REPEAT_FLOAT_SIZE = 64;
constexpr int32_t ONE_REPEAT_HALF_SIZE = 128;
constexpr uint16_t ONE_REPEAT_BYTE_SIZE = 256;
constexpr uint8_t MAX_REPEAT_TIMES = 255;
constexpr uint32_t TOTAL_UB_SIZE = 192 * 1024;
constexpr uint32_t TOTAL_VEC_LOCAL_SIZE = 184 * 1024;
constexpr int32_t NCHW_CONV_ADDR_LIST_SIZE = 16;
constexpr uint32_t TMP_UB_OFFSET = TOTAL_VEC_LOCAL_SIZE;
constexpr uint8_t DEFAULT_DATA_COPY_STRIDE = 0;
constexpr uint32_t F32_NEG_INF = 0xff800000;
constexpr int32_t K_MAX_DIM = 8;

enum class TPosition : int32_t { GM, VECIN, VECOUT, VECCALC, LCM = VECCALC, MAX };
using QuePosition = TPosition;
enum class Hardware : uint8_t { GM, UB };

// Listed by source pipe and then by destination, which `event_of` relies on.
// clang-format off
enum class HardEvent : uint8_t {
  S_V = 1, S_MTE2, S_MTE3,
  V_S, V_V, V_MTE2, V_MTE3,
  MTE2_S, MTE2_V, MTE2_MTE2, MTE2_MTE3,
  MTE3_S, MTE3_V, MTE3_MTE2, MTE3_MTE3,
  MAX,
  // The cube's, which code that both kinds of core share names.
  MTE2_MTE1, MTE1_MTE2, MTE1_M, M_MTE1, M_V, V_M, MTE3_MTE1, MTE1_MTE3, MTE1_V, MTE2_M, M_MTE2,
  V_MTE1, M_FIX, FIX_M, MTE2_FIX, FIX_MTE2, FIX_S, M_S, FIX_MTE3, MTE1_FIX, FIX_MTE1, FIX_FIX,
};
enum class RoundMode : uint8_t {
  CAST_NONE, CAST_RINT, CAST_FLOOR, CAST_CEIL, CAST_ROUND, CAST_TRUNC, CAST_ODD,
};
enum class ReduceOrder {
  ORDER_VALUE_INDEX, ORDER_INDEX_VALUE, ORDER_ONLY_VALUE, ORDER_ONLY_INDEX,
};
enum class SELMODE : uint8_t {
  VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE,
};
// clang-format on

enum class MaskMode : uint8_t { NORMAL, COUNTER };
enum class ReduceType { SUM, MAX, MIN };
enum class CMPMODE : uint8_t { LT, GT, EQ, LE, GE, NE };
enum class SaturationMode : uint8_t { FLOAT, INT, CAST };
enum class CacheMode {
  CACHE_MODE_DISABLE,
  CACHE_MODE_NORMAL,
  CACHE_MODE_LAST,
  CACHE_MODE_PERSISTENT
};
enum class CacheRwMode { READ = 1, WRITE, RW };
enum class CacheLine : uint64_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst : uint64_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };
enum class MemDsbT { ALL, DDR, UB, SEQ };
enum class DataFormat : uint8_t { ND, NZ, NCHW, NC1HWC0, NHWC, NCDHW, NDC1HWC0, FRACTAL_Z_3D };

using TEventID = int8_t;

}  // namespace AscendC

namespace vusim::abi {

// The cube's events that a vector core passes over.
constexpr bool is_skipped(AscendC::HardEvent event) {
  using AscendC::HardEvent;
  return (event >= HardEvent::MTE2_MTE1 && event <= HardEvent::M_MTE1) ||
         event == HardEvent::M_FIX || event == HardEvent::FIX_M;
}

constexpr Event event_of(AscendC::HardEvent event) {
  constexpr int kUnits = 4;
  if (event >= AscendC::HardEvent::MAX) return {Unit::All, Unit::All};  // which is refused
  const int number = static_cast<int>(event);
  return {static_cast<Unit>(number / kUnits), static_cast<Unit>(number % kUnits)};
}

}  // namespace vusim::abi
