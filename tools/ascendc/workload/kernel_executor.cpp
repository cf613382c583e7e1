#include "tools/ascendc/workload/kernel_executor.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "isa/diagnostics/spelling.h"
#include "isa/diagnostics/wording.h"
#include "tools/ascendc/job/unchanged.h"
#include "tools/ascendc/workload/operator_launch.h"
#include "tools/ascendc/workload/worker.h"

namespace vusim::abi {
namespace {

bool has_function(const cc::CachedLibrary& library, std::string_view name) {
  return std::ranges::count(library.contents.functions, name) > 0;
}

Diagnostic no_such_function(const KernelLaunch& launch, const Site& site, const Words& kernels) {
  std::string fix = kernels.empty() ? "name a function of the source, with any template arguments"
                                    : "the kernels are " + join(kernels, ", ");
  if (const std::optional<std::string> nearest = nearest_name(launch.function, kernels)) {
    fix = fmt::format("did you mean {}?", *nearest);
  }
  if (std::ranges::count(kernels, launch.function + "<...>") > 0) {
    fix = fmt::format("it is a template: name an instance in quotes, as in \"{}<float>\"",
                      launch.function);
  }
  return diagnose(Code::Input, site,
                  fmt::format("no source above defines the function '{}'", launch.function), fix);
}

std::optional<Diagnostic> check_launch(const KernelLaunch& launch, const Launches& launches,
                                       const std::vector<const cc::CachedLibrary*>& libraries) {
  const Site& site = (*launches.sites)[launch.site];
  const bool is_host = launch.function == kHostFunction;
  if (is_host &&
      (launches.calls.size() > 1 || !launches.buffers.empty() || !launch.arguments.empty())) {
    return diagnose(Code::Input, site, "a host program has its own buffers and launches",
                    "write .launch main() alone, or launch its kernels instead");
  }
  Words kernels;
  for (std::size_t index = is_host ? launch.sources_above - 1 : 0; index < launch.sources_above;
       ++index) {
    if (has_function(*libraries[index], launch.function)) return std::nullopt;
    const Words& own = libraries[index]->contents.kernels;
    kernels.insert(kernels.end(), own.begin(), own.end());
  }
  return no_such_function(launch, site, kernels);
}

Expected<Words> library_paths(const Launches& launches, const Words& options) {
  std::vector<const cc::CachedLibrary*> libraries;
  Words paths;
  for (const KernelSource& source : launches.sources) {
    std::set<std::string> functions;
    for (const KernelLaunch& launch : launches.calls) {
      if (launch.sources_above > libraries.size()) functions.insert(launch.function);
    }
    const Expected<cc::CachedLibrary>& library =
        library_of(source, options, {functions.begin(), functions.end()});
    if (!library) return named_at(library.errors(), (*launches.sites)[source.site]);
    libraries.push_back(&*library);
    paths.push_back(library->path);
  }
  for (const KernelLaunch& launch : launches.calls) {
    if (std::optional<Diagnostic> error = check_launch(launch, launches, libraries)) return *error;
  }
  return paths;
}

Recorded run_in_worker(const Job& job, const Words& options) {
  const Expected<Words> libraries = library_paths(job.launches, options);
  if (!libraries) return {.findings = libraries.errors()};
  const Place place = place_of((*job.launches.sites)[job.launches.calls.front().site]);
  Recorded recorded = ask_worker({*libraries, job}, place).recorded;
  restore_unchanged(recorded, job);
  return recorded;
}

class KernelExecutor final : public JobExecutor {
 public:
  explicit KernelExecutor(const Words& options)
      : JobExecutor([options](const Job& job) { return run_in_worker(job, options); }),
        options_(options) {}

  Diagnostics execute(Result& result, const SimOptions& options) const override {
    Diagnostics errors = result.program.launches.is_operator
                             ? resolve_operator(result, options, options_)
                             : Diagnostics{};
    if (errors.empty()) return JobExecutor::execute(result, options);
    result.ran = false;
    return errors;
  }

 private:
  Words options_;
};

}  // namespace

std::shared_ptr<const Executor> kernel_executor(const Words& options) {
  return std::make_shared<KernelExecutor>(options);
}

Expected<SourceContents> describe_source(KernelSource source, const Words& options,
                                         const Words& functions) {
  const Expected<cc::CachedLibrary>& library = library_of(source, options, functions);
  if (!library) return library.errors();
  for (const std::string& function : functions) {
    if (has_function(*library, function)) continue;
    Diagnostic error =
        no_such_function({.function = function}, {.file = source.file}, library->contents.kernels);
    error.message = fmt::format("there is no function '{}'", function);
    return error;
  }
  WorkReply reply = ask_worker({{library->path}}, Place{.file = std::move(source.file)});
  if (has_errors(reply.recorded.findings)) return reply.recorded.findings;
  return SourceContents{std::move(reply.kernels), has_function(*library, kHostFunction)};
}

}  // namespace vusim::abi
