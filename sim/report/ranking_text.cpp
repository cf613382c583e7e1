#include <fmt/core.h>

#include <algorithm>

#include "sim/chip/uncertainty.h"
#include "sim/report/comparison_report.h"
#include "sim/report/phrases.h"

namespace vusim {
namespace {

constexpr int kRankingPreviewWidth = 28;
constexpr int kBarWidth = 24;
constexpr std::size_t kMostColumnsBesideBar = 8;

std::string_view cause_phrase(std::string_view cause) {
  constexpr std::pair<std::string_view, std::string_view> kPhrases[] = {
      {"working", "working"},
      {"issue", "waiting for issue"},
      {"mask", "on mask changes"},
      {"barrier", "at barriers"},
      {"flag", "waiting for flags"},
      {"bank-conflict", "on bank conflicts"},
      {"memory", "waiting for memory"},
      {"sync", "waiting for other cores"},
      {"drain", "draining"}};
  for (const auto& phrase : kPhrases) {
    if (phrase.first == cause) return phrase.second;
  }
  return cause;
}

std::string reason_for_gap(const Standing& winner, const Standing& other,
                           const std::string& other_label) {
  if (winner.breakdown.pipe != other.breakdown.pipe) {
    return fmt::format("Its busiest pipe is {}, working for {}; that of {} is {}, working for {}.",
                       name_of(winner.breakdown.pipe),
                       counted(winner.breakdown.split.working.count(), "cycle"), other_label,
                       name_of(other.breakdown.pipe), grouped(other.breakdown.split.working));
  }
  std::vector<std::string> fewer;
  std::vector<std::string> more;
  for (const Saving& saving : savings(winner.breakdown, other.breakdown)) {
    const std::int64_t cycles = saving.cycles.count();
    const std::string_view phrase = cause_phrase(saving.cause);
    if (cycles < 0) {
      more.push_back(fmt::format("{} more {}", grouped(-cycles), phrase));
    } else if (fewer.empty()) {
      fewer.push_back(fmt::format("{} {}", counted(cycles, "fewer cycle"), phrase));
    } else {
      fewer.push_back(fmt::format("{} fewer {}", grouped(cycles), phrase));
    }
  }
  return fmt::format("Its {} pipe spends {}{}.", name_of(winner.breakdown.pipe), listed(fewer),
                     more.empty() ? "" : ", against " + listed(more));
}

// The run's length on a scale that `longest` fills: `#` while working, `-` while not.
std::string cycles_bar(const Standing& run, Cycles longest) {
  if (longest == Cycles{}) return {};
  const auto cells = [&](Cycles cycles) { return (cycles * kBarWidth + longest / 2) / longest; };
  std::string bar(cells(run.breakdown.split.working), '#');
  bar.resize(cells(run.cycles), '-');
  return bar;
}

// The right programs by rank, then the others as given.
std::vector<std::size_t> display_order(const ComparisonPoint& point) {
  std::vector<std::size_t> order = point.ranking;
  for (std::size_t index = 0; index < point.runs.size(); ++index) {
    if (!point.runs[index].ok()) order.push_back(index);
  }
  return order;
}

std::vector<std::string> checkers_among(const std::vector<Result>& results) {
  std::vector<std::string> names{checker_name({})};
  for (const Result& result : results) {
    for (const ValueCheck& check : result.checks) {
      const std::string name = checker_name(check);
      if (std::ranges::find(names, name) == names.end()) names.push_back(name);
    }
  }
  return names;
}

// A buffer may have several `.expect` lines; the first that does not pass speaks for them.
Cell verdict_by(const std::string& checker, const Result& result, const Buffer& buffer) {
  Cell verdict("not checked", Tone::Caution);
  for (const ValueCheck& check : result.checks) {
    if (check.buffer != buffer.name || checker_name(check) != checker) continue;
    verdict = check_verdict(check);
    if (verdict.tone != Tone::Good) break;
  }
  return verdict;
}

class RankingReport {
 public:
  RankingReport(const Comparison& comparison, const std::vector<Result>& results, Style style)
      : comparison_(comparison),
        point_(comparison.points.front()),
        results_(results),
        order_(display_order(point_)),
        style_(style) {}

