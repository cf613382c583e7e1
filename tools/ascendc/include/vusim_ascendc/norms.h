// The library's RmsNorm, LayerNorm and Normalize, as stand-ins: a row at a time through the scalar
// unit. The scratch holds a row of floats, or two if the data is half.
#pragma once

#include <cstdint>

#include "vusim_ascendc/float_steps.h"
#include "vusim_ascendc/language.h"
#include "vusim_ascendc/library_tiling.h"
#include "vusim_ascendc/reduce.h"
#include "vusim_ascendc/softmax.h"

namespace vusim::abi {

struct NormCall {
  Local dst;
  Local src;
  Local gamma;  // left out if it has no memory, as is `beta`
  Local beta;
  Local work;
  std::int64_t length;
  std::int64_t pitch;
};

// One row on its way from the source to the destination, as floats.
class NormRow {
 public:
  NormRow(const NormCall& call, std::int64_t row, Caller at)
      : call_(call),
        steps_{call.length, at},
        work_(call.work.buffer == kNone ? spare_memory(Type::F32, at) : call.work),
        result_(advanced_by(call.dst, row * call.pitch)),
        x_(advanced_by(call.src, row * call.pitch)),
        y_(result_) {
    if (x_.type == Type::F32) return;
    y_ = advanced_by(work_.view(), call.pitch);
    steps_.cast(y_, x_);
    x_ = y_;
  }

  float mean() const { return mean_of(x_); }
  float mean_square() const {
    steps_.apply(Opcode::Mul, work_.view(), x_, x_);
    return mean_of(work_.view());
  }
  void subtract(float value) {
    steps_.apply(Opcode::Adds, y_, x_, -value);
    x_ = y_;
  }
  void scale_and_store(float factor) const {
    steps_.apply(Opcode::Muls, y_, x_, factor);
    combine(Opcode::Mul, call_.gamma);
    combine(Opcode::Add, call_.beta);
    if (result_.type != Type::F32) steps_.cast(result_, y_);
  }

 private:
  float mean_of(const Local& values) const {
    AscendC::ReduceSum(work_, AscendC::LocalTensor<float>(values), work_, call_.length, steps_.at);
    const float sum = work_.GetValue(0, steps_.at);
    order_pipes(Unit::S, Unit::V, steps_.at);
    return sum / call_.length;
  }
  void combine(Opcode opcode, const Local& weights) const {
    if (weights.buffer == kNone) return;
    if (weights.type != Type::F32) steps_.cast(work_.view(), weights);
    steps_.apply(opcode, y_, y_, weights.type == Type::F32 ? weights : work_.view());
  }

  NormCall call_;
  Steps steps_;
  AscendC::LocalTensor<float> work_;
  Local result_;
  Local x_;
  Local y_;
};

// `keep` gets each row's number, mean and variance.
template <class Keep>
void layer_norm(const NormCall& call, std::int64_t rows, float epsilon, const Keep& keep,
                Caller at) {
  note_stand_in("LayerNorm", at);
  for (std::int64_t index = 0; index < rows; ++index) {
    NormRow row(call, index, at);
    const float mean = row.mean();
    row.subtract(mean);
    const float variance = row.mean_square();
    keep(index, mean, variance);
    order_pipes(Unit::S, Unit::V, at);
    row.scale_and_store(1 / sqrtf(variance + epsilon));
  }
}

}  // namespace vusim::abi

