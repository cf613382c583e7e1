#include "sim/provenance/intent.h"

#include <algorithm>

namespace vusim::provenance {
namespace {

struct Subformula {
  Shape shape;
  bool has_input = false;
  bool has_unreduced_input = false;
};

}  // namespace

std::int64_t Reduction::home_of(std::int64_t element) const {
  if (axes == Axes::every()) return 0;
  const Extents extents = extents_of(operand);
  std::int64_t home = 0;
  std::int64_t stride = 1;
  for (int axis = 0; axis < kMaxRank && element > 0; element /= extents[axis++]) {
    if (axes.has_from_last(axis)) continue;
    home += element % extents[axis] * stride;
    stride *= extents[axis];
  }
  return home;
}

Intent::Intent(const Expectation& expectation, const Trace& trace) : expectation_(expectation) {
  std::vector<Subformula> stack;
  std::vector<Reduction> reductions;
  bool scans = false;  // then an element reaches many places before any reduction
  for (const FormulaStep& step : expectation.formula) {
    const bool is_input = step.op == FormulaOp::Input;
    if (is_input && std::ranges::find(inputs_, step.input) == inputs_.end()) {
      inputs_.push_back(step.input);
    }
    if (step.op == FormulaOp::Divide || step.op == FormulaOp::Log || step.op == FormulaOp::Sqrt) {
      has_domain_ |= stack.back().has_input;
    }
    if (reduces(step.op)) reductions.push_back({step.op, step.axes, stack.back().shape});
    scans |= takes_axis(step.op) && !reduces(step.op);
    Subformula result{step.shape, is_input, is_input};
    for (int i = 0; i < operand_count(step.op); ++i) {
      result.has_input |= stack.back().has_input;
      result.has_unreduced_input |= stack.back().has_unreduced_input && !reduces(step.op);
      stack.pop_back();
    }
    stack.push_back(result);
  }
  if (reductions.size() == 1 && !scans && !stack.back().has_unreduced_input &&
      stack.back().shape.elements() == trace[expectation.buffer].shape.elements()) {
    reduction_ = reductions.front();
  }
}

bool Intent::adds() const {
  return uses(FormulaOp::Sum) || uses(FormulaOp::Mean) || uses(FormulaOp::Var) ||
         uses(FormulaOp::Cumsum);
}

bool Intent::jumps() const {
  return uses(FormulaOp::Where) || uses(FormulaOp::Round) ||
         std::ranges::any_of(expectation_.formula, is_condition, &FormulaStep::op);
}

bool Intent::has_homes(const Buffer& input) const {
  return reduction_ && (reduction_->axes == Axes::every() ||
                        input.shape.elements() == reduction_->operand.elements());
}

bool Intent::uses(FormulaOp op) const {
  const Formula& formula = expectation_.formula;
  return std::ranges::find(formula, op, &FormulaStep::op) != formula.end();
}

}  // namespace vusim::provenance
