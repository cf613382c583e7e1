// What an `.expect` formula asks of each input.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "isa/asm/formula.h"
#include "isa/trace/trace.h"

namespace vusim::provenance {

// The one reduction through which every input of a formula passes, as in `sqrt(sum(x * x))`.
struct Reduction {
  FormulaOp op = FormulaOp::Sum;
  Axes axes = Axes::every();
  Shape operand;

  [[nodiscard]] bool adds() const { return is_summation(op); }
  [[nodiscard]] bool finds_index() const { return vusim::finds_index(op); }
  // The output that an element of the operand belongs to.
  [[nodiscard]] std::int64_t home_of(std::int64_t element) const;
};

class Intent {
 public:
  Intent(const Expectation& expectation, const Trace& trace);

  [[nodiscard]] const Expectation& expectation() const { return expectation_; }
  // Each buffer that the formula names, once.
  [[nodiscard]] const std::vector<BufferId>& inputs() const { return inputs_; }
  // Null for a formula with no reduction, with several, or with inputs outside it.
  [[nodiscard]] const Reduction* reduction() const { return reduction_ ? &*reduction_ : nullptr; }
  // Each element of this input belongs to just one output, its `home_of`.
  [[nodiscard]] bool has_homes(const Buffer& input) const;
  // The formula is a reduction of one input and nothing else.
  [[nodiscard]] bool is_bare() const { return reduction_ && expectation_.formula.size() == 2; }

  [[nodiscard]] bool uses(FormulaOp op) const;
  [[nodiscard]] bool adds() const;
  // A small change of its data can change its value by much: it compares, chooses or rounds.
  [[nodiscard]] bool jumps() const;
  // It has a function that a program approximates, and only over a range.
  [[nodiscard]] bool approximates() const {
    return uses(FormulaOp::Exp) || uses(FormulaOp::Tanh) || uses(FormulaOp::Erf);
  }
  [[nodiscard]] bool seeks_max() const { return uses(FormulaOp::Max) || uses(FormulaOp::Argmax); }
  [[nodiscard]] bool seeks_min() const { return uses(FormulaOp::Min) || uses(FormulaOp::Argmin); }
  [[nodiscard]] bool picks() const { return seeks_max() || seeks_min(); }
  // It takes a logarithm or a root of its data, or divides by it, so not all data will do.
  [[nodiscard]] bool has_domain() const { return has_domain_; }

 private:
  const Expectation& expectation_;
  std::vector<BufferId> inputs_;
  std::optional<Reduction> reduction_;
  bool has_domain_ = false;
};

}  // namespace vusim::provenance
