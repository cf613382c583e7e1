#include "tools/accuracy/suite.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "isa/asm/assembler.h"
#include "isa/diagnostics/spelling.h"
#include "isa/io/embedded_file.h"
#include "isa/io/files.h"
#include "sim/chip/cost.h"
#include "sim/report/text.h"
#include "sim/run/workload.h"
#include "sim/timing/timing.h"

namespace vusim {

std::span<const EmbeddedFile> measured_files();

namespace {

constexpr std::string_view kPublishedTable = "index.csv";

std::string beside(const std::string& table_path, const std::string& file) {
  return file.starts_with('/') ? file : table_path.substr(0, table_path.rfind('/') + 1) + file;
}

Diagnostics for_row(Diagnostics errors, const Measurement& row) {
  for (Diagnostic& error : errors) {
    error.notes.push_back(fmt::format("for the timing at {}:{}", row.place.file, row.place.line));
  }
  return errors;
}

Expected<Source> parse_program_of(const Measurement& row, const std::string& table_path) {
  if (table_path.empty()) {
    const EmbeddedFile* file = find_file(measured_files(), row.program);
    if (file != nullptr) return parse_text("measured/" + row.program, file->content);
    return diagnose(Code::Input, row.place, "this program is not in programs/measured", "add it");
  }
  return parse_file(beside(table_path, row.program));
}

// A kernel makes its trace by running, and is timed with the synchronisation that it gets then.
Expected<Trace> launch_kernels(const Workload& workload, const Params& params, const Chip& chip) {
  Result result = workload.run(params, {.chip = chip, .check = false});
  if (!result.ran) return std::move(result.diagnostics);
  return std::move(result.program.trace);
}

ParameterSet parameters_of(const Trace& trace) {
  const ChipFigures& figures = default_chip().figures();
  ParameterSet used;
  figures.cores.use(used);
  figures.launch.base.use(used);
  figures.launch.per_block.use(used);
  figures.scalar.dispatch.use(used);
  figures.scalar.queue_depth.use(used);
  for (const OpList& ops : trace.cores) {
    for (const Op& op : ops.stored()) used |= parameters_of(op, figures);
  }
  return used;
}

}  // namespace

Expected<Trace> trace_of_row(const Measurement& row, const std::string& table_path,
                             const Chip& chip, const std::shared_ptr<const Executor>& kernels) {
  const Expected<Source> source = parse_program_of(row, table_path);
  if (!source) return source.errors();
  for (const Param& param : row.params) {
    if (std::ranges::find(source->param_names, param.name) != source->param_names.end()) continue;
    return diagnose(Code::Input, row.place,
                    fmt::format("{} has no parameter `{}`", row.program, param.name),
                    "declare it with `.param`, or take it out of `params`");
  }
  if (source->kernel_line) return launch_kernels(workload_of(*source, kernels), row.params, chip);
  Assembly assembly = assemble(*source, row.params);
  if (has_errors(assembly.diagnostics)) return std::move(assembly.diagnostics);
  return std::move(assembly.program.trace);
}

Expected<Suite> Suite::published() {
  return from_table("", "measured/" + std::string(kPublishedTable),
                    find_file(measured_files(), kPublishedTable)->content, nullptr);
}

Expected<Suite> Suite::load(const std::string& table_path,
                            std::shared_ptr<const Executor> kernels) {
  const Expected<std::string> text = read_text_file(table_path);
  if (!text) return text.errors();
  return from_table(table_path, table_path, *text, std::move(kernels));
}

Expected<Suite> Suite::from_table(const std::string& table_path, const std::string& name,
                                  std::string_view text, std::shared_ptr<const Executor> kernels) {
  Expected<MeasurementTable> table = parse_measurements(name, text);
  if (!table) return table.errors();
  Expected<Suite> suite =
      of(table_path, std::move(table->rows), std::move(kernels), default_chip());
  if (suite && !table_path.empty()) suite->ignored_columns_ = std::move(table->ignored_columns);
  return suite;
}

Expected<Suite> Suite::of(const std::string& table_path, std::vector<Measurement> rows,
                          std::shared_ptr<const Executor> kernels, const Chip& chip) {
  Suite suite;
  suite.table_path_ = table_path;
  suite.executor_ = std::move(kernels);
  suite.rows_ = std::move(rows);
  Diagnostics errors;
  for (const Measurement& row : suite.rows_) {
    append(errors, suite.add_chip(row));
    append(errors, suite.add_kernel(row, chip));
    if (suite.instructions_ <= kDefaultMaxInstructions) continue;
    return diagnose(Code::Limit, row.place,
                    fmt::format("the programs up to this row issue more than {} instructions",
                                kDefaultMaxInstructions),
                    "run fewer passes in them, or split the table");
  }
  if (!errors.empty()) return errors;
  suite.convert_microseconds(default_chip());
  return suite;
}

Diagnostics Suite::add_kernel(const Measurement& row, const Chip& chip) {
  const auto same = std::ranges::find_if(kernels_, [&](const Kernel& kernel) {
    return kernel.program == row.program && kernel.params == row.params;
  });
  kernel_of_row_.push_back(static_cast<std::size_t>(same - kernels_.begin()));
  if (same != kernels_.end()) return {};
  const auto named = chips_.find(row.chip);
  Expected<Trace> trace =
      trace_of_row(row, table_path_, named == chips_.end() ? chip : named->second, executor_);
  if (!trace) return for_row(trace.errors(), row);
  instructions_ += trace->instruction_count();
  const ParameterSet parameters = parameters_of(*trace);
  kernels_.push_back({row.program, row.params, std::move(*trace), parameters, {}});
  return {};
}

Diagnostics Suite::add_chip(const Measurement& row) {
  if (row.chip.empty() || chips_.contains(row.chip)) return {};
  const bool is_file = row.chip.ends_with(".toml");
  const std::vector<std::string> built_in = built_in_chip_names();
  if (!is_file && std::ranges::find(built_in, lower_case(row.chip)) == built_in.end()) {
    // Cycles need no clock, and a table may well use this column for the board's own name.
    unknown_chips_.insert(row.chip);
    if (row.us == 0) return {};
    return {diagnose(Code::Input, row.place, fmt::format("there is no chip `{}`", row.chip),
                     fmt::format("name one of {}, or a .toml file", join(built_in, ", ")))};
  }
  const Expected<Chip> chip =
      load_chip(is_file ? beside(table_path_, row.chip) : lower_case(row.chip));
  if (!chip) return for_row(chip.errors(), row);
  chips_.emplace(row.chip, *chip);
  return {};
}

Chip Suite::chip_of(std::size_t row, const Chip& chip) const {
  const auto named = chips_.find(rows_[row].chip);
  return named == chips_.end() ? chip : with_changes_of(named->second, chip);
}

void Suite::convert_microseconds(const Chip& chip) {
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    if (rows_[row].us != 0) rows_[row].cycles = rows_[row].us * chip_of(row, chip).clock_mhz();
  }
}

