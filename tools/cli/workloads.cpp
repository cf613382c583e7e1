#include "tools/cli/workloads.h"

#include <fmt/core.h>

#include <algorithm>

#include "isa/asm/parse/lexer.h"
#include "tools/ascendc/workload/short_form.h"
#include "tools/cli/plan_options.h"
#include "tools/cli/served_call.h"
#include "tools/cli/shipped.h"
#include "tools/plan/search/planner.h"

namespace vusim {
namespace {

constexpr std::string_view kPlanPrefix = "plan:";

Diagnostic refuse_source(Place place) {
  return diagnose(Code::Input, std::move(place), "this would run C++, which --no-source refuses",
                  "leave out --no-source if you trust the source");
}

Expected<Source> plan_source(const std::string& name, const std::string& line, const Chip& chip) {
  const Expected<Arguments> arguments = parse_argument_line(plan_usage(), line);
  if (!arguments) return arguments.errors();
  Expected<PlanJob> job = read_plan_job(*arguments);
  if (!job) return job.errors();
  if (job->shapes.size() != 1) {
    return usage_error(fmt::format("'{}' has several shapes", name),
                       "write {N} for its shape, and sweep with -D N=...");
  }
  job->request.chip = chip;
  const Expected<PlanAnswer> answer = make_plan(job->request_for(0), PlanDetail::Ranking);
  if (!answer) return answer.errors();
  return parse_text(name, answer->winner().source);
}

// The best plan at each point. `{NAME}` in its words stands for a parameter.
Workload plan_workload(const std::string& word, const Chip& chip) {
  Workload workload{.name = word};
  for (const std::string_view name : vasm::placeholders_in(word)) {
    workload.param_names.emplace_back(name);
  }
  workload.declare = [word, chip](const Params& params, AssemblyLimits limits) {
    std::string line = word.substr(kPlanPrefix.size());
    Params used;
    for (const Param& param : params) {
      const std::string placeholder = "{" + param.name + "}";
      if (line.find(placeholder) != std::string::npos) used.push_back(param);
      for (std::size_t at = 0; (at = line.find(placeholder)) != std::string::npos;) {
        line.replace(at, placeholder.size(), to_string(param.value));
      }
    }
    const Expected<Source> source = plan_source(word, line, chip);
    Assembly assembly =
        source ? assemble(*source, {}, limits) : Assembly{{.name = word}, source.errors()};
    assembly.program.params = std::move(used);
    return assembly;
  };
  return workload;
}

const std::string* served_text(const std::string& name) {
  const ServedCall* call = ServedCall::current();
  return call != nullptr ? call->text_of(name) : nullptr;
}

Expected<Workload> program_workload(const Arguments& arguments, const ProgramFile& file) {
  const std::string* text = served_text(file.name);
  Expected<Source> source = text != nullptr ? parse_text(file.name, *text) : parse_file(file.path);
  if (!source) return source.errors();
  if (source->kernel_line && arguments.has(abi::kNoSourceOption)) {
    return refuse_source(*source->kernel_line);
  }
  source->name = file.name;
  return workload_of(std::move(*source), abi::executor_for(arguments));
}

}  // namespace

Expected<std::vector<Workload>> read_workloads(const Arguments& arguments,
                                               const std::vector<std::string>& words,
                                               const RunSettings& settings,
                                               const InputFiles& files) {
  abi::ShortForm kernels(arguments, words, settings.sweep.point(0), files);
  std::vector<Workload> workloads;
  Diagnostics errors;
  const auto add_file = [&](std::size_t index, const ProgramFile& file) {
    if (!abi::is_kernel_file(file.path)) {
      Expected<Workload> workload = program_workload(arguments, file);
      return workload ? workloads.push_back(std::move(*workload))
                      : append(errors, workload.errors());
    }
    if (arguments.has(abi::kNoSourceOption)) return errors.push_back(refuse_source({file.name}));
    const Expected<std::vector<Workload>> made = kernels.workloads(index, file.path);
    if (!made) return append(errors, made.errors());
    workloads.insert(workloads.end(), made->begin(), made->end());
  };
  for (std::size_t index = 0; index < words.size(); ++index) {
    if (abi::is_kernel_argument(words[index])) continue;
    if (served_text(words[index]) != nullptr) {
      add_file(index, {.name = words[index]});
      continue;
    }
    const Expected<std::vector<ProgramFile>> found = find_programs(words[index]);
    if (found) {
      for (const ProgramFile& file : *found) add_file(index, file);
    } else if (words[index].starts_with(kPlanPrefix)) {
      workloads.push_back(plan_workload(words[index], settings.sim.chip));
    } else {
      append(errors, found.errors());
    }
  }
  // A misspelt argument leaves a parameter without a value, and is the cause of that.
  if (errors.empty() || kernels.has_kernels()) append(errors, kernels.check_all_used());
  if (!errors.empty()) return errors;
  return workloads;
}

}  // namespace vusim
