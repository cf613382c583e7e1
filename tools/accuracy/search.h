// Looks for the fewest parameter changes that explain some of a suite's timings.
//
// Cycles are piecewise linear in every latency and in the reciprocal of every rate. So the search
// takes slopes from the model, adds the parameter that promises most, solves for all that it has
// added, and keeps the result only if the model itself then does clearly better.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "tools/accuracy/least_squares.h"
#include "tools/accuracy/suite.h"

namespace vusim::fitting {

// One parameter, on the scale that the search moves it by: 1 is about its starting size.
class Knob {
 public:
  explicit Knob(const ChipParameter& start);

  [[nodiscard]] const std::string& key() const { return key_; }
  [[nodiscard]] double position(const Chip& chip) const;
  // How far the value moves, in its unit, for each 1 on the scale.
  [[nodiscard]] double value_per_position(const Chip& chip) const;
  // The chip with the nearest possible value.
  [[nodiscard]] Chip turned_to(const Chip& chip, double position) const;
  // The chip with the value some notches higher or lower; a notch is 1, or 1% of a real value.
  [[nodiscard]] Chip nudged(const Chip& chip, int notches) const;
  // The nudge towards a slower chip over which slopes are taken.
  [[nodiscard]] int slope_notches() const;

 private:
  [[nodiscard]] Chip with_value(const Chip& chip, double value) const;

  std::string key_;
  ValueRange range_;
  bool is_rate_;
  double scale_;
};

// All but the parameters that describe the machine instead of its speed.
std::vector<Knob> knobs_of(const Chip& chip);

class Search {
 public:
  Search(Suite& suite, std::vector<std::size_t> rows) : suite_(suite), rows_(std::move(rows)) {}

  Chip run(const Chip& start);

  // By row, as fractions of the measured cycles.
  Vector residuals(const Chip& chip);
  // How the residuals move with the knob.
  Vector slopes(const Chip& chip, const Knob& knob);

 private:
  struct Lever {
    Knob knob;
    Vector slopes;
  };
  struct Point {
    Chip chip;
    double loss = 0;
  };

  Point point_at(const Chip& chip) { return {chip, robust_loss(residuals(chip))}; }
  [[nodiscard]] Columns chosen_slopes() const;
  std::vector<std::size_t> most_promising(const Chip& chip);
  bool add_lever(Point& point);
  Point solve_chosen(Point point);
  Point polish(Point point);

  Suite& suite_;
  std::vector<std::size_t> rows_;
  std::vector<Lever> chosen_;
  std::vector<Lever> others_;
};

}  // namespace vusim::fitting
