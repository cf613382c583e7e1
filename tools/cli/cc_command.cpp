// vusim cc
#include "tools/ascendc/driver/compile.h"
#include "tools/cli/command.h"

namespace vusim {
namespace {

constexpr Option kCcSources{.name = "SOURCE",
                            .help = "An Ascend C or C++ source, an object file or a library",
                            .repeats = true,
                            .required = true};
constexpr Option kCcOutput{"--output", "APP", "The program to write (default: a.out)", "-o"};
constexpr Option kCcObjectOnly{"-c", "", "Write an object file instead"};
constexpr Option kCcKernel{.name = "--kernel",
                           .value = "FUNCTION",
                           .help = "What a program without a main runs (default: its kernels)",
                           .repeats = true};
constexpr Option kCcTiling{.name = "--tiling",
                           .value = "HEADER",
                           .help = "Declare the structs of this header's BEGIN_TILING_DATA_DEFs",
                           .repeats = true};
constexpr Option kCcTilingStruct{"--tiling-struct", "NAME",
                                 "The struct that GET_TILING_DATA reads"};
constexpr Option kCcArchitecture{"--npu-arch", "ARCH", "Only dav-2201, the Atlas A2, is accepted"};

// An option that goes on to the compiler as `flag` followed by its value.
struct PassedOption {
  Option option;
  std::string_view flag;
  std::vector<std::string> cc::CompileRequest::*list;
};

constexpr auto kPreprocessor = &cc::CompileRequest::preprocessor_flags;
constexpr auto kCompiler = &cc::CompileRequest::compiler_flags;
constexpr auto kLinker = &cc::CompileRequest::linker_flags;

constexpr PassedOption kPassedOptions[] = {
    {{"-I", "DIR", "Look for headers there too", {}, true}, "-I", kPreprocessor},
    {{"-D", "NAME[=VALUE]", "Define a macro", {}, true}, "-D", kPreprocessor},
    {{"--include", "FILE", "Include this before each source", {}, true}, "-include", kPreprocessor},
    {{"-O", "LEVEL", "Optimise the kernel's own C++ (default: 0)"}, "-O", kCompiler},
    {{"-W", "WARNING", "Turn on a warning, as in -Wall", {}, true}, "-W", kCompiler},
    {{"-f", "FLAG", "Set a flag, as in -fpermissive", {}, true}, "-f", kCompiler},
    {{"-L", "DIR", "Look for libraries there too", {}, true}, "-L", kLinker},
    {{"-l", "LIBRARY", "Link a library", {}, true}, "-l", kLinker},
};

Expected<Outcome> execute_cc(const Arguments& arguments) {
  if (arguments.value(kCcArchitecture).value_or("dav-2201") != "dav-2201") {
    return usage_error("vusim models only the architecture dav-2201", "leave out --npu-arch");
  }
  if (arguments.has(kCcObjectOnly) && !arguments.has(kCcOutput)) {
    return usage_error("-c needs a name for the object file", "add -o FILE.o");
  }
  cc::CompileRequest request{.inputs = arguments.values(kCcSources),
                             .output = arguments.value(kCcOutput).value_or("a.out"),
                             .object_only = arguments.has(kCcObjectOnly),
                             .kernels = arguments.values(kCcKernel),
                             .tiling_headers = arguments.values(kCcTiling),
                             .tiling_struct = arguments.value(kCcTilingStruct).value_or("")};
  for (const PassedOption& passed : kPassedOptions) {
    for (const std::string& value : arguments.values(passed.option)) {
      // An empty value would make the flag swallow the next word.
      if (!value.empty()) (request.*passed.list).push_back(std::string(passed.flag) + value);
    }
  }
  return Outcome{"", cc::compile(request)};
}

}  // namespace

Command cc_command() {
  OptionGroup passed{"For the compiler", {}};
  for (const PassedOption& entry : kPassedOptions) passed.options.push_back(entry.option);
  passed.options.push_back(kCcArchitecture);
  return {{.name = "cc",
           .summary = "Compile Ascend C into a program that runs on the simulator",
           .details = "It uses the host's compiler: $CXX, or else c++.\n"
                      "The program reports each launch on standard error, and reads its options "
                      "from VUSIM_OPTIONS; VUSIM_OPTIONS=--help lists them. Without a main "
                      "function, it takes the kernel's arguments from its command line.",
           .groups = {{"Arguments", {kCcSources, kCcOutput, kCcObjectOnly}},
                      {"Kernels", {kCcKernel, kCcTiling, kCcTilingStruct}},
                      passed},
           .examples = {"vusim cc kernel.asc -o app && ./app",
                        "vusim cc norm.cpp --tiling norm_tiling.h -DDTYPE_X=half -o norm"}},
          execute_cc};
}

}  // namespace vusim
