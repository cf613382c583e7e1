// The options that the commands which simulate have in common, and what they set. A command lists
// the groups that it takes.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sim/run/simulate.h"
#include "sim/sweep/process_pool.h"
#include "sim/sweep/sweep.h"
#include "tools/options/arguments.h"

namespace vusim {

inline constexpr Option kJsonOption{"--json", "",
                                    "Print one JSON document and nothing else, also on failure"};
inline constexpr Option kDefineSweepOption{
    .name = "-D",
    .value = "NAME=VALUES",
    .help =
        "Override a .param with a value, a list (64,256) or a range that includes both ends "
        "(64:4096:64); several lists form a product",
    .repeats = true};
inline constexpr Option kCsvOption = report_option("--csv", "Write the table as CSV");

OptionGroup parameter_options();  // -D with single values
OptionGroup sweep_options();      // -D with lists and ranges, --jobs
OptionGroup seed_options();       // --seed
OptionGroup input_options();      // --in
OptionGroup output_options();     // --out
OptionGroup chip_options();       // --chip, --set
OptionGroup timing_options();     // those and --warm
OptionGroup check_options();      // --no-check, --allow, --werror and the limits
OptionGroup sync_options();       // --auto-sync, --no-auto-sync
OptionGroup waveform_options();   // --vcd
// `--json`, followed by the command's own reports.
OptionGroup report_options(std::vector<Option> more = {});

struct RunSettings {
  SimOptions sim;  // without `inputs`, which depend on the program's buffers
  Sweep sweep;
  std::vector<BufferFile> inputs;
  std::vector<BufferFile> outputs;
  std::string vcd_path;
  int jobs = host_cores();
};

// What is not given stays as it is in `defaults`.
Expected<RunSettings> read_run_settings(const Arguments& arguments, RunSettings defaults = {});

// Writes the `--out` and `--vcd` files of a result that ran.
[[nodiscard]] Diagnostics write_run_files(const Result& result, const RunSettings& settings);

}  // namespace vusim
