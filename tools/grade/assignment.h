// A teacher's exercise, ready to mark submissions against.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sim/sweep/sweep.h"
#include "tools/grade/terms.h"

namespace vusim::grade {

struct Mark {
  std::string file;
  std::optional<Cycles> cycles;  // at its slowest shape; only a right program has them
  std::optional<Diagnostic> fault;
  Params point;  // at which it has that fault

  [[nodiscard]] bool ok() const { return !fault; }
  // One line; empty for a pass.
  [[nodiscard]] std::string reason() const;
};

class Assignment {
 public:
  // `options.max_cycles` is the budget. Shapes that the exercise's `.require` refuses are left out.
  static Expected<Assignment> load(const std::string& path, const Sweep& sweep, SimOptions options);

  [[nodiscard]] std::size_t shapes() const { return terms_.size(); }
  [[nodiscard]] std::optional<Cycles> budget() const { return budget_; }

  // Stops at the first shape that is wrong.
  [[nodiscard]] Mark mark(const std::string& path) const;

 private:
  [[nodiscard]] Expected<Source> read_submission(const std::string& path) const;
  Diagnostics add_shape(const Source& exercise, const Params& point);

  std::vector<Terms> terms_;
  SimOptions options_;
  std::optional<Cycles> budget_;
  std::map<std::string, std::string> includes_;  // the texts, by their files' names
};

}  // namespace vusim::grade
