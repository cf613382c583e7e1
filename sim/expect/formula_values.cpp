#include "sim/expect/formula_values.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <deque>
#include <numeric>

#include "isa/machine/kernels/float_units.h"

namespace vusim {
namespace {

// Elementwise terms are computed a strip of a row at a time, so a huge input is never copied.
constexpr std::int64_t kStripLength = 256;

using Strip = std::span<Bounded>;
// An element's indices, from the last axis to the first.
using Position = std::array<std::int64_t, kMaxRank>;

// Where a shape's elements lie. An axis of length 1 has no stride, which broadcasts it.
class Strides {
 public:
  explicit Strides(const Shape& shape) : rank_(shape.rank()) {
    const Extents extents = extents_of(shape);
    std::int64_t stride = 1;
    for (int axis = 0; axis < rank_; stride *= extents[axis++]) {
      strides_[axis] = extents[axis] == 1 ? 0 : stride;
    }
  }

  [[nodiscard]] std::int64_t offset(const Position& at) const {
    return std::inner_product(at.begin(), at.begin() + rank_, strides_.begin(), std::int64_t{0});
  }

 private:
  int rank_;
  Position strides_{};
};

// An input, an elementwise operation on other terms, or (as `Constant`) values already computed.
struct FormulaTerm {
  FormulaOp op = FormulaOp::Constant;
  Shape shape{1, 1};
  const Tensor* input = nullptr;
  std::array<const FormulaTerm*, 3> operands{};
  std::vector<Bounded> values;
  Strides strides{shape};
};

bool widens_to_float(const Tensor& input) {
  return input.type == DataType::F16 || input.type == DataType::F32;
}

void read_floats(const Tensor& input, std::int64_t first, std::span<float> floats) {
  const std::byte* elements = input.bytes.data() + (size_of(input.type) * first).count();
  if (input.type == DataType::F32) {
    std::memcpy(floats.data(), elements, floats.size_bytes());
    return;
  }
  const int whole = static_cast<int>(floats.size()) / kUnitWidth * kUnitWidth;
  float_units(Arithmetic::Fastest).widen(elements, floats.data(), whole);
  for (std::int64_t i = whole; i < std::ssize(floats); ++i) {
    floats[i] = static_cast<float>(input.value(first + i));
  }
}

void read_input(const Tensor& input, std::int64_t first, Strip strip) {
  if (!widens_to_float(input)) {
    for (Bounded& out : strip) out = {input.value(first++), 0};
    return;
  }
  std::array<float, kStripLength> floats;
  read_floats(input, first, std::span(floats).first(strip.size()));
  for (std::size_t i = 0; i < strip.size(); ++i) strip[i] = {floats[i], 0};
}

// Of consecutive elements of a float input. Running sums side by side do not wait for each other.
SumOfTerms sum_elements(const Tensor& input, std::int64_t first, std::int64_t count) {
  constexpr std::int64_t kSums = 4;
  std::array<double, kSums> sums{};
  std::array<double, kSums> magnitudes{};
  std::array<float, kStripLength> floats;
  for (std::int64_t done = 0; done < count; done += kStripLength) {
    const std::int64_t length = std::min(kStripLength, count - done);
    read_floats(input, first + done, std::span(floats).first(length));
    std::fill(floats.begin() + length, floats.begin() + ceil_div(length, kSums) * kSums, 0.0F);
    for (std::int64_t i = 0; i < length; i += kSums) {
#pragma GCC unroll 4
      for (std::int64_t k = 0; k < kSums; ++k) {
        sums[k] += floats[i + k];
        magnitudes[k] += std::abs(floats[i + k]);
      }
    }
  }
  return {std::accumulate(sums.begin(), sums.end(), 0.0),
          std::accumulate(magnitudes.begin(), magnitudes.end(), 0.0)};
}

// One result of a reduction, fed its elements in order.
class RunningReduction {
 public:
  RunningReduction() = default;
  RunningReduction(SumOfTerms terms, std::int64_t count) : count_(count), terms_(terms) {}

  void add(FormulaOp op, std::span<const Bounded> elements) {
    if (is_summation(op)) {
      add_terms(elements);
    } else {
      add_candidates(op == FormulaOp::Max || op == FormulaOp::Argmax ? 1 : -1, elements);
    }
    count_ += std::ssize(elements);
  }

