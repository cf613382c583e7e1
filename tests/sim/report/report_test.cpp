#include <gmock/gmock.h>

#include <cmath>

#include "sim/report/comparison_report.h"
#include "sim/report/diagnostic_text.h"
#include "sim/report/run_json.h"
#include "sim/report/run_text.h"
#include "sim/report/table.h"
#include "tests/support/run_program.h"

namespace vusim {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

TEST(Text, UsersTextCannotSteerATerminal) {
  EXPECT_EQ(printable("a\x1b[2J\tb\r\xC2\x9B\xFF\u548C"), "a?[2J b???\u548C");
  EXPECT_EQ(printable("\xC0\x9B"), "??");  // an overlong escape
  EXPECT_EQ(Style{.colour = true}.paint(Tone::Good, "\x1b"), "\x1b[32m?\x1b[0m");
  EXPECT_EQ(Style{}.paint(Tone::Good, "ok"), "ok");
}

TEST(Text, MeasuresCutsAndWraps) {
  EXPECT_EQ(display_width("a\u548C"), 3);
  EXPECT_EQ(shorten("\u548C\u548C\u548C\u548C", 6), "\u548C...");
  EXPECT_EQ(wrap("one two three", 2, 10), "one two\n  three\n");
  EXPECT_EQ(grouped(-1234567), "-1,234,567");
  EXPECT_EQ(grouped(-123), "-123");
  EXPECT_EQ(counted(1, "cycle"), "1 cycle");
}

TEST(Table, AlignsColumnsAndFitsThePage) {
  Table table({{.heading = "name", .elastic = true}, {"n", Align::Right}});
  table.add_row({"\u548C", "10"});
  EXPECT_EQ(table.text({}), "  name   n\n  \u548C    10\n");
  table.add_row({std::string(200, 'x'), "1"});
  EXPECT_THAT(table.text({}), HasSubstr("\n  " + std::string(91, 'x') + "...   1\n"));
}

TEST(Table, CsvHoldsNoFormula) {
  Table table({{"a"}, {"b"}, {"c"}, {"d"}});
  table.add_row({"=SUM(A1)", "-1.5", "\t@x", "say \"a,b\""});
  table.add_row({"-x+1", "-1+1"});
  EXPECT_EQ(table.csv(), "a,b,c,d\n'=SUM(A1),-1.5,' @x,\"say \"\"a,b\"\"\"\n'-x+1,'-1+1,,\n");
}

TEST(Json, EscapesTextAndNamesWhatIsNotFinite) {
  const Json numbers = Json::array().push(NAN).push(-HUGE_VAL).push(-0.0).push(Cycles{7}).push({});
  EXPECT_EQ(numbers.text(), R"(["nan", "-inf", -0.0, 7, null])");
  EXPECT_EQ(Json::document(true).add("a\"", "\xFF\x1b\u548C").text(),
            R"({"format": 1, "ok": true, "a\"": "\ufffd\u001b\u548c"})");
}

TEST(DiagnosticText, ReadsLikeACompilers) {
  Diagnostic diagnostic = diagnose(Code::MissingBarrier, Place{"a.vasm", 15, 2, "\tAdd z, t, t"},
                                   "Add reads t too early", "insert PipeBarrier V");
  diagnostic.related = Place{"b.vasm", 3, 1, "Abs t, x"};
  diagnostic.related_label = "written here";
  diagnostic.notes = {"core 3"};
  diagnostic.count = 1200;
  EXPECT_EQ(diagnostics_text({diagnostic}),
            "a.vasm:15:2: error: Add reads t too early [missing-barrier]\n"
            "   15 |  Add z, t, t\n"
            "      |  ^~~\n"
            "b.vasm:3:1: note: written here\n"
            "    3 | Abs t, x\n"
            "  note: core 3\n"
            "  note: happens 1,200 times\n"
            "  fix: insert PipeBarrier V\n");
}

