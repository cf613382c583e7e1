#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "sim/report/diagnostic_text.h"
#include "tests/support/run_process.h"
#include "tests/support/run_program.h"
#include "tools/ascendc/workload/kernel_executor.h"
#include "tools/explain/prose.h"
#include "tools/learn/course.h"

namespace vusim::learn {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;
using ::testing::Not;
using Document = nlohmann::json;

constexpr std::size_t kLessons = 11;
const Materials kMaterials{VUSIM_SOURCE_DIR "/programs", {.missing = "it was not asked"}};

Lesson lesson_from(std::string_view text, const Materials& materials = kMaterials) {
  const Expected<Lesson> lesson = make_lesson("1-three-sums", text, materials);
  if (!lesson) throw std::runtime_error(diagnostics_text(lesson.errors()));
  return *lesson;
}

TEST(Lesson, FillsItsSlotsFromRuns) {
  const Result run = simulate(assemble_shipped("sum256/two_whole.vasm", {{"N", std::int64_t{64}}}));
  const Lesson lesson = lesson_from(
      "@run a sum256/two_whole N=64 : A\n\n"
      "{a.cycles}, {1000 * a.instructions} and {a.V.working / 3.0 :.2f} <`x`> **y**");
  EXPECT_EQ(lesson.body.markup(), "<p>" + std::to_string(run.timing.cycles.count()) +
                                      ", 9,000 and 4.67 &lt;<code>x</code>&gt; "
                                      "<strong>y</strong></p>\n");
}

TEST(Lesson, TellsATrueClaimFromAFalseOne) {
  const Lesson lesson = lesson_from(
      "@run a faults/lost-tail : A\n@claim a.z == 960 && a.has.mismatch\n@claim a.ok\n@claim 7");
  ASSERT_EQ(lesson.claims.size(), 3U);
  EXPECT_TRUE(lesson.claims[0].holds);
  EXPECT_FALSE(lesson.claims[1].holds);
  EXPECT_FALSE(lesson.claims[2].holds);
}

TEST(Lesson, KeepsTheProseUnderAClaim) {
  EXPECT_EQ(lesson_from("@claim 1 < 2\nSo it is.\n@note\nSmall\nprint.").body.markup(),
            "<p>So it is.</p>\n<p class=\"note\">Small\nprint.</p>\n");
}

TEST(Lesson, RefusesSlipsInItsText) {
  for (const char* text : {"{nobody.cycles}", "{chip.nothing}", "{1 +}", "{1", "@nothing"}) {
    EXPECT_THROW(lesson_from(text), std::logic_error) << text;
  }
  EXPECT_FALSE(make_lesson("x", "@run a no/such/program : A", kMaterials));
}

TEST(Lesson, LeavesOutWhatRestsOnAKernelThatCannotRunHere) {
  const Lesson lesson = lesson_from(
      "@predict\nIs it?\n- [x] so => Yes.\n\nBefore.\n\n@run k ascendc/tiled_exp : K\n\n"
      "After {k.cycles}.\n\n@exercise\nTask.\nHint: None.");
  EXPECT_THAT(lesson.body.markup(), HasSubstr("Before."));
  EXPECT_THAT(lesson.body.markup(), Not(HasSubstr("After")));
  EXPECT_THAT(lesson.body.markup(), HasSubstr("its kernel did not run"));
  EXPECT_THAT(lesson.body.markup(), HasSubstr("Task."));
}

TEST(Lesson, ShowsTimesOnlyFromAGpu) {
  Materials materials = kMaterials;
  materials.cuda = {.on_gpu = true,
                    .device = "<card>",
                    .strategies = {{.name = "atomics", .time_us = 12.5}, {.name = "library"}}};
  const std::string table = lesson_from("@cuda atomics", materials).body.markup();
  EXPECT_THAT(table, HasSubstr("12.5"));
  EXPECT_THAT(table, HasSubstr("on a GPU: &lt;card&gt;"));
  EXPECT_THAT(table, Not(HasSubstr("library")));
}

TEST(Course, SaysOnlyWhatTheModelBearsOut) {
  Materials materials = kMaterials;
  materials.kernels = abi::kernel_executor();
  const Expected<Course> course = make_course(materials);
  ASSERT_TRUE(course) << diagnostics_text(course.errors());
  ASSERT_EQ(course->lessons.size(), kLessons);
  EXPECT_EQ(course->lessons.back().name, "11-feeding-the-core");
  for (const Lesson& lesson : course->lessons) {
    EXPECT_GE(lesson.claims.size(), 3U) << lesson.name;
    for (const Claim& claim : lesson.claims) {
      EXPECT_TRUE(claim.holds) << "tools/learn/lessons/" << lesson.name
                               << ".txt relies on this, so mend its prose: " << claim.condition;
    }
    const std::string& body = lesson.body.markup();
    EXPECT_EQ(explain::split(body, "feedback right").size(), 2U) << lesson.name;
    EXPECT_THAT(body, HasSubstr("data-figure")) << lesson.name;
    EXPECT_THAT(body, Not(HasSubstr(VUSIM_SOURCE_DIR))) << lesson.name;
    EXPECT_FALSE(lesson.question.empty()) << lesson.name;
  }
}

// One course, made by the command, for the tests that only read it.
struct WrittenCourse {
  TempDir folder;
  Document json = Document::parse(run_vusim({"learn", "-o", folder.path(), "--json"}).out);
};

const WrittenCourse& written_course() {
  static const WrittenCourse kCourse;
  return kCourse;
}

TEST(Learn, GradesEachSolutionAsPassedAndEachStarterAsRightButSlow) {
  const WrittenCourse& course = written_course();
  ASSERT_EQ(course.json["lessons"].size(), kLessons);
  for (const Document& lesson : course.json["lessons"]) {
    std::vector<std::string> command = lesson["check"];
    command.erase(command.begin());
    command.insert(command.end(), {"--json", "--werror"});
    const ProcessResult starter = run_vusim(command, {.directory = course.folder.path()});
    EXPECT_EQ(starter.status, 1) << lesson["exercise"];
    const Document verdict = Document::parse(starter.out);
    for (const Document& failure : verdict["failures"]) {
      for (const Document& found : failure["diagnostics"]) {
        EXPECT_EQ(found["code"], "budget") << found;
      }
    }
    command[1] = lesson["solution"];
    const ProcessResult solution = run_vusim(command, {.directory = course.folder.path()});
    EXPECT_EQ(solution.status, 0) << solution.out;
  }
}

TEST(Learn, LinksEveryLessonFromTheIndex) {
  const WrittenCourse& course = written_course();
  const std::string index = file_content(course.json["index"]);
  for (const Document& lesson : course.json["lessons"]) {
    const std::string page = lesson["page"];
    EXPECT_THAT(index, HasSubstr("href=\"" + page + "\""));
    EXPECT_THAT(file_content(course.folder.path(page)), HasSubstr("not measurements"));
  }
}

TEST(Learn, SaysWhereTheCudaStrategiesRan) {
  const WrittenCourse& course = written_course();
  ASSERT_TRUE(course.json["cuda"].is_string());
  for (const char* name : {"6-lane-tree-cores.html", "7-rows-columns.html"}) {
    EXPECT_THAT(file_content(course.folder.path(name)),
                HasSubstr(course.json["cuda"] == "gpu" ? "measured on a GPU" : "host emulation"));
  }
}

TEST(Learn, KeepsTheReadersWorkAndDoesWithoutCuda) {
  const TempDir folder;
  fs::create_directory(folder.path("exercises"));
  const std::string edited = folder.write("exercises/2-masks.vasm", "; my attempt\n");
  const ProcessResult run = run_vusim({"learn", "-o", folder.path()},
                                      {.environment = {"VUSIM_CUDA=" + folder.path("absent")}});
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(run.out, HasSubstr("Kept your changes to exercises/2-masks.vasm."));
  EXPECT_EQ(file_content(edited), "; my attempt\n");
  EXPECT_THAT(run.out, HasSubstr("CUDA are left out"));
  EXPECT_THAT(file_content(folder.path("7-rows-columns.html")), HasSubstr("CUDA are left out"));
}

TEST(Learn, HandsOutNoSolution) {
  const TempDir folder;
  fs::copy(written_course().folder.path(), folder.path(), fs::copy_options::recursive);
  const std::string hint = "Add part, x, part, repeat=64";  // of the fourth solution
  ASSERT_THAT(file_content(folder.path("4-reduce-once.html")), HasSubstr(hint));
  const ProcessResult run = run_vusim({"learn", "-o", folder.path(), "--no-solutions", "--json"},
                                      {.environment = {"VUSIM_CUDA=" + folder.path("absent")}});
  EXPECT_TRUE(Document::parse(run.out).at("lessons").at(0).at("solution").is_null());
  EXPECT_TRUE(fs::exists(folder.path("exercises/4-reduce-once.vasm")));
  EXPECT_FALSE(fs::exists(folder.path("solutions")));
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder.path())) {
    if (!entry.is_regular_file()) continue;
    const std::string content = file_content(entry.path());
    EXPECT_EQ(content.find(hint), std::string::npos) << entry;
    EXPECT_EQ(content.find("solutions/"), std::string::npos) << entry;
  }
}

TEST(Learn, TakesNoOtherProgramsOutputForASurvey) {
  EXPECT_EQ(survey_cuda("echo").missing, "vusim-cuda gave no usable answer");
}

TEST(Learn, RefusesAFolderThatItCannotMake) {
  const TempDir folder;
  const ProcessResult run = run_vusim({"learn", "-o", folder.write("file", "mine")});
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.err, HasSubstr("cannot create this folder"));
  EXPECT_EQ(file_content(folder.path("file")), "mine");
  EXPECT_EQ(run_vusim({"learn"}).status, 2);
  EXPECT_EQ(run_vusim({"learn", "-o", ""}).status, 2);
}

}  // namespace
}  // namespace vusim::learn
