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
#define VUSIM_BY_POINTER(Name)                                        \
  template <class T, auto... kOptions, class Void, class... Rest>     \
  Void Name(const LocalTensor<T>& dst, Rest... rest) {                \
    Name<T, kOptions...>(dst, rest..., ::vusim::abi::Caller::here()); \
  }

#define VUSIM_BINARY(Name)                                                                        \
  template <class T, bool... kIsSetMask>                                                          \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,    \
            int32_t count, VUSIM_CALLER) {                                                        \
    using namespace vusim::abi;                                                                   \
    const Extent extent = counted_despite<kIsSetMask...>(count, at);                              \
    issue_vector(binary(Opcode::Name, dst.view(), src0.view(), src1.view(), extent), at);         \
  }                                                                                               \
  template <class T, bool isSetMask = true>                                                       \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,    \
            VUSIM_MASKED(BinaryRepeatParams), VUSIM_CALLER) {                                     \
    using namespace vusim::abi;                                                                   \
    const Extent extent = masked(mask, repeat, isSetMask);                                        \
    issue_vector(binary(Opcode::Name, dst.view(), src0.view(), src1.view(), extent, params), at); \
  }                                                                                               \
  VUSIM_BY_POINTER(Name)

// With a second template argument, the count form of Exp is the maths library's.
#define VUSIM_UNARY(Name)                                                                          \
  template <class T, bool... kIsSetMask>                                                           \
  std::enable_if_t<sizeof...(kIsSetMask) == 0 || vusim::Opcode::Name != vusim::Opcode::Exp> Name(  \
      const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t count, VUSIM_CALLER) {         \
    using namespace vusim::abi;                                                                    \
    const Extent extent = counted_despite<kIsSetMask...>(count, at);                               \
    issue_vector(unary(Opcode::Name, dst.view(), src.view(), extent), at);                         \
  }                                                                                                \
  template <class T, bool isSetMask = true>                                                        \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, VUSIM_MASKED(UnaryRepeatParams), \
            VUSIM_CALLER) {                                                                        \
    using namespace vusim::abi;                                                                    \
    const Extent extent = masked(mask, repeat, isSetMask);                                         \
    issue_vector(unary(Opcode::Name, dst.view(), src.view(), extent, params), at);                 \
  }                                                                                                \
  VUSIM_BY_POINTER(Name)

// The instruction's own scalar is a `Field`.
#define VUSIM_WITH_SCALAR(Name, Field)                                                            \
  template <class Named = void, bool isSetMask = true, class T, vusim::abi::ScalarFor<T> S>       \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const S& scalar, int32_t count, \
            VUSIM_CALLER) {                                                                       \
    using namespace vusim::abi;                                                                   \
    const VectorCall call =                                                                       \
        unary(Opcode::Name, dst.view(), src.view(), counted(count, isSetMask));                   \
    issue_vector(with_scalar<Field>(call, scalar_for<Named, T>(scalar, at)), at);                 \
  }                                                                                               \
  template <class Named = void, bool isSetMask = true, class T, vusim::abi::ScalarFor<T> S>       \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const S& scalar,                \
            VUSIM_MASKED(UnaryRepeatParams), VUSIM_CALLER) {                                      \
    using namespace vusim::abi;                                                                   \
    const Extent extent = masked(mask, repeat, isSetMask);                                        \
    const VectorCall call = unary(Opcode::Name, dst.view(), src.view(), extent, params);          \
    issue_vector(with_scalar<Field>(call, scalar_for<Named, T>(scalar, at)), at);                 \
  }                                                                                               \
  template <class T, class U, bool isSetMask = true>                                              \
  std::enable_if_t<std::is_same_v<T, U>> Name(                                                    \
      const LocalTensor<T>& dst, const LocalTensor<T>& src, vusim::abi::Scalar<U> scalar,         \
      int32_t count, VUSIM_CALLER) {                                                              \
    Name<T, isSetMask>(dst, src, scalar, count, at);                                              \
  }                                                                                               \
  template <class T, class U, bool isSetMask = true>                                              \
  std::enable_if_t<std::is_same_v<T, U>> Name(                                                    \
      const LocalTensor<T>& dst, const LocalTensor<T>& src, vusim::abi::Scalar<U> scalar,         \
      VUSIM_MASKED(UnaryRepeatParams), VUSIM_CALLER) {                                            \
    Name<T, isSetMask>(dst, src, scalar, mask, repeat, params, at);                               \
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

VUSIM_WITH_SCALAR(Adds, T)
VUSIM_WITH_SCALAR(Muls, T)
VUSIM_WITH_SCALAR(Maxs, T)
VUSIM_WITH_SCALAR(Mins, T)
VUSIM_WITH_SCALAR(LeakyRelu, T)
VUSIM_WITH_SCALAR(ShiftLeft, int32_t)
VUSIM_WITH_SCALAR(ShiftRight, int32_t)

template <class Named = void, bool isSetMask = true, class T, vusim::abi::ScalarFor<T> S>
void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src, const S& bits,
                VUSIM_MASKED(UnaryRepeatParams), bool roundEn, VUSIM_CALLER) {
  using namespace vusim::abi;
  const VectorCall call =
      unary(Opcode::ShiftRight, dst.view(), src.view(), masked(mask, repeat, isSetMask), params);
  issue_vector(with_mode(with_scalar<int32_t>(call, scalar_for<Named, T>(bits, at)), roundEn), at);
}

