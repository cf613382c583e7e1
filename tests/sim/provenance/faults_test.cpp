// Right programs of many kinds, and each with one slip that validation must name.
#include <gmock/gmock.h>

#include "tests/sim/provenance/support.h"

namespace vusim {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

// Auto-sync keeps these short: they are about values.
Result validate_text(const std::string& text, SimOptions options = {}) {
  options.auto_sync = true;
  return validate(assemble_text(text), options);
}

// `t` holds the terms. `total` adds up its first `count`.
constexpr const char* kHalves = R"(.set N = 9089
.in  x ub f16[N]
.in  y ub f16[N]
.buf t ub f16[N + 256]
.buf u ub f16[N + 256]
.buf p ub f16[128]
.out z ub f16[1]
.macro total count
  SetVectorMask count
  WholeReduceSum p, t
  SetVectorMask ceil_div(count, 128)
  WholeReduceSum z, p
  SetVectorMask 1
.end
.macro append_last
  GetValue s9, t[N - 1]
  SetValue t[N], s9
.end
SetMaskCount
SetVectorMask N
)";

struct Slip {
  const char* from;
  const char* to;
  const char* message;
};

struct Case {
  const char* name;
  std::string right;
  std::vector<Slip> slips;
};

std::string on_halves(const char* body) { return std::string(kHalves) + body; }

const Slip kLastDropped{"total N", "total N - 1", "x[9088] never reaches z\n"};
const Slip kLastDoubled{"total N", "append_last\ntotal N + 1", "x[9088] reaches z twice\n"};

std::vector<Case> sums() {
  return {
      {"sum",
       on_halves(".expect z = sum(x)\nAdds t, x, 0\ntotal N\n"),
       {kLastDropped,
        kLastDoubled,
        {"total N", "SetValue t[5000], 0\ntotal N", "x[5000] never reaches z\n"},
        {"total N", "total N - 58", "x[9031] never reaches z; in all, 58 inputs never reach z"},
        {"total N", "SetVectorMask 1\nAbs t[4096], t[4096]\nMuls t[4096], t[4096], 1.5\ntotal N",
         "x[4096] has the wrong effect on z"},
        {"total N", "total N\nAdds z, z, 0.25", "on whole numbers that sum exactly"}}},
      {"a loose tolerance",
       on_halves(".expect z = sum(x), atol=50, rtol=0.5\nAdds t, x, 0\ntotal N\n"),
       {kLastDropped, kLastDoubled}},
      {"mean",
       on_halves(".expect z = mean(x)\nAdds t, x, 0\ntotal N\nMuls z, z, 1.0 / N\n"),
       {kLastDropped, kLastDoubled, {"1.0 / N", "1.0 / align_up(N, 128)", "all 0 but the first"}}},
      {"a mean that scales first",
       on_halves(".expect z = mean(x)\nMuls t, x, 1.0 / N\ntotal N\n"),
       {kLastDropped}},
      {"dot product",
       on_halves(".expect z = sum(x * y)\nMul t, x, y\ntotal N\n"),
       {kLastDropped, kLastDoubled}},
      {"norm",
       on_halves(".expect z = sqrt(sum(x * x))\nMul t, x, x\ntotal N\nSqrt z, z\n"),
       {kLastDropped, kLastDoubled}},
      {"absolute differences",
       on_halves(".expect z = sum(abs(x - y))\nSub t, x, y\nAbs t, t\ntotal N\n"),
       {kLastDropped,
        kLastDoubled,
        {"Abs t", "SetVectorMask N - 1\nAbs t", "[9088] has the wrong effect on z"}}},
      {"absolute differences through Max",
       on_halves(".expect z = sum(abs(x - y))\nSub t, x, y\nSub u, y, x\nMax t, t, u\ntotal N\n"),
       {kLastDropped, kLastDoubled}},
      {"added twice and taken away once",
       on_halves(".expect z = sum(x)\nAdd t, x, x\nSub t, t, x\ntotal N\n"),
       {kLastDropped, {"Sub t", "SetVectorMask N - 1\nSub t", "x[9088] reaches z twice"}}},
      {"a mask of ones and zeros",
       on_halves(".expect z = mean(x)\nSetVectorMask N + 99\nDuplicate t, 3\nDuplicate u, 0\n"
                 "SetVectorMask N\nAdds t, x, 0\nDuplicate u, 1\nSetVectorMask N + 99\n"
                 "Mul t, t, u\ntotal N + 99\nMuls z, z, 1.0 / N\n"),
       {{"Mul t", "SetValue u[70], 0\nSetValue u[4000], 0\nMul t",
         "x[70] never reaches z; in all, 2 inputs"}}},
      {"Select",
       on_halves(".buf bits ub u8[1152] = fill(255)\n.expect z = sum(x)\n"
                 "Select t, bits, x, 0\ntotal N\n"),
       {{"Select t", "SetValue bits[100], 253\nSelect t", "x[801] never reaches z\n"}}},
      {"copies through other types",
       on_halves(".expect z = sum(x)\nDataCopy.u8 u, x, bytes=align_up(2 * N, 32)\n"
                 "DataCopy.f32 t, u, bytes=align_up(2 * N, 32)\ntotal N\n"),
       {kLastDropped, kLastDoubled}},
      {"the accumulator and scalar registers",
       on_halves(".expect z = sum(x)\nSetVectorMask N - 1\nWholeReduceSum p, x, accumulate=1\n"
                 "GetAccVal s0\nGetValue s1, x[N - 1]\nScalar s2 = s0 + s1\nSetValue z, s2\n"),
       {{"s0 + s1", "s0", "x[9088] never reaches z\n"},
        {"Mask N - 1", "Mask N", "x[9088] reaches z twice\n"}}},
      {"logarithms within a declared range",
       edited(on_halves(".expect z = sum(log(x))\nLn t, x\ntotal N\n"), "x ub f16[N]",
              "x ub f16[N] = random(1, 2)"),
       {kLastDropped,
        kLastDoubled,
        {"total N", "total N\nAdds z, z, 1", "with x[0] = 2 and the rest of x 1"}}},
      {"roots, which no data can single out",
       edited(on_halves(".expect z = sum(sqrt(x))\nSqrt t, x\ntotal N\n"), "x ub f16[N]",
              "x ub f16[N] = random(1, 2)"),
       {kLastDropped, kLastDoubled}},
      {"given weights",
       edited(on_halves(".expect z = sum(x * y)\nMul t, x, y\ntotal N\n"), "y ub f16[N]",
              "y ub f16[N] = fill(2)"),
       {kLastDropped, kLastDoubled}},
  };
}

