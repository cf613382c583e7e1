// DataCopy and DataCopyPad, and the registers that change what they do.
#pragma once

#include <cstdint>

#include "vusim_ascendc/abi.h"
#include "vusim_ascendc/params.h"
#include "vusim_ascendc/tensor.h"

namespace vusim::abi {

inline Transfer route(const Local& dst, const Global& src) {
  return {Transfer::Route::In, dst, src, {}};
}
inline Transfer route(const Global& dst, const Local& src) {
  return {Transfer::Route::Out, src, dst, {}};
}
inline Transfer route(const Local& dst, const Local& src) {
  return {Transfer::Route::Within, dst, {}, src};
}

template <class T>
AscendC::LocalTensor<T> tensor_at(T* address) {
  return AscendC::LocalTensor<T>(view_at(reinterpret_cast<std::intptr_t>(address)));
}

inline Transfer with_bytes(Transfer copy, std::int64_t bytes) {
  copy.length = bytes;
  return copy;
}

template <class Params>
Transfer with_bursts(Transfer copy, Transfer::Form form, const Params& params) {
  copy.form = form;
  copy.length = params.blockLen;
  copy.bursts = params.blockCount;
  copy.src_gap = params.srcStride;
  copy.dst_gap = params.dstStride;
  return copy;
}

template <class Value>
Transfer with_pads(Transfer copy, const AscendC::DataCopyPadExtParams<Value>& pads) {
  copy.pad = pads.isPad;
  copy.left = pads.leftPadding;
  copy.right = pads.rightPadding;
  copy.pad_value = to_bits(pads.paddingValue);
  return copy;
}

}  // namespace vusim::abi

#define VUSIM_DATA_COPY(Dst, Src)                                                             \
  template <class T>                                                                          \
  void DataCopy(const Dst<T>& dst, const Src<T>& src, uint32_t count, VUSIM_CALLER) {         \
    using namespace vusim::abi;                                                               \
    transfer(with_bytes(route(dst.view(), src.view()), bytes_in<T>(count)), at);              \
  }                                                                                           \
  template <class T>                                                                          \
  void DataCopy(const Dst<T>& dst, const Src<T>& src, const DataCopyParams& params,           \
                VUSIM_CALLER) {                                                               \
    using namespace vusim::abi;                                                               \
    transfer(with_bursts(route(dst.view(), src.view()), Transfer::Form::Blocks, params), at); \
  }

#define VUSIM_DATA_COPY_PAD(Params, Pads)                                                       \
  template <class T>                                                                            \
  void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Params& params, \
                   const Pads& pads, VUSIM_CALLER) {                                            \
    using namespace vusim::abi;                                                                 \
    const Transfer copy = with_pads(route(dst.view(), src.view()), pads);                       \
    transfer(with_bursts(copy, Transfer::Form::Padded, params), at);                            \
  }                                                                                             \
  template <class T>                                                                            \
  void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const Params& params, \
                   VUSIM_CALLER) {                                                              \
    using namespace vusim::abi;                                                                 \
    transfer(with_bursts(route(dst.view(), src.view()), Transfer::Form::Padded, params), at);   \
  }

#define VUSIM_SET_ATOMIC(Name, kMode)                      \
  template <class T>                                       \
  void Name(VUSIM_CALLER) {                                \
    SetAtomicType<T>(at);                                  \
    vusim::abi::set_atomic(vusim::abi::Atomic::kMode, at); \
  }

namespace AscendC {

VUSIM_DATA_COPY(LocalTensor, GlobalTensor)
VUSIM_DATA_COPY(GlobalTensor, LocalTensor)
VUSIM_DATA_COPY(LocalTensor, LocalTensor)
VUSIM_DATA_COPY_PAD(DataCopyParams, DataCopyPadParams)
VUSIM_DATA_COPY_PAD(DataCopyExtParams, DataCopyPadExtParams<T>)

// The library's inner calls, which operators use too. Their pointers come from GetPhyAddr.
template <class T>
void DataCopyUB2GMImpl(T* dst, T* src, const DataCopyParams& params, VUSIM_CALLER) {
  DataCopy(GlobalTensor<T>({dst}, 0), vusim::abi::tensor_at(src), params, at);
}
template <class T, class Params, class Pads>
void DataCopyPadGm2UBImpl(T* dst, T* src, const Params& params, const Pads& pads, VUSIM_CALLER) {
  DataCopyPad(vusim::abi::tensor_at(dst), GlobalTensor<T>({src}, 0), params, pads, at);
}

template <class T, TPosition = TPosition::MAX>
void SetPadValue(T value, VUSIM_CALLER) {
  vusim::abi::set_pad_value(vusim::abi::to_bits(value), at);
}

template <class T>
void SetAtomicType(VUSIM_CALLER) {
  vusim::abi::set_atomic_type(vusim::abi::type_of<T>(), at);
}

VUSIM_SET_ATOMIC(SetAtomicAdd, Add)
VUSIM_SET_ATOMIC(SetAtomicMax, Max)
VUSIM_SET_ATOMIC(SetAtomicMin, Min)

inline void DisableDmaAtomic(VUSIM_CALLER) { vusim::abi::set_atomic(vusim::abi::Atomic::None, at); }
inline void SetAtomicNone(VUSIM_CALLER) { DisableDmaAtomic(at); }

}  // namespace AscendC

#undef VUSIM_DATA_COPY
#undef VUSIM_DATA_COPY_PAD
#undef VUSIM_SET_ATOMIC
