#include <gmock/gmock.h>
#include <unistd.h>

#include <csignal>

#include "sim/report/diagnostic_text.h"
#include "sim/run/packet.h"
#include "tools/options/run_options.h"

namespace vusim {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr Option kFiles{.name = "FILE", .help = "Files", .repeats = true, .required = true};
constexpr Option kFrom{"--from", "ub|gm", "Where the input is", "-f"};

Usage test_usage() {
  return {.name = "try",
          .summary = "Try things",
          .groups = {{"Arguments", {kFiles, kFrom}},
                     sweep_options(),
                     chip_options(),
                     seed_options(),
                     output_options(),
                     check_options(),
                     sync_options(),
                     report_options()}};
}

Expected<RunSettings> settings_of(const std::string& line, RunSettings defaults = {}) {
  const Expected<Arguments> arguments = parse_argument_line(test_usage(), line);
  if (!arguments) return arguments.errors();
  return read_run_settings(*arguments, std::move(defaults));
}

TEST(Arguments, OptionsAndPositionalsMayBeMixed) {
  const Expected<Arguments> arguments = parse_arguments(
      test_usage(),
      {"-D", "N=1", "a", "-DM=-2", "-f", "ub", "[b,c]", "--from=gm", "--json", "--", "-d"});
  ASSERT_TRUE(arguments);
  EXPECT_THAT(arguments->values(kFiles), ElementsAre("a", "[b,c]", "-d"));
  EXPECT_EQ(arguments->value(kFrom), "gm");
  EXPECT_TRUE(arguments->has(kJsonOption));
  EXPECT_EQ(params_text(read_run_settings(*arguments)->sweep.point(0)), "N=1, M=-2");
}

TEST(Arguments, HelpNeedsNothingElseAndMergesGroups) {
  EXPECT_TRUE(parse_arguments(test_usage(), {"-h"})->has(kHelpOption));
  const std::string help = help_text(test_usage());
  EXPECT_THAT(help, HasSubstr("Usage: vusim try [OPTIONS] FILE...\n"));
  EXPECT_THAT(help, HasSubstr("  -f, --from ub|gm "));
  EXPECT_LT(help.find("--seed"), help.find("--chip"));
}

TEST(RunSettings, ComeFromTheOptions) {
  const Expected<RunSettings> settings = settings_of(
      "a --seed 7 --chip 910b3 --no-check --werror --allow lossy --max-cycles 90 "
      "--max-instructions 5 --out 'z=my file.npy' -j 3");
  ASSERT_TRUE(settings);
  EXPECT_EQ(settings->sim.seed, 7);
  EXPECT_EQ(settings->sim.chip.cores(), 40);
  EXPECT_FALSE(settings->sim.check);
  EXPECT_TRUE(settings->sim.warnings_as_errors);
  EXPECT_THAT(settings->sim.allowed, ElementsAre(Code::Lossy));
  EXPECT_EQ(settings->sim.max_cycles, Cycles{90});
  EXPECT_EQ(settings->sim.max_instructions, 5);
  EXPECT_EQ(settings->outputs.at(0).path, "my file.npy");
  EXPECT_THAT(settings->sim.keep, ElementsAre("z"));
  EXPECT_EQ(settings->jobs, 3);
}

TEST(RunSettings, KeepTheCallersDefaults) {
  const RunSettings synced{.sim = {.auto_sync = true}};
  EXPECT_EQ(settings_of("a", synced)->sim.auto_sync, true);
  EXPECT_EQ(settings_of("a --no-auto-sync", synced)->sim.auto_sync, false);
}

TEST(RunSettings, MistakesGetACauseAndAFix) {
  const std::pair<const char*, const char*> cases[] = {
      {"", "needs FILE"},
      {"a --sede 1", "did you mean --seed?"},
      {"a --seed", "--seed needs a value"},
      {"a --seed --json", "--seed needs a value"},
      {"a --seed 1x", "--seed cannot be '1x'"},
      {"a --jobs 0", "from 1 to"},
      {"a --from l1", "one of ub, gm"},
      {"a --allow missing-barier", "did you mean missing-barrier?"},
      {"a --allow range", "cannot waive"},
      {"a --out z", "needs NAME=FILE"},
      {"a --out z=z.xlsx", ".npy"},
      {"a --auto-sync --no-auto-sync", "contradict"},
      {"a -D N", "needs NAME=VALUE"},
      {"a -D N=1,,2", "'' is not a value"},
      {"a -D N=1 -D N=2", "twice"},
      {"a -D N=4:1", "ends before it starts"},
      {"a -D N=1:4:0", "step above 0"},
      {"a -D N=0.5:4", "needs integers"},
      {"a -D N=1:2:3:4", "too many parts"},
      {"a -D N=1:250001", "[limit]"},
      {"a -D N=1:1000 -D M=1:1000", "[limit]"},
      {"a -D N=-9223372036854775807:9223372036854775807", "[limit]"},
  };
  for (const auto& [line, expected] : cases) {
    const Expected<RunSettings> settings = settings_of(line);
    ASSERT_FALSE(settings) << line;
    EXPECT_THAT(diagnostics_text(settings.errors()), HasSubstr(expected)) << line;
    EXPECT_EQ(exit_status(settings.errors()), ExitStatus::BadInput) << line;
  }
}

TEST(Sweep, IsTheProductOfListsAndRangesWithBothEnds) {
  const Sweep sweep = *parse_sweep({"N=1, 64:192:64", "T=f16,f32"});
  ASSERT_EQ(sweep.size(), 8);
  EXPECT_EQ(params_text(sweep.point(1)), "N=1, T=f32");
  EXPECT_EQ(params_text(sweep.point(2)), "N=64, T=f16");
  EXPECT_EQ(params_text(sweep.point(7)), "N=192, T=f32");
  EXPECT_EQ(parse_sweep({"N=1:10:4"})->size(), 3);
  EXPECT_EQ(parse_sweep({"N=1:250000"})->size(), kMaxSweepPoints);
  EXPECT_EQ(parse_sweep({})->size(), 1);
}

TEST(Packet, CarriesAWholeDiagnostic) {
  Diagnostic sent = diagnose(Code::Lossy, Place{"a", 1, 2, "text"}, "message", "fix");
  sent.related = Place{"b", 3, 4, "other"};
  sent.related_label = "label";
  sent.notes = {"one", "two"};
  sent.count = 5;
  EXPECT_EQ(diagnostics_text(unpack<Diagnostics>(pack(Diagnostics{sent, sent}))),
            diagnostics_text({sent, sent}));
}

// Some are empty and some are larger than a pipe holds.
std::string payload_of(std::size_t index) {
  return std::string(index % 100 == 7 ? 200'000 : index % 5, static_cast<char>(index));
}

TEST(ProcessPool, DeliversEveryResultInOrder) {
  for (const int jobs : {1, 2, 5}) {
    std::size_t next = 0;
    const auto collect = [&](std::size_t index, std::string_view bytes) {
      return index == next && bytes == payload_of(index) && ++next > 0;
    };
    EXPECT_FALSE(run_in_pool({.count = 1000, .work = payload_of, .collect = collect}, jobs));
    EXPECT_EQ(next, 1000);
  }
}

TEST(ProcessPool, StopsBusyWorkersWhenToldTo) {
  const auto work = [](std::size_t index) {
    if (index > 0) pause();
    return std::to_string(getpid());
  };
  std::string worker;
  const auto collect = [&](std::size_t, std::string_view bytes) {
    worker = bytes;
    return false;
  };
  EXPECT_FALSE(run_in_pool({.count = 10, .work = work, .collect = collect}, 2));
  EXPECT_NE(std::stoi(worker), getpid());
  EXPECT_EQ(kill(std::stoi(worker), 0), -1);
}

TEST(ProcessPool, NamesTheTaskOfAWorkerThatDies) {
  const std::pair<void (*)(), const char*> deaths[] = {
      {[] { raise(SIGKILL); }, "signal 9 (Killed) at N=41"},
      {[] { throw std::bad_alloc(); }, "ran out of memory at N=41"},
      {[] { throw std::runtime_error("fault"); }, "failed at N=41"}};
  for (const auto& death : deaths) {
    const auto work = [&](std::size_t index) {
      if (index == 41) death.first();
      return std::string();
    };
    const std::optional<Diagnostic> error =
        run_in_pool({.count = 100,
                     .work = work,
                     .collect = [](std::size_t, std::string_view) { return true; },
                     .describe = [](std::size_t index) { return "N=" + std::to_string(index); }},
                    2);
    ASSERT_TRUE(error);
    EXPECT_THAT(error->message, HasSubstr(death.second));
  }
}

}  // namespace
}  // namespace vusim
