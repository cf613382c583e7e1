#include "isa/asm/printer.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

#include "isa/table/instruction_table.h"
#include "isa/trace/trace_builder.h"
#include "tests/support/run_program.h"

namespace vusim {
namespace {

using ::testing::IsEmpty;

void expect_same_operation(const Op& a, const Op& b) {
  ASSERT_EQ(a.opcode, b.opcode);
  for (const Role role : kRoles) {
    if (has_operand(a.opcode, role)) {
      EXPECT_TRUE(a[role] == b[role]);
    }
  }
  const auto rest = [](const Op& op) {
    return std::tie(op.mode, op.flag, op.barrier, op.scalar_register, op.result_registers,
                    op.repeat, op.scalar, op.mask, op.burst);
  };
  EXPECT_TRUE(rest(a) == rest(b));
}

void expect_round_trip(const Trace& trace) {
  const std::string text = print_trace(trace);
  SCOPED_TRACE(text.substr(0, 400));
  Assembly again = assemble_text(text);
  std::erase_if(again.diagnostics,
                [](const Diagnostic& found) { return found.code == Code::Unportable; });
  ASSERT_THAT(codes_at_lines(again.diagnostics), IsEmpty());
  const Trace& copy = again.program.trace;
  ASSERT_EQ(copy.cores.size(), trace.cores.size());
  ASSERT_EQ(copy.buffers.size(), trace.buffers.size());
  for (std::size_t i = 0; i < trace.buffers.size(); ++i) {
    EXPECT_EQ(copy.buffers[i].bytes, trace.buffers[i].bytes);
  }
  for (std::size_t core = 0; core < trace.cores.size(); ++core) {
    ASSERT_EQ(copy.cores[core].size(), trace.cores[core].size());
    for (std::size_t i = 0; i < trace.cores[core].size(); ++i) {
      expect_same_operation(trace.cores[core][i], copy.cores[core][i]);
    }
  }
}

// Random operations of one row, many of them illegal.
class OpMaker {
 public:
  Op make(const Instruction& row, TraceBuilder& builder) {
    Op op = make_op(row.opcode);
    const DataType type = any_type();
    for (const Argument argument : row.arguments) {
      if (argument <= Argument::Bits) fill_operand(op, static_cast<Role>(argument), type, row);
    }
    set_dense_strides(op);
    for (const Argument argument : row.arguments) fill_argument(op, argument, builder);
    for (const Key& key : row.keys) {
      if (below(2) == 0) continue;
      const std::int64_t step = key.unit == "bytes" ? kBlockBytes.count() : 1;
      set_field(op, key.field, std::min(key.max, step * below(8)));
      if (key.field == Field::PadValue) fill_argument(op, Argument::Scalar, builder);
    }
    if (has_operand_list(row.opcode)) builder.attach(make_list(op), op);
    return op;
  }

 private:
  OperandList make_list(const Op& op) {
    OperandList list = evenly_spaced_blocks(op);
    if (family_of(op.opcode) == Family::Merge) {
      list.assign(2 + below(3), {.address = op[Role::Src0].address});
      for (ListedOperand& listed : list) listed.records = below(40);
    }
    if (below(2) == 0) list.back().address = kBlockBytes * below(1000);
    return list;
  }

  std::int64_t below(std::size_t end) { return static_cast<std::int64_t>(random_() % end); }
  DataType any_type() { return kDataTypes[below(kDataTypes.size())]; }

  void fill_operand(Op& op, Role role, DataType type, const Instruction& row) {
    Operand& operand = op[role];
    operand.address = kBlockBytes * below(1000);
    operand.type = role == Role::Dst && has_two_types(op.opcode) ? any_type() : type;
    if (!holds_elements(op.opcode, role)) {
      operand.type = role == Role::Src1 ? DataType::U32 : DataType::U8;
    }
    if (row.family == Family::Transfer && below(2) == 0) operand.space = Space::Gm;
  }

