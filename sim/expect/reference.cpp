#include "sim/expect/reference.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>

#include "isa/machine/kernels/float_units.h"
#include "sim/expect/rounding_bound.h"

namespace vusim {
namespace {

// Elementwise terms are computed a strip of a row at a time, so a huge input is never copied.
constexpr std::int64_t kStripLength = 256;

using Strip = std::span<Bounded>;

// An input, an elementwise operation on other terms, or (as `Constant`) values already computed.
struct FormulaTerm {
  FormulaOp op = FormulaOp::Constant;
  Shape shape{1, 1};
  const Tensor* input = nullptr;
  std::vector<FormulaTerm> operands;
  std::vector<Bounded> values;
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
    if (op == FormulaOp::Argmax || op == FormulaOp::Argmin) return {static_cast<double>(index_), 0};
    const Bounded sum = bound_sum(terms_, count_, precision.sums);
    if (op == FormulaOp::Sum) return sum;
    return apply_bounded(FormulaOp::Divide, sum, {static_cast<double>(count_), 0},
                         precision.others);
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

class FormulaEvaluator {
 public:
  FormulaEvaluator(const Trace& trace, const InitialData& data)
      : trace_(trace), data_(data), precision_(WorkingPrecision::of(trace)) {}

  [[nodiscard]] FormulaTerm build(const Formula& formula) const {
    std::vector<FormulaTerm> stack;
    for (const FormulaStep& step : formula) {
      if (step.op == FormulaOp::Constant) {
        // A program may hold a constant in its narrowest type.
        const Bounded constant{step.constant, 0};
        const bool exact =
            decode(DataType::Bf16, encode(DataType::Bf16, step.constant)) == step.constant;
        stack.push_back({.values = {exact ? constant : precision_.others.round(constant)}});
      } else if (step.op == FormulaOp::Input) {
        const Tensor* input = data_[static_cast<std::size_t>(step.input)].get();
        stack.push_back({.op = step.op, .shape = trace_[step.input].shape, .input = input});
      } else if (step.op >= FormulaOp::Sum) {
        stack.back() = reduce(step, stack.back());
      } else {
        combine(step.op, stack);
      }
    }
    return std::move(stack.back());
  }

  // Calls `visit(row, column, strip)` over a term broadcast to `shape`.
  template <class Visit>
  void for_each_strip(const FormulaTerm& term, Shape shape, Visit visit) const {
    std::vector<Bounded> storage(std::min(kStripLength, shape.columns));
    for (std::int64_t row = 0; row < shape.rows; ++row) {
      for (std::int64_t column = 0; column < shape.columns; column += kStripLength) {
        const Strip strip = Strip(storage).first(std::min(kStripLength, shape.columns - column));
        compute(term, row, column, strip);
        visit(row, column, strip);
      }
    }
  }

 private:
  static void combine(FormulaOp op, std::vector<FormulaTerm>& stack) {
    FormulaTerm term{.op = op};
    const int count = op >= FormulaOp::Add ? 2 : 1;
    std::move(stack.end() - count, stack.end(), std::back_inserter(term.operands));
    stack.resize(stack.size() - count);
    for (const FormulaTerm& operand : term.operands) {
      term.shape.rows = std::max(term.shape.rows, operand.shape.rows);
      term.shape.columns = std::max(term.shape.columns, operand.shape.columns);
    }
    stack.push_back(std::move(term));
  }

  [[nodiscard]] FormulaTerm reduce(const FormulaStep& step, const FormulaTerm& operand) const {
    FormulaTerm term;
    term.shape = {step.axis == 1 ? operand.shape.rows : 1,
                  step.axis == 0 ? operand.shape.columns : 1};
    std::vector<RunningReduction> results(term.shape.elements());
    feed(results, step, operand);
    for (const RunningReduction& result : results) {
      term.values.push_back(result.result(step.op, precision_));
    }
    return term;
  }

