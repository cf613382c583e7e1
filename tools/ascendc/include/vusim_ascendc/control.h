// Masks, control registers and synchronisation.
#pragma once

#include <cstdint>

#include "vusim_ascendc/abi.h"
#include "vusim_ascendc/constants.h"
#include "vusim_ascendc/language.h"
#include "vusim_ascendc/tensor.h"

namespace vusim::abi {

// The bit of the CTRL register that makes half results IEEE 754 rather than saturating.
inline constexpr int kIeeeControlBit = 48;

}  // namespace vusim::abi

namespace AscendC {

inline void InitSocState(VUSIM_CALLER) { vusim::abi::reset_state(at); }
inline void SetMaskCount(VUSIM_CALLER) { vusim::abi::set_mask_mode(true, at); }
inline void SetMaskNorm(VUSIM_CALLER) { vusim::abi::set_mask_mode(false, at); }
inline void ResetMask(VUSIM_CALLER) { vusim::abi::reset_mask(at); }

template <class T, MaskMode kMode = MaskMode::NORMAL>
void SetVectorMask(uint64_t high, uint64_t low, VUSIM_CALLER) {
  const uint64_t words[] = {low, high};
  vusim::abi::set_mask(words, at);
}
template <class T, MaskMode kMode = MaskMode::NORMAL>
void SetVectorMask(int32_t length, VUSIM_CALLER) {
  if (kMode == MaskMode::COUNTER) return SetVectorMask<T>(0, length, at);
  vusim::abi::set_mask(length, at);
}

template <SaturationMode kMode>
void SetSaturationFlag(bool on, VUSIM_CALLER) {
  vusim::abi::set_saturation(static_cast<int>(kMode), on, at);
}
template <SaturationMode kMode>
bool GetSaturationFlag(VUSIM_CALLER) {
  return vusim::abi::saturation(static_cast<int>(kMode), at);
}

template <int8_t kFirstBit, int8_t kLastBit>
int64_t GetCtrlSpr(VUSIM_CALLER) {
  if (kFirstBit != vusim::abi::kIeeeControlBit || kLastBit != kFirstBit) {
    vusim::abi::unsupported("GetCtrlSpr for bits other than 48", at);
  }
  return GetSaturationFlag<SaturationMode::FLOAT>(at) ? 0 : 1;
}
template <int8_t kFirstBit, int8_t kLastBit>
void SetCtrlSpr(int64_t value, VUSIM_CALLER) {
  if (kFirstBit != vusim::abi::kIeeeControlBit || kLastBit != kFirstBit) {
    vusim::abi::unsupported("SetCtrlSpr for bits other than 48", at);
  }
  SetSaturationFlag<SaturationMode::FLOAT>(value == 0, at);
}

inline void SetDeqScale(half scale, VUSIM_CALLER) {
  vusim::abi::set_deq_scale(vusim::abi::to_bits(scale), at);
}

class AscendCUtils {
 public:
  static int64_t GetRsvdCnt(VUSIM_CALLER) {
    return static_cast<int64_t>(vusim::abi::read_counts(vusim::Opcode::GetRsvdCnt, at));
  }
  template <class T, bool isSetMask = true>
  static void SetMask(uint64_t high, uint64_t low, VUSIM_CALLER) {
    if (isSetMask) SetVectorMask<T>(high, low, at);
  }
  template <class T, bool isSetMask = true>
  static void SetMask(int32_t length, VUSIM_CALLER) {
    if (isSetMask) SetVectorMask<T>(length, at);
  }
  template <class T = void>
  static void SetMaskCount(VUSIM_CALLER) {
    AscendC::SetMaskCount(at);
  }
  template <class T = void>
  static void SetMaskNorm(VUSIM_CALLER) {
    AscendC::SetMaskNorm(at);
  }
  static void ResetMask(VUSIM_CALLER) { AscendC::ResetMask(at); }
  static void SetOverflow(uint64_t ieee, VUSIM_CALLER) {
    SetSaturationFlag<SaturationMode::FLOAT>(ieee != 1, at);
  }
  static constexpr int32_t GetBitSize(int32_t bytes) { return bytes * ONE_BYTE_BIT_SIZE; }
  static constexpr int32_t GetC0Size() { return DEFAULT_C0_SIZE; }
  static constexpr int32_t GetC0Count(int32_t elementBytes) { return GetC0Size() / elementBytes; }
};

template <pipe_t kPipe>
void PipeBarrier(VUSIM_CALLER) {
  vusim::abi::barrier(static_cast<vusim::abi::Unit>(kPipe), at);
}
template <HardEvent kEvent>
void SetFlag(int32_t id, VUSIM_CALLER) {
  if (!vusim::abi::is_skipped(kEvent)) vusim::abi::set_flag(vusim::abi::event_of(kEvent), id, at);
}
template <HardEvent kEvent>
void WaitFlag(int32_t id, VUSIM_CALLER) {
  if (!vusim::abi::is_skipped(kEvent)) vusim::abi::wait_flag(vusim::abi::event_of(kEvent), id, at);
}

template <bool isAIVOnly = true>
void SyncAll(VUSIM_CALLER) {
  isAIVOnly ? vusim::abi::sync_all(at) : vusim::abi::sync_with_cubes(at);
}
template <bool isAIVOnly = true>
void SyncAll(const GlobalTensor<int32_t>& gmWork, const LocalTensor<int32_t>& ubWork,
             int32_t cores = 0, VUSIM_CALLER) {
  vusim::abi::sync_through(gmWork.view(), ubWork.view(), cores, at);
}

template <class T, CacheLine kLines, DcciDst kMemory = DcciDst::CACHELINE_OUT>
void DataCacheCleanAndInvalid(const GlobalTensor<T>& tensor, VUSIM_CALLER) {
  if (kMemory == DcciDst::CACHELINE_UB) return;
  vusim::abi::clean_data_cache(tensor.view(), kLines == CacheLine::ENTIRE_DATA_CACHE, at);
}

// Scalar accesses complete in order here, so these have nothing to do.
template <class T>
void DataCachePreload(const GlobalTensor<uint64_t>& /*tensor*/, T /*offset*/) {}
inline void ICachePreLoad(int64_t /*length*/) {}
template <MemDsbT>
void DataSyncBarrier() {}
inline void Barrier() {}  // it only holds back the compiler

}  // namespace AscendC

