#include "tools/explain/syntax.h"

#include <fmt/core.h>

#include <algorithm>

#include "isa/asm/parse/instruction_parser.h"
#include "isa/trace/describe.h"

namespace vusim::explain {
namespace {

std::string stride_meaning(const Instruction& row, Role role, std::string_view step) {
  if (!has_operand(row.opcode, role) || (role != Role::Dst && row.family == Family::Brcb)) {
    return "not used";
  }
  if (role == Role::Dst && row.family == Family::Compare) return "not used: the bits are packed";
  return fmt::format("from one {} of {} to the next", step, name_of(row.opcode, role));
}

std::string mode_meaning(const Instruction& row, const Key& key) {
  if (key.name == "accumulate") return "1 sums into the register, not dst";
  if (key.name == "order") return "what each repeat writes";
  if (key.name == "pattern") return "which lanes it keeps, from 1";
  if (key.name == "high") return "for bytes, where it takes the upper half of each block";
  if (key.name == "stop") return "1 stops when a list runs out";
  if (key.name == "atomic") return "how it combines with gm";
  if (row.family == Family::Cast) return "the rounding";
  if (row.family == Family::Compare) return "the comparison";
  if (row.family == Family::Select) return "each repeat's bits";
  return "1 adds the last bit lost";
}

std::string default_of(const Key& key) {
  if (key.required) return "required";
  if (key.field == Field::PadValue) return "none";
  return key.choices.empty() ? std::to_string(key.fallback)
                             : std::string(key.choices[key.fallback]);
}

std::string values_of(const Key& key) {
  if (key.field == Field::PadValue) return std::string(key.unit);
  if (!key.choices.empty()) return join({key.choices.begin(), key.choices.end()}, " ");
  return fmt::format("0..{}{}{}", key.max, key.unit.empty() ? "" : " ", key.unit);
}

std::string cast_mode_names(DataType to, DataType from) {
  const Key& round = instruction(Opcode::Cast).keys.back();
  std::vector<std::string> names;
  for (const RoundMode mode : cast_modes(to, from)) {
    names.emplace_back(round.choices[static_cast<std::size_t>(mode)]);
  }
  return join(names, " ");
}

}  // namespace

std::vector<std::string> operand_names(const Instruction& row) {
  std::vector<std::string> names;
  for (const Argument argument : row.arguments)
    names.emplace_back(vasm::placeholder(row, argument));
  return names;
}

std::string form_of(const Instruction& row) {
  if (row.arguments.empty()) return std::string(row.name);
  return fmt::format("{} {}", row.name, join(operand_names(row), ", "));
}

std::vector<DataType> types_of(const Instruction& row) {
  std::vector<DataType> types;
  for (const DataType type : kDataTypes) {
    if (row.types.contains(type)) types.push_back(type);
  }
  return types;
}

std::vector<std::string> type_names(const Instruction& row) {
  std::vector<std::string> names;
  for (const DataType type : types_of(row)) names.emplace_back(name_of(type));
  return names;
}

std::string meaning_of(const Instruction& row, const Key& key) {
  // clang-format off
  switch (key.field) {
    case Field::Repeat:
      if (row.family == Family::Transfer) return "how many pieces it moves";
      return uses_mask(row.opcode) && !counts_per_repeat(row.opcode)
                 ? "how many; counter mode ignores it" : "how many";
    case Field::Mode: return mode_meaning(row, key);
    case Field::Base: return "added to every offset";
    case Field::DstBlock: return stride_meaning(row, Role::Dst, "block");
    case Field::Src0Block: return stride_meaning(row, Role::Src0, "block");
    case Field::Src1Block: return stride_meaning(row, Role::Src1, "block");
    case Field::DstRepeat: return stride_meaning(row, Role::Dst, "repeat");
    case Field::Src0Repeat: return stride_meaning(row, Role::Src0, "repeat");
    case Field::Src1Repeat: return stride_meaning(row, Role::Src1, "repeat");
    case Field::BitsRepeat: return stride_meaning(row, Role::Bits, "repeat");
    case Field::BurstBytes: return "the length of one burst";
    case Field::SrcGap: return "skipped in src after each burst";
    case Field::DstGap: return "skipped in dst after each burst";
    case Field::LeftPad: return "pad before each burst in ub; at most a block";
    case Field::RightPad: return "pad after each burst in ub; at most a block";
    case Field::Cache: return "off goes past the L2 cache";
    case Field::PadValue: return "what the pads hold; else they are undefined";
  }
  // clang-format on
  return {};
}

Table key_table(const Instruction& row) {
  Table table({{"key"}, {"default"}, {"values"}, {"meaning"}});
  for (const Key& key : row.keys) {
    table.add_row({std::string(key.name), default_of(key), values_of(key), meaning_of(row, key)});
  }
  return table;
}

Table cast_table() {
  Table table({{"from"}, {"to"}, {"round"}});
  for (const DataType from : kDataTypes) {
    std::vector<std::string> listed{""};  // no modes: there is no such cast
    for (const DataType first : kDataTypes) {
      const std::string modes = cast_mode_names(first, from);
      if (std::ranges::find(listed, modes) != listed.end()) continue;
      listed.push_back(modes);
      std::vector<std::string> alike;
      for (const DataType to : kDataTypes) {
        if (cast_mode_names(to, from) == modes) alike.emplace_back(name_of(to));
      }
      table.add_row({std::string(name_of(from)), join(alike, " "), modes});
    }
  }
  return table;
}

}  // namespace vusim::explain
