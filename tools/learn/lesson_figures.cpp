#include "tools/learn/lesson_figures.h"

#include <fmt/core.h>

#include <deque>
#include <stdexcept>

#include "isa/table/instruction_table.h"
#include "sim/report/html/pages.h"
#include "sim/sweep/sweep.h"

namespace vusim::learn {
namespace {

using Names = std::vector<std::string>;

// Runs made again with all that a figure shows, which the lab's own runs do without.
class RecordedRuns {
 public:
  RecordedRuns(const Names& names, const Lab& lab) {
    for (const std::string& name : names) {
      const Experiment& experiment = lab.experiment(name);
      results_.push_back(experiment.run(html::with_figure_data()));
      labelled_.push_back({experiment.label, &results_.back()});
    }
  }

  [[nodiscard]] const std::vector<html::LabelledRun>& labelled() const { return labelled_; }

 private:
  std::deque<Result> results_;  // so that they stay in place
  std::vector<html::LabelledRun> labelled_;
};

Html program_listings(const Names& names, const Lab& lab) {
  Html listings;
  for (const std::string& name : names) {
    const Experiment& experiment = lab.experiment(name);
    const Html usage = html::note("Run it: " + html::code(experiment.command()));
    listings += html::folded("Program: " + experiment.label,
                             html::code_block(experiment.source) + usage, listings.empty());
  }
  return listings;
}

// Without the opening comment, which would give the answer away.
Html puzzle_listings(const Names& names, const Lab& lab) {
  Html listings;
  for (const std::string& name : names) {
    const Experiment& experiment = lab.experiment(name);
    std::string_view source = experiment.source;
    while (source.starts_with(';') && source.find('\n') != std::string_view::npos) {
      source.remove_prefix(source.find('\n') + 1);
    }
    listings += html::subheading(experiment.label) + html::code_block(source);
  }
  return listings;
}

Html sweep_plot(const std::string& definition, const Names& names, const Lab& lab) {
  const Expected<Sweep> sweep = parse_sweep({definition});
  if (!sweep) throw std::logic_error("a lesson has a bad sweep: " + definition);
  Comparison comparison{.axes = sweep->axes};
  for (const std::string& name : names) comparison.programs.push_back(lab.experiment(name).label);
  for (std::size_t index = 0; index < sweep->size(); ++index) {
    std::vector<Standing> standings;
    for (const std::string& name : names) {
      standings.push_back(standing_of(lab.experiment(name).run({}, sweep->point(index))));
    }
    comparison.points.push_back(rank_standings(sweep->point(index), std::move(standings)));
  }
  complete(comparison);
  comparison.labels = comparison.programs;
  return html::sweep_figure(comparison);
}

}  // namespace

Html lesson_figure(const Block& block, const Lab& lab) {
  const std::string& kind = block.directive;
  const Names& words = block.words;
  if (kind == "programs") return program_listings(words, lab);
  if (kind == "sweep") return sweep_plot(words.at(0), {words.begin() + 1, words.end()}, lab);
  if (kind == "puzzle") return puzzle_listings(words, lab);
  if (kind == "causes") return html::cause_figure(RecordedRuns(words, lab).labelled());
  if (kind == "timelines") {
    return html::comparison_figure(RecordedRuns(words, lab).labelled(), html::kTimelineOnly);
  }
  if (kind == "findings") {
    return html::findings_section(lab.experiment(words.at(0)).run().diagnostics);
  }
  const Instruction* row =
      kind == "lanes" || kind == "banks" ? find_instruction(words.at(1)) : nullptr;
  if (row == nullptr) {
    throw std::logic_error(
        fmt::format("a lesson has a bad directive: @{} {}", kind, block.argument));
  }
  const Result result = lab.experiment(words[0]).run(html::with_figure_data());
  // course.css hides the rest of the figure.
  return html::element("div", html::instruction_figure(result, row->opcode),
                       {{"class", "only-" + kind}});
}

}  // namespace vusim::learn
