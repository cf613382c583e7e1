// The host's side of vusim's own library: the scratch and the tiling of each call.
#pragma once

#include <algorithm>
#include <cstdint>

#include "kernel_operator.h"
#include "vusim_ascendc/host_types.h"

// Each gives, in bytes, what vusim's own sequence needs.
namespace AscendC {

using TensorShape = ge::Shape;

inline void GetSumMaxMinTmpSize(uint32_t n, uint32_t typeSize, bool /*isReuseSource*/,
                                uint32_t& most, uint32_t& least) {
  most = least = AlignUp(DivCeil(n * typeSize, ONE_REPEAT_BYTE_SIZE) * typeSize, ONE_BLK_SIZE);
}

inline void GetMeanMaxMinTmpSize(uint32_t n, uint32_t typeSize, uint32_t /*accumulatorSize*/,
                                 bool isReuseSource, uint32_t& most, uint32_t& least) {
  GetSumMaxMinTmpSize(n, typeSize, isReuseSource, most, least);
}

inline void GetReduceSumMaxMinTmpSize(const ge::Shape& shape, ge::DataType type,
                                      ReducePattern /*pattern*/, bool /*isSrcInnerPad*/,
                                      bool isReuseSource, uint32_t& most, uint32_t& least) {
  const uint32_t typeSize = type == ge::DT_FLOAT ? sizeof(float) : sizeof(half);
  most = least =
      isReuseSource ? 0 : shape.GetDim(0) * AlignUp(shape.GetDim(1) * typeSize, ONE_BLK_SIZE);
}
inline constexpr auto GetReduceMaxMaxMinTmpSize = GetReduceSumMaxMinTmpSize;
inline constexpr auto GetReduceMinMaxMinTmpSize = GetReduceSumMaxMinTmpSize;
inline constexpr auto GetReduceMeanMaxMinTmpSize = GetReduceSumMaxMinTmpSize;

inline void GetBroadCastMaxMinTmpSize(const platform_ascendc::PlatformAscendC& /*platform*/,
                                      const ge::Shape& /*srcShape*/, const ge::Shape& dstShape,
                                      uint32_t typeSize, bool /*isReuseSource*/, uint32_t& most,
                                      uint32_t& least) {
  const uint32_t lanes = DivCeil(ONE_BLK_SIZE, typeSize);
  least = lanes * ONE_BLK_SIZE;
  most = AlignUp(dstShape.GetDim(0), lanes) * ONE_BLK_SIZE;
}

inline void GetSigmoidMaxMinTmpSize(const ge::Shape& /*shape*/, uint32_t /*typeSize*/,
                                    bool /*isReuseSource*/, uint32_t& most, uint32_t& least) {
  most = least = ONE_BLK_SIZE;
}

// The calls that go a piece at a time. Some need less, and get this all the same.
inline void GetTanhMaxMinTmpSize(const ge::Shape& shape, uint32_t /*typeSize*/,
                                 bool /*isReuseSource*/, uint32_t& most, uint32_t& least) {
  constexpr uint32_t kArrays = 4;
  least = kArrays * ONE_BLK_HALF_NUM * sizeof(float);
  most = least * std::max(DivCeil(shape.GetShapeSize(), ONE_BLK_HALF_NUM), 1U);
}
inline constexpr auto GetErfMaxMinTmpSize = GetTanhMaxMinTmpSize;
inline constexpr auto GetSinMaxMinTmpSize = GetTanhMaxMinTmpSize;
inline constexpr auto GetCosMaxMinTmpSize = GetTanhMaxMinTmpSize;
inline constexpr auto GetSignMaxMinTmpSize = GetTanhMaxMinTmpSize;
inline constexpr auto GetLogMaxMinTmpSize = GetTanhMaxMinTmpSize;
inline constexpr auto GetLog2MaxMinTmpSize = GetTanhMaxMinTmpSize;
inline constexpr auto GetLog10MaxMinTmpSize = GetTanhMaxMinTmpSize;
inline constexpr auto GetFloorMaxMinTmpSize = GetTanhMaxMinTmpSize;
inline constexpr auto GetCeilMaxMinTmpSize = GetTanhMaxMinTmpSize;
inline constexpr auto GetTruncMaxMinTmpSize = GetTanhMaxMinTmpSize;
inline constexpr auto GetFracMaxMinTmpSize = GetTanhMaxMinTmpSize;
inline constexpr auto GetClampMaxMinTmpSize = GetTanhMaxMinTmpSize;
inline constexpr auto GetXorMaxMinTmpSize = GetTanhMaxMinTmpSize;
inline constexpr auto GetAxpyMaxMinTmpSize = GetTanhMaxMinTmpSize;
inline constexpr auto GetGeGLUMaxMinTmpSize = GetTanhMaxMinTmpSize;
inline constexpr auto GetSiluTmpSize = GetSigmoidMaxMinTmpSize;
inline constexpr auto GetSwishTmpSize = GetSigmoidMaxMinTmpSize;

inline void GetPowerMaxMinTmpSize(const ge::Shape& base, const ge::Shape& exponent,
                                  bool /*isInteger*/, uint32_t typeSize, bool isReuseSource,
                                  uint32_t& most, uint32_t& least) {
  GetTanhMaxMinTmpSize(base.GetShapeSize() > exponent.GetShapeSize() ? base : exponent, typeSize,
                       isReuseSource, most, least);
  most *= 2;
  least *= 2;
}
inline bool GetExpMaxMinTmpSize(const ge::Shape& shape, uint32_t typeSize, bool isReuseSource,
                                uint32_t& most, uint32_t& least) {
  GetTanhMaxMinTmpSize(shape, typeSize, isReuseSource, most, least);
  return true;
}
inline void GetRoundMaxMinTmpSize(const platform_ascendc::PlatformAscendC& /*platform*/,
                                  const ge::Shape& shape, uint32_t typeSize, bool isReuseSource,
                                  uint32_t& most, uint32_t& least) {
  GetTanhMaxMinTmpSize(shape, typeSize, isReuseSource, most, least);
}
inline void GetSwiGLUMaxMinTmpSize(const ge::Shape& shape, uint32_t typeSize, uint32_t& most,
                                   uint32_t& least, bool isReuseSource) {
  GetTanhMaxMinTmpSize(shape, typeSize, isReuseSource, most, least);
}
inline void GetGeluMaxMinTmpSize(const ge::Shape& shape, uint32_t typeSize, uint32_t& most,
                                 uint32_t& least) {
  GetTanhMaxMinTmpSize(shape, typeSize, false, most, least);
}
inline uint32_t GetGeluMaxTmpSize(const ge::Shape& shape, uint32_t typeSize) {
  uint32_t most = 0;
  uint32_t least = 0;
  GetGeluMaxMinTmpSize(shape, typeSize, most, least);
  return most;
}
inline uint32_t GetGeluMinTmpSize(const ge::Shape& /*shape*/, uint32_t typeSize) {
  return GetGeluMaxTmpSize(ge::Shape(), typeSize);
}

inline uint32_t GetSoftMaxMinTmpSize(const ge::Shape& shape, uint32_t typeSize,
                                     bool /*isReuseSource*/) {
  const uint32_t row = AlignUp(shape.GetDim(shape.GetDimNum() - 1), ONE_REPEAT_FLOAT_SIZE);
  return (typeSize == sizeof(float) ? 1 : 2) * row * sizeof(float);
}
inline constexpr auto GetSoftMaxMaxTmpSize = GetSoftMaxMinTmpSize;

// SoftMax works from its SoftMaxShapeInfo, so only the source's shape is filled in.
inline void SoftMaxTilingFunc(const ge::Shape& shape, uint32_t /*typeSize*/, uint32_t /*workBytes*/,
                              SoftMaxTiling& tiling) {
  tiling.srcSize = shape.GetShapeSize();
  tiling.srcK = shape.GetDim(shape.GetDimNum() - 1);
  tiling.srcM = DivCeil(tiling.srcSize, tiling.srcK);
}

inline bool GetRmsNormMaxMinTmpSize(const ge::Shape& shape, uint32_t typeSize, uint32_t& most,
                                    uint32_t& least, bool /*isBasicBlock*/ = false) {
  most = least = GetSoftMaxMinTmpSize(shape, typeSize, false);
  return true;
}

inline void GetNormalizeMaxMinTmpSize(const ge::Shape& shape, uint32_t /*weightSize*/,
                                      uint32_t typeSize, bool /*isReuseSource*/,
                                      bool /*isComputeRstd*/, bool /*isOnlyOutput*/, uint32_t& most,
                                      uint32_t& least) {
  GetRmsNormMaxMinTmpSize(shape, typeSize, most, least);
}
inline void GetLayerNormMaxMinTmpSize(const ge::Shape& shape, uint32_t typeSize,
                                      bool /*isReuseSource*/, bool /*isComputeRstd*/,
                                      bool /*isOnlyOutput*/, uint32_t& most, uint32_t& least) {
  GetRmsNormMaxMinTmpSize(shape, typeSize, most, least);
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
  return workBytes >= (typeSize == sizeof(float) ? 1 : 2) * tiling.hLength * sizeof(float);
}

}  // namespace AscendC
