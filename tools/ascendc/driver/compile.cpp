#include "tools/ascendc/driver/compile.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <filesystem>

#include "isa/io/claims.h"
#include "isa/io/files.h"
#include "sim/process/process.h"
#include "tools/ascendc/driver/dependencies.h"
#include "tools/ascendc/driver/host_compiler.h"
#include "tools/ascendc/driver/recipe.h"
#include "tools/ascendc/driver/rewriter.h"
#include "tools/ascendc/driver/source_notes.h"
#include "tools/ascendc/driver/tiling_structs.h"
#include "tools/ascendc/driver/vendor_library.h"

namespace vusim::cc {
namespace {

namespace fs = std::filesystem;

// With nothing else exported, a library is quick to load and is really gone when it is unloaded.
constexpr std::string_view kLibraryExports = "{ global: main; local: *; };\n";
constexpr std::string_view kGeneratedMain =
    "int main(int argc, char** argv) { return ::vusim::abi::run_from_command_line(argc, argv); }\n";
constexpr Bytes kMaxPreprocessedBytes{std::int64_t{256} << 20};
constexpr Bytes kMaxProductBytes{INT32_MAX};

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

Diagnostics as_errors(std::optional<Diagnostic> error) {
  return error ? Diagnostics{std::move(*error)} : Diagnostics{};
}

// All is made in a scratch folder, so a failure or an interrupt leaves an older output as it was.
class Build {
 public:
  explicit Build(const CompileRequest& request) : request_(request) {}

