// Numbers a program's macros while it is parsed. A macro may be called above its definition, so an
// unknown mnemonic shows only at the end.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <set>
#include "isa/asm/parse/lexer.h"
#include "isa/asm/parse/syntax_tree.h"

namespace vusim::vasm {

class MacroTable {
 public:
  struct Call {
    std::uint32_t macro = 0;
    SiteId site = SiteId::None;
  };

  using Names = std::set<std::string, std::less<>>;

  // The macros that have the name of a newer instruction, and so hide it.
  [[nodiscard]] const Names& hiding() const { return hiding_; }

  // Both give the macro's number.
  std::uint32_t define(const Token& name, StatementIndex definition);
  std::uint32_t call(std::string_view name, SiteId site);

  // The first definition of each macro.
  [[nodiscard]] const std::vector<StatementIndex>& definitions() const { return definitions_; }
  [[nodiscard]] std::vector<Call> undefined_calls() const;
  [[nodiscard]] Fault undefined(const Call& call) const;

 private:
  static constexpr StatementIndex kUndefined = 0xFFFF'FFFF;

  std::uint32_t number_of(std::string_view name);

  std::unordered_map<std::string, std::uint32_t> numbers_;
  std::vector<std::string> names_;
  std::vector<StatementIndex> definitions_;
  std::vector<Call> early_calls_;
  Names hiding_;
};

}  // namespace vusim::vasm
