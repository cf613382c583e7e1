// The session of a program that `vusim cc` made: its options, its reports and its exit status.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sim/report/finding_cap.h"
#include "sim/report/json.h"
#include "tools/ascendc/runtime/session.h"
#include "tools/options/run_options.h"
#include "tools/options/timeline_reports.h"

namespace vusim::abi {

inline constexpr const char* kOptionsVariable = "VUSIM_OPTIONS";

// The options that VUSIM_OPTIONS may hold.
std::vector<OptionGroup> launch_option_groups();

class AppSession final : public Session {
 public:
  // The first use reads VUSIM_OPTIONS, and ends the program if that cannot be understood.
  static AppSession& app();

  // Adds a command line's options to those of the environment.
  void add_options(const Usage& usage, const Arguments& arguments);
  [[nodiscard]] const RunSettings& settings() const { return settings_; }
  [[nodiscard]] const SimOptions& options() const override { return settings_.sim; }

  void host_launch(const std::string& kernel, const std::function<void(Recording&)>& run) override;
  // Prints a launch's report and writes its files.
  void report(Result result);
  void report(const Diagnostics& found) override;

 private:
  AppSession();
  void read_settings(const Usage& usage);
  [[nodiscard]] Diagnostics write_files(const Result& result) const;
  int conclude() override;

  Arguments arguments_;
  RunSettings settings_;
  TimelineReports timeline_;
  int launches_ = 0;
  Json runs_ = Json::array();
  Diagnostics host_diagnostics_;
  FindingCap cap_;
  ExitStatus status_ = ExitStatus::Ok;
};

}  // namespace vusim::abi