  Expected<Built> run() {
    for (const auto step :
         {&Build::check_request, &Build::prepare_vendor_library, &Build::write_tiling_header,
          &Build::preprocess, recipe_.is_loaded ? &Build::offer_functions : &Build::choose_main,
          &Build::translate, &Build::compile_units, &Build::weaken_class_tables, &Build::link,
          &Build::deliver}) {
      if (Diagnostics errors = (this->*step)(); !errors.empty()) return errors;
    }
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

  [[nodiscard]] fs::path scratch(std::string_view name) const { return scratch_.path() / name; }
  [[nodiscard]] bool is_scratch(const std::string& path) const {
    return path.starts_with(scratch_.path().string());
  }
  [[nodiscard]] fs::path product() const {
    return recipe_.is_linked ? scratch("product") : fs::path(units_.front().path + ".o");
  }

  // The user's sources and headers in a unit.
  [[nodiscard]] Words own_files_of(const Unit& unit) const {
    // The vendor's tiling structs are declared in the scratch folder, under their files' names.
    const std::string library = fs::path(request_.vendor_library) / "include/adv_api/";
    Words files;
    for (const auto& [path, is_system] : unit.rewriter->files()) {
      const bool is_vendors = !vendor_flags_.empty() && path.starts_with(library);
      if (!is_system && !is_vendors && !is_scratch(path)) files.push_back(path);
    }
    return files;
  }

  Diagnostics check_request() {
    std::error_code ignored;
    for (const fs::path& part :
         {headers() / "kernel_operator.h", libraries() / "libvusim_ascendc.so"}) {
      if (fs::exists(part, ignored)) continue;
      return {diagnose(Code::Input, Place{.file = part}, "this part of vusim is missing",
                       "keep bin, include and lib together, or install vusim again")};
    }
    if (scratch_.path().empty()) {
      return {diagnose(Code::Input, Place{}, "cannot make a temporary folder",
                       "set TMPDIR to a folder that can be written")};
    }
    for (const std::string& input : request_.inputs) {
      if (!fs::is_regular_file(input, ignored)) {
        return {
            diagnose(Code::Input, Place{.file = input}, "there is no such file", "check the path")};
      }
    }
    if (!recipe_.is_linked &&
        (request_.inputs.size() != 1 || is_linker_input(request_.inputs[0]))) {
      return {usage_error("-c makes one object file of one source", "run it once for each source")};
    }
    return {};
  }

  Diagnostics prepare_vendor_library() {
    if (request_.vendor_library.empty()) return {};
    const Expected<std::string> preamble = vendor_preamble(request_.vendor_library);
    if (!preamble) return preamble.errors();
    vendor_flags_ =
        vendor_flags(request_.vendor_library, recipe_.toolkit_headers, scratch("vendor.h"));
    return as_errors(write_file(scratch("vendor.h"), *preamble));
  }

  // The link compiles those of the library's host sources that the program needs.
  void add_vendor_host_sources(Words& arguments) {
    if (vendor_flags_.empty()) return;
    Words files = request_.inputs;
    for (const Unit& unit : units_) extend(files, own_files_of(unit));
    vendor_sources_ = vendor_host_sources(request_.vendor_library, files);
    extend(arguments, vendor_flags_);
    extend(arguments, {"-isystem", headers(), "-include", "graph/types.h", "-w"});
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
    return as_errors(write_file(scratch("tiling.h"), code));
  }

  // Launches are rewritten after preprocessing, which finds those in headers and macros too.
  Diagnostics preprocess() {
    for (const std::string& source : request_.inputs) {
      if (is_linker_input(source)) continue;
      Unit& unit = units_.emplace_back();
      unit.source = source;
      unit.path = scratch(fmt::format("{}.ii", units_.size()));
      Words arguments = vendor_flags_;
      extend(arguments, {"-E", fmt::format("-D__global__={}", kKernelMarker)});
      extend(arguments, recipe_.preprocessor_flags);
      if (recipe_.is_ascend_c) extend(arguments, {"-include", scratch("tiling.h")});
      extend(arguments, request_.compiler_flags);
      extend(arguments, request_.preprocessor_flags);
      extend(arguments, {"-x", "c++", as_operand(source), "-o", unit.path});
      const Expected<bool> passed = compiler_.preprocess(arguments);
      if (!passed) return passed.errors();
      if (!*passed) return {compiler_.refusal(source)};
      Expected<std::string> text = read_file(unit.path, kMaxPreprocessedBytes);
      if (!text) return text.errors();
      unit.text = std::move(*text);
      unit.rewriter.emplace(unit.text);
    }
    return {};
  }

  [[nodiscard]] bool defines_main() const {
    return std::ranges::any_of(units_,
                               [](const Unit& unit) { return unit.rewriter->defines_main(); });
  }

  Diagnostics choose_main() {
    const bool has_main = defines_main();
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
    if (needs_main_ || has_main || !recipe_.is_linked || units_.size() < request_.inputs.size())
      return {};
    for (Unit& unit : units_) needs_main_ |= !unit.rewriter->offer_kernels().empty();
    if (needs_main_) return {};
    return {diagnose(Code::Input, Place{.file = request_.inputs.front()},
                     "there is no main function, and no __global__ function that is not a template",
                     "name the function to run, as in --kernel 'sum<float>'")};
  }

  Diagnostics offer_functions() {
    if (defines_main()) built_.functions.emplace_back("main");
    for (Unit& unit : units_) offer_for_library(*unit.rewriter);
    return {};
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
    if (!recipe_.is_ascend_c) return {};
    for (const Unit& unit : units_) {
      Expected<std::string> text = unit.rewriter->rewritten();
      if (!text) return text.errors();
      // They are noted first, since a static object's constructor may already launch.
      const std::string marker = text->substr(0, text->find('\n') + 1);
      *text = marker + source_notes(own_files_of(unit)) + *text + "\n# 1 \"<vusim cc>\"\n";
      if (needs_main_ && &unit == &units_.front()) *text += kGeneratedMain;
      if (const std::optional<Diagnostic> error = write_file(unit.path, *text)) return {*error};
    }
    return {};
  }

  Diagnostics compile_units() {
    for (const Unit& unit : units_) {
      Words arguments = request_.compiler_flags;
      extend(arguments, recipe_.compiler_flags);
      extend(arguments, {"-c", unit.path, "-o", unit.path + ".o"});
      if (Diagnostics errors = run_step(arguments, unit.source); !errors.empty()) return errors;
    }
    return {};
  }

  // Host code names the tiling classes of later chips, whose sources are left out. A missing
  // function fails only if it is called; a missing table of virtual functions would fail the load.
  Diagnostics weaken_class_tables() {
    if (recipe_.is_ascend_c) return {};
    for (const Unit& unit : units_) {
      const Child child =
          start_process({"objcopy", "--wildcard", "--weaken-symbol=_ZT[VI]*", unit.path + ".o"});
      if (child.error != 0 || !wait_for(child).ok) {
        return {usage_error("objcopy failed on the operator's host code", "install binutils")};
      }
    }
    return {};
  }

  // Apart from compiling, as Clang would take the counting of blocks to ask for a sanitizer's
  // library.
  Diagnostics link() {
    if (!recipe_.is_linked) return {};
    Words arguments = request_.compiler_flags;
    for (const Unit& unit : units_) arguments.push_back(unit.path + ".o");
    extend(arguments, {"-o", product()});
    for (const std::string& input : request_.inputs) {
      if (is_linker_input(input)) arguments.push_back(as_operand(input));
    }
    add_vendor_host_sources(arguments);
    extend(arguments, request_.linker_flags);
    extend(arguments, {libraries() / "libvusim_ascendc.so", "-Xlinker", "-rpath", "-Xlinker",
                       libraries(), "-pthread"});
    extend(arguments, recipe_.linker_flags);
    if (recipe_.is_loaded) {
      if (const auto error = write_file(scratch("exports"), kLibraryExports)) return {*error};
      extend(arguments, {"-Xlinker", "--version-script", "-Xlinker", scratch("exports")});
    }
    return run_step(arguments, request_.inputs.front());
  }

  Diagnostics deliver() {
    const Dependencies dependencies = find_dependencies();
    for (const std::string& path : dependencies.files()) note_input(path);
    built_.files = dependencies.watched_files();
    built_.own_files = dependencies.own_files();
    const Expected<std::string> bytes = read_file(product(), kMaxProductBytes);
    if (!bytes) return bytes.errors();
    return as_errors(write_file(request_.output, *bytes,
                                recipe_.is_linked ? FileKind::Executable : FileKind::Plain));
  }

  [[nodiscard]] Dependencies find_dependencies() const {
    Dependencies found;
    for (const Words* paths : {&request_.inputs, &request_.tiling_headers, &vendor_sources_}) {
      for (const std::string& path : *paths) found.add_file(path);
    }
    found.add_header_folder(headers());
    for (const std::string& flag : request_.preprocessor_flags) {
      if (flag.starts_with("-I")) found.add_header_folder(flag.substr(2));
    }
    for (const Unit& unit : units_) {
      for (const auto& [path, is_system] : unit.rewriter->files()) {
        if (!is_scratch(path)) found.add_file(path);
      }
      for (const std::string& path : own_files_of(unit)) found.add_own_file(path);
    }
    return found;
  }

  Diagnostics run_step(const Words& arguments, const std::string& source) {
    const Expected<bool> passed = compiler_.run(arguments);
    if (!passed) return passed.errors();
    if (*passed) return {};
    Diagnostics errors;
    for (const Unit& unit : units_) append(errors, unit.rewriter->missing_interfaces());
    if (errors.empty()) errors.push_back(compiler_.refusal(source));
    return errors;
  }

  const CompileRequest& request_;
  fs::path prefix_ = install_prefix();
  Recipe recipe_ = recipe_for(request_.product, headers());
  ScratchFolder scratch_{"cc"};
  HostCompiler compiler_{scratch_, recipe_.is_loaded ? Messages::Kept : Messages::Shown};
  std::deque<Unit> units_;  // a rewriter refers to its unit's text, so units must not move
  Words vendor_flags_;
  Words vendor_sources_;
  bool needs_main_ = false;
  Built built_;
};

}  // namespace

Expected<Built> compile(const CompileRequest& request) { return Build(request).run(); }

}  // namespace vusim::cc
