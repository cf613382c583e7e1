// Calls whose instruction the model lacks. Other instructions stand in: the values are right, the
// cycles are not the chip's, and the report says so.
#pragma once

#include <cstdint>

#include "vusim_ascendc/elementwise.h"
#include "vusim_ascendc/language.h"
#include "vusim_ascendc/selection.h"

namespace vusim::abi {

// How often this core, which is a thread, has set a cross-core flag and not yet waited for it.
inline int& cross_core_sets(std::uint16_t flag) {
  constexpr int kFlags = 16;  // the chip keeps four bits of the id
  static thread_local int sets[kFlags];
  return sets[flag % kFlags];
}

}  // namespace vusim::abi

namespace AscendC {

// Mode 0 joins all vector cores. The wait is a SyncAll, which also orders what follows the set.
template <uint8_t kMode, pipe_t>
void CrossCoreSetFlag(uint16_t flag, VUSIM_CALLER) {
  if (kMode != 0) vusim::abi::unsupported("CrossCoreSetFlag in other modes than 0", at);
  ++vusim::abi::cross_core_sets(flag);
}
template <uint8_t kMode = 0, pipe_t = PIPE_S>
void CrossCoreWaitFlag(uint16_t flag, VUSIM_CALLER) {
  using namespace vusim::abi;
  if (cross_core_sets(flag)-- == 0) {
    trap("CrossCoreWaitFlag waits for ever: this core has not set that flag", at);
  }
  note_stand_in("CrossCoreWaitFlag", at);
  sync_all(at);
}

enum class GatherMaskMode : uint8_t { VERSION_V1, VERSION_V2 };

struct GatherMaskParams {
  constexpr GatherMaskParams() {}
  constexpr GatherMaskParams(uint8_t srcBlk, uint16_t repeats, uint16_t srcRep, uint8_t patternRep)
      : src0BlockStride(srcBlk),
        repeatTimes(repeats),
        src0RepeatStride(srcRep),
        src1RepeatStride(patternRep) {}

  uint8_t src0BlockStride = DEFAULT_BLK_STRIDE;
  uint16_t repeatTimes = 0;
  uint16_t src0RepeatStride = DEFAULT_REPEAT_STRIDE;
  uint8_t src1RepeatStride = DEFAULT_REPEAT_STRIDE;
};

struct TransDataTo5HDParams {
  constexpr TransDataTo5HDParams() {}
  constexpr TransDataTo5HDParams(bool dstHigh, bool srcHigh, uint8_t repeats, uint16_t dstRep,
                                 uint16_t srcRep)
      : dstHighHalf(dstHigh),
        srcHighHalf(srcHigh),
        repeatTimes(repeats),
        dstRepStride(dstRep),
        srcRepStride(srcRep) {}

  bool dstHighHalf = false;
  bool srcHighHalf = false;
  uint8_t repeatTimes = 1;
  uint16_t dstRepStride = 0;
  uint16_t srcRepStride = 0;
};

template <class T, class U, GatherMaskMode = GatherMaskMode::VERSION_V2>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<U>& pattern,
                bool counterMode, uint32_t count, const GatherMaskParams& params, uint64_t& kept,
                VUSIM_CALLER) {
  kept = vusim::abi::compact({dst.view(),
                              {src.view(), params.src0BlockStride, params.src0RepeatStride},
                              {pattern.view(), 1, params.src1RepeatStride},
                              0,
                              counterMode,
                              count,
                              params.repeatTimes},
                             at);
}
template <class T, GatherMaskMode = GatherMaskMode::VERSION_V2>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint8_t pattern,
                bool counterMode, uint32_t count, const GatherMaskParams& params, uint64_t& kept,
                VUSIM_CALLER) {
  kept = vusim::abi::compact({dst.view(),
                              {src.view(), params.src0BlockStride, params.src0RepeatStride},
                              {},
                              pattern,
                              counterMode,
                              count,
                              params.repeatTimes},
                             at);
}

