#include "tools/options/output_files.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "isa/io/claims.h"
#include "isa/io/files.h"

namespace vusim {
namespace {

struct OutputFile {
  Option option;
  std::string value;  // as it was given
  std::string path;
};

std::vector<OutputFile> output_files(const Usage& usage, const Arguments& arguments) {
  std::vector<OutputFile> files;
  for (const Option& option : usage.options()) {
    if (option.writes == Writes::Nothing || !arguments.has(option)) continue;
    const std::vector<std::string>& values = arguments.values(option);
    for (auto value = option.repeats ? values.begin() : values.end() - 1; value != values.end();
         ++value) {
      const std::size_t start = option.value.starts_with("NAME=") ? value->find('=') + 1 : 0;
      files.push_back({option, *value, value->substr(start)});
    }
  }
  return files;
}

// As when a shell expands `--html *.vasm`, or the report's own name is left out.
bool names_a_program(const std::filesystem::path& path) {
  constexpr std::array<std::string_view, 5> kCppExtensions{".asc", ".cpp", ".cc", ".h", ".hpp"};
  std::error_code missing;
  return path.extension() == ".vasm" ||
         (std::ranges::count(kCppExtensions, path.extension().string()) > 0 &&
          std::filesystem::exists(path, missing));
}

// A pipe or a device, such as /dev/stdout, loses nothing when it is written twice.
bool replace_each_other(const OutputFile& one, const OutputFile& other) {
  std::error_code missing;
  if (std::filesystem::is_other(one.path, missing) || one.path.starts_with("/dev/std"))
    return false;
  if (one.option.name == other.option.name && one.value == other.value) return false;
  const std::string path = written_path(one.path);
  return !path.empty() && path == written_path(other.path);
}

bool is_meant_to_replace(const OutputFile& file, const Arguments& arguments) {
  return std::ranges::any_of(
      arguments.values({.name = file.option.may_replace}),
      [&](const std::string& input) { return written_path(input) == written_path(file.path); });
}

}  // namespace

std::optional<Diagnostic> claim_outputs(const Usage& usage, const Arguments& arguments) {
  const std::vector<OutputFile> files = output_files(usage, arguments);
  for (auto file = files.begin(); file != files.end(); ++file) {
    const std::string option(file->option.alias.empty() ? file->option.name : file->option.alias);
    const auto refuse = [&](const std::string& what) {
      return usage_error(fmt::format("{} {} would overwrite {}", option, file->value, what),
                         fmt::format("give {} another file", option));
    };
    if (file->option.writes != Writes::Code && names_a_program(file->path)) {
      return refuse("a program");
    }
    for (auto earlier = files.begin(); earlier != file; ++earlier) {
      if (!replace_each_other(*earlier, *file)) continue;
      return refuse(fmt::format("what {} {} writes", earlier->option.name, earlier->value));
    }
    if (!is_meant_to_replace(*file, arguments)) claim_output(file->path, option);
  }
  return std::nullopt;
}

}  // namespace vusim
