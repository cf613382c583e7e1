// What programs assemble to. Most cases compare the printed operations.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "isa/asm/printer.h"
#include "tests/support/run_program.h"
#include "tests/support/temp_dir.h"

namespace vusim {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

constexpr const char* kBuffers =
    ".in x ub f32[256]\n.in h ub f16[256]\n.in m ub f32[4, 10]\n.in g gm f32[4, 10]\n"
    ".buf bits ub u8[32]\n";

Program assembled(const std::string& text, const Params& params = {}) {
  Assembly assembly = assemble_text(text, params);
  for (const Diagnostic& found : assembly.diagnostics) ADD_FAILURE() << found.message;
  return std::move(assembly.program);
}

std::string listing(const Trace& trace) {
  std::string text;
  for (const OpList& core : trace.cores) {
    for (const Op& op : core) text += (text.empty() ? "" : " | ") + print_op(op, trace);
  }
  return text;
}

struct Expansion {
  const char* text;
  const char* operations;
};

void expect_expansions(std::initializer_list<Expansion> cases) {
  for (const Expansion& row : cases) {
    SCOPED_TRACE(row.text);
    EXPECT_EQ(listing(assembled(std::string(kBuffers) + row.text).trace), row.operations);
  }
}

TEST(Assembler, EvaluatesExpressionsAsC) {
  const std::pair<const char*, const char*> cases[] = {
      {"1 + 2 * 3", "7"},
      {"10 - 4 - 3", "3"},
      {"-7 / 2", "-3"},
      {"-7 % 2", "-1"},
      {"7 / 2.0", "3.5"},
      {"1 << 2 + 1", "8"},
      {"6 & 3 == 3", "0"},
      {"1 | 6 ^ 2 & 3", "5"},
      {"!0 + ~0 + +1", "1"},
      {"0 && 1 / 0", "0"},
      {"2 || 1 / 0", "1"},
      {"0 ? 1 / 0 : 0 ? 2 : 3", "3"},
      {"0xFFFFFFFFFFFFFFFF", "-1"},
      {"0b101 + 0X1e+1", "36"},
      {".5 + 1. + 1e1 + 25e-2f", "11.75"},
      {"-inf", "-inf"},
      {"nan == nan", "0"},
      {"ceil_div(9, 8) + align_up(9, 8)", "18"},
      {"min(3, 1, 2) + max(1, 2) + abs(-4)", "7"},
      {"sqrt(16)", "4.0"},
      {"sizeof(half) + sizeof(F32) + sizeof(i64)", "14"},
      {"float == f32 && f16 != bf16", "1"},
      {"1 ? f16 : f32", "f16"},
      {"CORE + CORES", "1"}};
  for (const auto& [text, value] : cases) {
    const Params params = assembled(std::string(".param P = ") + text).params;
    ASSERT_EQ(params.size(), 1U) << text;
    EXPECT_EQ(to_string(params[0].value), value) << text;
  }
}

TEST(Assembler, ReadsEverySpelling) {
  expect_expansions({
      {"block_reduce_sum x, x, REPEAT=2", "BlockReduceSum x, x, repeat=2"},
      {"vcgadd x, x\nvcadd x, x\nVADD x, x, x",
       "BlockReduceSum x, x | WholeReduceSum x, x | Add x, x, x"},
      {"ReduceRepeatMax x, x, order=VALUE", "WholeReduceMax x, x, order=value"},
      {"Exp x, x, repeat=2 dst_rep=9", "Exp x, x, repeat=2, dst_rep=9"},
      {"pipebarrier pipe_v\nPipeBarrier all", "PipeBarrier V | PipeBarrier ALL"},
      {"set_flag mte2_v, 7\nWaitFlag MTE2_V, 3 + 4", "SetFlag MTE2_V, 7 | WaitFlag MTE2_V, 7"},
      {"SetSaturationFlag ON", "SetSaturationFlag on"},
      {"SetVectorMask 0, 0x80000000000A00FF", "SetVectorMask 0x0, 0x80000000000a00ff"},
      {".REPT 1\n\tSyncAll\n.End", "SyncAll"},
      {"SyncAll ; a\nSyncAll # 求和\nSyncAll // 8", "SyncAll | SyncAll | SyncAll"},
      {"SetVectorMask 64 // 64 lanes\nSetVectorMask 8 // tail",
       "SetVectorMask 64 | SetVectorMask 8"},
      {"Exp x, x // x\nExp x, x // 2.5\nExp x, x // 8 * 8 = 64", "Exp x, x | Exp x, x | Exp x, x"},
  });
}

TEST(Assembler, ResolvesOperandsAndTypes) {
  expect_expansions({
      {"Exp x[64], m[0]", "Exp x[64], m"},
      {"SetValue m[18], 1", "SetValue m[1, 2], 1.0"},
      {"SetValue g[18], 1", "SetValue g[1, 8], 1.0"},
      {"Exp.f16 ub+1<<8, ub+CORE*4+32", "Exp.f16 ub+256, ub+32"},
      {"Exp h, ub+0", "Exp.f16 h, ub+0"},
      {"Not.u16 x[8], h", "Not.u16 x[8], h"},
      {".param T = half\nAbs.T x, x", "Abs.f16 x, x"},
      {"Cast x, h\nCast.f32.f16 ub+0, ub+512", "Cast x, h | Cast.f32.f16 ub+0, ub+512"},
      {"Cast.i4.f16 bits, h, repeat=0", "Cast.i4.f16 bits, h, repeat=0"},
      {"Compare bits, x, x, mode=ge", "Compare bits, x, x, mode=ge"},
      {"Compare bits, x, 0.5, src0_rep=9", "CompareScalar bits, x, 0.5, src_rep=9"},
      {"Select x, bits, x, s3", "SelectScalar x, bits, x, s3"},
      {"DataCopy ub+0, gm+0, bytes=32", "DataCopy.u8 ub+0, gm+0, bytes=32"},
      {"DataCopyPad x, g, bytes=4, right=1, pad=-inf",
       "DataCopyPad x, g, bytes=4, right=1, pad=-inf"},
      {"GetAccVal.f32 s31\n.discard x", "GetAccVal s31 | .discard x"},
      {".param N = 4\nScalar s1 = s0 / (N * 2) + (N ? 1 : 1 / 0)", "Scalar s1 = (s0 / 8) + 1"},
      {".for i = 0, 2\nScalar s0 = -s0 + i\n.end", "Scalar s0 = -s0 + 0 | Scalar s0 = -s0 + 1"},
  });
}

TEST(Assembler, GivesTheNarrowSideOfACastADenseStride) {
  const Trace trace = assembled(std::string(kBuffers) + "Cast h, x\nCast x, h, dst_rep=9").trace;
  EXPECT_EQ(trace.cores[0][0][Role::Dst].repeat_stride, 4);
  EXPECT_EQ(trace.cores[0][0][Role::Src0].repeat_stride, 8);
  EXPECT_EQ(trace.cores[0][1][Role::Dst].repeat_stride, 9);
  EXPECT_EQ(trace.cores[0][1][Role::Src0].repeat_stride, 4);
}

TEST(Assembler, ExpandsBlocks) {
  expect_expansions({
      {".rept 2\nSyncAll\n.end\n.rept 0\nResetMask\n.end", "SyncAll | SyncAll"},
      {".for i = 6, 0, -3\nSetVectorMask i\n.end", "SetVectorMask 6 | SetVectorMask 3"},
      {".for i = 0x7FFFFFFFFFFFFFFE, 0x7FFFFFFFFFFFFFFF, 5\nSyncAll\n.end", "SyncAll"},
      {".set n = 4\n.while n > 1\nSetVectorMask n\n.set n = n / 2\n.end",
       "SetVectorMask 4 | SetVectorMask 2"},
      {".for i = 0, 3\n.if i == 0\nSyncAll\n.elif i < 2\nResetMask\n.else\nSetMaskNorm\n.end\n.end",
       "SyncAll | ResetMask | SetMaskNorm"},
      {".set half = 3\n.buf b ub half[half]\nSetVectorMask half", "SetVectorMask 3"},
      {".set max = 2\nSetVectorMask max(max, 1)", "SetVectorMask 2"},
      {".set to = x[8]\nExp to[8], x", "Exp x[16], x"},
      {".require CORES == 2\n.cores 2\nSetVectorMask CORE * CORES",
       "SetVectorMask 0 | SetVectorMask 2"},
  });
}

TEST(Assembler, ExpandsMacros) {
  expect_expansions({
      {".macro m a, n\nExp a[8], a, repeat=n * 2\n.end\nm x[8], 0 + 1",
       "Exp x[16], x[8], repeat=2"},
      {".macro m a, T\nExp.T a + 32, a\n.end\nm ub+64, f16", "Exp.f16 ub+96, ub+64"},
      {".macro m p, r, o\nSetFlag p, 0\nGetAccVal r\nWholeReduceMax x, x, order=o\n.end\n"
       ".macro outer p\nm p, s2, index\n.end\nouter V_S",
       "SetFlag V_S, 0 | GetAccVal s2 | WholeReduceMax x, x, order=index"},
      {".macro m a, b\n.if a\nm b, a - 1\n.end\nSetVectorMask a\n.end\nm 1, 2",
       "SetVectorMask 0 | SetVectorMask 2 | SetVectorMask 1"},
      {".macro inner\nExp x, x\n.end\n.macro outer x\ninner\n.end\nouter h", "Exp x, x"},
      {".macro m\n.for i = 5, 6\n.end\n.end\n.for i = 1, 2\nm\nSetVectorMask i\n.end",
       "SetVectorMask 1"},
      {".macro m a\nExp a, a\n.end\nm x\nm x[8]\nm h[16]\nm x",
       "Exp x, x | Exp x[8], x[8] | Exp h[16], h[16] | Exp x, x"},
      {"later\n.macro later\nSyncAll\n.end", "SyncAll"},
      {".if 0\n.macro m\nSyncAll\n.end\n.else\n.macro m\nResetMask\n.end\n.end\nm", "ResetMask"},
  });
}

TEST(Assembler, PlacesBuffers) {
  const Trace trace = assembled(
                          ".in a ub f32[9]\n.buf p ub f16[8] @ 96\n.out b ub f32[3, 5]\n"
                          ".buf q ub u8[1] @ a[2]\n.in c gm f32[3, 5]\n.buf d gm i64[2, 1] pitch=3")
                          .trace;
  std::vector<std::array<std::int64_t, 3>> layout;
  for (const Buffer& buffer : trace.buffers) {
    layout.push_back({buffer.bytes.begin.count(), buffer.bytes.end.count(), buffer.pitch});
  }
  const decltype(layout) expected{{0, 64, 9}, {96, 128, 8}, {128, 224, 8},
                                  {8, 40, 1}, {0, 60, 5},   {64, 112, 3}};
  EXPECT_EQ(layout, expected);
}

TEST(Assembler, ListsTheDataOfInitialisedBuffers) {
  const Program program = assembled(
      ".in a ub f32[2]\n.buf none ub f32[2]\n.out b ub u8[2] = random(0, 256)\n"
      ".buf c ub f16[2] pitch=4 @ 512 = {0.1, -2}\n.buf d gm i32[2] = iota(1, 2)");
  ASSERT_EQ(program.data.size(), 4U);
  EXPECT_EQ(program.data[0].kind, DataSpec::Kind::Default);
  EXPECT_EQ(program.data[1].buffer, BufferId{2});
  EXPECT_THAT(program.data[2].arguments, ElementsAre(Number{0.1}, Number{std::int64_t{-2}}));
  EXPECT_EQ(program.data[3].kind, DataSpec::Kind::Iota);
  EXPECT_FALSE(program.trace.buffers[1].initialised);
}

TEST(Assembler, OverridesParameters) {
  const Program program = assembled(".param N = 1 / 0\n.param T = f32\n.param M = N * sizeof(T)",
                                    {{"T", DataType::F16}, {"N", std::int64_t{3}}, {"other", 1.0}});
  EXPECT_EQ(program.params,
            (Params{{"N", std::int64_t{3}}, {"T", DataType::F16}, {"M", std::int64_t{6}}}));
  EXPECT_THAT(parse_text("p", ".param A = 1\n.if 0\n.param B = 2\n.end")->param_names,
              ElementsAre("A", "B"));
}

TEST(Assembler, ReadsParameterValues) {
  EXPECT_EQ(parse_param_value("-0x10"), ParamValue(std::int64_t{-16}));
  EXPECT_EQ(parse_param_value("1e-3"), ParamValue(1e-3));
  EXPECT_EQ(parse_param_value("HALF"), ParamValue(DataType::F16));
  for (const char* bad : {"", "-", "1x", "--1", "0x", "1e999", "99999999999999999999", "N"}) {
    EXPECT_EQ(parse_param_value(bad), std::nullopt) << bad;
  }
}

TEST(Assembler, RecordsSitesAndFrames) {
  const Trace trace =
      assembled(
          ".macro m\n  SyncAll ; allow overlap, core-race because\n.end\n.for i = 5, 7\nm\n.end")
          .trace;
  const Op& op = trace.cores[0][1];
  EXPECT_EQ(trace[op.site].line, 2);
  EXPECT_EQ(trace[op.site].column, 3);
  EXPECT_THAT(trace[op.site].allowed, ElementsAre("overlap", "core-race"));
  const Frame& call = trace[trace.cores[0].frame(1)];
  EXPECT_EQ(call.value, Frame::kMacroCall);
  EXPECT_EQ(trace[call.site].label, "m");
  const Frame& loop = trace[call.parent];
  EXPECT_EQ(loop.value, 6);
  EXPECT_EQ(trace[loop.site].label, "i");
  EXPECT_EQ(loop.parent, FrameId::None);
  EXPECT_THAT(trace[loop.site].allowed, IsEmpty());
}

TEST(Assembler, BuildsFormulas) {
  const Program program = assembled(
      ".cores 2\n.param N = 4\n.in x ub f32[N, 8]\n.in v ub f32[8]\n.out z ub f32[1, N]\n"
      ".expect z = mean(x - max(v, axis=0), axis=-1) * (1 / N) , atol=0.5 ; why");
  ASSERT_EQ(program.expectations.size(), 1U);
  const Expectation& expectation = program.expectations[0];
  std::vector<FormulaOp> ops;
  for (const FormulaStep& step : expectation.formula) ops.push_back(step.op);
  using enum FormulaOp;
  ASSERT_THAT(ops,
              ElementsAre(Input, Input, Max, Subtract, Mean, Constant, Constant, Divide, Multiply));
  EXPECT_EQ(expectation.formula[2].axes, Axes::every());
  EXPECT_EQ(expectation.formula[4].axes, Axes::from_last(0));
  EXPECT_EQ(expectation.formula[6].constant, 4);
  EXPECT_EQ(expectation.text, "mean(x - max(v, axis=0), axis=-1) * (1 / N)");
  EXPECT_EQ(expectation.atol, 0.5);
  EXPECT_EQ(expectation.rtol, std::nullopt);
}

TEST(Assembler, IncludesFilesBesideTheIncluder) {
  const TempDir dir;
  std::filesystem::create_directory(dir.path("lib"));
  dir.write("lib/a.inc", ".include \"b.inc\"\nSyncAll");
  dir.write("lib/b.inc", "\n.set n = 3\nResetMask");
  const std::string main = dir.write("main.vasm", ".include \"lib/a.inc\"\nSetVectorMask n\n");
  const Trace trace = assemble_parsed(parse_file(main), {}).program.trace;
  ASSERT_EQ(listing(trace), "ResetMask | SyncAll | SetVectorMask 3");
  EXPECT_EQ(trace[trace.cores[0][0].site].file, dir.path("lib/b.inc"));
  EXPECT_EQ(trace[trace.cores[0][0].site].line, 3);
}

TEST(Assembler, ReadsTextAsPeopleSaveIt) {
  EXPECT_EQ(listing(assembled("\xEF\xBB\xBFSetVectorMask\xC2\xA0 8\r\nSyncAll\r\n").trace),
            "SetVectorMask 8 | SyncAll");
  std::string utf16 = "\xFF\xFE";
  for (const char c : std::string_view("SyncAll\r\n")) utf16 += {c, '\0'};
  EXPECT_EQ(listing(assembled(utf16).trace), "SyncAll");
}

}  // namespace
}  // namespace vusim
