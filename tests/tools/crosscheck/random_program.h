// A random legal program over the whole instruction table, on random data.
#pragma once

#include <random>

#include "isa/table/instruction_table.h"
#include "isa/trace/trace_builder.h"
#include "sim/run/simulate.h"

namespace vusim {

class RandomProgram {
 public:
  explicit RandomProgram(std::uint64_t seed)
      : random_(seed), cores_(1 + below(2)), builder_(std::make_shared<SiteTable>(), cores_) {}

  Result run() {
    add_data("ub_data", Space::Ub, Bytes{0}, random_data());
    add_data("gm_data", Space::Gm, Bytes{0}, random_data());
    add_data("offsets", Space::Ub, kDataBytes, gather_offsets(Bytes{4}));
    add_data("block_offsets", Space::Ub, kBlockOffsets, gather_offsets(kBlockBytes));
    for (int issued = 0; issued < kInstructions;) {
      const CoreIndex core = below(cores_);
      set_modes(core);
      const Instruction& row = pick_instruction();
      // Many draws are illegal, most often in their types; the builder leaves those out.
      for (int attempt = 0; attempt < kAttempts; ++attempt) {
        if (!builder_.issue(core, random_op(row))) continue;
        ++issued;
        break;
      }
    }
    return simulate({{.trace = builder_.finish()}, {}}, options_);
  }

 private:
  static constexpr int kInstructions = 16;
  static constexpr int kAttempts = 40;
  static constexpr Bytes kDataBytes{8192};
  static constexpr int kOffsets = 2048;
  static constexpr Bytes kBlockOffsets = kDataBytes + Bytes{4} * kOffsets;

  std::uint32_t below(std::uint64_t limit) { return static_cast<std::uint32_t>(random_() % limit); }

  // Stretches of ordinary floats, ordinary halves, small integers and arbitrary bits.
  Tensor random_data() {
    Tensor data = Tensor::zeros(DataType::U32, {1, kDataBytes / size_of(DataType::U32)});
    const auto number = [&](DataType type) { return encode(type, (below(20001) - 10000.0) / 997); };
    std::uint32_t kind = 0;
    for (std::int64_t index = 0; index < data.size(); ++index) {
      if (index % 256 == 0) kind = below(4);
      const ElementBits kinds[] = {number(DataType::F32),
                                   number(DataType::F16) << 16 | number(DataType::F16), below(9),
                                   random_()};
      data.set_bits(index, kinds[kind]);
    }
    return data;
  }

  Tensor gather_offsets(Bytes step) {
    Tensor offsets = Tensor::zeros(DataType::U32, {1, kOffsets});
    for (int index = 0; index < kOffsets; ++index)
      offsets.set_bits(index, step.count() * below(Bytes{2048} / step));
    return offsets;
  }

  void add_data(const std::string& name, Space space, Bytes address, Tensor data) {
    builder_.add_buffer({name,
                         BufferKind::Input,
                         space,
                         data.type,
                         data.shape,
                         data.shape.columns,
                         {address, address + Bytes{std::ssize(data.bytes)}}});
    options_.inputs[name] = std::make_shared<Tensor>(std::move(data));
  }

  const Instruction& pick_instruction() {
    while (true) {
      const Instruction& row = instructions()[below(kOpcodeCount)];
      if (touches_memory(row.opcode) || row.traits.latch || row.opcode == Opcode::SetDeqScale) {
        return row;
      }
    }
  }

  void set_modes(CoreIndex core) {
    Op saturation = make_op(Opcode::SetSaturationFlag);
    saturation.scalar = below(3) / 2;
    saturation.set_mode(below(3));
    const bool counting = below(3) == 0;
    Op mask = make_op(Opcode::SetVectorMask);
    mask.set_mode(MaskForm::Registers);
    const MaskBits masks[] = {{}, MaskBits::first(below(129)), {random_(), random_() & random_()}};
    mask.mask = counting ? MaskBits{0, below(400)} : masks[below(std::size(masks))];
    for (const Op& op :
         {saturation, make_op(counting ? Opcode::SetMaskCount : Opcode::SetMaskNorm), mask}) {
      builder_.issue(core, op);
    }
  }

  DataType random_type(const Instruction& row) {
    while (true) {
      const DataType type = kDataTypes[below(kDataTypes.size())];
      if (row.types.empty() || row.types.contains(type)) return type;
    }
  }

  std::int64_t random_value(const Op& op, const Key& key) {
    const bool any_length = op.opcode == Opcode::DataCopyPad && below(4) != 0;
    if (key.field == Field::Mode) return below(2) * below(key.max + 1);
    if (key.field == Field::Base) return std::int64_t{4} * below(64);
    if (key.unit == "bytes")
      return (any_length ? size_of(element_type(op)) : kBlockBytes).count() * below(12);
    if (key.field == Field::LeftPad || key.field == Field::RightPad) return below(2) * below(5);
    return key.field != Field::Repeat && below(2) == 0 ? key.fallback : below(6);
  }

  OperandList random_list(const Op& op) {
    OperandList list = evenly_spaced_blocks(op);
    if (op.opcode == Opcode::MrgSort) {
      list.clear();
      const std::uint32_t records = below(40);
      for (int index = 0, count = 2 + below(3); index < count; ++index) {
        list.push_back({op[Role::Src0].address + kRecordBytes * records * index, records});
      }
      if (below(2) == 0) list.back().records = below(40);
    }
    if (below(2) == 0) list[2 % list.size()].address = kBlockBytes * below(128);
    return list;
  }

  Op random_op(const Instruction& row) {
    Op op = make_op(row.opcode);
    const DataType type = random_type(row);
    const bool may_use_gm = !is_vector(row.opcode);
    for (const Role role : kRoles) {
      const bool in_gm = may_use_gm && below(2) == 0;
      op[role].address = kBlockBytes * below(128);
      op[role].type = type;
      op[role].space = in_gm ? Space::Gm : Space::Ub;
      op[role].buffer = static_cast<BufferId>(in_gm ? 1 : 0);
    }
    if (has_two_types(row.opcode)) op[Role::Dst].type = random_type(row);
    for (const Key& key : row.keys) {
      if (key.field != Field::PadValue) set_field(op, key.field, random_value(op, key));
    }
    // What overlap gives is not defined for a merge, nor for a Copy's repeat beyond eight blocks.
    if (row.opcode == Opcode::Copy || row.opcode == Opcode::MrgSort) {
      op[Role::Dst].address += kUbBytes / 2;
      op[Role::Dst].buffer = BufferId::Raw;
    }
    if (row.opcode == Opcode::Gather) {
      op[Role::Src1] = {.address = kDataBytes, .buffer = BufferId{2}, .type = DataType::U32};
    } else if (row.opcode == Opcode::Gatherb) {
      op[Role::Src1] = {.address = kBlockOffsets, .buffer = BufferId{3}, .type = DataType::U32};
    } else if (has_operand_list(row.opcode)) {
      builder_.attach(random_list(op), op);
    } else {
      op.scalar = encode(scalar_type(op), below(170) / 10.0);
    }
    if (row.family == Family::Scalar && row.opcode != Opcode::SetValue) op.result_registers[0] = 0;
    if (row.opcode == Opcode::GetReduceMaxMinCount) op.result_registers[1] = 1;
    return op;
  }

  std::mt19937_64 random_;
  CoreIndex cores_;
  TraceBuilder builder_;
  SimOptions options_{.check = false};
};

}  // namespace vusim
