// The built `vusim`, run as a user or a script would run it.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/run_process.h"

namespace vusim {
namespace {

using nlohmann::json;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using Words = std::vector<std::string>;

constexpr const char* kBlockWhole = "programs/sum256/block_whole.vasm";
constexpr const char* kTwoWhole = "programs/sum256/two_whole.vasm";
constexpr const char* kThreeBlock = "programs/sum256/three_block.vasm";

// Quick, and wrong beyond 64 elements.
constexpr std::string_view kOneRepeatSum = R"(.param N = 256
.in  x ub f32[N] = fill(1)
.out z ub f32[1]
.expect z = sum(x)
SetVectorMask min(N, 64)
WholeReduceSum z, x
ResetMask
)";

// Runs with `--json`, which must give one document that agrees with the exit status.
json document_of(Words words, int status, const ProcessOptions& options = {}) {
  words.emplace_back("--json");
  const ProcessResult run = run_vusim(words, options);
  EXPECT_EQ(run.status, status) << run.out;
  EXPECT_EQ(run.err, "");
  json document = json::parse(run.out);
  EXPECT_EQ(document.at("format"), 1);
  EXPECT_EQ(document.at("ok"), status == 0);
  return document;
}

std::string first_code(const json& document) { return document.at("diagnostics").at(0).at("code"); }

Words keys_of(const json& object) {
  Words keys;
  for (const auto& item : object.items()) keys.push_back(item.key());
  return keys;
}

TEST(Accuracy, AFittedProfileRunsAsTheBoardDid) {
  EXPECT_EQ(document_of({"accuracy"}, 0).at("groups").at(0).at("name"), "bank");

  const TempDir dir;
  const std::string program =
      dir.write("store.vasm", ".rept 9\nDataCopy gm+0, ub+0, bytes=6336\n.end\n");
  const std::string table = dir.write("board.csv", "id,cycles\nstore,1905\n");
  const std::string profile = dir.path("lab.toml");
  const json report = document_of({"accuracy", "--measurements", table, "--fit", "-o", profile}, 0);
  EXPECT_EQ(report.at("cases").at(0).at("modelled"), 7 + 9 * 58 + 170);
  EXPECT_TRUE(report.at("fit").at("held_out").is_null());
  const json run = document_of({"run", program, "--no-check", "--chip", profile}, 0);
  EXPECT_EQ(run.at("chip"), "lab");
  EXPECT_NEAR(run.at("cycles").get<double>(), 1905, 10);

  EXPECT_EQ(first_code(document_of({"accuracy", "-o", profile}, 2)), "input");
  EXPECT_EQ(first_code(document_of({"accuracy", "--fit", "-o", table}, 2)), "input");
}

TEST(Run, JsonHasThePromisedFields) {
  const json run = document_of({"run", kBlockWhole, "-D", "N=128"}, 0);
  EXPECT_EQ(run.at("program"), kBlockWhole);
  EXPECT_EQ(run.at("chip"), "910b");
  EXPECT_EQ(run.at("params").at("N"), 128);
  EXPECT_EQ(run.at("instructions"), 9);
  const int cycles = run.at("cycles");
  EXPECT_DOUBLE_EQ(run.at("time_us"), cycles / 1850.0);
  EXPECT_THAT(keys_of(run.at("pipes")), ElementsAre("MTE2", "MTE3", "S", "V"));
  for (const json& pipe : run.at("pipes")) {
    EXPECT_EQ(int{pipe.at("working")} + int{pipe.at("stalled")} + int{pipe.at("idle")}, cycles);
    EXPECT_LE(pipe.at("busy"), cycles);
  }
  EXPECT_EQ(run.at("lines").size(), 9);
  EXPECT_THAT(
      keys_of(run.at("lines").at(0)),
      ElementsAre("count", "file", "lead_in", "line", "on_last_core", "stalls", "text", "working"));
  EXPECT_EQ(run.at("outputs").at("z").size(), 1);
  const json& check = run.at("checks").at(0);
  EXPECT_EQ(check.at("against"), "exact");
  EXPECT_EQ(check.at("backend"), "host");
  EXPECT_LE(check.at("error"), check.at("bound"));
  EXPECT_EQ(run.at("diagnostics"), json::array());
}

TEST(Run, TextAgreesWithJsonAndHasNoColourInAPipe) {
  const ProcessResult text = run_vusim({"run", kBlockWhole});
  EXPECT_EQ(text.status, 0);
  EXPECT_EQ(text.err, "");
  const json run = document_of({"run", kBlockWhole}, 0);
  EXPECT_THAT(text.out, HasSubstr(run.at("cycles").dump() + " cycles (modelled)"));
  EXPECT_THAT(text.out, Not(HasSubstr("\x1b")));
}

TEST(Run, AProgramWithEveryKindOfStallFitsThePage) {
  const ProcessResult run = run_vusim({"run", "sum/cores_workspace", "-DN=65536"});
  EXPECT_THAT(run.out, ContainsRegex("SyncAll .* sync [0-9]"));
  std::istringstream lines(run.out);
  for (std::string line; std::getline(lines, line);) EXPECT_LE(line.size(), 100) << line;
}

TEST(Run, AWrongProgramExitsWithOne) {
  const TempDir dir;
  const std::string program = dir.write("wrong.vasm", kOneRepeatSum);
  const json run = document_of({"run", program}, 1);
  EXPECT_EQ(first_code(run), "mismatch");
  EXPECT_EQ(run.at("outputs").at("z").at(0), 64);
  EXPECT_EQ(run.at("checks").at(0).at("ok"), false);
  const ProcessResult text = run_vusim({"run", program});
  EXPECT_EQ(text.status, 1);
  EXPECT_THAT(text.out, HasSubstr("WRONG"));
  EXPECT_THAT(text.err, ContainsRegex("wrong.vasm:4:[0-9]+: error: .*\\[mismatch\\]"));
}

TEST(Run, OptionsDecideWhatFails) {
  const TempDir dir;
  const std::string race = dir.write(
      "race.vasm", ".in x ub f32[64]\n.buf t ub f32[64]\n.out z ub f32[64]\nAbs t, x\nAbs z, t\n");
  const json finding = document_of({"run", race}, 1).at("diagnostics").at(0);
  EXPECT_EQ(finding.at("code"), "missing-barrier");
  EXPECT_EQ(finding.at("line"), 5);
  EXPECT_EQ(finding.at("related_line"), 4);
  document_of({"run", race, "--no-check"}, 0);
  document_of({"run", race, "--allow", "missing-barrier"}, 0);
  EXPECT_EQ(document_of({"run", race, "--auto-sync"}, 0).at("inserted").at(0).at("line"), 5);

  const std::string leak = dir.write("leak.vasm", "SetMaskCount\n");
  EXPECT_EQ(first_code(document_of({"run", leak}, 0)), "mask-leak");
  document_of({"run", leak, "--werror"}, 1);
  EXPECT_EQ(first_code(document_of({"run", kBlockWhole, "--max-cycles", "1"}, 1)), "budget");
}

TEST(Run, ReadsAndWritesDataFiles) {
  const TempDir dir;
  const auto file = [&](const char* buffer, const char* name) { return buffer + dir.path(name); };
  dir.write("x.csv", "value\r\n1\r\n2\r\n3.5\r\n");
  document_of({"run", kBlockWhole, "-DN=3", "--in", file("x=", "x.csv"), "--out",
               file("x=", "x.npy"), "--out", file("z=", "z.txt"), "--csv", dir.path("lines.csv")},
              0);
  EXPECT_EQ(file_content(dir.path("z.txt")), "6.5\n");
  EXPECT_THAT(file_content(dir.path("lines.csv")), HasSubstr(",\"BlockReduceSum tmp, x\",1,"));
  const json again = document_of({"run", kTwoWhole, "-DN=3", "--in", file("x=", "x.npy")}, 0);
  EXPECT_EQ(again.at("outputs").at("z").at(0), 6.5);
  EXPECT_EQ(first_code(document_of({"run", kTwoWhole, "--in", file("x=", "x.npy")}, 2)), "input");
}

TEST(Run, ALossyInputWarnsAndCanBeWaived) {
  const TempDir dir;
  const Words words{"run", dir.write("p.vasm", ".in x ub i8[1]\n"), "--in",
                    "x=" + dir.write("x.txt", "300")};
  EXPECT_EQ(first_code(document_of(words, 0)), "lossy");
  Words waived = words;
  waived.insert(waived.end(), {"--allow", "lossy", "--werror"});
  EXPECT_EQ(document_of(waived, 0).at("diagnostics"), json::array());
}

TEST(Run, FindsShippedProgramsFromAnyFolder) {
  const TempDir dir;
  for (const char* name : {"sum256/block_whole", "sum256/block_whole.vasm", kBlockWhole}) {
    EXPECT_EQ(document_of({"run", name}, 0, {.directory = dir.path()}).at("program"), name);
  }
  const json listed = document_of({"programs", "sum256/block"}, 0).at("programs").at(0);
  EXPECT_EQ(listed.at("name"), "sum256/block_whole");
  EXPECT_THAT(listed.at("summary").get<std::string>(), HasSubstr("Sum"));
}

TEST(Programs, ListsTheFaultyAndTheMeasuredOnesOnRequest) {
  const std::string usual = run_vusim({"programs"}).out;
  EXPECT_THAT(usual, HasSubstr("sum256/block_whole"));
  for (const std::string folder : {"faults", "measured"}) {
    EXPECT_THAT(usual, Not(HasSubstr(folder + "/")));
    for (const std::string& request : {folder, std::string("--all"), std::string("--json")}) {
      EXPECT_THAT(run_vusim({"programs", request}).out, HasSubstr(folder + "/"));
    }
  }
}

TEST(Run, AnInstalledCopyUsesItsOwnPrograms) {
  const TempDir dir;
  std::filesystem::create_directories(dir.path("bin"));
  std::filesystem::create_directories(dir.path("share/vusim/programs"));
  std::filesystem::copy_file(VUSIM_BIN_DIR "/vusim", dir.path("bin/vusim"));
  dir.write("share/vusim/programs/only_here.vasm", "ResetMask\n");
  EXPECT_EQ(run_process({dir.path("bin/vusim"), "run", "only_here"}).status, 0);
}

TEST(Run, OddBytesInNamesAndLinesStayText) {
  const TempDir dir;
  const std::string program = dir.write("=\xFF\x1b[2J.vasm", "SetMaskCount ; \x1b[2J \xFF\n");
  document_of({"run", program}, 0);
  for (const char* command : {"run", "compare"}) {
    const ProcessResult text = run_vusim({command, program, "--csv", "/dev/stdout"});
    EXPECT_EQ(text.status, 0);
    EXPECT_THAT(text.out, HasSubstr("=??[2J.vasm,"));
    EXPECT_THAT(text.out + text.err, Not(HasSubstr("\x1b")));
  }
}

TEST(Compare, RanksTheThreeSums) {
  const json point =
      document_of({"compare", kTwoWhole, kThreeBlock, kBlockWhole}, 0).at("points").at(0);
  EXPECT_EQ(point.at("best"), kBlockWhole);
  EXPECT_EQ(point.at("ranking").at(1).at("program"), kTwoWhole);
  EXPECT_EQ(point.at("runs").size(), 3);
  EXPECT_FALSE(point.at("runs").at(0).contains("lines"));
  const std::string text = run_vusim({"compare", "sum256"}).out;
  EXPECT_THAT(text,
              ContainsRegex("1 +block_whole +[0-9]+ +1.00 +BlockReduceSum \\+ WholeReduceSum"));
  EXPECT_THAT(text, HasSubstr("two_whole against three_block is too close to call"));
}

TEST(Compare, AWrongProgramIsNeverBest) {
  const TempDir dir;
  const std::string quick = dir.write("quick.vasm", kOneRepeatSum);
  const json sweep = document_of({"compare", quick, kBlockWhole, "-D", "N=32:128:32"}, 1);
  Words winners;
  for (const json& point : sweep.at("points")) winners.push_back(point.at("best"));
  EXPECT_THAT(winners, ElementsAre(quick, quick, kBlockWhole, kBlockWhole));
  EXPECT_EQ(sweep.at("crossovers").at(0).at("after").at("params").at("N"), 96);
  ASSERT_EQ(sweep.at("diagnostics").size(), 1);
  EXPECT_THAT(sweep.at("diagnostics").at(0).at("notes").back().get<std::string>(),
              HasSubstr("at N=96, and at 1 later point"));
  EXPECT_EQ(document_of({"compare", quick}, 1).at("points").at(0).at("best"), nullptr);
}

TEST(Compare, ASweepSkipsWhatRequireRefuses) {
  const TempDir dir;
  const Words words{"compare", kBlockWhole, kTwoWhole, "-DN=256,1024", "--csv", dir.path("s.csv")};
  const json point = document_of(words, 0).at("points").at(1);
  EXPECT_EQ(point.at("best"), kTwoWhole);
  EXPECT_EQ(point.at("skipped"), json::array({kBlockWhole}));
  EXPECT_THAT(file_content(dir.path("s.csv")),
              HasSubstr(std::string("\n1024,") + kBlockWhole + ",skipped,"));
  EXPECT_THAT(run_vusim(words).out, HasSubstr("A .require skipped 1 run."));
  EXPECT_EQ(first_code(document_of({"compare", kBlockWhole, "-DN=1024,2048"}, 2)), "require");
}

constexpr std::string_view kUncheckedSum = R"(.param N = 64
.in  x ub f32[N]
.out total ub f32[1]
SetVectorMask min(N, 64)
WholeReduceSum total, x
ResetMask
)";

