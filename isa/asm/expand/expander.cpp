#include "isa/asm/expand/expander.h"

#include <fmt/core.h>

#include <algorithm>

#include "isa/asm/limits.h"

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

}  // namespace

CoreIndex Expander::find_core_count() {
  pass_ = Pass::FindCores;
  try {
    run_core(0);
  } catch (const Halt&) {
    // The second pass will report it.
  }
  return found_cores_.value_or(1);
}

void Expander::check_length() {
  pass_ = Pass::Count;
  for (CoreIndex core = 0; core < context_.cores; ++core) run_core(core);
}

Assembly Expander::expand() {
  if (!context_.can_issue) pass_ = Pass::Count;
  Assembly assembly;
  try {
    // Launching is the host's work, which is done once however many cores there are.
    const CoreIndex passes = tree_.has_kernels() || !context_.can_issue ? 1 : context_.cores;
    for (CoreIndex core = 0; core < passes; ++core) run_core(core);
    assembly.program.trace = context_.builder.finish();
    assembly.program.trace.cores.resize(context_.cores);
    if (tree_.has_kernels()) {
      assembly.program.launches = launches_.take(assembly.program.trace, errors_);
    }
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

bool Expander::admit_operation() {
  if (pass_ == Pass::Count) context_.count_instruction();
  if (pass_ != Pass::Issue) return false;
  if (context_.instructions() >= kLongProgram && !std::exchange(length_checked_, true)) {
    Expander(tree_, parameters_.overrides(), context_.cores, {context_.max_instructions()})
        .check_length();
  }
  return true;
}

}  // namespace vusim::vasm
