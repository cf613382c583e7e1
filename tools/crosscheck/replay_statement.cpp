#include "tools/crosscheck/replay_statement.h"

#include <fmt/format.h>

#include "isa/table/instruction_table.h"

namespace vusim::crosscheck {
namespace {

constexpr std::array<std::string_view, kRoles.size()> kRoleFields{"dst", "src0", "src1", "bits"};

// The protocol names most modes as the assembly does.
std::string mode_field(const Op& op, const Key& key) {
  const Family family = instruction(op.opcode).family;
  if (family == Family::Select) return fmt::format(" reuse_bits={}", op.mode);
  if (op.opcode == Opcode::ShiftRight) return fmt::format(" round_shift={}", op.mode);
  if (key.choices.empty()) return fmt::format(" {}={}", key.name, op.mode);
  return fmt::format(" {}={}", family == Family::Compare ? "compare" : key.name,
                     key.choices[op.mode]);
}

std::string list_fields(const Op& op, const OperandList& list) {
  std::vector<std::int64_t> sources;
  std::vector<std::int64_t> destinations;
  std::vector<std::int64_t> lengths;
  for (const ListedOperand& listed : list) {
    (listed.role == Role::Dst ? destinations : sources).push_back(listed.address.count());
    lengths.push_back(listed.records);
  }
  const bool merges = family_of(op.opcode) == Family::Merge;
  return fmt::format(" src_list={} {}={}", fmt::join(sources, ","), merges ? "lengths" : "dst_list",
                     fmt::join(merges ? lengths : destinations, ","));
}

}  // namespace

bool is_replayed(const Op& op) {
  return touches_memory(op.opcode) || instruction(op.opcode).traits.latch;
}

std::string replay_statement(const Trace& trace, OpRef ref, ElementBits scalar) {
  const Op& op = trace[ref];
  std::string text =
      fmt::format("{} core={} saturate={:d}", name_of(op.opcode), ref.core, op.saturate);
  for (const Role role : kRoles) {
    if (!has_operand(op.opcode, role)) continue;
    const Operand& operand = op[role];
    text += fmt::format(" {}={}:{}:{}:{}:{}", kRoleFields[static_cast<std::size_t>(role)],
                        name_of(operand.space), operand.address.count(),
                        name_of(is_transfer(op.opcode) ? element_type(op) : operand.type),
                        operand.block_stride, operand.repeat_stride);
  }
  for (const Key& key : instruction(op.opcode).keys) {
    if (key.field == Field::Mode) text += mode_field(op, key);
  }
  if (op.opcode == Opcode::Cast && !is_float(op[Role::Dst].type) && !op.saturate) text += " wrap=1";
  if (has_operand_list(op.opcode)) text += list_fields(op, trace.list_of(op));
  if (is_transfer(op.opcode)) {
    const Burst& burst = op.burst;
    return text + fmt::format(" bytes={} bursts={} src_gap={} dst_gap={} left={} right={} pad={}",
                              burst.bytes, op.repeat, burst.src_gap, burst.dst_gap, burst.left,
                              burst.right, scalar);
  }
  return text + fmt::format(" repeat={} mask_mode={} mask_hi={:#x} mask_lo={:#x} {}={}", op.repeat,
                            op.mask_mode == MaskMode::Counter ? "counter" : "normal", op.mask.high,
                            op.mask.low, op.opcode == Opcode::Gather ? "base" : "scalar", scalar);
}

}  // namespace vusim::crosscheck
