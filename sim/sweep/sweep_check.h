// What validating programs over a sweep of shapes found, smallest shape first.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "sim/run/result.h"

namespace vusim {

// Failures beyond this many are counted, but not spelt out.
inline constexpr std::size_t kMostListedFailures = 1000;

enum class ShapeStatus : std::uint8_t { Passed, Failed, Skipped };

// What is kept of one program's run at one shape.
struct CheckedShape {
  std::size_t program = 0;
  Params point;  // the swept parameters
  ShapeStatus status = ShapeStatus::Passed;
  std::int64_t input_elements = 0;
  Cycles cycles;
  Diagnostics diagnostics;
  std::vector<std::string> gaps;
  bool hung = false;
  std::string json;  // of a failed run, if it is wanted
};

// Leaves `program`, `point` and `json` to the caller.
CheckedShape checked_shape(const Result& result);

struct ProgramTally {
  std::string name;
  std::int64_t checked = 0;
  std::int64_t skipped = 0;
  std::int64_t failed = 0;
  std::vector<Params> smallest_failures;  // the first few
  Cycles most_cycles;
  Params slowest;
  std::map<std::string, std::int64_t> gaps;  // with the number of shapes that have each
};

struct SweepCheck {
  std::vector<ProgramTally> programs;
  std::vector<CheckedShape> failures;  // the smallest kMostListedFailures
  Diagnostics diagnostics;             // each finding once, from the smallest shape that has it
  bool complete = true;                // false if a limit ended the sweep early

  [[nodiscard]] bool ok() const { return !has_errors(diagnostics); }
  [[nodiscard]] std::int64_t total(std::int64_t ProgramTally::*count) const;
};

// Takes shapes in any order. One is smaller if its inputs have fewer elements or, failing that, if
// its parameters are lower.
class SweepTally {
 public:
  explicit SweepTally(const std::vector<std::string>& programs);

  // False once the sweep should stop: a limit passed once is likely to be passed again, slowly.
  bool add(CheckedShape shape);
  SweepCheck finish();

 private:
  using FindingKey = std::tuple<std::size_t, Code, Severity, std::string, int, int>;
  struct Finding {
    CheckedShape smallest;  // with only the diagnostics of this key
    std::size_t position = 0;
    std::int64_t shapes = 0;
  };

  void add_findings(const CheckedShape& shape);
  Diagnostics list_findings();

  SweepCheck check_;
  std::vector<std::vector<CheckedShape>> smallest_;  // by program
  std::map<FindingKey, Finding> findings_;
  Diagnostics first_refusal_;
  int hangs_ = 0;
};

}  // namespace vusim