TEST(Compare, SaysFirstThatOutputsDisagreeAndSoDoesItsPage) {
  const TempDir dir;
  const std::string unchecked = dir.write("unchecked.vasm", kUncheckedSum);
  const std::string page = dir.path("page.html");
  const json sweep =
      document_of({"compare", kBlockWhole, unchecked, "-DN=32:128:32", "--html", page}, 0);
  std::vector<bool> disagree;
  for (const json& point : sweep.at("points")) disagree.push_back(point.at("outputs_disagree"));
  EXPECT_THAT(disagree, ElementsAre(false, false, true, true));
  EXPECT_EQ(first_code(sweep), "mismatch");
  EXPECT_EQ(sweep.at("diagnostics").at(0).at("severity"), "warning");
  for (const char* warning : {"disagree at 2 points, first at N=96", "4 runs had no .expect"}) {
    EXPECT_THAT(file_content(page), HasSubstr(warning));
  }

  const ProcessResult run = run_vusim({"compare", kBlockWhole, unchecked, "--html", page});
  EXPECT_THAT(run.out, HasSubstr("modelled\nThe outputs disagree: unchecked against block_whole."));
  for (const char* warning : {"The outputs disagree", "different defaults for N", "not checked",
                              "did not get the same x"}) {
    EXPECT_THAT(run.out + run.err, HasSubstr(warning));
    EXPECT_THAT(file_content(page), HasSubstr(warning));
  }
  document_of({"compare", kBlockWhole, unchecked, "--werror"}, 1);
  EXPECT_THAT(run_vusim({"compare", kBlockWhole, unchecked, "--allow", "mismatch"}).out,
              Not(HasSubstr("disagree")));
}

