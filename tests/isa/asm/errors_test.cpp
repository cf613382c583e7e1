// What the assembler says about programs that are wrong or too large.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/support/run_program.h"
#include "tests/support/temp_dir.h"

namespace vusim {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr const char* kPrelude =
    ".param N = 64\n.in x ub f32[256]\n.in h ub f16[4, 64]\n.out z ub f32[8]\n";
constexpr int kPreludeLines = 4;

struct Mistake {
  const char* text;
  const char* where;  // code@line:column, with lines counted after the prelude
  const char* says;   // in the message or the fix
};

void expect_mistakes(std::initializer_list<Mistake> cases) {
  for (const Mistake& row : cases) {
    SCOPED_TRACE(row.text);
    const Diagnostics found = assemble_text(std::string(kPrelude) + row.text).diagnostics;
    EXPECT_EQ(found.size(), 1U);
    if (found.empty()) continue;
    EXPECT_EQ(std::string(info(found[0].code).name) + "@" +
                  std::to_string(found[0].place.line - kPreludeLines) + ":" +
                  std::to_string(found[0].place.column),
              row.where);
    EXPECT_THAT(found[0].message + " / " + found[0].fix, HasSubstr(row.says));
  }
}

std::string repeated(std::string_view text, int count) {
  std::string all;
  for (int i = 0; i < count; ++i) all += text;
  return all;
}

TEST(AssemblerErrors, SuggestTheNearestName) {
  expect_mistakes({
      {"BlockReduceSun z, x, repeat=2", "syntax@1:1", "'BlockReduceSum'?"},
      {"SetVectorMask n", "syntax@1:15", "'N'?"},
      {"Exp x, x, repaet=2", "syntax@1:11", "'repeat'?"},
      {".parm M = 1", "syntax@1:1", "'.param'?"},
      {"param M = 1", "syntax@1:1", "'.param'?"},
      {".set a = ceildiv(1, 2)", "syntax@1:10", "'ceil_div'?"},
      {".buf b ub flaot[1]", "syntax@1:11", "'float'?"},
      {"SetFlag MTE2V, 0", "syntax@1:9", "'MTE2_V'?"},
      {"PipeBarrier vector", "syntax@1:13", "V, MTE2, MTE3 or ALL"},
      {"WholeReduceMax z, x, order=values", "syntax@1:28", "'value'?"},
      {"GetAccVal s32", "syntax@1:11", "s0 to s31"},
      {".macro fold\n.end\nFold", "syntax@3:1", "'fold'?"},
  });
}

TEST(AssemblerErrors, PointAtBadText) {
  expect_mistakes({
      {"Exp x，x", "syntax@1:6", "ASCII ','"},
      {"Exp x, x ；注释", "syntax@1:10", "ASCII ';'"},
      {"Exp x, $x", "syntax@1:8", "'$'"},
      {"Exp x, \x1b", "syntax@1:8", "U+001B"},
      {"SetVectorMask 32k", "syntax@1:15", "not a number"},
      {"SetVectorMask 0x10000000000000000", "syntax@1:15", "64 bits"},
      {"SetVectorMask (1 + 2", "syntax@1:21", "column 15"},
      {"Add z, x", "syntax@1:9", "Add dst, src0, src1"},
      {"Exp z, x, x", "syntax@1:11", "Exp dst, src"},
      {"Exp z, x, repeat=1, repeat=2", "syntax@1:21", "twice"},
      {"DataCopy x, x", "syntax@1:14", "bytes="},
      {"Add.f32.f16 x, x, x", "syntax@1:8", "one type"},
      {".include \"open", "syntax@1:10", "not closed"},
      {".include \"no-such-file.inc\"", "input@1:10", "no-such-file.inc"},
      {".set s0 = 1", "syntax@1:6", "reserved"},
      {".param CORES = 1", "syntax@1:8", "reserved"},
      {".macro block_reduce_sum\n.end", "syntax@1:8", "BlockReduceSum"},
      {".rept 2", "syntax@1:1", "never closed"},
      {".end", "syntax@1:1", "closes nothing"},
      {".if 1\n.else\n.elif 2\n.end", "syntax@3:1", "keep .else last"},
      {".for i = 0\n.end", "syntax@1:11", "FROM, TO"},
  });
}

TEST(AssemblerErrors, RefusePythonsDivision) {
  expect_mistakes({
      {"SetVectorMask N // 8", "syntax@1:17", "divide with '/'"},
      {"SetVectorMask N//8 ; why", "syntax@1:16", "divide with '/'"},
      {".set a = (N + 7) // (2 * sizeof(f32))", "syntax@1:18", "divide with '/'"},
      {"Exp x, x, repeat=256 // N, dst_rep=8", "syntax@1:22", "divide with '/'"},
      {".buf b ub f32[N // 8]\nExp b, b", "syntax@1:17", "divide with '/'"},
      {".for i = 0, N // 8, 2\n.end", "syntax@1:15", "divide with '/'"},
  });
}

TEST(AssemblerErrors, CheckValues) {
  expect_mistakes({
      {".set a = N / 0\nSetVectorMask a", "syntax@1:12", "division by zero"},
      {".set a = 1 << 64", "syntax@1:12", "0..63"},
      {".set a = 1.5 % 2", "syntax@1:14", "needs integers"},
      {"Exp x, x, repeat=2.5", "syntax@1:18", "the real 2.5"},
      {"Add x, x, 1", "syntax@1:11", "Adds"},
      {"Exp x + 8, x", "syntax@1:5", "x[ELEMENT]"},
      {"Exp x[0, 8], x", "syntax@1:5", "one dimension"},
      {"Adds x, x, s0 * 2", "syntax@1:12", "only Scalar"},
      {"Exp ub+0, ub+0", "syntax@1:1", "Exp.f32"},
      {"Cast x, ub+0", "syntax@1:1", "Cast.f32.f16"},
      {"DataCopy gm+0, ub+0, bytes=32, atomic=add", "syntax@1:1", "DataCopy.f32"},
      {"Compare z, x, 1, src1_rep=0", "syntax@1:27", "no src1_rep"},
      {".set N = 1", "syntax@1:1", "parameter"},
      {".buf x ub f32[1]", "syntax@1:1", "already declared"},
      {".for i = 0, 1\n.end\nSetVectorMask i", "syntax@3:15", "not defined here"},
      {".macro m a\n.end\nm 1, 2", "syntax@3:1", "write m a"},
      {".macro m a\nExp a, x\n.end\nm xx", "syntax@2:5", "'x'?"},
      {".rept -1\n.end", "syntax@1:7", "-1 times"},
      {".cores CORES + 1", "syntax@1:1", "write .cores once"},
      {".cores 2\n.buf b ub f32[CORE + 1]", "syntax@2:1", "differently"},
      {".cores 2\n.buf b ub f32[1] = fill(CORE)", "syntax@2:1", "differently"},
      {".cores 2\n.param P = CORE", "syntax@2:1", "differently"},
      {".buf b ub f32[N / 65]\nExp b, b", "syntax@1:15", "0 elements"},
      {".buf b ub f32[2, 8] pitch=7", "syntax@1:27", "pitch of 7"},
      {".buf b ub f32[3] = {1, 2}", "syntax@1:20", "2 values, but 'b' has 3"},
      {".buf b ub f32[3] = random(1, 0)", "syntax@1:20", "lower first"},
  });
}

TEST(AssemblerErrors, CheckRanges) {
  expect_mistakes({
      {"Exp x, x, repeat=260", "range@1:18", "0..255; its 8-bit field would keep 4"},
      {"Exp x, x, repeat=20 - 255", "range@1:18", "would keep 21"},
      {"Muls x, x, 1, dst_rep=256", "range@1:23", "0..255"},
      {"SetFlag V_S, 8\nWaitFlag V_S, 0", "range@1:14", "0..7"},
      {".buf b ub i4[2]", "range@1:11", "u8"},
      {"DataCopy x, h, bytes=32", "range@1:1", "cannot convert f16 to f32"},
      {".for i = 0, 2\nAdds x[i * 256], z, 1\n.end", "out-of-bounds@2:1", "give z the 256"},
      {"Exp x[1 << 62], x", "out-of-bounds@1:5", "far outside"},
      {".buf b ub f32[1] @ -32", "out-of-bounds@1:20", "-32"},
      {"SetVectorMask 256", "range@1:1", "0..128"},
  });
}

TEST(AssemblerErrors, CheckFormulas) {
  expect_mistakes({
      {".expect z = x", "syntax@1:13", "256 values"},
      {".expect z = sum(x + h)", "syntax@1:19", "[256] and [4, 64]"},
      {".expect z = sum(x, axis=1)", "syntax@1:25", "vector has no axis 1"},
      {".expect z = sum(h, axis=2)", "syntax@1:25", "matrix has no axis 2"},
      {".expect z = max(x, 0)", "syntax@1:20", "always axis="},
      {".expect z = sum(z)", "syntax@1:17", "no data at the start"},
      {".expect z = x[0]", "syntax@1:13", "cannot index"},
      {".expect z = sum(x) % 2", "syntax@1:13", "+ - * /"},
      {".expect z = sum((x > 0) & (x < 1))", "syntax@1:18", "&& || !"},
      {".expect z = sum(clip(x, 0))", "syntax@1:26", "clip(x, LOW, HIGH)"},
      {".expect z = sum(h, axis=(1, -1))", "syntax@1:29", "named twice"},
      {".expect z = argmax(h, axis=(0, 1))", "syntax@1:29", "one axis"},
      {".in c ub f32[2, 3, 4]", "syntax@1:20", "at most two"},
      {".in c gm f32[1, 1, 1, 1, 1, 1, 1, 1, 1]", "syntax@1:38", "at most 8"},
      {".expect N = 1", "syntax@1:9", "a whole buffer"},
      {".expect z = 0, rtol=-1", "syntax@1:21", "0 or more"},
  });
}

TEST(AssemblerErrors, WarnOfLossButNotOfRounding) {
  expect_mistakes({
      {"Muls x, x, 1/N", "lossy@1:13", "1.0 / N"},
      {".set k = 1/N\n.set j = k * 2\nMuls x, x, j", "lossy@3:12",
       "comes from an integer division"},
      {".param K = 1/N\nAdds x, x, 0.5 + K", "lossy@2:18", "comes from an integer division"},
      {".macro scale k\nMuls x, x, k\n.end\nscale 1/N", "lossy@2:12", "1.0 / N"},
      {"Muls h, h, 70000", "lossy@1:12", "70000 becomes inf in f16"},
      {"Muls h, h, 1e-10", "lossy@1:12", "becomes 0"},
      {"Muls.i32 x, x, 2.5", "lossy@1:16", "2.5 becomes 2"},
      {".buf b ub i8[2] = {1, 300}", "lossy@1:23", "300 becomes 127"},
      {".buf b ub u8[300] = iota(0, 1)", "lossy@1:29", "299 becomes 255"},
      {".buf b ub u8[1] = random(-1, 1)", "lossy@1:26", "-1 becomes 0"},
  });
  const char* harmless =
      "Muls h, h, 0.1\nMuls x, x, N / 2\nMuls.i32 x, x, 1 / N\nMuls h, h, -inf\n"
      ".set tiles = N / 7\nMuls x, x, 1.0 / tiles\nMuls x, x, tiles > 1 ? 0.5 : 1\n"
      ".set tiles = 3\nMuls x, x, tiles";
  EXPECT_THAT(codes_at_lines(assemble_text(std::string(kPrelude) + harmless).diagnostics),
              ElementsAre());
}

TEST(AssemblerErrors, AnotherEncodingIsHarmlessInCommentsOnly) {
  EXPECT_THAT(codes_at_lines(assemble_text("ResetMask ; \xB6\xCC\n").diagnostics), ElementsAre());
  expect_mistakes({{"Abs x\xA3\xAC x", "syntax@1:6", "GBK"}});
}

TEST(AssemblerErrors, ComeSeveralAtOnceAndOncePerLine) {
  EXPECT_THAT(codes_at_lines(assemble_text("Ad x, x, x\nSetVectorMask q\n.set = 1").diagnostics),
              ElementsAre("syntax@1", "syntax@2", "syntax@3"));
  const Diagnostics found =
      assemble_text(".for i = 0, 999\nSetVectorMask i\nSetFlag V_S, i\nSetVectorMask 1 / 0\n.end")
          .diagnostics;
  ASSERT_THAT(codes_at_lines(found), ElementsAre("range@2", "range@3", "syntax@4"));
  EXPECT_THAT(found[1].notes, ElementsAre(HasSubstr("i = 8")));
  EXPECT_EQ(assemble_text(repeated("?\n", 1000)).diagnostics.size(), 50U);
}

TEST(AssemblerErrors, AFailedRequireStandsAlone) {
  const Assembly assembly =
      assemble_text(".param N = 1\n.in x ub f32[N]\n.require N <= 512 ; why\n.param M = N + 1",
                    {{"N", std::int64_t{1'000'000}}});
  ASSERT_THAT(codes_at_lines(assembly.diagnostics), ElementsAre("require@3"));
  EXPECT_EQ(assembly.diagnostics[0].message, "the program requires N <= 512, but has N = 1000000");
  EXPECT_EQ(assembly.program.params.size(), 2U);
  EXPECT_EQ(assembly.program.name, "test.vasm");
}

TEST(AssemblerLimits, RefuseWhatWouldNotEndOrFit) {
  constexpr int kMany = 200'000;
  const std::string cases[] = {
      ".while 1\n.end",
      ".while 1\nPipeBarrier V\n.end",
      ".rept 1 << 62\n.rept 1 << 62\n.end\n.end",
      ".for i = 0, 1, 0\n.end",
      ".while 1\n.end\n.cores 2",
      ".macro m\nm\nm\n.end\nm",
      ".macro m n\n.if n\nm n - 1\nm n - 1\n.end\n.end\nm 100",
      ".set a = " + repeated("(", kMany) + "1" + repeated(")", kMany),
      ".set a = " + repeated("-", kMany) + "1",
      ".set a = " + repeated("1+", kMany) + "1",
      ".set a = " + repeated("1?1:", kMany) + "1",
      ".set a = " + repeated("abs(", kMany),
      "Exp " + repeated("x[", kMany),
      "Exp " + repeated("ub+", kMany),
      "; " + std::string(2 << 20, 'x'),
      repeated(".if 1\n", kMany),
      ".in x gm f32[1 << 38]",
      ".buf x ub f32[1 << 62, 1 << 62]",
      ".buf x gm f32[2, 2] pitch=1 << 40",
      ".in a gm u8[1 << 30]\n.in b gm u8[1 << 30]\n.in c gm u8[1]",
      ".out z gm f32[1 << 30]",
      ".in a gm f32[1 << 20]\n.in b gm f32[1 << 20, 1]\n.expect a = sum(a + b)",
      ".in a gm f32[1]\n.rept 2000\n.expect a = a\n.end",
      ".cores 65536"};
  for (const std::string& text : cases) {
    const Expected<Source> source = parse_text("test.vasm", text);
    const Diagnostics found = source ? assemble(*source, {}, {1000}).diagnostics : source.errors();
    ASSERT_EQ(found.size(), 1U) << text.substr(0, 60);
    EXPECT_EQ(found[0].code, Code::Limit) << text.substr(0, 60);
  }
}

TEST(AssemblerLimits, CountALongProgramBeforeStoringIt) {
  const Source source =
      *parse_text("test.vasm", ".param N = 0\n.cores 2\n.rept N\nResetMask\n.end");
  constexpr std::int64_t kLimit = 520'000;
  EXPECT_EQ(assemble(source, {{"N", kLimit / 2}}, {kLimit}).program.trace.instruction_count(),
            kLimit);
  EXPECT_THAT(codes_at_lines(assemble(source, {{"N", kLimit / 2 + 1}}, {kLimit}).diagnostics),
              ElementsAre("limit@3"));
}

TEST(AssemblerLimits, AdmitWhatLiesJustInside) {
  const Source source = *parse_text("test.vasm", ".rept 1000\nSyncAll\n.end");
  EXPECT_THAT(codes_at_lines(assemble(source, {}, {1000}).diagnostics), ElementsAre());
  EXPECT_THAT(codes_at_lines(assemble(source, {}, {999}).diagnostics), ElementsAre("limit@1"));

  const std::string deepest = repeated(".if 1\n", 256) + "SetVectorMask " + repeated("(", 256) +
                              "0" + repeated("+0", 1000) + repeated(")", 256) +
                              repeated("\n.end", 256);
  EXPECT_THAT(codes_at_lines(assemble_text(deepest).diagnostics), ElementsAre());
}

TEST(AssemblerLimits, RefuseIncludeCyclesAndBombs) {
  const TempDir dir;
  const std::string cycle = dir.write("cycle", repeated(".include \"cycle\"\n", 2));
  EXPECT_THAT(codes_at_lines(parse_file(cycle).errors()), ElementsAre("limit@1"));

  std::string bomb = dir.write("0", "SyncAll");
  for (int level = 1; level < 20; ++level) {
    bomb = dir.write(std::to_string(level),
                     repeated(".include \"" + std::to_string(level - 1) + "\"\n", 10));
  }
  EXPECT_EQ(parse_file(bomb).errors().at(0).code, Code::Limit);
}

}  // namespace
}  // namespace vusim
