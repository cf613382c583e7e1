// Compare, Select and Gather.
#pragma once

#include <cstdint>

#include "vusim_ascendc/elementwise.h"

namespace vusim::abi {

inline void select(VectorCall call, const Local& bits, AscendC::SELMODE mode, Caller at) {
  call.bits = bits;
  issue_vector(with_mode(call, mode), at);
}

}  // namespace vusim::abi

#define VUSIM_COMPARE_SCALAR(Name)                                                                \
  template <class Named = void, class U, bool... kIsSetMask, class T, vusim::abi::ScalarFor<T> S> \
  void Name(const LocalTensor<U>& dst, const LocalTensor<T>& src, const S& scalar, CMPMODE mode,  \
            uint32_t count, VUSIM_CALLER) {                                                       \
    using namespace vusim::abi;                                                                   \
    const Extent extent = counted_despite<kIsSetMask...>(count, at);                              \
    const VectorCall call = unary(Opcode::CompareScalar, dst.view(), src.view(), extent);         \
    issue_vector(with_mode(with_scalar(call, scalar_for<Named, T>(scalar, at)), mode), at);       \
  }                                                                                               \
  template <class Named = void, class U, bool isSetMask = true, class T,                          \
            vusim::abi::ScalarFor<T> S>                                                           \
  void Name(const LocalTensor<U>& dst, const LocalTensor<T>& src, const S& scalar, CMPMODE mode,  \
            VUSIM_MASKED(UnaryRepeatParams), VUSIM_CALLER) {                                      \
    using namespace vusim::abi;                                                                   \
    const Extent extent = masked(mask, repeat, isSetMask);                                        \
    const VectorCall call = unary(Opcode::CompareScalar, dst.view(), src.view(), extent, params); \
    issue_vector(with_mode(with_scalar(call, scalar_for<Named, T>(scalar, at)), mode), at);       \
  }

namespace AscendC {

VUSIM_COMPARE_SCALAR(Compares)
VUSIM_COMPARE_SCALAR(CompareScalar)

template <class T, class U>
void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
             CMPMODE mode, uint32_t count, VUSIM_CALLER) {
  using namespace vusim::abi;
  const VectorCall call =
      binary(Opcode::Compare, dst.view(), src0.view(), src1.view(), counted(count));
  issue_vector(with_mode(call, mode), at);
}
template <class T, class U, bool isSetMask = true>
void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
             CMPMODE mode, VUSIM_MASKED(BinaryRepeatParams), VUSIM_CALLER) {
  using namespace vusim::abi;
  const Extent extent = masked(mask, repeat, isSetMask);
  const VectorCall call =
      binary(Opcode::Compare, dst.view(), src0.view(), src1.view(), extent, params);
  issue_vector(with_mode(call, mode), at);
}

template <class T, class U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src0,
            const LocalTensor<T>& src1, SELMODE mode, uint32_t count, VUSIM_CALLER) {
  using namespace vusim::abi;
  const VectorCall call =
      binary(Opcode::Select, dst.view(), src0.view(), src1.view(), counted(count));
  select(call, bits.view(), mode, at);
}
template <class T, class U, bool isSetMask = true>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src0,
            const LocalTensor<T>& src1, SELMODE mode, VUSIM_MASKED(BinaryRepeatParams),
            VUSIM_CALLER) {
  using namespace vusim::abi;
  const Extent extent = masked(mask, repeat, isSetMask);
  const VectorCall call =
      binary(Opcode::Select, dst.view(), src0.view(), src1.view(), extent, params);
  select(call, bits.view(), mode, at);
}
template <class Named = void, class U, class T, vusim::abi::ScalarFor<T> S>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src,
            const S& scalar, SELMODE mode, uint32_t count, VUSIM_CALLER) {
  using namespace vusim::abi;
  const VectorCall call = unary(Opcode::SelectScalar, dst.view(), src.view(), counted(count));
  select(with_scalar(call, scalar_for<Named, T>(scalar, at)), bits.view(), mode, at);
}
template <class Named = void, class U, bool isSetMask = true, class T, vusim::abi::ScalarFor<T> S>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src,
            const S& scalar, SELMODE mode, VUSIM_MASKED(BinaryRepeatParams), VUSIM_CALLER) {
  using namespace vusim::abi;
  const Extent extent = masked(mask, repeat, isSetMask);
  const VectorCall call = binary(Opcode::SelectScalar, dst.view(), src.view(), {}, extent, params);
  select(with_scalar(call, scalar_for<Named, T>(scalar, at)), bits.view(), mode, at);
}

template <class T>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src,
            const LocalTensor<uint32_t>& offsets, uint32_t base, uint32_t count, VUSIM_CALLER) {
  using namespace vusim::abi;
  const VectorCall call =
      binary(Opcode::Gather, dst.view(), src.view(), offsets.view(), counted(count));
  issue_vector(with_scalar(call, base), at);
}
template <class T>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src,
            const LocalTensor<uint32_t>& offsets, uint32_t base, vusim::abi::Mask mask,
            int64_t repeat, uint16_t dstRepStride, VUSIM_CALLER) {
  using namespace vusim::abi;
  VectorCall call =
      binary(Opcode::Gather, dst.view(), src.view(), offsets.view(), masked(mask, repeat));
  call.dst.repeat = dstRepStride;
  issue_vector(with_scalar(call, base), at);
}

}  // namespace AscendC

#undef VUSIM_COMPARE_SCALAR
