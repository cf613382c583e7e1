#include "tools/plan/search/schedules/formula_proof.h"

#include <algorithm>

#include "sim/run/validate.h"
#include "tools/plan/code/emit.h"
#include "tools/plan/code/layout.h"

namespace vusim::plan {
namespace {

// Enough for every slot to be used again.
constexpr std::int64_t kTurnsKept = 4;
constexpr std::int64_t kPartsKept = 3;
// A smaller instance may be this many times the allowance, as tiles have a size of their own.
constexpr std::int64_t kLeeway = 8;

// Another size or turn may need such a barrier, and a position is meant to be rounded down.
bool is_waived_in_formula(Code code) {
  return is_about_cost(code) || code == Code::RedundantBarrier || code == Code::Lossy;
}

Result check_text(const std::string& text, const PlanRequest& request, const Variables& sizes,
                  WithData data) {
  const Expected<Source> source = parse_text("plan.vasm", text);
  Params params;
  for (const auto& size : sizes) params.push_back({std::string(size.first), size.second});
  Assembly assembly = source ? assemble(*source, params) : Assembly{{}, source.errors()};
  // What overflows is the formula's doing, and its plan's runs will say so.
  const SimOptions options{.chip = request.chip, .seed = request.seed, .allowed = {Code::Overflow}};
  return data == WithData::Yes ? validate(std::move(assembly), options)
                               : analyse(std::move(assembly), options);
}

// About half, with the same tail behind its whole repeats.
std::int64_t halved(std::int64_t size) {
  return size > 2 * kFloatLanes ? size - size / 2 / kFloatLanes * kFloatLanes : ceil_div(size, 2);
}

// Halves the longest fixed axis among the reduced or the other ones; false if none can be.
bool halve_an_axis(FormulaRequest& formula, bool reduced) {
  AxisSize* longest = nullptr;
  for (int axis = 0; axis < kMaxRank; ++axis) {
    AxisSize& size = formula.sizes[axis];
    if (formula.reduced.has_from_last(axis) != reduced || !size.name.empty() || size.most() <= 2)
      continue;
    if (longest == nullptr || size.most() >= longest->most()) longest = &size;
  }
  if (longest != nullptr) longest->values = {halved(longest->most())};
  return longest != nullptr;
}

struct Instance {
  PlanRequest request;
  Schedule schedule;
};

Instance smaller_instance(const Task& task, Schedule schedule, const Variables& sizes,
                          std::int64_t elements) {
  FormulaRequest formula = task.formula();
  const bool meets = schedule.parts > 1 && task.graph.levels() > 0;
  Frame frame = task.frame;
  const auto too_large = [&] { return at_sizes(formula, sizes).elements() > elements; };
  const auto halve = [&](bool reduced) {
    if (!halve_an_axis(formula, reduced)) return false;
    frame = *frame_of(formula);
    return true;
  };
  const bool elementwise = task.graph.levels() == 0;
  while (too_large() &&
         (elementwise || most_groups(frame, schedule.results) > (meets ? 2 : kTurnsKept)) &&
         halve(false)) {
  }
  while (too_large() &&
         (schedule.parts > kPartsKept ||
          longest_part(formula, frame, schedule.parts) > kTurnsKept * schedule.chunk) &&
         halve(true)) {
    if (schedule.parts > kPartsKept) schedule.parts = ceil_div(schedule.parts, 2);
  }
  schedule.parts =
      std::min(schedule.parts, ceil_div(frame.reduced().least, part_grain(formula, frame)));
  const std::int64_t part = longest_part(formula, frame, schedule.parts);
  schedule.chunk = std::min(schedule.chunk, part);
  schedule.results = std::min(schedule.results, frame.kept().most);
  const std::int64_t groups = most_groups(frame, schedule.results);
  schedule.teams =
      meets ? groups : std::clamp<std::int64_t>(groups / (kTurnsKept - 1), 1, schedule.teams);
  return {with_formula(task.request, std::move(formula)), schedule};
}

void check_smaller(SizeProof& proof, const Task& task, const Schedule& schedule,
                   const Variables& sizes, std::int64_t elements) {
  const Instance smaller = smaller_instance(task, schedule, sizes, elements);
  const FormulaRequest fixed = at_sizes(smaller.request.formula.value(), sizes);
  const std::optional<Plan> plan = tiled_plan(Task(smaller.request), smaller.schedule);
  if (!plan || fixed.elements() > kLeeway * elements) return;
  const VasmListing listing = list_vasm(*plan, smaller.request, WithData::Yes);
  const Result result = check_text(listing.text, smaller.request, sizes, WithData::Yes);
  append(proof.errors, judge(result, listing.call_lines, is_waived_in_formula).errors);
  proof.checked_shape = fixed.largest_shape(fixed.tensors.front());
}

}  // namespace

FormulaRequest at_sizes(FormulaRequest formula, const Variables& sizes) {
  for (AxisSize& size : formula.sizes) {
    if (!size.name.empty()) size.values = {size.expr().evaluate(sizes)};
  }
  return formula;
}

SizeProof prove_at(const Plan& whole, const PlanRequest& request, const Task& task,
                   const Schedule& schedule, const Variables& sizes, const Allowance& allowance) {
  const FormulaRequest fixed = at_sizes(task.formula(), sizes);
  const bool runs = request.from == Space::Ub || fixed.elements() <= allowance.checked_elements;
  SizeProof proof;
  if (runs || whole.instructions(sizes) <= allowance.analysed_instructions) {
    const WithData data = runs ? WithData::Yes : WithData::No;
    const VasmListing listing = list_vasm(whole, request, data);
    const Result result = check_text(listing.text, request, sizes, data);
    Verdict verdict = judge(result, listing.call_lines, is_waived_in_formula);
    proof = {std::move(verdict.errors), std::move(verdict.waivers), result.timing.cycles};
    if (!result.checks.empty()) proof.error = result.checks.front().agreement.error;
    if (runs) proof.checked_shape = fixed.largest_shape(fixed.tensors.front());
  } else {
    Plan timed = whole;
    if (allowance.timed_instructions > 0)
      measure(timed, request, sizes, allowance.timed_instructions);
    proof.cycles = timed.cycles;
    proof.extrapolated = timed.extrapolated;
  }
  if (!runs && proof.errors.empty())
    check_smaller(proof, task, schedule, sizes, allowance.checked_elements);
  return proof;
}

}  // namespace vusim::plan
