#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "sim/report/diagnostic_text.h"
#include "tests/support/run_process.h"
#include "tools/explain/calls.h"
#include "tools/explain/examples.h"
#include "tools/explain/prose.h"
#include "tools/explain/topics.h"

namespace vusim::explain {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using Document = nlohmann::json;

const Context kContext{.programs_folder = VUSIM_SOURCE_DIR "/programs"};

Explanation explained(std::string_view topic) {
  const Expected<Explanation> answer = explain_topic(topic, kContext);
  if (!answer) throw std::runtime_error(diagnostics_text(answer.errors()));
  return *answer;
}

Document article(std::string_view topic, std::string_view kind) {
  for (const Document& found : Document::parse(explained(topic).json.text())) {
    if (found["kind"] == kind) return found;
  }
  throw std::runtime_error("no article on " + std::string(topic));
}

TEST(Explain, HasAnArticleOnEveryTopicThatItLists) {
  const Document topics = Document::parse(list_topics(kContext).json.text());
  const std::size_t directives = 1;
  EXPECT_EQ(topics.size(), kOpcodeCount - directives + codes().size() + kStallReasonCount +
                               kContext.chip.parameters().size() + library_calls().size());
  for (const Document& topic : topics) {
    const std::string name = topic["name"];
    EXPECT_NE(topic["summary"], "") << name;
    EXPECT_EQ(article(name, topic["kind"].get<std::string>())["name"], name);
  }
}

TEST(Explain, RunsEveryInstructionsExampleCleanlyOnAllItsTypes) {
  for (const Instruction& row : instructions()) {
    if (row.family == Family::Discard) continue;
    for (const Example& example : run_examples(row, default_chip())) {
      EXPECT_EQ(diagnostics_text(example.result.diagnostics), "") << example.source;
      EXPECT_FALSE(uses_of(row.opcode, example).empty()) << row.name;
    }
    if (is_vector(row.opcode) || is_transfer(row.opcode)) {
      const Document data = article(row.name, "instruction");
      if (works_in_blocks(row.opcode) || is_transfer(row.opcode)) {
        EXPECT_THAT(data["picture"].get<std::string>(), HasSubstr("\ndst ")) << row.name;
      }
      EXPECT_FALSE(data["cost"]["cases"].empty()) << row.name;
    }
    const std::string text = explained(row.name).text;
    for (const std::string_view line : split(text, "\n")) {
      EXPECT_LE(display_width(line), kPageWidth) << line;
    }
  }
}

TEST(Explain, KnowsAnInstructionByAllItsNames) {
  for (const char* name : {"BlockReduceSum", "vcgadd", "ReduceDataBlockSum", "block_reduce_sum"}) {
    const Document data = article(name, "instruction");
    EXPECT_EQ(data["name"], "BlockReduceSum");
    EXPECT_EQ(data["mnemonic"], "vcgadd");
    EXPECT_EQ(data["new_name"], "ReduceDataBlockSum");
  }
}

TEST(Explain, KnowsTheNewerApisCalls) {
  EXPECT_THAT(
      explained("ReduceRepeat").text,
      testing::AllOf(HasSubstr("ReduceRepeat<ReduceType::SUM>"), HasSubstr("WholeReduceMin")));
}

TEST(Explain, ShowsWhatACallIssues) {
  EXPECT_THAT(
      explained("AscendC::ReduceSum").text,
      testing::ContainsRegex("256\\);\n +SetMaskCount\n +SetVectorMask 256\n +WholeReduceSum"));
  EXPECT_THAT(explained("EnQue").text, HasSubstr("queue.EnQue(x);\n      SetFlag MTE2_V, 0\n"));
  EXPECT_THAT(explained("SoftMax").text, HasSubstr("stand-in"));
  for (const LibraryCall& call : library_calls()) {
    std::vector<std::string> names = call.other_names;
    names.push_back(call.name);
    for (const std::string& name : names) {
      EXPECT_EQ(Document::parse(explained(name).json.text()).size(), 1) << name;
    }
  }
}

TEST(Explain, DrawsTheLanesWithTheirValues) {
  EXPECT_EQ(article("BlockReduceSum", "instruction")["picture"],
            "lane          0  1  2  3  4  5  6  7 |  8  9 10 11 12 13 14 15 ... 63\n"
            "src           1  2  3  4  5  6  7  8 |  9 10 11 12 13 14 15 16 ... 64\n"
            "             \\_____________________/   \\_____________________/\n"
            "dst                     36                       100           ... 484\n");
  EXPECT_THAT(explained("WholeReduceSum").text, HasSubstr(" 2080\n"));  // 64 * 65 / 2
  EXPECT_THAT(explained("SetVectorMask").text, HasSubstr(" 11 12 13  . 15 16  . 18 |  ."));
}

TEST(Explain, GivesKeysWithTheirUnitsAndRanges) {
  const Document keys = article("WholeReduceMax", "instruction")["keys"];
  EXPECT_EQ(keys[0]["max"], kMaxRepeats);
  EXPECT_EQ(keys[1]["name"], "dst_rep");
  EXPECT_EQ(keys[1]["unit"], "results");
  EXPECT_EQ(keys[4]["default"], "value_index");
}

TEST(Explain, TakesCostsFromTheChosenChip) {
  const ProcessResult run =
      run_vusim({"explain", "vcadd", "--set", "rate.whole_reduce=3", "--json"});
  const Document cost = Document::parse(run.out)["topics"][0]["cost"];
  EXPECT_EQ(cost["cases"][0]["working"], 3);
  EXPECT_EQ(cost["cases"][0]["latency"],
            default_chip().find("latency.whole_reduce_sum_f32")->value);
  EXPECT_THAT(cost["parameters"].dump(), HasSubstr(R"("tag":"user")"));
  EXPECT_THAT(explained("BlockReduceSum").text,
              HasSubstr("rate.block_reduce_f32_partial = 7 cycles/repeat, assumed"));
}

TEST(Explain, NamesTheInstructionsThatAParameterTimes) {
  EXPECT_EQ(article("rate.transcendental", "parameter")["instructions"],
            Document({"Div", "Exp", "Ln", "Sqrt"}));
}

// Runs the example's commands as a user would, and gives the last one's result.
ProcessResult follow_example(const Document& example) {
  const TempDir folder;
  const std::string file = example["file"];
  if (file.starts_with("example.")) folder.write(file, example["source"].get<std::string>());
  ProcessResult result;
  for (const std::string command : example["commands"]) {
    const std::vector<std::string_view> words = split(command, " ");
    std::vector<std::string> arguments(words.begin(), words.end());
    if (arguments.front() == "vusim") arguments.front() = VUSIM_BIN_DIR "/vusim";
    result = run_process(arguments, {.directory = folder.path()});
  }
  return result;
}

TEST(Explain, ShowsForEachDiagnosticAnExampleThatGivesIt) {
  for (const CodeInfo& code : codes()) {
    const Document data = article(code.name, "diagnostic");
    const std::string tag = "[" + std::string(code.name) + "]";
    EXPECT_NE(data["fix"], "") << code.name;
    if (code.code == Code::Wrapped && !kClangCanLoadTheRuntime) continue;
    const ProcessResult run = follow_example(data["example"]);
    EXPECT_THAT(run.err, HasSubstr(tag));
    EXPECT_GE(run.status, static_cast<int>(code.status)) << code.name;
    const std::string repaired = data["example"]["repaired"];
    if (repaired.empty()) continue;
    EXPECT_THAT(data["example"]["report"].get<std::string>(), HasSubstr(tag));
    EXPECT_EQ(run_vusim({"run", repaired, "--werror"}).status, 0) << repaired;
  }
}

TEST(Explain, MentionsTheReportOnSharedFlagIds) {
  EXPECT_THAT(explained("flag-misuse").text, HasSubstr("PTOAS/issues/823"));
}

TEST(Explain, ShowsForEachStallReasonAProgramThatHasIt) {
  for (std::size_t index = 0; index < kStallReasonCount; ++index) {
    const std::string_view name = name_of(static_cast<StallReason>(index));
    EXPECT_GT(article(name, "stall")["example"]["stalled"], 0) << name;
  }
}

TEST(Explain, GivesBothMeaningsOfASharedName) {
  const std::string text = explained("bank_conflict").text;
  EXPECT_THAT(text, HasSubstr("bank-conflict (diagnostic)"));
  EXPECT_THAT(text, HasSubstr("bank-conflict (stall reason)"));
}

TEST(Explain, OffersTheNearestNameForAnUnknownTopic) {
  const std::pair<const char*, const char*> cases[] = {
      {"BlokReduceSum", "did you mean BlockReduceSum?"},
      {"vcgad", "did you mean vcgadd?"},
      {"missing", "did you mean missing-barrier or missing-flag?"},
      {"write_rate", "did you mean gm.write_rate?"},
      {"", "`vusim explain` lists the topics"},
      {"\x1b[31mnothing at all", "`vusim explain` lists the topics"},
  };
  for (const auto& [topic, fix] : cases) {
    const ProcessResult run = run_vusim({"explain", topic});
    EXPECT_EQ(run.status, 2) << topic;
    EXPECT_THAT(run.err, HasSubstr(fix));
    EXPECT_THAT(run.err, Not(HasSubstr("\x1b")));
  }
  EXPECT_EQ(Document::parse(run_vusim({"explain", "nothing", "--json"}).out)["ok"], false);
}

TEST(Explain, KeepsTheInstructionReferenceUpToDate) {
  const ProcessResult run = run_vusim({"explain", "--reference"});
  EXPECT_TRUE(run.out == file_content(VUSIM_SOURCE_DIR "/docs/instructions.md"))
      << "docs/instructions.md is stale. From the repository's root, run:\n"
         "  build/bin/vusim explain --reference > docs/instructions.md";
}

}  // namespace
}  // namespace vusim::explain
