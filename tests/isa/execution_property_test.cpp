// Random instructions, masks and strides, against the naive core and against their own footprints.
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <random>
#include <set>

#include "isa/trace/dataflow.h"
#include "tests/isa/naive_core.h"
#include "tests/isa/test_core.h"
#include "tests/support/accesses.h"

namespace vusim {
namespace {

constexpr std::size_t kMemoryBytes = 16 * 1024;
constexpr int kInstructionsPerCase = 20;

constexpr Opcode kOpcodes[] = {Opcode::BlockReduceSum,
                               Opcode::BlockReduceMax,
                               Opcode::BlockReduceMin,
                               Opcode::WholeReduceSum,
                               Opcode::WholeReduceMax,
                               Opcode::WholeReduceMin,
                               Opcode::PairReduceSum,
                               Opcode::Add,
                               Opcode::Sub,
                               Opcode::Mul,
                               Opcode::Div,
                               Opcode::Max,
                               Opcode::Min,
                               Opcode::Duplicate};

class RandomCase {
 public:
  explicit RandomCase(std::uint64_t seed)
      : random_(seed), type_(below(2) == 0 ? DataType::F16 : DataType::F32) {}

  // Either ordinary values, or ones thick with ties, zeros, overflow and NaN.
  std::vector<std::uint8_t> memory() {
    constexpr double kAwkward[] = {0.0, -0.0, 1, -1, 60000, -60000, 3e38, 1e-7, INFINITY, NAN};
    const int awkward_percent = below(2) == 0 ? 0 : 1 + below(60);
    const auto size = static_cast<std::size_t>(size_of(type_).count());
    std::vector<std::uint8_t> bytes(kMemoryBytes);
    for (std::size_t at = 0; at < kMemoryBytes; at += size) {
      const double value = below(100) < awkward_percent ? kAwkward[below(std::size(kAwkward))]
                                                        : (below(2'000'001) - 1'000'000) / 9973.0;
      const ElementBits bits = encode(type_, value);
      std::memcpy(&bytes[at], &bits, size);
    }
    return bytes;
  }

  void issue_next(TestCore& core) {
    set_modes(core);
    Op op = typed_op(kOpcodes[below(std::size(kOpcodes))], type_, 0);
    op.repeat = below(20);
    op.scalar = encode(type_, below(100));
    if (op.opcode == Opcode::WholeReduceMax || op.opcode == Opcode::WholeReduceMin)
      op.mode = below(4);
    const bool strided = below(3) != 0;
    for (const Role role : {Role::Dst, Role::Src0, Role::Src1}) {
      op[role].address = kBlockBytes * below(200);
      if (!strided) continue;
      op[role].block_stride = role == Role::Dst ? 1 + below(4) : below(5);
      op[role].repeat_stride = below(role == Role::Dst && is_reduction(op.opcode) ? 4 : 13);
    }
    RC_ASSERT(core.issue(op));
  }

 private:
  int below(std::size_t limit) { return static_cast<int>(random_() % limit); }

  void set_modes(TestCore& core) {
    core.set_saturation(below(3) == 0);
    const std::uint64_t sparse = random_() & random_() & random_() & random_();
    const MaskBits masks[] = {
        {}, MaskBits::first(below(129)), {random_(), random_()}, {sparse, sparse >> 9}};
    if (below(3) == 0) {
      core.set_mask(MaskMode::Counter, {0, static_cast<std::uint64_t>(below(1250))});
    } else {
      core.set_mask(MaskMode::Normal, masks[below(std::size(masks))]);
    }
  }

  std::mt19937_64 random_;
  DataType type_;
};

class BothPaths : public testing::TestWithParam<Arithmetic> {};

TEST_P(BothPaths, GiveTheNaiveCoresBits) {
  EXPECT_TRUE(rc::check([] {
    RandomCase random(
        *rc::gen::noShrink(rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>())));
    TestCore core(GetParam());
    const std::vector<std::uint8_t> memory = random.memory();
    for (int i = 0; i < kInstructionsPerCase; ++i) {
      core.write(0, memory);
      random.issue_next(core);
      const Op& op = core.trace()[core.last_op()];
      const bool same = core.read<std::uint8_t>(0, kMemoryBytes) == naive::Core(op, memory).run();
      if (!same) RC_FAIL(std::string(name_of(op.opcode)) + ", instruction " + std::to_string(i));
    }
  }));
}

INSTANTIATE_TEST_SUITE_P(Execution, BothPaths,
                         testing::Values(Arithmetic::Portable, Arithmetic::Fastest));

using ByteSet = std::set<std::int64_t>;

void add_bytes(ByteSet& set, ByteRange range) {
  for (std::int64_t byte = range.begin.count(); byte < range.end.count(); ++byte) set.insert(byte);
}

TEST(Footprints, AgreeWithFlowsAndCoverEveryByteThatChanges) {
  EXPECT_TRUE(rc::check([] {
    RandomCase random(
        *rc::gen::noShrink(rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>())));
    TestCore core;
    const std::vector<std::uint8_t> before = random.memory();
    core.write(0, before);
    random.issue_next(core);

    ByteSet read;
    ByteSet written;
    for_each_access(core.trace(), core.last_op(), [&](Role, bool is_write, Space, ByteRange run) {
      add_bytes(is_write ? written : read, run);
    });
    ByteSet sources;
    ByteSet results;
    for_each_flow(core.trace(), core.last_op(), [&](std::span<const Flow> flows) {
      for (const Flow& flow : flows) {
        add_bytes(results, flow.result.bytes);
        for (const Element& source : flow.sources) add_bytes(sources, source.bytes);
      }
    });
    RC_ASSERT(sources == read && results == written);

    const std::vector<std::uint8_t> after = core.read<std::uint8_t>(0, kMemoryBytes);
    for (std::int64_t byte = 0; byte < std::ssize(after); ++byte) {
      RC_ASSERT(after[byte] == before[byte] || written.contains(byte));
    }
    if (written.empty()) return;
    const ByteRange extent = footprint_of(core.trace()[core.last_op()], Role::Dst).extent();
    RC_ASSERT(extent.begin.count() == *written.begin() &&
              extent.end.count() == *written.rbegin() + 1);
  }));
}

}  // namespace
}  // namespace vusim
