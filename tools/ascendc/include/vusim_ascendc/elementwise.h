// The elementwise vector calls. Each has a count form and a mask/repeat form, whose mask is a
// number of lanes or an array of two words.
#pragma once

#include <cstdint>
#include <type_traits>

#include "vusim_ascendc/abi.h"
#include "vusim_ascendc/params.h"
#include "vusim_ascendc/tensor.h"

namespace vusim::abi {

inline VectorCall binary(Opcode opcode, const Local& dst, const Local& src0, const Local& src1,
                         const Extent& extent, const AscendC::BinaryRepeatParams& strides = {}) {
  return {opcode,
          extent,
          {dst, strides.dstBlkStride, strides.dstRepStride},
          {src0, strides.src0BlkStride, strides.src0RepStride},
          {src1, strides.src1BlkStride, strides.src1RepStride}};
}

inline VectorCall unary(Opcode opcode, const Local& dst, const Local& src, const Extent& extent,
                        const AscendC::UnaryRepeatParams& strides = {}) {
  return {opcode,
          extent,
          {dst, strides.dstBlkStride, strides.dstRepStride},
          {src, strides.srcBlkStride, strides.srcRepStride}};
}

template <class T>
VectorCall with_scalar(VectorCall call, const T& scalar) {
  call.scalar = to_bits(scalar);
  return call;
}

template <class Mode>
VectorCall with_mode(VectorCall call, Mode mode) {
  call.mode = static_cast<int>(mode);
  return call;
}

}  // namespace vusim::abi

// The arguments that end every mask/repeat form.
#define VUSIM_MASKED(Params) ::vusim::abi::Mask mask, int64_t repeat, const Params &params

// What a pointer to the call binds to, which has no room for the caller's line. Only taking the
// address deduces `Void`, so no direct call comes here.
#define VUSIM_BY_POINTER(Name)                                         \
  template <class T, bool isSetMask = true, class Void, class... Rest> \
  Void Name(const LocalTensor<T>& dst, Rest... rest) {                 \
    Name<T, isSetMask>(dst, rest..., ::vusim::abi::Caller::here());    \
  }

#define VUSIM_BINARY(Name)                                                                        \
  template <class T, bool isSetMask = true>                                                       \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,    \
            int32_t count, VUSIM_CALLER) {                                                        \
    using namespace vusim::abi;                                                                   \
    vector(binary(Opcode::Name, dst.view(), src0.view(), src1.view(), counted(count, isSetMask)), \
           at);                                                                                   \
  }                                                                                               \
  template <class T, bool isSetMask = true>                                                       \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,    \
            VUSIM_MASKED(BinaryRepeatParams), VUSIM_CALLER) {                                     \
    using namespace vusim::abi;                                                                   \
    const Extent extent = masked(mask, repeat, isSetMask);                                        \
    vector(binary(Opcode::Name, dst.view(), src0.view(), src1.view(), extent, params), at);       \
  }                                                                                               \
  VUSIM_BY_POINTER(Name)

// Only a bool is `isSetMask`: the maths library's Exp has a number in its place.
#define VUSIM_UNARY(Name)                                                                          \
  template <class T, auto isSetMask = true>                                                        \
  std::enable_if_t<std::is_same_v<decltype(isSetMask), bool>> Name(                                \
      const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t count, VUSIM_CALLER) {         \
    using namespace vusim::abi;                                                                    \
    vector(unary(Opcode::Name, dst.view(), src.view(), counted(count, isSetMask)), at);            \
  }                                                                                                \
  template <class T, bool isSetMask = true>                                                        \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, VUSIM_MASKED(UnaryRepeatParams), \
            VUSIM_CALLER) {                                                                        \
    using namespace vusim::abi;                                                                    \
    vector(unary(Opcode::Name, dst.view(), src.view(), masked(mask, repeat, isSetMask), params),   \
           at);                                                                                    \
  }                                                                                                \
  VUSIM_BY_POINTER(Name)

#define VUSIM_WITH_SCALAR(Name, ScalarType)                                                       \
  template <class T, bool isSetMask = true>                                                       \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, ScalarType scalar,              \
            int32_t count, VUSIM_CALLER) {                                                        \
    using namespace vusim::abi;                                                                   \
    const Extent extent = counted(count, isSetMask);                                              \
    vector(with_scalar(unary(Opcode::Name, dst.view(), src.view(), extent), scalar), at);         \
  }                                                                                               \
  template <class T, bool isSetMask = true>                                                       \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, ScalarType scalar,              \
            VUSIM_MASKED(UnaryRepeatParams), VUSIM_CALLER) {                                      \
    using namespace vusim::abi;                                                                   \
    const Extent extent = masked(mask, repeat, isSetMask);                                        \
    vector(with_scalar(unary(Opcode::Name, dst.view(), src.view(), extent, params), scalar), at); \
  }                                                                                               \
  VUSIM_BY_POINTER(Name)

