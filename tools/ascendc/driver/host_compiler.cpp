#include "tools/ascendc/driver/host_compiler.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>
#include <iterator>
#include <regex>
#include <sstream>

#include <algorithm>
#include <set>
#include <tuple>
#include "isa/io/descriptor.h"
#include "isa/io/files.h"
#include "sim/process/process.h"

namespace vusim::cc {
namespace {

// Kernels pun types, and narrow in braces, as the vendor's compiler lets them. Without optimisation
// they compile quickly and a debugger sees every variable.
constexpr const char* kLanguageFlags =
    "-std=gnu++20 -g -fPIC -ffp-contract=off -fno-strict-aliasing -Wno-narrowing -Wno-attributes "
    "-Wno-deprecated " VUSIM_SANITIZER_FLAGS;
constexpr std::size_t kMostMessageLines = 24;
constexpr std::size_t kLongestMessageLine = 400;

constexpr const char* kGetClang = "install clang, and unset CXX or name clang++ in it";

bool checks_integers(const Words& flags) { return std::ranges::count(flags, kIntegerChecks) > 0; }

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

// FILE:LINE:COLUMN: [error: ]TEXT
const std::regex& message_pattern() {
  static const std::regex kMessage(R"(^(.+?):(\d{1,9}):(\d{1,9}): +((?:fatal )?error: )?(.*))");
  return kMessage;
}

// Among the files that the messages are about.
std::optional<std::string> find_utf16_file(const std::string& messages) {
  std::set<std::string> seen;
  std::istringstream stream(messages);
  for (std::string line; std::getline(stream, line);) {
    line.resize(std::min(line.size(), kLongestMessageLine));
    std::smatch parts;
    if (!std::regex_search(line, parts, message_pattern())) continue;
    if (!seen.insert(parts[1]).second) continue;
    const Expected<FilePart> start = read_file_part(parts[1], 0, sizeof(char16_t));
    if (start && is_utf16(start->bytes)) return parts[1];
  }
  return std::nullopt;
}

}  // namespace

Words compiler_command(const Words& flags) {
  const char* given = std::getenv("CXX");
  const std::string compiler = given != nullptr ? given : "";
  // $CXX may start with a launcher, as in `ccache g++`.
  Words words = access(compiler.c_str(), X_OK) == 0 ? Words{compiler} : split_at_spaces(compiler);
  if (words.empty()) words.emplace_back(checks_integers(flags) ? "clang++" : "c++");
  for (std::string& flag : split_at_spaces(kLanguageFlags)) words.push_back(std::move(flag));
  return words;
}

Expected<bool> HostCompiler::run(const Words& arguments, Messages messages) const {
  Words command = compiler_command(arguments);
  command.insert(command.end(), arguments.begin(), arguments.end());
  const Descriptor log(open(log_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRWXU));
  std::vector<Redirect> redirects;
  if (messages == Messages::Kept && log) {
    redirects = {{log.get(), STDOUT_FILENO}, {log.get(), STDERR_FILENO}};
  }
  const Ending ending = run_to_end(command, redirects, scratch_);
  if (InterruptGuard::is_interrupted()) {
    return usage_error("the compilation was interrupted", "start it again");
  }
  if (ending.error == 0) return ending.ok;
  return usage_error(
      fmt::format("cannot run the compiler '{}': {}", command[0], ending.text),
      checks_integers(arguments) ? kGetClang : "install g++, or name a C++20 compiler in CXX");
}

Expected<bool> HostCompiler::preprocess(const Words& arguments) const {
  Expected<bool> passed = run(arguments, Messages::Kept);
  const Expected<std::string> messages = read_file(log_, kMaxTextFileBytes);
  if (!passed || !messages) return passed;
  if (!*passed && checks_integers(arguments) && messages->find("-fsanitize") != std::string::npos) {
    return usage_error("--check-integers needs Clang 12 or later, and this compiler is not",
                       kGetClang);
  }
  if (const std::optional<std::string> path = find_utf16_file(*messages)) {
    return diagnose(Code::Syntax, Place{.file = *path},
                    "this source is UTF-16, which compilers do not read", "save it as UTF-8");
  }
  if (messages_ == Messages::Shown) std::ignore = write_all(STDERR_FILENO, *messages);
  return passed;
}

Diagnostic HostCompiler::refusal(const std::string& source) const {
  Diagnostic error = diagnose(
      Code::Syntax, Place{.file = source}, "the compiler refused this program",
      fmt::format("see its messages{}; docs/ascend-c.md lists the interfaces that vusim has",
                  messages_ == Messages::Shown ? " above" : ""));
  if (messages_ == Messages::Shown) return error;
  bool found = false;
  for (std::string& line : lines_of(log_)) {
    line.resize(std::min(line.size(), kLongestMessageLine));
    if (error.notes.size() < kMostMessageLines) error.notes.push_back(line);
    std::smatch parts;
    if (found || !std::regex_match(line, parts, message_pattern())) continue;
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
