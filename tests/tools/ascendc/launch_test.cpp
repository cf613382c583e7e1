// Programs that launch kernels, and the short form, as users run them.
#include <gmock/gmock.h>

#include <filesystem>

#include "tests/tools/ascendc/compiled.h"

namespace vusim {
namespace {

using nlohmann::json;
using testing::HasSubstr;

const std::string kPlanted = VUSIM_SOURCE_DIR "/tests/tools/ascendc/kernels/planted.asc";

class Launching : public testing::Test {
 protected:
  // The general library is compiled first, so that every program of these tests finds it.
  static void SetUpTestSuite() { json_of({"run", kPlanted}); }

  static json json_of(Words words, Words environment = {}) {
    words.emplace_back("--json");
    environment.insert(environment.begin(), "CXX=" VUSIM_CXX);
    const ProcessResult result = run_vusim(words, {.environment = environment});
    json document = json::parse(result.out);
    document["status"] = result.status;
    return document;
  }

  json on_program(const std::string& text, Words words) {
    words.push_back(folder_.write("p.vasm", ".source \"" + kPlanted + "\"\n" + text));
    return json_of(words);
  }

  json check_sum(int fault, const std::string& lengths, const std::string& data = "") {
    return on_program(
        ".param N = 1\n.in x gm f32[N]" + data +
            "\n.buf parts gm f32[16]\n.out z gm f32[1]\n.expect z = sum(x)\n.cores 2\n"
            ".launch partial_sums(x, parts, N, " +
            std::to_string(fault) + ")\n.cores 1\n.launch total(parts, z, 2)\n",
        {"check", "-D", "N=" + lengths, "--max-idle", "1"});
  }

  static std::string first_error(const json& document) {
    for (const json& found : document.at("diagnostics")) {
      if (found.at("severity") != "error") continue;
      return found.at("code").get<std::string>() + ": " + found.at("message").get<std::string>() +
             "; " + found.at("fix").get<std::string>();
    }
    return "";
  }

  static void expect_smallest(const json& check, int length, const std::string& finding) {
    ASSERT_EQ(check.at("status"), 1) << check.at("diagnostics");
    EXPECT_EQ(check.at("failures").at(0).at("params").at("N"), length);
    EXPECT_THAT(first_error(check), HasSubstr(finding));
  }

