// What one operation costs on its own. The timing model adds what operations do to each other.
//
// On the 910b an f32 Add of 64 repeats, whose sources share bank groups, works for 64 cycles, loses
// 64 more to conflicts, and so holds V for 128; its result can be used 18 cycles after that.
#pragma once

#include <string>
#include <vector>

#include "isa/table/op.h"
#include "sim/chip/figures.h"

namespace vusim {

struct OpCost {
  Cycles working;           // at the pipe's peak rate; for a Scalar, for each of its operators
  Cycles conflicts;         // lost to the banks
  Cycles latency;           // from letting go of the pipe to completion
  Cycles start_interval;    // the least time from its start to the next start on V
  ParameterSet parameters;  // those that these figures rest on
  // Of those, the one that decides each figure.
  ParameterIndex working_parameter = 0;
  ParameterIndex latency_parameter = 0;
  ParameterIndex interval_parameter = 0;

  [[nodiscard]] Cycles hold() const { return working + conflicts; }
};

// Barriers, flags and mask writes cost nothing on their own. A read is taken to come from HBM.
OpCost cost_of(const Op& op, const ChipFigures& figures);
// The same without `conflicts`: quicker, and a lower bound wherever the operands lie.
OpCost peak_cost_of(const Op& op, const ChipFigures& figures);

// What a DataCopy or DataCopyPad moves: each burst counts in whole blocks.
Bytes bytes_moved(const Op& op);

inline bool is_scalar_gm_access(const Op& op) {
  return (op.opcode == Opcode::GetValue && op[Role::Src0].space == Space::Gm) ||
         (op.opcode == Opcode::SetValue && op[Role::Dst].space == Space::Gm);
}

// Every parameter that the time of an operation like this can depend on.
ParameterSet parameters_of(const Op& op, const ChipFigures& figures);

}  // namespace vusim
