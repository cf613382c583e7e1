// The model beside measured timings. Reports format it and compute nothing. Every error is in
// per cent of the measured figure.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "sim/chip/chip.h"
#include "tools/accuracy/measurement.h"

namespace vusim {

class Suite;

// Positive if `cycles` is the slower.
inline double error_percent(double cycles, const Measurement& measured) {
  return 100 * (cycles - measured.cycles) / measured.cycles;
}

struct AccuracyCase {
  Measurement measured;
  double modelled = 0;  // cycles of one pass
  double baseline = 0;  // the same from work divided by peak rate
  // Whether the run's uncertainty covers the measured time; none for a pipe's busy time.
  std::optional<bool> within_range;

  [[nodiscard]] double error() const { return error_percent(modelled, measured); }
  [[nodiscard]] double baseline_error() const { return error_percent(baseline, measured); }
};

// Of the errors' sizes.
struct ErrorStats {
  double mean = 0;
  double worst = 0;
};

ErrorStats error_stats(const std::vector<double>& errors);

struct AccuracySummary {
  std::string name;                // a group, or a value of the table's `origin` or `use`
  std::string label;               // the same in words
  std::vector<std::size_t> cases;  // indices in `Accuracy::cases`
  ErrorStats model;
  ErrorStats baseline;
};

// Programs that do the same job, fastest first as measured.
struct Contest {
  struct Entry {
    std::size_t index = 0;      // in `Accuracy::cases`
    double measured_ratio = 1;  // to the first entry
    double modelled_ratio = 1;
  };

  std::string name;
  std::vector<Entry> entries;
  int pairs = 0;           // whose measured times differ
  int pairs_in_order = 0;  // of those, the ones that the model ranks the same way
};

struct FittedParameter {
  std::string key;
  std::string unit;
  double before = 0;
  double after = 0;
  double uncertainty = 0;  // one standard deviation, in its unit
  // If the timings do not determine it on its own: the parameter that moves them most like it.
  std::string tied_to;
};

struct ChipFit {
  Chip chip = default_chip();
  std::vector<FittedParameter> changed;
  std::vector<FittedParameter> confirmed;     // determined, and as good as they were
  std::vector<FittedParameter> undetermined;  // they move the timings, but too little or as another
  std::vector<std::string> unused;            // undetermined too: no timing moves with them
  std::size_t rows = 0;                       // those judged by their cycles
  ErrorStats before;
  ErrorStats after;
  // Each row as predicted by a fit to the other folds. There is none with fewer than two programs.
  std::optional<ErrorStats> held_out;
  std::size_t folds = 0;
};

struct Accuracy {
  std::string chip;
  std::string table;                  // the user's file; empty for the published timings
  std::vector<std::string> left_out;  // the ids of programs with more cores than the chip
  std::vector<std::string> unknown_chips;
  std::vector<std::string> ignored_columns;
  std::vector<AccuracyCase> cases;
  std::vector<AccuracySummary> groups;  // in the table's order
  std::vector<AccuracySummary> origins;
  std::vector<AccuracySummary> uses;
  // "all", and if some cases are judged by their order alone, "judged-by-cycles" for the others.
  std::vector<AccuracySummary> totals;
  std::vector<Contest> contests;
  std::optional<ChipFit> fit;  // the cases above are those of the chip before it
};

Accuracy score(Suite& suite, const Chip& chip);

}  // namespace vusim
