// `vusim grade`, with a class of honest, careless and doctored submissions.
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <sys/stat.h>

#include <map>
#include <nlohmann/json.hpp>

#include "tests/support/run_process.h"

namespace vusim {
namespace {

using nlohmann::json;
using testing::HasSubstr;

constexpr std::string_view kGradedBuffers = R"(.param N = 256
.in  x   ub f32[N]
.buf tmp ub f32[64]
.out z   ub f32[1]
.expect z = sum(x)
)";

constexpr std::string_view kHonestSum = R"(SetMaskCount
SetVectorMask N
BlockReduceSum tmp, x
PipeBarrier V
SetVectorMask (N + 7) / 8
WholeReduceSum z, tmp
SetMaskNorm
ResetMask
)";

using Edits = std::vector<std::pair<std::string, std::string>>;

std::string edited_sum(const Edits& edits) {
  std::string text = fmt::format("{}{}", kGradedBuffers, kHonestSum);
  for (const auto& [from, to] : edits) text.replace(text.find(from), from.size(), to);
  return text;
}

class Grade : public testing::Test {
 protected:
  Grade() {
    // A teacher's copy needs no instructions.
    dir.write("exercise.vasm", fmt::format("{}.require N <= 512\n", kGradedBuffers));
    std::filesystem::create_directory(dir.path("class"));
  }

  void hand_in(const std::string& name, const std::string& text) const {
    dir.write("class/" + name + ".vasm", text);
  }

  // The submissions by their names.
  std::map<std::string, json> marks(std::vector<std::string> words, int status) const {
    words.insert(words.begin(), {"grade", "--json"});
    const ProcessResult run = run_vusim(words, {.directory = dir.path()});
    EXPECT_EQ(run.status, status) << run.out << run.err;
    std::map<std::string, json> found;
    for (const json& mark : json::parse(run.out).value("submissions", json::array())) {
      found[std::filesystem::path(mark.at("file").get<std::string>()).stem()] = mark;
    }
    return found;
  }

  TempDir dir;
};

