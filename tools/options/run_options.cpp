#include "tools/options/run_options.h"

#include <fmt/core.h>

#include "isa/diagnostics/spelling.h"
#include "isa/io/data_file.h"
#include "isa/io/files.h"
#include "sim/report/text.h"
#include "sim/run/input_files.h"

namespace vusim {
namespace {

constexpr std::string_view kDataTitle = "Parameters and data";
constexpr std::string_view kChipTitle = "Chip";
constexpr std::string_view kCheckTitle = "Checks and limits";
constexpr std::string_view kReportTitle = "Reports";

constexpr Option kDefineOption{.name = "-D",
                               .value = "NAME=VALUE",
                               .help = "Override a .param with an integer, a real or a type",
                               .repeats = true};
constexpr Option kJobsOption{"--jobs", "N", "Use this many host cores (default: all)", "-j"};
constexpr Option kIdleOption{"--max-idle", "SECONDS",
                             "The limit on a kernel's C++ between two instructions (default: 10)"};
constexpr std::int64_t kMostIdleSeconds = 1'000'000;
constexpr Option kSeedOption{"--seed", "N", "The seed of generated data (default: 0)"};
constexpr Option kInOption{
    .name = "--in",
    .value = "NAME=FILE",
    .help = "Load a buffer from .npy, .npz, .safetensors, .bin, .txt or .csv",
    .repeats = true};
constexpr Option kOutOption{.name = "--out",
                            .value = "NAME=FILE",
                            .help = "Save a buffer's final values as .npy, .bin, .txt or .csv",
                            .repeats = true,
                            .writes = Writes::Other};
constexpr Option kChipOption{"--chip", "NAME|FILE",
                             "The chip profile: 910b (default), 910b3, 910b4 or a TOML file"};
constexpr Option kWarmOption{"--warm", "",
                             "Time the second of two runs: the L2 cache holds what the first left"};
constexpr Option kSetOption{.name = "--set",
                            .value = "KEY=VALUE",
                            .help = "Change one parameter of the chip profile",
                            .repeats = true};
constexpr Option kNoCheckOption{"--no-check", "",
                                "Skip the analysis of ordering, overlap and initialisation"};
constexpr Option kAllowOption{.name = "--allow",
                              .value = "CODE",
                              .help = "Waive one kind of finding, such as bank-conflict",
                              .repeats = true};
constexpr Option kWerrorOption{"--werror", "", "Fail on warnings too"};
constexpr Option kMaxCyclesOption{"--max-cycles", "N", "Fail a run that takes more cycles"};
constexpr Option kMaxInstructionsOption{"--max-instructions", "N",
                                        "The limit on issued instructions (default: 20000000)"};
constexpr Option kAutoSyncOption{"--auto-sync", "",
                                 "Insert the synchronisation that the vendor's compiler inserts"};
constexpr Option kNoAutoSyncOption{"--no-auto-sync", "", "Run the program exactly as written"};
constexpr Option kVcdOption = report_option("--vcd", "Write a waveform for GTKWave");

// Operations are counted in 32 bits.
constexpr std::int64_t kHighestInstructionLimit = 2'000'000'000;
constexpr std::int64_t kMostJobs = 4096;

// Reads option after option, and gathers all the errors.
class SettingsReader {
 public:
  SettingsReader(const Arguments& arguments, RunSettings defaults)
      : arguments_(arguments), settings_(std::move(defaults)) {}

  Expected<RunSettings> read() {
    read_data();
    read_chip();
    read_checks();
    settings_.jobs = static_cast<int>(integer(kJobsOption, 1, kMostJobs).value_or(settings_.jobs));
    if (const std::optional<std::string> path = arguments_.value(kVcdOption)) {
      settings_.vcd_path = *path;
      settings_.sim.waveform = true;
    }
    if (!errors_.empty()) return std::move(errors_);
    return std::move(settings_);
  }

 private:
  template <class T>
  std::optional<T> accept(Expected<T> value) {
    if (value) return std::move(*value);
    append(errors_, value.errors());
    return std::nullopt;
  }

  std::optional<std::int64_t> integer(const Option& option, std::int64_t min,
                                      std::int64_t max = INT64_MAX) {
    if (!arguments_.has(option)) return std::nullopt;
    return accept(arguments_.integer(option, min, min, max));
  }

  std::vector<BufferFile> buffer_files(const Option& option) {
    std::vector<BufferFile> files;
    for (const std::string& text : arguments_.values(option)) {
      const std::size_t equals = text.find('=');
      if (equals == std::string::npos || equals == 0 || equals + 1 == text.size()) {
        errors_.push_back(
            usage_error(fmt::format("{} needs NAME=FILE, not '{}'", option.name, text),
                        fmt::format("write it as in {} x=x.npy", option.name)));
      } else {
        files.push_back({text.substr(0, equals), text.substr(equals + 1)});
      }
    }
    return files;
  }

