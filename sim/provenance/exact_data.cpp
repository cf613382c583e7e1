#include "sim/provenance/exact_data.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "isa/table/instruction_table.h"
#include "sim/expect/rounding_bound.h"
#include "sim/provenance/reach.h"

namespace vusim::provenance {
namespace {

constexpr std::array kAmplitudes{7, 3, 1};
// Room for a program that adds something and takes it away again.
constexpr double kHeadroom = 2;
constexpr double kLargestProduct = 0x1p62;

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
  if (intent.has_domain() || intent.approximates() || intent.uses(FormulaOp::Log) ||
      intent.uses(FormulaOp::Sqrt) || intent.uses(FormulaOp::Var)) {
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

// Of an elementwise step.
Extent combine(const FormulaStep& step, std::span<const Extent> operands) {
  const FormulaOp op = step.op;
  const Extent a = operands[op == FormulaOp::Where ? 1 : 0];
  const Extent b = operands.back();
  if (op == FormulaOp::Round) return {step.shape, std::ceil(a.size), a.sparse};
  if (operands.size() == 1) return a;
  if (is_condition(op)) return {step.shape, 1};
  if (op == FormulaOp::Multiply) return {step.shape, a.size * b.size, a.sparse || b.sparse};
  if (op == FormulaOp::Divide) return {step.shape, a.size / b.size, a.sparse};
  if (op == FormulaOp::Add || op == FormulaOp::Subtract) {
    return {step.shape, a.size + b.size, a.sparse && b.sparse};
  }
  return {step.shape, std::max(a.size, b.size),
          (a.sparse || a.size == 0) && (b.sparse || b.size == 0)};
}

// How many terms of one sum are not 0, when along each axis only one in `stride` is.
std::int64_t terms_of_sum(const Shape& operand, Axes axes, std::int64_t stride) {
  if (axes == Axes::every()) return ceil_div(operand.elements(), stride);
  const Extents extents = extents_of(operand);
  std::int64_t terms = 1;
  std::int64_t longest = 1;
  for (int axis = 0; axis < kMaxRank; ++axis) {
    if (!axes.has_from_last(axis)) continue;
    terms *= extents[axis];
    longest = std::max(longest, extents[axis]);
  }
  return terms / longest * ceil_div(longest, stride);
}

}  // namespace

ExactData::ExactData(const Subject& subject, const Intent& intent)
    : subject_(&subject), intent_(&intent) {
  for (const BufferId input : intent.inputs()) {
    const Shape& shape = subject.program.trace[input].shape;
    // Inputs that meet only after reductions need not broadcast against each other.
    const auto volume = [](const Shape& of) { return static_cast<double>(of.elements()); };
    if (volume(shape_) * volume(shape) < kLargestProduct) {
      shape_ = broadcast(shape_, shape);
    } else if (shape.elements() > shape_.elements()) {
      shape_ = shape;
    }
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
    } else if (takes_axis(step.op)) {
      const Extent operand = stack.back();
      const bool thinned = operand.sparse && intent_->reduction() != nullptr;
      const bool adds = is_summation(step.op) || step.op == FormulaOp::Cumsum;
      const std::int64_t terms =
          adds ? terms_of_sum(operand.shape, step.axes, thinned ? stride_ : 1) : 1;
      stack.back() = {step.shape, operand.size * static_cast<double>(terms)};
    } else {
      const std::size_t count = operand_count(step.op);
      const Extent result = combine(step, std::span(stack).last(count));
      stack.resize(stack.size() - count);
      stack.push_back(result);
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
  const bool by_rows =
      intent_->reduction() != nullptr && intent_->reduction()->axes != Axes::every();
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
    // Turns run along diagonals, so that all axes are thinned alike.
    const std::int64_t length = by_rows ? buffer.shape.columns : tensor->size();
    for (std::int64_t row = 0; row * length < tensor->size(); ++row) {
      std::int64_t diagonal = row;
      if (by_rows && buffer.shape.rank() > 2) {
        const std::vector<std::int64_t> indices = buffer.shape.indices_of_row(row);
        diagonal = std::accumulate(indices.begin(), indices.end(), std::int64_t{0});
      }
      for (std::int64_t column = (round + diagonal) % stride; column < length; column += stride) {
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