  [[nodiscard]] Bounded result(FormulaOp op, const WorkingPrecision& precision) const {
    if (op == FormulaOp::Max || op == FormulaOp::Min) return best_;
    if (finds_index(op)) return {static_cast<double>(index_), 0};
    Bounded sum = bound_sum(terms_, count_, precision.sums);
    const Bounded count{static_cast<double>(count_), 0};
    if (op == FormulaOp::Mean) {
      apply_bounded(FormulaOp::Divide, precision.others, {&sum, 1}, {&count, 1});
    }
    return sum;
  }

 private:
  void add_terms(std::span<const Bounded> elements) {
    SumOfTerms strip;
    for (const Bounded& element : elements) {
      strip.sum += element.value;
      strip.magnitude += std::abs(element.value);
      strip.error += element.error;
    }
    terms_ = {terms_.sum + strip.sum, terms_.magnitude + strip.magnitude,
              terms_.error + strip.error};
  }

  // The first NaN wins, then the highest `sign * value`, with +0 above -0 as on the chip.
  void add_candidates(double sign, std::span<const Bounded> elements) {
    for (std::int64_t i = 0; i < std::ssize(elements); ++i) {
      const double candidate = sign * elements[i].value;
      const double best = sign * best_.value;
      const bool wins = candidate == best ? std::signbit(best) && !std::signbit(candidate)
                                          : !(candidate < best) && !std::isnan(best);
      if (wins || count_ + i == 0) {
        best_.value = elements[i].value;
        index_ = count_ + i;
      }
      best_.error = std::max(best_.error, elements[i].error);
    }
  }

  std::int64_t count_ = 0;
  SumOfTerms terms_;
  Bounded best_;
  std::int64_t index_ = 0;
};

// NaN comes last, as in NumPy. No element moves further than the largest error.
void sort_line(Strip line) {
  const double error = std::ranges::max(line, {}, &Bounded::error).error;
  std::ranges::sort(line, [](Bounded a, Bounded b) {
    return a.value < b.value || (std::isnan(b.value) && !std::isnan(a.value));
  });
  for (Bounded& element : line) element.error = error;
}

void accumulate_line(Strip line, const WorkingPrecision& precision) {
  RunningReduction total;
  for (Bounded& element : line) {
    total.add(FormulaOp::Sum, {&element, 1});
    element = total.result(FormulaOp::Sum, precision);
  }
}

class FormulaEvaluator {
 public:
  FormulaEvaluator(const InitialData& data, const WorkingPrecision& precision)
      : data_(data), precision_(precision) {}

  const FormulaTerm& build(const Formula& formula) {
    std::vector<const FormulaTerm*> stack;
    for (const FormulaStep& step : formula) {
      FormulaTerm term{.op = step.op, .shape = step.shape};
      for (int i = operand_count(step.op) - 1; i >= 0; --i) {
        term.operands[i] = stack.back();
        stack.pop_back();
      }
      if (step.op == FormulaOp::Constant) {
        term.values = {constant(step.constant)};
      } else if (step.op == FormulaOp::Input) {
        term.input = data_[static_cast<std::size_t>(step.input)].get();
      } else if (takes_axis(step.op)) {
        term.op = FormulaOp::Constant;
        term.values = along_axes(step, *term.operands[0]);
      }
      stack.push_back(&terms_.emplace_back(std::move(term)));
    }
    return *stack.back();
  }

  // Calls `visit(position, strip)` in order over a term broadcast to `shape`.
  template <class Visit>
  void for_each_strip(const FormulaTerm& term, const Shape& shape, Visit visit) {
    const Extents extents = extents_of(shape);
    std::vector<Bounded> storage(std::min(kStripLength, shape.columns));
    Position at{};
    for (std::int64_t row = 0; row < shape.rows; ++row) {
      for (at[0] = 0; at[0] < shape.columns; at[0] += kStripLength) {
        const Strip strip = Strip(storage).first(std::min(kStripLength, shape.columns - at[0]));
        compute(term, at, strip, 0);
        visit(at, strip);
      }
      for (int axis = 1; axis < kMaxRank && ++at[axis] == extents[axis]; ++axis) at[axis] = 0;
    }
  }

 private:
  // A program may hold a constant in its narrowest type.
  [[nodiscard]] Bounded constant(double value) const {
    const bool exact = decode(DataType::Bf16, encode(DataType::Bf16, value)) == value;
    return exact ? Bounded{value, 0} : precision_.others.round({value, 0});
  }