  void read_data() {
    settings_.sweep = accept(parse_sweep(arguments_.values(kDefineOption))).value_or(Sweep{});
    if (const std::optional<std::int64_t> seed = integer(kSeedOption, 0)) {
      settings_.sim.seed = *seed;
    }
    settings_.inputs = buffer_files(kInOption);
    settings_.outputs = buffer_files(kOutOption);
    for (const BufferFile& file : settings_.outputs) {
      if (accept(data_format_of(file.path))) settings_.sim.keep.push_back(file.buffer);
    }
  }

  void read_chip() {
    if (arguments_.has(kWarmOption)) settings_.sim.warm = true;
    if (!arguments_.has(kChipOption) && !arguments_.has(kSetOption)) return;
    const std::string name = arguments_.value(kChipOption).value_or(default_chip().name());
    if (std::optional<Chip> chip = accept(load_chip(name, arguments_.values(kSetOption)))) {
      settings_.sim.chip = *chip;
    }
  }

  void read_checks() {
    SimOptions& sim = settings_.sim;
    if (arguments_.has(kNoCheckOption)) sim.check = false;
    if (arguments_.has(kWerrorOption)) sim.warnings_as_errors = true;
    if (arguments_.has(kAutoSyncOption)) sim.auto_sync = true;
    if (arguments_.has(kNoAutoSyncOption)) sim.auto_sync = false;
    if (arguments_.has(kAutoSyncOption) && arguments_.has(kNoAutoSyncOption)) {
      errors_.push_back(
          usage_error("--auto-sync and --no-auto-sync contradict each other", "give one of them"));
    }
    for (const std::string& name : arguments_.values(kAllowOption)) allow(name);
    if (const std::optional<std::int64_t> cycles = integer(kMaxCyclesOption, 0)) {
      sim.max_cycles = Cycles{*cycles};
    }
    sim.max_idle = std::chrono::seconds(
        integer(kIdleOption, 1, kMostIdleSeconds).value_or(sim.max_idle.count()));
    sim.max_instructions =
        integer(kMaxInstructionsOption, 1, kHighestInstructionLimit).value_or(sim.max_instructions);
  }

  void allow(const std::string& name) {
    const std::optional<Code> code = find_code(name);
    if (code && info(*code).waivable) return settings_.sim.allowed.push_back(*code);
    if (code) {
      return errors_.push_back(usage_error(
          fmt::format("--allow cannot waive '{}': with it there is no program to run", name),
          "mend what it reports"));
    }
    std::vector<std::string> names;
    for (const CodeInfo& known : codes()) {
      if (known.waivable) names.emplace_back(known.name);
    }
    const std::optional<std::string> nearest = nearest_name(name, names);
    errors_.push_back(usage_error(
        fmt::format("--allow: there is no diagnostic code '{}'", name),
        nearest ? fmt::format("did you mean {}?", *nearest) : "give one of " + join(names, ", ")));
  }

  const Arguments& arguments_;
  RunSettings settings_;
  Diagnostics errors_;
};

std::optional<Diagnostic> write_buffer(const Result& result, const BufferFile& file) {
  const Tensor* values = result.values_of(file.buffer);
  if (values == nullptr)
    return check_buffer_name(result.program.trace, kOutOption.name, file.buffer);
  return write_data_file(file.path, *values);
}

}  // namespace

OptionGroup parameter_options() { return {kDataTitle, {kDefineOption}}; }
OptionGroup sweep_options() { return {kDataTitle, {kDefineSweepOption, kJobsOption}}; }
OptionGroup seed_options() { return {kDataTitle, {kSeedOption}}; }
OptionGroup input_options() { return {kDataTitle, {kInOption}}; }
OptionGroup output_options() { return {kDataTitle, {kOutOption}}; }
OptionGroup chip_options() { return {kChipTitle, {kChipOption, kSetOption}}; }
OptionGroup timing_options() { return {kChipTitle, {kChipOption, kSetOption, kWarmOption}}; }
OptionGroup sync_options() { return {kCheckTitle, {kAutoSyncOption, kNoAutoSyncOption}}; }
OptionGroup waveform_options() { return {kReportTitle, {kVcdOption}}; }

OptionGroup check_options() {
  return {kCheckTitle,
          {kNoCheckOption, kAllowOption, kWerrorOption, kMaxCyclesOption, kMaxInstructionsOption,
           kIdleOption}};
}

OptionGroup report_options(std::vector<Option> more) {
  more.insert(more.begin(), kJsonOption);
  return {kReportTitle, std::move(more)};
}

Expected<RunSettings> read_run_settings(const Arguments& arguments, RunSettings defaults) {
  return SettingsReader(arguments, std::move(defaults)).read();
}

Diagnostics write_run_files(const Result& result, const RunSettings& settings) {
  Diagnostics errors;
  if (!result.ran) return errors;
  for (const BufferFile& file : settings.outputs) {
    if (std::optional<Diagnostic> error = write_buffer(result, file)) errors.push_back(*error);
  }
  if (!settings.sim.waveform) return errors;
  if (std::optional<Diagnostic> error = write_file(settings.vcd_path, result.timing.waveform)) {
    errors.push_back(*error);
  }
  return errors;
}

}  // namespace vusim
