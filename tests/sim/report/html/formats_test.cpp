// Every view of a timeline tells the same story as the JSON, and users' text stays text in each.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>
#include <nlohmann/json.hpp>
#include <sstream>

#include "sim/report/html/pages.h"
#include "sim/report/perfetto.h"
#include "sim/report/run_json.h"
#include "sim/report/run_text.h"
#include "sim/report/timeline_text.h"
#include "tests/support/run_program.h"

namespace vusim {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::Not;

// By pipe and then by cause, summed over the cores.
using CyclesByPipe = std::map<std::string, std::map<std::string, std::int64_t>>;

constexpr std::string_view kDataOpening = R"(<script type="application/json">)";

Result run_fixture(const std::string& name, const Params& params = {}) {
  SimOptions options = html::with_figure_data();
  options.waveform = true;
  const std::string path = VUSIM_SOURCE_DIR "/tests/browser/programs/" + name + ".vasm";
  return simulate(assemble_parsed(parse_file(path), params), options);
}

std::vector<std::string> figure_texts(const std::string& page) {
  std::vector<std::string> texts;
  for (std::size_t at = page.find(kDataOpening); at != std::string::npos;
       at = page.find(kDataOpening, at)) {
    at += kDataOpening.size();
    texts.push_back(page.substr(at, page.find("</script>", at) - at));
  }
  return texts;
}

json first_run_of(const std::string& page) {
  return json::parse(figure_texts(page).at(0))["runs"][0];
}

CyclesByPipe cycles_in_page(const json& run) {
  CyclesByPipe cycles;
  for (const json& lane : run["lanes"]) {
    std::int64_t reached = 0;
    for (const json& span : lane["spans"]) {
      EXPECT_GE(span["begin"], reached) << "spans overlap";
      reached = span["end"];
      const std::int64_t length = reached - span["begin"].get<std::int64_t>();
      const json split = span.contains("cause") ? json{{span["cause"], length}} : span["cycles"];
      for (const auto& part : split.items()) {
        cycles[lane["pipe"]][part.key()] += part.value().get<std::int64_t>();
      }
    }
    EXPECT_LE(reached, run["cycles"]);
  }
  return cycles;
}

CyclesByPipe cycles_in_trace(const json& trace) {
  std::map<int, std::string> tracks;
  CyclesByPipe cycles;
  for (const json& event : trace["traceEvents"]) {
    if (event["name"] == "thread_name") tracks[event["tid"]] = event["args"]["name"];
    if (event["ph"] != "X" || event["cat"] == "flag") continue;
    const json& cause = event["cat"] == "stall" ? event["name"] : event["cat"];
    cycles[tracks.at(event["tid"])][cause] += event["dur"].get<std::int64_t>();
  }
  return cycles;
}

// The JSON averages over the cores, which may move each figure by a cycle.
void expect_as_in_json(CyclesByPipe cycles, const json& run) {
  const double cores = run["cores"];
  const double rounding = cores == 1 ? 0 : 1;
  for (const auto& pipe : run["pipes"].items()) {
    SCOPED_TRACE(pipe.key());
    const json& usage = pipe.value();
    const int stalled = usage["stalled"];
    EXPECT_EQ(usage["working"].get<int>() + stalled + usage["idle"].get<int>(), run["cycles"]);
    double not_idle = 0;
    for (const auto& part : cycles[pipe.key()]) {
      const double average = static_cast<double>(part.second) / cores;
      const json& stated = part.first == "working" ? usage : usage["stalls"];
      EXPECT_NEAR(average, stated.value(part.first, 0), rounding) << part.first;
      not_idle += average;
    }
    EXPECT_NEAR(not_idle + usage["idle"].get<double>(), run["cycles"], rounding);
  }
}

struct FormatCase {
  std::string name;
  std::string fixture;
  Params params;
  bool summarised = false;
};

class Formats : public testing::TestWithParam<FormatCase> {};

TEST_P(Formats, AgreeWithTheJson) {
  const Result result = run_fixture(GetParam().fixture, GetParam().params);
  ASSERT_TRUE(result.ran);
  const json run = json::parse(run_json(result).text());
  const std::string page = html::run_page(result);
  const json shown = first_run_of(page);
  const json trace = json::parse(*perfetto_trace(result));

  expect_as_in_json(cycles_in_page(shown), run);
  EXPECT_EQ(cycles_in_trace(trace), cycles_in_page(shown));
  EXPECT_EQ(shown["cycles"], run["cycles"]);
  EXPECT_EQ(trace["otherData"]["cycles"], run["cycles"]);
  EXPECT_EQ(shown["summarised"] != "", GetParam().summarised);

  const std::string verdict = run["verdict"];
  EXPECT_THAT(page, HasSubstr(html::callout(verdict).markup()));
  EXPECT_THAT(page, HasSubstr(doubt_text(result) + traffic_sentence(result)));
  EXPECT_EQ(trace["otherData"]["verdict"], verdict);
  EXPECT_THAT(run_text_report(result), HasSubstr(wrap(verdict)));

  std::map<int, json> lines;
  for (const json& line : shown["lines"]) lines[line["line"]] = line;
  for (const json& line : run["lines"]) {
    const json& cost = line["on_last_core"];
    json cycles = cost["stalls"];
    if (cost["working"] != 0) cycles["working"] = cost["working"];
    EXPECT_EQ(lines[line["line"]]["cycles"], cycles) << line;
    EXPECT_EQ(lines[line["line"]]["count"], cost["count"]) << line;
  }
}

INSTANTIATE_TEST_SUITE_P(Runs, Formats,
                         testing::Values(FormatCase{"Sum", "sum"},
                                         FormatCase{"Conflicts", "faulty"},
                                         FormatCase{"TwoCores", "tiles"},
                                         FormatCase{"Long",
                                                    "tiles",
                                                    {{"N_CORES", 3}, {"TILES", 170}, {"TILE", 64}},
                                                    /*summarised=*/true}),
                         [](const auto& instance) { return instance.param.name; });

TEST(PerfettoTrace, HasAnArrowForEachFlagThatEndsInsideSlices) {
  const json trace = json::parse(*perfetto_trace(run_fixture("tiles")));
  std::map<int, std::map<std::string, json>> flows;
  json slice;
  for (const json& event : trace["traceEvents"]) {
    if (event["ph"] == "X") slice = event;
    if (event["ph"] != "s" && event["ph"] != "f") continue;
    flows[event["id"]][event["ph"]] = event;
    EXPECT_EQ(event["tid"], slice["tid"]);
    EXPECT_EQ(event["ts"], slice["ts"]);
  }
  constexpr std::size_t kFlagsPerCore = 4 * 4 + 4;
  EXPECT_EQ(flows.size(), 2 * kFlagsPerCore);
  for (auto& flow : flows) EXPECT_LE(flow.second.at("s")["ts"], flow.second.at("f")["ts"]);
}

TEST(Waveform, DeclaresEverySignalAndRunsForward) {
  std::istringstream vcd(run_fixture("tiles").timing.waveform);
  std::map<std::string, std::size_t> widths;
  std::int64_t time = -1;
  int changes = 0;
  for (std::string line; std::getline(vcd, line);) {
    std::istringstream words(line);
    std::string first;
    std::string kind;
    std::string code;
    std::size_t width = 0;
    words >> first;
    if (first == "$var" && words >> kind >> width >> code) widths[code] = width;
    if (first.starts_with('#')) {
      EXPECT_GT(std::stoll(first.substr(1)), time);
      time = std::stoll(first.substr(1));
    } else if (line.starts_with('b') && words >> code) {
      EXPECT_LE(first.size() - 1, widths[code]) << line;
      ++changes;
    }
  }
  EXPECT_GT(time, 0);
  EXPECT_GT(changes, 0);
}

TEST(TimelineText, DrawsEachCycleOfAShortRun) {
  const Result result = run_text(R"(.in x ub f32[64]
.out z ub f32[1]
WholeReduceSum z, x
PipeBarrier V
)",
                                 html::with_figure_data());
  // 7 cycles to reach V, 7 of work, and 28 until the result is written.
  const std::string text = timeline_text(result);
  EXPECT_THAT(text, HasSubstr(" iiiiiii#######" + std::string(28, 'b') + "\n"));
  EXPECT_THAT(text, HasSubstr("*   3 WholeReduceSum   V    iiiiiii#######" + std::string(28, '-')));
  EXPECT_THAT(text, HasSubstr("stalls: i issue  b barrier\n"));
}

