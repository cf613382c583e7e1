#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <map>

#include "sim/chip/uncertainty.h"
#include "tests/support/temp_dir.h"
#include "tools/accuracy/accuracy_report.h"
#include "tools/accuracy/fit.h"

namespace vusim {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

const Accuracy& published_accuracy() {
  static const Accuracy kAccuracy = score(*Suite::published(), default_chip());
  return kAccuracy;
}

// Lower these when the model gets better.
TEST(Published, NoGroupGetsWorse) {
  const std::map<std::string, ErrorStats> limits{
      {"bank", {0.0, 0.0}},
      {"add-vector-busy", {0.1, 0.2}},
      {"strided-write", {4.6, 4.6}},
      {"add-end-to-end", {4.5, 11.0}},
      {"pair", {8.1, 8.5}},
      {"trio", {56.7, 59.3}},
      {"row-max", {9.3, 27.0}},
      {"pto-reduce", {1.4, 1.8}},
      {"pto-elementwise", {0.8, 4.6}},
      {"fit-row-reduce", {2.5, 4.8}},
      {"fit-column-reduce", {1.6, 3.1}},
      {"fit-mask-mode", {0.6, 1.0}},
      {"read-stream", {2.7, 4.9}},
      {"read-l2", {6.3, 12.2}},
      {"read-same-address", {19.7, 27.9}},
      {"add-pipes", {11.9, 35.5}},
      {"scalar-issue", {83.3, 99.1}},
      {"add-l2-bypass", {23.9, 67.1}},
      {"nd2nz", {10.4, 20.5}},
      {"warm-set-up", {53.0, 60.2}},
      {"warm-small", {10.3, 32.1}},
      {"warm-stream", {9.2, 19.6}},
      {"row-divide", {30.8, 62.7}},
      {"tiny-transfers", {8.6, 18.4}},
      {"scalar-loop", {1.9, 3.3}},
  };
  ASSERT_EQ(published_accuracy().groups.size(), limits.size());
  constexpr double kRounding = 0.05;
  for (const AccuracySummary& group : published_accuracy().groups) {
    EXPECT_LE(group.model.mean, limits.at(group.name).mean + kRounding) << group.name;
    EXPECT_LE(group.model.worst, limits.at(group.name).worst + kRounding) << group.name;
    // The first lacks its C++ either way, and the second is nothing but work.
    if (group.name == "warm-set-up" || group.name == "scalar-loop") continue;
    EXPECT_LT(group.model.mean, group.baseline.mean) << group.name;
  }
}

TEST(Published, MostRunsLieWithinTheirOwnUncertainty) {
  std::map<bool, int> within;
  for (const AccuracyCase& row : published_accuracy().cases) {
    if (row.within_range && row.measured.judge == Judge::ByCycles) ++within[*row.within_range];
  }
  EXPECT_GE(within[true], 59);
  EXPECT_EQ(within[true] + within[false], 71);
}

TEST(Published, TheTrioAndThePairKeepTheirOrderAndRatios) {
  for (const char* name : {"trio", "pair"}) {
    const auto contest = std::ranges::find(published_accuracy().contests, name, &Contest::name);
    ASSERT_NE(contest, published_accuracy().contests.end());
    EXPECT_GT(contest->pairs, 0);
    EXPECT_EQ(contest->pairs_in_order, contest->pairs) << name;
    for (const Contest::Entry& entry : contest->entries) {
      EXPECT_NEAR(entry.modelled_ratio / entry.measured_ratio, 1, 0.15) << name;
    }
  }
}

TEST(Published, EveryRankingThatIsNotTooCloseToCallIsRight) {
  Suite suite = std::move(*Suite::published());
  const std::vector<Measurement>& rows = suite.rows();
  int called = 0;
  for (std::size_t a = 0; a < rows.size(); ++a) {
    for (std::size_t b = 0; b < rows.size(); ++b) {
      if (rows[a].contest.empty() || rows[a].contest != rows[b].contest) continue;
      // Shortened programs cannot be set against whole ones.
      if (rows[a].passes != rows[b].passes) continue;
      const Estimate& faster = suite.estimate(a, default_chip());
      const Estimate& slower = suite.estimate(b, default_chip());
      if (faster.cycles >= slower.cycles || too_close_to_call(faster, slower)) continue;
      ++called;
      // The device's timer cannot tell some rivals apart.
      EXPECT_LE(rows[a].cycles, rows[b].cycles) << rows[a].id << ", " << rows[b].id;
    }
  }
  EXPECT_GE(called, 16);
}

TEST(Published, ReportsKeepKindsOfFigureApartAndStateTheLimits) {
  for (const AccuracyCase& row : published_accuracy().cases) {
    EXPECT_FALSE(row.measured.source.empty()) << row.measured.id;
  }
  const std::string text = accuracy_text(published_accuracy());
  for (const char* part : {"timed on a device", "points on regression lines", "used to fit",
                           "expect 17%", "not reproduced"}) {
    EXPECT_THAT(text, HasSubstr(part));
  }
}

TEST(Published, ASmallerChipLeavesOutWhatItCannotRun) {
  Suite suite = std::move(*Suite::published());
  const Chip chip = *load_chip("910b3");
  ASSERT_FALSE(suite.restrict_to(chip));
  const Accuracy accuracy = score(suite, chip);
  EXPECT_THAT(accuracy.left_out, Contains("add-total-48core-8k"));
  EXPECT_EQ(accuracy.cases.size() + accuracy.left_out.size(), published_accuracy().cases.size());
  EXPECT_EQ(accuracy.cases.back().modelled, published_accuracy().cases.back().modelled);
}

class OwnBoard : public testing::Test {
 protected:
  OwnBoard() {
    dir_.write("add.vasm", ".param R = 1\nAdd.f32 ub+0x20000, ub+0, ub+0x10100, repeat=R\n");
    dir_.write("chain.vasm", R"(.param R = 1
.param MASK = 0
.rept 20
  .if MASK
    ResetMask
  .end
  WholeReduceSum.f32 ub+0x20000, ub+0, repeat=R
  PipeBarrier V
.end
)");
    dir_.write("load.vasm", R"(.param R = 1
.rept 50
  DataCopy ub+0, gm+0, bytes=R*2048, cache=off
  PipeBarrier MTE2
.end
)");
  }