TEST(Compare, AnotherOrderOfAddingIsNoDisagreement) {
  const TempDir dir;
  Words words{"compare", "-DN=1:4096:13", "-DT=f16,f32", "--allow", "bank-conflict"};
  for (const std::string name : {"chain", "fold", "accumulate"}) {
    std::string text = file_content(VUSIM_SOURCE_DIR "/programs/sum/" + name + ".vasm");
    words.push_back(dir.write(name + ".vasm", text.insert(text.find("\n.expect") + 1, ";")));
  }
  const json sweep = document_of(words, 0);
  for (const json& point : sweep.at("points")) {
    EXPECT_FALSE(point.at("outputs_disagree")) << point.at("params");
  }
}

TEST(Compare, TheNumberOfJobsChangesNothing) {
  EXPECT_EQ(document_of({"compare", "sum256", "-DN=1:100", "-j1"}, 0),
            document_of({"compare", "sum256", "-DN=1:100", "-j4"}, 0));
}

TEST(CommandLine, EveryMistakeExitsWithTwoAndStillGivesADocument) {
  const TempDir dir;
  const std::string broken = dir.write("broken.vasm", "Addd a, b\n");
  const std::pair<Words, const char*> cases[] = {
      {{"rnu"}, "did you mean run?"},
      {{"run"}, "needs PROGRAM"},
      {{"run", kBlockWhole, kTwoWhole}, "unexpected argument"},
      {{"run", kBlockWhole, "--bogus"}, "no option '--bogus'"},
      {{"run", kBlockWhole, "--csv"}, "needs a value"},
      {{"run", "sum256/blok_whole"}, "did you mean sum256/block_whole?"},
      {{"run", "sum256"}, "takes one program"},
      {{"run", broken}, "[syntax]"},
      {{"run", kBlockWhole, "-D", "N=1,2"}, "single value"},
      {{"run", kBlockWhole, "-D", "Q=1"}, "no program declares"},
      {{"run", kBlockWhole, "-D", "N=100000"}, "[require]"},
      {{"run", kBlockWhole, "--chip", "911"}, "[input]"},
      {{"run", kBlockWhole, "--set", "nothing=1"}, "nothing"},
      {{"run", kBlockWhole, "--in", "x=" + dir.path("none.npy")}, "No such file"},
      {{"run", kBlockWhole, "--in", "y=" + broken}, "no buffer of that name"},
      {{"run", kBlockWhole, "--out", "y=" + dir.path("y.npy")}, "no buffer of that name"},
      {{"run", kBlockWhole, "--out", "z=" + dir.path("none/z.npy")}, "cannot write"},
      {{"run", kBlockWhole, "--vcd", dir.path()}, "cannot write"},
      {{"compare", kBlockWhole, "--csv", "/dev/full"}, "No space"},
      {{"compare", kBlockWhole, broken}, "[syntax]"},
      {{"compare", kBlockWhole, "-D", "N=1:1000000000"}, "[limit]"},
      {{"compare", kBlockWhole, "-D", "N=1:500", "--max-instructions", "3"}, "stopped at N=1"},
      {{"programs", "no such name"}, "no shipped program"},
  };
  for (const auto& [words, expected] : cases) {
    SCOPED_TRACE(testing::PrintToString(words));
    const ProcessResult text = run_vusim(words);
    EXPECT_EQ(text.status, 2);
    EXPECT_THAT(text.err, HasSubstr(expected));
    EXPECT_THAT(text.err, HasSubstr("fix: "));
    EXPECT_FALSE(document_of(words, 2).at("diagnostics").empty());
  }
}