template <class T, class U, bool... kIsSetMask>
void MulAddDst(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1,
               int32_t count, VUSIM_CALLER) {
  using namespace vusim::abi;
  const Extent extent = counted_despite<kIsSetMask...>(count, at);
  issue_vector(binary(Opcode::MulAddDst, dst.view(), src0.view(), src1.view(), extent), at);
}
template <class T, class U, bool isSetMask = true>
void MulAddDst(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1,
               VUSIM_MASKED(BinaryRepeatParams), VUSIM_CALLER) {
  using namespace vusim::abi;
  const Extent extent = masked(mask, repeat, isSetMask);
  issue_vector(binary(Opcode::MulAddDst, dst.view(), src0.view(), src1.view(), extent, params), at);
}

template <class T, class Named = void, bool... kIsSetMask, class U, vusim::abi::ScalarFor<U> S>
void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const S& scalar, int32_t count,
          VUSIM_CALLER) {
  using namespace vusim::abi;
  const Extent extent = counted_despite<kIsSetMask...>(count, at);
  const VectorCall call = unary(Opcode::Axpy, dst.view(), src.view(), extent);
  issue_vector(with_scalar(call, scalar_for<Named, U>(scalar, at)), at);
}
template <class T, class Named = void, bool isSetMask = true, class U, vusim::abi::ScalarFor<U> S>
void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const S& scalar,
          VUSIM_MASKED(UnaryRepeatParams), VUSIM_CALLER) {
  using namespace vusim::abi;
  const Extent extent = masked(mask, repeat, isSetMask);
  const VectorCall call = unary(Opcode::Axpy, dst.view(), src.view(), extent, params);
  issue_vector(with_scalar(call, scalar_for<Named, U>(scalar, at)), at);
}

template <class T, class U, bool... kIsSetMask>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode mode, uint32_t count,
          VUSIM_CALLER) {
  using namespace vusim::abi;
  const Extent extent = counted_despite<kIsSetMask...>(count, at);
  issue_vector(with_mode(unary(Opcode::Cast, dst.view(), src.view(), extent), mode), at);
}
template <class T, class U, bool isSetMask = true>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode mode,
          VUSIM_MASKED(UnaryRepeatParams), VUSIM_CALLER) {
  using namespace vusim::abi;
  const Extent extent = masked(mask, repeat, isSetMask);
  issue_vector(with_mode(unary(Opcode::Cast, dst.view(), src.view(), extent, params), mode), at);
}

template <class Named = void, bool... kIsSetMask, class T, vusim::abi::ScalarFor<T> S>
void Duplicate(const LocalTensor<T>& dst, const S& scalar, int32_t count, VUSIM_CALLER) {
  using namespace vusim::abi;
  const VectorCall call{Opcode::Duplicate, counted_despite<kIsSetMask...>(count, at), {dst.view()}};
  issue_vector(with_scalar(call, scalar_for<Named, T>(scalar, at)), at);
}
template <class Named = void, bool isSetMask = true, class T, vusim::abi::ScalarFor<T> S>
void Duplicate(const LocalTensor<T>& dst, const S& scalar, vusim::abi::Mask mask, int64_t repeat,
               uint16_t dstBlkStride, uint8_t dstRepStride, VUSIM_CALLER) {
  using namespace vusim::abi;
  const Strided target{dst.view(), dstBlkStride, dstRepStride};
  const VectorCall call{Opcode::Duplicate, masked(mask, repeat, isSetMask), target};
  issue_vector(with_scalar(call, scalar_for<Named, T>(scalar, at)), at);
}

template <class T, bool isSetMask = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, VUSIM_MASKED(CopyRepeatParams),
          VUSIM_CALLER) {
  vusim::abi::issue_vector({vusim::Opcode::Copy,
                            vusim::abi::masked(mask, repeat, isSetMask),
                            {dst.view(), params.dstStride, params.dstRepeatSize},
                            {src.view(), params.srcStride, params.srcRepeatSize}},
                           at);
}

template <class T>
void Brcb(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t repeat,
          const BrcbRepeatParams& params, VUSIM_CALLER) {
  vusim::abi::issue_vector({vusim::Opcode::Brcb,
                            vusim::abi::masked({}, repeat, false),
                            {dst.view(), params.dstBlkStride, params.dstRepStride},
                            {src.view()}},
                           at);
}

template <class T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, VUSIM_CALLER) {
  using namespace vusim::abi;
  issue_vector(unary(Opcode::Transpose, dst.view(), src.view(), masked({}, 1, false)), at);
}

}  // namespace AscendC

#undef VUSIM_BINARY
#undef VUSIM_UNARY
#undef VUSIM_WITH_SCALAR
