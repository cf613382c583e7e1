#include "tools/ascendc/driver/options.h"

#include <cstdlib>
#include <filesystem>
#include "tools/ascendc/driver/host_compiler.h"

namespace vusim::cc {
namespace {

constexpr Option kSources{.name = "SOURCE",
                          .help = "An Ascend C or C++ source, an object file or a library",
                          .repeats = true,
                          .required = true};
constexpr Option kOutput =
    output_option("APP", "The program to write (default: a.out)", Writes::Other);
constexpr Option kObjectOnly{"-c", "", "Write an object file instead"};
constexpr Option kKernel{.name = "--kernel",
                         .value = "FUNCTION",
                         .help = "What a program without a main runs (default: its kernels)",
                         .repeats = true};
constexpr Option kArchitecture{"--npu-arch", "ARCH", "Only dav-2201, the Atlas A2, is accepted"};

// An option that goes on to the compiler as `flag` followed by its value.
struct PassedOption {
  Option option;
  std::string_view flag;
  std::vector<std::string> CompileRequest::*list;
};

constexpr auto kPreprocessor = &CompileRequest::preprocessor_flags;
constexpr auto kCompiler = &CompileRequest::compiler_flags;
constexpr auto kLinker = &CompileRequest::linker_flags;

constexpr PassedOption kPassedOptions[] = {
    {kHeaderFolderOption, "-I", kPreprocessor},
    {{"-D", "NAME[=VALUE]", "Define a macro", {}, true}, "-D", kPreprocessor},
    {kIncludeOption, "-include", kPreprocessor},
    {{"-O", "LEVEL", "Optimise the kernel's own C++ (default: 0)"}, "-O", kCompiler},
    {{"-W", "WARNING", "Turn on a warning, as in -Wall", {}, true}, "-W", kCompiler},
    {{"-f", "FLAG", "Set a flag, as in -fpermissive", {}, true}, "-f", kCompiler},
    {{"-L", "DIR", "Look for libraries there too", {}, true}, "-L", kLinker},
    {{"-l", "LIBRARY", "Link a library", {}, true}, "-l", kLinker},
};

// The runtime answers the checks itself, in place of the sanitizer's library.
void add_integer_checks(CompileRequest& request) {
  request.compiler_flags.insert(
      request.compiler_flags.end(),
      {kIntegerChecks, "-fno-sanitize-link-runtime", "-Qunused-arguments"});
  for (const char* check : {"add_overflow", "sub_overflow", "mul_overflow", "negate_overflow",
                            "divrem_overflow", "shift_out_of_bounds", "implicit_conversion"}) {
    request.linker_flags.push_back(std::string("-Wl,--wrap=__ubsan_handle_") + check);
  }
}

Expected<CompileRequest> read_from(const std::string& folder, const Arguments& arguments) {
  if (arguments.value(kArchitecture).value_or("dav-2201") != "dav-2201") {
    return usage_error("vusim models only the architecture dav-2201", "leave out --npu-arch");
  }
  const auto placed = [&](const std::string& path) {
    return path.starts_with('/') ? path : folder + path;
  };
  CompileRequest request{.kernels = arguments.values(kKernel),
                         .tiling_struct = arguments.value(kTilingStructOption).value_or("")};
  for (const std::string& path : arguments.values(kSources)) request.inputs.push_back(placed(path));
  for (const std::string& path : arguments.values(kTilingOption)) {
    request.tiling_headers.push_back(placed(path));
  }
  if (const char* checkout = std::getenv("VUSIM_VENDOR_LIBRARY")) request.vendor_library = checkout;
  for (const std::string& checkout : arguments.values(kVendorLibraryOption)) {
    request.vendor_library = checkout.empty() ? "" : placed(checkout);
  }
  if (arguments.has(kCheckIntegersOption)) add_integer_checks(request);
  for (const PassedOption& passed : kPassedOptions) {
    for (const std::string& value : arguments.values(passed.option)) {
      // An empty value would make the flag swallow the next word.
      if (value.empty()) continue;
      // A file to include may also be one that the compiler finds among the headers.
      std::error_code ignored;
      const bool is_path =
          passed.option.value == "DIR" ||
          (passed.option.value == "FILE" && std::filesystem::exists(placed(value), ignored));
      (request.*passed.list)
          .push_back(std::string(passed.flag) + (is_path ? placed(value) : value));
    }
  }
  return request;
}

}  // namespace

Usage usage() {
  OptionGroup passed{"For the compiler", {}};
  for (const PassedOption& entry : kPassedOptions) passed.options.push_back(entry.option);
  passed.options.push_back(kArchitecture);
  return {.name = "cc",
          .summary = "Compile Ascend C into a program that runs on the simulator",
          .details =
              "It uses the host's compiler: $CXX, or else c++.\n"
              "The program reports each launch on standard error, and reads its options "
              "from VUSIM_OPTIONS; VUSIM_OPTIONS=--help lists them. Without a main "
              "function, it takes the kernel's arguments from its command line.",
          .groups = {{"Arguments", {kSources, kOutput, kObjectOnly}},
                     {"Kernels",
                      {kKernel, kTilingOption, kTilingStructOption, kVendorLibraryOption,
                       kCheckIntegersOption}},
                     passed},
          .examples = {"vusim cc kernel.asc -o app && ./app",
                       "vusim cc norm.cpp --tiling norm_tiling.h -DDTYPE_X=half -o norm"}};
}

Expected<CompileRequest> read_request(const Arguments& arguments) {
  if (arguments.has(kObjectOnly) && !arguments.has(kOutput)) {
    return usage_error("-c needs a name for the object file", "add -o FILE.o");
  }
  Expected<CompileRequest> request = read_from("", arguments);
  if (!request) return request;
  request->output = arguments.value(kOutput).value_or("a.out");
  request->product = arguments.has(kObjectOnly) ? Product::Object : Product::App;
  return request;
}

Expected<CompileRequest> read_library_request(const std::string& folder, const std::string& file,
                                              std::vector<std::string> options) {
  options.insert(options.begin(), file.starts_with('-') ? "./" + file : file);
  const Expected<Arguments> arguments = parse_arguments(usage(), options);
  if (!arguments) return arguments.errors();
  if (arguments->has(kOutput) || arguments->has(kObjectOnly) || arguments->has(kHelpOption)) {
    return usage_error("a .source takes none of -o, -c and --help", "leave it out");
  }
  Expected<CompileRequest> request = read_from(folder, *arguments);
  if (request) request->product = Product::Library;
  return request;
}

}  // namespace vusim::cc
