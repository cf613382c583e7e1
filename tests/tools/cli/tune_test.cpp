// `vusim tune`, run as a user would run it.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/run_process.h"

namespace vusim::tune_test {
namespace {

using nlohmann::json;
using testing::ContainsRegex;
using testing::HasSubstr;
using Words = std::vector<std::string>;

json answer(Words words, int status) {
  words.emplace_back("--json");
  const ProcessResult run = run_vusim(words);
  EXPECT_EQ(run.status, status) << run.out;
  EXPECT_EQ(run.err, "");
  json document = json::parse(run.out);
  EXPECT_EQ(document.at("ok"), status == 0);
  return document;
}

// A larger TILE is faster, until it leaves a tail of x uncopied or passes the UB.
constexpr std::string_view kTiledCopy = R"(.param N = 3072
.param TILE = 64
.require TILE % 8 == 0
.in  x gm f32[N]
.out y gm f32[N]
.buf t ub f32[TILE]
.expect y = x
.for i = 0, N / TILE
  DataCopy t, x[i * TILE], bytes=4 * TILE
  PipeBarrier ALL
  DataCopy y[i * TILE], t, bytes=4 * TILE
  PipeBarrier ALL
.end
)";

TEST(Tune, RanksAsSeparateRunsDoAtEachPoint) {
  const Words words{"tune",   "sum/double_buffer", "--over",        "TILE=256,1024,4096",
                    "--over", "BUFFERS=1,2",       "-DN=4096,32768"};
  const json document = answer(words, 0);
  ASSERT_EQ(document.at("points").size(), 2);
  for (const json& point : document.at("points")) {
    EXPECT_EQ(point.at("tried"), 6);
    ASSERT_EQ(point.at("ranking").size(), 6);
    EXPECT_EQ(point.at("best"), point.at("ranking").at(0).at("setting"));
    json before = point.at("cycles");
    for (const json& entry : point.at("ranking")) {
      Words run{"run", "sum/double_buffer", "-DN=" + point.at("params").at("N").dump()};
      for (const auto& item : entry.at("setting").items()) {
        run.push_back("-D" + item.key() + "=" + item.value().dump());
      }
      EXPECT_EQ(entry.at("cycles"), answer(run, 0).at("cycles"));
      EXPECT_LE(std::exchange(before, entry.at("cycles")), entry.at("cycles"));
    }
  }
  Words alone = words;
  alone.emplace_back("-j1");
  EXPECT_EQ(answer(alone, 0), document);
}

TEST(Tune, DropsWhatIsWrongOrRefusedAndShowsWhy) {
  const TempDir dir;
  const Words words{"tune",   dir.write("<b>.vasm", kTiledCopy),
                    "--over", "TILE=100,64,1024,2048,65536",
                    "--html", dir.path("tune.html"),
                    "--csv",  dir.path("tune.csv")};
  const json point = answer(words, 0).at("points").at(0);
  EXPECT_EQ(point.at("best"), json::parse(R"({"TILE": 1024})"));
  EXPECT_EQ(point.at("close"), json::array());
  EXPECT_EQ(point.at("dropped"), json::parse(R"([{"setting": {"TILE": 100}, "code": "require"},
      {"setting": {"TILE": 2048}, "code": "uninitialised"},
      {"setting": {"TILE": 65536}, "code": "ub-overflow"}])"));

  const std::string text = run_vusim(words).out;
  EXPECT_THAT(text, HasSubstr("Fastest: TILE=1024, "));
  EXPECT_THAT(
      text, ContainsRegex("TILE=100 +64 +1024 +2048 +65536\n +x +[0-9,]+ # +[0-9,]+ \\* +x +x\n"));
  EXPECT_THAT(text, ContainsRegex("ub-overflow +1 +TILE=65536"));
  EXPECT_THAT(file_content(dir.path("tune.csv")),
              ContainsRegex("^TILE,status,cycles,rank\n100,require,,\n64,ok,[0-9]+,2\n"));
  const std::string page = file_content(dir.path("tune.html"));
  EXPECT_THAT(page, HasSubstr(R"(<td class="heat-5">ub-overflow x</td>)"));
  EXPECT_THAT(page, testing::Not(HasSubstr("<b>.vasm")));
}

TEST(Tune, TheWinnerMustPassWhatCheckTries) {
  const TempDir dir;
  // On its own data the lost elements are zeros, so a plain run passes.
  const std::string program = dir.write("sum.vasm", R"(.param USED = 128
.in  x ub f32[128] = fill(0)
.buf t ub f32[8]
.out z ub f32[1]
.expect z = sum(x)
WholeReduceSum t, x, repeat=USED / 64
PipeBarrier V
SetVectorMask USED / 64
WholeReduceSum z, t
ResetMask
)");
  answer({"run", program, "-DUSED=64"}, 0);
  const json point = answer({"tune", program, "--over", "USED=64,128"}, 0).at("points").at(0);
  EXPECT_EQ(point.at("best").at("USED"), 128);
  EXPECT_EQ(point.at("dropped").at(0).at("code"), "mismatch");
}

TEST(Tune, NamesCloseSettingsAndCutsALargeMapAroundTheWinner) {
  const TempDir dir;
  const std::string program = dir.write(
      "idle.vasm",
      ".param A = 0\n.rept 100 + max(A - 150, 150 - A) * (A != 151 ? 40 : 1)\nResetMask\n.end\n");
  const Words words{"tune", program, "--over", "A=100:200"};
  EXPECT_EQ(answer(words, 0).at("points").at(0).at("close"), json::parse(R"([{"A": 151}])"));
  const std::string text = run_vusim(words).out;
  EXPECT_THAT(text, ContainsRegex("A from 118 to 181\n +#+\\++\\.\\*~\\++#+\n"));
  EXPECT_THAT(text, HasSubstr("These are 64 of the 101 trials"));
  EXPECT_THAT(text, HasSubstr("has no .expect"));
}

TEST(Tune, FailsWhereNoSettingIsLeft) {
  const TempDir dir;
  const std::string program = dir.write("copy.vasm", kTiledCopy);
  const json document = answer({"tune", program, "--over", "TILE=100,1024", "-DN=1024,1032"}, 1);
  EXPECT_EQ(document.at("points").at(0).at("best").at("TILE"), 1024);
  EXPECT_EQ(document.at("points").at(1).at("best"), nullptr);
  EXPECT_THAT(document.at("diagnostics").at(0).at("notes").back().get<std::string>(),
              HasSubstr("N=1032, TILE=1024"));
  EXPECT_EQ(answer({"tune", program, "--over", "TILE=1,2"}, 2).at("diagnostics").at(0).at("code"),
            "require");
  answer({"tune", "sum256/block_whole", "--over", "PASSES=1", "-DN=256,1024"}, 0);
}

TEST(Tune, NamesEachMistake) {
  const std::pair<Words, const char*> cases[] = {
      {{"sum/chain"}, "--over"},
      {{"sum/chain", "--over", "BLOKS=1,2"}, "--over BLOKS: no program declares"},
      {{"sum/chain", "--over", "BLOCKS"}, "--over needs NAME=VALUE"},
      {{"sum/chain", "--over", "BLOCKS=2:1"}, "--over BLOCKS: the range"},
      {{"sum/chain", "--over", "N=1,2", "-DN=3"}, "N is given to both -D and --over"},
      {{"sum/chain", "--over", "BLOCKS=1:1000", "-DN=1:1000"}, "[limit]"},
      {{"sum256", "--over", "N=8,16"}, "takes one program"},
      {{"sum/chain", "--over", "BLOCKS=1", "--csv", "/dev/full"}, "No space"},
  };
  for (const auto& [arguments, expected] : cases) {
    Words words = arguments;
    words.insert(words.begin(), "tune");
    EXPECT_THAT(run_vusim(words).err, HasSubstr(expected));
    EXPECT_FALSE(answer(words, 2).at("diagnostics").empty());
  }
}

}  // namespace
}  // namespace vusim::tune_test
