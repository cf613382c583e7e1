// What outlives a launch: the program's options, its reports and its exit status.
#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "sim/report/json.h"
#include "tools/options/run_options.h"
#include "tools/options/timeline_reports.h"

namespace vusim::abi {

inline constexpr const char* kOptionsVariable = "VUSIM_OPTIONS";

// The options that VUSIM_OPTIONS may hold.
std::vector<OptionGroup> launch_option_groups();

class Session {
 public:
  // The first use reads VUSIM_OPTIONS, and ends the program if that cannot be understood.
  static Session& instance();

  // Adds a command line's options to those of the environment.
  void add_options(const Usage& usage, const Arguments& arguments);
  [[nodiscard]] const RunSettings& settings() const { return settings_; }
  // The processor time for which a kernel may run without issuing an instruction.
  [[nodiscard]] std::int64_t idle_seconds() const { return idle_seconds_; }

  // Prints a launch's report and writes its files. `stand_ins` are what it ran in another way
  // than the chip.
  void report(Result result, const std::vector<std::string>& stand_ins);
  // For what goes wrong outside a launch.
  void report(const Diagnostics& diagnostics);
  [[noreturn]] void quit(const Diagnostics& diagnostics);
  // Whether a launch was cut short since the last call.
  bool take_device_fault() { return std::exchange(device_fault_, false); }

  // Host threads take turns to launch.
  std::mutex launching;
  std::uint64_t tiling_key = 0;

 private:
  Session();
  void read_settings();
  [[nodiscard]] Diagnostics write_files(const Result& result) const;
  void finish();

  Arguments arguments_;
  RunSettings settings_;
  TimelineReports timeline_;
  std::int64_t idle_seconds_ = 0;
  int launches_ = 0;
  Json runs_ = Json::array();
  Diagnostics host_diagnostics_;
  ExitStatus status_ = ExitStatus::Ok;
  bool device_fault_ = false;
};

}  // namespace vusim::abi
