#include "tools/ascendc/driver/compile.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <deque>
#include <filesystem>
#include <set>

#include "isa/io/files.h"
#include "tools/ascendc/driver/host_compiler.h"
#include "tools/ascendc/driver/rewriter.h"
#include "tools/ascendc/driver/tiling_structs.h"
#include "tools/ascendc/driver/vendor_library.h"
#include "tools/process/process.h"

namespace vusim::cc {
namespace {

namespace fs = std::filesystem;

// With nothing else exported, a library is quick to load and is really gone when it is unloaded.
constexpr std::string_view kLibraryExports = "{ global: main; local: *; };\n";
constexpr std::string_view kGeneratedMain =
    "int main(int argc, char** argv) { return ::vusim::abi::run_from_command_line(argc, argv); }\n";
// A call at the start of each basic block, by which the runtime counts the scalar unit's steps.
constexpr const char* kCountBlocks = "-fsanitize-coverage=trace-pc";
constexpr Bytes kMaxPreprocessedBytes{std::int64_t{256} << 20};

void extend(Words& words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
}

bool is_linker_input(const fs::path& path) {
  return path.extension() == ".o" || path.extension() == ".a" || path.extension() == ".so";
}

// So that the compiler cannot take it for an option or a response file.
std::string as_operand(const std::string& path) {
  return path.starts_with('-') || path.starts_with('@') ? "./" + path : path;
}

class Build {
 public:
  explicit Build(const CompileRequest& request) : request_(request) {
    std::error_code ignored;
    std::string pattern = fs::temp_directory_path(ignored) / "vusim-cc-XXXXXX";
    if (mkdtemp(pattern.data()) != nullptr) scratch_ = pattern;
  }
  ~Build() {
    std::error_code ignored;
    if (!scratch_.empty()) fs::remove_all(scratch_, ignored);
  }
  Build(const Build&) = delete;
  Build& operator=(const Build&) = delete;