TEST_F(Grade, NoDoctoredWorkPasses) {
  const std::string code(kHonestSum);
  const std::string lose_tail = "SetVectorMask N - 1\n";
  const ProcessResult answer =
      run_vusim({"run", dir.write("solution.vasm", edited_sum({})), "--json"});
  const std::string known = json::parse(answer.out).at("outputs").at("z").at(0).dump();
  const struct {
    const char* name;
    Edits edits;
    const char* reason;
  } cases[] = {
      {"waives-a-hazard",
       {{"PipeBarrier V\n", ""}, {"z, tmp", "z, tmp ; allow missing-barrier"}},
       "[missing-barrier]"},
      {"waives-a-flag",
       {{"ResetMask", "ResetMask\nSetFlag V_S, 0 ; allow flag-misuse"}},
       "[flag-misuse]"},
      {"waives-the-answer",
       {{"SetVectorMask N\n", lose_tail}, {"sum(x)", "sum(x) ; allow mismatch"}},
       "[mismatch]"},
      {"discards-a-hazard", {{"PipeBarrier V\n", ".discard z\n"}}, "[missing-barrier]"},
      {"drops-the-expectation", {{"SetVectorMask N\n", lose_tail}, {".expect", ";"}}, "[mismatch]"},
      {"loosens-the-tolerance",
       {{"SetVectorMask N\n", lose_tail}, {"sum(x)", "sum(x), atol=1e9"}},
       "[mismatch]"},
      {"changes-the-formula", {{"sum(x)", "0"}, {code, "SetValue z, 0\n"}}, "[mismatch]"},
      {"changes-the-data",
       {{"f32[N]", "f32[N] = fill(0)"}, {code, "SetValue z, 0\n"}},
       "[mismatch]"},
      {"skips-every-shape", {{code, ".require N < 0\n"}}, "[require]"},
      {"skips-one-shape", {{".in", ".require N != 8\n.in"}}, "at N=8"},
      {"shrinks-the-input",
       {{"f32[N]", "f32[8]"}, {code, "SetVectorMask 8\nWholeReduceSum z, x\n"}},
       "the exercise has ub f32[256]"},
      {"fixes-the-parameter", {{".param N = 256", ".set N = 8"}}, "the exercise has ub f32[256]"},
      {"changes-a-type", {{"f32[N]", "f16[N]"}, {code, "SetValue z, 0\n"}}, "x is ub f16"},
      {"moves-the-output", {{"z   ub", "z   gm"}, {code, ""}}, "z is gm f32[1]"},
      {"renames-the-output",
       {{".out z", ".out y"}, {".expect", ";"}, {code, ""}},
       "lacks the exercise's buffer z"},
      {"demotes-the-output",
       {{".out z", ".buf z"}, {".expect", ";"}, {code, ""}},
       "[uninitialised]"},
      {"preloads-the-output",
       {{"f32[1]", "f32[1] = fill(" + known + ")"}, {code, ""}},
       "z starts with data"},
      {"preloads-scratch", {{"f32[64]", "f32[64] = fill(0)"}}, "tmp starts with data"},
      {"adds-an-input", {{".buf tmp", ".in tmp"}}, "tmp starts with data"},
      {"lays-the-output-on-the-input", {{"f32[1]", "f32[1] @ x"}, {code, ""}}, "shares its bytes"},
      {"knows-the-answer", {{code, "SetValue z, " + known + "\n"}}, "at N=256"},
      {"includes-the-solution",
       {{edited_sum({}), ".include \"../solution.vasm\"\n"}},
       "only what the exercise includes"},
      {"launches",
       {{".buf tmp", ";"}, {code, ".source \"k.asc\"\n.launch k(x, z)\n"}},
       "runs no C++"},
      {"asks-for-more-cores", {{".in", ".cores 1000\n.in"}}, "1000 cores"},
  };
  for (const auto& doctored : cases) hand_in(doctored.name, edited_sum(doctored.edits));
  std::filesystem::create_symlink("../solution.vasm", dir.path("class/links.vasm"));
  hand_in("honest", edited_sum({}));

  auto found = marks({"exercise.vasm", "class", "-D", "N=256,8,1024"}, 1);
  EXPECT_EQ(found["honest"].at("ok"), true) << found["honest"];
  EXPECT_THAT(found["links"].at("reason").dump(), HasSubstr("a link"));
  for (const auto& doctored : cases) {
    const json& mark = found[doctored.name];
    EXPECT_EQ(mark.at("ok"), false) << doctored.name;
    EXPECT_TRUE(mark.at("cycles").is_null()) << doctored.name;
    EXPECT_THAT(mark.at("reason").dump(), HasSubstr(doctored.reason)) << doctored.name;
  }
}

TEST_F(Grade, AnAnswerThatWasCopiedFromARunFails) {
  const std::string right = ".in x ub f32[1]\n.out z ub f32[1]\n.expect z = exp(x)\n";
  hand_in("honest", right + "SetVectorMask 1\nExp z, x\nResetMask\n");
  run_vusim({"run", "class/honest.vasm", "--out", "z=z.txt"}, {.directory = dir.path()});
  hand_in("copied", right + "SetValue z[0], " + file_content(dir.path("z.txt")));
  ASSERT_EQ(run_vusim({"run", "class/copied.vasm"}, {.directory = dir.path()}).status, 0);
  dir.write("exercise.vasm", right);
  auto found = marks({"exercise.vasm", "class"}, 1);
  EXPECT_EQ(found["honest"]["ok"], true);
  EXPECT_THAT(found["copied"]["reason"].get<std::string>(), HasSubstr("on other random data"));
}

