#include "sim/sweep/sweep.h"

#include <fmt/core.h>

#include <algorithm>

#include "isa/diagnostics/spelling.h"
#include "isa/diagnostics/wording.h"

namespace vusim {
namespace {

std::vector<std::string_view> split_at(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  while (true) {
    const std::size_t end = text.find(separator);
    std::string_view part = text.substr(0, end);
    while (part.starts_with(' ')) part.remove_prefix(1);
    while (part.ends_with(' ')) part.remove_suffix(1);
    parts.push_back(part);
    if (end == std::string_view::npos) return parts;
    text.remove_prefix(end + 1);
  }
}

Diagnostic too_many_points() {
  return diagnose(Code::Limit, Place{},
                  fmt::format("the sweep has more than {}", counted(kMaxSweepPoints, "point")),
                  "use a larger step, as in -D N=64:65536:64, or split the sweep");
}

std::optional<Diagnostic> add_range(Axis& axis, std::string_view item) {
  const auto error = [&](std::string_view problem) {
    return usage_error(
        fmt::format("{} {}: the range '{}' {}", axis.option, axis.name, item, problem),
        "write FROM:TO or FROM:TO:STEP, as in 64:4096:64");
  };
  std::vector<std::int64_t> numbers;
  for (const std::string_view part : split_at(item, ':')) {
    const std::optional<ParamValue> value = parse_param_value(part);
    if (!value || !std::holds_alternative<std::int64_t>(*value)) return error("needs integers");
    numbers.push_back(std::get<std::int64_t>(*value));
  }
  if (numbers.size() == 2) numbers.push_back(1);
  if (numbers.size() != 3) return error("has too many parts");
  if (numbers[2] <= 0) return error("needs a step above 0");
  if (numbers[1] < numbers[0]) return error("ends before it starts");

  // Unsigned, because the two ends may be more than 2^63 apart.
  const auto from = static_cast<std::uint64_t>(numbers[0]);
  const auto step = static_cast<std::uint64_t>(numbers[2]);
  const std::uint64_t steps = (static_cast<std::uint64_t>(numbers[1]) - from) / step;
  if (steps >= kMaxSweepPoints || axis.values.size() > kMaxSweepPoints) return too_many_points();
  for (std::uint64_t index = 0; index <= steps; ++index) {
    axis.values.emplace_back(static_cast<std::int64_t>(from + index * step));
  }
  return std::nullopt;
}

Expected<Axis> parse_axis(std::string_view definition, std::string_view option) {
  const std::size_t equals = definition.find('=');
  Axis axis{std::string(split_at(definition, '=').front()), {}, std::string(option)};
  if (equals == std::string_view::npos || axis.name.empty()) {
    return usage_error(fmt::format("{} needs NAME=VALUE, not '{}'", option, definition),
                       fmt::format("write it as in {} N=256", option));
  }
  for (const std::string_view item : split_at(definition.substr(equals + 1), ',')) {
    if (item.find(':') != std::string_view::npos) {
      if (std::optional<Diagnostic> error = add_range(axis, item)) return *error;
    } else if (const std::optional<ParamValue> value = parse_param_value(item)) {
      axis.values.push_back(*value);
    } else {
      return usage_error(fmt::format("{} {}: '{}' is not a value", option, axis.name, item),
                         "give an integer, a real or a type, such as 256, 0.5 or f16");
    }
  }
  return axis;
}

std::optional<Diagnostic> add_axis(Sweep& sweep, Axis axis) {
  const auto known = std::ranges::find(sweep.axes, axis.name, &Axis::name);
  if (known != sweep.axes.end() && known->option != axis.option) {
    return usage_error(
        fmt::format("{} is given to both {} and {}", axis.name, known->option, axis.option),
        "give it to one of them");
  }
  if (known != sweep.axes.end()) {
    return usage_error(
        fmt::format("{} {} is given twice", axis.option, axis.name),
        fmt::format("give it once; a sweep takes a list, as in {} N=64,256", axis.option));
  }
  sweep.axes.push_back(std::move(axis));
  if (sweep.size() > kMaxSweepPoints) return too_many_points();
  return std::nullopt;
}

}  // namespace

std::size_t Sweep::size() const {
  std::size_t points = 1;
  for (const Axis& axis : axes) points *= axis.values.size();
  return points;
}

Params Sweep::point(std::size_t index) const {
  Params params;
  std::size_t stride = size();
  for (const Axis& axis : axes) {
    stride /= axis.values.size();
    params.push_back({axis.name, axis.values[index / stride % axis.values.size()]});
  }
  return params;
}

Expected<Sweep> parse_sweep(const std::vector<std::string>& definitions, std::string_view option) {
  Sweep sweep;
  for (const std::string& definition : definitions) {
    Expected<Axis> axis = parse_axis(definition, option);
    if (!axis) return axis.errors();
    if (std::optional<Diagnostic> error = add_axis(sweep, std::move(*axis))) return *error;
  }
  return sweep;
}

Expected<Sweep> product_of(Sweep outer, const Sweep& inner) {
  for (const Axis& axis : inner.axes) {
    if (std::optional<Diagnostic> error = add_axis(outer, axis)) return *error;
  }
  return outer;
}

Diagnostics check_declared(const Sweep& sweep, const std::vector<Workload>& workloads) {
  std::vector<std::string> declared;
  for (const Workload& workload : workloads) {
    for (const std::string& name : workload.param_names) {
      if (std::ranges::find(declared, name) == declared.end()) declared.push_back(name);
    }
  }
  Diagnostics errors;
  for (const Axis& axis : sweep.axes) {
    if (std::ranges::find(declared, axis.name) != declared.end()) continue;
    std::string fix = fmt::format("declare it with `.param {} = ...`", axis.name);
    if (const std::optional<std::string> nearest = nearest_name(axis.name, declared)) {
      fix = fmt::format("did you mean {}?", *nearest);
    } else if (!declared.empty()) {
      fix = "the parameters are " + join(declared, ", ");
    }
    errors.push_back(usage_error(
        fmt::format("{0} {1}: no program declares a parameter {1}", axis.option, axis.name), fix));
  }
  return errors;
}

}  // namespace vusim