  void feed(std::span<RunningReduction> results, const FormulaStep& step,
            const FormulaTerm& operand) const {
    if (is_summation(step.op) && step.axis != 0 && operand.input != nullptr &&
        widens_to_float(*operand.input)) {
      const std::int64_t count = operand.shape.elements() / std::ssize(results);
      for (std::int64_t i = 0; i < std::ssize(results); ++i) {
        results[i] = {sum_elements(*operand.input, i * count, count), count};
      }
      return;
    }
    for_each_strip(operand, operand.shape, [&](std::int64_t row, std::int64_t column, Strip strip) {
      if (step.axis != 0) return results[step.axis == 1 ? row : 0].add(step.op, strip);
      for (const Bounded& element : strip) results[column++].add(step.op, {&element, 1});
    });
  }

  void compute(const FormulaTerm& term, std::int64_t row, std::int64_t column, Strip strip) const {
    if (term.shape.columns == 1 && (column > 0 || strip.size() > 1)) {
      compute(term, row, 0, strip.first(1));
      return std::fill(strip.begin() + 1, strip.end(), strip.front());
    }
    const std::int64_t first = (term.shape.rows == 1 ? 0 : row) * term.shape.columns + column;
    if (term.op == FormulaOp::Input) return read_input(*term.input, first, strip);
    if (term.op == FormulaOp::Constant) {
      std::copy_n(term.values.begin() + first, strip.size(), strip.begin());
      return;
    }
    std::vector<Bounded> second(strip.size());
    compute(term.operands.front(), row, column, strip);
    if (term.operands.size() > 1) compute(term.operands.back(), row, column, second);
    for (std::size_t i = 0; i < strip.size(); ++i) {
      strip[i] = apply_bounded(term.op, strip[i], second[i], precision_.others);
    }
  }

  const Trace& trace_;
  const InitialData& data_;
  WorkingPrecision precision_;
};

double tolerance(const Expectation& expectation, DataType stored_as, Bounded result) {
  if (!std::isfinite(result.value)) return 0;
  if (expectation.rtol || expectation.atol) {
    return expectation.atol.value_or(0) + expectation.rtol.value_or(0) * std::abs(result.value);
  }
  if (result.error == 0 && decode(stored_as, encode(stored_as, result.value)) == result.value) {
    return 0;
  }
  if (is_float(stored_as)) return Precision::of(stored_as).round(result).error;
  // An integer buffer may hold either neighbour of a fraction.
  const double fraction = result.value - std::floor(result.value);
  return result.error + (fraction == 0 ? 0 : std::max(fraction, 1 - fraction));
}

}  // namespace

Reference evaluate(const Expectation& expectation, const Trace& trace, const InitialData& data) {
  const Buffer& buffer = trace[expectation.buffer];
  const FormulaEvaluator evaluator(trace, data);
  const FormulaTerm term = evaluator.build(expectation.formula);
  // R results fit a row or a column of R; fewer are broadcast.
  const Shape shape = term.shape.elements() == buffer.shape.elements() ? term.shape : buffer.shape;
  Reference reference;
  evaluator.for_each_strip(term, shape, [&](std::int64_t, std::int64_t, Strip strip) {
    for (const Bounded& result : strip) {
      reference.values.push_back(result.value);
      reference.bounds.push_back(tolerance(expectation, buffer.type, result));
    }
  });
  return reference;
}

Agreement compare(const Tensor& actual, const Reference& reference) {
  Agreement worst;
  double worst_excess = 0;
  for (std::int64_t index = 0; index < actual.size(); ++index) {
    const double value = actual.value(index);
    const double expected = reference.values[index];
    const double bound = reference.bounds[index];
    const bool same = value == expected || (std::isnan(value) && std::isnan(expected));
    double error = same ? 0 : std::abs(value - expected);
    if (std::isnan(error)) error = std::numeric_limits<double>::infinity();
    const bool wrong = std::isinf(error) || error > bound;
    const double excess = std::isinf(error) ? error : error - bound;
    const bool worse = wrong ? worst.ok || excess > worst_excess : worst.ok && error > worst.error;
    worst.mismatches += wrong ? 1 : 0;
    if (worse || index == 0) {
      worst = {!wrong, worst.mismatches, index, value, expected, error, bound};
      worst_excess = excess;
    }
  }
  return worst;
}

}  // namespace vusim