TEST(TimelineText, FitsThePageHoweverLongTheRun) {
  std::istringstream text(timeline_text(run_fixture("tiles", {{"TILES", 100}})));
  int rows = 0;
  for (std::string row; std::getline(text, row); ++rows) EXPECT_LE(row.size(), kPageWidth) << row;
  EXPECT_LT(rows, 60);
}

TEST(UsersText, StaysTextInEveryFormat) {
  const std::string markup = "</script><!--<b x=\"\">&\x1b[31m";
  const std::string program =
      ".in x ub f32[64]\n.out z ub f32[64]\nAbs z, x ; " + markup + "\nExp z, z ; " + markup + "\n";
  const Result result = simulate(assemble_parsed(parse_text(markup + ".vasm", program), {}),
                                 html::with_figure_data());
  ASSERT_TRUE(result.ran);
  ASSERT_FALSE(result.diagnostics.empty());

  const std::string page = html::run_page(result);
  EXPECT_THAT(page, HasSubstr("<title>&lt;/script&gt;&lt;!--&lt;b x=&quot;&quot;&gt;&amp;?[31m"));
  EXPECT_THAT(page, Not(HasSubstr("<b x")));
  EXPECT_THAT(page, Not(HasSubstr("<!--")));
  for (const std::string& data : figure_texts(page)) EXPECT_THAT(data, Not(HasSubstr("<")));
  EXPECT_THAT(first_run_of(page)["lines"][2]["text"].get<std::string>(), HasSubstr("</script>"));

  const std::string trace = *perfetto_trace(result);
  EXPECT_EQ(json::parse(trace)["otherData"]["program"], markup + ".vasm");
  for (const std::string& text : {page, trace, timeline_text(result), run_text_report(result)}) {
    EXPECT_THAT(text, Not(HasSubstr("\x1b")));
  }
}

