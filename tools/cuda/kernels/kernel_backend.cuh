// The part of a back end that is the same source for the GPU and the host.
#pragma once

#include "tools/cuda/backend.h"
#include "tools/cuda/kernels/library.cuh"
#include "tools/cuda/kernels/replay.cuh"
#include "tools/cuda/kernels/strategies.cuh"

namespace vusim::reference::VUSIM_TARGET {

class KernelBackend : public Backend {
 public:
  void replay(const ReplayJob& job) override { launch(replay_kernel, 1, kWarpSize, job); }
  void widen(const WidenJob& job) override { widen_with_thrust(job); }
  void map(const MapJob& job) override { map_with_thrust(job); }
  void fold(const FoldJob& job) override { fold_with_thrust(*this, job); }

  std::optional<double> sum(const SumJob& job) override {
    return job.log != nullptr ? sum_from(job, logged_source(job)) : sum_from(job, job.matrix);
  }

 private:
  template <typename Source>
  std::optional<double> sum_from(const SumJob& job, Source in) {
    if (job.strategy == Strategy::Library) {
      return library_sum(*this, in, job.rows * job.columns, job.total);
    }
    return time_launches([&] { launch_strategy(job, in); });
  }
};

}  // namespace vusim::reference::VUSIM_TARGET
