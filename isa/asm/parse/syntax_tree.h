// A parsed program. Names are numbered and mnemonics and keys point into the instruction table, so
// expanding it does no string work. Both statements and expressions lie in flat arrays.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "isa/asm/program.h"
#include "isa/table/instruction_table.h"

namespace vusim {
namespace vasm {

enum class NameId : std::uint32_t { Core, Cores, None = 0xFFFF'FFFF };
enum class NodeId : std::uint32_t { None = 0xFFFF'FFFF };

struct Name {
  std::string text;
  std::string lowered;
  std::optional<DataType> type;  // what it means until the program declares it
  bool varies = false;           // it may stand for different things at different times
};

enum class NodeKind : std::uint8_t {
  Literal,    // `number`
  Name,       // `name`
  Register,   // `number` is its index
  Raw,        // `space`+operands[0]
  Index,      // operands[0][operands[1]], which may be a List
  Operation,  // `op` on the operands
  SizeOf,     // sizeof(operands[0])
  Function,  // only in a formula: `function` of the operands, or of the first with axis=operands[1]
  List,      // of indices or axes: operands[0], and then operands[1], which may be a List
};

struct Node {
  NodeKind kind = NodeKind::Literal;
  Operator op = Operator::Add;
  FormulaOp function = FormulaOp::Constant;
  Space space = Space::Ub;
  int column = 0;
  int height = 0;  // 0 for a leaf
  NameId name = NameId::None;
  std::array<NodeId, 3> operands{NodeId::None, NodeId::None, NodeId::None};
  Number number;
};

struct KeyArgument {
  const Key* key = nullptr;
  NodeId value = NodeId::None;
};

struct InstructionStatement {
  const Instruction* row = nullptr;
  std::array<NodeId, 2> suffixes{NodeId::None, NodeId::None};
  // As written, left to right. A word, such as a pipe's name, is a Literal of its code or else the
  // Name of a macro's parameter.
  std::array<NodeId, 4> operands{NodeId::None, NodeId::None, NodeId::None, NodeId::None};
  std::vector<NodeId> listed;  // those of an argument that takes all the rest
  std::vector<KeyArgument> keys;
  // Numbers those in blocks that give the same operation every time, but for the addresses of the
  // `moving` operands, so it is made only once.
  std::optional<std::uint32_t> invariant;
  std::array<bool, 4> moving{};
};

struct ParamStatement {
  NameId name = NameId::None;
  NodeId value = NodeId::None;
};

struct SetStatement {
  NameId name = NameId::None;
  NodeId value = NodeId::None;
};

struct RequireStatement {
  NodeId condition = NodeId::None;
  std::string text;
};

struct CoresStatement {
  NodeId count = NodeId::None;
};

struct DiscardStatement {
  NodeId buffer = NodeId::None;
};

struct BufferStatement {
  NameId name = NameId::None;
  BufferKind kind = BufferKind::Scratch;
  Space space = Space::Ub;
  NodeId type = NodeId::None;
  std::vector<NodeId> dimensions;
  NodeId pitch = NodeId::None;
  NodeId address = NodeId::None;
  DataSpec::Kind data = DataSpec::Kind::Default;
  int data_column = 0;
  std::vector<NodeId> data_arguments;
};

struct ExpectStatement {
  NodeId buffer = NodeId::None;
  NodeId formula = NodeId::None;
  NodeId rtol = NodeId::None;
  NodeId atol = NodeId::None;
  std::string text;
};

// Quoted text, in which each `{EXPR}` stands for its value.
struct TextPiece {
  std::string text;
  NodeId value = NodeId::None;  // follows the text
};
using TextTemplate = std::vector<TextPiece>;

struct SourceStatement {
  std::vector<TextTemplate> words;  // the file, then the options
};

// An argument of a launch, or a field of one.
struct ValueSyntax {
  enum class Kind : std::uint8_t { Null, Expression, Text, Fields };

  Kind kind = Kind::Null;
  std::string name;
  int column = 0;
  NodeId value = NodeId::None;
  TextTemplate text;
  std::vector<ValueSyntax> fields;
};

struct LaunchStatement {
  bool is_operator = false;
  TextTemplate function;  // or the operator's folder
  std::vector<ValueSyntax> arguments;
  NodeId key = NodeId::None;
};

struct ReptStatement {
  NodeId count = NodeId::None;
};

struct ForStatement {
  NameId variable = NameId::None;
  NodeId from = NodeId::None;
  NodeId to = NodeId::None;
  NodeId step = NodeId::None;
};

struct WhileStatement {
  NodeId condition = NodeId::None;
};

struct RegionStatement {};

// An `.if`, an `.elif` or, without a condition, an `.else`.
struct BranchStatement {
  NodeId condition = NodeId::None;
};

struct MacroStatement {
  std::uint32_t macro = 0;  // numbers its name
  std::vector<NameId> parameters;
};

struct CallStatement {
  std::uint32_t macro = 0;
  std::vector<NodeId> arguments;
};

using Action =
    std::variant<InstructionStatement, ParamStatement, SetStatement, RequireStatement,
                 CoresStatement, DiscardStatement, BufferStatement, ExpectStatement,
                 SourceStatement, LaunchStatement, ReptStatement, ForStatement, WhileStatement,
                 BranchStatement, MacroStatement, CallStatement, RegionStatement>;

using StatementIndex = std::uint32_t;

// A block's body is the statements that follow it, up to `body_end`.
struct Statement {
  Action action;
  SiteId site = SiteId::None;
  std::uint32_t steps = 1;  // what running it once counts towards the limit
  StatementIndex body_end = 0;
  StatementIndex next = 0;  // `body_end`, but for a branch: what follows the whole `.if`
};

}  // namespace vasm

struct SyntaxTree {
  std::shared_ptr<SiteTable> sites = std::make_shared<SiteTable>();
  std::vector<vasm::Name> names;
  std::vector<vasm::Node> nodes;
  std::vector<vasm::Statement> statements;
  std::vector<vasm::StatementIndex> macros;  // the first definition of each
  std::uint32_t invariant_count = 0;
  bool sets_cores = false;
  SiteId first_kernel_line = SiteId::None;  // a `.source`, `.launch` or `.operator`

  [[nodiscard]] bool has_kernels() const { return first_kernel_line != SiteId::None; }

  const vasm::Name& operator[](vasm::NameId id) const {
    return names[static_cast<std::size_t>(id)];
  }
  const vasm::Node& operator[](vasm::NodeId id) const {
    return nodes[static_cast<std::size_t>(id)];
  }
};

}  // namespace vusim
