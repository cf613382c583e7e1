#include "tools/playground/answers.h"

#include <fmt/core.h>

#include <algorithm>

#include "isa/asm/parse/directive_parser.h"
#include "isa/io/files.h"
#include "isa/table/instruction_table.h"
#include "sim/report/html/pages.h"
#include "sim/report/run_json.h"
#include "sim/sweep/comparison_runs.h"
#include "tools/grade/assignment.h"

namespace vusim::playground {
namespace {

// An endless loop reaches it in about a second.
constexpr std::int64_t kMostInstructions = 500'000;
// An eighth of a report's size, since the figures are made anew for each key that is typed.
constexpr html::RunView kTypingView{.sharing = 8, .lane_bytes = 1'200'000};

SimOptions page_options() { return {.max_instructions = kMostInstructions}; }

Expected<std::vector<Workload>> read_programs(const Words& paths) {
  std::vector<Workload> workloads;
  Diagnostics errors;
  for (const std::string& path : paths) {
    Expected<Source> source = parse_file(path);
    if (!source) {
      append(errors, source.errors());
    } else if (source->kernel_line) {
      errors.push_back(diagnose(Code::Input, *source->kernel_line,
                                "the playground runs no C++, only assembly",
                                "install vusim, and give this program to `vusim run`"));
    } else {
      workloads.push_back(workload_of(std::move(*source)));
    }
  }
  if (!errors.empty()) return errors;
  return workloads;
}

// Each with the value that its program gives it, if the program gets that far.
Json declared_params(const std::vector<Workload>& workloads) {
  Json params = Json::array();
  Words seen;
  for (const Workload& workload : workloads) {
    const Params own = workload.declare({}, {kMostInstructions, /*cores=*/0}).program.params;
    for (const std::string& name : workload.param_names) {
      if (std::ranges::count(seen, name) > 0) continue;
      seen.push_back(name);
      const auto param = std::ranges::find(own, name, &Param::name);
      params.push(Json::object()
                      .add("name", name)
                      .add("value", param != own.end() ? to_string(param->value) : ""));
    }
  }
  return params;
}

// A page keeps the value of a parameter whose `.param` is being retyped, so that one is passed
// over.
Expected<Study> make_study(std::vector<Workload> workloads, const Words& options) {
  Study study{.workloads = std::move(workloads), .sim = page_options(), .jobs = 1};
  Words definitions;
  for (const std::string& word : options) {
    const auto declares_it = [&](const Workload& workload) {
      return std::ranges::count(workload.param_names, word.substr(0, word.find('='))) > 0;
    };
    if (word == "--warm") study.sim.warm = true;
    if (word == "--no-check") study.sim.check = false;
    if (std::ranges::any_of(study.workloads, declares_it)) definitions.push_back(word);
  }
  Expected<Sweep> sweep = parse_sweep(definitions);
  if (!sweep) return sweep.errors();
  study.sweep = std::move(*sweep);
  return study;
}

Json shown(const Html& sections, const Diagnostics& diagnostics) {
  return Json::document(!has_errors(diagnostics))
      .add("html", sections.markup())
      .add("diagnostics", diagnostics_json(diagnostics));
}

Json refusal(const Diagnostics& errors) { return shown(html::findings_section(errors), errors); }

Json show_study(const Study& study) {
  const SimOptions options = html::with_figure_data(study.sim);
  const auto run = [&](std::size_t program, const Params& params) {
    return study.workloads[program].run(params, options);
  };
  if (study.workloads.size() == 1 && study.sweep.size() == 1) {
    const Result result = run(0, study.sweep.point(0));
    // Without a run, the source pane would only repeat the editor.
    if (!result.ran) return refusal(result.diagnostics);
    return shown(html::run_sections(result, kTypingView), result.diagnostics);
  }
  const Expected<ComparisonRuns> runs = run_comparison(study);
  if (!runs) return refusal(runs.errors());
  return shown(html::comparison_sections(runs->comparison, runs->results, run, kTypingView),
               runs->comparison.diagnostics);
}

Expected<grade::Mark> mark_of(const std::string& exercise, const std::string& submission,
                              const Words& shapes, Cycles budget) {
  const Expected<Sweep> sweep = parse_sweep(shapes);
  if (!sweep) return sweep.errors();
  SimOptions options = page_options();
  options.max_cycles = budget;
  const Expected<grade::Assignment> assignment = grade::Assignment::load(exercise, *sweep, options);
  if (!assignment) return assignment.errors();
  return assignment->mark(submission);
}

Json instruction_words(const Instruction& row) {
  Json keys = Json::array();
  for (const Key& key : row.keys) {
    keys.push(Json::object().add("name", key.name).add("unit", key.unit));
  }
  return Json::object().add("name", row.name).add("summary", row.summary).add("keys", keys);
}

}  // namespace

Json show(const Words& programs, const Words& options) {
  Expected<std::vector<Workload>> workloads = read_programs(programs);
  if (!workloads) return refusal(workloads.errors());
  const Json params = declared_params(*workloads);
  const Expected<Study> study = make_study(std::move(*workloads), options);
  return (study ? show_study(*study) : refusal(study.errors())).add("params", params);
}

Json mark(const std::string& exercise, const std::string& submission, const Words& shapes,
          Cycles budget) {
  const Expected<grade::Mark> made = mark_of(exercise, submission, shapes, budget);
  const grade::Mark given = made ? *made : grade::Mark{.fault = made.errors().front()};
  return Json::document(given.ok())
      .add("cycles", given.cycles ? Json(*given.cycles) : Json())
      .add("reason", given.reason());
}

Json record(const std::string& program, const std::string& folder) {
  const Expected<std::vector<Workload>> workloads = read_programs({program});
  if (!workloads) return failure_json(workloads.errors());
  const Result result = workloads->front().run({}, page_options());
  for (const BufferValues& kept : result.buffers) {
    const std::string path =
        fmt::format("{}/{}.bin", folder, result.program.trace[kept.buffer].name);
    const std::string_view bits(reinterpret_cast<const char*>(kept.values.bytes.data()),
                                kept.values.bytes.size());
    if (std::optional<Diagnostic> error = write_file(path, bits)) return failure_json({*error});
  }
  return run_json(result);
}

Json vocabulary() {
  Json rows = Json::array();
  for (const Instruction& row : instructions()) {
    if (find_instruction(row.name) == &row) rows.push(instruction_words(row));
  }
  Json directives = Json::array();
  for (int index = 0; index <= static_cast<int>(vasm::Directive::End); ++index) {
    const std::string_view usage = vasm::usage_of(static_cast<vasm::Directive>(index));
    directives.push(usage.substr(usage.find('.')));
  }
  return Json::object().add("instructions", rows).add("directives", directives);
}

}  // namespace vusim::playground
