// The instructions beyond the reductions, and both sides of the limits on their operands.
#include "tests/sim/value_table.h"

namespace vusim {
namespace {

// Four lanes of `a` and `b`, and a `z` that starts as 10.
std::string four_lanes(const std::string& type, const std::string& a, const std::string& b,
                       const std::string& code, const std::string& result_type = "") {
  return ".in a ub " + type + "[4] = {" + a + "}\n.in b ub " + type + "[4] = {" + b +
         "}\n.out z ub " + (result_type.empty() ? type : result_type) +
         "[8] = fill(10)\nSetVectorMask 4\n" + code;
}

TEST(InstructionSet, FloatArithmetic) {
  const auto floats = [](const std::string& code) {
    return four_lanes("f32", "1, -2, 4, 0", "2, 3, -8, 5", code);
  };
  expect_values({
      {"Adds", floats("Adds z, a, 0.5"), {1.5, -1.5, 4.5, 0.5, 10}},
      {"Muls", floats("Muls z, a, 3"), {3, -6, 12, 0}},
      {"Maxs", floats("Maxs z, a, 0.5"), {1, 0.5, 4, 0.5}},
      {"Mins", floats("Mins z, a, 0.5"), {0.5, -2, 0.5, 0}},
      {"LeakyRelu", floats("LeakyRelu z, a, 0.25"), {1, -0.5, 4, 0}},
      {"Axpy", floats("Axpy z, a, 2"), {12, 6, 18, 10}},
      {"MulAddDst", floats("MulAddDst z, a, b"), {12, 4, -22, 10}},
      {"FusedMulAdd", floats("FusedMulAdd z, a, b"), {12, -17, 32, 5}},
      {"AddRelu", floats("AddRelu z, a, b"), {3, 1, 0, 5}},
      {"SubRelu", floats("SubRelu z, a, b"), {0, 0, 12, 0}},
      {"a product saturates on its own",
       four_lanes("f16", "65504, nan, 1, 1", "1, 1, 1, 1",
                  "SetSaturationFlag on\nDuplicate z, -65504\nAxpy z, a, 65504"),
       {0, -65504, 0}},
      {"nothing is unequal to a NaN",
       four_lanes("f32", "nan, 1, nan, 1", "1, nan, nan, 2",
                  "CompareToRegister a, b, mode=ne\nSelectByRegister z, b, a"),
       {NAN, 1, NAN, 2}},
      {"Rsqrt", floats("Rsqrt z, a"), {1, NAN, 0.5, INFINITY}},
      {"f16 products widen exactly",
       four_lanes("f16", "2047, 1, 1, 1", "2047, 1, 1, 1", "MulAddDst z, a, b", "f32"),
       {4190219}},
      // 683 * 3 is a tie that only the tiny addend breaks.
      {"a fused half is rounded once",
       four_lanes("f16", "683, 1, 1, 1", "3, 1, 1, 1",
                  "Duplicate z, 0.00006103515625\nMulAddDst z, a, b"),
       {2050}},
      {"saturation",
       four_lanes("f16", "60000, -60000, nan, 1", "1, 1, 1, 1",
                  "SetSaturationFlag on\nMuls z, a, 2"),
       {65504, -65504, 0, 2}},
  });
}

TEST(InstructionSet, IntegerArithmetic) {
  const auto words = [](const std::string& code) {
    return four_lanes("i16", "32767, -5, 6, 16384", "1, 3, 3, 4", code);
  };
  expect_values({
      {"Add wraps", words("Add z, a, b"), {-32768, -2, 9, 16388, 10}},
      {"AddRelu wraps first", words("AddRelu z, a, b"), {0, 0, 9, 16388}},
      {"Mul wraps", words("Mul z, a, b"), {32767, -15, 18, 0}},
      {"Min", words("Min z, a, b"), {1, -5, 3, 4}},
      {"And", words("And z, a, b"), {1, 3, 2, 0}},
      {"Or", words("Or z, a, b"), {32767, -5, 7, 16388}},
      {"Not", words("Not z, a"), {-32768, 4, -7, -16385}},
      {"ShiftLeft keeps the sign", words("ShiftLeft z, a, 1"), {32766, -10, 12, 0}},
      {"unsigned ShiftLeft", words("ShiftLeft.u16 z, a, 1"), {-2, -10, 12, -32768}},
      {"ShiftRight", words("ShiftRight z, a, 2"), {8191, -2, 1, 4096}},
      {"ShiftRight rounds", words("ShiftRight z, a, 2, round=1"), {8192, -1, 2, 4096}},
      {"Relu", four_lanes("i32", "-1, 2, -3, 4", "0, 0, 0, 0", "Relu z, a"), {0, 2, 0, 4}},
  });
}

TEST(InstructionSet, Casts) {
  const auto cast = [](const std::string& to, const std::string& from, const std::string& a,
                       const std::string& code) {
    return four_lanes(from, a, "0, 0, 0, 0", code, to);
  };
  expect_values({
      {"to a whole float",
       cast("f32", "f32", "2.5, -0.25, 1e30, -7.5", "Cast z, a, round=rint"),
       {2, 0, double{1e30F}, -8}},
      {"to odd",
       cast("f16", "f32", "2048.5, 2050, 1e9, 0", "Cast z, a, round=odd"),
       {2050, 2050, 65504, 0}},
      {"bf16 saturates",
       cast("bf16", "f32", "nan, 257, 0, 0", "SetSaturationFlag on\nCast z, a, round=ceil"),
       {0, 258}},
      {"integers saturate",
       cast("i16", "i32", "70000, -70000, 5, 0", "Cast z, a"),
       {32767, -32768, 5, 0, 10}},
      {"to i64", cast("i64", "i32", "-1, 2, 3, 4", "Cast z, a"), {-1, 2, 3, 4, 10}},
      {"scaled",
       cast("f16", "i32", "100000, -3, 0, 0", "SetDeqScale 0.5\nCast z, a"),
       {49984, -1.5}},
      {"two i4 share a byte",
       cast("u8", "f16", "1, -1, 100, 0", "Duplicate.u16 z, 0xAAAA\nCast.i4.f16 z, a"),
       {0xF1, 0x07, 0xAA}},
  });
}

TEST(InstructionSet, SelectionAndMoves) {
  const std::string data =
      ".in x ub f32[128] = iota(0, 1)\n.in y ub f32[128] = iota(5, -1)\n.buf bits ub u8[32]\n"
      ".in offsets ub u32[64] = iota(252, -4)\n.out z ub f32[128] = fill(-1)\n";
  std::vector<double> transposed(256);
  for (int i = 0; i < 256; ++i) transposed[i] = (i % 16) * 16 + (i >> 4);
  expect_values({
      {"Compare packs bits",
       ".in x ub f32[128] = iota(0, 1)\n.out z ub u8[32] = fill(9)\nSetVectorMask 1\nCompare z, x, "
       "66, mode=lt, repeat=2",
       {255, 255, 255, 255, 255, 255, 255, 255, 3, 0, 0, 0, 0, 0, 0, 0, 9}},
      {"Select", data + "Compare bits, x, y, mode=gt\nSelect z, bits, x, y", {5, 4, 3, 3, 4, 5}},
      {"Select a scalar",
       data + "Compare bits, x, y, mode=gt\nSelect z, bits, x, 9",
       {9, 9, 9, 3, 4}},
      {"Select reuses bits",
       data + "Compare bits, x, y, mode=gt\nSelect z, bits, x, y, repeat=2, dst_rep=0, mode=reuse",
       {-59, -60, -61, 67}},
      {"Gather", data + "Gather z, x, offsets, base=4", {64, 63, 62}},
      {"Brcb", data + "Brcb z, y", {5, 5, 5, 5, 5, 5, 5, 5, 4}},
      {"Copy counts per repeat",
       data + "SetMaskCount\nSetVectorMask 2\nCopy z, x, repeat=2, dst_rep=1",
       {0, 1, -1, -1, -1, -1, -1, -1, 64, 65, -1}},
      {"DataCopy within ub",
       data + "DataCopy z, x[8], bytes=32",
       {8, 9, 10, 11, 12, 13, 14, 15, -1}},
      {"Transpose in place", ".out z ub u16[256] = iota(0, 1)\nTranspose z, z", transposed},
  });
}

TEST(InstructionSet, ScalarsAtomicsAndOrder) {
  const std::string two = ".in x ub f32[8] = iota(3, 1)\n.out z gm f32[8] = fill(4)\n";
  expect_values({
      {"registers",
       ".in x ub f32[8] = iota(3, 1)\n.out z ub f32[64]\nGetValue s0, x[1]\nScalar s1 = 1 / "
       "s0\nDuplicate z, s1",
       {0.25}},
      {"atomic add", ".cores 3\n" + two + "DataCopy z, x, bytes=32, atomic=add", {13, 16, 19}},
      {"atomic max", two + "DataCopy z, x, bytes=32, atomic=max", {4, 4, 5}},
      {"SyncAll orders cores",
       ".cores 2\n.buf g gm f32[1]\n.out z ub f32[1]\n.if CORE == 1\nSetValue g, "
       "7\n.end\nSyncAll\nGetValue s0, g\nSetValue z, s0",
       {7}},
      {"a wait issued before its set holds its pipe, with the scalar it was issued with",
       ".in g gm f32[64] = fill(2)\n.out z ub f32[64]\nScalar s0 = 3\nWaitFlag MTE2_V, 0\nMuls z, "
       "z, s0\n"
       "Scalar s0 = 100\nDataCopy z, g, bytes=256\nSetFlag MTE2_V, 0",
       {6}},
  });
}

TEST(InstructionSet, RefusesWhatTheHardwareCannotRun) {
  const std::string buffers =
      ".in x ub f32[128]\n.in h ub f16[256]\n.in g gm f32[21]\n.in o ub u32[64] = fill(512)\n.buf "
      "z ub f32[64]\n";
  const std::pair<const char*, const char*> cases[] = {
      {"SetVectorMask 128", ""},
      {"SetVectorMask 129", "range"},
      {"SetMaskCount\nAbs z, x", "range"},
      {"SetMaskCount\nSetVectorMask 0x100000000", "range"},
      {"SetMaskCount\nSetVectorMask 0xFFFFFFFF\nAbs z, x, dst_rep=0, src_rep=0", "limit"},
      {"Add z, x, x, dst_blk=0", "range"},
      {"Add z, x, h", "range"},
      {"Exp.i32 z, x", "range"},
      {"Abs z, g", "range"},
      {"Cast.u8.f32 z, x", "range"},
      {"Cast.i32.f32 z, x", "range"},
      {"Compare.i32 z, x, x, mode=lt", "range"},
      {"ShiftLeft.u32 z, x, 32", ""},
      {"ShiftLeft.u32 z, x, 33", "range"},
      {"PipeBarrier S", "range"},
      {"DataCopy z, g, bytes=84", "range"},
      {"DataCopy z, g, bytes=32, atomic=add", "range"},
      {"DataCopy g, g, bytes=32", "range"},
      {"DataCopyPad z, g, bytes=84, left=8", ""},
      {"DataCopyPad z, g, bytes=84, left=9", "range"},
      {"DataCopyPad z, g, bytes=82", "range"},
      {"Add z, x, x[6]", "misaligned"},
      {"WholeReduceSum z[1], x", ""},
      {"WholeReduceMax z[1], x", "misaligned"},
      {"BlockReduceSum h[8], h", ""},
      {"BlockReduceSum z[4], x", "misaligned"},
      {"Abs z, x[64]", ""},
      {"Abs z, x[72]", "out-of-bounds"},
      {"Abs.f32 ub+196352, x", ""},
      {"Abs.f32 ub+196384, x", "out-of-bounds"},
      {"DataCopy z, g, bytes=96", "out-of-bounds"},
      {"Gather x, x, o, dst_blk=2", "range"},
      {"SetVectorMask 7\nCast.i4.f16 z, h", "range"},
      {"SetVectorMask 0, 6\nCast.i4.f16 z, h", "range"},
      {"DataCopyPad.i64 z, g, bytes=24, right=1, pad=7", "range"},
      {"DataCopyPad.i64 z, g, bytes=24, right=1, pad=0", ""},
      {"SetMaskCount\nSetVectorMask 9\nWholeReduceMax z, x\nGetReduceMaxMinCount s0, s1", "range"},
      {"WholeReduceMax z, x, src_blk=0\nGetReduceMaxMinCount s0, s1", "range"},
      {"WholeReduceMax z, x, src_blk=0\nWholeReduceMax z, x\nGetReduceMaxMinCount s0, s1", ""},
      {"Gather z, x, o", "out-of-bounds"},
      {"Gather z, x, o, base=2", "misaligned"},
      {".buf big ub f32[49000]", "ub-overflow"},
      {"WaitFlag V_MTE2, 1", "deadlock"},
      {"WaitFlag V_S, 0\nSetFlag V_S, 0", "deadlock"},
      {"WaitFlag V_MTE2, 0\nPipeBarrier ALL\nSetFlag V_MTE2, 0", "deadlock"},
      {"Scalar s0 = 0\nScalar s1 = 1 / s0", "range"},
  };
  for (const auto& [code, expected] : cases) {
    std::string errors;
    for (const Diagnostic& diagnostic : run_text(buffers + code, {.check = false}).diagnostics) {
      if (diagnostic.severity == Severity::Error) errors += info(diagnostic.code).name;
    }
    EXPECT_EQ(errors, expected) << code;
  }
}

}  // namespace
}  // namespace vusim