  Expected<Built> run() {
    for (const auto step : {&Build::check_paths, &Build::prepare_vendor_library,
                            &Build::write_tiling_header, &Build::preprocess, &Build::choose_main,
                            &Build::translate, &Build::compile_units, &Build::link}) {
      if (Diagnostics errors = (this->*step)(); !errors.empty()) return errors;
    }
    list_files();
    return std::move(built_);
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

  [[nodiscard]] bool is_library() const { return request_.product >= Product::Library; }
  [[nodiscard]] bool is_host() const { return request_.product == Product::Host; }
  [[nodiscard]] std::string log() const { return is_library() ? scratch_ / "messages" : ""; }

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

  Diagnostics prepare_vendor_library() {
    if (request_.vendor_library.empty() || request_.product > Product::Library) return {};
    const Expected<std::string> preamble = vendor_preamble(request_.vendor_library);
    if (!preamble) return preamble.errors();
    vendor_flags_ = vendor_flags(request_.vendor_library, headers(), scratch_ / "vendor.h");
    const std::optional<Diagnostic> error = write_file(scratch_ / "vendor.h", *preamble);
    return error ? Diagnostics{*error} : Diagnostics{};
  }

  // The link compiles those of the library's host sources that the program needs.
  void add_vendor_host_sources(Words& arguments) {
    if (vendor_flags_.empty()) return;
    Words files = request_.inputs;
    for (const Unit& unit : units_) {
      for (const auto& [path, is_system] : unit.rewriter->files()) {
        if (!is_system) files.push_back(path);
      }
    }
    vendor_sources_ = vendor_host_sources(request_.vendor_library, files);
    extend(arguments, vendor_flags_);
    extend(arguments, {"-isystem", headers(), "-include", "vusim_ascendc/vendor_host.h", "-w"});
    for (const std::string& source : vendor_sources_) arguments.push_back(as_operand(source));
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
    if (!chosen.empty()) {
      code += fmt::format(
          "#define VUSIM_TILING_STRUCT {}\n[[maybe_unused]] static const bool vusim_chosen = "
          "::vusim::abi::choose_tiling_struct({});\n",
          chosen, literal(chosen));
    }
    const std::optional<Diagnostic> error = write_file(scratch_ / "tiling.h", code);
    return error ? Diagnostics{*error} : Diagnostics{};
  }

  // Launches are rewritten after preprocessing, which finds those in headers and macros too.
  Diagnostics preprocess() {
    for (const std::string& source : request_.inputs) {
      if (is_linker_input(source)) continue;
      const Expected<std::string> bytes = read_file(source, kMaxPreprocessedBytes);
      if (bytes && (bytes->starts_with("\xFF\xFE") || bytes->starts_with("\xFE\xFF"))) {
        return {diagnose(Code::Syntax, Place{.file = source},
                         "this source is UTF-16, which compilers do not read", "save it as UTF-8")};
      }
      Unit& unit = units_.emplace_back();
      unit.source = source;
      unit.path = scratch_ / fmt::format("{}.ii", units_.size());
      Words arguments{"-E", fmt::format("-D__global__={}", kKernelMarker)};
      if (is_host())
        extend(arguments, {"-isystem", headers() / "host", "-include", "vusim_host/all.h"});
      extend(arguments, {"-isystem", headers()});
      if (!is_host()) {
        arguments.insert(arguments.begin(), vendor_flags_.begin(), vendor_flags_.end());
        extend(arguments,
               {"-include", "vusim_ascendc/prelude.h", "-include", scratch_ / "tiling.h"});
      }
      extend(arguments, request_.compiler_flags);
      extend(arguments, request_.preprocessor_flags);
      extend(arguments, {"-x", "c++", as_operand(source), "-o", unit.path});
      const Expected<bool> passed = run_compiler(arguments, log());
      if (!passed) return passed.errors();
      if (!*passed) return {compiler_refused(source, log())};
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
    if (is_library()) {
      if (has_main) built_.functions.emplace_back("main");
      for (Unit& unit : units_) offer_for_library(*unit.rewriter);
      return {};
    }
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
    if (needs_main_ || has_main || request_.product == Product::Object ||
        units_.size() < request_.inputs.size())
      return {};
    for (Unit& unit : units_) needs_main_ |= !unit.rewriter->offer_kernels().empty();
    if (needs_main_) return {};
    return {diagnose(Code::Input, Place{.file = request_.inputs.front()},
                     "there is no main function, and no __global__ function that is not a template",
                     "name the function to run, as in --kernel 'sum<float>'")};
  }

  void offer_for_library(Rewriter& rewriter) {
    extend(built_.kernels, rewriter.kernel_names());
    if (request_.kernels.empty()) extend(built_.functions, rewriter.offer_kernels());
    for (const std::string& name : request_.kernels) {
      const bool lacks_arguments = std::ranges::count(built_.kernels, name + "<...>") > 0;
      if (lacks_arguments || std::ranges::count(built_.functions, name) > 0) continue;
      if (!rewriter.offer_kernels(name).empty() || rewriter.offer_function(name)) {
        built_.functions.push_back(name);
      }
    }
  }

  Diagnostics translate() {
    if (is_host()) return {};
    for (const Unit& unit : units_) {
      Expected<std::string> text = unit.rewriter->rewritten();
      if (!text) return text.errors();
      // They are noted first, since a static object's constructor may already launch.
      const std::string marker = text->substr(0, text->find('\n') + 1);
      *text = marker + source_notes(*unit.rewriter) + *text + "\n# 1 \"<vusim cc>\"\n";
      if (needs_main_ && &unit == &units_.front()) *text += kGeneratedMain;
      if (const std::optional<Diagnostic> error = write_file(unit.path, *text)) return {*error};
    }
    return {};
  }

  // Code that hands the runtime the text of each of the user's files.
  [[nodiscard]] std::string source_notes(const Rewriter& rewriter) const {
    std::string code = "namespace vusim::abi { bool note_source(const char*, const char*); }\n";
    int count = 0;
    for (const auto& [path, is_system] : rewriter.files()) {
      if (is_system || path.starts_with(scratch_.string())) continue;
      const Expected<std::string> text = read_text_file(path);
      if (!text) continue;
      code += fmt::format(
          "[[maybe_unused]] static const bool vusim_noted_{} = ::vusim::abi::note_source({}, "
          "{});\n",
          ++count, literal(path), literal(*text));
    }
    return code;
  }

  void list_files() {
    std::set<std::string> files(request_.inputs.begin(), request_.inputs.end());
    files.insert(vendor_sources_.begin(), vendor_sources_.end());
    files.insert(request_.tiling_headers.begin(), request_.tiling_headers.end());
    std::set<fs::path> own;
    std::set<fs::path> searched{headers()};
    for (const std::string& flag : request_.preprocessor_flags) {
      if (flag.starts_with("-I")) searched.insert(flag.substr(2));
    }
    for (const Unit& unit : units_) {
      for (const auto& [path, is_system] : unit.rewriter->files()) {
        if (path.starts_with(scratch_.string())) continue;
        files.insert(path);
        if (is_system) continue;
        searched.insert(fs::path(path).parent_path());
        std::error_code ignored;
        own.insert(fs::canonical(path, ignored));
      }
    }
    std::set<fs::path> names;  // by which an #include may have asked for one of the files
    for (const fs::path& folder : searched) {
      for (const std::string& file : files) {
        const fs::path name = fs::path(file).lexically_relative(folder);
        if (!name.empty() && *name.begin() != "..") names.insert(name);
      }
    }
    for (const fs::path& folder : searched) {
      for (const fs::path& name : names) files.insert(folder / name);
    }
    built_.own_files.assign(own.begin(), own.end());
    built_.files.assign(files.begin(), files.end());
  }

  Diagnostics compile_units() {
    const bool is_product = request_.product == Product::Object;
    if (is_product && units_.size() != 1) {
      return {diagnose(Code::Syntax, Place{.file = request_.inputs.front()},
                       "-c makes one object file of one source", "run it once for each source")};
    }
    for (const Unit& unit : units_) {
      Words arguments = request_.compiler_flags;
      // Host code is not timed or debugged here, and the vendor builds it as an older C++.
      extend(arguments, is_host() ? Words{"-g0", "-fpermissive", "-w"} : Words{kCountBlocks});
      extend(arguments,
             {"-c", unit.path, "-o", is_product ? as_operand(request_.output) : unit.path + ".o"});
      if (Diagnostics errors = run_step(arguments, unit.source); !errors.empty()) return errors;
    }
    return {};
  }

  // Apart from compiling, as Clang would take `kCountBlocks` to ask for a sanitizer's library.
  Diagnostics link() {
    if (request_.product == Product::Object) return {};
    Words arguments = request_.compiler_flags;
    for (const Unit& unit : units_) arguments.push_back(unit.path + ".o");
    extend(arguments, {"-o", as_operand(request_.output)});
    for (const std::string& input : request_.inputs) {
      if (is_linker_input(input)) arguments.push_back(as_operand(input));
    }
    add_vendor_host_sources(arguments);
    extend(arguments, request_.linker_flags);
    extend(arguments, {libraries() / "libvusim_ascendc.so", "-Xlinker", "-rpath", "-Xlinker",
                       libraries(), "-pthread"});
    if (is_library()) {
      const fs::path exports = scratch_ / "exports";
      if (const std::optional<Diagnostic> error = write_file(exports, kLibraryExports))
        return {*error};
      extend(arguments, {"-shared", is_host() ? "-Wl,-z,lazy" : "-Wl,--no-undefined", "-Xlinker",
                         "--version-script", "-Xlinker", exports});
    }
    return run_step(arguments, request_.inputs.front());
  }

  Diagnostics run_step(const Words& arguments, const std::string& source) {
    const Expected<bool> passed = run_compiler(arguments, log());
    if (!passed) return passed.errors();
    if (*passed) return {};
    Diagnostics errors;
    for (const Unit& unit : units_) append(errors, unit.rewriter->missing_interfaces());
    if (errors.empty()) errors.push_back(compiler_refused(source, log()));
    return errors;
  }

  const CompileRequest& request_;
  fs::path prefix_ = install_prefix();
  fs::path scratch_;
  std::deque<Unit> units_;  // a rewriter refers to its unit's text, so units must not move
  Words vendor_flags_;
  Words vendor_sources_;
  bool needs_main_ = false;
  Built built_;
};

}  // namespace

Expected<Built> compile(const CompileRequest& request) { return Build(request).run(); }

}  // namespace vusim::cc
