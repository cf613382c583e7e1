#include "tools/ascendc/driver/compile.h"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <filesystem>

#include "isa/io/files.h"
#include "tools/ascendc/driver/rewriter.h"
#include "tools/ascendc/driver/tiling_structs.h"

namespace vusim::cc {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

// Kernels pun types, and narrow in braces, as the vendor's compiler lets them. Without optimisation
// they compile quickly and a debugger sees every variable.
constexpr std::string_view kLanguageFlags =
    "-std=gnu++20 -g -fPIC -ffp-contract=off -fno-strict-aliasing -Wno-narrowing -Wno-attributes "
    "-Wno-deprecated " VUSIM_SANITIZER_FLAGS;
constexpr std::string_view kGeneratedMain =
    "int main(int argc, char** argv) { return ::vusim::abi::run_from_command_line(argc, argv); }\n";
constexpr Bytes kMaxPreprocessedBytes{std::int64_t{256} << 20};

void extend(Words& words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
}

Words split_at_spaces(std::string_view text) {
  Words words;
  while (!text.empty()) {
    const std::string_view word = text.substr(0, text.find(' '));
    if (!word.empty()) words.emplace_back(word);
    text.remove_prefix(std::min(word.size() + 1, text.size()));
  }
  return words;
}

// $CXX may start with a launcher, as in `ccache g++`.
Words host_compiler() {
  const char* given = std::getenv("CXX");
  if (given != nullptr && access(given, X_OK) == 0) return {given};
  const Words words = split_at_spaces(given != nullptr ? given : "");
  return words.empty() ? Words{"c++"} : words;
}

// Gives whether the compiler succeeded.
Expected<bool> run_compiler(const Words& arguments) {
  Words command = host_compiler();
  extend(command, split_at_spaces(kLanguageFlags));
  extend(command, arguments);
  std::vector<char*> argv;
  for (std::string& word : command) argv.push_back(word.data());
  argv.push_back(nullptr);
  pid_t child = 0;
  if (const int error = posix_spawnp(&child, argv[0], nullptr, nullptr, argv.data(), environ)) {
    return diagnose(
        Code::Input, Place{},
        fmt::format("cannot run the compiler '{}': {}", command[0], std::strerror(error)),
        "install g++, or name a C++20 compiler in CXX");
  }
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  return WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

bool is_linker_input(const fs::path& path) {
  return path.extension() == ".o" || path.extension() == ".a" || path.extension() == ".so";
}

// So that the compiler cannot take it for an option or a response file.
std::string as_operand(const std::string& path) {
  return path.starts_with('-') || path.starts_with('@') ? "./" + path : path;
}

Diagnostic compiler_refused(const std::string& file) {
  return diagnose(Code::Syntax, Place{.file = file}, "the compiler refused this program",
                  "see its messages above; docs/ascend-c.md lists the interfaces that vusim has");
}

class Build {
 public:
  explicit Build(const CompileRequest& request) : request_(request) {
    std::error_code ignored;
    prefix_ = fs::read_symlink("/proc/self/exe", ignored).parent_path().parent_path();
    directory_ = fs::current_path(ignored);
    std::string pattern = fs::temp_directory_path(ignored) / "vusim-cc-XXXXXX";
    if (mkdtemp(pattern.data()) != nullptr) scratch_ = pattern;
  }
  ~Build() {
    std::error_code ignored;
    if (!scratch_.empty()) fs::remove_all(scratch_, ignored);
  }
  Build(const Build&) = delete;
  Build& operator=(const Build&) = delete;

  Diagnostics run() {
    for (const auto step : {&Build::check_paths, &Build::write_tiling_header, &Build::preprocess,
                            &Build::choose_main, &Build::translate, &Build::compile_and_link}) {
      if (Diagnostics errors = (this->*step)(); !errors.empty()) return errors;
    }
    return {};
  }

 private:
  struct Unit {
    std::string source;
    std::string path;  // of its preprocessed text
    std::string text;
    std::optional<Rewriter> rewriter;
  };

  [[nodiscard]] fs::path headers() const { return prefix_ / "include/vusim/ascendc"; }
  [[nodiscard]] fs::path libraries() const { return prefix_ / "lib/vusim"; }

  Diagnostics check_paths() {
    std::error_code ignored;
    for (const fs::path& part :
         {headers() / "kernel_operator.h", libraries() / "libvusim_ascendc.so"}) {
      if (fs::exists(part, ignored)) continue;
      return {diagnose(Code::Input, Place{.file = part}, "this part of vusim is missing",
                       "keep bin, include and lib together, or install vusim again")};
    }
    if (scratch_.empty()) {
      return {diagnose(Code::Input, Place{}, "cannot make a temporary folder",
                       "set TMPDIR to a folder that can be written")};
    }
    for (const std::string& input : request_.inputs) {
      if (!fs::is_regular_file(input, ignored)) {
        return {
            diagnose(Code::Input, Place{.file = input}, "there is no such file", "check the path")};
      }
      if (fs::equivalent(input, request_.output, ignored)) {
        return {diagnose(Code::Input, Place{.file = input}, "the output would overwrite this input",
                         "give -o another name")};
      }
    }
    return {};
  }

  Diagnostics write_tiling_header() {
    std::string code;
    std::string chosen = request_.tiling_struct;
    for (const std::string& path : request_.tiling_headers) {
      const Expected<std::string> text = read_text_file(path);
      if (!text) return text.errors();
      const Expected<TilingStructs> structs = tiling_structs(path, *text);
      if (!structs) return structs.errors();
      code += structs->code;
      if (chosen.empty()) chosen = structs->default_struct;
    }
    if (!chosen.empty()) code += fmt::format("#define VUSIM_TILING_STRUCT {}\n", chosen);
    const std::optional<Diagnostic> error = write_file(scratch_ / "tiling.h", code);
    return error ? Diagnostics{*error} : Diagnostics{};
  }

  // Launches are rewritten after preprocessing, which finds those in headers and macros too.
  Diagnostics preprocess() {
    for (const std::string& source : request_.inputs) {
      if (is_linker_input(source)) continue;
      Unit& unit = units_.emplace_back();
      unit.source = source;
      unit.path = scratch_ / fmt::format("{}.ii", units_.size());
      Words arguments{"-E", fmt::format("-D__global__={}", kKernelMarker), "-isystem", headers()};
      extend(arguments, {"-include", "vusim_ascendc/prelude.h", "-include", scratch_ / "tiling.h"});
      extend(arguments, request_.compiler_flags);
      extend(arguments, request_.preprocessor_flags);
      extend(arguments, {"-x", "c++", as_operand(source), "-o", unit.path});
      const Expected<bool> passed = run_compiler(arguments);
      if (!passed) return passed.errors();
      if (!*passed) return {compiler_refused(source)};
      Expected<std::string> text = read_file(unit.path, kMaxPreprocessedBytes);
      if (!text) return text.errors();
      unit.text = std::move(*text);
      unit.rewriter.emplace(unit.text);
    }
    return {};
  }

  Diagnostics choose_main() {
    const bool has_main =
        std::ranges::any_of(units_, [](const Unit& unit) { return unit.rewriter->defines_main(); });
    if (has_main && !request_.kernels.empty()) {
      return {diagnose(Code::Input, Place{}, "--kernel is for sources without a main function",
                       "leave out --kernel, or the host program")};
    }
    for (const std::string& name : request_.kernels) {
      if (std::ranges::any_of(units_,
                              [&](Unit& unit) { return unit.rewriter->offer_function(name); }))
        continue;
      return {diagnose(Code::Input, Place{},
                       fmt::format("no source defines the function '{}'", name),
                       "give --kernel the name of a function, with any template arguments")};
    }
    needs_main_ = !request_.kernels.empty();
    // An object file or a library among the inputs may hold the host program.
    if (needs_main_ || has_main || request_.object_only || units_.size() < request_.inputs.size())
      return {};
    for (Unit& unit : units_) needs_main_ |= unit.rewriter->offer_all_kernels() > 0;
    if (needs_main_) return {};
    return {diagnose(Code::Input, Place{.file = request_.inputs.front()},
                     "there is no main function, and no __global__ function that is not a template",
                     "name the function to run, as in --kernel 'sum<float>'")};
  }

  Diagnostics translate() {
    for (const Unit& unit : units_) {
      Expected<std::string> text = unit.rewriter->rewritten();
      if (!text) return text.errors();
      *text += fmt::format(
          "\n# 1 \"<vusim cc>\"\n[[maybe_unused]] static const bool vusim_noted = "
          "::vusim::abi::note_source_directory({});\n",
          literal(directory_.string()));
      if (needs_main_ && &unit == &units_.front()) *text += kGeneratedMain;
      if (const std::optional<Diagnostic> error = write_file(unit.path, *text)) return {*error};
    }
    return {};
  }

  Diagnostics compile_and_link() {
    Words arguments = request_.compiler_flags;
    for (const Unit& unit : units_) arguments.push_back(unit.path);
    extend(arguments, {"-o", as_operand(request_.output)});
    if (request_.object_only) {
      arguments.emplace_back("-c");
    } else {
      for (const std::string& input : request_.inputs) {
        if (is_linker_input(input)) arguments.push_back(as_operand(input));
      }
      extend(arguments, request_.linker_flags);
      extend(arguments, {libraries() / "libvusim_ascendc.so", "-Xlinker", "-rpath", "-Xlinker",
                         libraries(), "-pthread"});
    }
    const Expected<bool> passed = run_compiler(arguments);
    if (!passed) return passed.errors();
    if (*passed) return {};
    Diagnostics errors;
    for (const Unit& unit : units_) append(errors, unit.rewriter->missing_interfaces());
    if (errors.empty()) errors.push_back(compiler_refused(request_.inputs.front()));
    return errors;
  }

  const CompileRequest& request_;
  fs::path prefix_;
  fs::path directory_;
  fs::path scratch_;
  std::deque<Unit> units_;  // a rewriter refers to its unit's text, so units must not move
  bool needs_main_ = false;
};

}  // namespace

Diagnostics compile(const CompileRequest& request) { return Build(request).run(); }

}  // namespace vusim::cc
