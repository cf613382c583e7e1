// The fastest right setting of one workload's parameters, at each point of a sweep.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/chip/uncertainty.h"
#include "sim/sweep/study.h"

namespace vusim {

// One setting at one point.
struct Trial {
  Cycles cycles;                    // if it was not dropped
  std::optional<Code> dropped_for;  // its first error
  Estimate estimate;
};

struct TunedPoint {
  Params params;
  std::vector<Trial> trials;  // one for each point of `Tuning::settings`
  // The settings that were not dropped, fastest first; equals stay in the order given.
  std::vector<std::size_t> ranking;
  bool values_checked = false;  // the fastest has an expectation

  [[nodiscard]] std::optional<std::size_t> best() const {
    return ranking.empty() ? std::nullopt : std::optional(ranking.front());
  }
  // Whether the model's error could hide that this setting beats the fastest.
  [[nodiscard]] bool is_close(std::size_t setting) const;
  // The others for which that holds, fastest first.
  [[nodiscard]] std::vector<std::size_t> close() const;
  // Its cycles over those of the fastest.
  [[nodiscard]] double ratio(std::size_t setting) const;
};

// The trials that were dropped with one code.
struct DropReason {
  Diagnostic first;
  Params first_params;  // the point's, then the setting's
  std::int64_t count = 0;
};

struct Tuning {
  std::string program;
  std::string chip;
  bool warm = false;
  Sweep sweep;
  Sweep settings;
  std::vector<TunedPoint> points;  // one for each point of `sweep`
  std::vector<DropReason> drop_reasons;
  std::vector<std::string> assumed;  // the keys of the assumed parameters that the winners use
  std::vector<std::string> caveats;  // of the winners, each once
  // The winners' warnings, and the errors of a point where nothing is left. A point where a
  // `.require` refuses every setting is skipped, unless that happens at all points.
  Diagnostics diagnostics;

  [[nodiscard]] bool ok() const { return !has_errors(diagnostics); }
};

// Runs the study's one workload with every setting at every point. The fastest is then validated
// as `check` would, and dropped for the next if that shows a fault.
Expected<Tuning> tune(const Study& study, const Sweep& settings, const Progress& progress = {});

}  // namespace vusim