  Expected<Suite> load(const std::string& table) {
    return Suite::load(dir_.write("board.csv", table));
  }

  // What a board that differs from the 910b by `settings` would measure.
  Suite timed_on(const std::vector<std::string>& settings, const std::vector<std::string>& rows) {
    const std::string heading = "id,params,cycles\n";
    std::string blank = heading;
    for (const std::string& row : rows) blank += row + ",1\n";
    Suite unknown = std::move(*load(blank));
    std::string table = heading;
    for (std::size_t row = 0; row < rows.size(); ++row) {
      table +=
          fmt::format("{},{}\n", rows[row], unknown.modelled(row, *load_chip("910b", settings)));
    }
    return std::move(*load(table));
  }

  TempDir dir_;
};

std::map<std::string, double> values_of(const std::vector<FittedParameter>& parameters) {
  std::map<std::string, double> values;
  for (const FittedParameter& parameter : parameters) values[parameter.key] = parameter.after;
  return values;
}

TEST_F(OwnBoard, ARowMayNameItsChipItsCacheAndItsPipeAndGiveMicroseconds) {
  dir_.write("copy.vasm", "DataCopy ub+0, gm+0, bytes=16384\n");
  dir_.write("slow.toml", "clock_mhz = 1000\nl2.read_latency = 500\n");
  Suite suite = std::move(*load(R"(id,program,metric,us,chip,warm
cold,copy.vasm,mte2_busy,2,,no
warm,copy.vasm,mte2_busy,2,910B4,yes
own,copy.vasm,mte2_busy,2,slow.toml,TRUE
task,copy.vasm,task_duration,2,slow.toml,1
s,copy.vasm,scalar_busy,2,,
)"));
  const Chip changed = *load_chip("910b3", {"l2.read_rate=128"});
  ASSERT_FALSE(suite.restrict_to(changed));
  std::vector<std::pair<double, double>> found;
  for (const AccuracyCase& row : score(suite, changed).cases) {
    found.emplace_back(row.measured.cycles, row.modelled);
  }
  EXPECT_THAT(
      found, ElementsAre(Pair(3600, 1608 + 351 + 340), Pair(3300, 128 + 155), Pair(2000, 128 + 500),
                         Pair(2000, testing::DoubleEq(7 + 128 + 500 + 460)), Pair(3600, 1)));
}

TEST_F(OwnBoard, AnUnknownChipIsAnErrorOnlyWhereItsClockIsNeeded) {
  EXPECT_THAT(load("id,us,chip\nadd,2,A2\n").errors().front().message, HasSubstr("no chip `A2`"));
  Suite suite = std::move(*load("id,cycles,chip\nadd,26,A2\n"));
  EXPECT_THAT(accuracy_text(score(suite, default_chip())), HasSubstr("chip profile: A2"));
}

TEST_F(OwnBoard, ScoresRowsByTheirMetricAndPasses) {
  Expected<Suite> suite = load(
      "id,program,params,cycles,metric,passes\n"
      "add,,,20\n"
      "busy,add.vasm,R=2,20,vector_busy\n"
      "each,chain.vasm,,35,vector_busy,20\n");
  ASSERT_TRUE(suite) << suite.errors().front().message;
  const Accuracy accuracy = score(*suite, default_chip());
  EXPECT_EQ(accuracy.cases[0].modelled, 7 + 1 + 18);
  EXPECT_EQ(accuracy.cases[0].baseline, 1);
  EXPECT_EQ(accuracy.cases[1].modelled, 2 + 18);
  EXPECT_EQ(accuracy.cases[2].modelled, 7 + 28);
  EXPECT_EQ(accuracy.cases[2].baseline, 7);
  EXPECT_DOUBLE_EQ(accuracy.totals[0].model.mean, 10);
  EXPECT_DOUBLE_EQ(accuracy.totals[0].model.worst, 30);
}

TEST_F(OwnBoard, ReadsTablesAsSpreadsheetsSaveThem) {
  for (const char* table : {"\xEF\xBB\xBFID;Cycles;Remark\r\nadd;1263,5;\"a; b\"\r\n;;\r\n",
                            "cycles\tid\n1263.5\tadd.vasm\n", "id,cycles\nadd,\"1,263.5\"\n",
                            "Board timings, in cycles\n\xB0\xE5\n\nid;cycles\nadd;1263,5\n"}) {
    const Expected<Suite> suite = load(table);
    ASSERT_TRUE(suite) << table << suite.errors().front().message;
    ASSERT_EQ(suite->rows().size(), 1);
    EXPECT_EQ(suite->rows()[0].cycles, 1263.5);
  }
}

TEST_F(OwnBoard, ColumnsThatAreIgnoredAreNamed) {
  Expected<Suite> suite = load("id,cycles,iterations,passed\nadd,90,100,yes\n");
  ASSERT_TRUE(suite);
  EXPECT_THAT(accuracy_text(score(*suite, default_chip()), {}),
              HasSubstr("ignored: iterations, passed"));
}

TEST_F(OwnBoard, BadTablesGetAnErrorAtTheirLine) {
  const struct {
    const char* table;
    int line;
    const char* says;
  } cases[] = {
      {"", 0, "no timings"},
      {"id,cycles\n", 0, "no timings"},
      {"id,time\nadd,3\n", 1, "no column `cycles`"},
      {"id,cycles,id\nadd,3,add\n", 1, "two columns"},
      {"id,cycles\nadd,\n", 2, "no `cycles`"},
      {"id,cycles\nadd,0\n", 2, "cannot be `0`"},
      {"id,cycles\nadd,nan\n", 2, "cannot be `nan`"},
      {"id,cycles\nadd,3 us\n", 2, "cannot be `3 us`"},
      {"id,cycles\nadd,26,5\n", 2, "more fields"},
      {"id;cycles\nadd;1,263\n", 2, "decimals or thousands"},
      {"id;cycles\nadd;1.482\nadd;90,5\n", 2, "may separate thousands"},
      {"id;cycles;passes\nadd;90;1.000\n", 2, "decimals or thousands"},
      {"Timings\nid,time\nadd,3\n", 2, "no column `cycles`"},
      {"id,cycles,param\nadd,3,R=2\n", 1, "`param` would be ignored"},
      {"id,cycles,Parameters\nadd,3,R=2\n", 1, "`Parameters` would be ignored"},
      {"id,cycles,pass\nadd,3,2\n", 1, "`pass` would be ignored"},
      {"id,cycles,porgram\nadd,3,a\n", 1, "`porgram` would be ignored"},
      {"id,cycles,program\nadd,3,add.vasm\n\xB6\xCC,3,add.vasm\n", 3, "GBK"},
      {"id,cycles,passes\nadd,3,-1\n", 2, "`passes` cannot be"},
      {"id,cycles,metric\nadd,3,busy\n", 2, "`metric` cannot be"},
      {"id,cycles,params\nadd,3,R\n", 2, "NAME=VALUE"},
      {"id,cycles,params\nadd,3,N=2\n", 2, "no parameter `N`"},
  };
  for (const auto& bad : cases) {
    const Expected<Suite> suite = load(bad.table);
    ASSERT_FALSE(suite) << bad.table;
    EXPECT_EQ(suite.errors().front().code, Code::Input) << bad.table;
    EXPECT_EQ(suite.errors().front().place.line, bad.line) << bad.table;
    EXPECT_THAT(suite.errors().front().message, HasSubstr(bad.says));
  }
  EXPECT_THAT(load("id,cycles\nabsent,3\n").errors().front().notes,
              Contains(HasSubstr("board.csv:2")));
}

TEST_F(OwnBoard, TheFitRecoversABoardsParameters) {
  std::vector<std::string> rows;
  for (const int repeats : {1, 3, 8, 20, 50}) {
    for (const char* form : {"chain,MASK=0", "chain,MASK=1", "load,"}) {
      rows.push_back(fmt::format("{} R={}", form, repeats));
    }
  }
  Suite suite = timed_on({"latency.whole_reduce_sum_f32=40", "rate.whole_reduce=5",
                          "vector.mask_delay=9", "gm.read_rate=90", "gm.read_latency=500"},
                         rows);
  const ChipFit fit = *fit_chip(suite, default_chip());
  EXPECT_THAT(values_of(fit.changed),
              ElementsAre(Pair("gm.read_latency", testing::DoubleNear(500, 2)),
                          Pair("gm.read_rate", testing::DoubleNear(90, 0.5)),
                          Pair("latency.whole_reduce_sum_f32", 40), Pair("rate.whole_reduce", 5),
                          Pair("vector.mask_delay", 9)));
  EXPECT_GT(fit.before.mean, 10);
  EXPECT_LT(fit.after.worst, 0.3);
  EXPECT_LT(fit.held_out.value().mean, 1);
  EXPECT_THAT(values_of(fit.undetermined), Contains(Pair("gm.first_read", 1608)));
  EXPECT_THAT(fit.unused, Contains("latency.exp"));
  EXPECT_EQ(fit.chip.find("vector.mask_delay")->tag, Tag::Fitted);
}

TEST_F(OwnBoard, ParametersThatOnlyOccurTogetherAreSaidToBeTied) {
  Suite suite = timed_on({"vector.mask_delay=14"},
                         {"chain,MASK=1 R=1", "chain,MASK=1 R=4", "chain,MASK=1 R=30"});
  const ChipFit fit = *fit_chip(suite, default_chip());
  EXPECT_THAT(values_of(fit.changed), ElementsAre(Pair("latency.whole_reduce_sum_f32", 38)));
  EXPECT_THAT(values_of(fit.confirmed), ElementsAre(Pair("rate.whole_reduce", 7)));
  const auto delay =
      std::ranges::find(fit.undetermined, "vector.mask_delay", &FittedParameter::key);
  ASSERT_NE(delay, fit.undetermined.end());
  EXPECT_EQ(delay->tied_to, "latency.whole_reduce_sum_f32");
}

TEST_F(OwnBoard, HeldOutRowsDoNotInformTheirOwnPrediction) {
  Suite suite = timed_on({"gm.read_latency=700"}, {"load,R=1", "chain,R=1"});
  const ChipFit fit = *fit_chip(suite, default_chip());
  EXPECT_LT(fit.after.worst, 0.3);
  EXPECT_EQ(fit.held_out.value().worst, fit.before.worst);

  Suite repeated = timed_on({"gm.read_latency=700"}, {"load,R=1", "load,R=1"});
  EXPECT_FALSE(fit_chip(repeated, default_chip())->held_out);
}

TEST_F(OwnBoard, TimingsThatAgreeChangeNothing) {
  Suite suite = timed_on({}, {"add,R=1", "add,R=50", "chain,R=2", "load,R=4"});
  EXPECT_TRUE(fit_chip(suite, default_chip())->changed.empty());
}

}  // namespace
}  // namespace vusim
