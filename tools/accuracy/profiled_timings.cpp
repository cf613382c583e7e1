#include "tools/accuracy/profiled_timings.h"

#include <fmt/core.h>

#include <algorithm>

#include "tools/profiler/profile_comparison.h"

namespace vusim {
namespace {

// It stands in for a table's path, and has no folder: programs are found as they were typed.
constexpr const char* kProfiledSuiteName = "the profiler's files";
// A ratio is written with three decimals, so a smaller one is off by several per cent.
constexpr double kLeastBusyShare = 0.02;

constexpr std::array kBusyMetrics{Metric::VectorBusy, Metric::ScalarBusy, Metric::Mte2Busy,
                                  Metric::Mte3Busy};

// What all of a request's timings share; `source` is its PATH.
Expected<Measurement> parse_profile_request(const std::string& request) {
  const Diagnostic refusal =
      usage_error(fmt::format("--profile needs PROGRAM=PATH[,NAME=VALUE...], not '{}'", request),
                  "write it as in --profile relu.vasm=prof,N=4096");
  const std::size_t equals = request.find('=');
  if (equals == std::string::npos || equals == 0) return refusal;
  Measurement row{.program = request.substr(0, equals), .source = request.substr(equals + 1)};
  // A path may have a comma, so the parameters are taken off its end.
  for (std::size_t comma = 0; (comma = row.source.rfind(',')) != std::string::npos;) {
    const std::string item = row.source.substr(comma + 1);
    const std::size_t sign = item.find('=');
    if (sign == std::string::npos || item.find('/') != std::string::npos) break;
    const std::optional<ParamValue> value = parse_param_value(item.substr(sign + 1));
    if (!value) return refusal;
    row.params.insert(row.params.begin(), {item.substr(0, sign), *value});
    row.source.resize(comma);
  }
  if (row.source.empty()) return refusal;
  row.id = row.params.empty() ? row.program : row.program + " " + params_text(row.params);
  row.place.file = row.source;
  return row;
}

Expected<std::vector<Measurement>> timings_of(const std::string& request,
                                              const ProfiledBoard& board) {
  Expected<Measurement> common = parse_profile_request(request);
  if (!common) return common.errors();
  const Expected<DeviceProfile> profile = read_device_profile(common->source);
  if (!profile) return profile.errors();
  const Expected<std::string> path = board.path_of(common->program);
  if (!path) return path.errors();
  common->program = *path;
  const Expected<Trace> trace =
      trace_of_row(*common, kProfiledSuiteName, board.chip, board.kernels);
  if (!trace) return trace.errors();

  const Chip& chip = board.chip;
  const std::int64_t cores = std::ssize(trace->cores);
  const DeviceTimes device = device_times(*profile, {cores, chip.cores(), chip.clock_mhz()});
  Diagnostics errors;
  for (const Difference& difference : differences_from(device, cores, chip)) {
    errors.push_back(diagnose(Code::Input, common->place, difference.message, difference.fix));
  }
  if (!device.cycles) {
    errors.push_back(diagnose(Code::Input, common->place, "this profile has no cycles",
                              "give the folder, with its PipeUtilization.csv"));
  }
  if (!errors.empty()) return errors;

  common->warm = board.warm || profile->is_repeated();
  std::vector<Measurement> rows;
  const auto add = [&](Metric metric, double cycles) {
    Measurement& row = rows.emplace_back(*common);
    row.group = name_of(metric);
    row.id += " " + row.group;
    row.metric = metric;
    row.cycles = cycles;
  };
  const double total = device.cycles.value_or(0);
  add(Metric::Total, total);
  for (const Metric metric : kBusyMetrics) {
    const double busy = device.busy_cycles[index_of(pipe_of(metric).value_or(Pipe::V))].value_or(0);
    if (busy >= kLeastBusyShare * total) add(metric, busy);
  }
  return rows;
}

}  // namespace

Expected<Suite> profiled_suite(const std::vector<std::string>& requests,
                               const ProfiledBoard& board) {
  std::vector<Measurement> rows;
  Diagnostics errors;
  for (const std::string& request : requests) {
    const Expected<std::vector<Measurement>> more = timings_of(request, board);
    if (more) {
      rows.insert(rows.end(), more->begin(), more->end());
    } else {
      append(errors, more.errors());
    }
  }
  if (!errors.empty()) return errors;
  return Suite::of(kProfiledSuiteName, std::move(rows), board.kernels, board.chip);
}

}  // namespace vusim
