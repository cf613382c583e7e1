#include "tools/accuracy/search.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace vusim::fitting {
namespace {

// A latency of 1 may well be 4 on another chip.
constexpr double kSmallestScale = 4;
constexpr double kRealNotch = 0.01;
constexpr double kRealResolution = 0.01;
constexpr std::size_t kLeversTried = 3;
constexpr std::size_t kMaxLevers = 16;
constexpr int kSolveRounds = 3;
constexpr int kPolishRounds = 4;
// A parameter that moves the timings by less when it doubles is lost in their noise.
constexpr double kWeakestSlope = 0.03;
// What a further parameter must take off the loss: a share of it, and more than rounding can.
constexpr double kShareToGain = 0.1;
constexpr double kLeastGain = 1e-4;
// Of two changes that explain the same, the smaller is the likelier.
constexpr double kCostOfStep = 1e-5;

}  // namespace

Knob::Knob(const ChipParameter& start)
    : key_(start.key),
      range_(range_of(start)),
      is_rate_(start.unit.ends_with("/cycle")),
      scale_(is_rate_ ? start.value : std::max(start.value, kSmallestScale)) {}

double Knob::position(const Chip& chip) const {
  const double value = chip.find(key_)->value;
  return is_rate_ ? scale_ / value : value / scale_;
}

double Knob::value_per_position(const Chip& chip) const {
  return is_rate_ ? chip.find(key_)->value / position(chip) : scale_;
}

Chip Knob::turned_to(const Chip& chip, double position) const {
  if (!is_rate_) return with_value(chip, position * scale_);
  return with_value(chip, position > 0 ? scale_ / position : range_.max);
}

Chip Knob::nudged(const Chip& chip, int notches) const {
  const double value = chip.find(key_)->value;
  const double notch = range_.whole ? 1 : std::max(value * kRealNotch, kRealResolution);
  return with_value(chip, value + notch * notches);
}

int Knob::slope_notches() const {
  // Two keep a latency's parity, on which some bank conflicts depend. A real value moves further,
  // so that rounding to whole cycles does not hide its effect.
  constexpr int kWholeNotches = 2;
  constexpr int kRealNotches = 10;
  const int notches = range_.whole ? kWholeNotches : kRealNotches;
  return is_rate_ ? -notches : notches;
}

Chip Knob::with_value(const Chip& chip, double value) const {
  const double steps_in_one = range_.whole ? 1 : 1 / kRealResolution;
  const double rounded = std::round(value * steps_in_one) / steps_in_one;
  const Expected<Chip> changed = chip.with(key_, std::clamp(rounded, range_.min, range_.max));
  return changed ? *changed : chip;
}

std::vector<Knob> knobs_of(const Chip& chip) {
  std::vector<Knob> knobs;
  for (const ChipParameter& parameter : chip.parameters()) {
    if (parameter.unit.find("cycle") != std::string::npos) knobs.emplace_back(parameter);
  }
  return knobs;
}

Vector Search::residuals(const Chip& chip) {
  Vector result;
  for (const std::size_t row : rows_) {
    result.push_back(suite_.modelled(row, chip) / suite_.rows()[row].cycles - 1);
  }
  return result;
}

Vector Search::slopes(const Chip& chip, const Knob& knob) {
  const int notches = knob.slope_notches();
  Chip moved = knob.nudged(chip, notches);
  if (knob.position(moved) == knob.position(chip)) moved = knob.nudged(chip, -notches);
  const double distance = knob.position(moved) - knob.position(chip);
  const Vector here = residuals(chip);
  Vector result = residuals(moved);
  for (std::size_t row = 0; row < result.size(); ++row) {
    result[row] = (result[row] - here[row]) / distance;
  }
  return result;
}

Chip Search::run(const Chip& start) {
  chosen_.clear();
  others_.clear();
  for (const Knob& knob : knobs_of(start)) {
    Lever lever{knob, slopes(start, knob)};
    if (std::sqrt(dot(lever.slopes, lever.slopes)) >= kWeakestSlope) {
      others_.push_back(std::move(lever));
    }
  }
  Point point = point_at(start);
  while (chosen_.size() < kMaxLevers && add_lever(point)) {
    for (Lever& lever : chosen_) lever.slopes = slopes(point.chip, lever.knob);
    point = solve_chosen(point);
  }
  return polish(point).chip;
}

Columns Search::chosen_slopes() const {
  Columns columns;
  for (const Lever& lever : chosen_) columns.push_back(lever.slopes);
  return columns;
}

// Indices in `others_`, best first.
std::vector<std::size_t> Search::most_promising(const Chip& chip) {
  const Vector here = residuals(chip);
  std::vector<std::pair<double, std::size_t>> forecasts;
  for (std::size_t index = 0; index < others_.size(); ++index) {
    Columns columns = chosen_slopes();
    columns.push_back(others_[index].slopes);
    const Vector steps = robust_steps(columns, here);
    const double loss = robust_loss(after_steps(columns, steps, here));
    forecasts.emplace_back(loss + kCostOfStep * dot(steps, steps), index);
  }
  std::ranges::sort(forecasts);
  forecasts.resize(std::min(forecasts.size(), kLeversTried));
  std::vector<std::size_t> indices;
  for (const auto& forecast : forecasts) indices.push_back(forecast.second);
  return indices;
}

bool Search::add_lever(Point& point) {
  double to_beat = point.loss * (1 - kShareToGain) - kLeastGain;
  if (to_beat < 0) return false;
  const Point from = point;
  std::optional<std::size_t> best;
  for (const std::size_t index : most_promising(from.chip)) {
    chosen_.push_back(others_[index]);
    const Point trial = solve_chosen(from);
    chosen_.pop_back();
    if (trial.loss >= to_beat) continue;
    to_beat = trial.loss - kCostOfStep;
    point = trial;
    best = index;
  }
  if (!best) return false;
  chosen_.push_back(others_[*best]);
  others_.erase(others_.begin() + static_cast<std::ptrdiff_t>(*best));
  return true;
}

Search::Point Search::solve_chosen(Point point) {
  for (int round = 0; round < kSolveRounds; ++round) {
    const Vector steps = robust_steps(chosen_slopes(), residuals(point.chip));
    Chip chip = point.chip;
    for (std::size_t index = 0; index < steps.size(); ++index) {
      const Knob& knob = chosen_[index].knob;
      chip = knob.turned_to(chip, knob.position(chip) + steps[index]);
    }
    const Point next = point_at(chip);
    if (next.loss >= point.loss) break;
    point = next;
  }
  return point;
}

// Mends what rounding each value on its own has cost.
Search::Point Search::polish(Point point) {
  for (int round = 0; round < kPolishRounds; ++round) {
    const double before = point.loss;
    for (const Lever& lever : chosen_) {
      for (const int notches : {-1, 1}) {
        const Point next = point_at(lever.knob.nudged(point.chip, notches));
        if (next.loss < point.loss) point = next;
      }
    }
    if (point.loss == before) break;
  }
  return point;
}

}  // namespace vusim::fitting