// A 1 would pass through each of these slips unchanged.
std::vector<Case> short_operations() {
  const std::string largest =
      "SetVectorMask N\nWholeReduceMax p, t, order=value\nSetVectorMask ceil_div(N, 128)\n"
      "WholeReduceMax z, p, order=value\n";
  const auto short_of = [](const char* from, const char* to) {
    return std::vector<Slip>{{from, to, "[9088] "}};
  };
  return {
      {"the largest product",
       on_halves(".expect z = max(x * y)\nAdds t, x, 0\nMul t, t, y\n") + largest,
       short_of("Mul t", "SetVectorMask N - 1\nMul t")},
      {"the largest size", on_halves(".expect z = max(abs(x))\nAdds t, x, 0\nAbs t, t\n") + largest,
       short_of("Abs t", "SetVectorMask N - 1\nAbs t")},
      {"the largest square",
       on_halves(".expect z = max(x * x)\nAdds t, x, 0\nMul t, t, t\n") + largest,
       short_of("Mul t", "SetVectorMask N - 1\nMul t")},
      {"a dot product in place",
       on_halves(".expect z = sum(x * y)\nAdds t, x, 0\nMul t, t, y\ntotal N\n"),
       {{"Mul t", "SetVectorMask N - 1\nMul t", "y[9088] never reaches z"}}},
      {"a norm in place",
       on_halves(".expect z = sqrt(sum(x * x))\nAdds t, x, 0\nMul t, t, t\ntotal N\nSqrt z, z\n"),
       short_of("Mul t", "SetVectorMask N - 1\nMul t")},
      {"exponentials beside padding",
       on_halves(
           ".expect z = sum(exp(x))\nSetVectorMask N + 2\nDuplicate t, -inf\nSetVectorMask N\n"
           "Adds t, x, 0\nSetVectorMask N + 2\nExp t, t\ntotal N + 2\n"),
       {{"-inf", "0", "on data that is far below 0"}}},
  };
}

