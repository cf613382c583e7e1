// Number formats, scalar arithmetic, and every f16 input of the unary instructions.
#include <gtest/gtest.h>

#include <functional>
#include <numeric>
#include <random>

#include "isa/diagnostics/spelling.h"
#include "isa/numbers/half.h"
#include "tests/isa/naive_half.h"
#include "tests/isa/test_core.h"

namespace vusim {
namespace {

constexpr int kAllHalves = 65536;

TEST(Half, ConversionsAgreeWithTheDefinitionAtEveryValueAndMidpoint) {
  for (int bits = 0; bits < kHalfInfinity; ++bits) {
    const double value = naive::half_value(bits);
    ASSERT_EQ(half_to_float(bits), value);
    ASSERT_EQ(half_to_float(bits | kHalfSign), -value);
    const double above = bits + 1 == kHalfInfinity ? 65536 : naive::half_value(bits + 1);
    const auto middle = static_cast<float>((value + above) / 2);
    for (const float probe : {static_cast<float>(value), std::nextafter(middle, 0.0F), middle,
                              -middle, std::nextafter(middle, INFINITY)}) {
      ASSERT_EQ(float_to_half(probe), naive::nearest_half(probe)) << probe;
      ASSERT_EQ(encode(DataType::F16, probe), naive::nearest_half(probe)) << probe;
    }
  }
}

TEST(Encode, RoundsToFloatAsTheHostDoes) {
  std::mt19937_64 random(1);
  for (int i = 0; i < 100'000; ++i) {
    const auto integer = static_cast<std::int64_t>(random());
    const double real =
        std::ldexp(static_cast<double>(integer), static_cast<int>(random() % 320) - 230);
    ASSERT_EQ(encode(DataType::F32, real), std::bit_cast<std::uint32_t>(static_cast<float>(real)));
    ASSERT_EQ(encode_integer(DataType::F32, integer),
              std::bit_cast<std::uint32_t>(static_cast<float>(integer)));
  }
}

TEST(Encode, FollowsEachRoundingModeAndSaturatesIntegers) {
  const struct {
    DataType type;
    double value;
    RoundMode mode;
    double expected;
  } cases[] = {
      {DataType::F16, 2049, RoundMode::Rint, 2048},
      {DataType::F16, 2049, RoundMode::Round, 2050},
      {DataType::F16, 2048.5, RoundMode::Odd, 2050},
      {DataType::F16, 2051.5, RoundMode::Odd, 2050},
      {DataType::F16, -2049, RoundMode::Floor, -2050},
      {DataType::F16, -2049, RoundMode::Ceil, -2048},
      {DataType::F16, 1e6, RoundMode::Trunc, 65504},
      {DataType::F16, 1e6, RoundMode::Ceil, INFINITY},
      {DataType::F16, -1e6, RoundMode::Ceil, -65504},
      {DataType::F16, 1e-30, RoundMode::Ceil, 0x1p-24},
      {DataType::Bf16, 257, RoundMode::Rint, 256},
      {DataType::Bf16, 259, RoundMode::Rint, 260},
      {DataType::I8, 200, RoundMode::Rint, 127},
      {DataType::I8, -200, RoundMode::Rint, -128},
      {DataType::U8, -3, RoundMode::Rint, 0},
      {DataType::I4, -9, RoundMode::Rint, -8},
      {DataType::I32, NAN, RoundMode::Rint, 0},
      {DataType::I64, -INFINITY, RoundMode::Rint, -0x1p63},
      {DataType::I16, -1e-300, RoundMode::Floor, -1},
  };
  for (const auto& c : cases) {
    EXPECT_EQ(decode(c.type, encode(c.type, c.value, c.mode)), c.expected)
        << name_of(c.type) << " " << c.value;
  }
}

std::optional<Number> calculate(Operator op, Number a, Number b) {
  return apply_operator(op, std::array{a, b});
}

TEST(ScalarArithmetic, FollowsCAndRefusesWhatCLeavesUndefined) {
  using I = std::int64_t;
  EXPECT_EQ(calculate(Operator::Divide, I{-7}, I{2}), Number(I{-3}));
  EXPECT_EQ(calculate(Operator::Divide, I{-7}, 2.0), Number(-3.5));
  EXPECT_EQ(calculate(Operator::CeilDiv, I{-7}, I{2}), Number(I{-3}));
  EXPECT_EQ(calculate(Operator::AlignUp, I{65}, I{64}), Number(I{128}));
  EXPECT_EQ(calculate(Operator::Divide, INT64_MIN, I{-1}), Number(INT64_MIN));
  EXPECT_EQ(calculate(Operator::Remainder, I{1}, I{0}), std::nullopt);
  EXPECT_EQ(calculate(Operator::ShiftLeft, I{1}, I{64}), std::nullopt);
  EXPECT_EQ(calculate(Operator::BitAnd, I{1}, 1.0), std::nullopt);
}

TEST(ScalarArithmetic, ABranchNotTakenMayDivideByZero) {
  const Number zero = std::int64_t{0};
  const ScalarExpression guarded{RegisterRead{0}, Number(std::int64_t{6}),
                                 RegisterRead{0}, Operator::Divide,
                                 Number(0.1),     Operator::Conditional};
  EXPECT_EQ(evaluate_scalar(guarded, std::array{zero}), Number(double{0.1F}));
  EXPECT_EQ(evaluate_scalar(guarded, std::array{Number(std::int64_t{3})}), Number(std::int64_t{2}));
}

TEST(Spelling, SuggestsOnlyNearNames) {
  const std::vector<std::string> names{"BlockReduceSum", "BlockReduceMax", "tmp"};
  EXPECT_EQ(nearest_name("BlockRedcueSum", names), "BlockReduceSum");
  EXPECT_EQ(nearest_name("tpm", names), "tmp");
  EXPECT_EQ(nearest_name("Duplicate", names), std::nullopt);
}

// Runs `op`, whose source is at 0 and destination at 64 KiB, over all halves a part at a time.
template <class Result>
std::vector<Result> run_on_all_halves(const Op& op, Arithmetic arithmetic) {
  constexpr int kPart = kAllHalves / 4;
  std::vector<Result> results;
  TestCore core(arithmetic);
  core.set_mask(MaskMode::Counter, {0, kPart});
  for (int first = 0; first < kAllHalves; first += kPart) {
    std::vector<HalfBits> inputs(kPart);
    std::iota(inputs.begin(), inputs.end(), first);
    core.write(0, inputs);
    EXPECT_TRUE(core.issue(op));
    const std::vector<Result> part = core.read<Result>(op[Role::Dst].address.count(), kPart);
    results.insert(results.end(), part.begin(), part.end());
  }
  return results;
}

class AllHalves : public testing::TestWithParam<Arithmetic> {};

TEST_P(AllHalves, UnaryInstructionsRoundCorrectly) {
  using Real = long double;
  const std::pair<Opcode, std::function<Real(Real)>> definitions[] = {
      {Opcode::Abs, [](Real x) { return std::abs(x); }},
      {Opcode::Exp, [](Real x) { return std::exp(x); }},
      {Opcode::Ln, [](Real x) { return std::log(x); }},
      {Opcode::Sqrt, [](Real x) { return std::sqrt(x); }},
      {Opcode::Rsqrt, [](Real x) { return 1 / std::sqrt(x); }},
      {Opcode::Reciprocal, [](Real x) { return 1 / x; }},
      {Opcode::Relu, [](Real x) { return x > 0 || std::isnan(x) ? x : 0; }},
  };
  for (const auto& [opcode, definition] : definitions) {
    const auto results =
        run_on_all_halves<HalfBits>(typed_op(opcode, DataType::F16, 65536), GetParam());
    for (int bits = 0; bits < kAllHalves; ++bits) {
      ASSERT_EQ(results[bits], naive::nearest_half(definition(naive::half_value(bits))))
          << name_of(opcode) << " of bits " << bits;
    }
  }
}

TEST_P(AllHalves, CastsAreExactOrRoundAsAsked) {
  Op cast = typed_op(Opcode::Cast, DataType::F16, 65536);
  cast[Role::Dst].type = DataType::F32;
  set_dense_strides(cast);
  const auto floats = run_on_all_halves<float>(cast, GetParam());
  cast[Role::Dst].type = DataType::I32;
  cast.set_mode(RoundMode::Floor);
  const auto floors = run_on_all_halves<std::int32_t>(cast, GetParam());
  for (int bits = 0; bits < kAllHalves; ++bits) {
    const double value = naive::half_value(bits);
    if (std::isnan(value)) {
      ASSERT_EQ(std::bit_cast<std::uint32_t>(floats[bits]), 0x7FC0'0000U);
      ASSERT_EQ(floors[bits], 0);
    } else {
      ASSERT_EQ(floats[bits], value);
      ASSERT_EQ(floors[bits], std::clamp<double>(std::floor(value), INT32_MIN, INT32_MAX));
    }
  }
}

INSTANTIATE_TEST_SUITE_P(BothPaths, AllHalves,
                         testing::Values(Arithmetic::Portable, Arithmetic::Fastest));

}  // namespace
}  // namespace vusim
