// Transpose between NCHW and NHWC. As a stand-in, it computes where each element comes from and
// gathers it.
#pragma once

#include <cstdint>

#include "vusim_ascendc/fills.h"
#include "vusim_ascendc/float_steps.h"
#include "vusim_ascendc/selection.h"

namespace vusim::abi {

// Of each of the `images` matrices. Every index is far below 2^24, so floats hold it.
template <class T>
void transpose_each(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src,
                    const AscendC::LocalTensor<float>& work, std::int64_t images, std::int64_t rows,
                    std::int64_t columns, Caller at) {
  constexpr std::int64_t kLeast = AscendC::ONE_BLK_HALF_NUM;
  const std::int64_t size = rows * columns;
  const std::int64_t step = ::max(work.GetSize() / 2 / kLeast, 1) * kLeast;
  const Local place = work.view();
  const Local column = work[step].view();
  const auto offsets = work.ReinterpretCast<int32_t>();
  for (std::int64_t done = 0; done < size; done += step) {
    const Steps steps{::min(step, size - done), at};
    AscendC::CreateVecIndex(work, done, steps.count, at);
    barrier(Unit::V, at);
    steps.apply(Opcode::Adds, column, place, 0.5F);
    steps.apply(Opcode::Muls, column, column, 1.0F / rows);
    steps.cast(column, column, AscendC::RoundMode::CAST_FLOOR);
    steps.issue(
        with_scalar(unary(Opcode::Axpy, place, column, counted(steps.count)), -1.0F * rows));
    steps.apply(Opcode::Muls, place, place, columns);
    steps.apply(Opcode::Add, place, place, column);
    steps.apply(Opcode::Muls, place, place, sizeof(T));
    steps.cast(offsets.view(), place, AscendC::RoundMode::CAST_RINT);
    for (std::int64_t image = 0; image < images; ++image) {
      AscendC::Gather(dst[image * size + done], src[image * size],
                      offsets.ReinterpretCast<uint32_t>(), 0, steps.count, at);
    }
    barrier(Unit::V, at);
  }
}

}  // namespace vusim::abi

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
    note_stand_in("Transpose with TransposeParamsExt", at);
    const std::int64_t pixels = std::int64_t{params.hSize} * params.wSize;
    transpose_each(dst, src, work.ReinterpretCast<float>(), params.nSize,
                   to_nhwc ? params.cSize : pixels, to_nhwc ? pixels : params.cSize, at);
  } else if (params.transposeType == TransposeType::TRANSPOSE_ND2ND_B16 &&
             params.hSize == BLOCK_CUBE && params.wSize == BLOCK_CUBE) {
    Transpose(dst, src, at);
  } else {
    unsupported("Transpose of other than NCHW, NHWC or one tile of 16 by 16", at);
  }
}

}  // namespace AscendC
