#include "tools/ascendc/workload/short_form.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include <set>
#include "isa/asm/parse/lexer.h"
#include "isa/diagnostics/spelling.h"
#include "tools/ascendc/driver/options.h"
#include "tools/ascendc/workload/kernel_executor.h"

namespace vusim::abi {
namespace {

constexpr Option kMacroOption{.name = "--define",
                              .value = "NAME=VALUE",
                              .help = "Set a C++ macro; for a KERNEL, {EXPR} in it may use -D",
                              .repeats = true};
constexpr std::array kCompileOptions{cc::kHeaderFolderOption, cc::kIncludeOption, cc::kTilingOption,
                                     cc::kTilingStructOption};
constexpr std::array kLaunchOptions{kKernelOption, kBlocksOption, kTilingKeyOption, kExpectOption};

bool is_template(const std::string& definition) {
  return definition.find('{') != std::string::npos && definition.find('"') == std::string::npos;
}

std::vector<std::string> macro_options(const Arguments& arguments, bool templates) {
  std::vector<std::string> options;
  for (const std::string& definition : arguments.values(kMacroOption)) {
    if (is_template(definition) == templates) options.push_back("-D" + definition);
  }
  return options;
}

// What every source gets, also those that a program names from its own folder.
std::vector<std::string> common_options(const Arguments& arguments) {
  std::vector<std::string> options = macro_options(arguments, false);
  for (const std::string& checkout : arguments.values(cc::kVendorLibraryOption)) {
    std::error_code ignored;
    options.insert(options.end(), {std::string(cc::kVendorLibraryOption.name),
                                   std::filesystem::absolute(checkout, ignored)});
  }
  if (arguments.has(cc::kCheckIntegersOption)) options.emplace_back(cc::kCheckIntegersOption.name);
  return options;
}

std::vector<std::string> functions_of(const Launches& launches) {
  std::vector<std::string> functions;
  for (const KernelLaunch& launch : launches.calls) functions.push_back(launch.function);
  return functions;
}

}  // namespace

OptionGroup kernel_options() {
  OptionGroup group{"Ascend C kernels", {kLaunchOptions.begin(), kLaunchOptions.end()}};
  group.options.push_back(kMacroOption);
  group.options.insert(group.options.end(), kCompileOptions.begin(), kCompileOptions.end());
  group.options.push_back(cc::kVendorLibraryOption);
  group.options.push_back(cc::kCheckIntegersOption);
  group.options.push_back(kNoSourceOption);
  return group;
}

bool is_kernel_file(const std::string& word) {
  constexpr std::array<std::string_view, 7> kExtensions{".asc", ".cce", ".cpp", ".cc",
                                                        ".cxx", ".h",   ".hpp"};
  return std::ranges::count(kExtensions,
                            lower_case(std::filesystem::path(word).extension().string())) > 0;
}

bool is_kernel_argument(const std::string& word) {
  const auto end = std::ranges::find_if_not(word, vasm::is_name_character);
  std::error_code ignored;
  return end != word.begin() && end != word.end() && *end == '=' &&
         !std::filesystem::exists(word, ignored);
}

std::shared_ptr<const Executor> executor_for(const Arguments& arguments) {
  return kernel_executor(common_options(arguments));
}

ShortForm::ShortForm(const Arguments& arguments, const std::vector<std::string>& words,
                     Params params, const InputFiles& files)
    : arguments_(arguments), words_(words), params_(std::move(params)), files_(files) {
  std::ranges::copy_if(words, std::back_inserter(values_), is_kernel_argument);
}

KernelCall ShortForm::call_of(std::size_t index, const std::string& path) const {
  KernelCall call(words_[index], arguments_);
  call.file = path;
  call.params = params_;
  call.templates = macro_options(arguments_, true);
  for (const Option& option : kCompileOptions) {
    for (const std::string& value : arguments_.values(option)) {
      call.options.insert(call.options.end(), {std::string(option.name), value});
    }
  }
  call.values = values_;
  return call;
}

Expected<SourceContents> ShortForm::describe(std::size_t index, const std::string& path) const {
  const Expected<Launches> bare =
      without_arguments(call_of(index, path), arguments_.values(kKernelOption));
  if (!bare) return bare.errors();
  return describe_source(bare->sources.front(), common_options(arguments_), functions_of(*bare));
}

Expected<std::vector<Workload>> ShortForm::workloads(std::size_t index, const std::string& path) {
  KernelCall call = call_of(index, path);
  std::set<std::string> given;
  for (std::size_t own = index + 1; own < words_.size() && is_kernel_argument(words_[own]); ++own) {
    const std::string name = words_[own].substr(0, words_[own].find('='));
    if (!given.insert(name).second) {
      return usage_error(
          fmt::format("{} is given twice", name),
          "give it once, and put fields in quotes so that the shell keeps their braces");
    }
    call.values.push_back(words_[own]);
  }

  const std::vector<std::string>& names = arguments_.values(kKernelOption);
  const Expected<Launches> bare = without_arguments(call, names);
  if (!bare) return bare.errors();
  const std::vector<std::string> functions = functions_of(*bare);
  const Expected<SourceContents> contents =
      describe_source(bare->sources.front(), common_options(arguments_), functions);
  if (!contents) return contents.errors();

  const bool runs_host =
      contents->has_host_program && names.empty() && values_.empty() && files_.empty();
  std::vector<Workload> workloads;
  for (std::size_t next = 0; next < std::max<std::size_t>(names.size(), 1); ++next) {
    Expected<KernelSignature> kernel =
        runs_host ? KernelSignature{std::string(kHostFunction)}
                  : choose_kernel(contents->kernels,
                                  names.empty() ? std::nullopt : std::optional(functions[next]));
    if (!kernel) return kernel.errors();
    if (!names.empty()) kernel->name = names[next];
    if (names.size() > 1) call.name = fmt::format("{}:{}", words_[index], names[next]);
    if (!runs_host) kernels_.push_back(*kernel);
    Expected<Workload> workload = workload_of(call, *kernel, files_, executor_for(arguments_));
    if (!workload) return workload.errors();
    workloads.push_back(std::move(*workload));
  }
  return workloads;
}

Diagnostics ShortForm::check_all_used() const {
  Diagnostics errors;
  const auto unused = [&](std::string_view what) {
    errors.push_back(usage_error(
        fmt::format("{} is for a kernel that the command line launches, and there is none", what),
        "name a KERNEL file and its arguments; a program has its own directives for this"));
  };
  for (const std::string& value : values_) {
    const std::string name = value.substr(0, value.find('='));
    const auto takes_it = [&](const KernelSignature& kernel) {
      return !check_parameter_name(kernel, name);
    };
    if (std::ranges::any_of(kernels_, takes_it)) continue;
    if (kernels_.empty()) {
      errors.push_back(usage_error(fmt::format("'{}' is no file, and no kernel takes it", value),
                                   fmt::format("to set a parameter, write -D {}", value)));
    } else {
      errors.push_back(*check_parameter_name(kernels_.front(), name));
    }
  }
  for (const Option& option : kLaunchOptions) {
    if (kernels_.empty() && arguments_.has(option)) unused(option.name);
  }
  if (std::ranges::any_of(words_, is_kernel_file)) return errors;
  for (const Option& option : kCompileOptions) {
    if (arguments_.has(option)) unused(option.name);
  }
  if (!macro_options(arguments_, true).empty()) unused("{EXPR} in --define");
  return errors;
}

}  // namespace vusim::abi
