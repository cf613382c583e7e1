#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "sim/chip/chip.h"
#include "tests/support/temp_dir.h"

namespace vusim {
namespace {

using testing::HasSubstr;

TEST(Profile, BuiltInChips) {
  EXPECT_THAT(built_in_chip_names(), testing::ElementsAre("910b", "910b3", "910b4"));
  EXPECT_EQ(default_chip().name(), "910b");
  EXPECT_EQ(default_chip().cores(), 48);
  EXPECT_EQ(default_chip().clock_mhz(), 1850);
  const Expected<Chip> small = load_chip("910B3");
  ASSERT_TRUE(small);
  EXPECT_EQ(small->name(), "910b3");
  EXPECT_EQ(small->cores(), 40);
  EXPECT_EQ(small->clock_mhz(), 1800);
}

TEST(Profile, EveryParameterSaysWhatItIsAndWhereItComesFrom) {
  for (const std::string& name : built_in_chip_names()) {
    const Chip chip = *load_chip(name);
    for (const ChipParameter& parameter : chip.parameters()) {
      SCOPED_TRACE(parameter.key);
      EXPECT_NE(parameter.tag, Tag::User);
      EXPECT_FALSE(parameter.source.empty());
      EXPECT_FALSE(parameter.description.empty());
      EXPECT_GT(range_of(parameter).max, 0) << "unknown unit " << parameter.unit;
      EXPECT_TRUE(chip.with(parameter.key, parameter.value));
    }
  }
}

TEST(Profile, AFileStatesOnlyWhatDiffers) {
  const TempDir dir;
  const std::string path = dir.write("lab.toml", R"(format = 1
name = "lab"
base = "910b3"
latency.add = 20
"latency.sub" = 21
[gm]
read_rate = 50.5
[latency.mul]
value = 22
tag = "measured"
source = "our board"
)");
  const Expected<Chip> chip = load_chip(path, {"latency.sub = 30"});
  ASSERT_TRUE(chip) << chip.errors().front().message;
  EXPECT_EQ(chip->name(), "lab");
  EXPECT_EQ(chip->cores(), 40);
  EXPECT_EQ(chip->find("latency.add")->value, 20);
  EXPECT_EQ(chip->find("latency.add")->tag, Tag::User);
  EXPECT_EQ(chip->find("latency.add")->source, path);
  EXPECT_EQ(chip->find("latency.sub")->value, 30);
  EXPECT_EQ(chip->find("gm.read_rate")->value, 50.5);
  EXPECT_EQ(chip->find("latency.mul")->tag, Tag::Measured);
  EXPECT_EQ(chip->find("latency.mul")->source, "our board");
  EXPECT_EQ(chip->find("latency.max")->value, 16);
}

TEST(Profile, ACopyOfTheBuiltInFileLoads) {
  const Expected<Chip> chip = load_chip(VUSIM_SOURCE_DIR "/sim/chip/profiles/910b.toml");
  ASSERT_TRUE(chip);
  EXPECT_EQ(format_profile(*chip, "copy"), "base = \"910b\"\nformat = 1\nname = \"copy\"\n");
}

TEST(Profile, WhatIsWrittenReadsBack) {
  const std::string awkward = "a \"quoted\"\\ name\n";
  const Chip chip = *load_chip("910b3")->with("gm.read_rate", 51.25, Tag::Fitted, awkward);
  const TempDir dir;
  const Expected<Chip> again = load_chip(dir.write("my.toml", format_profile(chip, awkward)));
  ASSERT_TRUE(again);
  EXPECT_EQ(again->name(), "a \"quoted\"\\ name ");  // a name is one line
  EXPECT_EQ(again->cores(), 40);
  EXPECT_EQ(again->find("gm.read_rate")->value, 51.25);
  EXPECT_EQ(again->find("gm.read_rate")->tag, Tag::Fitted);
  EXPECT_EQ(again->find("gm.read_rate")->source, awkward);
}

TEST(Profile, ErrorsInAFileNameTheirLine) {
  const struct {
    const char* text;
    const char* says;
  } cases[] = {
      {"latency.ad = 3", "did you mean `latency.add`"},
      {"mask_delay = 3", "did you mean `vector.mask_delay`"},
      {"latency.add = -1", "whole number from 0"},
      {"latency.add = 1.5", "whole number"},
      {"latency.add = 9223372036854775807", "cannot be"},
      {"gm.bandwidth = 0", "from 0.01"},
      {"gm.bandwidth = nan", "cannot be"},
      {"gm.bandwidth = inf", "cannot be"},
      {"cores = 0", "from 1 to 256"},
      {"cores = \"many\"", "not a number"},
      {"cores = [1]", "not a number"},
      {"cores = {tag = \"measured\"}", "has no value"},
      {"cores = {value = 4, tag = \"guessed\"}", "not a tag"},
      {"cores = {value = 4, sauce = \"\"}", "no field `sauce`"},
      {"cores = {value = 4, unit = \"MHz\"}", "counts cores"},
      {"format = 2", "format 1 only"},
      {"base = \"910z\"", "910b, 910b3"},
      {"name = 3", "must be text"},
      {"cores = = 4", "not TOML"},
  };
  const TempDir dir;
  for (const auto& bad : cases) {
    SCOPED_TRACE(bad.text);
    const std::string path = dir.write("bad.toml", std::string("# first line\n") + bad.text);
    const Expected<Chip> chip = load_chip(path);
    ASSERT_FALSE(chip);
    const Diagnostic& error = chip.errors().front();
    EXPECT_EQ(error.code, Code::Input);
    EXPECT_EQ(error.place.file, path);
    EXPECT_EQ(error.place.line, 2);
    EXPECT_EQ(error.place.text, bad.text);
    EXPECT_THAT(error.message + " " + error.fix, HasSubstr(bad.says));
  }
}

TEST(Profile, ADeeplyNestedKeyIsRefused) {
  std::string key;
  for (int depth = 0; depth < 200'000; ++depth) key += "a.";
  const TempDir dir;
  const Expected<Chip> chip = load_chip(dir.write("deep.toml", key + "a = 1"));
  ASSERT_FALSE(chip);
  EXPECT_EQ(chip.errors().front().code, Code::Limit);
}

TEST(Profile, BadSettingsAndNames) {
  for (const char* setting : {"latency.add", "latency.add=", "latency.add=3x", "=3", "nope=3",
                              "cores=nan", "cores=1e999", "rate.elementwise=0"}) {
    const Expected<Chip> chip = load_chip("910b", {setting});
    ASSERT_FALSE(chip) << setting;
    EXPECT_EQ(chip.errors().front().code, Code::Input) << setting;
  }
  EXPECT_THAT(load_chip("910c").errors().front().fix, HasSubstr("910b, 910b3"));
  EXPECT_EQ(load_chip("missing.toml").errors().front().code, Code::Input);
}

TEST(Profile, OneThatKnowsNoL2KeepsItsMemoryFiguresForAllTraffic) {
  const TempDir dir;
  const auto l2_bandwidth = [&](const std::string& text) {
    return load_chip(dir.write("lab.toml", text))->find("l2.bandwidth")->value;
  };
  const double usual = default_chip().find("l2.bandwidth")->value;
  EXPECT_EQ(l2_bandwidth("gm.bandwidth = 50"), 50);
  EXPECT_EQ(l2_bandwidth("gm.bandwidth = 50\nl2.size = 192"), usual);
  EXPECT_EQ(l2_bandwidth(format_profile(*default_chip().with("gm.bandwidth", 50), "lab")), usual);
}

TEST(Profile, OneThatKnowsNoDataCacheKeepsItsOneCostForHitsAndMisses) {
  const TempDir dir;
  const auto cache_of = [&](const std::string& text) {
    return load_chip(dir.write("lab.toml", text))->find("scalar.data_cache")->value;
  };
  EXPECT_EQ(cache_of("scalar.read_gm = 50"), 0);
  EXPECT_EQ(cache_of("scalar.read_ub = 50"), 32);
  EXPECT_EQ(cache_of(format_profile(*default_chip().with("scalar.read_gm", 50), "lab")), 32);
}

}  // namespace
}  // namespace vusim