  [[nodiscard]] std::string text() const {
    return title() + '\n' + ranking() + verdict() + causes() + values() +
           assumptions_text(comparison_.assumed) + caveats_text(comparison_.caveats);
  }

 private:
  [[nodiscard]] std::string title() const {
    const Params& params = comparison_.common_params;
    return wrap(fmt::format("{} on {}{}{}; cycles are modelled",
                            counted(std::ssize(results_), "program"), comparison_.chip,
                            params.empty() ? "" : " with ", params_text(params))) +
           cautions_text(comparison_, style_);
  }

  [[nodiscard]] std::string ranking() const {
    Table table({{"rank", Align::Right},
                 {"program"},
                 {"cycles", Align::Right},
                 {"ratio", Align::Right},
                 {.heading = "instructions", .elastic = true}});
    for (std::size_t place = 0; place < order_.size(); ++place) {
      const Standing& run = point_.runs[order_[place]];
      const std::string& label = comparison_.labels[order_[place]];
      if (run.ok()) {
        table.add_row({std::to_string(place + 1),
                       {label, place == 0 ? Tone::Good : Tone::Plain},
                       grouped(run.cycles),
                       ratio_to_winner(run),
                       run.combination});
      } else if (run.timed()) {
        table.add_row({{"WRONG", Tone::Bad}, label, grouped(run.cycles), {}, run.combination});
      } else if (run.status == Standing::Status::Skipped) {
        table.add_row({"-", label, {}, {}, {"skipped: its .require does not hold", Tone::Faint}});
      } else {
        table.add_row({{"WRONG", Tone::Bad}, label, {}, {}, "errors kept it from running"});
      }
    }
    return table.text(style_);
  }

  [[nodiscard]] std::string ratio_to_winner(const Standing& run) const {
    const Cycles best = point_.runs[*point_.best()].cycles;
    if (best == Cycles{}) return {};
    return fmt::format("{:.2f}",
                       static_cast<double>(run.cycles.count()) / static_cast<double>(best.count()));
  }

  [[nodiscard]] std::string verdict() const {
    if (!point_.best()) return "\nThere is no winner: no program ran without errors.\n";
    if (point_.ranking.size() < 2) return {};
    std::string text = '\n' + wrap(winner_explanation(comparison_, point_));
    std::vector<std::string> close_pairs;
    for (std::size_t place = 1; place < point_.ranking.size(); ++place) {
      if (!point_.runs[order_[place]].too_close) continue;
      close_pairs.push_back(comparison_.labels[order_[place - 1]] + " against " +
                            comparison_.labels[order_[place]]);
    }
    if (close_pairs.empty()) return text;
    return text + wrap(fmt::format("{} {} too close to call. {}", listed(close_pairs),
                                   close_pairs.size() == 1 ? "is" : "are", too_close_rule()));
  }

  [[nodiscard]] std::string causes() const {
    std::vector<CycleSplit> splits;
    for (const Standing& run : point_.runs) splits.push_back(run.breakdown.split);
    const SplitColumns split_columns(splits);
    std::vector<Column> columns{{.heading = "program", .elastic = true}, {"pipe"}};
    split_columns.add_columns(columns);
    columns.push_back({"idle", Align::Right});
    const bool with_bar = columns.size() <= kMostColumnsBesideBar;
    if (with_bar) columns.push_back({"# working, - not"});
    const Cycles longest = std::ranges::max(point_.runs, {}, &Standing::cycles).cycles;
    Table table(columns);
    for (const std::size_t index : order_) {
      const Standing& run = point_.runs[index];
      if (!run.timed()) continue;
      std::vector<Cell> cells{comparison_.labels[index], std::string(name_of(run.breakdown.pipe))};
      split_columns.add_cells(cells, run.breakdown.split);
      cells.push_back(cycles_cell(run.breakdown.idle));
      if (with_bar) cells.emplace_back(cycles_bar(run, longest), Tone::Note);
      table.add_row(std::move(cells));
    }
    if (table.empty()) return {};
    return heading("Where the cycles go on the busiest pipe: working, and stalled by reason",
                   style_) +
           table.text(style_);
  }

