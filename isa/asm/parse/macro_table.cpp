#include "isa/asm/parse/macro_table.h"

#include <fmt/core.h>

#include "isa/asm/limits.h"
#include "isa/asm/parse/directive_parser.h"

namespace vusim::vasm {
namespace {

// Programs that were written before the other instructions came may have macros of their names.
constexpr std::string_view kFirstInstructions =
    " BlockReduceSum BlockReduceMax BlockReduceMin WholeReduceSum WholeReduceMax WholeReduceMin"
    " PairReduceSum Add Sub Mul Div Max Min And Or MulAddDst FusedMulAdd Abs Exp Ln Sqrt Rsqrt"
    " Reciprocal Relu Not Adds Muls Maxs Mins LeakyRelu Axpy ShiftLeft ShiftRight Duplicate Cast"
    " Brcb Compare CompareScalar Select SelectScalar Gather Copy Transpose DataCopy DataCopyPad"
    " SetMaskCount SetMaskNorm SetVectorMask ResetMask SetSaturationFlag SetDeqScale GetValue"
    " SetValue GetAccVal GetReduceMaxMinCount Scalar PipeBarrier SetFlag WaitFlag SyncAll ";

}  // namespace

std::uint32_t MacroTable::number_of(std::string_view name) {
  const auto [entry, is_new] = numbers_.try_emplace(std::string(name), names_.size());
  if (is_new) {
    names_.emplace_back(name);
    definitions_.push_back(kUndefined);
  }
  return entry->second;
}

std::uint32_t MacroTable::define(const Token& name, StatementIndex definition) {
  refuse_reserved(name);
  if (const Instruction* row = find_instruction(name.text)) {
    if (kFirstInstructions.find(fmt::format(" {} ", row->name)) != std::string_view::npos) {
      fail(name.column, fmt::format("{} names the instruction {}", quote(name.text), row->name),
           "give the macro another name; instructions ignore letter case and underscores");
    }
    hiding_.emplace(name.text);
  }
  const std::uint32_t macro = number_of(name.text);
  if (definitions_[macro] == kUndefined) definitions_[macro] = definition;
  return macro;
}

std::uint32_t MacroTable::call(std::string_view name, SiteId site) {
  const std::uint32_t macro = number_of(name);
  if (definitions_[macro] == kUndefined) early_calls_.push_back({macro, site});
  return macro;
}

std::vector<MacroTable::Call> MacroTable::undefined_calls() const {
  std::vector<Call> calls = early_calls_;
  std::erase_if(calls, [&](const Call& call) { return definitions_[call.macro] != kUndefined; });
  return calls;
}

Fault MacroTable::undefined(const Call& call) const {
  const std::string& name = names_[call.macro];
  std::vector<std::string> known;
  for (const Instruction& row : instructions()) {
    if (row.opcode == Opcode::Discard) continue;
    for (const std::string_view spelling : {row.name, row.mnemonic, row.new_name}) {
      if (!spelling.empty()) known.emplace_back(spelling);
    }
  }
  for (std::size_t macro = 0; macro < names_.size() && known.size() < kMostSuggestions; ++macro) {
    if (definitions_[macro] != kUndefined) known.push_back(names_[macro]);
  }
  return {Code::Syntax, 0, fmt::format("unknown instruction or macro {}", quote(name)),
          find_directive(name) ? fmt::format("did you mean '.{}'?", name)
                               : suggest(name, known, "`vusim explain` lists the instructions")};
}

}  // namespace vusim::vasm
