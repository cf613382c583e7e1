// Plans for data that is already in the Unified Buffer: one kernel or, where scratch is short, a
// kernel for a batch of rows in a loop.
#include <fmt/core.h>

#include "sim/report/text.h"
#include "tools/plan/search/candidates.h"
#include "tools/plan/search/stages/search.h"
#include "tools/plan/search/timer.h"
#include "tools/plan/search/vendor_rule.h"

namespace vusim::plan {
namespace {

Problem whole_problem(const PlanRequest& request) {
  const Buffer x = input_buffer(request);
  const Buffer z = result_buffer(request);
  const Layout input{request.type,          request.axis, request.shape.rows,
                     request.shape.columns, x.pitch,      request.in_place};
  return {input.with_depth(input.depth()), x.bytes.begin, z.bytes.begin,
          Goal{request.op, request.result_type()},
          Arena({x.bytes, z.bytes}, request.scratch.value_or(kUbBytes))};
}

// The rows from `first` on, as a problem of their own.
Problem some_rows(Problem problem, std::int64_t first, std::int64_t rows) {
  problem.source += problem.input.row_step() * first;
  problem.result += size_of(problem.goal.type) * first;
  // A loop moves z on by `rows` at a time.
  problem.goal.aligned = (first > 0 ? first : rows) % block_lanes(problem.goal.type) == 0;
  problem.input.rows = rows;
  problem.input = problem.input.with_depth(problem.input.columns);
  return problem;
}

Plan start_plan(const PlanRequest& request, const Kernel& kernel, const Arena& arena) {
  Plan plan{.name = kernel.name(), .steps = kernel.texts()};
  plan.buffers = arena.buffers(request.result_type());
  plan.buffers.insert(plan.buffers.begin(), {input_buffer(request), result_buffer(request)});
  return plan;
}

void add_kernel(Statements& out, const Kernel& kernel, const Shifts& shifts = {}) {
  MaskTracker masks;
  kernel.lower(out, masks, shifts);
  masks.restore(out);
}

Plan single_kernel_plan(const PlanRequest& request, const Kernel& kernel) {
  Plan plan = start_plan(request, kernel, kernel.arena);
  add_kernel(plan.body, kernel);
  return plan;
}

std::optional<Plan> batched_plan(const PlanRequest& request, const Problem& whole,
                                 std::int64_t rows) {
  const std::vector<Kernel> kernels = search_kernels(some_rows(whole, 0, rows), request.chip);
  if (kernels.empty() || kernels.front().arena.used() == Bytes{0}) return std::nullopt;
  const Kernel& kernel = kernels.front();
  const std::int64_t batches = whole.input.rows / rows;
  const std::int64_t left_over = whole.input.rows % rows;

  std::vector<Kernel> last;
  if (left_over > 0) {
    Problem rest = some_rows(whole, batches * rows, left_over);
    rest.arena = kernel.arena;
    last = search_kernels(rest, request.chip);
    if (last.empty()) return std::nullopt;
  }

  Plan plan = start_plan(request, kernel, last.empty() ? kernel.arena : last.front().arena);
  plan.name = "Batches of " + plan.name;
  plan.steps.insert(plan.steps.begin(),
                    {"Batch", counted(rows, "row") + " at a time, so that the scratch fits"});
  if (!last.empty()) {
    plan.steps.push_back(
        {"Rest", fmt::format("the last {} by {}", counted(left_over, "row"), last[0].name())});
  }
  const auto write_body = [&](bool with_barrier) {
    const Expr first_row = loop_index("batch", batches) * rows;
    Statements batch;
    add_kernel(batch, kernel, {first_row * whole.input.pitch, first_row});
    if (with_barrier) batch.push_back(barrier(Pipe::V));
    Statements body;
    add_loop(body, "batch", batches, std::move(batch));
    if (!last.empty()) add_kernel(body, last.front());
    return body;
  };
  // The barriers within a batch may already keep the next one off its scratch.
  Timer unfenced;
  unfenced.issue(write_body(false));
  plan.body = write_body(!unfenced.finish_ordered());
  return plan;
}

// Halves the batch until that stops helping. While it can, a batch's results fill whole blocks.
void offer_batches(Candidates& found, const PlanRequest& request, const Problem& whole) {
  const std::int64_t grain = block_lanes(whole.goal.type);
  std::optional<Cycles> previous;
  for (std::int64_t rows = whole.input.rows; rows > 1;) {
    rows = align_up(ceil_div(rows, 2), rows > grain ? grain : 1);
    std::optional<Plan> plan = batched_plan(request, whole, rows);
    const std::optional<Cycles> cycles =
        plan ? found.offer(std::move(*plan), request.chip) : std::nullopt;
    if (!cycles) continue;
    if (previous && *cycles >= *previous) return;
    previous = cycles;
  }
}

void offer_all(Candidates& found, const PlanRequest& request, int runners_up) {
  const Problem whole = whole_problem(request);
  const std::vector<Kernel> kernels = search_kernels(whole, request.chip, runners_up);
  for (const Kernel& kernel : kernels) {
    found.offer(single_kernel_plan(request, kernel), request.chip);
  }
  const Bytes ample = request.widens() ? whole.input.bytes() : whole.input.bytes() / 4;
  if (request.axis == 1 && (kernels.empty() || whole.arena.budget() < ample)) {
    offer_batches(found, request, whole);
  }
  for (const Kernel& kernel : vendor_kernels(whole, request.chip)) {
    found.offer_as_vendor(single_kernel_plan(request, kernel), request.chip);
  }
}

}  // namespace

Candidates ub_candidates(const PlanRequest& request, int runners_up) {
  Candidates found;
  if (result_buffer(request).bytes.end > kUbBytes) return found;
  offer_all(found, request, runners_up);
  if (request.in_place) {
    // Scratch can lie in other banks than x. The search is not exhaustive, so only the same search
    // as without the permission makes sure that having it costs nothing.
    PlanRequest intact = request;
    intact.in_place = false;
    offer_all(found, intact, runners_up);
  }
  return found;
}

}  // namespace vusim::plan
