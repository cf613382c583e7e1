#include "tools/ascendc/driver/operator_folder.h"

#include <fmt/core.h>

#include <algorithm>
#include <regex>
#include <sstream>

#include "isa/io/files.h"
#include "tools/ascendc/driver/cache.h"
#include "tools/ascendc/driver/folders.h"
#include "tools/ascendc/driver/rewriter.h"

namespace vusim::cc {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

bool is_folder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

std::string text_of(const fs::path& path) {
  Expected<std::string> text = read_text_file(path);
  return text ? std::move(*text) : "";
}

// Of other chips, of shape inference, or of the layer that calls the operator. This chip is arch22,
// and was arch32.
bool is_for_something_else(const fs::path& path) {
  static const std::regex kOther("arch3[013-9]|regbase|infer_?shape|_proto|op_api|aclnn|fallback");
  return std::regex_search(path.filename().string(), kOther);
}

Paths sources_under(const fs::path& folder) {
  Paths sources;
  for (const fs::path& entry : entries_of(folder)) {
    if (is_for_something_else(entry)) continue;
    if (entry.extension() == ".cpp" || entry.extension() == ".cc") sources.push_back(entry);
    std::error_code ignored;
    if (!is_folder(entry) || fs::is_symlink(entry, ignored)) continue;
    for (fs::path& inner : sources_under(entry)) sources.push_back(std::move(inner));
  }
  return sources;
}

bool registers_tiling(const fs::path& source) {
  const std::string text = text_of(source);
  return text.find("IMPL_OP_OPTILING") != std::string::npos ||
         text.find("SetTiling(") != std::string::npos;
}

// A family of operators may keep all its tiling functions in one sibling's folder.
Paths shared_tiling_sources(const fs::path& folder, const Paths& own) {
  static const std::regex kDefinition(R"(OP_ADD\((\w+))");
  std::string registration;
  for (const fs::path& source : own) {
    const std::string text = text_of(source);
    std::smatch type;
    if (std::regex_search(text, type, kDefinition))
      registration = "IMPL_OP_OPTILING(" + type.str(1) + ")";
  }
  for (const fs::path& sibling : entries_of((folder / "..").lexically_normal())) {
    Paths shared = sources_under(sibling / "op_host");
    const auto registers_it = [&](const fs::path& source) {
      return text_of(source).find(registration) != std::string::npos;
    };
    if (!registration.empty() && std::ranges::any_of(shared, registers_it)) return shared;
  }
  return {};
}

// The host folders of the siblings that the operator's CMake file names, as its dependencies.
Paths siblings_named_by_build(const fs::path& folder) {
  const std::string build = text_of(folder / "op_host/CMakeLists.txt");
  const std::size_t list = build.find("DEPENDENCIES");
  if (list == std::string::npos) return {};
  std::istringstream words(build.substr(list, build.find(')', list) - list));
  Paths siblings;
  for (std::string word; words >> word;) {
    const fs::path host = (folder / ".." / word / "op_host").lexically_normal();
    if (is_folder(host)) siblings.push_back(host);
  }
  return siblings;
}

// Whether a kernel is defined twice, or a directive stands between `template` and a kernel.
bool has_conditional_head(std::string_view text) {
  const std::size_t kernel = text.find(kKernelMarker);
  const std::size_t head = text.rfind("template", text.rfind(kKernelMarker));
  if (head == std::string_view::npos || text.find("#if") == std::string_view::npos) return false;
  if (kernel != text.rfind(kKernelMarker)) return true;
  const std::string_view between = text.substr(head, kernel - head);
  return between.find('#') != std::string_view::npos && between.find(';') == std::string_view::npos;
}

// The nearest folder above with the headers that a repository's operators share.
std::optional<fs::path> repository_of(const fs::path& folder) {
  std::error_code ignored;
  for (fs::path above = fs::canonical(folder, ignored); above.has_relative_path();
       above = above.parent_path()) {
    if (is_folder(above / "common/inc")) return above;
  }
  return std::nullopt;
}

void link_kernel_folders(const fs::path& folder, const fs::path& stage, int depth) {
  std::error_code ignored;
  if (is_folder(folder / "op_kernel")) {
    fs::create_directory_symlink(folder / "op_kernel", stage / folder.filename(), ignored);
    return;
  }
  Paths entries = depth > 0 ? entries_of(folder) : Paths{};
  // The first operator of a name keeps it.
  std::stable_partition(entries.begin(), entries.end(),
                        [](const fs::path& entry) { return entry.filename() != "experimental"; });
  for (const fs::path& entry : entries) {
    if (entry.filename() != "tests" && is_folder(entry))
      link_kernel_folders(entry, stage, depth - 1);
  }
}

// The vendor's build puts every op_kernel folder side by side under its operator's name, and
// kernels include each other that way. This lays links out like that, and gives a folder among
// them.
Expected<fs::path> side_by_side(const fs::path& repository) {
  constexpr int kDeepest = 4;
  const Expected<fs::path> cache = cache_folder("layouts");
  if (!cache) return cache.errors();
  const fs::path stage = *cache / fmt::format("{:016x}", fs::hash_value(repository));
  std::error_code ignored;
  fs::create_directories(stage / "_/_", ignored);
  for (const char* name : {"inc", "common"}) {
    fs::create_directory_symlink(repository / "common/inc/op_kernel", stage / name, ignored);
  }
  link_kernel_folders(repository, stage, kDeepest);
  return stage / "_";
}

}  // namespace

