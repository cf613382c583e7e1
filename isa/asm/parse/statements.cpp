// What each kind of statement does when the Expander reaches it.
#include <fmt/core.h>

#include "isa/asm/expand/expander.h"
#include "isa/asm/expand/expectations.h"
#include "isa/asm/limits.h"

namespace vusim::vasm {

void Expander::refuse_second_declaration(NameId name) {
  const Binding::Kind kind = context_.values[name].kind;
  if (kind == Binding::Kind::Unbound || kind == Binding::Kind::Broken) return;
  fail(0, fmt::format("{} is already declared", quote(tree_[name].text)),
       "choose another name, and keep declarations out of loops and macros that run twice");
}

void Expander::run(const InstructionStatement& instruction, StatementIndex /*index*/) {
  if (admit_operation()) issuer_.issue(instruction);
}

void Expander::run(const ParamStatement& param, StatementIndex /*index*/) {
  refuse_second_declaration(param.name);
  parameters_.declare(param);
}

void Expander::run(const SetStatement& set, StatementIndex /*index*/) {
  const Binding variable = context_.values.variable(set.value);
  if (std::holds_alternative<RegisterRead>(variable.value)) {
    context_.values.fail_kind(variable.value, set.value, "a value that is known before the run",
                              "only Scalar computes with registers");
  }
  Binding& binding = context_.values[set.name];
  if (binding.kind == Binding::Kind::Param || binding.kind == Binding::Kind::Buffer) {
    fail(0,
         fmt::format("{} is a {} and cannot be set", quote(tree_[set.name].text),
                     binding.kind == Binding::Kind::Param ? "parameter" : "buffer"),
         "give the variable a name of its own");
  }
  binding = variable;
}

void Expander::run(const RequireStatement& require, StatementIndex /*index*/) {
  if (context_.values.truth(require.condition)) return;
  if (pass_ == Pass::FindCores) return;  // it may be about CORES
  throw Halt{context_.locate(
      {Code::Require, start_column(tree_, require.condition),
       fmt::format("the program requires {}{}", require.text, parameters_.describe()),
       "choose parameters that meet it, with -D NAME=VALUE"})};
}

void Expander::run(const CoresStatement& cores, StatementIndex /*index*/) {
  const std::int64_t count = context_.values.integer(cores.count);
  if (count < 1 || count > kMaxCores) {
    fail(count < 1 ? Code::Syntax : Code::Limit, start_column(tree_, cores.count),
         fmt::format("a program cannot run on {} cores", count),
         tree_.has_kernels() ? fmt::format("launch 1..{} blocks", kMaxCores)
                             : "use at least one, and no more than the chip has");
  }
  if (pass_ == Pass::FindCores) {
    if (!found_cores_) found_cores_ = count;
  } else if (tree_.has_kernels()) {
    context_.values[NameId::Cores].value = count;  // for the launches below
  } else if (count != context_.cores) {
    fail(0, fmt::format("the program runs on {} cores, not {}", context_.cores, count),
         "write .cores once, without CORE or CORES");
  }
}

void Expander::run(const DiscardStatement& discard, StatementIndex /*index*/) {
  if (admit_operation()) issuer_.discard(context_.values.whole_buffer(discard.buffer));
}

void Expander::run(const BufferStatement& buffer, StatementIndex /*index*/) {
  refuse_second_declaration(buffer.name);
  const Address address = declarations_.declare(buffer);
  context_.values[buffer.name] = {Binding::Kind::Buffer, NameId::None, address};
}

void Expander::run(const ExpectStatement& expect, StatementIndex index) {
  // Only the first core to get here states it.
  if (expecting_cores_.try_emplace(index, context_.core).first->second != context_.core) return;
  if (expectations_.size() == kMaxExpectations) {
    fail(Code::Limit, 0, fmt::format("a program may have {} expectations", kMaxExpectations),
         "keep .expect out of loops");
  }
  expectations_.push_back(build_expectation(expect, context_));
}

void Expander::run(const SourceStatement& source, StatementIndex /*index*/) {
  if (pass_ == Pass::Issue) launches_.add(source);
}

void Expander::run(const LaunchStatement& launch, StatementIndex /*index*/) {
  if (pass_ == Pass::Issue) launches_.add(launch);
}

void Expander::run_iteration(StatementIndex loop, std::int64_t value) {
  const Statement& statement = tree_.statements[loop];
  context_.site = statement.site;
  const FrameScope frame(context_, value);
  context_.charge(statement.steps + 1);
  run_body(loop);
}

void Expander::run(const ReptStatement& loop, StatementIndex index) {
  const std::int64_t count = context_.values.integer(loop.count);
  if (count < 0) {
    fail(start_column(tree_, loop.count), fmt::format("cannot repeat {} times", count),
         "use a count of 0 or more");
  }
  for (std::int64_t turn = 0; turn < count; ++turn) run_iteration(index, turn);
}

void Expander::run(const ForStatement& loop, StatementIndex index) {
  Evaluator& values = context_.values;
  std::int64_t value = values.integer(loop.from);
  const std::int64_t end = values.integer(loop.to);
  const std::int64_t step = loop.step == NodeId::None ? 1 : values.integer(loop.step);
  if (step == 0) {
    fail(Code::Limit, start_column(tree_, loop.step), "with a step of 0 the loop never ends",
         "use a positive step to count up, or a negative one to count down");
  }
  const Binding hidden = values[loop.variable];
  while (step > 0 ? value < end : value > end) {
    values[loop.variable] = {Binding::Kind::Variable, NameId::None, value};
    run_iteration(index, value);
    if (__builtin_add_overflow(value, step, &value)) break;
  }
  values[loop.variable] = hidden;
}

void Expander::run(const WhileStatement& loop, StatementIndex index) {
  for (std::int64_t turn = 0; context_.values.truth(loop.condition); ++turn) {
    run_iteration(index, turn);
  }
}

void Expander::run(const RegionStatement& /*region*/, StatementIndex index) {
  const FrameScope frame(context_, Frame::kRegionEntry);
  run_body(index);
}

bool Expander::run(const BranchStatement& branch, StatementIndex index) {
  const bool taken = branch.condition == NodeId::None || context_.values.truth(branch.condition);
  if (taken) run_body(index);
  return taken;
}

void Expander::run(const MacroStatement& macro, StatementIndex index) {
  macros_[macro.macro] = index;
}

void Expander::run(const CallStatement& call, StatementIndex /*index*/) {
  const StatementIndex definition = macros_[call.macro];
  const std::vector<NameId>& names =
      std::get<MacroStatement>(tree_.statements[definition].action).parameters;
  if (call.arguments.size() != names.size()) {
    std::string usage = "write " + (*tree_.sites)[context_.site].label;
    for (const NameId name : names) usage += (name == names[0] ? " " : ", ") + tree_[name].text;
    fail(0,
         fmt::format("the macro takes {} arguments, not {}", names.size(), call.arguments.size()),
         usage);
  }
  // All arguments are read before any parameter changes, since the macro may be its own caller.
  const std::size_t base = hidden_.size();
  for (const NodeId argument : call.arguments)
    hidden_.push_back(context_.values.argument(argument));
  const auto swap_bindings = [&] {
    for (std::size_t i = 0; i < names.size(); ++i) {
      std::swap(hidden_[base + i], context_.values[names[i]]);
    }
  };
  swap_bindings();
  const FrameScope frame(context_, Frame::kMacroCall);
  run_body(definition);
  swap_bindings();
  hidden_.resize(base);
}

}  // namespace vusim::vasm
