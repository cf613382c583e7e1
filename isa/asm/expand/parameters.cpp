#include "isa/asm/expand/parameters.h"

#include <fmt/core.h>

#include <algorithm>

namespace vusim::vasm {

void Parameters::declare(const ParamStatement& statement) {
  const std::string& name = context_.tree[statement.name].text;
  const auto given = std::ranges::find(overrides_, name, &Param::name);
  context_.values.take_truncation();
  const ParamValue value =
      given != overrides_.end() ? given->value : context_.values.param_value(statement.value);

  const auto [position, is_new] = positions_.try_emplace(statement.name, params_.size());
  if (is_new) params_.push_back({name, value});
  // As text, a NaN equals itself.
  const ParamValue& first = params_[position->second].value;
  if (first != value && to_string(first) != to_string(value)) {
    fail(0, fmt::format("{} comes out differently on this core", quote(name)),
         "use .set for what depends on CORE");
  }
  context_.values[statement.name] = {Binding::Kind::Param, NameId::None,
                                     std::visit([](auto held) { return Value(held); }, value),
                                     context_.values.take_truncation() != nullptr};
}

std::string Parameters::describe() const {
  std::string text;
  for (const Param& param : params_) {
    text += fmt::format("{} {} = {}", text.empty() ? ", but has" : ",", param.name,
                        to_string(param.value));
  }
  return text;
}

}  // namespace vusim::vasm
