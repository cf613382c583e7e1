#include "tools/plan/report/formula_remarks.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/report/text.h"

namespace vusim {
namespace {

std::string proof_remark(const PlanAnswer& answer) {
  const ProvedPlan& winner = answer.winner();
  if (winner.error) {
    return "Proved: it passes vusim check. Scratch is in bytes; error is the largest distance from "
           "the exact result on generated data.";
  }
  if (winner.routes_traced) {
    return "Proved from the trace: no hazard, and each input reaches its own result as it should.";
  }
  if (!winner.checked_shape) return "It is too large to run on data here; vusim check does that.";
  return fmt::format(
      "It is too large to run on data here, so the same schedule passed vusim check at {}, with "
      "fewer groups or chunks. Scratch is in bytes.",
      shape_text(*winner.checked_shape));
}

std::string range_remark(const std::vector<PlannedSize>& sizes) {
  const auto whole =
      std::ranges::count_if(sizes, [](const PlannedSize& size) { return size.error.has_value(); });
  const auto left =
      std::ranges::count_if(sizes, [](const PlannedSize& size) { return !size.checked_shape; });
  const std::int64_t smaller = std::ssize(sizes) - whole - left;
  std::string remark = fmt::format("Of {}, {} passed vusim check",
                                   counted(std::ssize(sizes), "size"), grouped(whole));
  if (smaller > 0)
    remark +=
        fmt::format(", and {} passed it with the fixed dimensions cut down", grouped(smaller));
  if (left > 0) remark += fmt::format("; {} are too large to run on data here", grouped(left));
  return remark + ". The kernel also takes the sizes between them.";
}

// As in softmax without its maximum.
bool sums_bare_exponentials(const Formula& steps) {
  const auto has = [&](FormulaOp op) {
    return std::ranges::count(steps, op, &FormulaStep::op) > 0;
  };
  return !has(FormulaOp::Max) &&
         std::ranges::adjacent_find(steps, [](const FormulaStep& a, const FormulaStep& b) {
           return a.op == FormulaOp::Exp && is_summation(b.op);
         }) != steps.end();
}

// An index is known to be small enough.
bool has_wide_integers(const FormulaRequest& formula) {
  return std::ranges::any_of(formula.tensors, [&](const FormulaTensor& tensor) {
    return tensor.type == DataType::I32 &&
           (&tensor != &formula.output() || !finds_index(formula.steps.back().op));
  });
}

}  // namespace

std::vector<std::string> formula_remarks(const PlanAnswer& answer) {
  const Formula& steps = answer.request.formula->steps;
  std::vector<std::string> remarks{answer.sizes.empty() ? proof_remark(answer)
                                                        : range_remark(answer.sizes)};
  if (answer.winner().plan.extrapolated ||
      std::ranges::any_of(answer.sizes, &PlannedSize::extrapolated)) {
    remarks.emplace_back("Runs that are too long to time here are extrapolated from their start.");
  }
  if (answer.runners_up_too_long) {
    remarks.emplace_back("Runners-up are left out where timing them would take too long.");
  }
  if (answer.request.formula->sum_excess() > 1) {
    remarks.emplace_back(
        "So long a sum can overflow its f16 output, even on values below 1. --accumulate f32 gives "
        "an f32 output.");
  }
  if (has_wide_integers(answer.request.formula.value())) {
    remarks.emplace_back(
        "Warning: the plan computes in f32, so an i32 input or partial result beyond 16,777,216 is "
        "rounded. The proof's data stays below that.");
  }
  if (sums_bare_exponentials(steps)) {
    remarks.emplace_back(
        "The plan computes the formula as it is written, so exp overflows f32 from 88.7 on. "
        "Subtracting the maximum first avoids that.");
  }
  if (std::ranges::any_of(steps, finds_index, &FormulaStep::op)) {
    remarks.emplace_back(
        "An index is the first of equal values; with a NaN among them it is the last position.");
  }
  if (answer.winner().plan.sums_atomically) remarks.emplace_back(kAtomicsRemark);
  return remarks;
}

}  // namespace vusim
