// Transpose between NCHW and NHWC.
#pragma once

#include <cstdint>

#include "vusim_ascendc/elementwise.h"

namespace AscendC {

// clang-format off
enum class TransposeType : uint8_t {
  TRANSPOSE_TYPE_NONE, TRANSPOSE_NZ2ND_0213, TRANSPOSE_NZ2NZ_0213, TRANSPOSE_NZ2NZ_012_WITH_N,
  TRANSPOSE_NZ2ND_012_WITH_N, TRANSPOSE_NZ2ND_012_WITHOUT_N, TRANSPOSE_NZ2NZ_012_WITHOUT_N,
  TRANSPOSE_ND2ND_ONLY, TRANSPOSE_ND2ND_B16 = 10, TRANSPOSE_NCHW2NHWC, TRANSPOSE_NHWC2NCHW,
};
// clang-format on

struct TransposeParamsExt {
  uint16_t nSize = 0;
  uint16_t cSize = 0;
  uint16_t hSize = 0;
  uint16_t wSize = 0;
  TransposeType transposeType = TransposeType::TRANSPOSE_ND2ND_B16;
};

template <class T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
               const LocalTensor<uint8_t>& work, const TransposeParamsExt& params, VUSIM_CALLER) {
  using namespace vusim::abi;
  const bool to_nhwc = params.transposeType == TransposeType::TRANSPOSE_NCHW2NHWC;
  if constexpr (sizeof(T) == 1) {
    unsupported("Transpose of 8-bit elements", at);
  } else if (to_nhwc || params.transposeType == TransposeType::TRANSPOSE_NHWC2NCHW) {
    const std::int64_t pixels = std::int64_t{params.hSize} * params.wSize;
    transpose_images({dst.view(), src.view(), work.view(), to_nhwc ? params.cSize : pixels,
                      to_nhwc ? pixels : params.cSize},
                     params.nSize, at);
  } else if (params.transposeType == TransposeType::TRANSPOSE_ND2ND_B16 &&
             params.hSize == BLOCK_CUBE && params.wSize == BLOCK_CUBE) {
    Transpose(dst, src, at);
  } else {
    unsupported("Transpose of other than NCHW, NHWC or one tile of 16 by 16", at);
  }
}

}  // namespace AscendC