  TempDir folder_;
};

TEST_F(Launching, TheRightKernelPassesEveryShapeWithFreshStatics) {
  const json check = check_sum(0, "1:4200:97");
  EXPECT_EQ(check.at("status"), 0) << check.at("diagnostics");
  EXPECT_EQ(check.at("checked"), 44);
}

TEST_F(Launching, CheckNamesTheElementAtTheSmallestShape) {
  expect_smallest(check_sum(1, "1020:1030"), 1025, "x[1024] never reaches z");
  expect_smallest(check_sum(2, "2045:2052"), 2049, "x[8] reaches z twice");
  expect_smallest(check_sum(4, "508:516"), 513, "x[512] never reaches z");
  expect_smallest(check_sum(6, "1020:1030"), 1025, "x[1024] reaches z twice");
  expect_smallest(check_sum(7, "1020:1030"), 1025, "x[1024] never reaches z");
}

TEST_F(Launching, ACrashAHangOrAnExitIsOneShapesFinding) {
  for (const auto& [fault, finding] :
       {std::pair(3, "pointer"), std::pair(5, "kept running"), std::pair(8, "called exit")}) {
    const json check = check_sum(fault, "775:780");
    expect_smallest(check, 777, finding);
    EXPECT_EQ(check.at("checked"), 6);
    EXPECT_EQ(check.at("failed"), 1);
  }
}

TEST_F(Launching, KernelsOfPlainPointersAreJudgedByTheirValuesAndSaySo) {
  const auto check = [&](const std::string& formula, const std::string& lengths) {
    return json_of({"check", kPlanted, "--kernel", "plain_" + formula, "x=f32[N]", "z=f32[1]",
                    "count=N", "--expect", "z = " + formula + "(x)", "-D", "N=" + lengths});
  };
  const json sum = check("sum", "1:100:9");
  EXPECT_EQ(sum.at("status"), 0) << sum.at("diagnostics");
  EXPECT_THAT(sum.dump(), HasSubstr("no instruction touches x, z"));
  expect_smallest(check("max", "40,100"), 100, "x[50] never reaches z");
  EXPECT_THAT(check("max", "1000").dump(), HasSubstr("only 128 were tried"));
}

TEST_F(Launching, CudaReplaysSeveralLaunches) {
  const json run = on_program(
      ".in x gm f32[3000]\n.buf parts gm f32[16]\n.out z gm f32[1]\n.expect z = sum(x)\n.cores 2\n"
      ".launch partial_sums(x, parts, 3000, 0)\n.launch fill_tensor(z, 0)\n.cores 1\n"
      ".launch total(parts, z, 2)\n",
      {"run", "--cuda"});
  EXPECT_EQ(run.at("status"), 0) << run.at("diagnostics");
  EXPECT_EQ(run.at("checks").size(), 3);
}

TEST_F(Launching, AnOperatorsOwnTilingChoosesTheLaunch) {
  const json run = json_of({"run", "ascendc/row_mean", "-D", "R=100"});
  ASSERT_EQ(run.at("status"), 0) << run.at("diagnostics");
  EXPECT_EQ(run.at("tiling").at("key"), 1);
  EXPECT_EQ(run.at("tiling").at("blocks"), 34);
  EXPECT_THAT(run.at("tiling").at("data").get<std::string>(),
              testing::StartsWith("64000000e8030000"));
  EXPECT_THAT(
      first_error(json_of({"run", "ascendc/row_mean", "-D", "N=20000"})),
      HasSubstr(
          "require: the tiling function of RowMean refuses this shape: a row may have 12272"));
  const json check = json_of({"check", "ascendc/row_mean", "-D", "N=3,20000", "-D", "T=f16,i32"});
  EXPECT_EQ(check.at("checked"), 1);
  EXPECT_EQ(check.at("skipped"), 3);
}

TEST_F(Launching, AnOperatorsArgumentsAreHeldAgainstItsDefinition) {
  std::filesystem::create_directory_symlink(VUSIM_SOURCE_DIR "/programs/ascendc/operators/row_mean",
                                            folder_.path("row_mean"));
  const auto run = [&](const std::string& line) {
    return json_of({"run", folder_.write("p.vasm",
                                         ".in x gm f16[2, 8]\n.out y gm f32[2]\n"
                                         ".expect y = mean(x, axis=1)\n.operator " +
                                             line)});
  };
  EXPECT_EQ(run("\"row_mean\", x, y").at("status"), 0);
  EXPECT_THAT(first_error(run("\"row_mean\", x")),
              HasSubstr("2 operands, not 1; give x, y, scale=(a real)"));
  EXPECT_THAT(first_error(run("\"row_mean\", x, y, scal=1")), HasSubstr("no attribute 'scal'"));
  EXPECT_THAT(first_error(run("\"row_mean\", x, y, scale=\"a\"")),
              HasSubstr("needs scale as a real"));
  EXPECT_THAT(first_error(run("\"row_mean\", null, y")), HasSubstr("takes a whole buffer"));
  EXPECT_THAT(first_error(run("\"none\", x, y")), HasSubstr("no such folder"));
}

TEST_F(Launching, ExposingDataKeepsToTheDeclaredSign) {
  EXPECT_EQ(check_sum(9, "100", " = random(0, 1)").at("status"), 0);
}

TEST_F(Launching, AnUnwrittenOutputIsAnErrorHoweverTheRestIsWritten) {
  for (const std::string kernel : {"fill_tensor", "fill_pointer"}) {
    const std::string head = ".out y gm f32[8]\n.launch " + kernel;
    EXPECT_EQ(on_program(head + "(y, 8)\n", {"run"}).at("status"), 0);
    const json run = on_program(head + "(y, 5)\n", {"run"});
    EXPECT_THAT(first_error(run), HasSubstr("3 elements of 8 unwritten, starting at y[5]"));
    EXPECT_EQ(run.at("printed"), kernel == "fill_tensor" ? "filled 5\n" : "");
    EXPECT_EQ(json_of({"run", kPlanted, "--kernel", kernel, "y=f32[8]", "count=5"}).at("status"),
              1);
  }
}

TEST_F(Launching, AResultThatDependsOnUnsetMemoryIsAnError) {
  const std::string rest = "\n.out z gm f32[1]\n.launch total(parts, z, 2)\n";
  EXPECT_THAT(first_error(on_program(".buf parts gm f32[16]" + rest, {"run"})),
              HasSubstr("GetValue reads parts[0], which nothing wrote, and z depends on it"));
  const std::string filled = ".buf parts gm f32[16]\n.launch fill_pointer(parts, 9)";
  EXPECT_EQ(on_program(filled + rest, {"run"}).at("diagnostics").size(), 0);
}

TEST_F(Launching, LaunchesShareMemoryAndTheirCyclesAddUp) {
  const auto run = [&](const std::string& launches) {
    return on_program(".out y gm f32[64] = fill(0)\n" + launches, {"run"});
  };
  const std::string two = ".cores 2\n.launch meet(y)\n";
  const std::string four = ".cores 4\n.launch meet(y)\n";
  const json all = run(two + four + two);
  ASSERT_EQ(all.at("status"), 0) << all.at("diagnostics");
  EXPECT_EQ(all.at("outputs").at("y").at(0), 3);
  EXPECT_EQ(all.at("outputs").at("y").at(48), 1);
  // Later launches find the caches warm.
  const int apart = 2 * run(two).at("cycles").get<int>() + run(four).at("cycles").get<int>();
  EXPECT_LE(all.at("cycles"), apart);
  EXPECT_GT(all.at("cycles"), run(two + four).at("cycles"));
}

TEST_F(Launching, FieldsAreLaidOutAsTheCompilerDid) {
  for (const std::string kernel : {"by_value", "by_pointer", "by_macro"}) {
    const json run = on_program(".launch " + kernel +
                                    "({version=7, mask=0xFFFFFFFFFFFFFFFE,  ; a comment\n"
                                    "  window={scale=0.25, begin=-3}, grid={{1, 2}, {3}},\n"
                                    "  factor=1.5, on=true, bits=5})\n",
                                {"run"});
    EXPECT_EQ(run.at("printed"), "7 fffffffffffffffe -3 0.25 2,3,0 1.5 1 5\n") << first_error(run);
  }
  EXPECT_EQ(
      on_program(".launch by_cast({epsilon=0.5, rows=3}), key=4 + 5\n", {"run"}).at("printed"),
      "3 0.5 key 9\n");
}

TEST_F(Launching, WhatDoesNotSuitTheKernelIsAnInputErrorThatSaysWhatDoes) {
  const std::pair<const char*, const char*> cases[] = {
      {"by_macro({versoin=1, mask=2})", "did you mean version?"},
      {"by_value({version=256})", "mask (uint64_t), window (Window), grid (int32_t[2][2])"},
      {"by_value({bits=8})", "tiling.bits (uint32_t) cannot hold 8"},
      {"by_value({mask=-1})", "cannot hold -1"},
      {"by_value({factor=1e9})", "cannot hold"},
      {"by_value({version=1.5})", "cannot hold 1.5"},
      {"by_value({grid={{1, 2, 3}}})", "no room for 3 values"},
      {"by_value({on=1, on=0})", "given twice"},
      {"by_value({window=1})", "has several values"},
      {"by_value()", "takes 1 argument, not 0"},
      {"by_macro(short)", "has 8 bytes, but the kernel reads it as RichTiling, which has 56"},
      {"by_macro(long)", "has 60 bytes, but the kernel reads it as RichTiling"},
      {"by_pointer(long)", "has 60 bytes"},
      {"by_value(short)", "has 8 bytes"},
      {"fill_tensor(short, 1)", "y is a tensor of f32, but is given u32"},
      {"fill_pointer(1, 1)", "a gm buffer"},
  };
  for (const auto& [launch, expected] : cases) {
    const json run = on_program(
        std::string(".in short gm u32[2] = fill(0)\n.in long gm u32[15] = fill(0)\n.launch ") +
            launch + "\n",
        {"run"});
    EXPECT_EQ(run.at("status"), 2) << launch;
    EXPECT_THAT(first_error(run),
                testing::AllOf(testing::StartsWith("input"), HasSubstr(expected)));
  }
}

TEST_F(Launching, TheShortFormTakesParametersFieldsAndLists) {
  const Words cast{"run", kPlanted, "--kernel", "by_cast", "-D", "R=6"};
  for (const char* tiling : {"tiling={rows=R / 2, epsilon=0.5}", "tiling=u32:min(R, 3),f32:0.5"}) {
    Words words = cast;
    words.emplace_back(tiling);
    EXPECT_EQ(json_of(words).at("printed"), "3 0.5 key 0\n");
  }
  EXPECT_THAT(first_error(json_of({"run", kPlanted, "--kernel", "by_cast", "tilling={}"})),
              HasSubstr("no value"));
  const json wrong = json_of({"check", kPlanted, "--kernel", "total", "parts=f32[N]", "z=f32[1]",
                              "cores=1", "--expect", "z = sum(parts)", "-D", "N=1:3"});
  expect_smallest(wrong, 2, "parts[1] never reaches z");
}

TEST_F(Launching, NoSourceRefusesBeforeAnythingIsCompiled) {
  const std::string program = folder_.write("p.vasm", ".source \"none.asc\"\n.launch k()\n");
  for (const std::string& word : {program, kPlanted}) {
    const json run = json_of({"run", word, "--no-source"});
    EXPECT_EQ(run.at("status"), 2);
    EXPECT_THAT(first_error(run), HasSubstr("--no-source"));
  }
}

TEST_F(Launching, ASourceIsCompiledAgainOnlyWhenWhatItWasBuiltFromChanges) {
  const std::string compiler = folder_.write(
      "cxx", "#!/bin/sh\necho >> " + folder_.path("calls") + "\nexec " VUSIM_CXX " \"$@\"\n");
  std::filesystem::permissions(compiler, std::filesystem::perms::owner_all);
  std::filesystem::create_directory(folder_.path("include"));
  folder_.write("include/value.h", "#define VALUE 1\n");
  folder_.write(
      "k.asc",
      "#include <cstdio>\n#include \"value.h\"\ntemplate <class T> __global__ void k() {\n"
      "  std::printf(\"%d %zu\", VALUE + MORE, sizeof(T));\n}\n");
  const std::string program =
      folder_.write("p.vasm",
                    ".param T = f16\n.source \"k.asc\", \"-Iinclude\", \"-DMORE={5 * 2}\"\n"
                    ".launch \"k<{T}>\"()\n");
  const auto run = [&] {
    folder_.write("calls", "");
    json result =
        json_of({"run", program}, {"CXX=" + compiler, "XDG_CACHE_HOME=" + folder_.path("cache")});
    result["compiled"] = !file_content(folder_.path("calls")).empty();
    return result;
  };
  EXPECT_EQ(run().at("printed"), "11 2");
  EXPECT_EQ(run().at("compiled"), false);
  folder_.write("value.h", "#define VALUE 3\n");  // now found first
  EXPECT_EQ(run().at("printed"), "13 2");
  folder_.write("value.h", "#define VALUE 3\nint broken = nothing;\n");
  const json refused = run();
  EXPECT_THAT(first_error(refused),
              testing::AllOf(testing::StartsWith("syntax"), HasSubstr("nothing")));
  EXPECT_EQ(refused.at("diagnostics").at(0).at("line"), 2);
}

TEST_F(Launching, TheThreeSumsAreTheSameAsAssemblyAndAsLaunches) {
  const json runs = json_of({"compare", "sum256", "ascendc/sums", "--set", "scalar.step=0"})
                        .at("points")
                        .at(0)
                        .at("runs");
  ASSERT_EQ(runs.size(), 6);
  for (std::size_t index = 0; index < 3; ++index) {
    EXPECT_EQ(runs[index].at("cycles"), runs[index + 3].at("cycles"));
    EXPECT_EQ(runs[index].at("outputs"), runs[index + 3].at("outputs"));
  }
}

TEST_F(Launching, TheShippedKernelsMeetTheirExpectations) {
  const json check = json_of({"check", "ascendc", "-D", "N=1,100,1000"});
  EXPECT_EQ(check.at("status"), 0) << check.at("diagnostics");
  EXPECT_EQ(check.at("checked"), 18);
}

TEST_F(Launching, ASourceWithAHostProgramRunsIt) {
  const json run = json_of({"run", "ascendc/row_sum.asc"});
  EXPECT_EQ(run.at("status"), 0);
  EXPECT_EQ(run.at("printed"), "all row sums are right\n");
  EXPECT_EQ(run.at("cores"), 8);
}

TEST_F(Launching, RegionsAreTheKernelsFunctionsAndWhatSurroundsALaunch) {
  const auto regions_of = [](const json& run) {
    std::map<std::string, json> regions;
    for (const json& region : run.at("regions")) regions[region.at("name")] = region;
    return regions;
  };
  auto functions = regions_of(json_of({"run", "ascendc/rms_norm", "-DR=120"}));
  EXPECT_EQ(functions["rms_norm"]["count"], 1);
  EXPECT_EQ(functions["Load"]["count"], 1 + 3);  // gamma, and the core's rows
  EXPECT_EQ(functions["Store"]["count"], 3);

  auto stages = regions_of(
      on_program(".in x gm f32[64]\n.buf parts gm f32[16]\n.out z gm f32[1]\n.cores 2\n"
                 ".region first\n.launch partial_sums(x, parts, 64, 0)\n.end\n"
                 ".cores 1\n.rept 3\n.region second\n.launch total(parts, z, 2)\n.end\n.end\n",
                 {"run"}));
  EXPECT_EQ(stages["first"]["count"], 1);
  EXPECT_EQ(stages["second"]["count"], 3);
  EXPECT_EQ(stages["second"]["cycles"], stages["total"]["cycles"]);
  EXPECT_GT(stages["second"]["cycles"], 0);
}

TEST_F(Launching, ASettingThatDoesNotCompileIsOnlyDroppedAndEveryReportHasTheCaveats) {
  folder_.write("k.asc", R"(#include "kernel_operator.h"
static_assert(TILE <= 512);
__aicore__ void squash(AscendC::LocalTensor<float> x, AscendC::LocalTensor<float> y) {
  for (int done = 0; done < 512; done += TILE) AscendC::Tanh(y[done], x[done], TILE);
})");
  const std::string program =
      folder_.write("k.vasm",
                    ".param TILE = 64\n.source \"k.asc\", \"-DTILE={TILE}\"\n.in x ub f32[512]\n"
                    ".out y ub f32[512]\n.launch squash(x, y)\n");
  const Words tune{"tune", program, "--over", "TILE=64,1024,512"};
  const json point = json_of(tune).at("points").at(0);
  EXPECT_EQ(point.at("best").at("TILE"), 512);
  EXPECT_EQ(point.at("dropped"), json::parse(R"([{"setting": {"TILE": 1024}, "code": "syntax"}])"));

  for (Words words : {tune, Words{"run", program}, Words{"compare", program},
                      Words{"compare", program, "-DTILE=64,512"}}) {
    const std::string page = folder_.path("page.html");
    words.insert(words.end(), {"--html", page});
    const std::string text = run_vusim(words, {.environment = {"CXX=" VUSIM_CXX}}).out;
    EXPECT_THAT(text, testing::ContainsRegex("stand\\sin\\sfor\\sTanh")) << words.front();
    EXPECT_THAT(file_content(page), HasSubstr("stand in for Tanh")) << words.front();
  }
}

TEST_F(Launching, APlanIsRankedBesideAKernel) {
  const json runs =
      json_of({"compare", "ascendc/tiled_sum", "plan:sum f32 {N} --from gm", "-D", "N=2000"});
  EXPECT_EQ(runs.at("status"), 0) << runs.at("diagnostics");
  EXPECT_EQ(runs.at("points").at(0).at("ranking").size(), 2);
}

}  // namespace
}  // namespace vusim
