#include "tools/plan/search/schedules/formula_bound.h"

#include <algorithm>
#include <set>

#include "sim/chip/cost.h"
#include "tools/plan/code/layout.h"
#include "tools/plan/formula/term_text.h"

namespace vusim::plan {
namespace {

double cycles_per_element(Opcode opcode, DataType type, const Chip& chip) {
  Op op = make_op(opcode);
  for (Operand& operand : op.operands) operand.type = type;
  return static_cast<double>(peak_cost_of(op, chip.figures()).working.count()) /
         static_cast<double>(repeat_lanes(type));
}

// A sum needs f32, and V computes in no other type than that and f16.
DataType narrowest_arithmetic(const FormulaRequest& formula) {
  const auto is_half = [](const FormulaTensor& tensor) {
    return tensor.type != DataType::F32 && tensor.type != DataType::Bf16;
  };
  const auto sums = [](const FormulaStep& step) {
    return is_summation(step.op) || step.op == FormulaOp::Var;
  };
  return std::ranges::all_of(formula.tensors, is_half) && std::ranges::none_of(formula.steps, sums)
             ? DataType::F16
             : DataType::F32;
}

// The instruction that a step takes at the least, if any. A constant factor can merge with a
// neighbour, and a divisor that is smaller than the result can be inverted first.
std::optional<Opcode> least_instruction(const Formula& steps, std::size_t index, std::size_t left) {
  using enum FormulaOp;
  const FormulaOp op = steps[index].op;
  if (operand_count(op) == 0 || op == Negate) return std::nullopt;
  const FormulaStep& last = steps[index - 1];
  if ((op == Multiply || op == Divide) && last.shape.elements() == 1 && last.op == Constant)
    return std::nullopt;
  if (op == Multiply && steps[left].op == Constant) return std::nullopt;
  if (reduces(op) && axes_reduced_by(steps, index).bits == 0) return std::nullopt;
  if (op == Divide && last.shape == steps[index].shape) return Opcode::Div;
  return op == Exp || op == Log || op == Sqrt || op == Tanh || op == Erf ? Opcode::Exp
                                                                         : Opcode::Add;
}

double elements_of(const FormulaRequest& formula, const Shape& shape) {
  double elements = 1;
  for (int axis = 0; axis < kMaxRank; ++axis) {
    if (extents_of(shape)[axis] > 1) elements *= static_cast<double>(formula.sizes[axis].most());
  }
  return elements;
}

// Each different term counts once, at its instruction's peak rate; so does each conversion.
double vector_cycles(const FormulaRequest& formula, const Chip& chip) {
  const DataType type = narrowest_arithmetic(formula);
  const std::vector<std::string> texts = term_texts(formula);
  std::set<std::string> counted;
  std::vector<std::size_t> stack;
  double cycles = 0;
  for (std::size_t index = 0; index < formula.steps.size(); ++index) {
    const FormulaStep& step = formula.steps[index];
    const auto operands = static_cast<std::size_t>(operand_count(step.op));
    const std::size_t left = operands == 0 ? index : stack[stack.size() - operands];
    stack.resize(stack.size() - operands);
    stack.push_back(index);
    const std::optional<Opcode> opcode = least_instruction(formula.steps, index, left);
    if (!opcode || !counted.insert(texts[index]).second) continue;
    double elements = elements_of(formula, step.shape);
    if (reduces(step.op)) elements = elements_of(formula, formula.steps[left].shape) - elements;
    // A variance squares, and then adds.
    cycles +=
        elements * cycles_per_element(*opcode, type, chip) * (step.op == FormulaOp::Var ? 2 : 1);
  }
  for (const FormulaTensor& tensor : formula.tensors) {
    if (tensor.type == type) continue;
    cycles += static_cast<double>(formula.largest_shape(tensor).elements()) *
              cycles_per_element(Opcode::Add, type, chip);
  }
  return cycles;
}

}  // namespace

Demand demand_of(const Task& task) {
  const FormulaRequest& formula = task.formula();
  Demand demand{.vector_cycles = vector_cycles(formula, task.request.chip)};
  for (const FormulaTensor& tensor : formula.tensors) {
    const Bytes bytes = size_of(tensor.type) * formula.largest_shape(tensor).elements();
    (&tensor == &formula.output() ? demand.written : demand.read) +=
        static_cast<double>(bytes.count());
  }
  return demand;
}

Cycles fixed_cycles(const PlanRequest& request) {
  const ChipFigures& figures = request.chip.figures();
  if (request.from == Space::Ub) return figures.scalar.head.value;
  return figures.gm.first_read.value + figures.gm.read_latency.value +
         figures.gm.write_latency.value;
}

Cycles formula_bound(const Demand& demand, const PlanRequest& request, double share) {
  const ChipFigures& figures = request.chip.figures();
  double cycles = demand.vector_cycles * share;
  if (request.from == Space::Gm) {
    constexpr double kMebibyte = 1024.0 * 1024;
    const double written_back = std::max(0.0, demand.written - figures.l2.size.value * kMebibyte);
    const double link = demand.read + written_back * figures.gm.write_back_cost.value;
    cycles = std::max({cycles, link / figures.gm.bandwidth.value,
                       demand.read * share / figures.gm.read_rate.value,
                       demand.written * share / figures.gm.write_rate.value});
  }
  return fixed_cycles(request) + Cycles{static_cast<std::int64_t>(cycles)};
}

}  // namespace vusim::plan
