#include "sim/provenance/one_sided_data.h"

#include <algorithm>
#include <span>

namespace vusim::provenance {
namespace {

constexpr ValueRange kOneSidedSizes{1, 8};
// exp(-9) is still a normal half.
constexpr ValueRange kFaintSizes{7, 9};

std::optional<InitialData> moved_to_side(const Subject& subject, std::span<const BufferId> inputs,
                                         double sign, ValueRange sizes) {
  std::optional<InitialData> data;
  for (const BufferId input : inputs) {
    const Buffer& buffer = subject.program.trace[input];
    if (!subject.is_free(input) || (is_unsigned(buffer.type) && sign < 0)) continue;
    double near = sign * sizes.low;
    double far = sign * sizes.high;
    if (const std::optional<ValueRange> range = subject.declared_range(input)) {
      if (range->low >= 0 || range->high <= 0) continue;  // it is on one side already
      far = sign < 0 ? range->low : range->high;
      near = far / 2;
    }
    const DataSpec spec{input, DataSpec::Kind::Random, {std::min(near, far), std::max(near, far)}};
    if (!data) data = subject.data;
    (*data)[static_cast<std::size_t>(input)] =
        std::make_shared<Tensor>(generate(spec, buffer, subject.seed));
  }
  return data;
}

// The `x` of `exp(x)` or `exp(x - max(x))`, given the steps before the Exp.
std::optional<BufferId> exponent_input(std::span<const FormulaStep> before) {
  constexpr std::array kShifted{FormulaOp::Input, FormulaOp::Input, FormulaOp::Max,
                                FormulaOp::Subtract};
  if (before.back().op == FormulaOp::Input) return before.back().input;
  if (before.size() < kShifted.size()) return std::nullopt;
  const std::span<const FormulaStep> last = before.last(kShifted.size());
  if (!std::ranges::equal(last, kShifted, {}, &FormulaStep::op)) return std::nullopt;
  return last[0].input == last[1].input ? std::optional(last[0].input) : std::nullopt;
}

}  // namespace

std::optional<InitialData> one_sided_data(const Subject& subject, const Intent& intent) {
  if (intent.seeks_max() == intent.seeks_min() || intent.has_domain()) return std::nullopt;
  return moved_to_side(subject, intent.inputs(), intent.seeks_max() ? -1 : 1, kOneSidedSizes);
}

std::optional<InitialData> faint_exponential_data(const Subject& subject, const Intent& intent) {
  if (!intent.adds()) return std::nullopt;
  const std::span<const FormulaStep> formula = intent.expectation().formula;
  std::vector<BufferId> inputs;
  for (std::size_t i = 0; i < formula.size(); ++i) {
    if (formula[i].op != FormulaOp::Exp) continue;
    const std::optional<BufferId> input = exponent_input(formula.first(i));
    if (!input) return std::nullopt;  // another exponent may grow as the data falls
    inputs.push_back(*input);
  }
  return moved_to_side(subject, inputs, -1, kFaintSizes);
}

}  // namespace vusim::provenance
