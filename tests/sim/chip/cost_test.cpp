#include "sim/chip/cost.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <random>
#include <set>

#include "isa/table/footprint.h"
#include "isa/table/instruction_table.h"
#include "sim/chip/bank_conflicts.h"
#include "sim/chip/banks.h"
#include "tests/support/run_program.h"

namespace vusim {
namespace {

Op last_op_of(const std::string& text) {
  const Assembly assembly = assemble_text(text);
  if (has_errors(assembly.diagnostics)) {
    ADD_FAILURE() << assembly.diagnostics.front().message;
    return {};
  }
  const OpList& ops = assembly.program.trace.cores[0];
  return ops[ops.size() - 1];
}

std::vector<std::string> parameter_keys(const Op& op, const Chip& chip) {
  const ParameterSet used = parameters_of(op, chip.figures());
  std::vector<std::string> keys;
  for (std::size_t index = 0; index < chip.parameters().size(); ++index) {
    if (used[index]) keys.push_back(chip.parameters()[index].key);
  }
  return keys;
}

TEST(Cost, FollowsThePublishedRates) {
  const struct {
    const char* text;
    int working, conflicts, latency;
  } cases[] = {
      // The vendor's bank sample, whose passes take 4 cycles more.
      {"Add.f32 ub+0x20000, ub+0, ub+0x10100, repeat=64", 64, 0, 18},
      {"Add.f32 ub+0x10000, ub+0, ub+0x4000, repeat=64", 64, 64, 18},
      {"Add.f32 ub+0x14100, ub+0, ub+0x10000, repeat=64", 64, 64, 18},
      {"Add.f32 ub+0x4000, ub+0, ub+0x10100, repeat=64", 64, 0, 18},
      {"Add.f32 ub+0x4020, ub+0, ub+0x10100, repeat=64", 64, 49, 18},
      {"Add.f32 ub+0x10100, ub+0, ub+0x10100, repeat=64", 64, 0, 18},
      {"Add.f32 ub+0x10100, ub+0, ub+0x10100, repeat=64, src0_blk=0, src0_rep=1", 64, 43, 18},
      {"Add.f32 ub+0x10100, ub+0, ub+0x10100, repeat=64, src0_blk=0", 64, 0, 18},
      // Block strides of 16 and 8, read and written.
      {"Adds.f32 ub+0x10000, ub+0, 1, src_blk=16", 1, 7, 18},
      {"Adds.f32 ub+0x10000, ub+0, 1, dst_blk=8", 1, 3, 18},
      {"Mul.f32 ub+0x10000, ub+0, ub+0", 1, 0, 19},
      {"Exp.f32 ub+0x10000, ub+0, repeat=4", 8, 0, 24},
      {"SetVectorMask 33\nExp.f16 ub+0x10000, ub+0, repeat=4", 8, 0, 24},
      {"Div.f32 ub+0x10000, ub+0, ub+512", 2, 2, 25},
      {"MulAddDst.f32 ub+0x10000, ub+0, ub+256", 2, 0, 19},
      {"WholeReduceSum.f32 ub+0x10000, ub+0, repeat=3", 21, 0, 28},
      {"WholeReduceSum.f16 ub+0x10000, ub+0, src_blk=16", 7, 1, 31},
      {"BlockReduceSum.f32 ub+0x10000, ub+0, repeat=4", 4, 0, 24},
      {"BlockReduceMax.f16 ub+0x10000, ub+0, repeat=4", 28, 0, 14},
      {"SetVectorMask 57\nBlockReduceMax.f32 ub+0x10000, ub+0", 1, 0, 13},
      {"SetVectorMask 56\nBlockReduceMax.f32 ub+0x10000, ub+0", 7, 0, 13},
      {"SetMaskCount\nSetVectorMask 136\nBlockReduceSum.f32 ub+0x10000, ub+0", 2 + 7, 0, 24},
      {"PairReduceSum.f32 ub+0x10000, ub+0, repeat=4", 4, 0, 18},
      {"Gather.f32 ub+0x10000, ub+0, ub+1024", 13, 0, 18},
      {"SetMaskCount\nSetVectorMask 130\nCopy.f32 ub+0x10000, ub+0, repeat=2", 6, 0, 9},
      {"SetMaskCount\nSetVectorMask 130\nCopy.f32 ub+0x10000, ub+0, src_blk=8", 3, 3 + 3, 9},
      {"SetVectorMask 0, 0xFF00000000\nExp.f32 ub+0x10000, ub+0, src_blk=16", 1, 0, 24},
      {"Exp.f32 ub+0x10000, ub+0, src_blk=16", 2, 6, 24},
      {"Add.f32 ub+0, ub+0, ub+0, repeat=0", 1, 0, 18},
      {"DataCopy ub+0x10000, ub+0, bytes=1056", 5, 0, 12},
      {"DataCopy ub+0, gm+0, bytes=8192", 176, 0, 340},
      {"DataCopy gm+0, ub+0, bytes=4096, bursts=2", 74, 0, 170},
      {"DataCopy gm+0, ub+0, bytes=0", 0, 0, 0},
      {"PipeBarrier V", 0, 0, 0},
  };
  for (const auto& expected : cases) {
    SCOPED_TRACE(expected.text);
    const OpCost cost = cost_of(last_op_of(expected.text), default_chip().figures());
    EXPECT_EQ(cost.working.count(), expected.working);
    EXPECT_EQ(cost.conflicts.count(), expected.conflicts);
    EXPECT_EQ(cost.latency.count(), expected.latency);
  }
}

TEST(Cost, EveryVectorInstructionHasALatencyOfItsOwn) {
  std::set<std::string> latencies;
  for (const Instruction& row : instructions()) {
    if (!is_vector(row.opcode)) continue;
    std::vector<std::string> keys = parameter_keys(make_op(row.opcode), default_chip());
    std::erase_if(keys, [](const std::string& key) { return !key.starts_with("latency."); });
    ASSERT_EQ(keys.size(), 1) << row.name;
    EXPECT_TRUE(latencies.insert(keys.front()).second) << row.name;
  }
}

TEST(Cost, NamesTheParametersThatItRestsOn) {
  EXPECT_THAT(
      parameter_keys(last_op_of("DataCopy gm+0, ub+0, bytes=32"), default_chip()),
      testing::AllOf(testing::IsSupersetOf({"scalar.head", "gm.write_rate", "l2.write_turn"}),
                     testing::Not(testing::Contains("gm.read_rate"))));
}

Op random_vector_op(std::mt19937& random, std::span<const Opcode> opcodes) {
  const auto pick = [&](std::initializer_list<int> choices) {
    return std::data(choices)[random() % choices.size()];
  };
  Op op = make_op(opcodes[random() % opcodes.size()]);
  const DataType type = pick({0, 1}) == 0 ? DataType::F16 : DataType::F32;
  const int shared_stride = pick({0, 1, 3, 8, 8, 16});
  const bool in_step = pick({0, 1}) == 0;
  for (Operand& operand : op.operands) {
    operand.type = type;
    operand.address = kBlockBytes * (pick({0, 0, 2000, 2048, 4096}) + pick({0, 0, 1, 8, 16, 21}));
    operand.block_stride = static_cast<std::uint16_t>(pick({1, 1, 1, 0, 2, 8, 16}));
    operand.repeat_stride = static_cast<std::uint16_t>(in_step ? shared_stride : pick({0, 1, 8}));
  }
  op.repeat = static_cast<std::uint32_t>(pick({1, 2, 7, 15, 16, 17, 40}));
  switch (pick({0, 1, 2, 3})) {
    case 0:
      op.mask = MaskBits::first(pick({1, 9, 33, 56, 100}));
      break;
    case 1:
      op.mask = {random(), std::uint64_t{random()} << pick({0, 32})};
      break;
    case 2:
      op.mask_mode = MaskMode::Counter;
      op.mask = {0, random() % (op.opcode == Opcode::Copy ? 300 : 3000)};
      break;
    default:
      break;
  }
  return op;
}

// The manual's four rules for an elementwise instruction, lane by lane.
std::int64_t naive_hold(const Op& op, std::int64_t write_delay) {
  const Repeats repeats = repeats_of(op);
  std::map<std::int64_t, std::set<int>> banks_written;
  std::int64_t cycle = 0;
  for (std::int64_t repeat = 0; repeat < repeats.count; ++repeat) {
    const auto add_blocks = [&](Role role, std::vector<Bytes>& blocks) {
      const Footprint footprint = footprint_of(op, role);
      repeats.lanes(repeat).for_each([&](std::int64_t lane) {
        const Bytes block = kBlockBytes * (footprint.address(repeat, lane) / kBlockBytes);
        if (std::ranges::find(blocks, block) == blocks.end()) blocks.push_back(block);
      });
    };
    std::vector<Bytes> reads;
    std::vector<Bytes> writes;
    add_blocks(Role::Src0, reads);
    add_blocks(Role::Src1, reads);
    add_blocks(Role::Dst, writes);
    const std::int64_t start = cycle;
    for (; !reads.empty(); ++cycle) {
      std::set<int> groups;
      std::vector<Bytes> waiting;
      for (const Bytes block : reads) {
        const BankAddress at = bank_of(block);
        const bool served =
            !banks_written[cycle].contains(at.bank) && groups.insert(at.group).second;
        if (!served) waiting.push_back(block);
      }
      reads = waiting;
    }
    std::map<int, int> in_group;
    for (const Bytes block : writes)
      cycle = std::max(cycle, start + ++in_group[bank_of(block).group]);
    for (const Bytes block : writes)
      banks_written[cycle - 1 + write_delay].insert(bank_of(block).bank);
  }
  return std::max<std::int64_t>(cycle, 1);
}

TEST(Banks, TheStepperFollowsTheRulesLaneByLane) {
  constexpr std::array kOpcodes{Opcode::Add, Opcode::Mul, Opcode::Max};
  const ChipFigures& figures = default_chip().figures();
  std::mt19937 random(910);
  for (int trial = 0; trial < 1500; ++trial) {
    const Op op = random_vector_op(random, kOpcodes);
    const OpCost cost = cost_of(op, figures);
    ASSERT_EQ(cost.hold().count(), naive_hold(op, cost.latency.count() - 3)) << "trial " << trial;
  }
}

TEST(Banks, ShortcutsGiveThePlainSteppersCycles) {
  std::vector<Opcode> opcodes;
  for (const Instruction& row : instructions()) {
    if (is_vector(row.opcode)) opcodes.push_back(row.opcode);
  }
  const std::array chips{default_chip(), *default_chip().with("vector.write_lead", 14)};
  std::mt19937 random(910);
  for (int trial = 0; trial < 20'000; ++trial) {
    const Op op = random_vector_op(random, opcodes);
    for (const Chip& chip : chips) {
      const Cycles stepped = stepped_bank_conflict_cycles(op, chip.figures());
      ASSERT_EQ(bank_conflict_cycles(op, chip.figures()), stepped) << "trial " << trial;
      ASSERT_EQ(bank_conflict_cycles(op, chip.figures()), stepped) << "remembered " << trial;
    }
  }
}

}  // namespace
}  // namespace vusim