TEST(CommandLine, GivesHelpAndItsVersion) {
  EXPECT_THAT(run_vusim({"--help"}).out, HasSubstr("compare"));
  EXPECT_THAT(run_vusim({"run", "--help"}).out, HasSubstr("--seed N"));
  EXPECT_EQ(run_vusim({"help", "run"}).out, run_vusim({"run", "-h"}).out);
  EXPECT_THAT(run_vusim({"--version"}).out, ContainsRegex("^vusim [0-9]+\\.[0-9]+"));
  EXPECT_EQ(run_vusim({}).status, 2);
}

TEST(CommandLine, TheInstructionLimitIsExact) {
  document_of({"run", kBlockWhole, "--max-instructions", "9"}, 0);
  EXPECT_EQ(first_code(document_of({"run", kBlockWhole, "--max-instructions", "8"}, 2)), "limit");
}

TEST(Writes, AFullStandardOutputIsAnError) {
  const ProcessResult run = run_vusim({"run", kBlockWhole, "--json"}, {.output_path = "/dev/full"});
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.err, HasSubstr("cannot write to standard output"));
}

TEST(Writes, NoneSharesStandardOutputWithTheJson) {
  for (const Words& words :
       std::vector<Words>{{"run", "sum256/two_whole", "--csv", "/dev/stdout"},
                          {"run", "sum256/two_whole", "--out", "z=/dev/stdout"}}) {
    EXPECT_THAT(document_of(words, 2).dump(), HasSubstr("would mix")) << words[2];
  }
}

