// Plans for data in global memory: a search over the ways to use the cores and over tile sizes,
// with a kernel search for each tile.
#include <algorithm>
#include <map>
#include <set>

#include "tools/plan/search/bounds.h"
#include "tools/plan/search/candidates.h"
#include "tools/plan/search/pipeline.h"
#include "tools/plan/search/stages/search.h"
#include "tools/plan/search/vendor_rule.h"

namespace vusim::plan {
namespace {

constexpr Bytes kUsualTile{32 * 1024};  // where the search starts
// More instructions than this make a trace too long to prove.
constexpr std::int64_t kMostInstructions = 8'000'000;
// Once it has a plan, the search times no more than this many instructions, or plans.
constexpr std::int64_t kInstructionBudget = 1'500'000;
constexpr std::size_t kPlanBudget = 40;
// Within one part in this many of the lower bound, smaller tiles would only add instructions.
constexpr std::int64_t kCloseEnough = 200;
// No tile size makes up for being this many times as slow as the best plan.
constexpr std::int64_t kHopeless = 3;

// Powers of two, the sizes halfway between the larger ones, and those that use up a small scratch.
std::vector<Bytes> tile_sizes(const PlanRequest& request) {
  constexpr Bytes kHalfwayFrom{8 * 1024};
  const Bytes room = std::min(request.scratch.value_or(kUbBytes), kUbBytes);
  std::set<Bytes> sizes;
  for (Bytes size = kBlockBytes; size <= kBankSetBytes; size = size * 2) {
    sizes.insert(size);
    if (size >= kHalfwayFrom && size < kBankSetBytes) sizes.insert(size + size / 2);
  }
  if (room < kUbBytes) {
    // Two tiles, or three with one to accumulate in, and an eighth of one for the kernel.
    for (const std::int64_t eighths : {17, 25}) {
      sizes.insert(std::max(kBlockBytes, kRepeatBytes * (room * 8 / eighths / kRepeatBytes)));
    }
  }
  return {sizes.begin(), sizes.upper_bound(room)};
}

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
      : asked_(request),
        request_(straightened(request)),
        sizes_(tile_sizes(request)),
        usual_(std::ranges::upper_bound(sizes_, kUsualTile) - sizes_.begin() - 1) {}

  Candidates run(int runners_up) {
    if (sizes_.empty()) return {};
    std::vector<Partition> partitions = core_partitions(request_);
    std::ranges::stable_sort(partitions, {}, [&](const Partition& way) { return bound(way); });
    for (const Partition& partition : partitions) {
      if (spent()) break;
      if (could_win(partition)) {
        climb(partition);
      } else if (std::ssize(found_.plans) <= runners_up && !gives_up_cores_for_a_tie(partition)) {
        time(partition, usual_);
      }
    }
    if (best_) offer_vendor();
    return std::move(found_);
  }

 private:
  [[nodiscard]] bool spent() const {
    return best_ && (instructions_ > kInstructionBudget || timed_.size() > kPlanBudget);
  }

  [[nodiscard]] Cycles bound(const Partition& partition) const {
    return memory_bound(request_, partition.share * partition.span);
  }

  [[nodiscard]] bool could_win(const Partition& partition) const {
    const Cycles least = bound(partition);
    return !best_ || least + least / kCloseEnough < found_.plans.front().cycles;
  }

  // Half the cores can fill the memory link too, and might win by a cycle that means nothing.
  [[nodiscard]] bool gives_up_cores_for_a_tie(const Partition& partition) const {
    return partition.cores() < best_->cores() && bound(partition) < found_.plans.front().cycles;
  }

  // From the usual tile size, goes each way for as long as that helps or nothing has fitted.
  void climb(const Partition& partition) {
    const std::optional<Cycles> start = time(partition, usual_);
    if (start && *start > found_.plans.front().cycles * kHopeless) return;
    for (const std::ptrdiff_t step : {-1, 1}) {
      std::optional<Cycles> best = start;
      for (std::ptrdiff_t size = usual_ + step;
           size >= 0 && size < std::ssize(sizes_) && !spent() && could_win(partition);
           size += step) {
        const std::optional<Cycles> cycles = time(partition, size);
        if (best && (!cycles || *cycles > *best)) break;
        best = cycles;
      }
    }
  }

  std::optional<Cycles> time(const Partition& cores, std::ptrdiff_t size) {
    const std::optional<Partition> partition = with_tiles(cores, request_, sizes_[size]);
    if (!partition) return std::nullopt;
    if (const auto known = timed_.find(*partition); known != timed_.end()) return known->second;

    std::optional<Plan> plan = build(*partition, [&](const Problem& problem) {
      return first_of(search_kernels(problem, request_.chip));
    });
    if (!plan || plan->instructions() > (best_ ? kInstructionBudget : kMostInstructions)) {
      return std::nullopt;
    }
    instructions_ += plan->instructions();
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
    if (!plan) return;
    found_.vendor_too_long = plan->instructions() > kInstructionBudget;
    if (!found_.vendor_too_long) found_.offer_as_vendor(std::move(*plan), request_.chip);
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
  std::vector<Bytes> sizes_;
  std::ptrdiff_t usual_;  // an index into `sizes_`
  Candidates found_;
  std::optional<Partition> best_;
  std::map<Partition, std::optional<Cycles>> timed_;
  std::int64_t instructions_ = 0;  // timed so far
};

}  // namespace

Candidates gm_candidates(const PlanRequest& request, int runners_up) {
  return GmSearch(request).run(runners_up);
}

}  // namespace vusim::plan
