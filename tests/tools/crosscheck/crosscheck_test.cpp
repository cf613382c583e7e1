#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>

#include "tests/support/run_process.h"
#include "tests/support/run_program.h"
#include "tests/tools/crosscheck/mutation.h"
#include "tests/tools/crosscheck/random_program.h"
#include "tools/crosscheck/cuda_checker.h"

namespace vusim {
namespace {

using testing::HasSubstr;

constexpr const char* kCudaProgram = VUSIM_BIN_DIR "/vusim-cuda";

Result cross_checked(Result result) {
  static CudaChecker checker(kCudaProgram);
  checker.check(result, {});
  return result;
}

// Empty if the run was replayed, and every check was made and passed.
std::string complaints(const Result& result) {
  std::string text;
  for (const Diagnostic& diagnostic : result.diagnostics) {
    if (diagnostic.severity == Severity::Error) text += diagnostic.message + "\n";
  }
  for (const ValueCheck& check : result.checks) {
    if (!check.agreement.ok) text += check.buffer + " failed " + check.not_checked + "\n";
  }
  const bool replayed =
      !result.checks.empty() && result.checks.back().against == ValueCheck::Against::CudaReplay;
  return replayed ? text : text + "not replayed";
}

TEST(Replay, EveryShippedProgramGivesEqualBits) {
  const std::filesystem::path folder = VUSIM_SOURCE_DIR "/programs";
  int programs = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    const std::string name = entry.path().lexically_relative(folder);
    if (!name.ends_with(".vasm") || name.starts_with("faults/") || name.starts_with("measured/") ||
        name.starts_with("ascendc/"))
      continue;
    const Result result = simulate(assemble_shipped(name));
    const std::size_t expectations = result.program.expectations.size();
    const Result checked = cross_checked(result);
    const bool sorts = name == "kernels/top_k.vasm";
    EXPECT_EQ(complaints(checked), sorts ? "sorted failed its formulas have no 'sort'\n" : "")
        << name;
    EXPECT_EQ(
        std::ranges::count(checked.checks, ValueCheck::Against::CudaLibrary, &ValueCheck::against),
        expectations);
    ++programs;
  }
  EXPECT_GT(programs, 10);
}

TEST(Replay, AThousandRandomProgramsGiveEqualBits) {
  std::set<Opcode> seen;
  for (std::uint64_t seed = 0; seed < 1000; ++seed) {
    const Result result = cross_checked(RandomProgram(seed).run());
    ASSERT_EQ(complaints(result), "") << "seed " << seed;
    result.program.trace.for_each_op([&](OpRef, const Op& op) { seen.insert(op.opcode); });
  }
  for (const Instruction& row : instructions()) {
    EXPECT_TRUE(!touches_memory(row.opcode) || seen.contains(row.opcode)) << row.name;
  }
}

TEST(Replay, NamesTheInstructionAndLaneWhereAFaultySimulatorFirstDiffers) {
  const struct {
    Mutation planted;
    const char* program;
    const char* message;
  } cases[] = {
      {Mutation::TreeOrder,
       ".in x ub f32[8] = {16777216, 1, 1, 1, -16777216, 1, 1, 1}\n.out z ub f32[1]\nSetVectorMask "
       "8\nWholeReduceSum z, x",
       "WholeReduceSum: lane 0 leaves 0x40c00000 at ub address 32 in the simulator and 0x40a00000"},
      {Mutation::TailMask,
       ".in x ub f32[128]\n.out z ub f32[128]\nSetMaskCount\nSetVectorMask 70\nAbs z, x",
       "Abs: lane 6 of repeat 1 writes ub address 792 in the simulator and nothing"},
      {Mutation::StrideUnit,
       ".in x ub f16[256] = fill(1)\n.out z ub f16[64]\nBlockReduceSum z, x, repeat=2",
       "BlockReduceSum: lane 128 leaves 0x0"},
  };
  for (const auto& c : cases) {
    EXPECT_EQ(complaints(cross_checked(run_text(c.program, {.check = false}))), "");
    mutation = c.planted;
    const Result result = cross_checked(run_text(c.program, {.check = false}));
    mutation = Mutation::None;
    EXPECT_THAT(complaints(result), HasSubstr(c.message));
    EXPECT_EQ(exit_status(result.diagnostics), ExitStatus::WrongProgram);
  }
}

TEST(Library, CoversEveryKindOfFormula) {
  for (const char* formula :
       {"sum(a * b)", "sum(abs(a - b), axis=1)", "max(a, axis=0)", "min(a / 3 + 0.1)",
        "mean(exp(-a), axis=1)", "argmax(a, axis=1)", "argmin(a, axis=0)", "var(a, axis=0)",
        "sum(tanh(a) + erf(b) * round(a * 4), axis=1)",
        "sum(where(a > b || a <= -0.5, clip(a, -0.7, 0.5), a >= 0 && b < 0), axis=0)",
        "sum((a == b) - (a != b) * a, axis=0)", "sqrt(sum(a * a, axis=0))",
        "log(sum(exp(a - max(a, axis=1)), axis=1))"}) {
    const std::string text =
        std::string(
            ".in a ub f16[5, 5]\n.in b ub f32[5]\n.out z ub f32[5] = fill(0)\n.expect z = ") +
        formula;
    const Result result = cross_checked(run_text(text));
    ASSERT_EQ(result.checks.size(), 3) << formula;
    EXPECT_EQ(result.checks[1].not_checked, "") << formula;
    EXPECT_NEAR(result.checks[1].agreement.expected, result.checks[0].agreement.expected, 1e-12)
        << formula;
  }
}

TEST(Library, SaysWhichFormulasItCannotCheck) {
  const auto library_check = [](const std::string& formula) {
    const Result result = cross_checked(
        run_text(".in a gm f32[2, 3, 4]\n.in b gm f32[3, 1]\n.out z gm f32[2, 3, 4] = fill(0)\n"
                 ".expect z = " +
                 formula));
    if (result.checks.at(1).not_checked.empty()) {
      EXPECT_NEAR(result.checks[1].agreement.expected, result.checks[0].agreement.expected, 1e-12);
    }
    return result.checks[1].not_checked;
  };
  EXPECT_EQ(library_check("a - sum(a, axis=2)"), "");
  EXPECT_EQ(library_check("max(a, axis=-1)"), "");
  EXPECT_THAT(library_check("a - sum(a, axis=1)"), testing::HasSubstr("whole rows"));
  EXPECT_THAT(library_check("a * b"), testing::HasSubstr("whole rows"));
  EXPECT_THAT(library_check("sort(a)"), testing::HasSubstr("'sort'"));
}

TEST(CudaOption, AWrongProgramFailsBothTheExactAndTheCudaCheck) {
  const TempDir folder;
  const std::string path =
      folder.write("wrong.vasm",
                   ".in x ub f32[64]\n.out z ub f32[1]\n.expect z = sum(x)\nSetVectorMask "
                   "63\nWholeReduceSum z, x\nResetMask\n");
  const ProcessResult run = run_vusim({"run", path, "--cuda", "--json"});
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.out, HasSubstr(R"("against": "exact", "backend": "host", "ok": false)"));
  EXPECT_THAT(run.out, testing::ContainsRegex(
                           R"("against": "cuda-library", "backend": "[a-z]+", "ok": false)"));
}