  void fill_argument(Op& op, Argument argument, TraceBuilder& builder) {
    const auto small = static_cast<std::uint8_t>(below(kFlagIds));
    if (argument == Argument::Scalar && below(4) == 0) {
      op.scalar_register = small;
    } else if (argument == Argument::Scalar) {
      op.scalar = encode(scalar_type(op), static_cast<double>(below(2000) - 100) / 70);
    } else if (argument == Argument::ResultRegister || argument == Argument::Assignment) {
      op.result_registers[op.result_registers[0] == kNoRegister ? 0 : 1] = small;
    } else if (argument == Argument::Mask) {
      op.set_mode(below(2) == 0 ? MaskForm::Length : MaskForm::Registers);
      if (op.mode_as<MaskForm>() == MaskForm::Length) op.scalar = below(kMaxLanes + 1);
      op.mask = {random_(), random_()};
    } else if (argument == Argument::Switch) {
      op.scalar = below(2);
    } else if (argument == Argument::Pipe) {
      op.barrier = static_cast<Pipe>(below(kPipeCount + 1));
    } else if (argument == Argument::Flag) {
      op.flag = {kPipes[below(kPipeCount)], kPipes[below(kPipeCount)], small};
    }
    if (argument == Argument::Assignment) op.scalar = builder.add_expression({RegisterRead{small}});
  }

  std::mt19937_64 random_{1};
};

TEST(Printer, RoundTripsEveryInstruction) {
  OpMaker maker;
  for (const Instruction& row : instructions()) {
    if (row.opcode == Opcode::Discard) continue;  // a directive, tested with the buffers below
    int legal = 0;
    for (int attempt = 0; attempt < 2000 && legal < 20; ++attempt) {
      TraceBuilder builder(std::make_shared<SiteTable>(), 1);
      const Op op = maker.make(row, builder);
      if (op.opcode == Opcode::WaitFlag) {
        Op set = op;
        set.opcode = Opcode::SetFlag;
        builder.issue(0, set);
      }
      if (!builder.issue(0, op)) continue;
      ++legal;
      expect_round_trip(builder.finish());
    }
    EXPECT_GT(legal, 0) << row.name;
  }
}

TEST(Printer, RoundTripsBuffersAndCores) {
  const Assembly assembly = assemble_text(
      ".cores 3\n.in x gm f16[3, 100] pitch=128\n.buf t ub f16[2, 100] = fill(1)\n"
      ".out z ub f32[64] @ 0x1000\n.if CORE != 1\n.discard t\n"
      "DataCopyPad t[1, 0], x[CORE, 0], bytes=200\nCast z, t[1, 16]\nNot.u16 z, z\n.end\nSyncAll");
  ASSERT_THAT(codes_at_lines(assembly.diagnostics), IsEmpty());
  expect_round_trip(assembly.program.trace);
}

TEST(Printer, RoundTripsEveryOperator) {
  for (const char* line :
       {"Scalar s0 = (s1 < 2) ? -(s2 - -1.5) : sqrt(abs(s3))", "Scalar s0 = 0x8000000000000000",
        "Scalar s0 = min(max(s1, inf), ceil_div(align_up(s2, 8), 3)) || (!s1 && ~s2)",
        "Scalar s0 = ((((s1 + 1) * 2.0) / 3) % 4) << (s2 >> ((s3 & 1) | (s4 ^ 2)))",
        "Scalar s0 = ((s1 <= 1) == (s2 > 2)) != (s3 >= 1e+30)"}) {
    const Trace trace = assemble_text(line).program.trace;
    ASSERT_EQ(trace.instruction_count(), 1) << line;
    EXPECT_EQ(print_op(trace.cores[0][0], trace), line);
  }
}

TEST(Printer, MakesNamesLegalAndUnique) {
  Trace trace = assemble_text(
                    ".buf a ub f32[64]\n.buf b ub f32[64]\n.buf c ub f32[64]\n.buf d ub f32[64]\n"
                    ".buf e ub f32[64]\n.buf f ub f32[64]\nAdd a, b, c\nAdd.i32 d, e, f")
                    .program.trace;
  const char* names[] = {"queue[0]\n", "queue[0]\n", "s1", "", "i32", "9"};
  for (std::size_t i = 0; i < std::size(names); ++i) trace.buffers[i].name = names[i];
  expect_round_trip(trace);
}

}  // namespace
}  // namespace vusim