template <class T>
void TransDataTo5HD(const uint64_t dst[], const uint64_t src[], const TransDataTo5HDParams& params,
                    VUSIM_CALLER) {
  vusim::abi::transpose_blocks({vusim::abi::type_of<T>(), dst, src, params.repeatTimes,
                                params.dstRepStride, params.srcRepStride},
                               at);
}
template <class T>
void TransDataTo5HD(const LocalTensor<T> dst[], const LocalTensor<T> src[],
                    const TransDataTo5HDParams& params, VUSIM_CALLER) {
  uint64_t dstAddresses[NCHW_CONV_ADDR_LIST_SIZE];
  uint64_t srcAddresses[NCHW_CONV_ADDR_LIST_SIZE];
  for (int i = 0; i < NCHW_CONV_ADDR_LIST_SIZE; ++i) {
    dstAddresses[i] = dst[i].GetPhyAddr();
    srcAddresses[i] = src[i].GetPhyAddr();
  }
  TransDataTo5HD<T>(dstAddresses, srcAddresses, params, at);
}
// The library's inner call, which operators use too. Its pointers come from GetPhyAddr.
template <class T>
void TransDataTo5HDImpl(T* const dst[], T* const src[], const TransDataTo5HDParams& params,
                        VUSIM_CALLER) {
  uint64_t dstAddresses[NCHW_CONV_ADDR_LIST_SIZE];
  uint64_t srcAddresses[NCHW_CONV_ADDR_LIST_SIZE];
  for (int i = 0; i < NCHW_CONV_ADDR_LIST_SIZE; ++i) {
    dstAddresses[i] = reinterpret_cast<uintptr_t>(dst[i]);
    srcAddresses[i] = reinterpret_cast<uintptr_t>(src[i]);
  }
  TransDataTo5HD<T>(dstAddresses, srcAddresses, params, at);
}

// The forms of Compare and Select that go through the compare register.
template <class T, bool isSetMask = true>
void Compare(const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE mode,
             vusim::abi::Mask mask, const BinaryRepeatParams& params, VUSIM_CALLER) {
  using namespace vusim::abi;
  const Local bits = compare_register(true, at);
  const VectorCall call =
      binary(Opcode::Compare, bits, src0.view(), src1.view(), masked(mask, 1, isSetMask), params);
  vector(with_mode(call, mode), at);
}
template <class T>
void GetCmpMask(const LocalTensor<T>& dst, VUSIM_CALLER) {
  vusim::abi::move_compare_bits(dst.view(), vusim::abi::compare_register(false, at), at);
}
template <class T>
void SetCmpMask(const LocalTensor<T>& src, VUSIM_CALLER) {
  vusim::abi::move_compare_bits(vusim::abi::compare_register(false, at), src.view(), at);
}

// The register holds the bits, or in tensor mode their address.
template <class T, SELMODE kMode>
void Select(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
            int64_t repeat, const BinaryRepeatParams& params, VUSIM_CALLER) {
  using namespace vusim::abi;
  Local bits = compare_register(false, at);
  if (kMode != SELMODE::VSEL_CMPMASK_SPR)
    bits.address = LocalTensor<uint32_t>(bits).GetValue(0, at);
  select(binary(Opcode::Select, dst.view(), src0.view(), src1.view(), masked({}, repeat, false),
                params),
         bits, kMode, at);
}
// The register holds the scalar.
template <class T, class U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src,
            int64_t repeat, const BinaryRepeatParams& params, VUSIM_CALLER) {
  const T scalar = LocalTensor<T>(vusim::abi::compare_register(false, at)).GetValue(0, at);
  Select<T, U, false>(dst, bits, src, scalar, SELMODE::VSEL_TENSOR_SCALAR_MODE, MASK_PLACEHOLDER,
                      repeat, params, at);
}

#define VUSIM_THEN_RELU(Name, First)                                                           \
  template <class T, bool isSetMask = true>                                                    \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, \
            int32_t count, VUSIM_CALLER) {                                                     \
    vusim::abi::note_stand_in(#Name, at);                                                      \
    First<T, isSetMask>(dst, src0, src1, count, at);                                           \
    vusim::abi::barrier(vusim::abi::Unit::V, at);                                              \
    Relu<T, isSetMask>(dst, dst, count, at);                                                   \
  }

VUSIM_THEN_RELU(AddRelu, Add)
VUSIM_THEN_RELU(SubRelu, Sub)

#undef VUSIM_THEN_RELU

}  // namespace AscendC
