#include <fmt/core.h>

#include <cmath>

#include "sim/report/phrases.h"
#include "sim/report/table.h"
#include "tools/profiler/profile_comparison.h"

namespace vusim {
namespace {

Json or_null(std::optional<double> number) { return number ? Json(*number) : Json(); }

Json compared_json(const ComparedTime& time) {
  return Json::object()
      .add("measured", or_null(time.measured_cycles))
      .add("modelled", time.modelled_cycles)
      .add("measured_us", or_null(time.measured_us))
      .add("modelled_us", time.modelled_us)
      .add("error_percent", or_null(time.error_percent));
}

Json texts_json(const std::vector<std::string>& texts) {
  Json array = Json::array();
  for (const std::string& text : texts) array.push(text);
  return array;
}

std::vector<Cell> compared_row(std::string name, const ComparedTime& time) {
  return {std::move(name),
          time.measured_cycles ? grouped(std::llround(*time.measured_cycles)) : "-",
          grouped(std::llround(time.modelled_cycles)),
          time.error_percent ? fmt::format("{:+.0f}%", *time.error_percent) : "-",
          time.measured_us ? fmt::format("{:.3f}", *time.measured_us) : "-",
          fmt::format("{:.3f}", time.modelled_us)};
}

std::string what_was_profiled(const ProfileComparison& comparison) {
  std::vector<std::string> parts;
  for (const ProfiledKernel& kernel : comparison.profile.kernels) {
    parts.push_back(fmt::format(
        "{} ({})", kernel.median.name.empty() ? "An unnamed kernel" : kernel.median.name,
        kernel.launches == 1 ? "one launch"
                             : fmt::format("median of {} launches", kernel.launches)));
  }
  std::string text = join(parts, ", then ") + ".";
  if (const std::optional<double> task = comparison.device.task_us) {
    text += fmt::format(" With its launch it took {:.3f} us.", *task);
  }
  return text + " The device's figures are the mean core's; the model's total is the last core's.";
}

}  // namespace

std::string profile_text(const ProfileComparison& comparison, const Style& style) {
  Table table({{},
               {"device cycles", Align::Right},
               {"model cycles", Align::Right},
               {"error", Align::Right},
               {"device us", Align::Right},
               {"model us", Align::Right}});
  table.add_row(compared_row("total", comparison.total));
  for (const Pipe pipe : kPipes) {
    table.add_row(
        compared_row(fmt::format("{} busy", name_of(pipe)), comparison.pipes[index_of(pipe)]));
  }
  std::string text = heading("Beside the profiler", style) + table.text(style);
  text += "  " + wrap(what_was_profiled(comparison), /*indent=*/2);
  for (const std::string& note : comparison.notes) text += "  " + wrap(note, /*indent=*/2);
  return text;
}

Json profile_json(const ProfileComparison& comparison) {
  const DeviceTimes& device = comparison.device;
  Json operators = Json::array();
  for (const ProfiledKernel& kernel : comparison.profile.kernels) {
    operators.push(Json::object().add("name", kernel.median.name).add("launches", kernel.launches));
  }
  Json pipes = Json::object();
  for (const Pipe pipe : kPipes) {
    pipes.add(name_of(pipe), compared_json(comparison.pipes[index_of(pipe)]));
  }
  return Json::object()
      .add("files", texts_json(comparison.profile.files))
      .add("operators", operators)
      .add("cores", device.cores_known ? Json(device.cores) : Json())
      .add("clock_mhz", or_null(device.clock_mhz))
      .add("task_duration_us", or_null(device.task_us))
      .add("total", compared_json(comparison.total))
      .add("pipes", pipes)
      .add("read_bytes", or_null(device.read_bytes))
      .add("written_bytes", or_null(device.written_bytes))
      .add("notes", texts_json(comparison.notes));
}

}  // namespace vusim