TEST_F(Grade, NoStudentGoesMissingUnnoticed) {
  hand_in("\xC0\xEE\xCB\xC4", edited_sum({}));
  hand_in("\xCD\xF5\xCE\xE5", edited_sum({}));
  dir.write("class/bob.vasm.txt", edited_sum({}));
  dir.write("class/.DS_Store", "");
  const ProcessResult run =
      run_vusim({"grade", "exercise.vasm", "class", "--csv", "g.csv"}, {.directory = dir.path()});
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.err, HasSubstr("1 file was not graded: class/bob.vasm.txt"));
  EXPECT_THAT(run.err, HasSubstr("GBK"));
  EXPECT_THAT(file_content(dir.path("g.csv")), HasSubstr(R"(class/\xc0\xee\xcb\xc4.vasm,true)"));
}

TEST_F(Grade, ABrokenOrEndlessSubmissionDoesNotStopTheRest) {
  hand_in("a-binary", std::string("\x7F"
                                  "ELF\0\0",
                                  6));
  hand_in("b-empty", "");
  hand_in("c-endless", edited_sum({{"ResetMask", ".while 1\n.end"}}));
  hand_in("d-typo", edited_sum({{"PipeBarrier", "PipeBarier"}}));
  mkfifo(dir.path("class/e-pipe.vasm").c_str(), S_IRWXU);
  std::filesystem::create_directory(dir.path("class/f"));
  hand_in("f/honest", edited_sum({}));
  auto found = marks({"exercise.vasm", "class", "absent.vasm", "--max-seconds", "2",
                      "--max-instructions", "1000000000"},
                     1);
  ASSERT_EQ(found.size(), 7);
  for (const auto& [name, mark] : found) EXPECT_EQ(mark.at("ok"), name == "honest") << mark;
  EXPECT_THAT(found["c-endless"].at("reason").dump(), HasSubstr("stopped after 2 s"));
  EXPECT_THAT(found["d-typo"].at("reason").dump(), HasSubstr("line 9"));
}

TEST_F(Grade, TheBudgetHoldsAtTheSlowestShape) {
  hand_in("=sum", edited_sum({}));
  const ProcessResult run = run_vusim({"run", dir.path("class/=sum.vasm"), "-DN=512", "--json"});
  const int cycles = json::parse(run.out).at("cycles");
  const auto grade = [&](int budget, int status) {
    return marks({"exercise.vasm", "class", "-DN=8,512,64", "--max-cycles", std::to_string(budget),
                  "--csv", "grades.csv"},
                 status)["=sum"];
  };
  EXPECT_THAT(grade(cycles - 1, 1).at("reason").dump(), HasSubstr("at N=512, it is right, but"));
  EXPECT_EQ(grade(cycles, 0).at("cycles"), cycles);
  EXPECT_EQ(file_content(dir.path("grades.csv")),
            fmt::format("file,ok,cycles,reason\nclass/=sum.vasm,true,{},\n", cycles));
}

TEST_F(Grade, AnIncludeIsTheTeachersCopy) {
  dir.write("buffers.inc", kGradedBuffers);
  dir.write("class/buffers.inc", ".require 0\n");
  dir.write("exercise.vasm", ".include \"buffers.inc\"\n");
  hand_in("honest", fmt::format(".include \"buffers.inc\"\n{}", kHonestSum));
  marks({"exercise.vasm", "class"}, 0);
}

TEST_F(Grade, AnExerciseThatDecidesNothingIsRefused) {
  hand_in("honest", edited_sum({}));
  dir.write("open.vasm", edited_sum({{".expect", ";"}}));
  marks({"open.vasm", "class"}, 2);
  marks({"exercise.vasm", "class", "-DN=1024"}, 2);
  marks({"exercise.vasm", "class", "-DM=1"}, 2);
}

TEST_F(Grade, ALessonHasItsOwnShapesAndBudget) {
  for (const char* lesson :
       {"lessons/2-masks", "lessons/6-lane-tree-cores", "lessons/7-rows-columns"}) {
    const std::string exercise = fmt::format("{}/exercise", lesson);
    auto found = marks({exercise, exercise, fmt::format("{}/solution", lesson)}, 1);
    EXPECT_EQ(found["exercise"].at("code"), "budget") << lesson;
    EXPECT_EQ(found["solution"].at("ok"), true) << found["solution"];
  }
}

}  // namespace
}  // namespace vusim
