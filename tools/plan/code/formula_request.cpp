#include "tools/plan/code/formula_request.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/report/text.h"
#include "tools/plan/code/code.h"

namespace vusim {

bool FormulaTensor::has(int axis) const { return std::ranges::count(axes, axis) > 0; }

const FormulaTensor* FormulaRequest::find(std::string_view name) const {
  const auto found = std::ranges::find(tensors, name, &FormulaTensor::name);
  return found == tensors.end() ? nullptr : &*found;
}

plan::Expr FormulaRequest::size_of_axis(int axis) const {
  return axis == kNoAxis ? plan::Expr{1} : sizes[axis].expr();
}

std::vector<AxisSize> FormulaRequest::run_time_sizes() const {
  std::vector<AxisSize> found;
  std::copy_if(sizes.rbegin(), sizes.rend(), std::back_inserter(found),
               [](const AxisSize& size) { return !size.name.empty(); });
  return found;
}

plan::Variables FormulaRequest::largest() const {
  plan::Variables variables;
  for (const AxisSize& size : sizes) {
    if (!size.name.empty()) variables.emplace_back(size.name, size.most());
  }
  return variables;
}

Shape FormulaRequest::largest_shape(const FormulaTensor& tensor) const {
  std::vector<std::int64_t> dimensions;
  for (const int axis : tensor.axes) dimensions.push_back(axis == kNoAxis ? 1 : sizes[axis].most());
  return Shape::of(dimensions);
}

std::int64_t FormulaRequest::elements() const {
  std::int64_t product = 1;
  for (const AxisSize& size : sizes) product *= size.most();
  return product;
}

std::int64_t FormulaRequest::sum_excess() const {
  constexpr std::int64_t kTermsThatFit = 32'000;
  if (output().type != DataType::F16 || steps.back().op != FormulaOp::Sum) return 1;
  std::int64_t terms = 1;
  for (int axis = 0; axis < kMaxRank; ++axis) {
    if (reduced.has_from_last(axis)) terms *= sizes[axis].most();
  }
  return ceil_div(terms, kTermsThatFit);
}

std::string FormulaRequest::own_name(std::string wanted) const {
  return plan::free_name(std::move(wanted), [&](const std::string& name) {
    return find(name) != nullptr || std::ranges::count(sizes, name, &AxisSize::name) > 0;
  });
}

std::string FormulaRequest::dimensions_text(const FormulaTensor& tensor) const {
  std::vector<std::string> words;
  for (const int axis : tensor.axes) words.push_back(size_of_axis(axis).text(plan::Language::Vasm));
  return join(words, ", ");
}

std::string FormulaRequest::describe(Space from) const {
  std::vector<std::string> inputs;
  for (const FormulaTensor& tensor : std::span(tensors).first(tensors.size() - 1)) {
    inputs.push_back(
        fmt::format("{}={}[{}]", tensor.name, name_of(tensor.type), dimensions_text(tensor)));
  }
  std::string words = fmt::format("{} for {} in {}", equation(), join(inputs, ", "),
                                  from == Space::Ub ? "the Unified Buffer" : "global memory");
  for (const AxisSize& size : run_time_sizes()) {
    words += fmt::format(", {} from {} to {}", size.name, size.least(), size.most());
  }
  return words;
}

}  // namespace vusim