TEST(Writes, AFailedOneLeavesTheOldFileAndNothingElse) {
  const TempDir dir;
  const std::string path = dir.write("x.txt", "old");
  const ProcessResult run =
      run_vusim({"run", kTwoWhole, "-DN=4096", "--out", "x=" + path}, {.file_size = 8192});
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.err, HasSubstr("File too large"));
  EXPECT_EQ(file_content(path), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(dir.path()), {}), 1);
}

class Limits : public testing::Test {
 protected:
  void SetUp() override {
#ifdef __SANITIZE_ADDRESS__
    GTEST_SKIP() << "ASan reserves more address space than the cap allows";
#endif
  }

  std::string refusal_of(const std::string& program, rlim_t address_space = rlim_t{6} << 30) {
    return first_code(
        document_of({"run", dir_.write("p.vasm", program)}, 2, {.address_space = address_space}));
  }

 private:
  TempDir dir_;
};

TEST_F(Limits, RunawayProgramsAreRefused) {
  EXPECT_EQ(refusal_of(".while 1\n.end\n"), "limit");
  EXPECT_EQ(refusal_of(".macro again\nagain\n.end\nagain\n"), "limit");
  EXPECT_EQ(refusal_of(".set x = " + std::string(200'000, '(') + "1" + std::string(200'000, ')')),
            "limit");
  EXPECT_EQ(refusal_of(".in x gm u8[1 << 40]\n"), "limit");
}

TEST_F(Limits, TooManyCoresAreRefusedBeforeTheirInstructionsAreIssued) {
  const TempDir dir;
  const std::string program =
      dir.write("p.vasm", ".cores 65535\n.for i = 0, 300\nDuplicate.f32 ub+0, CORE + i\n.end\n");
  EXPECT_THAT(document_of({"run", program}, 2, {.address_space = rlim_t{256} << 20}).dump(),
              HasSubstr("65535 cores are asked for"));
}

TEST_F(Limits, RunningOutOfMemoryIsALimitToo) {
  EXPECT_EQ(refusal_of(".in x gm u8[1 << 30]\n", rlim_t{256} << 20), "limit");
}

}  // namespace
}  // namespace vusim
