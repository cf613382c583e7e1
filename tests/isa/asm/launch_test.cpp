#include <gmock/gmock.h>

#include "isa/asm/assembler.h"

namespace vusim {
namespace {

Assembly with_launches(const std::string& text) {
  const Expected<Source> source = parse_text("dir/p.vasm", text);
  return source ? assemble(*source) : Assembly{{}, source.errors()};
}

TEST(LaunchSyntax, QuotedTextTakesValuesAndCppTypeNames) {
  const Assembly assembly = with_launches(
      ".param T = bf16\n.source \"k.asc\", \"-DX={T} {u16} {2 * 3} {{}}\"\n.launch "
      "\"k<{f32}>\"()\n");
  const Launches& launches = assembly.program.launches;
  ASSERT_EQ(launches.sources.size(), 1);
  EXPECT_EQ(launches.sources[0].folder, "dir/");
  EXPECT_THAT(launches.sources[0].options, testing::ElementsAre("-DX=bfloat16_t uint16_t 6 {}"));
  EXPECT_EQ(launches.calls.at(0).function, "k<float>");
}

TEST(LaunchSyntax, EachLaunchHasTheCoresAboveItAndIsMadeOnce) {
  const Assembly assembly = with_launches(
      ".source \"k.asc\"\n.in x gm f32[8]\n.cores 100\n.for I = 0, 2\n.launch k(x[I], "
      "CORES)\n.end\n"
      ".cores 1\n.launch k(null, CORES)\n");
  const std::vector<KernelLaunch>& calls = assembly.program.launches.calls;
  ASSERT_EQ(calls.size(), 3);
  EXPECT_EQ(calls[1].blocks, 100);
  EXPECT_EQ(calls[1].arguments[0].offset, Bytes{4});
  EXPECT_EQ(calls[2].blocks, 1);
  EXPECT_EQ(as_real(calls[2].arguments[1].number), 1);
}

TEST(LaunchSyntax, LinesBehindALongLaunchKeepTheirNumbers) {
  const Assembly assembly =
      with_launches(".source \"k.asc\"\n.launch k({a=1,\n\n  b=2})\n.launch k({a=1,\n.bogus\n");
  ASSERT_EQ(assembly.diagnostics.size(), 2);
  EXPECT_EQ(assembly.diagnostics[0].place.line, 5);
  EXPECT_EQ(assembly.diagnostics[1].place.line, 6);
}

TEST(LaunchSyntax, MistakesAreNamed) {
  const std::pair<const char*, const char*> cases[] = {
      {".launch k()", "no .source"},
      {".source \"k.asc\"", "launches nothing"},
      {".source k.asc", "in quotes"},
      {".source \"{N\"", "not closed"},
      {".source \"k.asc\"\n.launch k()\nResetMask", "either launches or instructions"},
      {".source \"k.asc\"\n.launch k<half>()", "expected '('"},
      {".source \"k.asc\"\n.launch k(), cores=2", "key="},
      {".source \"k.asc\"\n.in x gm f32[8]\n.launch k(x[9])", "outside 'x'"},
      {".source \"k.asc\"\n.in x ub f32[8]\n.launch k(x)\n.launch k(x)", "keeps nothing"},
  };
  for (const auto& [text, expected] : cases) {
    const Diagnostics errors = with_launches(text).diagnostics;
    ASSERT_FALSE(errors.empty()) << text;
    EXPECT_THAT(errors[0].message, testing::HasSubstr(expected));
  }
}

}  // namespace
}  // namespace vusim
