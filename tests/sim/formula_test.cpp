// What formulas allow and expose. tests/numpy compares their values with NumPy's.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "isa/asm/printer.h"
#include "sim/run/execution.h"
#include "sim/run/validate.h"
#include "tests/support/run_program.h"

namespace vusim {
namespace {

using testing::DoubleNear;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

// Of the last expectation, in a program that rounds to f16.
Reference f16_reference(const std::string& text) {
  const Assembly assembly =
      assemble_text(".in rounds ub f16[128]\nAdd rounds, rounds, rounds\n" + text);
  if (has_errors(assembly.diagnostics)) {
    ADD_FAILURE() << assembly.diagnostics.front().message;
    return {};
  }
  const Program& program = assembly.program;
  return evaluate(program.expectations.back(), program.trace, *initial_data(program, {}));
}

// The first finding of `vusim check`.
std::string finding_of(const std::string& text) {
  const Result result = validate(assemble_text(text), {.auto_sync = true});
  return result.ok() ? "" : result.diagnostics.front().message;
}

TEST(Formula, RoundingMayTipOnlyACloseDecision) {
  const std::string head = ".in x gm f32[3] = {1, 3, 5}\n.out z gm f32[3]\n.expect z = ";
  const auto near = [](double bound) { return DoubleNear(bound, 0.01); };
  EXPECT_THAT(f16_reference(head + "x >= 3").bounds, Each(0));
  EXPECT_THAT(f16_reference(head + "x / 3 >= 1").bounds, ElementsAre(0, near(1), 0));
  EXPECT_THAT(f16_reference(head + "x / 3 >= 1 && x > 4").bounds, Each(0));
  EXPECT_THAT(f16_reference(head + "x / 3 >= 1 || x > 4").bounds, ElementsAre(0, near(1), 0));
  EXPECT_THAT(f16_reference(head + "where(x / 3 >= 1, 8, 2)").bounds, ElementsAre(0, near(6), 0));
  EXPECT_THAT(f16_reference(head + "round(x / 6)").bounds, ElementsAre(0, near(1), 0));
  EXPECT_THAT(f16_reference(head + "maximum(x / 3, 2)").bounds, Each(0));
}

TEST(Formula, AnInfiniteMaskLeavesTheBoundFinite) {
  const Reference softmax = f16_reference(
      ".in x gm f32[3] = {1, 1, 1}\n.in m gm f32[3] = {0, -inf, 0}\n.out z gm f32[3]\n"
      ".expect z = exp((x + m) * 2 - 1) / sum(exp((x + m) * 2 - 1))");
  EXPECT_THAT(softmax.values, ElementsAre(0.5, 0, 0.5));
  EXPECT_THAT(softmax.bounds, Each(testing::Lt(0.02)));
}

TEST(Formula, ConditionsOnParametersAndReducedLinesAreAsInExpressionsAndVectors) {
  const std::string head =
      ".param T = f16\n.param N = 3\n.in x gm f32[2, 3] = iota(1, 1)\n.out z gm f32[1]\n"
      ".expect z = ";
  EXPECT_THAT(f16_reference(head + "(N / 2 > 1) + (T == f16) * 10").values, ElementsAre(10));
  EXPECT_THAT(f16_reference(head + "sum(max(x, axis=1), axis=-1)").values, ElementsAre(9));
  EXPECT_THAT(f16_reference(head + "sum(max(x, axis=0), axis=0)").values, ElementsAre(15));
  EXPECT_THAT(f16_reference(head + "sum(max(x, axis=0), axis=1)").values, ElementsAre(15));
  EXPECT_THAT(f16_reference(head + "max(sum(x, axis=(1 - 1) * 2))").values, ElementsAre(9));
}

TEST(Formula, NamesMayBeThoseOfFunctions) {
  EXPECT_THAT(f16_reference(".param clip = 2\n.in var gm f32[2] = {1, 5}\n.out sort gm f32[1]\n"
                            ".expect sort = var(var) + max(clip(var, 0, clip))")
                  .values,
              ElementsAre(6));
}

TEST(Dimensions, AnIndexForEachReachesTheElementAndNamesIt) {
  const std::string head = ".in x gm f32[2, 3, 4, 8] pitch=16\n.buf t ub f32[8]\n";
  const Assembly assembly = assemble_text(head + "DataCopy t, x[1, 2, 3, 0], bytes=32");
  const Trace& trace = assembly.program.trace;
  const Bytes address = (*trace.cores[0].begin())[Role::Src0].address;
  EXPECT_EQ(address, Bytes{4 * 16 * (12 + 8 + 3)});
  EXPECT_EQ(trace.buffers[0].element_name(address + Bytes{4}), "x[1, 2, 3, 1]");
  EXPECT_EQ(print_trace(assemble_text(print_trace(trace)).program.trace), print_trace(trace));
  EXPECT_THAT(finding_of(head + "DataCopy t, x[1, 2], bytes=32"), HasSubstr("has 4 dimensions"));
  EXPECT_THAT(finding_of(head + ".out z gm f32[3, 2, 4, 8]\n.expect z = x"),
              HasSubstr("shaped [2, 3, 4, 8]"));
}

// Long enough in f16 that exact data must be thinned, with rows that are a multiple of any stride.
TEST(Dimensions, CheckFindsWhatASumOverAMiddleAxisLoses) {
  const auto program = [](int last) {
    return fmt::format(R"(.in x gm f16[2, 1500, 3, 16]
.out z gm f16[2, 3, 16]
.buf t ub f16[48]
.buf s ub f16[48]
.expect z = sum(x, axis=1), atol=3
SetVectorMask 48
.for b = 0, 2
  Duplicate s, 0
  .for i = 0, b == 1 ? {} : 1500
    DataCopy t, x[b, i, 0, 0], bytes=96
    PipeBarrier ALL
    Add s, s, t
    PipeBarrier ALL
  .end
  DataCopy z[b, 0, 0], s, bytes=96
  PipeBarrier ALL
.end
ResetMask
)",
                       last);
  };
  EXPECT_EQ(finding_of(program(1500)), "");
  EXPECT_THAT(finding_of(program(1499)), HasSubstr("x[1, 1499, 0, 0]"));
}

TEST(Formula, CheckFindsWhatAVarianceOrAClippedSumLoses) {
  const auto variance = [](int lanes) {
    return fmt::format(R"(.in x ub f32[64]
.buf t ub f32[64]
.out z ub f32[1]
.expect z = var(x), atol=0.1
WholeReduceSum z, x
GetValue s0, z
Scalar s0 = -s0 / 64
Adds t, x, s0
Mul t, t, t
SetVectorMask {}
WholeReduceSum z, t
SetVectorMask 1
Muls z, z, 1.0 / 64
ResetMask
)",
                       lanes);
  };
  EXPECT_EQ(finding_of(variance(64)), "");
  EXPECT_THAT(finding_of(variance(63)), HasSubstr("x[63]"));

  const auto clipped = [](int lanes) {
    return fmt::format(R"(.in x ub f16[128]
.out z ub f16[1]
.expect z = sum(clip(x, 0, 2)), atol=1
Maxs x, x, 0
Mins x, x, 2
SetVectorMask {}
WholeReduceSum z, x
ResetMask
)",
                       lanes);
  };
  EXPECT_EQ(finding_of(clipped(128)), "");
  EXPECT_THAT(finding_of(clipped(127)), HasSubstr("x[127] never reaches z"));
}

}  // namespace
}  // namespace vusim