namespace AscendC {

VUSIM_BINARY(Add)
VUSIM_BINARY(Sub)
VUSIM_BINARY(AddRelu)
VUSIM_BINARY(SubRelu)
VUSIM_BINARY(Mul)
VUSIM_BINARY(Div)
VUSIM_BINARY(Max)
VUSIM_BINARY(Min)
VUSIM_BINARY(And)
VUSIM_BINARY(Or)
VUSIM_BINARY(FusedMulAdd)

VUSIM_UNARY(Abs)
VUSIM_UNARY(Exp)
VUSIM_UNARY(Ln)
VUSIM_UNARY(Sqrt)
VUSIM_UNARY(Rsqrt)
VUSIM_UNARY(Reciprocal)
VUSIM_UNARY(Relu)
VUSIM_UNARY(Not)

VUSIM_WITH_SCALAR(Adds, vusim::abi::Scalar<T>)
VUSIM_WITH_SCALAR(Muls, vusim::abi::Scalar<T>)
VUSIM_WITH_SCALAR(Maxs, vusim::abi::Scalar<T>)
VUSIM_WITH_SCALAR(Mins, vusim::abi::Scalar<T>)
VUSIM_WITH_SCALAR(LeakyRelu, vusim::abi::Scalar<T>)
VUSIM_WITH_SCALAR(ShiftLeft, int32_t)
VUSIM_WITH_SCALAR(ShiftRight, int32_t)

template <class T, bool isSetMask = true>
void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t bits,
                VUSIM_MASKED(UnaryRepeatParams), bool roundEn, VUSIM_CALLER) {
  using namespace vusim::abi;
  const VectorCall call =
      unary(Opcode::ShiftRight, dst.view(), src.view(), masked(mask, repeat, isSetMask), params);
  vector(with_mode(with_scalar(call, bits), roundEn), at);
}

template <class T, class U, bool isSetMask = true>
void MulAddDst(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1,
               int32_t count, VUSIM_CALLER) {
  using namespace vusim::abi;
  vector(binary(Opcode::MulAddDst, dst.view(), src0.view(), src1.view(), counted(count, isSetMask)),
         at);
}
template <class T, class U, bool isSetMask = true>
void MulAddDst(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1,
               VUSIM_MASKED(BinaryRepeatParams), VUSIM_CALLER) {
  using namespace vusim::abi;
  const Extent extent = masked(mask, repeat, isSetMask);
  vector(binary(Opcode::MulAddDst, dst.view(), src0.view(), src1.view(), extent, params), at);
}

template <class T, class U, bool isSetMask = true>
void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, vusim::abi::Scalar<U> scalar,
          int32_t count, VUSIM_CALLER) {
  using namespace vusim::abi;
  vector(
      with_scalar(unary(Opcode::Axpy, dst.view(), src.view(), counted(count, isSetMask)), scalar),
      at);
}
template <class T, class U, bool isSetMask = true>
void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, vusim::abi::Scalar<U> scalar,
          VUSIM_MASKED(UnaryRepeatParams), VUSIM_CALLER) {
  using namespace vusim::abi;
  const Extent extent = masked(mask, repeat, isSetMask);
  vector(with_scalar(unary(Opcode::Axpy, dst.view(), src.view(), extent, params), scalar), at);
}

template <class T, class U, bool isSetMask = true>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode mode, uint32_t count,
          VUSIM_CALLER) {
  using namespace vusim::abi;
  vector(with_mode(unary(Opcode::Cast, dst.view(), src.view(), counted(count, isSetMask)), mode),
         at);
}
template <class T, class U, bool isSetMask = true>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode mode,
          VUSIM_MASKED(UnaryRepeatParams), VUSIM_CALLER) {
  using namespace vusim::abi;
  const Extent extent = masked(mask, repeat, isSetMask);
  vector(with_mode(unary(Opcode::Cast, dst.view(), src.view(), extent, params), mode), at);
}

template <class T, bool isSetMask = true>
void Duplicate(const LocalTensor<T>& dst, vusim::abi::Scalar<T> scalar, int32_t count,
               VUSIM_CALLER) {
  using namespace vusim::abi;
  vector(with_scalar({Opcode::Duplicate, counted(count, isSetMask), {dst.view()}}, scalar), at);
}
template <class T, bool isSetMask = true>
void Duplicate(const LocalTensor<T>& dst, vusim::abi::Scalar<T> scalar, vusim::abi::Mask mask,
               int64_t repeat, uint16_t dstBlkStride, uint8_t dstRepStride, VUSIM_CALLER) {
  using namespace vusim::abi;
  const Strided target{dst.view(), dstBlkStride, dstRepStride};
  vector(with_scalar({Opcode::Duplicate, masked(mask, repeat, isSetMask), target}, scalar), at);
}

template <class T, bool isSetMask = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, VUSIM_MASKED(CopyRepeatParams),
          VUSIM_CALLER) {
  vusim::abi::vector({vusim::Opcode::Copy,
                      vusim::abi::masked(mask, repeat, isSetMask),
                      {dst.view(), params.dstStride, params.dstRepeatSize},
                      {src.view(), params.srcStride, params.srcRepeatSize}},
                     at);
}

template <class T>
void Brcb(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t repeat,
          const BrcbRepeatParams& params, VUSIM_CALLER) {
  vusim::abi::vector({vusim::Opcode::Brcb,
                      vusim::abi::masked({}, repeat, false),
                      {dst.view(), params.dstBlkStride, params.dstRepStride},
                      {src.view()}},
                     at);
}

template <class T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, VUSIM_CALLER) {
  using namespace vusim::abi;
  vector(unary(Opcode::Transpose, dst.view(), src.view(), masked({}, 1, false)), at);
}

}  // namespace AscendC

#undef VUSIM_BINARY
#undef VUSIM_UNARY
#undef VUSIM_WITH_SCALAR
