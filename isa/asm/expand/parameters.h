// A program's `.param`s, with the values that `-D` gives them.
#pragma once

#include <string>
#include <unordered_map>

#include "isa/asm/expand/context.h"

namespace vusim::vasm {

class Parameters {
 public:
  Parameters(Context& context, const Params& overrides)
      : context_(context), overrides_(overrides) {}

  void declare(const ParamStatement& statement);
  // ", but has N = 1000, T = f32"; empty if there are none.
  [[nodiscard]] std::string describe() const;
  [[nodiscard]] const Params& overrides() const { return overrides_; }
  Params take() { return std::move(params_); }

 private:
  Context& context_;
  const Params& overrides_;
  Params params_;
  std::unordered_map<NameId, std::size_t> positions_;
};

}  // namespace vusim::vasm
