// A formula with its tensors: `y = x / max(abs(x), axis=1)` for `x=f16[64, 256:8192:256]`.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "isa/asm/formula.h"
#include "tools/plan/code/expr.h"

namespace vusim {

// The length of one axis, which all tensors that do not broadcast along it share.
struct AxisSize {
  std::vector<std::int64_t> values{1};  // ascending
  std::string name;                     // if the kernel takes it at run time

  [[nodiscard]] std::int64_t least() const { return values.front(); }
  [[nodiscard]] std::int64_t most() const { return values.back(); }
  [[nodiscard]] plan::Expr expr() const {
    return name.empty() ? plan::Expr{most()} : plan::Expr::variable(name);
  }
};

// Stands for a dimension of length 1 where an axis is expected.
inline constexpr int kNoAxis = -1;

struct FormulaTensor {
  std::string name;
  DataType type = DataType::F32;
  std::vector<int> axes;              // of each dimension, outermost first
  std::optional<std::int64_t> pitch;  // in elements, if it is not the memory's default
  std::string data;                   // as in `.in`; empty for the default

  [[nodiscard]] bool has(int axis) const;
};

struct FormulaRequest {
  std::string text;                      // the right-hand side
  Formula steps;                         // an Input's buffer is its place in `tensors`
  std::vector<FormulaTensor> tensors;    // the inputs, then the output
  std::array<AxisSize, kMaxRank> sizes;  // axes count from the last, as in `Axes`
  Axes reduced;

  [[nodiscard]] const FormulaTensor& output() const { return tensors.back(); }
  [[nodiscard]] const FormulaTensor* find(std::string_view name) const;
  [[nodiscard]] plan::Expr size_of_axis(int axis) const;
  // Outermost first.
  [[nodiscard]] std::vector<AxisSize> run_time_sizes() const;
  // The run-time sizes at their largest.
  [[nodiscard]] plan::Variables largest() const;
  [[nodiscard]] Shape largest_shape(const FormulaTensor& tensor) const;
  // Of the largest value that the formula works on.
  [[nodiscard]] std::int64_t elements() const;
  // How often the f16 output is too small for its sum, if that has terms of about 2; at least 1.
  [[nodiscard]] std::int64_t sum_excess() const;
  // A name like `wanted` that no tensor and no size has.
  [[nodiscard]] std::string own_name(std::string wanted) const;

  [[nodiscard]] std::string equation() const { return output().name + " = " + text; }
  // "64, N"
  [[nodiscard]] std::string dimensions_text(const FormulaTensor& tensor) const;
  // "y = sum(x, axis=1) for x=f16[64, 256] in global memory"
  [[nodiscard]] std::string describe(Space from) const;
};

}  // namespace vusim
