// The host's side of vusim's own library: the scratch and the tiling of each call. It brings none
// of a kernel's names, which an operator's host code may have for itself. Whoever includes it has
// declared ge::DataType and the platform.
#pragma once

#include <algorithm>
#include <cstdint>

#include "vusim_ascendc/library_shape.h"
#include "vusim_ascendc/library_tiling.h"
#include "vusim_ascendc/scratch_sizes.h"

namespace vusim::abi::scratch {

inline void give(Range range, uint32_t& most, uint32_t& least) {
  most = range.most;
  least = range.least;
}

inline std::int64_t length_of(const ge::Shape& shape) {
  return shape.GetDim(shape.GetDimNum() - 1);
}
inline std::int64_t rows_of(const ge::Shape& shape) {
  return shape.GetShapeSize() / std::max<std::int64_t>(length_of(shape), 1);
}
inline std::int64_t pitch_of(const ge::Shape& shape, std::int64_t size) {
  return round_up(length_of(shape) * size) / size;
}

}  // namespace vusim::abi::scratch

#define VUSIM_MATHS_SIZE(Getter, kFunction)                                                    \
  inline void Getter(const ge::Shape& shape, uint32_t typeSize, bool isReuseSource,            \
                     uint32_t& most, uint32_t& least) {                                        \
    using namespace vusim::abi;                                                                \
    scratch::give(                                                                             \
        scratch::of_maths(Function::kFunction, shape.GetShapeSize(), typeSize, isReuseSource), \
        most, least);                                                                          \
  }

// The factor is how many arrays of the source's size the scratch holds.
#define VUSIM_MATHS_SIZE_AND_FACTOR(Name)                                                    \
  VUSIM_MATHS_SIZE(Get##Name##MaxMinTmpSize, Name)                                           \
  inline void Get##Name##TmpBufferFactorSize(uint32_t typeSize, uint32_t& arrays,            \
                                             uint32_t& extra) {                              \
    using namespace vusim::abi;                                                              \
    arrays = scratch::of_maths(Function::Name, 1, typeSize, false).least / scratch::kRepeat; \
    extra = 0;                                                                               \
  }

#define VUSIM_REDUCTION_SIZE(kKind)                                                             \
  inline void GetReduce##kKind##MaxMinTmpSize(                                                  \
      const ge::Shape& shape, ge::DataType type, ReducePattern pattern, bool /*isSrcInnerPad*/, \
      bool isReuseSource, uint32_t& most, uint32_t& least) {                                    \
    using namespace vusim::abi;                                                                 \
    const MatrixCall matrix{{},                                                                 \
                            {},                                                                 \
                            {},                                                                 \
                            shape.GetDim(0),                                                    \
                            shape.GetDim(1),                                                    \
                            pattern == ReducePattern::AR,                                       \
                            isReuseSource};                                                     \
    most = least =                                                                              \
        scratch::of_reduction(Reduction::kKind, matrix, type == ge::DT_FLOAT16 ? 2 : 4);        \
  }

