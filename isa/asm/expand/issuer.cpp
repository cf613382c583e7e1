#include "isa/asm/expand/issuer.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "isa/asm/expand/conversions.h"
#include "isa/asm/parse/instruction_parser.h"
#include "isa/asm/parse/words.h"

namespace vusim::vasm {
namespace {

// A plain copy moves bytes whatever they mean; pads and atomics need to know the elements.
bool needs_element_type(const InstructionStatement& statement) {
  return statement.row->family != Family::Transfer ||
         std::ranges::any_of(statement.keys, [](const KeyArgument& given) {
           const Field field = given.key->field;
           return field == Field::Mode || field >= Field::LeftPad;
         });
}

[[noreturn]] void fail_key_range(const Key& key, std::int64_t value, int column) {
  std::string message = fmt::format("{}={} is outside its range, 0..{}", key.name, value, key.max);
  const auto field_values = static_cast<std::uint64_t>(key.max) + 1;
  if (std::has_single_bit(field_values) && key.field != Field::Mode) {
    message += fmt::format("; its {}-bit field would keep {}", std::countr_zero(field_values),
                           value & key.max);
  }
  std::string fix = fmt::format("keep {} in 0..{}", key.name, key.max);
  if (value > 0 && key.name == "repeat") {
    fix =
        fmt::format("split the work into runs of at most {} repeats, or use counter mode", key.max);
  } else if (value > 0 && key.field != Field::Mode) {
    fix += ", if need be by splitting the work over several instructions";
  }
  fail(Code::Range, column, std::move(message), std::move(fix));
}

}  // namespace

void Issuer::issue(const InstructionStatement& statement) {
  if (statement.invariant) {
    std::optional<Op>& op = invariants_[*statement.invariant];
    if (!op || !move_operands(statement, *op)) op = build(statement);
    return context_.issue(*op);
  }
  Op op = build(statement);
  context_.issue(op);
}

// False if one has left its buffer for another, whose type may differ.
bool Issuer::move_operands(const InstructionStatement& statement, Op& op) {
  for (std::size_t i = 0; i < statement.moving.size(); ++i) {
    if (!statement.moving[i]) continue;
    const Address address = context_.values.address(statement.operands[i]);
    Operand& operand = op[static_cast<Role>(statement.row->arguments[i])];
    if (address.buffer != operand.buffer || address.space != operand.space) return false;
    operand.address = address.byte;
  }
  return true;
}

Op Issuer::build(const InstructionStatement& statement) {
  const Instruction& row = choose_form(statement);
  Op op = make_op(row.opcode);
  if (!row.types.empty()) {
    read_addresses(statement, row, op);
    settle_types(statement, row, op);
  }
  for (std::size_t i = 0; i < row.arguments.size(); ++i) {
    if (is_memory(row.arguments[i]) || is_list(row.arguments[i])) continue;
    read_argument(row.arguments[i], std::span(statement.operands).subspan(i), op);
  }
  for (const KeyArgument& given : statement.keys) read_key(given, row, op);
  if (has_operand_list(row.opcode)) context_.builder.attach(read_list(statement, op), op);
  return op;
}

OperandList Issuer::read_list(const InstructionStatement& statement, const Op& op) {
  const bool merges = statement.row->family == Family::Merge;
  if (!merges && statement.listed.empty()) return evenly_spaced_blocks(op);
  OperandList list;
  const auto add = [&](NodeId node, Role role) {
    const Address address = context_.values.address(node);
    if (address.space != Space::Ub) {
      fail(Code::Range, start_column(context_.tree, node),
           "this operand is in gm, which the vector unit cannot reach",
           "move the data through ub with DataCopy");
    }
    list.push_back({.address = address.byte, .buffer = address.buffer, .role = role});
  };
  if (!merges) add(statement.operands[0], Role::Dst);
  add(statement.operands[1], Role::Src0);
  for (std::size_t i = 0; i < statement.listed.size(); ++i) {
    const NodeId node = statement.listed[i];
    if (!merges || i % 2 == 1) {
      add(node, i % 2 == 0 ? Role::Dst : Role::Src0);
      continue;
    }
    const std::int64_t records = context_.values.integer(node);
    if (records < 0 || records > kMostListRecords) {
      fail(Code::Range, start_column(context_.tree, node),
           fmt::format("a list holds 0..{} records, and not {}", kMostListRecords, records),
           "merge it in parts, with stop=1");
    }
    list.back().records = static_cast<std::uint32_t>(records);
  }
  return list;
}

void Issuer::discard(BufferId id) {
  const Buffer& buffer = context_.builder.trace()[id];
  Op op = make_op(Opcode::Discard);
  op[Role::Dst] = {
      .address = buffer.bytes.begin, .buffer = id, .space = buffer.space, .type = buffer.type};
  op.scalar = buffer.bytes.size().count();
  context_.issue(op);
}

const Instruction& Issuer::choose_form(const InstructionStatement& statement) {
  const Instruction& row = *statement.row;
  const std::optional<Opcode> other = scalar_form(row.opcode);
  if (!other) return row;
  const Value last = context_.values.value(statement.operands[row.arguments.size() - 1]);
  return std::holds_alternative<Address>(last) ? row : instruction(*other);
}

void Issuer::read_addresses(const InstructionStatement& statement, const Instruction& row, Op& op) {
  for (std::size_t i = 0; i < row.arguments.size(); ++i) {
    if (!is_memory(row.arguments[i])) continue;
    const Address address = context_.values.address(statement.operands[i]);
    const auto role = static_cast<Role>(row.arguments[i]);
    Operand& operand = op[role];
    operand.address = address.byte;
    operand.buffer = address.buffer;
    operand.space = address.space;
    if (address.buffer != BufferId::Raw) {
      operand.type = context_.builder.trace()[address.buffer].type;
    } else {
      // What bits and offsets are; elements get their type next.
      operand.type = role == Role::Src1 ? DataType::U32 : DataType::U8;
    }
  }
}

void Issuer::settle_types(const InstructionStatement& statement, const Instruction& row, Op& op) {
  const auto [first, second] = statement.suffixes;
  const bool suffixed = first != NodeId::None;
  const DataType dst_type =
      suffixed ? context_.values.type(first) : type_of_buffers(statement, row, op);
  const DataType src_type = second != NodeId::None ? context_.values.type(second) : dst_type;
  for (const Argument argument : row.arguments) {
    if (!is_memory(argument)) continue;
    const auto role = static_cast<Role>(argument);
    if ((suffixed || op[role].buffer == BufferId::Raw) && holds_elements(row.opcode, role)) {
      op[role].type = role == Role::Dst ? dst_type : src_type;
    }
  }
  set_dense_strides(op);
}

// The type that a raw address takes from the named buffers beside it.
DataType Issuer::type_of_buffers(const InstructionStatement& statement, const Instruction& row,
                                 const Op& op) {
  std::optional<DataType> type;
  bool any_raw = false;
  for (const Argument argument : row.arguments) {
    const auto role = static_cast<Role>(argument);
    if (!is_memory(argument) || !holds_elements(row.opcode, role)) continue;
    if (op[role].buffer == BufferId::Raw) {
      any_raw = true;
      continue;
    }
    if (type && *type != op[role].type && row.family == Family::Transfer) {
      fail(Code::Range, 0,
           fmt::format("{} moves bits and cannot convert {} to {}", row.name,
                       name_of(op[role].type), name_of(*type)),
           fmt::format("Cast in ub, or reinterpret the bits with {}.{}", row.name, name_of(*type)));
    }
    type = op[role].type;
  }
  const bool casts = row.family == Family::Cast;
  if (type && !(any_raw && casts)) return *type;
  if (!needs_element_type(statement)) return DataType::U8;
  fail(0, "a raw address does not tell the element type",
       fmt::format("add a suffix, as in {}.{}", row.name, casts ? "f32.f16" : "f32"));
}

template <class Kind>
std::int64_t Issuer::read_word(const Kind& kind, NodeId id) {
  const Node& node = context_.tree[id];
  if (node.kind == NodeKind::Literal) return std::get<std::int64_t>(node.number);
  return decode_word(kind, context_.values.word(id), node.column);
}

void Issuer::read_argument(Argument argument, std::span<const NodeId> nodes, Op& op) {
  switch (argument) {
    case Argument::Scalar:
      return read_scalar(nodes[0], op);
    case Argument::Mask:
      return read_mask(nodes, op);
    case Argument::Flag:
      return read_flag(nodes, op);
    case Argument::Switch:
      op.scalar = read_word(argument, nodes[0]);
      return;
    case Argument::Pipe:
      op.barrier = static_cast<Pipe>(read_word(argument, nodes[0]));
      return;
    default:
      const bool is_first = op.result_registers[0] == kNoRegister;
      op.result_registers[is_first ? 0 : 1] = context_.values.scalar_register(nodes[0]);
      if (argument == Argument::Assignment) op.scalar = scalars_.compile(nodes[1]);
  }
}

void Issuer::read_scalar(NodeId node, Op& op) {
  const DataType type = scalar_type(op);
  const Value value = evaluate_element(context_, type, node);
  if (const auto* read = std::get_if<RegisterRead>(&value)) {
    op.scalar_register = read->index;
  } else {
    op.scalar = encode_number(type, context_.values.as_number(value, node));
  }
}

void Issuer::read_mask(std::span<const NodeId> nodes, Op& op) {
  const auto first = static_cast<std::uint64_t>(context_.values.integer(nodes[0]));
  if (nodes[1] == NodeId::None) {
    op.scalar = first;
    return;
  }
  op.set_mode(MaskForm::Registers);
  op.mask = {first, static_cast<std::uint64_t>(context_.values.integer(nodes[1]))};
}

void Issuer::read_flag(std::span<const NodeId> nodes, Op& op) {
  const std::int64_t id = context_.values.integer(nodes[1]);
  if (id < 0 || id >= kFlagIds) {
    fail(Code::Range, start_column(context_.tree, nodes[1]),
         fmt::format("flag id {} is outside its range, 0..{}", id, kFlagIds - 1),
         "reuse an id once its flag has been waited for");
  }
  op.flag = flag_from_code(read_word(Argument::Flag, nodes[0]), static_cast<std::uint8_t>(id));
}

void Issuer::read_key(const KeyArgument& given, const Instruction& row, Op& op) {
  const Key* key = given.key;
  if (row.family == Family::Compare || row.family == Family::Select) {
    // The key may have been found in the row of the other form.
    const auto own = std::ranges::find(row.keys, key->field, &Key::field);
    if (own == row.keys.end()) {
      fail(start_column(context_.tree, given.value),
           fmt::format("with a scalar operand this is {}, which has no {}", row.name, key->name),
           "remove it");
    }
    key = &*own;
  }
  if (key->field == Field::PadValue) {
    op.burst.has_pad_value = true;
    return read_scalar(given.value, op);
  }
  const std::int64_t value =
      key->choices.empty() ? context_.values.integer(given.value) : read_word(*key, given.value);
  if (value < 0 || value > key->max) {
    fail_key_range(*key, value, start_column(context_.tree, given.value));
  }
  set_field(op, key->field, value);
}

}  // namespace vusim::vasm
