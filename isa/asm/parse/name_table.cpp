#include "isa/asm/parse/name_table.h"

#include <fmt/core.h>

#include "isa/asm/limits.h"
#include "isa/diagnostics/spelling.h"

namespace vusim::vasm {

std::optional<std::uint8_t> find_register(std::string_view name) {
  const bool two_digits = name.size() == 3 && name[1] != '0';
  if (!name.starts_with('s') || (name.size() != 2 && !two_digits)) return std::nullopt;
  int index = 0;
  for (const char digit : name.substr(1)) {
    if (digit < '0' || digit > '9') return std::nullopt;
    index = index * 10 + (digit - '0');
  }
  return index < kScalarRegisters ? std::optional<std::uint8_t>(index) : std::nullopt;
}

std::optional<Space> find_space(std::string_view name) {
  for (const Space space : {Space::Ub, Space::Gm}) {
    if (name == name_of(space)) return space;
  }
  return std::nullopt;
}

bool is_reserved(std::string_view name) {
  return find_register(name) || find_space(name) || name == "inf" || name == "nan" ||
         name == "CORE" || name == "CORES";
}

void refuse_reserved(const Token& name) {
  if (!is_reserved(name.text)) return;
  fail(name.column, fmt::format("{} is a reserved name", quote(name.text)),
       "choose another; ub, gm, s0 to s31, inf, nan, CORE and CORES are reserved");
}

NameTable::NameTable(std::vector<Name>& names) : names_(names) {
  for (const char* name : {"CORE", "CORES"}) globals_[name] = add(name, Meaning::Variable);
}

NameId NameTable::add(std::string_view name, Meaning meaning) {
  names_.push_back(
      {std::string(name), lower_case(name), find_data_type(name), meaning == Meaning::Variable});
  meanings_.push_back(meaning);
  return static_cast<NameId>(names_.size() - 1);
}

NameId NameTable::mention(std::string_view name) {
  if (const NameId parameter = find_parameter(name); parameter != NameId::None) return parameter;
  const auto [entry, is_new] = globals_.try_emplace(std::string(name));
  if (is_new) entry->second = add(name, Meaning::Undeclared);
  return entry->second;
}

NameId NameTable::declare(const Token& name, Meaning meaning) {
  refuse_reserved(name);
  const NameId id = mention(name.text);
  meanings_[static_cast<std::size_t>(id)] = meaning;
  Name& entry = names_[static_cast<std::size_t>(id)];
  entry.varies |= meaning == Meaning::Variable || entry.type.has_value();
  return id;
}

NameId NameTable::use(const Token& name, SiteId site) {
  const NameId id = mention(name.text);
  if (meaning_of(id) == Meaning::Undeclared && !names_[static_cast<std::size_t>(id)].type) {
    early_uses_.push_back({id, site, name.column});
  }
  return id;
}

NameId NameTable::add_parameter(const Token& name) {
  refuse_reserved(name);
  const auto [entry, is_new] = macro_scopes_.back().try_emplace(std::string(name.text));
  if (!is_new) {
    fail(name.column, fmt::format("the macro already has a parameter {}", quote(name.text)),
         "rename one of them");
  }
  return entry->second = add(name.text, Meaning::Variable);
}

NameId NameTable::find_parameter(std::string_view name) const {
  if (macro_scopes_.empty()) return NameId::None;
  const auto found = macro_scopes_.back().find(std::string(name));
  return found == macro_scopes_.back().end() ? NameId::None : found->second;
}

bool NameTable::is_value(std::string_view name) const {
  if (find_parameter(name) != NameId::None) return true;
  const auto found = globals_.find(std::string(name));
  if (found == globals_.end()) return false;
  const Meaning meaning = meaning_of(found->second);
  return meaning == Meaning::Param || meaning == Meaning::Variable;
}

std::vector<NameTable::Use> NameTable::undeclared_uses() const {
  std::vector<Use> uses = early_uses_;
  std::erase_if(uses, [&](const Use& use) { return meaning_of(use.name) != Meaning::Undeclared; });
  return uses;
}

Fault NameTable::undeclared(const Use& use) const {
  const std::string& name = names_[static_cast<std::size_t>(use.name)].text;
  std::vector<std::string> known;
  for (std::size_t i = 0; i < names_.size() && known.size() < kMostSuggestions; ++i) {
    if (meanings_[i] != Meaning::Undeclared && names_[i].text != name) {
      known.push_back(names_[i].text);
    }
  }
  for (const DataType type : kDataTypes) known.emplace_back(name_of(type));
  known.insert(known.end(), {"half", "float", "ub", "gm", "inf", "nan"});

  const bool like_register = name.size() > 1 && lower_case(name)[0] == 's' &&
                             name.find_first_not_of("0123456789", 1) == std::string::npos;
  return {Code::Syntax, use.column, fmt::format("unknown name {}", quote(name)),
          like_register ? "the registers are s0 to s31"
                        : suggest(name, known, "declare it with .in, .out, .buf, .param or .set")};
}

}  // namespace vusim::vasm
