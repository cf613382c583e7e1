// The runs of one lesson, and the figures that its prose takes from them. A slot such as
// `{slow.cycles - fast.cycles}` or `{1.0 * slow.cycles / fast.cycles :.1f}` is an expression of the
// assembly language in which RUN.FACT, chip.KEY and model.error stand for numbers.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "sim/run/workload.h"

namespace vusim::learn {

struct Experiment {
  std::string program;  // as `vusim programs` lists it
  std::string label;
  std::string source;
  std::string kernel_source;  // the C++ that it launches, if it does
  Workload workload;
  Params params;
  SimOptions options;  // `check` and `warm`

  // `more` overrides `params`.
  [[nodiscard]] Result run(SimOptions recording = {}, const Params& more = {}) const;
  // Its options as words: NAME=VALUE, `--no-check` and `--warm`.
  [[nodiscard]] std::vector<std::string> words() const;
  // What the reader types for the same run.
  [[nodiscard]] std::string command() const;
};

// Mistakes in a lesson's own text throw std::logic_error: making the course is tested.
class Lab {
 public:
  // `kernels` runs the programs that launch Ascend C.
  Lab(std::string programs_folder, std::shared_ptr<const Executor> kernels)
      : programs_folder_(std::move(programs_folder)), kernels_(std::move(kernels)) {}

  // `words`: the run's name, its program, then NAME=VALUE, --no-check or --warm.
  // A kernel that cannot be compiled here is no error, but sets `kernel_failure`.
  Diagnostics add_run(const std::vector<std::string>& words, const std::string& label);
  [[nodiscard]] const Experiment& experiment(std::string_view name) const;
  [[nodiscard]] const std::optional<Diagnostic>& kernel_failure() const { return kernel_failure_; }

  [[nodiscard]] std::string fill_slots(std::string_view text) const;
  [[nodiscard]] bool holds(std::string_view condition) const;

 private:
  struct Run {
    Experiment experiment;
    Result result;
  };

  [[nodiscard]] Expected<Experiment> load(const std::string& program) const;
  [[nodiscard]] const Run& run_named(std::string_view name) const;
  [[nodiscard]] Number fact(std::string_view name) const;
  [[nodiscard]] ParamValue evaluate(std::string_view expression) const;
  [[nodiscard]] std::string slot_text(std::string_view slot) const;

  std::string programs_folder_;
  std::shared_ptr<const Executor> kernels_;
  std::optional<Diagnostic> kernel_failure_;
  std::map<std::string, Run, std::less<>> runs_;
};

}  // namespace vusim::learn
