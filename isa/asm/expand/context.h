// What the parts of one expansion share: the names, the growing trace, the place in the program
// and the budget.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "isa/asm/assembler.h"
#include "isa/asm/expand/evaluator.h"
#include "isa/asm/fault.h"
#include "isa/trace/trace_builder.h"

namespace vusim::vasm {

// Ends the whole expansion, where a Fault ends one statement.
struct Halt {
  Diagnostic diagnostic;
};

class Context {
 public:
  Context(const SyntaxTree& syntax, CoreIndex core_count, AssemblyLimits limits);

  // Stamps the operation with its site and frame.
  void issue(Op& op);
  // As `issue` does, against the limit.
  void count_instruction();
  [[nodiscard]] std::int64_t instructions() const { return instructions_; }
  [[nodiscard]] std::int64_t max_instructions() const { return max_instructions_; }
  void charge(std::int64_t steps) {
    steps_left_ -= steps;
    if (steps_left_ < 0) halt_on_steps();
  }

  // A loop's or a macro call's frame reaches the trace only if something is issued inside it.
  void enter_frame(std::int64_t value) { frames_.push_back({site, value}); }
  void leave_frame() { frames_.pop_back(); }
  FrameId current_frame();

  // At the current site, with a note on the core and the iterations.
  Diagnostic locate(const Fault& fault);
  // `make()` gives the Fault, and is called only the first time on a line.
  template <class Make>
  void warn(Code code, Make&& make) {
    findings.report(code, site, SiteId::None, [&] { return locate(make()); });
  }

  const SyntaxTree& tree;
  const CoreIndex cores;
  const bool can_issue;  // false if there are too many cores; then only declarations count
  TraceBuilder builder;
  Evaluator values;
  Findings findings;
  CoreIndex core = 0;
  SiteId site = SiteId::None;

 private:
  struct OpenFrame {
    SiteId site = SiteId::None;
    std::int64_t value = 0;
    FrameId id = FrameId::None;
  };

  [[noreturn]] void halt_on_steps();
  [[noreturn]] void halt_in_loop(std::string message, std::string fix);

  std::vector<OpenFrame> frames_;
  std::int64_t max_instructions_;
  std::int64_t max_steps_;
  std::int64_t instructions_ = 0;
  std::int64_t steps_left_;
};

}  // namespace vusim::vasm
