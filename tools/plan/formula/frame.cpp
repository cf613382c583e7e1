#include "tools/plan/formula/frame.h"

#include <fmt/core.h>

#include <algorithm>

namespace vusim::plan {
namespace {

Expr stride_along(const FormulaRequest& formula, const FormulaTensor& tensor, int axis) {
  Expr stride = 1;
  for (auto next = tensor.axes.rbegin(); next != tensor.axes.rend(); ++next) {
    if (*next == axis) return stride;
    const bool pitched = next == tensor.axes.rbegin() && tensor.pitch;
    stride = stride * (pitched ? Expr{*tensor.pitch} : formula.size_of_axis(*next));
  }
  return 0;
}

// Whether one step along `outer` is as many along `inner` as that has, at any size.
bool continues(const FormulaRequest& formula, const Dimension& inner, const Dimension& outer) {
  Variables sizes = formula.largest();
  for (auto& size : sizes) ++size.second;
  return std::ranges::equal(inner.strides, outer.strides, [&](const Expr& step, const Expr& leap) {
    return (step * inner.size).evaluate(sizes) == leap.evaluate(sizes) &&
           (step * inner.size).evaluate(formula.largest()) == leap.evaluate(formula.largest());
  });
}

struct Merged {
  std::vector<Dimension> dimensions;  // the innermost first
  std::vector<std::size_t> reduced;
};

Merged merge_axes(const FormulaRequest& formula) {
  Merged merged;
  bool last_reduced = false;
  for (int axis = 0; axis < kMaxRank; ++axis) {
    const AxisSize& size = formula.sizes[axis];
    if (size.most() == 1 && size.name.empty()) continue;
    Dimension next{size.expr(), size.least(), size.most()};
    for (const FormulaTensor& tensor : formula.tensors) {
      next.strides.push_back(stride_along(formula, tensor, axis));
    }
    const bool reduced = formula.reduced.has_from_last(axis);
    if (!merged.dimensions.empty() && reduced == last_reduced &&
        continues(formula, merged.dimensions.back(), next)) {
      Dimension& inner = merged.dimensions.back();
      inner = {next.size * inner.size, inner.least * next.least, inner.most * next.most,
               inner.strides};
      continue;
    }
    if (reduced) merged.reduced.push_back(merged.dimensions.size());
    merged.dimensions.push_back(std::move(next));
    last_reduced = reduced;
  }
  return merged;
}

Diagnostic why_not_one_axis(const FormulaRequest& formula, const Merged& merged) {
  const auto refusal = [](const std::string& cause, std::string fix) {
    return usage_error("the reduced axes do not form one, as " + cause, std::move(fix));
  };
  const std::size_t inner = merged.reduced[0];
  const std::size_t outer = merged.reduced[1];
  if (outer != inner + 1) {
    return refusal("they are no neighbours", "plan one reduction after the other");
  }
  for (std::size_t tensor = 0; tensor < formula.tensors.size(); ++tensor) {
    if (merged.dimensions[inner].varies(tensor) == merged.dimensions[outer].varies(tensor))
      continue;
    return refusal(
        fmt::format("'{}' broadcasts along only some of them", formula.tensors[tensor].name),
        "expand it along all the reduced axes, or apply it in a formula of its own");
  }
  return refusal("the rows are padded", "rows are dense with --from gm and without --pitch");
}

}  // namespace

std::int64_t Frame::most_batches() const {
  std::int64_t product = 1;
  for (const Dimension& batch : batches) product *= batch.most;
  return product;
}

Expected<Frame> frame_of(const FormulaRequest& formula) {
  Merged merged = merge_axes(formula);
  if (merged.reduced.size() > 1) return why_not_one_axis(formula, merged);
  std::vector<Dimension>& dimensions = merged.dimensions;
  // Nothing broadcasts along an axis of one element.
  const Dimension unit{.strides = std::vector<Expr>(formula.tensors.size(), 1)};
  while (dimensions.size() < 2) dimensions.push_back(unit);
  const std::size_t reduced = merged.reduced.empty() ? 0 : merged.reduced.front();
  const std::size_t rows = std::max<std::size_t>(reduced, 1);
  Frame frame{reduced == 0, dimensions[rows], dimensions[0]};
  for (std::size_t index = 1; index < dimensions.size(); ++index) {
    if (index != rows) frame.batches.push_back(dimensions[index]);
  }
  for (std::size_t tensor = 0; tensor < formula.tensors.size(); ++tensor) {
    const Expr& nearest =
        (frame.columns.varies(tensor) ? frame.columns : frame.rows).strides[tensor];
    if (nearest.is(0) || nearest.is(1)) continue;
    return usage_error(
        fmt::format("a tile would need single elements of '{}' that lie apart, as it broadcasts "
                    "along the last axis but not along one between that and the reduced axis",
                    formula.tensors[tensor].name),
        "give it the last axis too, or move the reduced axis next to the last");
  }
  return frame;
}

Axes axes_reduced_by(const Formula& steps, std::size_t index) {
  Axes axes;
  if (!reduces(steps[index].op)) return axes;
  const Extents operand = extents_of(steps[index - 1].shape);
  for (int axis = 0; axis < kMaxRank; ++axis) {
    if (steps[index].axes.has_from_last(axis) && operand[axis] > 1) {
      axes.bits |= Axes::from_last(axis).bits;
    }
  }
  return axes;
}

}  // namespace vusim::plan
