// The `main` of a kernel that has no host program: its command line gives the arguments.
#include <fmt/core.h>

#include "sim/report/text.h"
#include "tools/ascendc/job/kernel_program.h"
#include "tools/ascendc/runtime/app_session.h"
#include "tools/ascendc/runtime/job_run.h"
#include "tools/console/console.h"

namespace vusim::abi {
namespace {

constexpr Option kValuesOption{
    .name = "NAME=VALUE", .help = "The value of one of the kernel's parameters", .repeats = true};

std::string describe_kernels(const std::vector<KernelSignature>& kernels) {
  std::string text;
  for (const KernelSignature& kernel : kernels) {
    text += fmt::format("\nParameters of {}:\n", printable(kernel.name));
    for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
      text += fmt::format("  {:<22}{}\n", kernel.parameter_names[i],
                          expected_value(kernel.parameters[i]));
    }
  }
  return text;
}

Usage program_usage() {
  Usage usage{
      .name = "cc ... -o APP; APP",
      .summary = "Run an Ascend C kernel on the simulator",
      .details =
          "A buffer is declared as in a .vasm program: x='f32[8,100]=random(-1,1)'. "
          "Tiling data is given by field: tiling='{rows=8, epsilon=1e-6}'.",
      .groups = {{"Arguments",
                  {kValuesOption, kKernelOption, kBlocksOption, kTilingKeyOption, kExpectOption}},
                 seed_options(),
                 input_options(),
                 output_options()}};
  for (OptionGroup& group : launch_option_groups()) usage.groups.push_back(std::move(group));
  return usage;
}

Diagnostics check_names(const KernelSignature& kernel, const KernelCall& call,
                        const RunSettings& settings) {
  Diagnostics errors;
  const auto check = [&](const std::string& name) {
    if (std::optional<Diagnostic> error = check_parameter_name(kernel, name))
      errors.push_back(*error);
  };
  for (const std::string& word : call.values) check(word.substr(0, word.find('=')));
  for (const BufferFile& file : settings.inputs) check(file.buffer);
  for (const BufferFile& file : settings.outputs) check(file.buffer);
  return errors;
}

// An app's command line may give buffers that the kernel does not fill, unless they are expected.
void excuse_spare_room(const Job& job, Recorded& recorded) {
  for (const Buffer& buffer : job.launches.buffers) {
    const Site& declaration = (*job.launches.sites)[buffer.site];
    std::erase_if(recorded.findings, [&](const Diagnostic& finding) {
      return buffer.optional && finding.code == Code::Uninitialised &&
             finding.place.line == declaration.line && finding.place.file == declaration.file;
    });
  }
}

template <class T>
T accepted(Expected<T> value) {
  if (!value) Session::instance().quit(value.errors());
  return std::move(*value);
}

}  // namespace

int run_from_command_line(int argc, char** argv) {
  AppSession& session = AppSession::app();
  const Library library = take_library();
  std::vector<KernelSignature> kernels;
  for (const Kernel& kernel : library.kernels) kernels.push_back(kernel.signature);
  const Usage usage = program_usage();
  const Arguments arguments = accepted(parse_arguments(usage, {argv + 1, argv + argc}));
  if (arguments.has(kHelpOption)) {
    if (const auto error = print_output(help_text(usage) + describe_kernels(kernels))) {
      session.quit({*error});
    }
    return 0;
  }
  session.add_options(usage, arguments);
  const KernelSignature kernel = accepted(choose_kernel(kernels, arguments.value(kKernelOption)));
  KernelCall call(kernel.name, arguments);
  call.values = arguments.values(kValuesOption);
  call.blocks = std::to_string(accepted(arguments.integer(kBlocksOption, 1, 1, kMaxBlocks)));
  if (const Diagnostics errors = check_names(kernel, call, session.settings()); !errors.empty()) {
    session.quit(errors);
  }

  const auto executor = std::make_shared<JobExecutor>([&](const Job& job) {
    Recorded recorded = run_job(job, {&library, 1});
    excuse_spare_room(job, recorded);
    return recorded;
  });
  try {
    SimOptions options = session.options();
    options.input_files =
        std::make_shared<InputFiles>(accepted(InputFiles::load(session.settings().inputs)));
    Result result =
        accepted(workload_of(call, kernel, *options.input_files, executor)).run({}, options);
    const auto is_input = [](const Diagnostic& found) { return found.code == Code::Input; };
    if (std::ranges::any_of(result.diagnostics, is_input)) session.quit(result.diagnostics);
    session.report(std::move(result));
  } catch (const std::bad_alloc&) {
    session.quit({out_of_host_memory({})});
  }
  return 0;
}

}  // namespace vusim::abi
