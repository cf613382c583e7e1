#include <fmt/core.h>

#include <algorithm>

#include <span>
#include "sim/report/comparison_report.h"
#include "sim/report/html/pages.h"
#include "sim/report/phrases.h"

namespace vusim::html {
namespace {

constexpr std::size_t kMostTimelinesAtOnePoint = 12;
constexpr std::size_t kMostTimelinesInASweep = 4;  // at each point shown
constexpr std::size_t kMostPointsWithTimelines = 4;
constexpr std::size_t kMostPlots = 8;
constexpr std::size_t kMostTableRows = 500;
constexpr std::size_t kMostWinnersNamed = 6;
constexpr std::size_t kMostRivalsExplained = 2;

// The right programs, fastest first, then the wrong ones.
std::vector<std::size_t> timed_programs(const ComparisonPoint& point) {
  std::vector<std::size_t> order = point.ranking;
  for (std::size_t program = 0; program < point.runs.size(); ++program) {
    if (point.runs[program].status == Standing::Status::Wrong) order.push_back(program);
  }
  return order;
}

// The labels of all that take the fewest cycles.
std::vector<std::string> winners_of(const Comparison& comparison, const ComparisonPoint& point) {
  std::vector<std::string> winners;
  for (const std::size_t program : point.ranking) {
    if (point.runs[program].cycles != point.runs[*point.best()].cycles) break;
    winners.push_back(comparison.labels[program]);
  }
  return winners;
}

std::string winners_text(const Comparison& comparison, const ComparisonPoint& point) {
  const std::vector<std::string> winners = winners_of(comparison, point);
  if (winners.empty()) return "no program";
  return listed(winners) + (winners.size() > 1 ? " (a tie)" : "");
}

// The winner, and why it beats each of the next few.
Html point_verdict(const Comparison& comparison, const ComparisonPoint& point) {
  if (!point.best()) return "There is no winner: no program ran without errors.";
  const std::size_t best = *point.best();
  Html verdict = strong(fmt::format("Fastest: {}, {}.", winners_text(comparison, point),
                                    counted(point.runs[best].cycles.count(), "cycle")));
  if (point.too_close()) verdict += " It is too close to call. " + too_close_rule();
  ComparisonPoint duel = point;
  for (std::size_t place = 1; place < std::min(point.ranking.size(), kMostRivalsExplained + 1);
       ++place) {
    duel.ranking = {best, point.ranking[place]};
    verdict += element("span", winner_explanation(comparison, duel), {{"class", "reason"}});
  }
  return verdict;
}

std::string cycles_or_status(const Standing& standing) {
  switch (standing.status) {
    case Standing::Status::Right:
      return grouped(standing.cycles);
    case Standing::Status::Wrong:
      return fmt::format("wrong ({})", grouped(standing.cycles));
    case Standing::Status::NotRun:
      return "did not run";
    default:
      return "skipped";
  }
}

Html ranking_table(const Comparison& comparison, const ComparisonPoint& point) {
  std::vector<std::size_t> order = timed_programs(point);
  for (std::size_t program = 0; program < point.runs.size(); ++program) {
    if (!point.runs[program].timed()) order.push_back(program);
  }
  std::vector<std::vector<Html>> rows;
  for (const std::size_t program : order) {
    const Standing& standing = point.runs[program];
    rows.push_back({comparison.labels[program], cycles_or_status(standing), standing.combination,
                    code(comparison.programs[program]),
                    standing.too_close ? "within the model's error of the one above" : ""});
  }
  return table({{"program"}, {"cycles", Align::Right}, {"instructions"}, {"file"}, {}}, rows);
}

// Cycles by cause for every program, and timelines for the fastest `most`.
Html point_figures(const Comparison& comparison, const ComparisonPoint& point, const Rerun& rerun,
                   std::size_t most, RunView view) {
  const std::vector<std::size_t> order = timed_programs(point);
  if (order.empty()) return {};
  std::vector<CauseBar> bars;
  std::vector<Result> results;
  for (const std::size_t program : order) {
    bars.push_back(cause_bar(comparison.labels[program], point.runs[program]));
    if (results.size() < most) results.push_back(rerun(program, point.params));
  }
  std::vector<LabelledRun> runs;
  for (const Result& result : results) {
    runs.push_back({comparison.labels[order[runs.size()]], &result});
  }
  Html figures =
      subheading("Modelled cycles by cause, on each program's busiest pipe") + cause_figure(bars);
  figures += subheading("Timelines, on one scale");
  if (order.size() > most) figures += note(fmt::format("The fastest {} are drawn.", most));
  return figures + comparison_figure(runs, view);
}

std::string winner_at(const Comparison& comparison, std::size_t point) {
  const std::optional<std::size_t> best = comparison.points[point].best();
  return best ? comparison.labels[*best] : "no program";
}

std::string value_at(const Comparison& comparison, std::size_t point) {
  return to_string(comparison.points[point].params[comparison.main_axis].value);
}

// Neighbours in a series that have the same text.
struct Stretch {
  std::string text;
  std::span<const std::size_t> points;
};

template <class Describe>
std::vector<Stretch> stretches_of(std::span<const std::size_t> series, Describe describe) {
  std::vector<Stretch> stretches;
  for (std::size_t first = 0, end = 0; first < series.size(); first = end) {
    std::string text = describe(series[first]);
    while (end < series.size() && describe(series[end]) == text) ++end;
    stretches.push_back({std::move(text), series.subspan(first, end - first)});
  }
  return stretches;
}

// " for N = 64 to 512"
std::string range_text(const Comparison& comparison, std::span<const std::size_t> points) {
  return fmt::format(" for {} = {}{}", comparison.axes[comparison.main_axis].name,
                     value_at(comparison, points.front()),
                     points.size() > 1 ? " to " + value_at(comparison, points.back()) : "");
}

std::string closeness_text(const Comparison& comparison, std::span<const std::size_t> points) {
  const auto close = std::ranges::count_if(points, [&](std::size_t index) {
    const ComparisonPoint& point = comparison.points[index];
    return point.too_close() && winners_of(comparison, point).size() == 1;
  });
  if (close == 0) return "";
  if (close == std::ssize(points)) return " (too close to call)";
  return fmt::format(" (too close to call at {} of these {} points)", close, points.size());
}

// "Fastest: block_whole for N = 64 to 512; folded for N = 576 to 4096."
Html series_verdict(const Comparison& comparison, const std::vector<std::size_t>& series) {
  const std::vector<Stretch> stretches = stretches_of(series, [&](std::size_t point) {
    return winners_text(comparison, comparison.points[point]);
  });
  Html verdict = "Fastest: ";
  for (std::size_t index = 0; index < std::min(stretches.size(), kMostWinnersNamed); ++index) {
    const Stretch& stretch = stretches[index];
    verdict += (index > 0 ? "; " : "") + strong(stretch.text) +
               range_text(comparison, stretch.points) + closeness_text(comparison, stretch.points);
  }
  if (stretches.size() <= kMostWinnersNamed) return verdict + ".";
  const auto more = static_cast<std::int64_t>(stretches.size() - kMostWinnersNamed);
  return verdict + fmt::format("; then the lead changes {} more.", counted(more, "time"));
}

// "fold drops out for N = 520 to 1024 (its .require refuses)."
Html dropouts(const Comparison& comparison, const std::vector<std::size_t>& series) {
  Html sentences;
  for (std::size_t program = 0; program < comparison.programs.size(); ++program) {
    std::vector<std::string> ranges;
    const auto why_out = [&](std::size_t point) -> std::string {
      const Standing& run = comparison.points[point].runs[program];
      if (run.ok()) return "";
      return run.status == Standing::Status::Skipped ? "its .require refuses" : "it has errors";
    };
    for (const Stretch& stretch : stretches_of(series, why_out)) {
      if (stretch.text.empty()) continue;
      ranges.push_back(
          fmt::format("{} ({})", range_text(comparison, stretch.points), stretch.text));
    }
    if (ranges.empty()) continue;
    if (ranges.size() > kMostWinnersNamed) {
      const std::string rest = fmt::format(" and in {} more ranges", ranges.size() - 1);
      ranges = {ranges.front(), rest};
    }
    sentences += element(
        "span", fmt::format("{} drops out{}.", comparison.labels[program], join(ranges, ",")),
        {{"class", "reason"}});
  }
  return sentences;
}

Html sweep_plots(const Comparison& comparison) {
  Html plots;
  for (std::size_t index = 0; index < std::min(comparison.series.size(), kMostPlots); ++index) {
    const std::vector<std::size_t>& series = comparison.series[index];
    Params fixed = comparison.points[series.front()].params;
    fixed.erase(fixed.begin() + static_cast<std::ptrdiff_t>(comparison.main_axis));
    if (!fixed.empty()) plots += heading(params_text(fixed));
    plots += callout(series_verdict(comparison, series) + dropouts(comparison, series)) +
             sweep_figure(comparison, index);
  }
  if (comparison.series.size() <= kMostPlots) return plots;
  return plots + note(fmt::format("These are the first {} of {} settings of the other parameters.",
                                  kMostPlots, comparison.series.size()));
}

// Long tables are cut, and say so.
Html first_rows(const std::vector<Column>& columns, const std::vector<std::vector<Html>>& rows,
                std::size_t total) {
  if (rows.size() == total) return table(columns, rows);
  return table(columns, rows) +
         note(fmt::format("These are the first {} of {}; --csv has all.", rows.size(), total));
}

std::string crossover_remark(const Comparison& comparison, const Crossover& crossover) {
  const ComparisonPoint& before = comparison.points[crossover.before];
  const ComparisonPoint& after = comparison.points[crossover.after];
  if (!after.runs[*before.best()].ok()) return "the old winner drops out";
  if (!before.runs[*after.best()].ok()) return "the new winner enters";
  return after.too_close() ? "too close to call" : "";
}

Html crossover_table(const Comparison& comparison) {
  if (comparison.crossovers.empty()) return {};
  std::vector<std::vector<Html>> rows;
  for (const Crossover& crossover : comparison.crossovers) {
    if (rows.size() == kMostTableRows) break;
    const ComparisonPoint& after = comparison.points[crossover.after];
    rows.push_back({params_text(comparison.points[crossover.before].params),
                    winner_at(comparison, crossover.before), params_text(after.params),
                    winner_at(comparison, crossover.after),
                    crossover_remark(comparison, crossover)});
  }
  return folded(counted(std::ssize(comparison.crossovers), "crossover"),
                first_rows({{"up to"}, {"fastest"}, {"from"}, {"fastest"}, {}}, rows,
                           comparison.crossovers.size()),
                /*open=*/rows.size() <= kMostWinnersNamed);
}

Html sweep_table(const Comparison& comparison) {
  std::vector<Column> columns{{"parameters"}};
  for (const std::string& label : comparison.labels) columns.push_back({label, Align::Right});
  std::vector<std::vector<Html>> rows;
  for (const ComparisonPoint& point : comparison.points) {
    if (rows.size() == kMostTableRows) break;
    std::vector<Html>& row = rows.emplace_back(1, params_text(point.params));
    for (std::size_t program = 0; program < point.runs.size(); ++program) {
      const Html cycles = cycles_or_status(point.runs[program]);
      row.push_back(program == point.best() ? strong(cycles + (point.too_close() ? " ~" : ""))
                                            : cycles);
    }
  }
  return folded("Cycles at every point", first_rows(columns, rows, comparison.points.size()));
}

// The first point, those just past the first crossovers, and the last.
Html sweep_timelines(const Comparison& comparison, const Rerun& rerun) {
  std::vector<std::size_t> chosen{0, comparison.points.size() - 1};
  for (const Crossover& crossover : comparison.crossovers) {
    const bool is_new = std::ranges::find(chosen, crossover.after) == chosen.end();
    if (is_new && chosen.size() < kMostPointsWithTimelines) chosen.push_back(crossover.after);
  }
  std::ranges::sort(chosen);
  Html section = heading("A closer look at some points");
  for (const std::size_t index : chosen) {
    const ComparisonPoint& point = comparison.points[index];
    const RunView view{.stepper = false, .sharing = static_cast<int>(chosen.size())};
    section += folded(params_text(point.params) + ": " + winner_at(comparison, index),
                      callout(point_verdict(comparison, point)) +
                          point_figures(comparison, point, rerun, kMostTimelinesInASweep, view),
                      /*open=*/index == chosen.front());
  }
  return section;
}

Html values_section(const Comparison& comparison, const std::vector<Result>& results) {
  const Table values = values_table(comparison, results);
  return values.empty() ? Html() : heading("Values and checks") + table(values);
}

}  // namespace

Html comparison_sections(const Comparison& comparison, const std::vector<Result>& results,
                         const Rerun& rerun, RunView view) {
  Html body;
  for (const std::string& sentence : comparison_cautions(comparison)) body += caution(sentence);
  const Html findings = caveats_note(comparison.caveats) + findings_section(comparison.diagnostics);
  if (comparison.is_sweep()) {
    body += sweep_plots(comparison);
    for (const std::string& remark : sweep_remarks(comparison)) body += paragraph(remark);
    body += findings + crossover_table(comparison) + sweep_table(comparison) +
            sweep_timelines(comparison, rerun);
  } else {
    const ComparisonPoint& point = comparison.points.front();
    body += callout(point_verdict(comparison, point)) + findings +
            point_figures(comparison, point, rerun, kMostTimelinesAtOnePoint, view) +
            heading("Ranking") + ranking_table(comparison, point) +
            values_section(comparison, results);
  }
  return body + note(assumptions_text(comparison.assumed));
}

std::string compare_page(const Comparison& comparison, const std::vector<Result>& results,
                         const Rerun& rerun) {
  std::string title =
      fmt::format("{} on {}", counted(std::ssize(comparison.programs), "program"), comparison.chip);
  if (comparison.is_sweep()) {
    title += ", at " + counted(std::ssize(comparison.points), "point");
  } else if (!comparison.common_params.empty()) {
    title += ", " + params_text(comparison.common_params);
  }
  return page(title, comparison_sections(comparison, results, rerun));
}

}  // namespace vusim::html