Expected<OperatorFolder> OperatorFolder::open(const fs::path& path) {
  OperatorFolder folder;
  std::error_code ignored;
  folder.path_ = path.lexically_normal();
  folder.name_ = fs::canonical(path, ignored).filename();
  Paths sources = sources_under(folder.path_ / "op_host");
  if (sources.empty() || !is_folder(path / "op_kernel")) {
    return diagnose(
        Code::Input, Place{.file = path},
        is_folder(path) ? "this is not an operator's folder" : "there is no such folder",
        "name the folder that has op_host, with its sources, and op_kernel");
  }
  if (std::ranges::none_of(sources, registers_tiling)) {
    for (fs::path& shared : shared_tiling_sources(folder.path_, sources))
      sources.push_back(std::move(shared));
  }
  folder.host_words_.assign(sources.begin(), sources.end());
  const auto look_in = [](std::vector<std::string>& words, const Paths& folders) {
    for (const fs::path& headers : folders) words.push_back("-I" + headers.string());
  };
  look_in(folder.host_words_, {folder.path_ / "op_host", folder.path_ / "op_kernel",
                               (folder.path_ / "..").lexically_normal()});
  look_in(folder.host_words_, siblings_named_by_build(folder.path_));
  look_in(folder.kernel_options_, {folder.path_ / "op_kernel"});
  if (const std::optional<fs::path> repository = repository_of(path)) {
    const Expected<fs::path> stage = side_by_side(*repository);
    if (!stage) return stage.errors();
    const fs::path common = *repository / "common/inc";
    look_in(folder.host_words_, {common, *repository, common / "op_host"});
    look_in(folder.kernel_options_,
            {*stage, *stage / "_", *stage / "..", common, common / "op_kernel"});
  }
  return folder;
}

Expected<OperatorFolder::Kernel> OperatorFolder::kernel(const std::string& stem) const {
  Paths candidates{path_ / "op_kernel" / ((stem.empty() ? name_ : stem) + ".cpp")};
  for (fs::path& entry : entries_of(path_ / "op_kernel")) {
    if (entry.extension() == ".cpp" && !entry.stem().string().ends_with("_apt")) {
      candidates.push_back(std::move(entry));
    }
  }
  for (const fs::path& file : candidates) {
    const std::string text =
        std::regex_replace(text_of(file), std::regex("__global__"), std::string(kKernelMarker));
    const std::vector<std::string> names = Rewriter(text).kernel_names();
    if (names.empty()) continue;
    const auto own = std::ranges::find_if(names, [&](const std::string& name) {
      return name.substr(0, name.find('<')) == file.stem();
    });
    const std::string& name = own != names.end() ? *own : names.front();
    return Kernel{file, name.substr(0, name.find('<')), name.ends_with('>'),
                  has_conditional_head(text)};
  }
  return diagnose(Code::Input, Place{.file = path_ / "op_kernel"},
                  "no source here defines a __global__ function",
                  fmt::format("put the kernel into {}.cpp", name_));
}

}  // namespace vusim::cc
