// What a program's names stand for as it is expanded, and the values of its expressions.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "isa/asm/parse/syntax_tree.h"

namespace vusim::vasm {

struct Address {
  Bytes byte;
  BufferId buffer = BufferId::Raw;
  Space space = Space::Ub;
};

using Value = std::variant<std::int64_t, double, DataType, Address, RegisterRead>;

struct Binding {
  enum class Kind : std::uint8_t {
    Unbound,  // but it may be a type's name
    Param,
    Variable,
    Buffer,
    Broken,  // its declaration failed, and has been reported
  };

  Kind kind = Kind::Unbound;
  // Of a macro's parameter whose argument is a bare name, which may be meant as a word.
  NameId word = NameId::None;
  Value value;
  bool is_truncated = false;  // an integer division dropped a remainder on the way to it
};

Value to_value(Number number);
// Bit for bit, so that NaN is itself and -0 is not 0.
bool identical(Number a, Number b);

// Any node but a List is a list of one. The empty list is None.
int list_length(const SyntaxTree& tree, NodeId list);
NodeId take_from_list(const SyntaxTree& tree, NodeId& list);

// An operation's own column is that of its operator.
int start_column(const SyntaxTree& tree, NodeId node);

// Each function fails with a Fault if the expression has no value of the kind asked for.
class Evaluator {
 public:
  Evaluator(const SyntaxTree& tree, const std::vector<Buffer>& buffers)
      : tree_(tree), buffers_(buffers) {}

  // Forgets every name but CORE and CORES.
  void start_core(CoreIndex core, CoreIndex cores);
  Binding& operator[](NameId name) { return bindings_[static_cast<std::size_t>(name)]; }

  Value value(NodeId node);
  Number number(NodeId node) { return as_number(value(node), node); }
  std::int64_t integer(NodeId node) { return as_integer(value(node), node); }
  bool truth(NodeId node) { return is_true(number(node)); }
  DataType type(NodeId node);
  Address address(NodeId node) { return as_address(value(node), node); }
  BufferId whole_buffer(NodeId node);
  std::uint8_t scalar_register(NodeId node);
  ParamValue param_value(NodeId node);
  // What a variable becomes when it is set to this.
  Binding variable(NodeId node);
  // What a macro's parameter becomes when this is its argument.
  Binding argument(NodeId node);
  // The word that the macro's parameter at `node` was given.
  const Name& word(NodeId node);

  [[nodiscard]] Number as_number(const Value& value, NodeId node) const;
  [[nodiscard]] Address as_address(const Value& value, NodeId node) const;
  [[nodiscard]] Number fold(const Node& operation, std::span<const Number> operands) const;
  [[noreturn]] void fail_kind(const Value& value, NodeId node, std::string_view wanted,
                              std::string fix) const;

  // The last integer division since the previous call that dropped a remainder, or the name of a
  // value that came from one.
  const Node* take_truncation() { return std::exchange(truncation_, nullptr); }

 private:
  Value named(const Node& node);
  Value indexed(const Node& node);
  // False if it takes more than that.
  bool plain_integer(NodeId id, std::int64_t& result);
  Value operated(const Node& node);
  Value operated_on_both(const Node& node);
  bool decides(NodeId condition);
  Value operated_on_others(const Node& node, const Value& a, const Value& b);
  std::int64_t size_in_bytes(NodeId node);
  [[nodiscard]] std::int64_t as_integer(const Value& value, NodeId node) const;
  [[noreturn]] void fail_number(const Value& value, NodeId node) const;

  const SyntaxTree& tree_;
  const std::vector<Buffer>& buffers_;
  std::vector<Binding> bindings_;
  const Node* truncation_ = nullptr;
};

}  // namespace vusim::vasm
