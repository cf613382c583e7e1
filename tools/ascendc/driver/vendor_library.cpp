#include "tools/ascendc/driver/vendor_library.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <regex>
#include <sstream>

#include "isa/io/files.h"
#include "tools/ascendc/driver/folders.h"
#include "tools/ascendc/driver/tiling_structs.h"

namespace vusim::cc {
namespace {

namespace fs = std::filesystem;

// The parts of the library that need the cube unit or other chips.
constexpr std::array kPartsLeftOut{"conv", "conv/conv3d", "conv_backprop", "hccl", "matmul"};
// Folders and files whose place our headers take.
constexpr std::array kReplacedHeaders{"include/basic_api", "include/utils/std", "impl/basic_api",
                                      "impl/basic_api/utils/kernel_utils_mode.h",
                                      "impl/adv_api/detail/host_log.h"};
constexpr Bytes kMaxObjectBytes{std::int64_t{256} << 20};

std::vector<fs::path> files_of_parts(const fs::path& folder, std::string_view ending) {
  std::vector<fs::path> files;
  for (const fs::path& part : entries_of(folder)) {
    if (std::ranges::count(kPartsLeftOut, part.filename().string()) > 0) continue;
    for (const fs::path& file : entries_of(part)) {
      if (file.string().ends_with(ending)) files.push_back(file);
    }
  }
  return files;
}

std::string bytes_of(const fs::path& file) {
  Expected<std::string> bytes = read_file(file, kMaxObjectBytes);
  return bytes ? std::move(*bytes) : "";
}

// Defines the include guard of a header, or of each in a folder.
std::string switched_off(const fs::path& place) {
  static const std::regex kGuard(R"(#ifndef (\w+)\s+#define \1\b)");
  std::string code;
  for (const fs::path& file : place.has_extension() ? std::vector{place} : entries_of(place)) {
    const std::string text = file.extension() == ".h" ? bytes_of(file) : "";
    std::smatch guard;
    if (std::regex_search(text, guard, kGuard)) code += fmt::format("#define {}\n", guard.str(1));
  }
  return code;
}

std::vector<std::string> host_functions_in(const std::string& source) {
  static const std::regex kHead(
      R"((?:void|bool|u?int\d+_t) (\w*(?:Tmp|Tiling|IsBasicBlock)\w*)\()");
  std::vector<std::string> names;
  std::istringstream lines(source);
  for (std::string line; std::getline(lines, line);) {
    std::smatch head;
    if (std::regex_search(line, head, kHead, std::regex_constants::match_continuous))
      names.push_back(head[1]);
  }
  return names;
}

}  // namespace

Expected<std::string> vendor_preamble(const fs::path& checkout) {
  std::error_code ignored;
  if (!fs::is_regular_file(checkout / "include/adv_api/kernel_api.h", ignored)) {
    return diagnose(Code::Input, Place{.file = checkout},
                    "this is no checkout of asc-devkit: it has no include/adv_api/kernel_api.h",
                    "give --vendor-library or VUSIM_VENDOR_LIBRARY the checkout's top folder");
  }
  std::string code = "#define VUSIM_VENDOR_LIBRARY\n#include <cstdint>\n";
  for (const char* place : kReplacedHeaders) code += switched_off(checkout / place);
  for (const char* part : kPartsLeftOut) code += switched_off(checkout / "include/adv_api" / part);
  for (const fs::path& header : files_of_parts(checkout / "include/adv_api", "tilingdata.h")) {
    const Expected<TilingStructs> structs = tiling_structs(header, bytes_of(header));
    if (!structs) continue;
    code += fmt::format("namespace AscendC::tiling {{\n{}}}\n", structs->code);
    for (const std::string& name : structs->names)
      code += fmt::format("using AscendC::tiling::{};\n", name);
  }
  return code;
}

std::vector<std::string> vendor_flags(const fs::path& checkout, const fs::path& toolkit,
                                      const fs::path& preamble) {
  return {"-isystem",           toolkit,    "-idirafter", checkout, "-idirafter",
          checkout / "include", "-include", preamble};
}

std::vector<std::string> vendor_host_sources(const fs::path& checkout,
                                             const std::vector<std::string>& files) {
  std::map<fs::path, std::vector<std::string>> unused;  // with the functions that each defines
  for (const fs::path& source : files_of_parts(checkout / "impl/adv_api/tiling", ".cpp")) {
    unused[source] = host_functions_in(bytes_of(source));
  }
  // One of these sources may call a function of another.
  std::vector<std::string> callers = files;
  for (std::size_t index = 0; index < callers.size(); ++index) {
    const std::string text = bytes_of(callers[index]);
    const auto is_named = [&](const std::string& name) {
      return text.find(name) != std::string::npos;
    };
    for (auto& [source, functions] : unused) {
      if (std::ranges::none_of(functions, is_named)) continue;
      callers.push_back(source);
      functions.clear();
    }
  }
  return {callers.begin() + std::ssize(files), callers.end()};
}

bool is_only_the_vendors(std::string_view name) {
  static const std::regex kNames(
      "(Get)?(Erfc|Lgamma|Digamma|Fmod|CumSum|ReGlu|LogSoftMax|"
      "SimpleSoftMax|Soft[Mm]ax(Flash(V[23])?|Grad(Front)?)|(Batch|Deep|Group)Norm|LayerNormGrad("
      "Beta)?|"
      "Welford(Update|Finalize)|Ascend(Quant|Dequant|AntiQuant)|DropOut|SelectWithBytesMask|(Un)?"
      "Pad|"
      "TransData|ConfusionTranspose|ReduceXorSum|ReduceAll|ReduceAny|ReduceProd)"
      "((Max|Min|MaxMin)TmpSize|TmpBufferFactorSize|Tiling(Func|Info)?|Params|Config|Info|"
      "ShapeInfo)?");
  return std::regex_match(name.begin(), name.end(), kNames);
}

}  // namespace vusim::cc
