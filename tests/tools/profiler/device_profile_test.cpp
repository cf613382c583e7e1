// The figures here are made up; the columns and their spelling are the profiler's.
#include "tools/profiler/device_profile.h"

#include <gmock/gmock.h>

#include "tests/support/temp_dir.h"

namespace vusim {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Optional;

constexpr ProfileDefaults kFourOf48{.program_cores = 4, .chip_cores = 48, .clock_mhz = 2000};

const std::string kSummaryHeading =
    "Device_id,Op Name,Task Type,Task Start Time(us),Task Duration(us),Block Dim,Mix Block Dim,"
    "Input Shapes,aiv_time(us),aiv_total_cycles,aiv_vec_time(us),aiv_vec_ratio,"
    "aiv_scalar_time(us),aiv_scalar_ratio,aiv_mte2_time(us),aiv_mte2_ratio,aiv_mte3_time(us),"
    "aiv_mte3_ratio,cube_utilization(%)\n";
// 1,800 cycles on each of 8 cores, at 1800 MHz.
const std::string kAddRow =
    "0,add,AI_VECTOR_CORE,17.5\t,2.5,8,0,\"\"\"8,64;8,64\"\"\",1.0,14400,0.1,0.1,0.25,0.25,0.5,0.5,"
    "0.0,0.0,0.000\n";
const std::string kPipeUtilization =
    "block_id,sub_block_id,aic_time(us),aiv_time(us),aiv_total_cycles,aiv_vec_time(us),"
    "aiv_vec_ratio,aiv_scalar_ratio,aiv_mte2_ratio,aiv_mte3_ratio,\n"
    "0,cube0,9,NA,NA,NA,NA,NA,NA,NA,\n"
    "0,vector0,NA,1.0,1000,0.5,0.5,0.1,0.2,0,\n"
    "0,vector1,NA,3.0,3000,0.3,0.1,0.1,0.6,0,\n";

auto about(double figure) { return Optional(DoubleNear(figure, 1e-6)); }

DeviceTimes times_at(const std::string& path, ProfileDefaults defaults = kFourOf48) {
  const Expected<DeviceProfile> profile = read_device_profile(path);
  if (profile) return device_times(*profile, defaults);
  ADD_FAILURE() << profile.errors().front().message;
  return {};
}

std::string refusal_at(const std::string& path) {
  const Expected<DeviceProfile> profile = read_device_profile(path);
  return profile ? "accepted" : profile.errors()[0].message + "; " + profile.errors()[0].fix;
}

std::string with(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

TEST(DeviceProfile, ASummaryGivesTheMedianLaunchOnTheMeanCore) {
  const TempDir dir;
  std::filesystem::create_directories(dir.path("PROF_1/mindstudio_profiler_output"));
  dir.write("PROF_1/mindstudio_profiler_output/task_time_1.csv",
            "kernel_name,task_time(us)\na,x\n");
  dir.write("PROF_1/mindstudio_profiler_output/op_summary_1.csv",
            kSummaryHeading + with(with(kAddRow, "1.0,14400", "5.0,72000"), "2.5", "9") + kAddRow +
                kAddRow + "0,matmul,AI_CORE,1\t,7,20,0,N/A,0.0,0,0,0,0,0,0,0,0,0,90\n");
  const DeviceTimes times = times_at(dir.path());
  EXPECT_EQ(times.cores, 8);
  EXPECT_THAT(times.clock_mhz, about(1800));
  EXPECT_THAT(times.cycles, about(1800));
  EXPECT_THAT(times.task_us, about(2.5));
  EXPECT_THAT(times.busy_cycles, ElementsAre(about(450), about(180), about(900), about(0)));
  EXPECT_THAT(times_at(dir.path(), {.chip_cores = 4}).cycles, about(3600));
}

TEST(DeviceProfile, ColumnsAreFoundByNameAndZeroTimesGiveWayToRatios) {
  const TempDir dir;
  for (const char* text : {
           "aiv_mte2_ratio,aiv_mte2_time(us),aiv_total_cycles,aiv_time(us),Block Num,Op Name\n"
           "0.25,0.0,4000,0.0,0,k\n",
           "\uFEFFOur board\r\n\r\nOP NAME;aiv total cycles;aiv_mte2_ratio\r\nk;4000;0.25\r\n",
           "Op Name,aiv_time\uFF08us\uFF09,aiv_mte2_time (us)\nk,0.5,0.125\n",
       }) {
    const DeviceTimes times = times_at(dir.write("a.csv", text));
    EXPECT_FALSE(times.cores_known) << text;
    EXPECT_THAT(times.cycles, about(1000)) << text;
    EXPECT_THAT(times.busy_cycles,
                ElementsAre(std::nullopt, std::nullopt, about(250), std::nullopt));
  }
}

TEST(DeviceProfile, TheFilesOfOneLaunchAddUp) {
  const TempDir dir;
  dir.write("OpBasicInfo.csv",
            "Op Name,Op Type,Task Duration(us),Block Dim,Mix Block Dim,Current Freq,\n"
            "k,mix,4.5,1,2,1000,\n");
  dir.write("Memory.csv",
            "block_id,aiv_time(us),aiv_total_cycles,aiv_mte2_ratio,GM_to_UB_datas(KB),"
            "UB_to_GM_datas(KB),\n0,7,7000,0.9,8,1,\n1,7,7000,0.9,8,1,\n");
  dir.write("PipeUtilization.csv", kPipeUtilization);
  const DeviceTimes times = times_at(dir.path());
  EXPECT_EQ(times.cores, 2);
  EXPECT_THAT(times.cycles, about(2000));
  EXPECT_THAT(times.busy_cycles, ElementsAre(about(200), about(400), about(1000), about(0)));
  EXPECT_THAT(times.task_us, about(4.5));
  EXPECT_THAT(times.read_bytes, about(16384));
  EXPECT_THAT(times.written_bytes, about(2048));
  EXPECT_THAT(times_at(dir.path("PipeUtilization.csv")).cycles, about(2000));
  EXPECT_THAT(times_at(dir.path("OpBasicInfo.csv")).task_us, about(4.5));
  EXPECT_EQ(times_at(dir.path("OpBasicInfo.csv")).cycles, std::nullopt);
}

TEST(DeviceProfile, OperatorsAndShapesAreNeverMixedUnasked) {
  const TempDir dir;
  const std::string path =
      dir.write("s.csv", kSummaryHeading + kAddRow + with(kAddRow, "add", "ns::mul_f16") +
                             with(with(kAddRow, "8,64;", "9,64;"), "1.0,14400", "2.0,28800"));
  EXPECT_THAT(refusal_at(path), HasSubstr("add#1 (\"8,64;8,64\"), ns::mul_f16"));
  EXPECT_THAT(refusal_at(path + ":add"), HasSubstr("several operators"));
  EXPECT_THAT(refusal_at(path + ":sub"), HasSubstr("no operator is named 'sub'"));
  EXPECT_THAT(times_at(path + ":add#2").cycles, about(3600));
  EXPECT_THAT(times_at(path + ":ns::mul").cycles, about(1800));
  EXPECT_THAT(times_at(path + ":add#2+mul").cycles, about(5400));

  std::filesystem::create_directory(dir.path("other"));
  dir.write("other/PipeUtilization.csv", kPipeUtilization);
  EXPECT_THAT(refusal_at(dir.path()), HasSubstr("holds 2 profiles"));
}

TEST(DeviceProfile, NamesTheCauseOfARefusal) {
  const TempDir dir;
  EXPECT_THAT(refusal_at(dir.path()), HasSubstr("op_summary_*.csv"));
  EXPECT_THAT(refusal_at(dir.path("missing:k")), HasSubstr("cannot read"));
  const std::pair<std::string, const char*> cases[] = {
      {"", "profiler's columns"},
      {"id,cycles\na,1\n", "profiler's columns"},
      {kSummaryHeading, "no launch"},
      {kSummaryHeading + kAddRow.substr(0, 62), "fields, and the heading 19"},
      {kSummaryHeading + with(kAddRow, "14400", "14,400"), "20 fields"},
      {kSummaryHeading + with(kAddRow, "14400", "many"), "`aiv_total_cycles` cannot be `many`"},
      {kSummaryHeading + with(kAddRow, "14400", "nan"), "cannot be `nan`"},
      {kSummaryHeading + with(kAddRow, "14400", "-1"), "cannot be `-1`"},
      {kSummaryHeading + with(kAddRow, "0.5,0.5", "0.5,50"), "`aiv_mte2_ratio` cannot be `50`"},
      {kSummaryHeading + with(kAddRow, "0.5,0.5", "9,0.5"), "`aiv_mte2_time(us)` cannot be `9`"},
      {kSummaryHeading + "0,\"add", "never closed"},
  };
  for (const auto& [text, cause] : cases) {
    EXPECT_THAT(refusal_at(dir.write("a.csv", text)), HasSubstr(cause));
  }
}

}  // namespace
}  // namespace vusim