TEST(Html, EscapesTextAndAttributesButNotMarkup) {
  EXPECT_EQ(html::link("a\"b", "1 < " + html::strong("2 & 3")).markup(),
            "<a href=\"a&quot;b\">1 &lt; <strong>2 &amp; 3</strong></a>");
  EXPECT_EQ(html::code("one\n\n<two>\n").markup(), "<code>one\n\n&lt;two&gt;\n</code>");
}

TEST(Html, APageJoinsItsModulesAndHoldsSeveralFigures) {
  const Result sum = run_fixture("sum");
  const std::string page =
      html::page("Lesson", html::run_figure(sum, html::kTimelineOnly) +
                               html::instruction_figure(sum, Opcode::WholeReduceSum) +
                               html::instruction_figure(sum, Opcode::Exp));
  EXPECT_THAT(page, Not(HasSubstr("\nimport ")));
  const std::vector<std::string> figures = figure_texts(page);
  ASSERT_EQ(figures.size(), 2);
  const json repeat = json::parse(figures[1])["runs"][0]["ops"][0]["detail"]["repeats"][0];
  EXPECT_EQ(repeat["operands"][0]["active"], std::string(25, '1') + std::string(39, '0'));
}

TEST(Html, AProgramOfManyLinesIsCutToThoseThatMatter) {
  std::string program = ".in x ub f32[4096]\n.out z ub f32[4096]\n";
  for (int line = 0; line < 6000; ++line) program += "Abs z, x\n";
  program += "Exp z, x, repeat=64\n";
  SimOptions options = html::with_figure_data();
  options.check = false;
  const json shown = first_run_of(html::run_page(run_text(program, options)));
  EXPECT_THAT(shown["summarised"].get<std::string>(), HasSubstr("The source is cut"));
  EXPECT_EQ(shown["lines"].back()["text"], "Exp z, x, repeat=64");
}

}  // namespace
}  // namespace vusim
