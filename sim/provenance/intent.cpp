#include "sim/provenance/intent.h"

#include <algorithm>

namespace vusim::provenance {
namespace {

struct Subformula {
  Shape shape{1, 1};
  bool has_input = false;
  bool has_unreduced_input = false;
};

}  // namespace

Shape broadcast(Shape a, Shape b) {
  return {std::max(a.rows, b.rows), std::max(a.columns, b.columns)};
}

Shape reduced(Shape operand, std::optional<int> axis) {
  return {axis == 1 ? operand.rows : 1, axis == 0 ? operand.columns : 1};
}

Intent::Intent(const Expectation& expectation, const Trace& trace) : expectation_(expectation) {
  std::vector<Subformula> stack;
  std::vector<Reduction> reductions;
  for (const FormulaStep& step : expectation.formula) {
    if (step.op == FormulaOp::Constant) {
      stack.emplace_back();
    } else if (step.op == FormulaOp::Input) {
      stack.push_back({trace[step.input].shape, true, true});
      if (std::ranges::find(inputs_, step.input) == inputs_.end()) inputs_.push_back(step.input);
    } else if (reduces(step.op)) {
      Subformula& operand = stack.back();
      reductions.push_back({step.op, step.axis, operand.shape});
      operand = {reduced(operand.shape, step.axis), operand.has_input, false};
    } else if (takes_two(step.op)) {
      const Subformula right = stack.back();
      stack.pop_back();
      Subformula& left = stack.back();
      left = {broadcast(left.shape, right.shape), left.has_input || right.has_input,
              left.has_unreduced_input || right.has_unreduced_input};
      has_domain_ |= step.op == FormulaOp::Divide && right.has_input;
    } else if (step.op == FormulaOp::Log || step.op == FormulaOp::Sqrt) {
      has_domain_ |= stack.back().has_input;
    }
  }
  if (reductions.size() == 1 && !stack.back().has_unreduced_input &&
      stack.back().shape.elements() == trace[expectation.buffer].shape.elements()) {
    reduction_ = reductions.front();
  }
}

bool Intent::has_homes(const Buffer& input) const {
  return reduction_ &&
         (!reduction_->axis || input.shape.elements() == reduction_->operand.elements());
}

bool Intent::uses(FormulaOp op) const {
  const Formula& formula = expectation_.formula;
  return std::ranges::find(formula, op, &FormulaStep::op) != formula.end();
}

}  // namespace vusim::provenance
