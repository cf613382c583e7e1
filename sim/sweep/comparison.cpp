#include "sim/sweep/comparison.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "isa/table/instruction_table.h"
#include "sim/chip/uncertainty.h"

namespace vusim {
namespace {

bool moves_data(Opcode opcode) {
  return is_vector(opcode) || is_transfer(opcode) || opcode == Opcode::GetValue;
}

Standing::Status status_of(const Result& result) {
  if (result.ran) return result.ok() ? Standing::Status::Right : Standing::Status::Wrong;
  const bool refused = std::ranges::find(result.diagnostics, Code::Require, &Diagnostic::code) !=
                       result.diagnostics.end();
  return refused ? Standing::Status::Skipped : Standing::Status::NotRun;
}

std::string checkers_of(const Result& result) {
  std::string names;
  for (const ValueCheck& check : result.checks) {
    const std::string name = checker_name(check);
    if (!check.not_checked.empty() || names.find(name) != std::string::npos) continue;
    names += names.empty() ? name : ", " + name;
  }
  return names;
}

std::string stem_of(std::string_view path) {
  constexpr std::string_view kExtension = ".vasm";
  path.remove_prefix(path.rfind('/') + 1);
  if (path.size() > kExtension.size() && path.ends_with(kExtension)) {
    path.remove_suffix(kExtension.size());
  }
  return std::string(path);
}

// The file's bare name, or the path as given where two names are the same.
std::vector<std::string> labels_of(const std::vector<std::string>& programs) {
  std::vector<std::string> labels;
  for (const std::string& program : programs) {
    const bool unique = std::ranges::count(programs, stem_of(program), stem_of) == 1;
    labels.push_back(unique ? stem_of(program) : program);
    if (std::ranges::count(programs, program) > 1) {
      labels.back() += fmt::format(" ({})", labels.size());
    }
  }
  return labels;
}

std::size_t main_axis_of(const std::vector<Axis>& axes) {
  const auto weight = [](const Axis& axis) {
    const bool numeric = !std::holds_alternative<DataType>(axis.values.front());
    return std::pair(numeric && axis.values.size() > 1, axis.values.size());
  };
  return std::ranges::max_element(axes, {}, weight) - axes.begin();
}

std::vector<std::vector<std::size_t>> series_of(const Comparison& comparison) {
  const std::vector<Axis>& axes = comparison.axes;
  const std::size_t length = axes.empty() ? 1 : axes[comparison.main_axis].values.size();
  std::size_t stride = 1;
  for (std::size_t axis = comparison.main_axis + 1; axis < axes.size(); ++axis) {
    stride *= axes[axis].values.size();
  }
  std::vector<std::vector<std::size_t>> series;
  for (std::size_t point = 0; point < comparison.points.size(); ++point) {
    const std::size_t index = point / (stride * length) * stride + point % stride;
    if (index == series.size()) series.emplace_back();
    series[index].push_back(point);
  }
  return series;
}

// Points without a winner are passed over.
void add_crossovers(Comparison& comparison, const std::vector<std::size_t>& series) {
  std::optional<std::size_t> previous;
  for (const std::size_t point : series) {
    const std::optional<std::size_t> best = comparison.points[point].best();
    if (!best) continue;
    if (previous && comparison.points[*previous].best() != best) {
      comparison.crossovers.push_back({*previous, point});
    }
    previous = point;
  }
}

}  // namespace

bool ComparisonPoint::outputs_disagree() const {
  return std::ranges::any_of(runs,
                             [](const Standing& run) { return run.disagrees_with.has_value(); });
}

std::string instruction_combination(const Trace& trace) {
  if (trace.cores.empty()) return {};
  std::array<std::int64_t, kOpcodeCount> counts{};
  std::vector<Opcode> order;
  for (const Op& op : trace.cores.front()) {
    if (!moves_data(op.opcode)) continue;
    if (counts[static_cast<std::size_t>(op.opcode)]++ == 0) order.push_back(op.opcode);
  }
  std::string text;
  for (const Opcode opcode : order) {
    const std::int64_t count = counts[static_cast<std::size_t>(opcode)];
    if (!text.empty()) text += " + ";
    if (count > 1) text += fmt::format("{} x ", count);
    text += name_of(opcode);
  }
  return text;
}

std::string checker_name(const ValueCheck& check) {
  if (check.against == ValueCheck::Against::Exact) return "exact";
  const char* method = check.against == ValueCheck::Against::CudaLibrary ? "library" : "replay";
  return fmt::format("CUDA {} ({})", method, check.on_gpu ? "GPU: " + check.device : "host");
}

Standing standing_of(const Result& result) {
  if (!result.ran) return {.status = status_of(result)};
  return {.status = status_of(result),
          .cycles = result.timing.cycles,
          .instructions = result.instructions,
          .combination = instruction_combination(result.program.trace),
          .checked_by = checkers_of(result),
          .breakdown = breakdown_of(result.timing),
          .estimate = estimate_of(result.timing, result.chip)};
}

ComparisonPoint rank_standings(Params params, std::vector<Standing> runs) {
  std::vector<std::size_t> ranking;
  for (std::size_t index = 0; index < runs.size(); ++index) {
    if (runs[index].ok()) ranking.push_back(index);
  }
  std::ranges::stable_sort(ranking, {}, [&](std::size_t index) { return runs[index].cycles; });
  for (std::size_t place = 1; place < ranking.size(); ++place) {
    Standing& run = runs[ranking[place]];
    run.too_close = too_close_to_call(runs[ranking[place - 1]].estimate, run.estimate);
  }
  return {std::move(params), std::move(runs), std::move(ranking)};
}

void complete(Comparison& comparison) {
  comparison.labels = labels_of(comparison.programs);
  comparison.main_axis = main_axis_of(comparison.axes);
  comparison.series = series_of(comparison);
  comparison.crossovers.clear();
  for (const std::vector<std::size_t>& series : comparison.series) {
    add_crossovers(comparison, series);
  }
}

}  // namespace vusim
