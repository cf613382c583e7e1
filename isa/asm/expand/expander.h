// Runs a parsed program's directives, once for each core, and issues its instructions.
// expander.cpp drives the passes and recovers from errors; statements.cpp runs each statement.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "isa/asm/assembler.h"
#include "isa/asm/expand/declarations.h"
#include "isa/asm/expand/issuer.h"
#include "isa/asm/expand/launch_builder.h"
#include "isa/asm/expand/parameters.h"

namespace vusim::vasm {

class Expander {
 public:
  Expander(const SyntaxTree& tree, const Params& overrides, CoreIndex cores, AssemblyLimits limits)
      : tree_(tree), context_(tree, cores, limits), parameters_(context_, overrides) {}

  // An Expander serves for one of these three passes. Only the last issues anything.
  // CORES is defined above `.cores` too, so that line is looked for first.
  CoreIndex find_core_count();
  // Throws the Halt, if any, in which the expansion would end.
  void check_length();
  Assembly expand();

 private:
  enum class Pass : std::uint8_t { FindCores, Count, Issue };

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
  void run(const SourceStatement& source, StatementIndex index);
  void run(const LaunchStatement& launch, StatementIndex index);
  void run(const ReptStatement& loop, StatementIndex index);
  void run(const ForStatement& loop, StatementIndex index);
  void run(const WhileStatement& loop, StatementIndex index);
  void run(const RegionStatement& region, StatementIndex index);
  // Says whether the branch was taken.
  bool run(const BranchStatement& branch, StatementIndex index);
  void run(const MacroStatement& macro, StatementIndex index);
  void run(const CallStatement& call, StatementIndex index);

  // Says whether this pass issues the operation.
  bool admit_operation();
  void run_iteration(StatementIndex loop, std::int64_t value);
  void refuse_second_declaration(NameId name);

  // One turn of a loop, call of a macro or entry into a region, also when a Fault cuts it short.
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
  LaunchBuilder launches_{context_};
  std::vector<Expectation> expectations_;
  std::map<StatementIndex, CoreIndex> expecting_cores_;
  std::vector<StatementIndex> macros_;  // the definition in force, for each
  std::vector<Binding> hidden_;         // what the running macros' parameters stood for before
  // A statement that failed is reported once and then skipped.
  std::vector<bool> failed_ = std::vector<bool>(tree_.statements.size());
  Diagnostics errors_;
  std::size_t depth_ = 0;
  StatementIndex at_top_level_ = 0;
  Pass pass_ = Pass::Issue;
  bool length_checked_ = false;
  std::optional<CoreIndex> found_cores_;
};

}  // namespace vusim::vasm
