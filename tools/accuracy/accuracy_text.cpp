#include <fmt/core.h>

#include <cmath>

#include "sim/chip/uncertainty.h"
#include "sim/report/table.h"
#include "tools/accuracy/accuracy_report.h"

namespace vusim {
namespace {

constexpr int kTextIndent = 2;

std::string percent(double value) { return fmt::format("{:.1f}%", value); }
std::string signed_percent(double value) {
  const std::string size = percent(std::abs(value));
  return size == percent(0) ? size : (value < 0 ? "-" : "+") + size;
}
std::string one_decimal(double value) { return fmt::format("{:.1f}", value); }
std::string mean_and_worst(const ErrorStats& stats) {
  return fmt::format("mean {}, worst {}", percent(stats.mean), percent(stats.worst));
}
std::string count_of(std::size_t count, std::string_view noun) {
  return counted(static_cast<std::int64_t>(count), noun);
}
std::string section(const TitledTable& titled, const Style& style) {
  return "\n" + style.paint(Tone::Strong, titled.title) + "\n" + titled.table.text(style);
}
std::string indented(std::string_view text) {
  return std::string(kTextIndent, ' ') + wrap(text, kTextIndent);
}

TitledTable cases_table(const Accuracy& accuracy) {
  Table table({{"case", Align::Left, true},
               {measured_heading(accuracy), Align::Right},
               {"model", Align::Right},
               {"error", Align::Right},
               {"baseline", Align::Right},
               {"error", Align::Right},
               {"origin"},
               {"use"}});
  for (const AccuracySummary& group : accuracy.groups) {
    if (!table.empty()) table.add_row({});
    table.add_row({Cell(group.label + ":", Tone::Strong)});
    for (const std::size_t index : group.cases) {
      const AccuracyCase& row = accuracy.cases[index];
      table.add_row({row.measured.id, one_decimal(row.measured.cycles), one_decimal(row.modelled),
                     signed_percent(row.error()), Cell(one_decimal(row.baseline), Tone::Faint),
                     Cell(signed_percent(row.baseline_error()), Tone::Faint),
                     std::string(name_of(row.measured.origin)),
                     std::string(name_of(row.measured.use))});
    }
  }
  return {"Cycles of one pass", table};
}

TitledTable summaries_table(const Accuracy& accuracy) {
  Table table({{"", Align::Left, true},
               {"cases", Align::Right},
               {"mean", Align::Right},
               {"worst", Align::Right},
               {"baseline mean", Align::Right},
               {"baseline worst", Align::Right}});
  const auto add = [&](const char* title, const std::vector<AccuracySummary>& summaries) {
    table.add_row({Cell(title, Tone::Strong)});
    for (const AccuracySummary& summary : summaries) {
      table.add_row({"  " + summary.label, std::to_string(summary.cases.size()),
                     percent(summary.model.mean), percent(summary.model.worst),
                     Cell(percent(summary.baseline.mean), Tone::Faint),
                     Cell(percent(summary.baseline.worst), Tone::Faint)});
    }
  };
  add("by group", accuracy.groups);
  add("by origin", accuracy.origins);
  add("by use", accuracy.uses);
  add("in total", accuracy.totals);
  return {"Errors", table};
}

TitledTable contests_table(const Accuracy& accuracy) {
  Table table({{"contest", Align::Left, true},
               {fmt::format("{} ratios", measured_heading(accuracy))},
               {"model's ratios"},
               {"pairs in the same order"}});
  for (const Contest& contest : accuracy.contests) {
    std::vector<std::string> measured;
    std::vector<std::string> modelled;
    for (const Contest::Entry& entry : contest.entries) {
      measured.push_back(fmt::format("{:.2f}", entry.measured_ratio));
      modelled.push_back(fmt::format("{:.2f}", entry.modelled_ratio));
    }
    table.add_row({contest.name, join(measured, " : "), join(modelled, " : "),
                   Cell(fmt::format("{} of {}", contest.pairs_in_order, contest.pairs),
                        contest.pairs_in_order == contest.pairs ? Tone::Plain : Tone::Caution)});
  }
  return {"Programs that do the same job, fastest first", table};
}

Table fitted_parameters_table(const ChipFit& fit) {
  Table table({{"parameter"},
               {"was", Align::Right},
               {"is", Align::Right},
               {"+/-", Align::Right},
               {"verdict"}});
  const auto add = [&](const std::vector<FittedParameter>& parameters, std::string_view verdict) {
    for (const FittedParameter& parameter : parameters) {
      const std::string why = parameter.tied_to.empty() ? "" : ", tied to " + parameter.tied_to;
      table.add_row({parameter.key, fmt::format("{}", parameter.before),
                     fmt::format("{}", parameter.after), one_decimal(parameter.uncertainty),
                     std::string(verdict) + why});
    }
  };
  add(fit.changed, "fitted");
  add(fit.confirmed, "confirmed");
  add(fit.undetermined, "undetermined");
  return table;
}

}  // namespace

const char* measured_heading(const Accuracy& accuracy) {
  return accuracy.table.empty() ? "published" : "measured";
}

FitReport fit_report(const ChipFit& fit) {
  Table errors({{""}, {""}});
  errors.add_row({"before the fit", mean_and_worst(fit.before)});
  errors.add_row({"on the fitted rows", mean_and_worst(fit.after)});
  errors.add_row({Cell("on held-out rows", Tone::Strong),
                  fit.held_out ? fmt::format("{} ({} fits, each without the rows that it predicts)",
                                             mean_and_worst(*fit.held_out), fit.folds)
                               : "unknown: that takes timings of at least two programs"});
  return {{"Fit to " + count_of(fit.rows, "timing"), errors},
          fitted_parameters_table(fit),
          fit.unused.empty()
              ? ""
              : "Undetermined, because no timing moves with them: " + join(fit.unused, ", ")};
}

std::vector<TitledTable> accuracy_tables(const Accuracy& accuracy) {
  std::vector<TitledTable> tables{cases_table(accuracy), summaries_table(accuracy)};
  if (!accuracy.contests.empty()) tables.push_back(contests_table(accuracy));
  return tables;
}

std::vector<std::string> published_caveats() {
  return {
      fmt::format("None of these timings is held out: the model was designed with them in view. "
                  "The one blind test, of vector instructions, was {0:.0f}% off on average, so "
                  "expect {0:.0f}% "
                  "on a new sequence of them. Each run gives its own range.",
                  100 * kBlindTestError),
      "The trio's absolute times are not reproduced. Its order is, and its ratios are a tenth too "
      "low. Its source names "
      "no chip, clock or method, and is two to three times slower than all the others imply.",
      "The programs of scalar-issue, row-divide and warm-set-up lack the C++ of the kernels "
      "that were timed, so they fall short. They are judged by order only."};
}

std::vector<std::string> accuracy_introduction(const Accuracy& accuracy) {
  const std::string timings =
      accuracy.table.empty() ? count_of(accuracy.cases.size(), "published timing")
                             : count_of(accuracy.cases.size(), "timing") + " of " + accuracy.table;
  std::vector<std::string> paragraphs{
      fmt::format("The model of chip {} beside {}. The baseline is work divided by peak rate.",
                  accuracy.chip, timings)};
  if (!accuracy.left_out.empty()) {
    paragraphs.push_back("Left out, for needing more cores than it has: " +
                         join(accuracy.left_out, ", "));
  }
  if (!accuracy.unknown_chips.empty()) {
    paragraphs.push_back(fmt::format("Timed on {} too, as there is no such chip profile: {}",
                                     accuracy.chip, printable(join(accuracy.unknown_chips, ", "))));
  }
  if (!accuracy.ignored_columns.empty()) {
    paragraphs.push_back("Columns that were ignored: " + join(accuracy.ignored_columns, ", "));
  }
  return paragraphs;
}

std::string accuracy_text(const Accuracy& accuracy, const Style& style) {
  std::string text;
  for (const std::string& paragraph : accuracy_introduction(accuracy)) text += wrap(paragraph);
  for (const TitledTable& table : accuracy_tables(accuracy)) text += section(table, style);
  if (accuracy.table.empty()) {
    for (const std::string& caveat : published_caveats()) text += "\n" + wrap(caveat);
  }
  if (!accuracy.fit) return text;
  const FitReport fit = fit_report(*accuracy.fit);
  text += section(fit.errors, style);
  if (!fit.parameters.empty()) text += "\n" + fit.parameters.text(style);
  return fit.remark.empty() ? text : text + "\n" + indented(fit.remark);
}

}  // namespace vusim
