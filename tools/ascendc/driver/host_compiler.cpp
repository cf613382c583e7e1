#include "tools/ascendc/driver/host_compiler.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <iterator>
#include <regex>
#include <sstream>

#include "isa/io/files.h"
#include "tools/process/process.h"

namespace vusim::cc {
namespace {

// Kernels pun types, and narrow in braces, as the vendor's compiler lets them. Without optimisation
// they compile quickly and a debugger sees every variable.
constexpr const char* kLanguageFlags =
    "-std=gnu++20 -g -fPIC -ffp-contract=off -fno-strict-aliasing -Wno-narrowing -Wno-attributes "
    "-Wno-deprecated " VUSIM_SANITIZER_FLAGS;
constexpr std::size_t kMostMessageLines = 24;
constexpr std::size_t kLongestMessageLine = 400;

Words split_at_spaces(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

Words lines_of(const std::string& path) {
  const Expected<std::string> text = read_text_file(path);
  std::istringstream stream(text ? *text : "");
  Words lines;
  for (std::string line; std::getline(stream, line);) lines.push_back(std::move(line));
  return lines;
}

}  // namespace

Words compiler_command() {
  const char* given = std::getenv("CXX");
  const std::string compiler = given != nullptr ? given : "";
  // $CXX may start with a launcher, as in `ccache g++`.
  Words words = access(compiler.c_str(), X_OK) == 0 ? Words{compiler} : split_at_spaces(compiler);
  if (words.empty()) words.emplace_back("c++");
  for (std::string& flag : split_at_spaces(kLanguageFlags)) words.push_back(std::move(flag));
  return words;
}

Expected<bool> run_compiler(const Words& arguments, const std::string& log) {
  Words command = compiler_command();
  command.insert(command.end(), arguments.begin(), arguments.end());
  std::vector<Redirect> redirects;
  const int messages = log.empty() ? -1 : creat(log.c_str(), S_IRUSR | S_IWUSR);
  if (messages >= 0) redirects = {{messages, STDOUT_FILENO}, {messages, STDERR_FILENO}};
  const Child child = start_process(command, redirects);
  if (messages >= 0) close(messages);
  if (child.error == 0) return wait_for(child).ok;
  return usage_error(
      fmt::format("cannot run the compiler '{}': {}", command[0], std::strerror(child.error)),
      "install g++, or name a C++20 compiler in CXX");
}

Diagnostic compiler_refused(const std::string& source, const std::string& log) {
  Diagnostic error = diagnose(
      Code::Syntax, Place{.file = source}, "the compiler refused this program",
      fmt::format("see its messages{}; docs/ascend-c.md lists the interfaces that vusim has",
                  log.empty() ? " above" : ""));
  if (log.empty()) return error;
  static const std::regex kMessage(R"(^(.+?):(\d{1,9}):(\d{1,9}): +((?:fatal )?error: )?(.*))");
  bool found = false;
  for (std::string& line : lines_of(log)) {
    line.resize(std::min(line.size(), kLongestMessageLine));
    if (error.notes.size() < kMostMessageLines) error.notes.push_back(line);
    std::smatch parts;
    if (found || !std::regex_match(line, parts, kMessage)) continue;
    found = parts[4].matched;
    if (found) error.message = parts[5];
    // An error within our headers belongs to the user's line that needs them.
    const bool is_ours = parts.str(1).find("/include/vusim/ascendc/") != std::string::npos;
    if (is_ours || !(found || parts.str(5).starts_with("required from"))) continue;
    error.place = {parts[1], std::stoi(parts[2]), std::stoi(parts[3])};
  }
  const Words text = lines_of(error.place.file);
  if (error.place.line >= 1 && error.place.line <= std::ssize(text)) {
    error.place.text = text[error.place.line - 1];
  }
  return error;
}

}  // namespace vusim::cc
