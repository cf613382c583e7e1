#include "isa/asm/expander.h"

#include <fmt/core.h>

#include <algorithm>

#include "isa/asm/declarations.h"
#include "isa/asm/expectations.h"
#include "isa/asm/issuer.h"
#include "isa/asm/limits.h"
#include "isa/asm/parameters.h"

namespace vusim::vasm {
namespace {

// The name that a failed statement leaves without a value.
NameId declared_name(const Action& action) {
  if (const auto* param = std::get_if<ParamStatement>(&action)) return param->name;
  if (const auto* set = std::get_if<SetStatement>(&action)) return set->name;
  const auto* buffer = std::get_if<BufferStatement>(&action);
  return buffer != nullptr ? buffer->name : NameId::None;
}

// An instruction that was left out may be the SetFlag that a wait lacks.
Diagnostics merged(Diagnostics own, const Diagnostics& from_builder) {
  Diagnostics all = std::move(own);
  append(all, from_builder);
  const auto is_deadlock = [](const Diagnostic& found) { return found.code == Code::Deadlock; };
  const bool left_out = std::ranges::any_of(all, [&](const Diagnostic& found) {
    return found.severity == Severity::Error && !is_deadlock(found);
  });
  if (left_out) std::erase_if(all, is_deadlock);
  std::ranges::stable_sort(all, [](const Diagnostic& a, const Diagnostic& b) {
    return std::tie(a.place.file, a.place.line) < std::tie(b.place.file, b.place.line);
  });
  return all;
}

class Expander {
 public:
  Expander(const SyntaxTree& tree, const Params& overrides, CoreIndex cores,
           std::int64_t max_instructions)
      : tree_(tree), context_(tree, cores, max_instructions), parameters_(context_, overrides) {}

  // CORES is defined above `.cores` too, so a first pass looks for that line and issues nothing.
  CoreIndex find_core_count();
  Assembly expand();

 private:
  void run_core(CoreIndex core);
  void run_block(StatementIndex begin, StatementIndex end);
  void run_body(StatementIndex opener) { run_block(opener + 1, tree_.statements[opener].body_end); }
  // Gives the statement to go on with.
  StatementIndex run_statement(StatementIndex index);
  void report(const Fault& fault, StatementIndex index);
  void read_remaining_params();

  void run(const InstructionStatement& instruction, StatementIndex index);
  void run(const ParamStatement& param, StatementIndex index);
  void run(const SetStatement& set, StatementIndex index);
  void run(const RequireStatement& require, StatementIndex index);
  void run(const CoresStatement& cores, StatementIndex index);
  void run(const DiscardStatement& discard, StatementIndex index);
  void run(const BufferStatement& buffer, StatementIndex index);
  void run(const ExpectStatement& expect, StatementIndex index);
  void run(const ReptStatement& loop, StatementIndex index);
  void run(const ForStatement& loop, StatementIndex index);
  void run(const WhileStatement& loop, StatementIndex index);
  // Says whether the branch was taken.
  bool run(const BranchStatement& branch, StatementIndex index);
  void run(const MacroStatement& macro, StatementIndex index);
  void run(const CallStatement& call, StatementIndex index);

  void run_iteration(StatementIndex loop, std::int64_t value);
  void refuse_second_declaration(NameId name);

  // One turn of a loop or one call of a macro, also when a Fault cuts it short.
  class FrameScope {
   public:
    FrameScope(Context& context, std::int64_t value) : context_(context) {
      context_.enter_frame(value);
    }
    ~FrameScope() { context_.leave_frame(); }

   private:
    Context& context_;
  };

