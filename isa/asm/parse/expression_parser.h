// Parses the expressions of one statement into the tree's nodes. Operands (`x[8]`, `ub+32`) and
// `.expect` formulas are expressions too; what may stand where is settled when they are evaluated.
#pragma once

#include <span>
#include <string_view>

#include "isa/asm/parse/lexer.h"
#include "isa/asm/parse/name_table.h"
#include "isa/asm/parse/syntax_tree.h"

namespace vusim::vasm {

bool is_function(std::string_view name);
bool is_binary_operator(const Token& token);
// A symbol or a function's name; empty for Conditional.
std::string_view spelling_of(Operator op);

class ExpressionParser {
 public:
  ExpressionParser(Tokens& tokens, SyntaxTree& tree, NameTable& names, SiteId site)
      : tokens_(tokens), tree_(tree), names_(names), site_(site) {}

  NodeId expression();
  // Here `sum`, `max` and the like are reductions.
  NodeId formula();
  // One name, which must be declared or be a type's.
  NodeId name(std::string_view what, std::string_view fix);
  // A macro's argument: an expression, or a word that nothing declares.
  NodeId macro_argument();
  NodeId literal(Number number, int column);

  // For other tokens of the same statement.
  ExpressionParser reading(Tokens& tokens) const { return {tokens, tree_, names_, site_}; }

  Tokens& tokens() { return tokens_; }
  NameTable& names() { return names_; }

 private:
  NodeId add(Node node);
  NodeId operation(Operator op, int column, NodeId a, NodeId b = NodeId::None,
                   NodeId c = NodeId::None);
  void descend();

  NodeId binary(int lowest_precedence);
  NodeId unary();
  NodeId primary();
  NodeId named(const Token& token);
  NodeId indexed(NodeId buffer);
  NodeId call(const Token& function);
  NodeId formula_call(const Token& function, FormulaOp op, std::string_view arguments);
  NodeId function_node(FormulaOp op, int column, NodeId a, NodeId b = NodeId::None,
                       NodeId c = NodeId::None);
  NodeId axis_argument(const Token& function, const std::string& usage);
  NodeId list();

  Tokens& tokens_;
  SyntaxTree& tree_;
  NameTable& names_;
  SiteId site_;
  std::size_t nesting_ = 0;
  bool in_formula_ = false;
};

}  // namespace vusim::vasm
