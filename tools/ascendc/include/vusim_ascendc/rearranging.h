// GatherMask, Gatherb and TransDataTo5HD.
#pragma once

#include <cstdint>

#include "vusim_ascendc/control.h"
#include "vusim_ascendc/elementwise.h"

namespace AscendC {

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

struct GatherRepeatParams {
  constexpr GatherRepeatParams() {}
  constexpr GatherRepeatParams(uint8_t dstBlk, uint8_t dstRep)
      : dstBlkStride(dstBlk), dstRepStride(dstRep) {}

  uint8_t dstBlkStride = DEFAULT_BLK_STRIDE;
  uint16_t dstRepStride = DEFAULT_REPEAT_STRIDE;
};

template <class T, class U, GatherMaskMode = GatherMaskMode::VERSION_V2>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<U>& pattern,
                bool counterMode, uint32_t count, const GatherMaskParams& params, uint64_t& kept,
                VUSIM_CALLER) {
  kept = vusim::abi::compact({dst.view(),
                              {src.view(), params.src0BlockStride, params.src0RepeatStride},
                              {pattern.view(), 1, params.src1RepeatStride},
                              -1,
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
inline int64_t GetGatherMaskRemainCount(VUSIM_CALLER) {
  return static_cast<int64_t>(vusim::abi::read_counts(vusim::Opcode::GetRsvdCnt, at));
}

template <class T>
void Gatherb(const LocalTensor<T>& dst, const LocalTensor<T>& src,
             const LocalTensor<uint32_t>& offsets, int64_t repeat, const GatherRepeatParams& params,
             VUSIM_CALLER) {
  using namespace vusim::abi;
  VectorCall call =
      binary(Opcode::Gatherb, dst.view(), src.view(), offsets.view(), masked({}, repeat, false));
  call.dst.block = params.dstBlkStride == 0 ? 1 : params.dstBlkStride;
  call.dst.repeat = params.dstRepStride;
  ResetMask(at);
  issue_vector(call, at);
}

template <class T>
void TransDataTo5HD(const uint64_t dst[], const uint64_t src[], const TransDataTo5HDParams& params,
                    VUSIM_CALLER) {
  vusim::abi::transpose_blocks(
      {vusim::abi::type_of<T>(), dst, src, params.repeatTimes, params.dstRepStride,
       params.srcRepStride, params.dstHighHalf, params.srcHighHalf},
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

// The lists lie in the UB.
template <class T>
void TransDataTo5HD(const LocalTensor<uint64_t>& dst, const LocalTensor<uint64_t>& src,
                    const TransDataTo5HDParams& params, VUSIM_CALLER) {
  uint64_t dstAddresses[NCHW_CONV_ADDR_LIST_SIZE];
  uint64_t srcAddresses[NCHW_CONV_ADDR_LIST_SIZE];
  for (int i = 0; i < NCHW_CONV_ADDR_LIST_SIZE; ++i) {
    dstAddresses[i] = dst.GetValue(i, at);
    srcAddresses[i] = src.GetValue(i, at);
  }
  TransDataTo5HD<T>(dstAddresses, srcAddresses, params, at);
}

}  // namespace AscendC
