// A plan as a program: buffers, instructions and counted loops. It has three consumers, so what is
// timed is what is printed: a trace (timer.h), `.vasm` text and Ascend C text (emit.h).
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include <functional>
#include "isa/table/instruction_table.h"
#include "isa/trace/buffer.h"
#include "tools/plan/code/expr.h"

namespace vusim::plan {

// One instruction. Each operand's address lies in the buffer that it means, which it also names if
// buffers may overlap; `offsets` add to the address.
struct Call {
  Op op;
  std::array<Expr, kRoles.size()> offsets;     // in elements, by Role
  Expr argument;                               // a mask's length, or a flag's id
  std::vector<std::pair<Field, Expr>> fields;  // these replace the ones in `op`
  std::optional<Expr> scalar;                  // and this replaces its SCALAR
  bool implied = false;  // in Ascend C, the library call before it issues this one too
  std::string waiver;    // "allow bank-conflict", if it loses enough cycles to draw a finding

  void aim(Role role, Space space, DataType type, Bytes address, Expr offset = 0);
  [[nodiscard]] const Expr& offset(Role role) const {
    return offsets[static_cast<std::size_t>(role)];
  }
  [[nodiscard]] Expr field(Field which) const;
};

struct Statement;
using Statements = std::vector<Statement>;

struct Statement {
  enum class Kind : std::uint8_t { Call, Comment, Let, Loop, If };

  Kind kind = Kind::Call;
  Call call;
  std::string comment;
  std::string variable;  // of a Let or a Loop
  Expr value;            // a Let's value, a Loop's count or an If's condition
  Statements body;
};

Call make_call(Opcode opcode);
Statement statement(Call call);
// Every call, in the order in which they are written.
std::vector<Call*> calls_of(Statements& statements);
Statement comment(std::string text);
Statement barrier(Pipe pipe);
Statement set_flag(Pipe from, Pipe to, Expr id = 0);
Statement wait_flag(Pipe from, Pipe to, Expr id = 0);

void add(Statements& to, Statements more);
// A SetFlag followed by its WaitFlag.
void add_handover(Statements& to, Pipe from, Pipe next, const Expr& id = 0);
// Names a value, unless it is a constant; gives what stands for it from here on.
Expr add_let(Statements& to, std::string_view variable, const Expr& value);
// The variable of a loop that runs `count` times; 0 if it runs once, and needs no loop.
Expr loop_index(std::string_view variable, const Expr& count);
void add_loop(Statements& to, std::string_view variable, const Expr& count, Statements body);
void add_if(Statements& to, const Expr& condition, Statements body);

Buffer make_buffer(std::string name, BufferKind kind, Space space, DataType type, Shape shape,
                   std::int64_t pitch, Bytes address);
Buffer make_scratch(std::string name, DataType type, ByteRange bytes);

// A name that `is_taken` does not refuse: `wanted`, with underscores behind it if need be.
std::string free_name(std::string wanted, const std::function<bool(const std::string&)>& is_taken);

// A stage or another step of a plan, in words.
struct StepText {
  std::string name;  // "Block"
  std::string detail;
};

struct Plan {
  std::string name;  // plans of one name differ only in their sizes
  std::vector<StepText> steps;
  int cores = 1;
  bool sums_atomically = false;
  bool branches = false;  // `body` is one If for each part of a range of sizes
  std::vector<Buffer> buffers;
  Statements body;
  Cycles cycles;
  bool extrapolated = false;  // `cycles` comes from the start of the run, as the whole is too long

  // What the plan's own ub buffers take.
  [[nodiscard]] Bytes scratch() const;
  // About how many instructions all the cores issue; core 0, which has most, stands for each.
  [[nodiscard]] std::int64_t instructions(Variables sizes = {}) const;
  // For timing only: each outer loop stops after the whole turns that have about so many calls.
  [[nodiscard]] Plan shortened(Variables sizes, std::int64_t calls) const;
  [[nodiscard]] const Buffer& buffer_of(const Operand& operand) const;
  // Where an operand starts in its buffer, in elements and with the rows' padding counted.
  [[nodiscard]] Expr index_of(const Call& call, Role role) const;
};

}  // namespace vusim::plan
