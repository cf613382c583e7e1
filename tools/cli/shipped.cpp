#include "tools/cli/shipped.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "isa/diagnostics/spelling.h"
#include "sim/process/process.h"

namespace vusim {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kProgramExtension = ".vasm";
constexpr std::string_view kSourceFolderPrefix = "programs/";

// A path that cannot be examined counts as there, so that reading it reports the cause.
bool is_there(const fs::path& path) {
  std::error_code ignored;
  return fs::status(path, ignored).type() != fs::file_type::not_found;
}

bool is_folder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

// Relative to the folder, sorted.
template <class Iterator>
std::vector<std::string> program_files_in(const fs::path& folder) {
  std::vector<std::string> files;
  std::error_code error;
  for (Iterator entry(folder, error); !error && entry != Iterator(); entry.increment(error)) {
    if (entry->path().extension() != kProgramExtension) continue;
    files.push_back(entry->path().lexically_relative(folder));
  }
  std::ranges::sort(files);
  return files;
}

std::optional<fs::path> locate(const std::string& argument) {
  if (argument.empty()) return std::nullopt;
  if (is_there(argument)) return argument;
  // Commands copied from the manual name `programs/...`, and should work outside the checkout.
  const std::string relative =
      argument.substr(argument.starts_with(kSourceFolderPrefix) ? kSourceFolderPrefix.size() : 0);
  if (relative.starts_with('/') || relative.starts_with('.')) return std::nullopt;
  fs::path shipped = fs::path(shipped_folder()) / relative;
  if (is_there(shipped) || is_there(shipped += kProgramExtension)) return shipped;
  return std::nullopt;
}

Diagnostic no_such_program(const std::string& argument) {
  const std::vector<std::string> names = shipped_programs();
  std::optional<std::string> nearest = nearest_name(argument, names);
  for (const std::string& name : names) {
    if (!nearest && name.ends_with("/" + argument)) nearest = name;
  }
  return diagnose(Code::Input, Place{.file = argument},
                  "there is no such file, and no shipped program of that name",
                  nearest ? fmt::format("did you mean {}?", *nearest)
                          : "check the path; `vusim programs` lists the shipped programs");
}

}  // namespace

std::string shipped_folder() {
  const fs::path installed = install_prefix() / "share/vusim/programs";
  return is_folder(installed) ? installed.string() : VUSIM_SOURCE_PROGRAMS;
}

std::vector<std::string> shipped_programs() {
  std::vector<std::string> names =
      program_files_in<fs::recursive_directory_iterator>(shipped_folder());
  for (std::string& name : names) name.resize(name.size() - kProgramExtension.size());
  return names;
}

Expected<std::vector<ProgramFile>> find_programs(const std::string& argument) {
  const std::optional<fs::path> path = locate(argument);
  if (!path) return no_such_program(argument);
  if (!is_folder(*path)) return std::vector<ProgramFile>{{argument, *path}};
  std::vector<ProgramFile> programs;
  for (const std::string& file : program_files_in<fs::directory_iterator>(*path)) {
    programs.push_back({fs::path(argument) / file, *path / file});
  }
  if (!programs.empty()) return programs;
  return diagnose(Code::Input, Place{.file = argument}, "this is a folder with no .vasm file in it",
                  "name a program, or a folder of programs");
}

}  // namespace vusim