std::vector<Case> others() {
  return {
      {"a maximum that meets elements twice",
       on_halves(".expect z = max(x)\nMax t, x, x\nWholeReduceMax p, t, order=value\n"
                 "SetVectorMask ceil_div(N, 128)\nWholeReduceMax z, p, order=value\n"),
       {{"ceil_div(N, 128)", "N / 128", "x[9088] never reaches z\n"},
        {"Max t, x, x", "Duplicate u, 0\nMax t, x, u", "on data that is all negative"}}},
      {"the minimum's register",
       on_halves(".expect z = min(x)\nSetMaskNorm\nResetMask\n"
                 "WholeReduceMin p, x, repeat=71, order=value\nGetReduceMaxMinCount s0, s1\n"
                 "GetValue s2, x[N - 1]\nScalar s0 = min(s0, s2)\nSetValue z, s0\n"),
       {{"repeat=71", "repeat=70", "x[8960] never reaches z; in all, 128 inputs"},
        {"s0, s2)", "s0, min(s2, 0))", "on data that is all positive"}}},
      {"rows",
       ".in x ub f16[4, 16]\n.out z ub f16[4]\n.expect z = sum(x, axis=1)\nSetVectorMask 16\n"
       "WholeReduceSum z, x, repeat=3, src_rep=1\nSetVectorMask 16\nWholeReduceSum z[3], x[3, 0]\n",
       {{"Mask 16", "Mask 17", "x[1, 0] reaches z[0], where it does not belong"},
        {"Mask 16", "Mask 15", "x[0, 15] never reaches z[0]; in all, 3 inputs"}}},
      {"columns, with weights that are broadcast",
       ".in x ub f16[250, 128]\n.in w ub f16[128]\n.out z ub f16[128]\n"
       ".expect z = sum(x * w, axis=0)\nDuplicate z, 0\n"
       "Add z, x, z, repeat=250, dst_rep=0, src1_rep=0\nMul z, z, w\n",
       {{"Mul z", "SetVectorMask 0, 2\nAdd z, x[7, 0], z\nResetMask\nMul z",
         "x[7, 1] reaches z[1] twice\n"}}},
      {"a given mask",
       ".in x ub f32[4]\n.in m ub f32[4] = {1, 0, 1, 0}\n.out z ub f32[1]\n"
       ".expect z = sum(x * m)\nSetVectorMask 0, 5\nWholeReduceSum z, x\n",
       {{"0, 5", "0, 1", "x[2] never reaches z"}}},
      {"a maximum that relies on its declared range",
       ".in x ub f32[64] = random(0, 1)\n.out z ub f32[1]\n.expect z = max(x)\nMaxs x, x, 0\n"
       "WholeReduceMax z, x, order=value\n",
       {{"random(0, 1)", "random(-1, 1)", "on data that is all negative"}}},
      {"a maximum whose result would not fit on negative data",
       ".in x ub f32[64]\n.buf t ub f32[1]\n.out z ub f16[1]\n.expect z = (max(x) - 1) * 70000\n"
       "WholeReduceMax t, x, order=value\nSetVectorMask 1\nAdds t, t, -1\nMuls t, t, 70000\n"
       "Cast z, t\n",
       {{"Whole", "SetVectorMask 63\nWhole", "x[63] never reaches z"}}},
      {"integers",
       ".in x ub i32[2, 64]\n.out z ub i32[64]\n.expect z = sum(x * x, axis=0)\n"
       "Mul x, x, x, repeat=2\nAdd z, x, x[1, 0]\n",
       {{"Add z", "SetValue x[1, 9], 0\nAdd z", "x[1, 9] never reaches z[9]\n"}}},
      {"weights that change places",
       ".in x ub f32[16]\n.in w ub f32[16] = iota(1, 1)\n.buf t ub f32[16]\n.out z ub f32[1]\n"
       ".expect z = sum(x * w)\nSetVectorMask 16\nMul t, x, w\nWholeReduceSum z, t\n",
       {{"Mul t",
         "GetValue s0, w[5]\nGetValue s1, w[6]\nSetValue w[5], s1\nSetValue w[6], s0\nMul t",
         "x[5] has the wrong effect on z"}}},
      {"an input in global memory that is overwritten",
       ".in x gm f32[2, 64]\n.buf t ub f32[64]\n.out z ub f32[1]\n.expect z = sum(x)\n"
       "DataCopy t, x[1, 0], bytes=256\nPipeBarrier ALL\nDataCopy x, t, bytes=256, atomic=add\n"
       "PipeBarrier ALL\nDataCopy t, x, bytes=256\nPipeBarrier ALL\nWholeReduceSum z, t\n",
       {{", atomic=add", "", "x[0, 0] never reaches z; in all, 64 inputs"}}},
      {"the filler after a short copy",
       ".in x gm f32[7]\n.buf t ub f32[8]\n.out z ub f32[1]\n.expect z = max(x)\n"
       "DataCopyPad t, x, bytes=28\nPipeBarrier ALL\nSetVectorMask 7\n"
       "WholeReduceMax z, t, order=value\n",
       {{"bytes=28", "bytes=24, right=1, pad=-inf", "x[6] never reaches z"}}},
      {"Gather",
       ".in x ub f32[64]\n.buf at ub u32[64] = iota(252, -4)\n.buf t ub f32[64]\n"
       ".out z ub f32[1]\n.expect z = sum(x)\nGather t, x, at\nWholeReduceSum z, t\n",
       {{"Gather t", "SetValue at[0], 8\nGather t",
         "x[63] never reaches z\nmismatch: x[2] reaches z twice"}}},
      {"a transposed tile",
       ".in x ub f16[16, 16]\n.out z ub f16[16]\n.expect z = sum(x, axis=0)\nTranspose x, x\n"
       "SetVectorMask 16\nWholeReduceSum z, x, repeat=16, src_rep=1\n",
       {{"Mask 16", "Mask 15", "x[15, 0] never reaches z[0]; in all, 16 inputs"}}},
  };
}

