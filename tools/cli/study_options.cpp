#include "tools/cli/study_options.h"

#include <algorithm>
#include "isa/io/claims.h"
#include "tools/ascendc/workload/short_form.h"
#include "tools/cli/served_call.h"
#include "tools/crosscheck/cuda_checker.h"

namespace vusim {
namespace {

constexpr Option kCudaOption{
    "--cuda", "", "Also check the values with the CUDA implementation, on a GPU if there is one"};

}  // namespace

OptionGroup kernel_options() { return abi::kernel_options(); }
OptionGroup cuda_options() { return {check_options().title, {kCudaOption}}; }

Expected<Study> read_study(const Arguments& arguments, const std::vector<std::string>& programs,
                           const RunSettings& settings) {
  Expected<InputFiles> inputs = InputFiles::load(settings.inputs);
  if (!inputs) return inputs.errors();
  Expected<std::vector<Workload>> workloads =
      read_workloads(arguments, programs, settings, *inputs);
  if (!workloads) return workloads.errors();
  Diagnostics undeclared = check_declared(settings.sweep, *workloads);
  if (std::ranges::any_of(programs, abi::is_kernel_file)) {
    for (Diagnostic& error : undeclared) error.notes.emplace_back("--define sets a C++ macro");
  }
  if (!undeclared.empty()) return undeclared;
  if (std::optional<Diagnostic> error = check_claims()) return *error;

  Study study{std::move(*workloads), settings.sweep, settings.sim, settings.jobs};
  study.sim.input_files = std::make_shared<InputFiles>(std::move(*inputs));
  if (arguments.has(kCudaOption)) {
    study.sim.cross_check = [cuda = std::make_shared<CudaChecker>()](Result& result,
                                                                     const SimOptions& options) {
      cuda->check(result, options);
    };
    study.jobs = 1;  // so that one vusim-cuda serves the whole sweep
  }
  if (const ServedCall* call = ServedCall::current()) call->attach_to(study);
  return study;
}

Expected<Study> read_study(const Arguments& arguments, const std::vector<std::string>& programs) {
  const Expected<RunSettings> settings = read_run_settings(arguments);
  if (!settings) return settings.errors();
  return read_study(arguments, programs, *settings);
}

}  // namespace vusim