  [[nodiscard]] std::string values() const {
    const Table table = values_table(comparison_, results_);
    return table.empty() ? "" : heading("Values and checks", style_) + table.text(style_);
  }

  const Comparison& comparison_;
  const ComparisonPoint& point_;
  const std::vector<Result>& results_;
  std::vector<std::size_t> order_;
  Style style_;
};

}  // namespace

Table values_table(const Comparison& comparison, const std::vector<Result>& results) {
  const std::vector<std::string> names = checkers_among(results);
  std::vector<Column> columns{{"program"}, {.heading = "value", .elastic = true}};
  for (const std::string& name : names) columns.push_back({name});
  Table table(columns);
  for (const std::size_t index : display_order(comparison.points.front())) {
    const Result& result = results[index];
    for (const BufferValues& kept : result.buffers) {
      const Buffer& buffer = result.program.trace[kept.buffer];
      std::vector<Cell> cells{
          comparison.labels[index],
          buffer.name + " = " + values_preview(kept.values, kRankingPreviewWidth)};
      for (const std::string& name : names) cells.push_back(verdict_by(name, result, buffer));
      table.add_row(std::move(cells));
    }
  }
  return table;
}

std::vector<std::string> comparison_cautions(const Comparison& comparison) {
  std::vector<std::string> cautions;
  const std::vector<ComparisonPoint>& points = comparison.points;
  const auto first = std::ranges::find_if(points, &ComparisonPoint::outputs_disagree);
  if (first != points.end()) {
    std::vector<std::string> pairs;
    for (std::size_t program = 0; program < first->runs.size(); ++program) {
      const std::optional<std::size_t> other = first->runs[program].disagrees_with;
      if (other)
        pairs.push_back(comparison.labels[program] + " against " + comparison.labels[*other]);
    }
    const auto count = std::ranges::count_if(points, &ComparisonPoint::outputs_disagree);
    const std::string where = comparison.is_sweep()
                                  ? fmt::format(" at {}, first at {}", counted(count, "point"),
                                                params_text(first->params))
                                  : "";
    cautions.push_back(
        fmt::format("The outputs disagree{}: {}. The ranking may not compare like with like.",
                    where, listed(pairs)));
  }
  if (!comparison.differing_params.empty()) {
    cautions.push_back(
        fmt::format("The programs have different defaults for {}; -D sets them alike.",
                    listed(comparison.differing_params)));
  }
  return cautions;
}

std::string cautions_text(const Comparison& comparison, const Style& style) {
  std::string text;
  for (const std::string& caution : comparison_cautions(comparison)) {
    text += wrap_painted(caution, Tone::Caution, style);
  }
  return text;
}

std::string winner_explanation(const Comparison& comparison, const ComparisonPoint& point) {
  if (point.ranking.size() < 2) return {};
  const Standing& winner = point.runs[point.ranking[0]];
  const Standing& second = point.runs[point.ranking[1]];
  const std::string& winner_label = comparison.labels[point.ranking[0]];
  const std::string& second_label = comparison.labels[point.ranking[1]];
  if (winner.cycles == second.cycles) {
    return fmt::format("{} and {} take the same number of cycles.", winner_label, second_label);
  }
  return fmt::format("{} is {} ahead of {}. {}", winner_label,
                     counted((second.cycles - winner.cycles).count(), "cycle"), second_label,
                     reason_for_gap(winner, second, second_label));
}

std::string too_close_rule() {
  return "The model's error on what they differ in could close the gap.";
}

std::string ranking_text(const Comparison& comparison, const std::vector<Result>& results,
                         const Style& style) {
  return RankingReport(comparison, results, style).text();
}

}  // namespace vusim