#define PRELOAD(length) ::AscendC::ICachePreLoad(length)

// The compiler's own spellings, which older kernels use directly.
inline void pipe_barrier(pipe_t pipe, VUSIM_CALLER) {
  vusim::abi::barrier(static_cast<vusim::abi::Unit>(pipe), at);
}
inline void set_flag(pipe_t from, pipe_t to, int id, VUSIM_CALLER) {
  using vusim::abi::Unit;
  vusim::abi::set_flag({static_cast<Unit>(from), static_cast<Unit>(to)}, id, at);
}
inline void wait_flag(pipe_t from, pipe_t to, int id, VUSIM_CALLER) {
  using vusim::abi::Unit;
  vusim::abi::wait_flag({static_cast<Unit>(from), static_cast<Unit>(to)}, id, at);
}
inline void set_mask_count(VUSIM_CALLER) { AscendC::SetMaskCount(at); }
inline void set_mask_norm(VUSIM_CALLER) { AscendC::SetMaskNorm(at); }
inline void set_vector_mask(uint64_t high, uint64_t low, VUSIM_CALLER) {
  AscendC::SetVectorMask<half>(high, low, at);
}
inline int64_t get_acc_val(VUSIM_CALLER) {
  return static_cast<int64_t>(vusim::abi::read_accumulator(vusim::abi::Type::F32, at));
}

namespace AscendC {

template <pipe_t kFrom, pipe_t kTo>
class TQueSync {
 public:
  void SetFlag(TEventID id, VUSIM_CALLER) { ::set_flag(kFrom, kTo, id, at); }
  void WaitFlag(TEventID id, VUSIM_CALLER) { ::wait_flag(kFrom, kTo, id, at); }
};

}  // namespace AscendC
