#include "tools/plan/search/candidates.h"

#include <algorithm>

#include "sim/chip/transfer.h"
#include "tools/plan/search/timer.h"

namespace vusim::plan {

std::optional<Cycles> Candidates::offer(Plan plan, const Chip& chip) {
  effort += timing_effort(plan);
  const std::optional<Timing> timing = time_plan(plan, chip);
  if (!timing) return std::nullopt;
  plan.cycles = timing->cycles;
  const auto namesake = std::ranges::find(plans, plan.name, &Plan::name);
  if (namesake == plans.end()) {
    plans.push_back(std::move(plan));
  } else if (plan.cycles < namesake->cycles) {
    *namesake = std::move(plan);
  }
  std::ranges::stable_sort(plans, {}, &Plan::cycles);
  return timing->cycles;
}

void Candidates::offer_as_vendor(Plan plan, const Chip& chip) {
  effort += timing_effort(plan);
  const std::optional<Timing> timing = time_plan(plan, chip);
  if (!timing || (vendor && vendor->cycles <= timing->cycles)) return;
  plan.cycles = timing->cycles;
  if (plans.empty() || plan.cycles < plans.front().cycles) offer(plan, chip);
  vendor = std::move(plan);
}

Candidates find_candidates(const PlanRequest& request, int runners_up) {
  return request.from == Space::Ub ? ub_candidates(request, runners_up)
                                   : gm_candidates(request, runners_up);
}

Buffer input_buffer(const PlanRequest& request) {
  return make_buffer("x", BufferKind::Input, request.from, request.type, request.shape,
                     request.row_pitch(), Bytes{0});
}

Buffer result_buffer(const PlanRequest& request) {
  const Bytes size = align_up(size_of(request.result_type()) * request.results(), kBlockBytes);
  Bytes address =
      align_up(request.input_bytes(), request.from == Space::Gm ? kLineBytes : kBlockBytes);
  // Writes to a long z would hold up the reads of x, so it goes into the furthest banks.
  constexpr Bytes kLongResult{2048};
  if (request.from == Space::Ub && size > kLongResult) address = std::max(address, kUbBytes - size);
  return make_buffer("z", BufferKind::Output, request.from, request.result_type(),
                     {1, request.results()}, request.results(), address);
}

}  // namespace vusim::plan
