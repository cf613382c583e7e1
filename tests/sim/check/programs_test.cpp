// The checker against the programs that ship: the faults, their twins, and the library with its
// synchronisation taken out piece by piece.
#include <gmock/gmock.h>

#include <filesystem>
#include <map>
#include <set>

#include "sim/check/fix.h"
#include "tests/sim/check/support.h"
#include "tests/support/temp_dir.h"

namespace vusim {
namespace {

struct Fault {
  std::string name;
  Strings findings;
  std::string_view explanation;  // is part of a message, a fix or a note
};

const std::vector<Fault>& faults() {
  static const std::vector<Fault> all{
      {"half-sum-rounding", {"mismatch@5"}, "z"},
      {"half-sum-overflow", {"mismatch@5", "overflow@8?"}, "40000"},
      {"stride-unit", {"mismatch@6"}, "z["},
      {"stride-too-large", {"range@8"}, "255"},
      {"stride-wrapped",
       {"mismatch@7", "self-overwrite@9?", "uninitialised@11<6"},
       "repeat 1 of Muls overwrites"},
      {"repeat-underflow", {"range@9"}, "21"},
      {"repeat-too-large", {"range@7"}, "260"},
      {"tail-lanes-enter", {"uninitialised@9<6"}, "58 elements that nothing wrote"},
      {"full-lanes-leave", {"mismatch@7"}, "70"},
      {"lost-tail", {"mismatch@8"}, "960"},
      {"stale-tile", {"uninitialised@13<5"}, "58 elements that nothing wrote"},
      {"tail-copy-too-long", {"out-of-bounds@7<4"}, "44 bytes"},
      {"tail-copy-too-short", {"mismatch@7", "uninitialised@13<6"}, "DataCopyPad"},
      {"packed-offsets", {"misaligned@8"}, "24"},
      {"partials-overrun", {"out-of-bounds@12<6"}, "weights"},
      {"ub-exceeded", {"ub-overflow@7"}, "8192"},
      {"reserved-scratch", {"reserved-ub@8<12?"}, "4096 bytes of z"},
      {"missing-barrier", {"missing-barrier@9<8"}, "`PipeBarrier V`"},
      {"copies-collide", {"missing-barrier@9<8"}, "`PipeBarrier MTE2`"},
      {"early-scalar-read", {"missing-flag@10<8"}, "a barrier on V orders only V"},
      {"reuse-during-copy", {"missing-barrier@9<9?", "missing-flag@9<12"}, "`SetFlag MTE3_V, 0`"},
      {"wait-never-set", {"deadlock@9<12"}, "V_MTE2, 1"},
      {"flag-left-set", {"flag-misuse@15"}, "`WaitFlag V_MTE2, 1`"},
      {"flag-set-twice", {"flag-misuse@13<11"}, "set again"},
      {"counter-mode-left-on",
       {"ignored-repeat@12<8?", "mask-leak@8?", "uninitialised@6"},
       "88 elements of 128 unwritten"},
      {"mask-not-restored", {"mask-leak@9?", "mismatch@7"}, "ResetMask"},
      {"missing-sync-all", {"core-race@20<17", "mismatch@9", "uninitialised@20<8"}, "SyncAll"},
      {"cache-line-shared", {"stale-cache@9<9"}, "a 64-byte line of its own"},
      {"accumulate-in-first-source", {"overlap@9"}, "only src1 may accumulate"},
  };
  return all;
}

std::string fault_path(const std::string& name) {
  return VUSIM_SOURCE_DIR "/programs/faults/" + name + ".vasm";
}

Diagnostics findings_in(const std::string& path, std::string_view text) {
  return simulate(assemble_parsed(parse_text(path, text), {})).diagnostics;
}

Diagnostics findings_in(const std::string& path) { return findings_in(path, file_content(path)); }

FixedProgram fix_file(const std::string& path, std::string_view text) {
  return fix_program(text, path, [&](std::string_view each) { return findings_in(path, each); });
}

std::string all_words(const Diagnostics& findings) {
  std::string words;
  for (const Diagnostic& finding : findings) {
    words += fmt::format("{}\n{}\n", finding.message, finding.fix);
    for (const std::string& note : finding.notes) words += note + "\n";
  }
  return words;
}

TEST(Faults, AreFoundAtTheirLinesAndTheirTwinsAreSilent) {
  for (const Fault& fault : faults()) {
    SCOPED_TRACE(fault.name);
    const Diagnostics findings = findings_in(fault_path(fault.name));
    EXPECT_EQ(summaries(findings), fault.findings);
    EXPECT_THAT(all_words(findings), ::testing::HasSubstr(fault.explanation));
    EXPECT_EQ(codes_at_lines(findings_in(fault_path(fault.name + "-fixed"))), Strings{});
  }
}

TEST(Faults, AreAllListedHere) {
  const std::filesystem::directory_iterator files(VUSIM_SOURCE_DIR "/programs/faults");
  EXPECT_EQ(std::distance(begin(files), end(files)), 2 * std::ssize(faults()) + 1);
  EXPECT_EQ(codes_at_lines(findings_in(fault_path("shared-flag-id"))), Strings{});
}

TEST(Faults, GiveTheWrongValuesThatTheyDescribe) {
  const auto first_output = [](const std::string& name, std::int64_t index = 0) {
    return simulate(assemble_shipped("faults/" + name + ".vasm")).values_of("z")->value(index);
  };
  EXPECT_EQ(first_output("half-sum-rounding"), 1);
  EXPECT_EQ(first_output("half-sum-overflow"), INFINITY);
  EXPECT_EQ(first_output("full-lanes-leave"), 12);
  EXPECT_EQ(first_output("mask-not-restored"), 24);
  EXPECT_EQ(first_output("stale-tile", 1), 64);
}

TEST(Faults, OneRoundOfReuseIsClean) {
  const Result result =
      simulate(assemble_shipped("faults/reuse-during-copy.vasm", {{"ROUNDS", std::int64_t{1}}}));
  EXPECT_EQ(summaries(result.diagnostics), Strings{});
}

TEST(Faults, AutoSyncMendsOnlyWhatTheCompilerDoes) {
  const auto passes = [](const std::string& name) {
    return simulate(assemble_shipped("faults/" + name + ".vasm"), {.auto_sync = true}).ok();
  };
  EXPECT_TRUE(passes("missing-barrier"));
  EXPECT_TRUE(passes("early-scalar-read"));
  EXPECT_FALSE(passes("copies-collide"));
  EXPECT_FALSE(passes("reuse-during-copy"));
}

TEST(Faults, OfSynchronisationAreMendedByFix) {
  for (const char* name :
       {"missing-barrier", "copies-collide", "early-scalar-read", "reuse-during-copy"}) {
    const FixedProgram fixed = fix_file(fault_path(name), file_content(fault_path(name)));
    EXPECT_FALSE(fixed.added.empty()) << name;
    EXPECT_EQ(summaries(fixed.remaining), Strings{}) << fixed.text;
  }
}

Strings library_programs() {
  Strings paths;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(VUSIM_SOURCE_DIR "/programs")) {
    const std::filesystem::path folder = entry.path().parent_path().filename();
    if (entry.path().extension() == ".vasm" && folder != "faults" && folder != "measured" &&
        entry.path().string().find("/programs/ascendc/") == std::string::npos) {
      paths.push_back(entry.path());
    }
  }
  std::sort(paths.begin(), paths.end());
  return paths;
}

using Lines = std::set<int>;

// The lines of each barrier, and of each flag pair. In a loop one SetFlag may pair with two
// WaitFlags, or the reverse; all such lines go together, or the mutant would merely deadlock.
std::set<Lines> synchronisation_of(const Trace& trace, const std::string& path) {
  std::map<int, Lines> groups;
  std::map<std::pair<CoreIndex, std::size_t>, std::vector<int>> unconsumed;
  trace.for_each_op([&](OpRef ref, const Op& op) {
    if (!is_sync(op.opcode) || trace[op.site].file != path) return;
    const int line = trace[op.site].line;
    std::vector<int>& sets = unconsumed[{ref.core, index_of(op.flag)}];
    if (op.opcode == Opcode::SetFlag) {
      sets.push_back(line);
    } else if (op.opcode == Opcode::WaitFlag && !sets.empty()) {
      Lines joined{line, sets.front()};
      joined.merge(groups[line]);
      joined.merge(groups[sets.front()]);
      for (const int member : joined) groups[member] = joined;
      sets.erase(sets.begin());
    } else if (op.opcode == Opcode::SyncAll || !trails(trace, ref)) {
      groups[line] = {line};
    }
  });
  std::set<Lines> distinct;
  for (const auto& [line, group] : groups) distinct.insert(group);
  return distinct;
}

void expect_objection_to_each_removal(const std::string& path, int& mutants) {
  const std::string text = file_content(path);
  const Result original = simulate(assemble_parsed(parse_text(path, text), {}));
  const Strings before = summaries(hazards_in(original.diagnostics));
  const Strings all_before = summaries(original.diagnostics);
  for (const Lines& lines : synchronisation_of(original.program.trace, path)) {
    const std::string called_redundant = fmt::format("redundant-barrier@{}?", *lines.begin());
    if (std::count(all_before.begin(), all_before.end(), called_redundant) > 0) continue;
    SCOPED_TRACE(fmt::format("{} without line {}", path, *lines.begin()));
    const std::string mutant = without_lines(text, {lines.begin(), lines.end()});
    const Diagnostics found = hazards_in(findings_in(path, mutant));
    EXPECT_NE(summaries(found), before);
    ++mutants;

    const auto is_race = [](const Diagnostic& each) { return each.code == Code::CoreRace; };
    if (std::any_of(found.begin(), found.end(), is_race)) continue;
    const FixedProgram fixed = fix_file(path, mutant);
    EXPECT_FALSE(has_errors(fixed.remaining)) << fixed.text;
    EXPECT_EQ(summaries(hazards_in(fixed.remaining)), Strings{}) << fixed.text;
  }
}

TEST(Library, EveryBarrierAndFlagPairIsMissedAndFixPutsItBack) {
  int mutants = 0;
  for (const std::string& path : library_programs())
    expect_objection_to_each_removal(path, mutants);
  EXPECT_GE(mutants, 20);
  RecordProperty("mutants", mutants);
}

}  // namespace
}  // namespace vusim
