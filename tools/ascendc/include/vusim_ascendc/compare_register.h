// The forms of Compare and Select that go through the compare register.
#pragma once

#include <cstdint>

#include "vusim_ascendc/selection.h"

namespace AscendC {

template <class T, bool isSetMask = true>
void Compare(const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE mode,
             vusim::abi::Mask mask, const BinaryRepeatParams& params, VUSIM_CALLER) {
  using namespace vusim::abi;
  const VectorCall call = binary(Opcode::CompareToRegister, src0.view(), src0.view(), src1.view(),
                                 masked(mask, 1, isSetMask), params);
  issue_vector(with_mode(call, mode), at);
}

template <class T>
void GetCmpMask(const LocalTensor<T>& dst, VUSIM_CALLER) {
  using namespace vusim::abi;
  issue_vector(unary(Opcode::GetCmpMask, dst.view(), dst.view(), masked({}, 1, false)), at);
}
template <class T>
void SetCmpMask(const LocalTensor<T>& src, VUSIM_CALLER) {
  using namespace vusim::abi;
  issue_vector(unary(Opcode::SetCmpMask, src.view(), src.view(), masked({}, 1, false)), at);
}

// The register holds the bits, or in tensor mode their address.
template <class T, SELMODE kMode>
void Select(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
            int64_t repeat, const BinaryRepeatParams& params, VUSIM_CALLER) {
  using namespace vusim::abi;
  VectorCall call = binary(Opcode::SelectByRegister, dst.view(), src0.view(), src1.view(),
                           masked({}, repeat, false), params);
  if (kMode == SELMODE::VSEL_CMPMASK_SPR) return issue_vector(call, at);
  call.opcode = Opcode::Select;
  call.by_register = true;
  select(call, view_at(static_cast<uint32_t>(compare_register_word(at))), kMode, at);
}
// The register holds the scalar.
template <class T, class U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src,
            int64_t repeat, const BinaryRepeatParams& params, VUSIM_CALLER) {
  using namespace vusim::abi;
  VectorCall call =
      binary(Opcode::SelectScalar, dst.view(), src.view(), {}, masked({}, repeat, false), params);
  call.by_register = true;
  call.scalar = compare_register_word(at) & (~uint64_t{0} >> (64 - 8 * sizeof(T)));
  select(call, bits.view(), SELMODE::VSEL_TENSOR_SCALAR_MODE, at);
}

}  // namespace AscendC
