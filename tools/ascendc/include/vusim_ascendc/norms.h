// The library's RmsNorm, LayerNorm and Normalize.
#pragma once

#include <cstdint>

#include "vusim_ascendc/library_tiling.h"
#include "vusim_ascendc/tensor.h"

namespace AscendC {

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

template <class Named = void, bool isBasicBlock = false, class T, vusim::abi::ScalarFor<T> S>
void RmsNorm(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& gamma,
             const LocalTensor<uint8_t>& work, const S& epsilon, const RmsNormTiling& tiling,
             VUSIM_CALLER) {
  using namespace vusim::abi;
  rms_norm(
      {dst.view(), src.view(), work.view(), tiling.bLength * tiling.sLength, tiling.originalHLength,
       tiling.hLength, scalar_for<Named, T>(epsilon, at), gamma.view()},
      at);
}
template <class Named = void, bool isBasicBlock = false, class T, vusim::abi::ScalarFor<T> S>
void RmsNorm(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& gamma,
             const S& epsilon, const RmsNormTiling& tiling, VUSIM_CALLER) {
  RmsNorm<Named>(dst, src, gamma, LocalTensor<uint8_t>(), epsilon, tiling, at);
}

// `spreads` gets each row's reciprocal standard deviation, or its variance.
template <class U, class T, bool isReuseSource = false, const LayerNormConfig& kConfig = LNCFG_NORM>
void LayerNorm(const LocalTensor<T>& dst, const LocalTensor<float>& means,
               const LocalTensor<float>& spreads, const LocalTensor<T>& src,
               const LocalTensor<U>& gamma, const LocalTensor<U>& beta, float epsilon,
               const LocalTensor<uint8_t>& work, const LayerNormPara& shape,
               const LayerNormSeparateTiling& /*tiling*/, VUSIM_CALLER) {
  using namespace vusim::abi;
  RowsCall call{dst.view(),    src.view(),    work.view(),
                shape.aLength, shape.rLength, shape.rLengthWithPadding,
                epsilon};
  if (!kConfig.isNoGamma) call.gamma = gamma.view();
  if (!kConfig.isNoBeta) call.beta = beta.view();
  if (!kConfig.isOnlyOutput) {
    call.means = means.view();
    (kConfig.isOutputRstd ? call.rstds : call.variances) = spreads.view();
  }
  layer_norm(call, at);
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
  RowsCall call{dst.view(),    src.view(),    work.view(),
                shape.aLength, shape.rLength, shape.rLengthWithPadding,
                epsilon};
  if (!kConfig.isNoGamma) call.gamma = gamma.view();
  if (!kConfig.isNoBeta) call.beta = beta.view();
  if (!kConfig.isOnlyOutput) call.rstds = rstds.view();
  call.means = means.view();
  call.variances = variances.view();
  normalize(call, at);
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
