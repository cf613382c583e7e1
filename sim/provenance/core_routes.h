// One core's part in following routes backwards. Undoing an operation moves the Reach of what it
// wrote to what it read, through the Unified Buffer and the core's registers.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "isa/trace/dataflow.h"
#include "sim/provenance/factors.h"
#include "sim/provenance/masked_lanes.h"
#include "sim/provenance/shadow.h"

namespace vusim::provenance {

class CoreRoutes {
 public:
  CoreRoutes(const Trace& trace, const MaskedLanes& masked, const Factors& factors, Grain grain)
      : trace_(trace), masked_(masked), factors_(factors), grain_(grain), ub_(grain) {}

  // Starts at the end of a core's program, with nothing reaching anything.
  void begin(CoreIndex core);
  // For any operation that does not touch global memory.
  void undo(OpRef ref, const Op& op);
  // Credits the register that supplies the operation's SCALAR, if one does.
  void give_to_scalar(const Op& op, Reach reach);
  // Undoes the last write to a register, and gives the Reach of the value written.
  Reach take_register(std::uint8_t index);

  UbShadow& ub() { return ub_; }

 private:
  void undo_elementwise(OpRef ref, const Op& op);
  void undo_reduction(const Op& op);
  void undo_copy(const Op& op);
  void undo_flows(OpRef ref, const Op& op);
  void undo_scalar(const Op& op);
  void undo_expression(const ScalarExpression& expression, Reach result);

  const Trace& trace_;
  const MaskedLanes& masked_;
  const Factors& factors_;
  Grain grain_;
  CoreIndex core_ = 0;
  UbShadow ub_;
  std::array<Reach, kScalarRegisters> registers_;
  // By write, for the instructions that were issued with a register's value of that moment.
  std::vector<Reach> register_writes_;
  Reach accumulator_;
  Reach extreme_;
  std::array<Reach, kMaxLanes> lanes_;
  std::vector<Reach> copied_;
};

}  // namespace vusim::provenance
