// What the planner is asked for.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "isa/diagnostics/diagnostic.h"
#include "isa/trace/buffer.h"
#include "sim/chip/chip.h"
#include "tools/plan/code/formula_request.h"

namespace vusim {

enum class ReduceOp : std::uint8_t { Sum, Max, Min };

std::string_view name_of(ReduceOp op);
std::optional<ReduceOp> find_reduce_op(std::string_view name);

Opcode elementwise_opcode(ReduceOp op);
Opcode block_opcode(ReduceOp op);
Opcode whole_opcode(ReduceOp op);

struct PlanRequest {
  // With a formula, `type` and `shape` are its first input's, and `op` and `axis` say nothing.
  std::optional<FormulaRequest> formula;
  ReduceOp op = ReduceOp::Sum;
  DataType type = DataType::F32;
  Shape shape;
  int axis = 1;  // a vector is one row: 1 runs along the rows, 0 down the columns
  std::optional<std::int64_t> pitch;  // in elements
  Space from = Space::Ub;
  int cores = 1;                 // at most
  std::optional<Bytes> scratch;  // the most that the plan's own ub buffers may take together
  bool in_place = false;
  bool accumulate_f32 = false;
  bool deterministic = false;  // no sums by atomics, whose order the hardware leaves open
  Chip chip = default_chip();
  std::uint64_t seed = 0;  // of the data on which rounding is measured

  // An f16 sum that is carried, and returned, in f32.
  [[nodiscard]] bool widens() const {
    return !formula && accumulate_f32 && op == ReduceOp::Sum && type == DataType::F16;
  }
  [[nodiscard]] DataType result_type() const {
    return formula ? formula->output().type : widens() ? DataType::F32 : type;
  }
  [[nodiscard]] std::int64_t results() const { return axis == 1 ? shape.rows : shape.columns; }
  // How many elements go into one result.
  [[nodiscard]] std::int64_t depth() const { return axis == 1 ? shape.columns : shape.rows; }
  // As given, or else as the assembler lays out a matrix in that memory.
  [[nodiscard]] std::int64_t row_pitch() const;
  [[nodiscard]] Bytes input_bytes() const;
};

// The same options for this formula.
PlanRequest with_formula(PlanRequest request, FormulaRequest formula);
// "4096", "64x1000"
std::string shape_text(Shape shape);
// "Sum of 4096 f32 in the Unified Buffer", "Row maxima of 64x1000 f16 in global memory"
std::string describe(const PlanRequest& request);
// The same, with other words for the shape.
std::string describe(const PlanRequest& request, std::string_view shapes);
// An error if the request makes no sense, whatever the search might find.
std::optional<Diagnostic> check_request(const PlanRequest& request);

}  // namespace vusim
