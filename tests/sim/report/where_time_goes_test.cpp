// Regions, traffic and the last core: what a report says of where the time goes.
#include <gmock/gmock.h>

#include "sim/analysis/traffic.h"
#include "sim/report/run_json.h"
#include "sim/report/run_text.h"
#include "tests/support/run_program.h"

namespace vusim {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;

const std::string kTwoVectors = ".in a ub f32[4096]\n.buf b ub f32[4096]\n";

std::vector<std::string> names_and_counts(const Result& result) {
  std::vector<std::string> found;
  for (const RegionCost& region : result.timing.regions) {
    found.push_back(region.name + " x" + std::to_string(region.count));
  }
  return found;
}

TEST(Regions, NestMergeByNameAndCountTheirEntries) {
  const Result result = run_text(kTwoVectors + R"(
.region all
  .rept 3
    .region step
      Abs b, a
      PipeBarrier V
    .end
  .end
  .region empty
  .end
.end
.region step
  Abs b, a
.end
)");
  EXPECT_THAT(names_and_counts(result), ElementsAre("all x1", "step x4"));
  EXPECT_EQ(result.timing.regions.at(0).cycles * 4, result.timing.regions.at(1).cycles * 3);
}

TEST(Regions, LastWhileAnInstructionIsInFlightAndChangeNothing) {
  const std::string head = kTwoVectors + ".in x gm f32[4096]\n.buf c ub f32[4096]\n";
  const std::string copy = "DataCopy c, x, bytes=16384\n";
  const std::string compute = "Abs b, a, repeat=64\n";
  const Result result = run_text(head + ".region load\n" + copy + ".end\n.region compute\n" +
                                     compute + "PipeBarrier ALL\n.end\n",
                                 {.timeline = true});
  ASSERT_EQ(result.timing.regions.size(), 2);
  for (const std::size_t index : {0, 1}) {
    const OpTimes& times = result.timing.timeline->ops[0][index];
    EXPECT_EQ(result.timing.regions[index].cycles, times.completed - times.started);
  }
  EXPECT_EQ(result.timing.cycles,
            run_text(head + copy + compute + "PipeBarrier ALL\n").timing.cycles);
  EXPECT_THAT(run_text_report(result), ContainsRegex("\n  load +1 +[0-9,]+ +[0-9]+% +#+\n"));
  EXPECT_THAT(run_json(result).text(), HasSubstr(R"("regions": [{"name": "load", "cycles": )"));
}

TEST(Regions, NeedANameAndAnEndAndShowInFindings) {
  EXPECT_THAT(codes_at_lines(run_text(".region\n.end\n").diagnostics), ElementsAre("syntax@1"));
  EXPECT_THAT(codes_at_lines(run_text(".region a\n").diagnostics), ElementsAre("syntax@1"));
  const Result result = run_text(kTwoVectors + ".region tail\nAbs b[8], a, repeat=64\n.end\n");
  EXPECT_THAT(result.diagnostics.at(0).notes, testing::Contains(HasSubstr("in tail")));
}

TEST(Regions, AFunctionCountsEachArrivalAtItsFirstLine) {
  Assembly assembly =
      assemble_text(kTwoVectors + ".rept 5\nAbs b, a\nExp b, a\nRelu b, a\n.end\nPipeBarrier V\n");
  auto sites = std::make_shared<SiteTable>();
  const SiteTable& parsed = *assembly.program.trace.sites;
  for (std::size_t index = 0; index < parsed.size(); ++index) {
    Site site = parsed[static_cast<SiteId>(index)];
    site.function = site.line == 5 ? "Helper" : site.line < 7 ? "Compute" : "Finish";
    sites->add(site);
  }
  assembly.program.trace.sites = sites;
  EXPECT_THAT(names_and_counts(simulate(std::move(assembly))),
              ElementsAre("Compute x5", "Helper x5", "Finish x1"));
}

TEST(LastCore, ItsOwnLinesAreReportedBesideTheSums) {
  const Result result = run_text(".cores 3\n" + kTwoVectors + R"(.rept CORE == 1 ? 7 : 2
  .region work
    Abs b, a, repeat=64
    PipeBarrier V
  .end
.end
)");
  EXPECT_THAT(names_and_counts(result), ElementsAre("work x7"));
  const std::string text = run_text_report(result);
  EXPECT_THAT(text, HasSubstr("Cycles by line on core 1, the last to finish"));
  EXPECT_THAT(text, ContainsRegex("Abs b, a, repeat=64 +7 "));
  EXPECT_THAT(run_json(result).text(),
              ContainsRegex(R"("last_core": 1.*"count": 11, .*"on_last_core": \{"count": 7,)"));
}

TEST(Traffic, CountsWhatAllCoresMoveAndWhatOneCoreHolds) {
  const Result result = run_text(R"(.cores 2
.in  x gm f32[1024]
.out y gm f32[2, 64]
.buf t ub f32[256]
DataCopy t, x, bytes=1024
DataCopy t, x, bytes=512
Duplicate.f32 ub+4096, 1.0
DataCopy y[CORE, 0], t, bytes=256
)",
                                 {.auto_sync = true});
  ASSERT_TRUE(result.ran) << result.diagnostics.front().message;
  const Traffic traffic = traffic_of(result);
  EXPECT_EQ(traffic.read, Bytes{2 * (1024 + 512)});
  EXPECT_EQ(traffic.written, Bytes{2 * 256});
  EXPECT_EQ(traffic.ub_peak, Bytes{1024 + 256});
  EXPECT_DOUBLE_EQ(traffic.gb_per_s * 1e9 * result.time_us() * 1e-6, 3072 + 512);
  EXPECT_THAT(run_text_report(result), HasSubstr("reads 3,072 bytes of global memory"));
  EXPECT_THAT(run_json(result).text(), HasSubstr(R"("read_bytes": 3072, "written_bytes": 512,)"));
}

}  // namespace
}  // namespace vusim
