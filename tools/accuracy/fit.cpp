#include "tools/accuracy/fit.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "tools/accuracy/search.h"

namespace vusim {
namespace {

using RowList = std::vector<std::size_t>;

constexpr std::size_t kFolds = 4;
// Timings are taken to be no better than this, however well they are fitted.
constexpr double kLeastNoise = 0.01;
// A parameter is determined if the timings narrow it to this share of its size.
constexpr double kDeterminedDeviation = 0.2;
constexpr double kTwinCosine = 0.8;

std::vector<double> errors_of(Suite& suite, const RowList& rows, const Chip& chip) {
  std::vector<double> errors;
  for (const std::size_t row : rows) {
    errors.push_back(error_percent(suite.modelled(row, chip), suite.rows()[row]));
  }
  return errors;
}

// Timings of one program go into one fold, or each would give the others away.
std::vector<RowList> deal_folds(const Suite& suite, const RowList& rows) {
  std::vector<RowList> folds;
  std::map<std::size_t, std::size_t> fold_of_program;
  for (const std::size_t row : rows) {
    const std::size_t next = fold_of_program.size() % kFolds;
    const std::size_t fold = fold_of_program.emplace(suite.program_of(row), next).first->second;
    if (fold == folds.size()) folds.emplace_back();
    folds[fold].push_back(row);
  }
  return folds;
}

void cross_validate(Suite& suite, const RowList& rows, const Chip& start, ChipFit& fit) {
  const std::vector<RowList> folds = deal_folds(suite, rows);
  if (folds.size() < 2) return;
  std::vector<double> errors;
  for (const RowList& fold : folds) {
    RowList others = rows;
    std::erase_if(others, [&](std::size_t row) { return std::ranges::binary_search(fold, row); });
    const Chip chip = fitting::Search(suite, others).run(start);
    for (const double error : errors_of(suite, fold, chip)) errors.push_back(error);
  }
  fit.folds = folds.size();
  fit.held_out = error_stats(errors);
}

// The other column that points most nearly the same way, if the doubt can be its doing.
std::optional<std::size_t> twin_of(const fitting::Columns& columns, std::size_t index,
                                   double noise) {
  const fitting::Vector& column = columns[index];
  if (fitting::deviations({column}, noise).front() > kDeterminedDeviation) return std::nullopt;
  std::optional<std::size_t> twin;
  double closest = kTwinCosine * std::sqrt(fitting::dot(column, column));
  for (std::size_t other = 0; other < columns.size(); ++other) {
    // A weak column counts for less, because it could not stand in for this one.
    const double length = std::sqrt(fitting::dot(columns[other], columns[other])) + noise;
    const double likeness = std::abs(fitting::dot(column, columns[other])) / length;
    if (other == index || likeness <= closest) continue;
    closest = likeness;
    twin = other;
  }
  return twin;
}

void classify(fitting::Search& search, const Chip& start, ChipFit& fit) {
  std::vector<fitting::Knob> knobs;
  fitting::Columns columns;
  for (const fitting::Knob& knob : fitting::knobs_of(start)) {
    fitting::Vector slopes = search.slopes(fit.chip, knob);
    if (fitting::dot(slopes, slopes) == 0 && knob.position(fit.chip) == knob.position(start)) {
      fit.unused.push_back(knob.key());
      continue;
    }
    knobs.push_back(knob);
    columns.push_back(std::move(slopes));
  }
  const double noise = std::max(kLeastNoise, fit.after.mean / 100);
  const fitting::Vector deviations = fitting::deviations(columns, noise);
  for (std::size_t index = 0; index < knobs.size(); ++index) {
    const ChipParameter& before = *start.find(knobs[index].key());
    FittedParameter parameter{before.key, before.unit, before.value,
                              fit.chip.find(before.key)->value,
                              deviations[index] * knobs[index].value_per_position(fit.chip)};
    const bool determined = deviations[index] <= kDeterminedDeviation;
    if (const auto twin = determined ? std::nullopt : twin_of(columns, index, noise)) {
      parameter.tied_to = knobs[*twin].key();
    }
    if (parameter.after != parameter.before) {
      fit.changed.push_back(std::move(parameter));
    } else {
      (determined ? fit.confirmed : fit.undetermined).push_back(std::move(parameter));
    }
  }
}

// The search's chip has also marked the values that it tried and took back.
Chip with_fitted_tags(const Chip& start, const ChipFit& fit, const std::string& table) {
  Chip chip = start;
  for (const FittedParameter& parameter : fit.changed) {
    std::string source =
        fmt::format("fitted to {}, give or take {:.2g}",
                    table.empty() ? "the published timings" : table, parameter.uncertainty);
    if (!parameter.tied_to.empty()) source += "; not told apart from " + parameter.tied_to;
    chip = *chip.with(parameter.key, parameter.after, Tag::Fitted, source);
  }
  return chip;
}

}  // namespace

Expected<ChipFit> fit_chip(Suite& suite, const Chip& start) {
  RowList rows;
  for (std::size_t row = 0; row < suite.rows().size(); ++row) {
    if (suite.rows()[row].judge == Judge::ByCycles) rows.push_back(row);
  }
  if (rows.empty()) {
    return diagnose(Code::Input, Place{suite.table_path()}, "there is no timing to fit to",
                    "a fit needs rows whose `judge` is `cycles`");
  }
  fitting::Search search(suite, rows);
  ChipFit fit{.chip = search.run(start), .rows = rows.size()};
  fit.before = error_stats(errors_of(suite, rows, start));
  fit.after = error_stats(errors_of(suite, rows, fit.chip));
  classify(search, start, fit);
  fit.chip = with_fitted_tags(start, fit, suite.table_path());
  cross_validate(suite, rows, start, fit);
  return fit;
}

}  // namespace vusim