// A stand-in for vusim-cuda, from the lines of a shell script.
ProcessResult run_with_stand_in(const std::string& script, std::vector<std::string> arguments) {
  const TempDir folder;
  const std::string path = folder.write("vusim-cuda", "#!/bin/sh\n" + script + "\n");
  std::filesystem::permissions(path, std::filesystem::perms::owner_all);
  arguments.emplace_back("--cuda");
  return run_vusim(
      arguments, {.environment = {"VUSIM_CUDA=" + (script.empty() ? folder.path("none") : path)}});
}

TEST(CudaOption, AMissingOrBrokenProgramGivesAMessage) {
  const std::pair<std::string, std::string> cases[] = {
      {"", "cannot start"},
      {"exit 3", "exit status 3"},
      {"echo nonsense", "no usable answer"},
      {"while :; do printf 'vusim-cuda 1 ok\\nend\\n' || exit; done", "does not fit the request"},
  };
  for (const auto& [script, message] : cases) {
    const ProcessResult run = run_with_stand_in(script, {"run", "sum256/block_whole"});
    EXPECT_EQ(run.status, 2) << script;
    EXPECT_THAT(run.err, HasSubstr(message));
    EXPECT_THAT(run.out, HasSubstr("not checked"));
  }
}

TEST(CudaOption, WhatCannotBeReplayedIsNeverReportedAsPassed) {
  const ProcessResult run = run_with_stand_in(
      "while :; do printf 'vusim-cuda 1 not-checked\\nmessage too new\\nend\\n' || exit; done",
      {"run", "sum256/block_whole", "--json"});
  EXPECT_THAT(run.out, HasSubstr(R"("against": "cuda-replay", "backend": "host", "ok": false)"));
  EXPECT_THAT(run.out, HasSubstr(R"("not_checked": "too new")"));
}

TEST(CudaOption, ASweepStartsTheProgramOnce) {
  for (const char* command : {"compare", "check"}) {
    const ProcessResult run =
        run_with_stand_in(std::string("echo started >&2; exec '") + kCudaProgram + "' \"$@\"",
                          {command, "sum256", "-D", "N=64:256:64"});
    EXPECT_EQ(run.status, 0) << command;
    EXPECT_EQ(run.err, "started\n") << command;
  }
}

}  // namespace
}  // namespace vusim
