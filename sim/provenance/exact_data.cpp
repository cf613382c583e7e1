#include "sim/provenance/exact_data.h"

#include <algorithm>
#include <cmath>

#include "isa/table/instruction_table.h"
#include "sim/expect/rounding_bound.h"
#include "sim/provenance/reach.h"

namespace vusim::provenance {
namespace {

constexpr std::array kAmplitudes{7, 3, 1};
// Room for a program that adds something and takes it away again.
constexpr double kHeadroom = 2;

// Up to this, the type holds every whole number.
double whole_number_limit(DataType type) {
  return is_float(type) ? 1 / Precision::of(type).relative : largest(type);
}

// Inputs may be narrower than anything that is computed from them.
double whole_number_limit(const Trace& trace, BufferId output) {
  double limit =
      std::min(whole_number_limit(trace[output].type), whole_number_limit(DataType::F32));
  trace.for_each_op([&](OpRef, const Op& op) {
    if (op.opcode > Opcode::Cast && op.opcode != Opcode::SetValue) return;
    if (op.opcode == Opcode::Duplicate) return;
    limit = std::min(limit, whole_number_limit(op[Role::Dst].type));
  });
  return limit;
}

bool stays_whole(const Intent& intent) {
  if (intent.has_domain() || intent.uses(FormulaOp::Exp) || intent.uses(FormulaOp::Log) ||
      intent.uses(FormulaOp::Sqrt)) {
    return false;
  }
  // The ties in such data would test nothing but how a program breaks them.
  return !intent.uses(FormulaOp::Argmax) && !intent.uses(FormulaOp::Argmin);
}

std::optional<double> largest_if_whole(const Tensor& tensor) {
  double most = 0;
  for (std::int64_t index = 0; index < tensor.size(); ++index) {
    const double size = std::abs(tensor.value(index));
    if (!std::isfinite(size) || size != std::floor(size)) return std::nullopt;
    most = std::max(most, size);
  }
  return most;
}

struct Extent {
  Shape shape{1, 1};
  double size = 0;
  bool sparse = false;  // it is 0 wherever the largest inputs are
};

Extent combine(FormulaOp op, Extent a, Extent b) {
  const Shape shape = broadcast(a.shape, b.shape);
  if (op == FormulaOp::Multiply) return {shape, a.size * b.size, a.sparse || b.sparse};
  if (op == FormulaOp::Divide) return {shape, a.size / b.size, a.sparse};
  return {shape, a.size + b.size, a.sparse && b.sparse};
}

}  // namespace

ExactData::ExactData(const Subject& subject, const Intent& intent)
    : subject_(&subject), intent_(&intent) {
  for (const BufferId input : intent.inputs()) {
    shape_ = broadcast(shape_, subject.program.trace[input].shape);
  }
}

std::optional<ExactData> ExactData::plan(const Subject& subject, const Intent& intent) {
  const auto is_free = [&](BufferId input) { return subject.is_free(input); };
  if (!stays_whole(intent) || std::ranges::none_of(intent.inputs(), is_free)) return std::nullopt;
  const double limit =
      whole_number_limit(subject.program.trace, intent.expectation().buffer) / kHeadroom;
  ExactData data(subject, intent);
  for (const BufferId input : intent.inputs()) {
    if (is_free(input)) continue;
    const std::optional<double> size =
        largest_if_whole(*subject.data[static_cast<std::size_t>(input)]);
    if (!size) return std::nullopt;
    data.given_sizes_[input] = *size;
  }
  for (const int amplitude : kAmplitudes) {
    data.amplitude_ = amplitude;
    if (data.largest_partial_result() <= limit) return data;
  }
  // An odd stride visits every lane.
  data.stride_ = static_cast<std::int64_t>(std::min(data.largest_partial_result() / limit,
                                                    static_cast<double>(data.elements()))) |
                 1;
  for (; data.stride_ <= data.elements(); data.stride_ = (data.stride_ * 9 / 8 + 1) | 1) {
    if (data.largest_partial_result() <= limit) return data;
  }
  return std::nullopt;
}

bool ExactData::divides() const {
  const auto is_fraction = [](const FormulaStep& step) {
    return step.op == FormulaOp::Constant && step.constant != std::floor(step.constant);
  };
  return intent_->uses(FormulaOp::Mean) || intent_->uses(FormulaOp::Divide) ||
         std::ranges::any_of(intent_->expectation().formula, is_fraction);
}

bool ExactData::thins_every_term() const {
  return std::ranges::any_of(intent_->inputs(), [&](BufferId input) {
    return !given_sizes_.contains(input) &&
           subject_->program.trace[input].shape.elements() == elements();
  });
}

double ExactData::largest_partial_result() const {
  std::vector<Extent> stack;
  double most = 0;
  for (const FormulaStep& step : intent_->expectation().formula) {
    if (step.op == FormulaOp::Constant) {
      stack.push_back({.size = std::abs(step.constant)});
      continue;
    }
    if (step.op == FormulaOp::Input) {
      const Shape shape = subject_->program.trace[step.input].shape;
      if (const auto given = given_sizes_.find(step.input); given != given_sizes_.end()) {
        stack.push_back({shape, given->second});
      } else {
        stack.push_back({shape, static_cast<double>(amplitude_), shape.elements() == elements()});
      }
    } else if (takes_two(step.op)) {
      const Extent right = stack.back();
      stack.pop_back();
      stack.back() = combine(step.op, stack.back(), right);
    } else if (reduces(step.op)) {
      const Extent operand = stack.back();
      const Shape shape = reduced(operand.shape, step.axis);
      std::int64_t terms = operand.shape.elements() / shape.elements();
      if (operand.sparse && intent_->reduction() != nullptr) terms = ceil_div(terms, stride_);
      if (!is_summation(step.op)) terms = 1;
      stack.back() = {shape, operand.size * static_cast<double>(terms)};
    }
    most = std::max(most, stack.back().size);
  }
  return most;
}

std::vector<ElementBits> ExactData::palette(BufferId input) const {
  const DataType type = subject_->program.trace[input].type;
  const ValueRange signs = subject_->declared_range(input).value_or(ValueRange{-1, 1});
  const bool positive = signs.high > 0 || is_unsigned(type);
  // Terms that do not cancel keep a wrong divisor in sight.
  const bool negative = !positive || (signs.low < 0 && !is_unsigned(type) && !divides());
  std::vector<ElementBits> values;
  for (int size = 1; size <= amplitude_; ++size) {
    if (positive) values.push_back(encode(type, size));
    if (negative) values.push_back(encode(type, -size));
  }
  return values;
}

InitialData ExactData::make(std::int64_t round, std::int64_t begin, std::int64_t end) const {
  const bool by_rows = intent_->reduction() != nullptr && intent_->reduction()->axis;
  InitialData data = subject_->data;
  for (const BufferId input : intent_->inputs()) {
    if (given_sizes_.contains(input)) continue;
    const Buffer& buffer = subject_->program.trace[input];
    const std::vector<ElementBits> values = palette(input);
    const std::uint64_t stream =
        std::uint64_t{scatter(subject_->seed + scatter(static_cast<unsigned>(input)))} << 32;
    auto tensor = std::make_shared<Tensor>(Tensor::zeros(buffer.type, buffer.shape));
    const bool thinned = tensor->size() == elements();
    const std::int64_t stride = thinned ? stride_ : 1;
    // Turns run along diagonals, so that rows and columns are thinned alike.
    const std::int64_t length = by_rows ? buffer.shape.columns : tensor->size();
    for (std::int64_t row = 0; row * length < tensor->size(); ++row) {
      for (std::int64_t column = (round + row) % stride; column < length; column += stride) {
        const std::int64_t index = row * length + column;
        if (thinned && (index < begin || index >= end)) continue;
        const std::uint64_t fraction = scatter(stream + index);
        tensor->set_bits(index, values[fraction * values.size() >> 32]);
      }
    }
    data[static_cast<std::size_t>(input)] = std::move(tensor);
  }
  return data;
}

}  // namespace vusim::provenance
