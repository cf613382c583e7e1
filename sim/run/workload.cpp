#include "sim/run/workload.h"

#include "sim/run/validate.h"

namespace vusim {
namespace {

// The options, with the data of their files in `inputs`. What does not fit joins the assembly's
// diagnostics.
SimOptions bind_buffers(Assembly& assembly, SimOptions options) {
  if (has_errors(assembly.diagnostics)) return options;
  const Trace& trace = assembly.program.trace;
  if (options.input_files) {
    append(assembly.diagnostics, options.input_files->bind(trace, options.inputs));
  }
  for (const std::string& name : options.keep) {
    if (std::optional<Diagnostic> error = check_buffer_name(trace, "--out", name)) {
      assembly.diagnostics.push_back(*error);
    }
  }
  return options;
}

AssemblyLimits limits_of(const SimOptions& options) {
  return {options.max_instructions, static_cast<CoreIndex>(options.chip.cores())};
}

const Executor& executor_of(const Workload& workload) {
  return workload.executor ? *workload.executor : trace_executor();
}

}  // namespace

Result Workload::run(const Params& params, const SimOptions& options) const {
  Assembly assembly = declare(params, limits_of(options));
  const SimOptions bound = bind_buffers(assembly, options);
  Result result = simulate(std::move(assembly), bound, executor_of(*this));
  if (bound.cross_check) bound.cross_check(result, bound);
  return result;
}

Result Workload::validate(const Params& params, const SimOptions& options) const {
  Assembly assembly = declare(params, limits_of(options));
  const SimOptions bound = bind_buffers(assembly, options);
  Result result = simulate(std::move(assembly), bound, executor_of(*this));
  if (bound.cross_check) bound.cross_check(result, bound);
  audit_expectations(result, bound, executor_of(*this));
  return result;
}

Workload workload_of(Source source, std::shared_ptr<const Executor> kernels) {
  return {source.name, source.param_names,
          [source](const Params& params, AssemblyLimits limits) {
            return assemble(source, params, limits);
          },
          source.kernel_line ? std::move(kernels) : nullptr};
}

}  // namespace vusim
