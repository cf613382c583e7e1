// Several programs ranked by cycles, at one point or over a sweep of their parameters. It is plain
// data and small, so that a long sweep need not keep its Results.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sim/analysis/breakdown.h"
#include "sim/run/result.h"
#include "sim/sweep/sweep.h"

namespace vusim {

// One program at one point.
struct Standing {
  enum class Status : std::uint8_t {
    Right,
    Wrong,    // it has cycles, and errors
    NotRun,   // errors kept it from running
    Skipped,  // by its `.require`
  };

  Status status = Status::Skipped;
  Cycles cycles;
  std::int64_t instructions = 0;
  std::string combination;  // "BlockReduceSum + WholeReduceSum", "3 x BlockReduceSum"
  std::string checked_by;   // "exact, CUDA library (host)"; empty if nothing checked the values
  Breakdown breakdown;
  Estimate estimate;
  bool too_close = false;  // its gap to the right program ranked before it is within the error
  std::optional<std::size_t> disagrees_with;  // an earlier program whose outputs differ

  [[nodiscard]] bool ok() const { return status == Status::Right; }
  [[nodiscard]] bool timed() const { return ok() || status == Status::Wrong; }
};

struct ComparisonPoint {
  Params params;               // one value of each axis
  std::vector<Standing> runs;  // parallel to `Comparison::programs`
  // Indices of the right programs, fastest first; equals stay in the order given.
  std::vector<std::size_t> ranking;

  [[nodiscard]] std::optional<std::size_t> best() const {
    return ranking.empty() ? std::nullopt : std::optional(ranking.front());
  }
  // Whether the model's error could hide a different winner.
  [[nodiscard]] bool too_close() const { return ranking.size() > 1 && runs[ranking[1]].too_close; }
  [[nodiscard]] bool outputs_disagree() const;
};

// Neighbours on the main axis that have different winners, as indices of `Comparison::points`.
struct Crossover {
  std::size_t before = 0;
  std::size_t after = 0;
};

struct Comparison {
  std::string chip;                   // as the title has it: "910b (warm)"
  std::vector<std::string> programs;  // as given
  std::vector<std::string> labels;    // short and distinct: "block_whole"
  std::vector<Axis> axes;
  // Of a single point: the parameters with one value in all the programs, and the others' names.
  Params common_params;
  std::vector<std::string> differing_params;
  std::vector<ComparisonPoint> points;  // the product of the axes; the last varies fastest
  // The axis along which winners are followed: the numeric one with the most values.
  std::size_t main_axis = 0;
  // The indices of the points that differ on the main axis only, for each setting of the others.
  std::vector<std::vector<std::size_t>> series;
  std::vector<Crossover> crossovers;
  std::vector<std::string> assumed;  // the keys of the assumed chip parameters that any run used
  std::vector<std::string> caveats;  // of any run, each once, after the programs that have it
  Diagnostics diagnostics;  // of all runs; each finding once, at the first point that has it

  [[nodiscard]] bool is_sweep() const { return points.size() > 1; }
  [[nodiscard]] bool ok() const { return !has_errors(diagnostics); }
};

// Core 0's vector instructions, copies and scalar reads, counted, in order of first use.
std::string instruction_combination(const Trace& trace);
// "exact", "CUDA library (host)", "CUDA replay (GPU: NVIDIA H100)"
std::string checker_name(const ValueCheck& check);
Standing standing_of(const Result& result);

// Takes one run for each program.
ComparisonPoint rank_standings(Params params, std::vector<Standing> runs);
// Fills in `labels`, `main_axis`, `series` and `crossovers`, once the points are there.
void complete(Comparison& comparison);

}  // namespace vusim
