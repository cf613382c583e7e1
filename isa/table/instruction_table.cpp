#include "isa/table/instruction_table.h"

#include <algorithm>
#include <string>
#include <unordered_map>

#include "isa/diagnostics/spelling.h"

namespace vusim {
namespace {

// Names in use besides the three that a row has.
constexpr std::pair<std::string_view, Opcode> kOtherNames[] = {
    {"RepeatReduceSum", Opcode::WholeReduceSum},
    {"ReducePairElem", Opcode::PairReduceSum},
    {"vdup", Opcode::Duplicate},
    {"vcmp", Opcode::Compare},
};

std::string lookup_form(std::string_view name) {
  std::string form = lower_case(name);
  std::erase(form, '_');
  return form;
}

std::unordered_map<std::string, Opcode> index_names() {
  std::unordered_map<std::string, Opcode> index;
  for (const Instruction& row : instructions()) {
    for (const std::string_view name : {row.name, row.mnemonic, row.new_name}) {
      if (!name.empty() && row.opcode != Opcode::Discard) index[lookup_form(name)] = row.opcode;
    }
  }
  for (const auto& [name, opcode] : kOtherNames) index[lookup_form(name)] = opcode;
  return index;
}

// Calls `use` on the member that a field names, whatever its integer type.
template <class AnyOp, class Use>
void visit_field(AnyOp& op, Field field, Use&& use) {
  // clang-format off
  switch (field) {
    case Field::Repeat: return use(op.repeat);
    case Field::Mode: return use(op.mode);
    case Field::Base:
    case Field::PadValue: return use(op.scalar);
    case Field::DstBlock: return use(op[Role::Dst].block_stride);
    case Field::Src0Block: return use(op[Role::Src0].block_stride);
    case Field::Src1Block: return use(op[Role::Src1].block_stride);
    case Field::DstRepeat: return use(op[Role::Dst].repeat_stride);
    case Field::Src0Repeat: return use(op[Role::Src0].repeat_stride);
    case Field::Src1Repeat: return use(op[Role::Src1].repeat_stride);
    case Field::BitsRepeat: return use(op[Role::Bits].repeat_stride);
    case Field::BurstBytes: return use(op.burst.bytes);
    case Field::SrcGap: return use(op.burst.src_gap);
    case Field::DstGap: return use(op.burst.dst_gap);
    case Field::LeftPad: return use(op.burst.left);
    case Field::RightPad: return use(op.burst.right);
    case Field::Cache: return use(op.burst.cache);
  }
  // clang-format on
}

struct CastRule {
  DataType from;
  TypeSet to;
  bool none;   // takes round=none
  bool named;  // takes rint, floor, ceil, round and trunc
  bool odd = false;
};

constexpr CastRule kCastRules[] = {
    {DataType::F32, {DataType::F16}, true, true, true},
    {DataType::F32,
     {DataType::F32, DataType::Bf16, DataType::I16, DataType::I32, DataType::I64},
     false,
     true},
    {DataType::F16, {DataType::F32}, true, false},
    {DataType::F16, {DataType::I16, DataType::I32}, false, true},
    {DataType::F16, {DataType::I8, DataType::U8, DataType::I4}, true, true},
    {DataType::Bf16, {DataType::F32}, true, false},
    {DataType::Bf16, {DataType::I32}, false, true},
    {DataType::I4, {DataType::F16}, true, false},
    {DataType::I8, {DataType::F16}, true, false},
    {DataType::U8, {DataType::F16}, true, false},
    {DataType::I16, {DataType::F16}, true, true},
    {DataType::I16, {DataType::F32}, true, false},
    {DataType::I32, {DataType::F32}, true, true},
    {DataType::I32, {DataType::I16, DataType::I64}, true, false},
    {DataType::I32, {DataType::F16}, true, true, true},  // the mode is ignored
    {DataType::I64, {DataType::F32}, false, true},
    {DataType::I64, {DataType::I32}, true, false},
};

}  // namespace

std::string_view name_of(Opcode opcode) { return instruction(opcode).name; }

const Instruction* find_instruction(std::string_view name) {
  static const auto kIndex = index_names();
  const auto found = kIndex.find(lookup_form(name));
  return found == kIndex.end() ? nullptr : &instruction(found->second);
}

std::optional<Opcode> scalar_form(Opcode opcode) {
  if (opcode == Opcode::Compare) return Opcode::CompareScalar;
  if (opcode == Opcode::Select) return Opcode::SelectScalar;
  return std::nullopt;
}

bool holds_elements(Opcode opcode, Role role) {
  const Family family = family_of(opcode);
  if (role == Role::Dst) return family != Family::Compare;
  if (role != Role::Src1) return role == Role::Src0;
  return family != Family::Gather && family != Family::BlockGather && family != Family::Sort;
}

std::int64_t get_field(const Op& op, Field field) {
  std::int64_t value = 0;
  visit_field(op, field, [&](auto member) { value = static_cast<std::int64_t>(member); });
  return value;
}

void set_field(Op& op, Field field, std::int64_t value) {
  visit_field(op, field,
              [&]<class Member>(Member& member) { member = static_cast<Member>(value); });
  if (field == Field::PadValue) op.burst.has_pad_value = true;
}

std::vector<RoundMode> cast_modes(DataType to, DataType from) {
  std::vector<RoundMode> modes;
  for (const CastRule& rule : kCastRules) {
    if (rule.from != from || !rule.to.contains(to)) continue;
    if (rule.named) {
      modes = {RoundMode::Rint, RoundMode::Floor, RoundMode::Ceil, RoundMode::Round,
               RoundMode::Trunc};
    }
    if (rule.none) modes.insert(modes.begin(), RoundMode::None);
    if (rule.odd) modes.push_back(RoundMode::Odd);
  }
  return modes;
}

}  // namespace vusim
