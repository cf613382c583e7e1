#include "tools/accuracy/suite.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "isa/asm/assembler.h"
#include "isa/io/embedded_file.h"
#include "isa/io/files.h"
#include "sim/chip/cost.h"
#include "sim/timing/timing.h"

namespace vusim {

std::span<const EmbeddedFile> measured_files();

namespace {

constexpr std::string_view kPublishedTable = "index.csv";

Expected<Source> parse_program_of(const Measurement& row, const std::string& table_path) {
  if (table_path.empty()) {
    const EmbeddedFile* file = find_file(measured_files(), row.program);
    if (file != nullptr) return parse_text("measured/" + row.program, file->content);
    return diagnose(Code::Input, row.place, "this program is not in programs/measured", "add it");
  }
  const std::string folder = table_path.substr(0, table_path.rfind('/') + 1);
  return parse_file(row.program.starts_with('/') ? row.program : folder + row.program);
}

Expected<Trace> assemble_row(const Measurement& row, const std::string& table_path) {
  const Expected<Source> source = parse_program_of(row, table_path);
  if (!source) return source.errors();
  for (const Param& param : row.params) {
    if (std::ranges::find(source->param_names, param.name) != source->param_names.end()) continue;
    return diagnose(Code::Input, row.place,
                    fmt::format("{} has no parameter `{}`", row.program, param.name),
                    "declare it with `.param`, or take it out of `params`");
  }
  Assembly assembly = assemble(*source, row.params);
  if (has_errors(assembly.diagnostics)) return std::move(assembly.diagnostics);
  return std::move(assembly.program.trace);
}

ParameterSet parameters_of(const Trace& trace) {
  const ChipFigures& figures = default_chip().figures();
  ParameterSet used;
  figures.cores.use(used);
  figures.scalar.dispatch.use(used);
  figures.scalar.queue_depth.use(used);
  trace.for_each_op([&](OpRef /*ref*/, const Op& op) { used |= parameters_of(op, figures); });
  return used;
}

}  // namespace

Expected<Suite> Suite::published() {
  return from_table("", "measured/" + std::string(kPublishedTable),
                    find_file(measured_files(), kPublishedTable)->content);
}

Expected<Suite> Suite::load(const std::string& table_path) {
  const Expected<std::string> text = read_text_file(table_path);
  if (!text) return text.errors();
  return from_table(table_path, table_path, *text);
}

Expected<Suite> Suite::from_table(const std::string& table_path, const std::string& name,
                                  std::string_view text) {
  Expected<std::vector<Measurement>> rows = parse_measurements(name, text);
  if (!rows) return rows.errors();
  Suite suite;
  suite.table_path_ = table_path;
  suite.rows_ = std::move(*rows);
  Diagnostics errors;
  for (const Measurement& row : suite.rows_) {
    append(errors, suite.add_kernel(row));
    if (suite.instructions_ <= kDefaultMaxInstructions) continue;
    return diagnose(Code::Limit, row.place,
                    fmt::format("the programs up to this row issue more than {} instructions",
                                kDefaultMaxInstructions),
                    "run fewer passes in them, or split the table");
  }
  if (!errors.empty()) return errors;
  return suite;
}

Diagnostics Suite::add_kernel(const Measurement& row) {
  const auto same = std::ranges::find_if(kernels_, [&](const Kernel& kernel) {
    return kernel.program == row.program && kernel.params == row.params;
  });
  kernel_of_row_.push_back(static_cast<std::size_t>(same - kernels_.begin()));
  if (same != kernels_.end()) return {};
  Expected<Trace> trace = assemble_row(row, table_path_);
  if (!trace) {
    Diagnostics errors = trace.errors();
    for (Diagnostic& error : errors) {
      error.notes.push_back(fmt::format("for the timing at {}:{}", row.place.file, row.place.line));
    }
    return errors;
  }
  instructions_ += trace->instruction_count();
  const ParameterSet parameters = parameters_of(*trace);
  kernels_.push_back({row.program, row.params, std::move(*trace), parameters, {}});
  return {};
}

std::optional<Diagnostic> Suite::restrict_to(const Chip& chip) {
  std::vector<Measurement> rows = std::exchange(rows_, {});
  const std::vector<std::size_t> kernel_of_row = std::exchange(kernel_of_row_, {});
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (std::ssize(kernels_[kernel_of_row[row]].trace.cores) > chip.cores()) {
      ids_left_out_.push_back(rows[row].id);
      continue;
    }
    rows_.push_back(std::move(rows[row]));
    kernel_of_row_.push_back(kernel_of_row[row]);
  }
  if (!rows_.empty()) return std::nullopt;
  return diagnose(Code::Limit, Place{table_path_},
                  fmt::format("every program needs more than the {} cores of chip {}", chip.cores(),
                              chip.name()),
                  "choose the chip that they were timed on, with --chip or `--set cores=N`");
}

double Suite::modelled(std::size_t row, const Chip& chip) {
  Kernel& kernel = kernels_[kernel_of_row_[row]];
  std::vector<double> values;
  const std::span<const ChipParameter> parameters = chip.parameters();
  for (std::size_t index = 0; index < parameters.size(); ++index) {
    if (kernel.parameters[index]) values.push_back(parameters[index].value);
  }
  auto known = kernel.times.find(values);
  if (known == kernel.times.end()) {
    const Timing timing = time_trace(kernel.trace, chip);
    const Times times{timing.cycles, timing.pipes[index_of(Pipe::V)].busy};
    known = kernel.times.emplace(std::move(values), times).first;
  }
  const bool total = rows_[row].metric == Metric::Total;
  const Cycles cycles = total ? known->second.total : known->second.vector_busy;
  return static_cast<double>(cycles.count()) / rows_[row].passes;
}

double Suite::baseline(std::size_t row, const Chip& chip) const {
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
  const double cycles = rows_[row].metric == Metric::Total
                            ? std::max(per_core(std::ranges::max(work)), link)
                            : per_core(work[index_of(Pipe::V)]);
  return cycles / rows_[row].passes;
}

}  // namespace vusim
