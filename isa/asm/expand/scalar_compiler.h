// Turns the right-hand side of a Scalar instruction into postfix steps, with all that does not
// depend on a register already computed.
#pragma once

#include <cstdint>
#include <unordered_map>

#include "isa/asm/expand/context.h"

namespace vusim::vasm {

class ScalarCompiler {
 public:
  explicit ScalarCompiler(Context& context) : context_(context) {}

  // Gives its index in the trace. A line that gives the same steps again shares them.
  std::uint64_t compile(NodeId expression);

 private:
  // These say whether what they added is one constant.
  bool emit(NodeId node);
  bool emit_operation(const Node& node);

  Context& context_;
  ScalarExpression steps_;
  std::unordered_map<NodeId, std::uint64_t> latest_;
};

}  // namespace vusim::vasm
