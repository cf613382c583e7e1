#include "tools/learn/lesson_figures.h"

#include <fmt/core.h>

#include <deque>
#include <stdexcept>

#include <filesystem>
#include "isa/table/instruction_table.h"
#include "sim/report/html/pages.h"
#include "sim/report/tuning_report.h"
#include "sim/sweep/check_runs.h"
#include "sim/sweep/sweep.h"
#include "tools/learn/listing.h"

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
    listings += html::folded(
        "Program: " + experiment.label,
        editable_listing(experiment.program + ".vasm", experiment.source, experiment.words()) +
            usage,
        listings.empty());
  }
  return listings;
}

// Without the opening comment, which would give the answer away. Its lines stay, as findings count
// them.
Html puzzle_listings(const Names& names, const Lab& lab) {
  Html listings;
  for (const std::string& name : names) {
    const Experiment& experiment = lab.experiment(name);
    std::string_view rest = experiment.source;
    std::string source;
    while (rest.starts_with(';') && rest.find('\n') != std::string_view::npos) {
      rest.remove_prefix(rest.find('\n') + 1);
      source += source.empty() ? fmt::format("; {}\n", experiment.label) : ";\n";
    }
    listings +=
        html::subheading(experiment.label) +
        editable_listing(experiment.program + ".vasm", source.append(rest), experiment.words());
  }
  return listings;
}

Html kernel_listings(const Experiment& experiment) {
  return html::folded(experiment.program + ".vasm", html::listing(experiment.source), true) +
         html::folded(experiment.program + ".asc", html::listing(experiment.kernel_source), true) +
         html::note("C++ runs only where vusim is installed, not in a page: " +
                    html::code(experiment.command()));
}

Sweep sweep_of(const Names& definitions) {
  const Expected<Sweep> sweep = parse_sweep(definitions);
  if (!sweep) throw std::logic_error("a lesson has a bad sweep: " + join(definitions, " "));
  return *sweep;
}

Study study_of(const Experiment& experiment, const Names& definitions) {
  return {{experiment.workload}, sweep_of(definitions), experiment.options, /*jobs=*/1};
}

Html command_block(std::string_view command, const Experiment& experiment, const Names& definitions,
                   const Names& settings = {}) {
  std::string line = fmt::format("vusim {} {}", command, experiment.program);
  for (const std::string& definition : definitions) line += " -D " + definition;
  for (const std::string& setting : settings) line += " --over " + setting;
  return html::code_block(line);
}

Html check_findings(const std::string& shapes, const Experiment& experiment) {
  Names definitions = experiment.words();
  definitions.push_back(shapes);
  const Expected<SweepCheck> check = check_sweep(study_of(experiment, definitions));
  Diagnostics found = check ? check->diagnostics : check.errors();
  // A page is handed on, so it names no folder of the machine that made it.
  for (Diagnostic& finding : found) {
    finding.place.file = std::filesystem::path(finding.place.file).filename();
    if (finding.related)
      finding.related->file = std::filesystem::path(finding.related->file).filename();
  }
  return command_block("check", experiment, definitions) + html::findings_section(found);
}

Html tuning_figure(const Experiment& experiment, const Names& settings) {
  const Sweep tried = sweep_of(settings);
  Names fixed;
  for (const Param& param : experiment.params) {
    if (std::ranges::count(tried.axes, param.name, &Axis::name) > 0) continue;
    fixed.push_back(params_text({param}));
  }
  const Expected<Tuning> tuning = tune(study_of(experiment, fixed), tried);
  return command_block("tune", experiment, fixed, settings) +
         (tuning ? html::heat_figure(*tuning) + html::paragraph(tuning_headline(*tuning))
                 : html::findings_section(tuning.errors()));
}

Html sweep_plot(const std::string& definition, const Names& names, const Lab& lab) {
  const Sweep sweep = sweep_of({definition});
  Comparison comparison{.axes = sweep.axes};
  for (const std::string& name : names) comparison.programs.push_back(lab.experiment(name).label);
  for (std::size_t index = 0; index < sweep.size(); ++index) {
    std::vector<Standing> standings;
    for (const std::string& name : names) {
      standings.push_back(standing_of(lab.experiment(name).run({}, sweep.point(index))));
    }
    comparison.points.push_back(rank_standings(sweep.point(index), std::move(standings)));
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
  if (kind == "kernel") return kernel_listings(lab.experiment(words.at(0)));
  if (kind == "check") return check_findings(words.at(0), lab.experiment(words.at(1)));
  if (kind == "tune")
    return tuning_figure(lab.experiment(words.at(0)), {words.begin() + 1, words.end()});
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
