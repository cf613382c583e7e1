#include <fmt/core.h>

#include <algorithm>

#include "sim/report/html/figures.h"
#include "tools/accuracy/accuracy_report.h"

namespace vusim {
namespace {

Html headline_errors(const Accuracy& accuracy) {
  const AccuracySummary& all = accuracy.totals.front();
  return html::callout(html::strong(fmt::format("Mean error {:.1f}%, worst {:.1f}%", all.model.mean,
                                                all.model.worst)) +
                       fmt::format(" over {}; the baseline's mean error is {:.1f}%.",
                                   counted(std::ssize(all.cases), "timing"), all.baseline.mean));
}

Html modelled_against_measured(const Accuracy& accuracy) {
  // Logarithmic axes would leave out a timing of less than a cycle.
  const bool logarithmic = std::ranges::all_of(accuracy.cases, [](const AccuracyCase& row) {
    return std::min(row.measured.cycles, row.modelled) >= 1;
  });
  html::Plot plot{.x_label = fmt::format("{} cycles", measured_heading(accuracy)),
                  .y_label = "modelled cycles",
                  .log_x = logarithmic,
                  .log_y = logarithmic,
                  .scatter = true};
  for (const AccuracySummary& group : accuracy.groups) {
    html::Plot::Series series{group.label, {}};
    for (const std::size_t index : group.cases) {
      const AccuracyCase& row = accuracy.cases[index];
      series.points.push_back({row.measured.cycles, row.modelled,
                               fmt::format("{} ({:+.1f}%)", row.measured.id, row.error())});
    }
    plot.series.push_back(std::move(series));
  }
  return html::plot_figure(plot);
}

Html titled_table(const TitledTable& titled) {
  return html::heading(titled.title) + html::table(titled.table);
}

Html fit_sections(const ChipFit& chip_fit) {
  const FitReport fit = fit_report(chip_fit);
  Html sections = titled_table(fit.errors);
  if (!fit.parameters.empty()) sections += html::table(fit.parameters);
  return fit.remark.empty() ? sections : sections + html::note(fit.remark);
}

}  // namespace

std::string accuracy_page(const Accuracy& accuracy) {
  Html body;
  for (const std::string& text : accuracy_introduction(accuracy)) body += html::paragraph(text);
  body += headline_errors(accuracy);
  if (accuracy.table.empty()) {
    for (const std::string& caveat : published_caveats()) body += html::paragraph(caveat);
  }
  body += modelled_against_measured(accuracy);
  if (accuracy.fit) body += fit_sections(*accuracy.fit);
  // The long table of every case goes last.
  std::vector<TitledTable> tables = accuracy_tables(accuracy);
  std::rotate(tables.begin(), tables.begin() + 1, tables.end());
  for (const TitledTable& table : tables) body += titled_table(table);
  return html::page("How accurate the model is", body);
}

}  // namespace vusim
