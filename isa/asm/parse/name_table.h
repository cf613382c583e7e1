// Numbers the names of a program while it is parsed, and notes which are never declared.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "isa/asm/parse/lexer.h"
#include "isa/asm/parse/syntax_tree.h"

namespace vusim::vasm {

// 7 for `s7`.
std::optional<std::uint8_t> find_register(std::string_view name);
std::optional<Space> find_space(std::string_view name);
bool is_reserved(std::string_view name);
void refuse_reserved(const Token& name);

class NameTable {
 public:
  enum class Meaning : std::uint8_t { Undeclared, Param, Variable, Buffer };

  struct Use {
    NameId name = NameId::None;
    SiteId site = SiteId::None;
    int column = 0;
  };

  explicit NameTable(std::vector<Name>& names);

  NameId declare(const Token& name, Meaning meaning);
  // A name that must be declared somewhere, if perhaps further down.
  NameId use(const Token& name, SiteId site);
  // A name that need not be: a macro's argument may be a word such as `MTE2_V`.
  NameId mention(std::string_view name);

  // A macro's parameters hide other names, in its own text only.
  void open_macro() { macro_scopes_.emplace_back(); }
  NameId add_parameter(const Token& name);
  void close_macro() { macro_scopes_.pop_back(); }

  [[nodiscard]] NameId find_parameter(std::string_view name) const;
  // Declared so far, as something other than a buffer.
  [[nodiscard]] bool is_value(std::string_view name) const;

  [[nodiscard]] std::vector<Use> undeclared_uses() const;
  [[nodiscard]] Fault undeclared(const Use& use) const;

 private:
  using Scope = std::unordered_map<std::string, NameId>;

  NameId add(std::string_view name, Meaning meaning);
  [[nodiscard]] Meaning meaning_of(NameId id) const {
    return meanings_[static_cast<std::size_t>(id)];
  }

  std::vector<Name>& names_;
  std::vector<Meaning> meanings_;
  Scope globals_;
  std::vector<Scope> macro_scopes_;
  std::vector<Use> early_uses_;
};

}  // namespace vusim::vasm
