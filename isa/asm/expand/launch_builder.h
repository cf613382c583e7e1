// Evaluates a program's `.source` and `.launch` lines.
#pragma once

#include "isa/asm/expand/context.h"
#include "isa/asm/launch.h"

namespace vusim::vasm {

class LaunchBuilder {
 public:
  explicit LaunchBuilder(Context& context) : context_(context) {}

  void add(const SourceStatement& source);
  void add(const LaunchStatement& launch);
  // `trace` holds the program's buffers. What is wrong with the whole joins `errors`.
  Launches take(const Trace& trace, Diagnostics& errors);

 private:
  std::string text_of(const TextTemplate& pieces);
  std::vector<LaunchValue> values_of(const std::vector<ValueSyntax>& list);
  void evaluate(NodeId node, LaunchValue& value);

  Context& context_;
  Launches launches_;
};

}  // namespace vusim::vasm