std::optional<Diagnostic> Suite::restrict_to(const Chip& chip) {
  convert_microseconds(chip);
  std::vector<Measurement> rows;
  std::vector<std::size_t> kernel_of_row;
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    const Trace& trace = kernels_[kernel_of_row_[row]].trace;
    if (trace.front_end == FrontEnd::Assembly &&
        std::ssize(trace.cores) > chip_of(row, chip).cores()) {
      ids_left_out_.push_back(rows_[row].id);
      continue;
    }
    rows.push_back(rows_[row]);
    kernel_of_row.push_back(kernel_of_row_[row]);
  }
  rows_ = std::move(rows);
  kernel_of_row_ = std::move(kernel_of_row);
  if (!rows_.empty()) return std::nullopt;
  return diagnose(Code::Limit, Place{table_path_},
                  fmt::format("every program needs more than the {} cores of chip {}", chip.cores(),
                              chip.name()),
                  "choose the chip that they were timed on, with --chip or `--set cores=N`");
}

const Suite::Times& Suite::times_of(std::size_t row, const Chip& own_chip) {
  Kernel& kernel = kernels_[kernel_of_row_[row]];
  std::pair key{rows_[row].warm, std::vector<double>()};
  const std::span<const ChipParameter> parameters = own_chip.parameters();
  for (std::size_t index = 0; index < parameters.size(); ++index) {
    if (kernel.parameters[index]) key.second.push_back(parameters[index].value);
  }
  const auto [known, is_new] = kernel.times.try_emplace(std::move(key));
  if (is_new) {
    const Timing timing = time_trace(kernel.trace, own_chip, {.warm = rows_[row].warm});
    known->second = {.total = estimate_of(timing, own_chip), .launch_us = timing.launch_us};
    std::ranges::transform(timing.pipes, known->second.busy.begin(), &PipeUsage::busy);
  }
  return known->second;
}

double Suite::modelled(std::size_t row, const Chip& chip) {
  const Chip own = chip_of(row, chip);
  const Times& times = times_of(row, own);
  const Metric metric = rows_[row].metric;
  const std::optional<Pipe> pipe = pipe_of(metric);
  const Cycles cycles = pipe ? times.busy[index_of(*pipe)] : times.total.cycles;
  const double launch = metric == Metric::TaskDuration ? times.launch_us * own.clock_mhz() : 0;
  return (static_cast<double>(cycles.count()) + launch) / rows_[row].passes;
}

const Estimate& Suite::estimate(std::size_t row, const Chip& chip) {
  return times_of(row, chip_of(row, chip)).total;
}

double Suite::baseline(std::size_t row, const Chip& scored) const {
  const Chip chip = chip_of(row, scored);
  const Trace& trace = kernels_[kernel_of_row_[row]].trace;
  std::array<Cycles, kPipeCount> work{};
  Bytes linked;
  trace.for_each_op([&](OpRef /*ref*/, const Op& op) {
    const Pipe pipe = pipe_of(op);
    work[index_of(pipe)] += peak_cost_of(op, chip.figures()).working;
    if (is_transfer(op.opcode) && pipe != Pipe::V) linked += bytes_moved(op);
  });
  const double cores = std::clamp<double>(static_cast<double>(trace.cores.size()), 1, chip.cores());
  const auto per_core = [&](Cycles cycles) { return static_cast<double>(cycles.count()) / cores; };
  const double link = static_cast<double>(linked.count()) / chip.figures().gm.bandwidth.value;
  const std::optional<Pipe> pipe = pipe_of(rows_[row].metric);
  const double cycles =
      pipe ? per_core(work[index_of(*pipe)]) : std::max(per_core(std::ranges::max(work)), link);
  return cycles / rows_[row].passes;
}

}  // namespace vusim
