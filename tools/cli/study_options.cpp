#include "tools/cli/study_options.h"

#include "tools/cli/shipped.h"
#include "tools/crosscheck/cuda_checker.h"

namespace vusim {
namespace {

constexpr Option kCudaOption{
    "--cuda", "", "Also check the values with the CUDA implementation, on a GPU if there is one"};

Expected<std::vector<Workload>> parse_programs(const std::vector<std::string>& arguments) {
  std::vector<Workload> workloads;
  Diagnostics errors;
  for (const std::string& argument : arguments) {
    const Expected<std::vector<ProgramFile>> files = find_programs(argument);
    if (!files) {
      append(errors, files.errors());
      continue;
    }
    for (const ProgramFile& file : *files) {
      Expected<Source> source = parse_file(file.path);
      if (source) {
        source->name = file.name;
        workloads.push_back(workload_of(std::move(*source)));
      } else {
        append(errors, source.errors());
      }
    }
  }
  if (!errors.empty()) return errors;
  return workloads;
}

}  // namespace

OptionGroup cuda_options() { return {check_options().title, {kCudaOption}}; }

Expected<Study> read_study(const Arguments& arguments, const std::vector<std::string>& programs,
                           const RunSettings& settings) {
  Expected<std::vector<Workload>> workloads = parse_programs(programs);
  if (!workloads) return workloads.errors();
  Diagnostics undeclared = check_declared(settings.sweep, *workloads);
  if (!undeclared.empty()) return undeclared;
  Expected<InputFiles> inputs = InputFiles::load(settings.inputs);
  if (!inputs) return inputs.errors();

  Study study{std::move(*workloads), settings.sweep, settings.sim, settings.jobs};
  study.sim.input_files = std::make_shared<InputFiles>(std::move(*inputs));
  if (arguments.has(kCudaOption)) {
    study.sim.cross_check = [cuda = std::make_shared<CudaChecker>()](Result& result,
                                                                     const SimOptions& options) {
      cuda->check(result, options);
    };
    study.jobs = 1;  // so that one vusim-cuda serves the whole sweep
  }
  return study;
}

Expected<Study> read_study(const Arguments& arguments, const std::vector<std::string>& programs) {
  const Expected<RunSettings> settings = read_run_settings(arguments);
  if (!settings) return settings.errors();
  return read_study(arguments, programs, *settings);
}

}  // namespace vusim
