#include "isa/asm/expand/context.h"

#include <fmt/core.h>

#include <algorithm>

#include "isa/asm/limits.h"
#include "isa/trace/describe.h"

namespace vusim::vasm {
namespace {

// Operations and frames are numbered in 32 bits.
constexpr std::int64_t kMostInstructionsEver = 1'000'000'000;

// A runaway macro has hundreds of frames.
std::string shortened(std::string context) {
  constexpr std::size_t kLongestContext = 300;
  if (context.size() <= kLongestContext) return context;
  return context.substr(0, context.rfind(", ", kLongestContext)) + ", ...";
}

}  // namespace

Context::Context(const SyntaxTree& syntax, CoreIndex core_count, AssemblyLimits limits)
    : tree(syntax),
      cores(core_count),
      can_issue(core_count <= limits.cores || syntax.has_kernels()),
      builder(syntax.sites, can_issue ? core_count : 1),
      values(syntax, builder.trace().buffers),
      max_instructions_(std::clamp<std::int64_t>(limits.instructions, 0, kMostInstructionsEver)),
      max_steps_(std::max(kFewestStepsAllowed, max_instructions_ * kStepsPerInstruction)),
      steps_left_(max_steps_) {}

FrameId Context::current_frame() {
  auto frame = frames_.end();
  while (frame != frames_.begin() && (frame - 1)->id == FrameId::None) --frame;
  FrameId parent = frame == frames_.begin() ? FrameId::None : (frame - 1)->id;
  for (; frame != frames_.end(); ++frame) {
    parent = frame->id = builder.add_frame({parent, frame->site, frame->value});
    steps_left_ -= kStepsPerFrame;
  }
  return parent;
}

void Context::count_instruction() {
  if (++instructions_ > max_instructions_) {
    halt_in_loop(fmt::format("the program issues more than {} instructions", max_instructions_),
                 "make sure that its loops end, or raise the limit with --max-instructions");
  }
}

void Context::issue(Op& op) {
  count_instruction();
  op.site = site;
  builder.issue(core, op, current_frame());
}

Diagnostic Context::locate(const Fault& fault) {
  Diagnostic diagnostic = to_diagnostic(fault, (*tree.sites)[site]);
  const std::string context = describe_context(builder.trace(), core, current_frame());
  if (!context.empty()) diagnostic.notes.push_back(first_seen(shortened(context)));
  return diagnostic;
}

void Context::halt_on_steps() {
  halt_in_loop(fmt::format("expanding the program takes more than {} loop steps", max_steps_),
               "make sure that its loops end; --max-instructions raises this limit too");
}

void Context::halt_in_loop(std::string message, std::string fix) {
  const auto loop = std::find_if(frames_.rbegin(), frames_.rend(), [](const OpenFrame& frame) {
    return frame.value != Frame::kRegionEntry;
  });
  if (loop != frames_.rend()) site = loop->site;
  throw Halt{locate({Code::Limit, 0, std::move(message), std::move(fix)})};
}

}  // namespace vusim::vasm