  std::vector<Bounded> along_axes(const FormulaStep& step, const FormulaTerm& operand) {
    if (!reduces(step.op)) return scan(step, operand);
    if (step.op != FormulaOp::Var) return reduce(step.op, step, operand);
    const FormulaTerm mean{.shape = step.shape, .values = reduce(FormulaOp::Mean, step, operand)};
    const FormulaTerm deviation{FormulaOp::Subtract, operand.shape, nullptr, {&operand, &mean}};
    const FormulaTerm square{FormulaOp::Multiply, operand.shape, nullptr, {&deviation, &deviation}};
    return reduce(FormulaOp::Mean, step, square);
  }

  std::vector<Bounded> reduce(FormulaOp op, const FormulaStep& step, const FormulaTerm& operand) {
    std::vector<RunningReduction> results(step.shape.elements());
    // With the last axes reduced, each result has consecutive elements.
    const bool consecutive = std::has_single_bit(step.axes.bits + 1U);
    if (is_summation(op) && consecutive && operand.input != nullptr &&
        widens_to_float(*operand.input)) {
      const std::int64_t count = operand.shape.elements() / std::ssize(results);
      for (std::int64_t i = 0; i < std::ssize(results); ++i) {
        results[i] = {sum_elements(*operand.input, i * count, count), count};
      }
    } else {
      const Strides homes(step.shape);
      for_each_strip(operand, operand.shape, [&](const Position& at, Strip strip) {
        std::int64_t home = homes.offset(at);
        if (step.axes.has_from_last(0)) return results[home].add(op, strip);
        for (const Bounded& element : strip) results[home++].add(op, {&element, 1});
      });
    }
    std::vector<Bounded> values;
    values.reserve(results.size());
    for (const RunningReduction& result : results) values.push_back(result.result(op, precision_));
    return values;
  }

  // Cumsum or Sort, which turn each line along the axis into another.
  std::vector<Bounded> scan(const FormulaStep& step, const FormulaTerm& operand) {
    std::vector<Bounded> values;
    values.reserve(operand.shape.elements());
    for_each_strip(operand, operand.shape, [&](const Position&, Strip strip) {
      values.insert(values.end(), strip.begin(), strip.end());
    });
    const Extents extents = extents_of(step.shape);
    const int axis = std::countr_zero(step.axes.bits);
    const std::int64_t stride = std::accumulate(extents.begin(), extents.begin() + axis,
                                                std::int64_t{1}, std::multiplies{});
    const std::int64_t length = extents[axis];
    std::vector<Bounded> line(length);
    for (std::int64_t index = 0; index * length < std::ssize(values); ++index) {
      const std::int64_t first = index / stride * stride * length + index % stride;
      for (std::int64_t i = 0; i < length; ++i) line[i] = values[first + i * stride];
      if (step.op == FormulaOp::Sort) {
        sort_line(line);
      } else {
        accumulate_line(line, precision_);
      }
      for (std::int64_t i = 0; i < length; ++i) values[first + i * stride] = line[i];
    }
    return values;
  }

  // The spare strips below `held` hold other operands.
  void compute(const FormulaTerm& term, const Position& at, Strip strip, std::size_t held) {
    if (term.shape.columns == 1 && strip.size() > 1) {
      compute(term, at, strip.first(1), held);
      return std::fill(strip.begin() + 1, strip.end(), strip.front());
    }
    if (term.op == FormulaOp::Input) return read_input(*term.input, term.strides.offset(at), strip);
    if (term.op == FormulaOp::Constant) {
      std::copy_n(term.values.begin() + term.strides.offset(at), strip.size(), strip.begin());
      return;
    }
    std::array<Strip, 3> operands{strip};
    compute(*term.operands[0], at, strip, held);
    for (int i = 1; i < operand_count(term.op); ++i) {
      if (held == spare_.size()) spare_.emplace_back();
      operands[i] = Strip(spare_[held++]).first(strip.size());
      compute(*term.operands[i], at, operands[i], held);
    }
    apply_bounded(term.op, precision_.others, strip, operands[1], operands[2]);
  }

  const InitialData& data_;
  WorkingPrecision precision_;
  std::deque<FormulaTerm> terms_;
  std::deque<std::array<Bounded, kStripLength>> spare_;
};

}  // namespace

void compute_formula(const Formula& formula, const Shape& shape, const InitialData& data,
                     const WorkingPrecision& precision,
                     const std::function<void(std::span<const Bounded>)>& take) {
  FormulaEvaluator evaluator(data, precision);
  evaluator.for_each_strip(evaluator.build(formula), shape,
                           [&](const Position&, Strip strip) { take(strip); });
}

}  // namespace vusim
