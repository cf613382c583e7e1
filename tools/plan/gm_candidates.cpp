// Plans for data in global memory: a search over the ways to use the cores and over tile sizes,
// with a kernel search for each tile.
#include <algorithm>
#include <map>

#include "tools/plan/bounds.h"
#include "tools/plan/candidates.h"
#include "tools/plan/pipeline.h"
#include "tools/plan/search.h"
#include "tools/plan/vendor_rule.h"

namespace vusim::plan {
namespace {

constexpr std::array<std::int64_t, 15> kTileBytes{
    32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 12288, 16384, 24576, 32768, 49152, 65536};
constexpr std::ptrdiff_t kUsualTile = 12;  // the search starts at 32 KiB
// More tiles than this make a trace too long to prove.
constexpr std::int64_t kMostTiles = 600'000;
// Once a plan is found, the search ends when it has timed this many tiles or plans.
constexpr std::int64_t kTileBudget = 120'000;
constexpr std::size_t kPlanBudget = 40;

// A column vector in memory is a row.
PlanRequest straightened(PlanRequest request) {
  if (request.axis == 0 && request.row_pitch() == 1) {
    request.shape = {1, request.shape.rows};
    request.pitch.reset();
    request.axis = 1;
  }
  return request;
}

class GmSearch {
 public:
  explicit GmSearch(const PlanRequest& request)
      : asked_(request), request_(straightened(request)) {}

  Candidates run(int runners_up) {
    std::vector<Partition> partitions = core_partitions(request_);
    std::ranges::stable_sort(partitions, {}, [&](const Partition& way) { return bound(way); });
    for (const Partition& partition : partitions) {
      if (spent()) break;
      if (found_.plans.empty() || bound(partition) < found_.plans.front().cycles) {
        climb(partition);
      } else if (std::ssize(found_.plans) <= runners_up) {
        time(partition, kUsualTile);
      }
    }
    if (runners_up > 0 && best_ && tiles_timed_ < 2 * kTileBudget) offer_vendor();
    return std::move(found_);
  }

 private:
  [[nodiscard]] bool spent() const {
    return best_ && (tiles_timed_ > kTileBudget || timed_.size() > kPlanBudget);
  }

  [[nodiscard]] Cycles bound(const Partition& partition) const {
    const Bytes size = size_of(request_.type);
    return memory_bound(request_.chip, size * request_.shape.elements(),
                        size * (partition.share * partition.span));
  }

  // From the usual tile size, goes each way for as long as that helps or nothing has fitted.
  void climb(const Partition& partition) {
    const std::optional<Cycles> start = time(partition, kUsualTile);
    for (const std::ptrdiff_t step : {-1, 1}) {
      std::optional<Cycles> best = start;
      for (std::ptrdiff_t size = kUsualTile + step;
           size >= 0 && size < std::ssize(kTileBytes) && !spent(); size += step) {
        const std::optional<Cycles> cycles = time(partition, size);
        if (best && (!cycles || *cycles > *best)) break;
        best = cycles;
      }
    }
  }

  std::optional<Cycles> time(const Partition& cores, std::ptrdiff_t size) {
    const std::optional<Partition> partition = with_tiles(cores, request_, Bytes{kTileBytes[size]});
    if (!partition) return std::nullopt;
    if (const auto known = timed_.find(*partition); known != timed_.end()) return known->second;
    const std::int64_t tiles = partition->cores() * partition->tiles_per_core();
    if (tiles > kMostTiles) return std::nullopt;
    std::optional<Plan> plan = build(*partition, [&](const Problem& problem) {
      return first_of(search_kernels(problem, request_.chip));
    });
    if (!plan) return std::nullopt;
    tiles_timed_ += tiles;
    const Cycles to_beat = best_ ? found_.plans.front().cycles : Cycles{INT64_MAX};
    const std::optional<Cycles> cycles = found_.offer(std::move(*plan), request_.chip);
    if (cycles && *cycles < to_beat) best_ = partition;
    return timed_[*partition] = cycles;
  }

  // The winner's pipeline around the vendor's kernel.
  void offer_vendor() {
    std::optional<Plan> plan = build(*best_, [&](const Problem& problem) {
      return first_of(vendor_kernels(problem, request_.chip));
    });
    if (plan) found_.offer_as_vendor(std::move(*plan), request_.chip);
  }

  [[nodiscard]] std::optional<Plan> build(const Partition& partition,
                                          const KernelFinder& find_kernel) const {
    std::optional<Plan> plan = pipeline_plan(request_, partition, find_kernel);
    if (plan) plan->buffers.front() = input_buffer(asked_);
    return plan;
  }

  static std::optional<Kernel> first_of(std::vector<Kernel> kernels) {
    if (kernels.empty()) return std::nullopt;
    return std::move(kernels.front());
  }

  const PlanRequest& asked_;
  PlanRequest request_;
  Candidates found_;
  std::optional<Partition> best_;
  std::map<Partition, std::optional<Cycles>> timed_;
  std::int64_t tiles_timed_ = 0;
};

}  // namespace

Candidates gm_candidates(const PlanRequest& request, int runners_up) {
  return GmSearch(request).run(runners_up);
}

}  // namespace vusim::plan
