#include "tools/grade/assignment.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "isa/diagnostics/wording.h"
#include "isa/io/files.h"

namespace vusim::grade {
namespace {

namespace fs = std::filesystem;

Diagnostic refuse_kernel(Place place) {
  return diagnose(Code::Input, std::move(place), "grading runs no C++, only assembly",
                  "write it as a .vasm program of instructions");
}

Diagnostic first_error(const Diagnostics& found) {
  return *std::ranges::find(found, Severity::Error, &Diagnostic::severity);
}

}  // namespace

std::string Mark::reason() const {
  if (!fault) return {};
  std::string text = fault->message + fmt::format(" [{}]", info(fault->code).name);
  if (fault->place.file == file && fault->place.line > 0) {
    text.insert(0, fmt::format("line {}: ", fault->place.line));
  }
  return point.empty() ? text : fmt::format("at {}, {}", params_text(point), text);
}

Expected<Assignment> Assignment::load(const std::string& path, const Sweep& sweep,
                                      SimOptions options) {
  Assignment assignment;
  assignment.budget_ = std::exchange(options.max_cycles, std::nullopt);
  assignment.options_ = std::move(options);
  const Expected<Source> source = parse_file(path, [&](const std::string& included) {
    Expected<std::string> text = read_text_file(included);
    if (text) assignment.includes_[fs::path(included).filename()] = *text;
    return text;
  });
  if (!source) return source.errors();
  if (source->kernel_line) return refuse_kernel(*source->kernel_line);
  if (Diagnostics errors = check_declared(sweep, {workload_of(*source)}); !errors.empty()) {
    return errors;
  }
  Diagnostics refusal;
  for (std::size_t index = 0; index < sweep.size(); ++index) {
    Diagnostics errors = assignment.add_shape(*source, sweep.point(index));
    if (errors.empty()) continue;
    if (errors.front().code != Code::Require) return errors;
    refusal = std::move(errors);
  }
  if (assignment.terms_.empty()) return refusal;
  return assignment;
}

Diagnostics Assignment::add_shape(const Source& exercise, const Params& point) {
  // Its instructions may be unfinished, or be what the students are to mend.
  Assembly assembly = assemble(exercise, point, {options_.max_instructions, /*cores=*/0});
  Program& program = assembly.program;
  if (has_final_errors(assembly.diagnostics)) return assembly.diagnostics;
  if (program.expectations.empty()) {
    return {diagnose(Code::Input, Place{exercise.name},
                     "the exercise has no .expect, so any program would pass",
                     "state its answer, as in `.expect z = sum(x)`")};
  }
  if (options_.input_files) {
    TensorsByName inputs;
    Diagnostics found = options_.input_files->bind(program.trace, inputs);
    if (has_errors(found)) return found;
  }
  terms_.push_back({point, std::move(program)});
  return {};
}

Expected<Source> Assignment::read_submission(const std::string& path) const {
  std::error_code missing;
  const fs::file_status status = fs::symlink_status(path, missing);
  // A link may lead to the solution, and a pipe may never end.
  if (fs::exists(status) && !fs::is_regular_file(status)) {
    return diagnose(Code::Input, Place{path},
                    fs::is_directory(status) ? "this folder has no .vasm file"
                                             : "this is a link or a device, not a file",
                    "hand in the program itself");
  }
  if (fs::path(path).extension() == ".asc") return refuse_kernel({path});
  Expected<Source> source =
      parse_file(path, [&](const std::string& included) -> Expected<std::string> {
        const auto text = includes_.find(fs::path(included).filename());
        if (text != includes_.end()) return text->second;
        return usage_error("a submission may include only what the exercise includes",
                           "put the text into the submission");
      });
  if (source && source->kernel_line) return refuse_kernel(*source->kernel_line);
  return source;
}

Mark Assignment::mark(const std::string& path) const {
  const Expected<Source> source = read_submission(path);
  if (!source) return {.file = path, .fault = first_error(source.errors())};
  Mark mark{.file = path};
  Params slowest;
  for (const Terms& terms : terms_) {
    const Workload workload{.name = path,
                            .declare = [&](const Params& point, AssemblyLimits limits) {
                              return hold_to(terms, assemble(*source, point, limits));
                            }};
    const Result result = workload.validate(terms.point, options_);
    if (!result.ok()) {
      return {.file = path, .fault = first_error(result.diagnostics), .point = terms.point};
    }
    if (mark.cycles >= result.timing.cycles) continue;
    mark.cycles = result.timing.cycles;
    slowest = terms.point;
  }
  if (budget_ && mark.cycles && *mark.cycles > *budget_) {
    mark.point = slowest;
    mark.fault =
        diagnose(Code::Budget, Place{path},
                 fmt::format("it is right, but takes {} where the budget is {}",
                             counted(mark.cycles->count(), "cycle"), grouped(budget_->count())),
                 "`vusim run` shows where they go");
  }
  return mark;
}

}  // namespace vusim::grade
