#include "tools/cli/runner.h"

#include "tools/cli/shipped.h"

namespace vusim {
namespace {

constexpr Option kCudaOption{
    "--cuda", "", "Also check the values with the CUDA implementation, on a GPU if there is one"};

Expected<std::vector<Source>> parse_programs(const std::vector<std::string>& arguments) {
  std::vector<Source> sources;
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
        sources.push_back(std::move(*source));
      } else {
        append(errors, source.errors());
      }
    }
  }
  if (!errors.empty()) return errors;
  return sources;
}

}  // namespace

OptionGroup cuda_options() { return {check_options().title, {kCudaOption}}; }

Runner::Runner(RunSettings settings, std::vector<Source> sources, InputFiles inputs)
    : settings_(std::move(settings)), sources_(std::move(sources)), inputs_(std::move(inputs)) {}

Expected<Runner> Runner::create(const Arguments& arguments,
                                const std::vector<std::string>& programs) {
  Expected<RunSettings> settings = read_run_settings(arguments);
  if (!settings) return settings.errors();
  Expected<std::vector<Source>> sources = parse_programs(programs);
  if (!sources) return sources.errors();
  Diagnostics undeclared = check_declared(settings->sweep, *sources);
  if (!undeclared.empty()) return undeclared;
  Expected<InputFiles> inputs = InputFiles::load(settings->inputs);
  if (!inputs) return inputs.errors();
  Runner runner(std::move(*settings), std::move(*sources), std::move(*inputs));
  if (arguments.has(kCudaOption)) {
    runner.cuda_ = std::make_unique<CudaChecker>();
    runner.settings_.jobs = 1;  // so that one vusim-cuda serves the whole sweep
  }
  return runner;
}

Result Runner::run(const Source& source, const Params& params) {
  Assembly assembly = assemble(source, params, settings_.max_instructions);
  if (!has_errors(assembly.diagnostics)) {
    const Trace& trace = assembly.program.trace;
    append(assembly.diagnostics, inputs_.bind(trace, settings_.sim));
    for (const BufferFile& file : settings_.outputs) {
      if (std::optional<Diagnostic> error = check_buffer_name(trace, "--out", file)) {
        assembly.diagnostics.push_back(*error);
      }
    }
  }
  Result result = simulate(std::move(assembly), settings_.sim);
  if (cuda_) cuda_->check(result, settings_.sim);
  return result;
}

}  // namespace vusim