void expect_slips_named(const std::vector<Case>& cases) {
  for (const Case& each : cases) {
    EXPECT_EQ(errors_of(validate_text(each.right)), "") << each.name;
    for (const Slip& slip : each.slips) {
      EXPECT_THAT(errors_of(validate_text(edited(each.right, slip.from, slip.to))),
                  HasSubstr(slip.message))
          << each.name << ": " << slip.to;
    }
  }
}

TEST(Validate, NamesTheElementInEachKindOfSum) { expect_slips_named(sums()); }

TEST(Validate, NamesTheElementInExtremesRowsAndColumns) { expect_slips_named(others()); }

TEST(Validate, FindsAnOperationThatMissesTheTail) { expect_slips_named(short_operations()); }

TEST(Validate, FindsWhatAnOrdinaryRunPasses) {
  const std::string text = on_halves(".expect z = sum(x)\nAdds t, x, 0\ntotal N - 1\n");
  EXPECT_EQ(errors_of(run_text(text, {.auto_sync = true})), "");
  const Result result = validate_text(text);
  EXPECT_THAT(codes_at_lines(result.diagnostics), testing::Contains("mismatch@21"));
  EXPECT_FALSE(result.checks.at(0).agreement.ok);
  EXPECT_TRUE(validate_text(text, {.allowed = {Code::Mismatch}}).ok());
  EXPECT_FALSE(routes_are_right(result.program));
  EXPECT_TRUE(routes_are_right(assemble_text(edited(text, "total N - 1", "total N")).program));
}

TEST(Validate, TracesAnInputThatComesFromAFile) {
  const auto zeros = std::make_shared<Tensor>(Tensor::zeros(DataType::F16, {1, 9089}));
  const std::string text = on_halves(".expect z = sum(x)\nAdds t, x, 0\ntotal N - 1\n");
  EXPECT_EQ(errors_of(validate_text(text, {.inputs = {{"x", zeros}}})),
            "mismatch: x[9088] never reaches z\n");
}

TEST(Validate, NamesThePublicFaultsThatBreakNoRule) {
  EXPECT_THAT(errors_of(validate(assemble_shipped("faults/full-lanes-leave.vasm"))),
              HasSubstr("x[6] never reaches z; in all, 58 inputs never reach z"));
  EXPECT_THAT(errors_of(validate(assemble_shipped("faults/stride-unit.vasm"))),
              HasSubstr("x[0, 1] reaches z[0], where it does not belong"));
}

TEST(Validate, SaysWhatItCouldNotEstablish) {
  EXPECT_THAT(validate(assemble_shipped("sum/fold.vasm")).gaps, IsEmpty());
  EXPECT_THAT(validate(assemble_shipped("kernels/softmax.vasm")).gaps,
              testing::Contains(HasSubstr("many outputs")));
  EXPECT_THAT(validate_text(".out z ub f32[64]\nDuplicate z, 0\n").gaps,
              testing::ElementsAre(HasSubstr("no .expect")));
}

}  // namespace
}  // namespace vusim