  const SyntaxTree& tree_;
  Context context_;
  Parameters parameters_;
  Issuer issuer_{context_};
  Declarations declarations_{context_};
  std::vector<Expectation> expectations_;
  std::map<StatementIndex, CoreIndex> expecting_cores_;
  std::vector<StatementIndex> macros_;  // the definition in force, for each
  std::vector<Binding> hidden_;         // what the running macros' parameters stood for before
  // A statement that failed is reported once and then skipped.
  std::vector<bool> failed_ = std::vector<bool>(tree_.statements.size());
  Diagnostics errors_;
  std::size_t depth_ = 0;
  StatementIndex at_top_level_ = 0;
  bool seeking_cores_ = false;
  std::optional<CoreIndex> found_cores_;
};

CoreIndex Expander::find_core_count() {
  seeking_cores_ = true;
  try {
    run_core(0);
  } catch (const Halt&) {
    // The second pass will report it.
  }
  return found_cores_.value_or(1);
}

Assembly Expander::expand() {
  Assembly assembly;
  try {
    for (CoreIndex core = 0; core < context_.cores; ++core) run_core(core);
    assembly.program.trace = context_.builder.finish();
    assembly.program.data = declarations_.take_data();
    assembly.program.expectations = std::move(expectations_);
    append(errors_, context_.findings.diagnostics());
    assembly.diagnostics = merged(std::move(errors_), context_.builder.diagnostics());
  } catch (Halt& halt) {
    const bool alone = halt.diagnostic.code == Code::Require;
    if (!alone) assembly.diagnostics = std::move(errors_);
    assembly.diagnostics.push_back(std::move(halt.diagnostic));
    assembly.program.trace.sites = tree_.sites;
    if (alone) read_remaining_params();
  }
  assembly.program.params = parameters_.take();
  return assembly;
}

// A sweep names the shape that it skips by all its parameters.
void Expander::read_remaining_params() {
  for (StatementIndex index = at_top_level_; index < tree_.statements.size();) {
    const Statement& statement = tree_.statements[index];
    try {
      if (const auto* param = std::get_if<ParamStatement>(&statement.action)) run(*param, index);
      if (const auto* set = std::get_if<SetStatement>(&statement.action)) run(*set, index);
    } catch (const Fault&) {
      // For a shape that the program rules out, a default need not have a value.
    }
    index = statement.next;
  }
}

void Expander::run_core(CoreIndex core) {
  context_.core = core;
  context_.charge(std::ssize(tree_.names) + std::ssize(tree_.macros));
  context_.values.start_core(core, context_.cores);
  macros_ = tree_.macros;
  for (at_top_level_ = 0; at_top_level_ < tree_.statements.size() && !found_cores_;) {
    at_top_level_ = run_statement(at_top_level_);
  }
}

void Expander::run_block(StatementIndex begin, StatementIndex end) {
  if (depth_ == kMaxNesting) {
    throw Halt{context_.locate(
        {Code::Limit, 0,
         fmt::format("macro calls and blocks are nested more than {} deep", kMaxNesting),
         "a macro that calls itself needs an .if that ends the recursion"})};
  }
  ++depth_;
  while (begin < end) begin = run_statement(begin);
  --depth_;
}

StatementIndex Expander::run_statement(StatementIndex index) {
  const Statement& statement = tree_.statements[index];
  context_.site = statement.site;
  context_.charge(statement.steps);
  if (!failed_[index]) {
    try {
      if (const auto* branch = std::get_if<BranchStatement>(&statement.action)) {
        return run(*branch, index) ? statement.next : statement.body_end;
      }
      std::visit([&](const auto& action) { run(action, index); }, statement.action);
      return statement.next;
    } catch (const Fault& fault) {
      report(fault, index);
    }
  }
  if (const NameId name = declared_name(statement.action); name != NameId::None) {
    Binding::Kind& kind = context_.values[name].kind;
    if (kind == Binding::Kind::Unbound || kind == Binding::Kind::Variable) {
      kind = Binding::Kind::Broken;
    }
  }
  return statement.next;
}

void Expander::report(const Fault& fault, StatementIndex index) {
  failed_[index] = true;
  if (fault.message.empty()) return;
  context_.site = tree_.statements[index].site;
  Diagnostic error = context_.locate(fault);
  if (errors_.size() + 1 == kMaxErrors) {
    error.notes.emplace_back(kTooManyErrors);
    throw Halt{std::move(error)};
  }
  errors_.push_back(std::move(error));
}

void Expander::refuse_second_declaration(NameId name) {
  const Binding::Kind kind = context_.values[name].kind;
  if (kind == Binding::Kind::Unbound || kind == Binding::Kind::Broken) return;
  fail(0, fmt::format("{} is already declared", quote(tree_[name].text)),
       "choose another name, and keep declarations out of loops and macros that run twice");
}

void Expander::run(const InstructionStatement& instruction, StatementIndex /*index*/) {
  if (!seeking_cores_) issuer_.issue(instruction);
}

void Expander::run(const ParamStatement& param, StatementIndex /*index*/) {
  refuse_second_declaration(param.name);
  parameters_.declare(param);
}

void Expander::run(const SetStatement& set, StatementIndex /*index*/) {
  const Value value = context_.values.value(set.value);
  if (std::holds_alternative<RegisterRead>(value)) {
    context_.values.fail_kind(value, set.value, "a value that is known before the run",
                              "only Scalar computes with registers");
  }
  Binding& binding = context_.values[set.name];
  if (binding.kind == Binding::Kind::Param || binding.kind == Binding::Kind::Buffer) {
    fail(0,
         fmt::format("{} is a {} and cannot be set", quote(tree_[set.name].text),
                     binding.kind == Binding::Kind::Param ? "parameter" : "buffer"),
         "give the variable a name of its own");
  }
  binding = {Binding::Kind::Variable, NameId::None, value};
}

void Expander::run(const RequireStatement& require, StatementIndex /*index*/) {
  if (context_.values.truth(require.condition)) return;
  if (seeking_cores_) return;  // it may be about CORES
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
         "use at least one, and no more than the chip has");
  }
  if (seeking_cores_) {
    if (!found_cores_) found_cores_ = count;
  } else if (count != context_.cores) {
    fail(0, fmt::format("the program runs on {} cores, not {}", context_.cores, count),
         "write .cores once, without CORE or CORES");
  }
}

void Expander::run(const DiscardStatement& discard, StatementIndex /*index*/) {
  if (!seeking_cores_) issuer_.discard(context_.values.whole_buffer(discard.buffer));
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

}  // namespace

Assembly expand(const SyntaxTree& tree, const Params& overrides, std::int64_t max_instructions) {
  const CoreIndex cores =
      tree.sets_cores ? Expander(tree, overrides, 1, max_instructions).find_core_count() : 1;
  return Expander(tree, overrides, cores, max_instructions).expand();
}

}  // namespace vusim::vasm
