// A formula as the vector instructions that compute it on one tile, with each repeated term once.
// All arithmetic is in f32; inputs are widened first, and the output is narrowed last.
#pragma once

#include <string>
#include <vector>

#include "isa/table/instruction_table.h"
#include "tools/plan/code/request.h"
#include "tools/plan/formula/frame.h"

namespace vusim::plan {

using NodeId = std::size_t;

// A number that an instruction takes as its SCALAR.
struct Literal {
  double value = 0;
  bool plus_length = false;  // the length of the reduced axis is added, at run time

  bool operator==(const Literal&) const = default;
};

struct Node {
  enum class Kind : std::uint8_t {
    Number,   // in no buffer
    Input,    // as it lies in memory
    Index,    // the position along the reduced axis
    Compute,  // one instruction
    Reduce,   // along the reduced axis, with `opcode` to combine two values
  };

  Kind kind = Kind::Compute;
  Opcode opcode = Opcode::Muls;
  std::vector<NodeId> operands;  // a Select's bits come last
  Literal literal;
  std::uint8_t mode = 0;  // as `Op::mode`
  DataType type = DataType::F32;
  std::size_t tensor = 0;  // of an Input
  bool by_row = false;     // it has a value for each row of the tile
  bool by_column = false;
  bool spread = false;     // each value fills a block, which a stride of 0 then repeats
  bool per_group = false;  // it differs between one group of results and the next
  int level = 0;           // how many reductions must be over, one after another

  [[nodiscard]] bool is_bits() const {
    return kind == Kind::Compute && instruction(opcode).family == Family::Compare;
  }
  [[nodiscard]] bool is_choice() const {
    return kind == Kind::Compute && instruction(opcode).family == Family::Select;
  }
  bool operator==(const Node&) const = default;
};

struct Graph {
  std::vector<Node> nodes;         // each behind its operands
  std::vector<std::string> texts;  // the term that a node completes, if any
  std::vector<NodeId> live;        // those that the output needs, in order; it is the last

  [[nodiscard]] NodeId root() const { return live.back(); }
  [[nodiscard]] int levels() const { return nodes[root()].level; }
  [[nodiscard]] std::vector<NodeId> reductions(int level) const;
  [[nodiscard]] bool chooses() const;
};

// With `one_row`, the graph is for tiles of a single row, and spares some copies.
Graph graph_of(const PlanRequest& request, const Frame& frame, bool one_row);

}  // namespace vusim::plan
