// `vusim plan`: finds, proves and prints the fastest program for a reduction.
#include <fmt/core.h>

#include <filesystem>
#include <sstream>

#include "isa/io/files.h"
#include "sim/report/run_json.h"
#include "sim/run/packet.h"
#include "tools/cli/command.h"
#include "tools/cli/plan_options.h"
#include "tools/console/console.h"
#include "tools/options/timeline_reports.h"
#include "tools/plan/code/emit.h"
#include "tools/plan/report/plan_json.h"
#include "tools/plan/report/plan_page.h"
#include "tools/plan/report/plan_text.h"

namespace vusim {

VUSIM_PACK_BYTES(Shape)
VUSIM_PACK_FIELDS(DispatchPoint, shape, name, cycles, vendor_cycles, scratch, json)

namespace {

std::optional<Diagnostic> write_table(const Arguments& arguments,
                                      const std::vector<DispatchPoint>& points) {
  const std::optional<std::string> path = arguments.value(kCsvOption);
  return path ? write_file(*path, dispatch_csv(points)) : std::nullopt;
}

// A formula's Ascend C comes with the program that launches it.
struct EmittedCode {
  std::string source;
  std::string launcher;
  std::string launcher_path;
};

EmittedCode emitted_code(const PlanAnswer& answer, const PlanJob& job) {
  if (job.language != plan::Language::Cpp) return {answer.winner().source};
  const plan::Plan& winner = answer.winner().plan;
  EmittedCode code{emit_ascendc(winner, answer.request, job.api)};
  if (!answer.request.formula) return code;
  std::filesystem::path path = job.output;
  const std::string name = path.filename().string();
  // A device has nothing beside it, and a program cannot quote every name.
  const bool beside = path.has_extension() && printable(name) == name &&
                      name.find_first_of("\"\\\n") == std::string::npos;
  const std::string source_name = beside ? name : plan::function_name(answer.request) + ".asc";
  code.launcher = launch_program(winner, answer.request, source_name);
  if (beside) {
    code.launcher_path = path.replace_extension(".launch.vasm").string();
    return code;
  }
  code.source += fmt::format(
      "\n// With this file saved as {}, `vusim check` takes this program:\n//\n", source_name);
  std::istringstream lines(code.launcher);
  for (std::string line; std::getline(lines, line);) code.source += "//   " + line + "\n";
  return code;
}

Expected<Outcome> plan_one(const Arguments& arguments, const PlanJob& job) {
  const bool json = arguments.has(kJsonOption);
  const bool code_only = job.language && job.output.empty() && !json;
  const bool explained = !code_only || arguments.has(kHtmlOption);
  const Expected<PlanAnswer> answer =
      make_plan(job.request_for(0), explained ? PlanDetail::Explained : PlanDetail::Ranking,
                kPlanningBudget, {job.jobs, progress_bar("Checking")});
  if (!answer) return answer.errors();
  const EmittedCode code = emitted_code(*answer, job);
  std::string written = printable(job.output);
  if (!job.output.empty()) {
    if (std::optional<Diagnostic> error = write_file(job.output, code.source)) return *error;
  }
  if (!code.launcher_path.empty()) {
    if (auto error = write_file(code.launcher_path, code.launcher)) return *error;
    written += fmt::format(", and {}, which launches it", printable(code.launcher_path));
  }
  const bool ranged = !answer->sizes.empty();
  const std::vector<DispatchPoint> points =
      ranged ? dispatch_points(*answer) : std::vector{dispatch_point(*answer)};
  if (std::optional<Diagnostic> error = write_table(arguments, points)) return *error;
  if (auto error = write_page(arguments, [&] { return plan_page(*answer); })) return *error;
  if (json) {
    Json document = plan_json(*answer, code.source);
    if (!code.launcher.empty()) document.add("launcher", code.launcher);
    return Outcome{(ranged ? dispatch_json(points, document) : document).text() + "\n"};
  }
  if (code_only) return Outcome{code.source};
  return Outcome{plan_text(*answer, output_style()) +
                 (written.empty() ? "For its code, add --emit vasm or --emit ascendc.\n"
                                  : fmt::format("Wrote {}.\n", written))};
}

struct PlannedShape {
  Diagnostics errors;
  DispatchPoint point;
};

VUSIM_PACK_FIELDS(PlannedShape, errors, point)

PlannedShape plan_shape(const PlanRequest& request) {
  const Expected<PlanAnswer> answer = make_plan(request, PlanDetail::Ranking);
  if (!answer) return {.errors = answer.errors()};
  return {.point = dispatch_point(*answer)};
}

Expected<std::vector<DispatchPoint>> plan_points(const PlanJob& job) {
  std::vector<DispatchPoint> points;
  Diagnostics errors;
  const auto name = [&](std::size_t index) { return shape_text(job.shapes[index]); };
  const auto collect = [&](std::size_t index, std::string_view bytes) {
    auto planned = unpack<PlannedShape>(bytes);
    errors = std::move(planned.errors);
    for (Diagnostic& error : errors) error.notes.push_back("at the shape " + name(index));
    if (!errors.empty()) return false;
    points.push_back(std::move(planned.point));
    return true;
  };
  const auto work = [&](std::size_t index) { return pack(plan_shape(job.request_for(index))); };
  if (auto error = run_in_pool({job.shapes.size(), work, collect, name, progress_bar("Planning")},
                               job.jobs)) {
    return *error;
  }
  if (!errors.empty()) return errors;
  return points;
}

Expected<Outcome> plan_table(const Arguments& arguments, const PlanJob& job) {
  const Expected<std::vector<DispatchPoint>> points = plan_points(job);
  if (!points) return points.errors();
  if (std::optional<Diagnostic> error = write_table(arguments, *points)) return *error;
  const std::string title = describe(
      job.request_for(0), shape_text(job.shapes.front()) + " to " + shape_text(job.shapes.back()));
  if (auto error = write_page(arguments, [&] { return dispatch_page(title, *points); })) {
    return *error;
  }
  if (arguments.has(kJsonOption)) return Outcome{dispatch_json(*points).text() + "\n"};
  return Outcome{dispatch_text(title, *points, output_style())};
}

Expected<Outcome> execute_plan(const Arguments& arguments) {
  const Expected<PlanJob> job = read_plan_job(arguments);
  if (!job) return job.errors();
  return job->table ? plan_table(arguments, *job) : plan_one(arguments, *job);
}

}  // namespace

Command plan_command() { return {plan_usage(), execute_plan}; }

}  // namespace vusim