TEST(DiagnosticText, ShowsOnlyThePartOfALongLineThatMatters) {
  const std::string line = std::string(100'000, '(') + "here" + std::string(100'000, ')');
  const std::string text =
      diagnostics_text({diagnose(Code::Syntax, Place{"a", 1, 100'001, line}, "m", "f")});
  EXPECT_THAT(text, HasSubstr("(here)"));
  EXPECT_LT(text.size(), 300);
}

constexpr std::string_view kUnsyncedProgram = R"(
.in  x ub f32[64] = fill(-1)
.buf t ub f32[64]
.out z ub f32[1]
.expect z = sum(abs(x))
Abs    t,  x   ; a comment
WholeReduceSum z, t
)";

TEST(RunReport, ShowsValuesChecksLinesAndInsertions) {
  const std::string text = run_text_report(run_text(kUnsyncedProgram, {.auto_sync = true}));
  EXPECT_THAT(text, HasSubstr("cycles (modelled)"));
  EXPECT_THAT(text, ContainsRegex("z +f32\\[1\\] +64\n"));
  EXPECT_THAT(text, ContainsRegex("ok +z = sum\\(abs\\(x\\)\\) +exact"));
  EXPECT_THAT(text, ContainsRegex("6 +Abs t, x +1 "));
  EXPECT_THAT(text, ContainsRegex("7 +PipeBarrier V +1\n"));
  EXPECT_THAT(text, Not(HasSubstr("a comment")));
}

TEST(RunReport, NamesWhereACheckRanAndNeverPassesOneThatDidNot) {
  Result result = run_text(kUnsyncedProgram, {.auto_sync = true});
  result.checks = {
      {.buffer = "z", .against = ValueCheck::Against::CudaReplay, .on_gpu = true, .device = "H100"},
      {.buffer = "z", .against = ValueCheck::Against::CudaLibrary, .not_checked = "no such sum"}};
  const std::string text = run_text_report(result);
  EXPECT_THAT(text, HasSubstr("CUDA replay (GPU: H100)"));
  EXPECT_THAT(text, HasSubstr("z was not checked by CUDA library (host): no such sum"));
  EXPECT_THAT(run_json(result).text(),
              HasSubstr(R"("against": "cuda-library", "backend": "host", "ok": false)"));
  EXPECT_EQ(standing_of(result).checked_by, "CUDA replay (GPU: H100)");
}

Standing timed_at(std::int64_t cycles, Standing::Status status = Standing::Status::Right) {
  return {.status = status, .cycles = Cycles{cycles}, .estimate = {Cycles{cycles}}};
}

TEST(Comparison, RanksOnlyRightProgramsAndMarksCloseGaps) {
  const ComparisonPoint point = rank_standings(
      {}, {timed_at(202), timed_at(10, Standing::Status::Wrong), timed_at(100), timed_at(200), {}});
  EXPECT_THAT(point.ranking, ElementsAre(2, 3, 0));
  EXPECT_FALSE(point.too_close());
  EXPECT_TRUE(point.runs[0].too_close);
  EXPECT_FALSE(rank_standings({}, {timed_at(10, Standing::Status::Wrong)}).best());
}

TEST(Comparison, FollowsWinnersAlongTheLongestNumericAxis) {
  Comparison comparison{.programs = {"one/sum.vasm", "two/sum.vasm"},
                        .axes = {{"N", {1, 2, 3}}, {"T", {DataType::F16, DataType::F32}}}};
  for (const std::int64_t size : {1, 2, 3}) {
    for (const DataType type : {DataType::F16, DataType::F32}) {
      const std::int64_t slope = type == DataType::F32 ? 100 : 1;
      comparison.points.push_back(
          rank_standings({{"N", size}, {"T", type}}, {timed_at(slope * size), timed_at(250)}));
    }
  }
  complete(comparison);
  EXPECT_EQ(comparison.labels, comparison.programs);
  EXPECT_THAT(comparison.series, ElementsAre(ElementsAre(0, 2, 4), ElementsAre(1, 3, 5)));
  ASSERT_EQ(comparison.crossovers.size(), 1);
  EXPECT_THAT(sweep_text(comparison),
              ContainsRegex("T=f32, between N=2 and N=3 +one/sum.vasm +-> +two/sum.vasm"));
}

TEST(Comparison, ExplainsAGapFromTheSplits) {
  Standing fast = timed_at(70);
  fast.breakdown.split.working = Cycles{50};
  fast.breakdown.split[StallReason::Barrier] = Cycles{20};
  Standing slow = timed_at(100);
  slow.breakdown.split.working = Cycles{40};
  slow.breakdown.split[StallReason::Barrier] = Cycles{55};
  slow.breakdown.split[StallReason::Mask] = Cycles{5};
  EXPECT_EQ(winner_explanation({.labels = {"a", "b"}}, rank_standings({}, {slow, fast})),
            "b is 30 cycles ahead of a. Its V pipe spends 35 fewer cycles at barriers and 5 fewer "
            "on mask changes, against 10 more working.");
}

TEST(Comparison, NamesTheCombinationAndAccountsForEveryCycle) {
  for (const auto& [name, combination] :
       {std::pair{"block_whole", "BlockReduceSum + WholeReduceSum"},
        std::pair{"three_block", "3 x BlockReduceSum"}}) {
    const Standing run =
        standing_of(simulate(assemble_shipped(std::string("sum256/") + name + ".vasm")));
    EXPECT_EQ(run.combination, combination);
    EXPECT_EQ(run.breakdown.pipe, Pipe::V);
    EXPECT_EQ(run.breakdown.split.working + run.breakdown.split.stalled() + run.breakdown.idle,
              run.cycles);
  }
}

}  // namespace
}  // namespace vusim