namespace AscendC {

using TensorShape = ge::Shape;

VUSIM_MATHS_SIZE_AND_FACTOR(Tanh)
VUSIM_MATHS_SIZE_AND_FACTOR(Erf)
VUSIM_MATHS_SIZE_AND_FACTOR(Sin)
VUSIM_MATHS_SIZE_AND_FACTOR(Cos)
VUSIM_MATHS_SIZE_AND_FACTOR(Tan)
VUSIM_MATHS_SIZE_AND_FACTOR(Asin)
VUSIM_MATHS_SIZE_AND_FACTOR(Acos)
VUSIM_MATHS_SIZE_AND_FACTOR(Atan)
VUSIM_MATHS_SIZE_AND_FACTOR(Sinh)
VUSIM_MATHS_SIZE_AND_FACTOR(Cosh)
VUSIM_MATHS_SIZE_AND_FACTOR(Asinh)
VUSIM_MATHS_SIZE_AND_FACTOR(Acosh)
VUSIM_MATHS_SIZE_AND_FACTOR(Atanh)
VUSIM_MATHS_SIZE_AND_FACTOR(Sign)
VUSIM_MATHS_SIZE_AND_FACTOR(Log)
VUSIM_MATHS_SIZE(GetLog2MaxMinTmpSize, Log2)
VUSIM_MATHS_SIZE_AND_FACTOR(Log10)
VUSIM_MATHS_SIZE_AND_FACTOR(Floor)
VUSIM_MATHS_SIZE_AND_FACTOR(Ceil)
VUSIM_MATHS_SIZE_AND_FACTOR(Trunc)
VUSIM_MATHS_SIZE_AND_FACTOR(Frac)
VUSIM_MATHS_SIZE_AND_FACTOR(Xor)
VUSIM_MATHS_SIZE_AND_FACTOR(Axpy)
VUSIM_MATHS_SIZE_AND_FACTOR(GeGLU)
VUSIM_MATHS_SIZE(GetSigmoidMaxMinTmpSize, Sigmoid)
VUSIM_MATHS_SIZE(GetClampMaxMinTmpSize, ClampMin)
VUSIM_MATHS_SIZE(GetSiluTmpSize, Silu)
VUSIM_MATHS_SIZE(GetSwishTmpSize, Swish)
VUSIM_REDUCTION_SIZE(Sum)
VUSIM_REDUCTION_SIZE(Max)
VUSIM_REDUCTION_SIZE(Min)
VUSIM_REDUCTION_SIZE(Mean)

inline void GetSumMaxMinTmpSize(uint32_t n, uint32_t typeSize, bool /*isReuseSource*/,
                                uint32_t& most, uint32_t& least) {
  most = least = vusim::abi::scratch::of_sum(n, typeSize);
}
// The vendor's gives a byte for each repeat, where its Mean writes an element.
inline void GetMeanMaxMinTmpSize(uint32_t n, uint32_t typeSize, uint32_t /*accumulatorSize*/,
                                 bool isReuseSource, uint32_t& most, uint32_t& least) {
  GetSumMaxMinTmpSize(n, typeSize, isReuseSource, most, least);
}

inline void GetBroadCastMaxMinTmpSize(const platform_ascendc::PlatformAscendC& /*platform*/,
                                      const ge::Shape& srcShape, const ge::Shape& dstShape,
                                      uint32_t typeSize, bool /*isReuseSource*/, uint32_t& most,
                                      uint32_t& least) {
  using namespace vusim::abi::scratch;
  const uint32_t to[] = {uint32_t(rows_of(dstShape)), uint32_t(length_of(dstShape))};
  const uint32_t from[] = {uint32_t(rows_of(srcShape)), uint32_t(length_of(srcShape))};
  give(of_broadcast(vusim::abi::broadcast_call({}, {}, {}, 2, from[1] == 1, to, from), typeSize),
       most, least);
}

// A shape of one element stands for a scalar.
inline void GetPowerMaxMinTmpSize(const ge::Shape& base, const ge::Shape& exponent,
                                  bool /*isInteger*/, uint32_t typeSize, bool isReuseSource,
                                  uint32_t& most, uint32_t& least) {
  using namespace vusim::abi;
  const auto [fewer, more] = std::minmax({base.GetShapeSize(), exponent.GetShapeSize()});
  const Function function = fewer == 1 ? Function::PowerByScalar : Function::Power;
  scratch::give(scratch::of_maths(function, more, typeSize, isReuseSource), most, least);
}
inline bool GetExpMaxMinTmpSize(const ge::Shape& shape, uint32_t typeSize, bool isReuseSource,
                                uint32_t& most, uint32_t& least) {
  using namespace vusim::abi;
  scratch::give(scratch::of_maths(Function::Exp, shape.GetShapeSize(), typeSize, isReuseSource),
                most, least);
  return true;
}
inline void GetRoundMaxMinTmpSize(const platform_ascendc::PlatformAscendC& /*platform*/,
                                  const ge::Shape& shape, uint32_t typeSize, bool isReuseSource,
                                  uint32_t& most, uint32_t& least) {
  using namespace vusim::abi;
  scratch::give(scratch::of_maths(Function::Round, shape.GetShapeSize(), typeSize, isReuseSource),
                most, least);
}
inline void GetSwiGLUMaxMinTmpSize(const ge::Shape& shape, uint32_t typeSize, uint32_t& most,
                                   uint32_t& least, bool isReuseSource) {
  using namespace vusim::abi;
  scratch::give(scratch::of_maths(Function::SwiGLU, shape.GetShapeSize(), typeSize, isReuseSource),
                most, least);
}
inline uint32_t GetGeluMaxTmpSize(const ge::Shape& shape, uint32_t typeSize) {
  using namespace vusim::abi;
  return scratch::of_maths(Function::Gelu, shape.GetShapeSize(), typeSize, false).most;
}
inline uint32_t GetGeluMinTmpSize(const ge::Shape& shape, uint32_t typeSize) {
  using namespace vusim::abi;
  return scratch::of_maths(Function::Gelu, shape.GetShapeSize(), typeSize, false).least;
}
inline void GetGeluMaxMinTmpSize(const ge::Shape& shape, uint32_t typeSize, uint32_t& most,
                                 uint32_t& least) {
  most = GetGeluMaxTmpSize(shape, typeSize);
  least = GetGeluMinTmpSize(shape, typeSize);
}

inline uint32_t GetSoftMaxMinTmpSize(const ge::Shape& shape, uint32_t typeSize,
                                     bool /*isReuseSource*/) {
  using namespace vusim::abi::scratch;
  return of_softmax(rows_of(shape), length_of(shape), typeSize).least;
}
inline uint32_t GetSoftMaxMaxTmpSize(const ge::Shape& shape, uint32_t typeSize,
                                     bool /*isReuseSource*/) {
  using namespace vusim::abi::scratch;
  return of_softmax(rows_of(shape), length_of(shape), typeSize).most;
}

// SoftMax works from its SoftMaxShapeInfo, so only the source's shape is filled in.
inline void SoftMaxTilingFunc(const ge::Shape& shape, uint32_t /*typeSize*/, uint32_t /*workBytes*/,
                              SoftMaxTiling& tiling) {
  tiling.srcSize = shape.GetShapeSize();
  tiling.srcK = shape.GetDim(shape.GetDimNum() - 1);
  tiling.srcM = vusim::abi::scratch::rows_of(shape);
}

inline bool GetRmsNormMaxMinTmpSize(const ge::Shape& shape, uint32_t typeSize, uint32_t& most,
                                    uint32_t& least, bool /*isBasicBlock*/ = false) {
  using namespace vusim::abi::scratch;
  give(of_rms_norm(rows_of(shape), length_of(shape), typeSize), most, least);
  return true;
}

inline void GetNormalizeMaxMinTmpSize(const ge::Shape& shape, uint32_t weightSize,
                                      uint32_t typeSize, bool /*isReuseSource*/,
                                      bool /*isComputeRstd*/, bool /*isOnlyOutput*/, uint32_t& most,
                                      uint32_t& least) {
  using namespace vusim::abi::scratch;
  give(of_normalize(rows_of(shape), pitch_of(shape, typeSize), weightSize), most, least);
}
inline void GetLayerNormMaxMinTmpSize(const ge::Shape& shape, uint32_t typeSize,
                                      bool /*isReuseSource*/, bool /*isComputeRstd*/,
                                      bool /*isOnlyOutput*/, uint32_t& most, uint32_t& least) {
  using namespace vusim::abi::scratch;
  give(of_layer_norm(rows_of(shape), pitch_of(shape, typeSize), typeSize), most, least);
}

// LayerNorm works from its LayerNormPara, so only the shape is filled in.
inline void GetLayerNormNDTilingInfo(const ge::Shape& shape, uint32_t /*workBytes*/,
                                     uint32_t /*typeSize*/, bool /*isReuseSource*/,
                                     bool /*isComputeRstd*/, LayerNormSeparateTiling& tiling) {
  tiling.aLength = shape.GetDim(0);
  tiling.rLength = shape.GetDim(1);
}

// Fills in the shape, which is all that RmsNorm reads, and tells whether the scratch is enough.
inline bool GetRmsNormTilingInfo(const ge::Shape& shape, const ge::Shape& originalShape,
                                 uint32_t workBytes, uint32_t typeSize, RmsNormTiling& tiling,
                                 bool /*isBasicBlock*/ = false) {
  tiling.bLength = shape.GetDim(0);
  tiling.sLength = shape.GetDim(1);
  tiling.hLength = shape.GetDim(2);
  tiling.originalHLength = originalShape.GetDim(2);
  tiling.reciprocalOfHLength = 1.0F / tiling.originalHLength;
  return workBytes >= vusim::abi::scratch::of_rms_norm(1, tiling.hLength, typeSize).least;
}

}  // namespace AscendC

#undef VUSIM_MATHS_SIZE
#undef VUSIM_MATHS_SIZE_AND_FACTOR
#undef VUSIM_REDUCTION_SIZE
