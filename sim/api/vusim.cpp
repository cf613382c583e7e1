#include "vusim/vusim.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/api/internals.h"
#include "sim/report/diagnostic_text.h"
#include "sim/report/run_json.h"
#include "sim/report/run_text.h"
#include "sim/run/simulate.h"

namespace vusim::api {
namespace {

vusim::Diagnostic option_error(const Source& source, std::string message, std::string fix) {
  return diagnose(Code::Input, Place{source.name}, std::move(message), std::move(fix));
}

Expected<Params> read_params(const Source& source, const Options& options) {
  Params params;
  for (const auto& [name, text] : options.params) {
    if (std::ranges::find(source.param_names, name) == source.param_names.end()) {
      return option_error(source, fmt::format("there is no parameter '{}'", name),
                          "name one that a .param declares");
    }
    const std::optional<ParamValue> value = parse_param_value(text);
    if (!value) {
      return option_error(source, fmt::format("'{}' is no value for {}", text, name),
                          "give an integer, a real or a type");
    }
    params.push_back({name, *value});
  }
  return params;
}

// A wrong name or size is left for `simulate` to report.
std::shared_ptr<const Tensor> to_tensor(const Trace& trace, const std::string& name,
                                        const std::vector<double>& values) {
  const BufferId id = trace.find_buffer(name);
  Tensor tensor =
      Tensor::zeros(id == BufferId::Raw ? DataType::F32 : trace[id].type, {1, std::ssize(values)});
  for (std::int64_t index = 0; index < tensor.size(); ++index)
    tensor.set_value(index, values[index]);
  return std::make_shared<Tensor>(std::move(tensor));
}

Result simulate_parsed(const Expected<Source>& source, const Options& options, SimOptions sim) {
  if (!source) return {.diagnostics = source.errors()};
  const Expected<Params> params = read_params(*source, options);
  if (!params) return {.diagnostics = params.errors()};
  const Expected<Chip> chip = load_chip(options.chip, options.chip_settings);
  if (!chip) return {.diagnostics = chip.errors()};

  Assembly assembly = assemble(*source, *params);
  sim.chip = *chip;
  sim.warm = options.warm;
  sim.seed = options.seed;
  sim.check = options.check;
  sim.auto_sync = options.auto_sync;
  for (const auto& [name, values] : options.inputs) {
    sim.inputs.emplace(name, to_tensor(assembly.program.trace, name, values));
  }
  return vusim::simulate(std::move(assembly), sim);
}

std::vector<Line> lines_of(const Result& result) {
  std::vector<Line> lines;
  for (std::size_t id = 0; id < result.timing.sites.size(); ++id) {
    const SiteCost& cost = result.timing.sites[id];
    if (cost.count == 0) continue;
    const Site& site = result.program.trace[static_cast<SiteId>(id)];
    Line& line = lines.emplace_back(
        Line{site.file, site.line, site.text, cost.count, cost.split.working.count(), {}});
    for (std::size_t reason = 0; reason < kStallReasonCount; ++reason) {
      const std::int64_t cycles = cost.split.stalls[reason].count();
      if (cycles > 0) line.stall_cycles.emplace(name_of(static_cast<StallReason>(reason)), cycles);
    }
  }
  return lines;
}

}  // namespace

Run Internals::to_run(const Result& result) {
  Run run{.ok = result.ok(),
          .cycles = result.timing.cycles.count(),
          .time_us = result.time_us(),
          .instructions = result.instructions,
          .lines = lines_of(result),
          .report = run_text_report(result) + diagnostics_text(result.diagnostics, {}),
          .json = run_json(result).text()};
  for (const BufferValues& kept : result.buffers) {
    std::vector<double>& values = run.buffers[result.program.trace[kept.buffer].name];
    for (std::int64_t index = 0; index < kept.values.size(); ++index)
      values.push_back(kept.values.value(index));
  }
  for (const vusim::Diagnostic& found : result.diagnostics) {
    run.diagnostics.push_back({std::string(info(found.code).name),
                               found.severity == Severity::Error, found.place.file,
                               found.place.line, found.message, found.fix});
  }
  return run;
}

struct Program::Parsed {
  Expected<Source> source;
};

Program::Program(std::shared_ptr<const Parsed> parsed) : parsed_(std::move(parsed)) {}

Program Program::from_file(const std::string& path) {
  return Program(std::make_shared<Parsed>(Parsed{parse_file(path)}));
}

Program Program::from_text(const std::string& text, const std::string& name) {
  return Program(std::make_shared<Parsed>(Parsed{parse_text(name, text)}));
}

Run Program::simulate(const Options& options) const {
  return Internals::to_run(Internals::simulate(*this, options));
}

Result Internals::simulate(const Program& program, const Options& options, SimOptions base) {
  return simulate_parsed(program.parsed_->source, options, std::move(base));
}

std::string version() { return VUSIM_VERSION; }

}  // namespace vusim::api