namespace AscendC {

enum class ReducePattern : uint32_t { AR, RA };

struct LayerNormConfig {
  bool isNoBeta = false;
  bool isNoGamma = false;
  bool isOnlyOutput = false;
  bool isOutputRstd = true;
};

struct NormalizeConfig {
  ReducePattern reducePattern = ReducePattern::AR;
  int32_t aLength = -1;
  bool isNoBeta = false;
  bool isNoGamma = false;
  bool isOnlyOutput = false;
};

struct LayerNormPara {
  uint32_t aLength;
  uint32_t rLength;
  uint32_t rLengthWithPadding;
};
using NormalizePara = LayerNormPara;

inline constexpr LayerNormConfig LNCFG_NORM;
inline constexpr NormalizeConfig NLCFG_NORM;

template <class T, bool isBasicBlock = false>
void RmsNorm(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& gamma,
             const LocalTensor<uint8_t>& work, vusim::abi::Scalar<T> epsilon,
             const RmsNormTiling& tiling, VUSIM_CALLER) {
  using namespace vusim::abi;
  note_stand_in("RmsNorm", at);
  const NormCall call{
      dst.view(),    src.view(), gamma.view(), {}, work.view(), tiling.originalHLength,
      tiling.hLength};
  for (uint32_t index = 0; index < tiling.bLength * tiling.sLength; ++index) {
    const NormRow row(call, index, at);
    row.scale_and_store(1 / sqrtf(row.mean_square() + epsilon));
  }
}
template <class T, bool isBasicBlock = false>
void RmsNorm(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& gamma,
             vusim::abi::Scalar<T> epsilon, const RmsNormTiling& tiling, VUSIM_CALLER) {
  RmsNorm(dst, src, gamma, LocalTensor<uint8_t>(), epsilon, tiling, at);
}

// `spreads` gets each row's reciprocal standard deviation, or its variance.
template <class U, class T, bool isReuseSource = false, const LayerNormConfig& kConfig = LNCFG_NORM>
void LayerNorm(const LocalTensor<T>& dst, const LocalTensor<float>& means,
               const LocalTensor<float>& spreads, const LocalTensor<T>& src,
               const LocalTensor<U>& gamma, const LocalTensor<U>& beta, float epsilon,
               const LocalTensor<uint8_t>& work, const LayerNormPara& shape,
               const LayerNormSeparateTiling& /*tiling*/, VUSIM_CALLER) {
  using namespace vusim::abi;
  const auto keep = [&](uint32_t row, float mean, float variance) {
    if (kConfig.isOnlyOutput) return;
    means.SetValue(row, mean, at);
    spreads.SetValue(row, kConfig.isOutputRstd ? 1 / sqrtf(variance + epsilon) : variance, at);
  };
  layer_norm({dst.view(), src.view(), kConfig.isNoGamma ? Local() : gamma.view(),
              kConfig.isNoBeta ? Local() : beta.view(), work.view(), shape.rLength,
              shape.rLengthWithPadding},
             shape.aLength, epsilon, keep, at);
}
template <class U, class T, bool isReuseSource = false, const LayerNormConfig& kConfig = LNCFG_NORM>
void LayerNorm(const LocalTensor<T>& dst, const LocalTensor<float>& means,
               const LocalTensor<float>& spreads, const LocalTensor<T>& src,
               const LocalTensor<U>& gamma, const LocalTensor<U>& beta, float epsilon,
               const LayerNormPara& shape, const LayerNormSeparateTiling& tiling, VUSIM_CALLER) {
  LayerNorm<U, T, isReuseSource, kConfig>(dst, means, spreads, src, gamma, beta, epsilon, {}, shape,
                                          tiling, at);
}

// LayerNorm's second half, from given means and variances.
template <class U, class T, bool isReuseSource = false, const NormalizeConfig& kConfig = NLCFG_NORM>
void Normalize(const LocalTensor<T>& dst, const LocalTensor<float>& rstds,
               const LocalTensor<float>& means, const LocalTensor<float>& variances,
               const LocalTensor<T>& src, const LocalTensor<U>& gamma, const LocalTensor<U>& beta,
               const LocalTensor<uint8_t>& work, float epsilon, const NormalizePara& shape,
               VUSIM_CALLER) {
  using namespace vusim::abi;
  if (kConfig.reducePattern != ReducePattern::AR) unsupported("Normalize of columns", at);
  note_stand_in("Normalize", at);
  const NormCall call{dst.view(),
                      src.view(),
                      kConfig.isNoGamma ? Local() : gamma.view(),
                      kConfig.isNoBeta ? Local() : beta.view(),
                      work.view(),
                      shape.rLength,
                      shape.rLengthWithPadding};
  order_pipes(Unit::V, Unit::S, at);
  for (uint32_t index = 0; index < shape.aLength; ++index) {
    const float mean = means.GetValue(index, at);
    const float rstd = 1 / sqrtf(variances.GetValue(index, at) + epsilon);
    if (!kConfig.isOnlyOutput) rstds.SetValue(index, rstd, at);
    order_pipes(Unit::S, Unit::V, at);
    NormRow row(call, index, at);
    row.subtract(mean);
    row.scale_and_store(rstd);
  }
}
template <class U, class T, bool isReuseSource = false, const NormalizeConfig& kConfig = NLCFG_NORM>
void Normalize(const LocalTensor<T>& dst, const LocalTensor<float>& rstds,
               const LocalTensor<float>& means, const LocalTensor<float>& variances,
               const LocalTensor<T>& src, const LocalTensor<U>& gamma, const LocalTensor<U>& beta,
               float epsilon, const NormalizePara& shape, VUSIM_CALLER) {
  Normalize<U, T, isReuseSource, kConfig>(dst, rstds, means, variances, src, gamma, beta, {},
                                          epsilon, shape, at);
}

}  // namespace AscendC
