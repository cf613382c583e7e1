#include "sim/sweep/comparison_runs.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "isa/diagnostics/wording.h"
#include "sim/analysis/caveats.h"
#include "sim/run/packet.h"
#include "sim/run/simulate.h"
#include "sim/sweep/output_agreement.h"

namespace vusim {

VUSIM_PACK_BYTES(Breakdown)
VUSIM_PACK_FIELDS(Standing, status, cycles, instructions, combination, checked_by, breakdown,
                  estimate, too_close, disagrees_with)

namespace {

// What a comparison keeps of a Result.
struct RunDigest {
  Standing standing;
  Diagnostics diagnostics;
  std::vector<std::size_t> assumptions;
  std::string json;
  std::vector<std::string> caveats;
};

VUSIM_PACK_FIELDS(RunDigest, standing, diagnostics, assumptions, json, caveats)

void sort_params(Comparison& comparison, const Params& params) {
  Params& common = comparison.common_params;
  std::vector<std::string>& differing = comparison.differing_params;
  for (const Param& param : params) {
    if (std::ranges::find(differing, param.name) != differing.end()) continue;
    const auto known = std::ranges::find(common, param.name, &Param::name);
    if (known == common.end()) {
      common.push_back(param);
    } else if (*known != param) {
      differing.push_back(param.name);
      common.erase(known);
    }
  }
}

// Keeps each finding once, with the first point that has it and the number of points that do.
class SweepFindings {
 public:
  void add(std::size_t point, std::size_t program, Diagnostics diagnostics) {
    for (Diagnostic& diagnostic : diagnostics) {
      const Key key{program,
                    diagnostic.code,
                    diagnostic.severity,
                    diagnostic.place.file,
                    diagnostic.place.line,
                    diagnostic.related ? diagnostic.related->line : 0};
      const auto [entry, is_new] = index_.try_emplace(key, findings_.size());
      if (is_new || findings_[entry->second].first_point == point) {
        findings_.push_back({std::move(diagnostic), program, point, point, 1});
      } else if (Finding& known = findings_[entry->second]; known.last_point != point) {
        known.last_point = point;
        ++known.points;
      }
    }
  }

  Diagnostics finish(const Comparison& comparison) {
    Diagnostics diagnostics;
    for (Finding& finding : findings_) {
      const std::string& program = comparison.programs[finding.program];
      std::string note = "in " + program;
      if (comparison.is_sweep()) {
        note += " at " + params_text(comparison.points[finding.first_point].params);
      }
      if (finding.points > 1) note += ", and at " + counted(finding.points - 1, "later point");
      if (comparison.is_sweep() || finding.diagnostic.place.file != program) {
        finding.diagnostic.notes.push_back(note);
      }
      diagnostics.push_back(std::move(finding.diagnostic));
    }
    return diagnostics;
  }

 private:
  using Key = std::tuple<std::size_t, Code, Severity, std::string, int, int>;
  struct Finding {
    Diagnostic diagnostic;
    std::size_t program;
    std::size_t first_point;
    std::size_t last_point;
    std::int64_t points;
  };

  std::map<Key, std::size_t> index_;
  std::vector<Finding> findings_;
};

class ComparisonBuilder {
 public:
  ComparisonBuilder(const Study& study, const RunWriter& write_run)
      : study_(study), sweep_(study.sweep), write_run_(write_run) {
    Comparison& comparison = runs_.comparison;
    comparison.chip = study.sim.chip.name() + (study.sim.warm ? " (warm)" : "");
    comparison.axes = sweep_.axes;
    for (const Workload& workload : study.workloads) comparison.programs.push_back(workload.name);
  }

  void run_single_point() {
    add_point(run_point(0, runs_.results));
    for (const Result& result : runs_.results) sort_params(runs_.comparison, result.program.params);
  }

  // Gives the errors that ended it early, if any.
  Diagnostics run_sweep(Progress progress) {
    const PoolTasks tasks{
        .count = sweep_.size(),
        .work =
            [&](std::size_t point) {
              std::vector<Result> results;
              return pack(run_point(point, results));
            },
        .collect = [&](std::size_t point, std::string_view bytes) { return collect(point, bytes); },
        .describe = [&](std::size_t point) { return params_text(sweep_.point(point)); },
        .progress = std::move(progress)};
    if (std::optional<Diagnostic> error = run_in_pool(tasks, study_.jobs)) {
      return {*error};
    }
    return passed_limits_;
  }

  ComparisonRuns finish() {
    Comparison& comparison = runs_.comparison;
    complete(comparison);
    comparison.diagnostics = findings_.finish(comparison);
    if (!any_run_) append(comparison.diagnostics, std::move(first_refusal_));
    for (const std::size_t index : assumptions_) {
      comparison.assumed.push_back(study_.sim.chip.parameters()[index].key);
    }
    for (const auto& [caveat, programs] : caveats_) {
      std::vector<std::string> labels;
      for (const std::size_t program : programs) labels.push_back(comparison.labels[program]);
      comparison.caveats.push_back(join(labels, ", ") + ": " + caveat);
    }
    return std::move(runs_);
  }

 private:
  // Each right program is held against the first right one that has one of its outputs. A sweep
  // keeps only such first ones in `results`, as inputs may be large.
  std::vector<RunDigest> run_point(std::size_t point, std::vector<Result>& results) const {
    const Params params = sweep_.point(point);
    std::vector<RunDigest> digests;
    for (const Workload& workload : study_.workloads) {
      Result result = workload.run(params, study_.sim);
      RunDigest digest{standing_of(result), result.diagnostics, result.timing.assumptions,
                       write_run_ ? write_run_(result) : "", caveats_of(result)};
      const auto peer = std::ranges::find_if(results, [&](const Result& earlier) {
        return digest.standing.ok() && earlier.ran && earlier.ok() &&
               have_common_outputs(earlier, result);
      });
      const bool has_peer = peer != results.end();
      if (has_peer) hold_against(*peer, peer - results.begin(), result, digest);
      digests.push_back(std::move(digest));
      results.push_back(has_peer && sweep_.size() > 1 ? Result{} : std::move(result));
    }
    return digests;
  }

  // Which of the two is at fault is not known, so both keep their rank.
  void hold_against(const Result& peer, std::size_t peer_index, const Result& result,
                    RunDigest& digest) const {
    std::optional<Diagnostic> warning = find_disagreement(peer, result);
    if (!warning) return;
    Result unwaived;
    add_diagnostics(unwaived, {std::move(*warning)}, study_.sim);
    if (!unwaived.diagnostics.empty()) digest.standing.disagrees_with = peer_index;
    append(digest.diagnostics, std::move(unwaived.diagnostics));
  }

  // A program that passes a limit once is likely to do so, slowly, at every later point.
  bool collect(std::size_t point, std::string_view bytes) {
    auto digests = unpack<std::vector<RunDigest>>(bytes);
    for (const RunDigest& digest : digests) {
      for (const Diagnostic& diagnostic : digest.diagnostics) {
        if (diagnostic.code != Code::Limit) continue;
        passed_limits_.push_back(diagnostic);
        passed_limits_.back().notes.push_back("the sweep stopped at " +
                                              params_text(sweep_.point(point)));
      }
    }
    add_point(std::move(digests));
    return passed_limits_.empty();
  }

  void add_point(std::vector<RunDigest> digests) {
    const std::size_t point = runs_.comparison.points.size();
    std::vector<Standing> standings;
    std::vector<std::string> written;
    for (std::size_t program = 0; program < digests.size(); ++program) {
      RunDigest& digest = digests[program];
      standings.push_back(std::move(digest.standing));
      if (standings.back().status == Standing::Status::Skipped) {
        if (first_refusal_.empty()) first_refusal_ = std::move(digest.diagnostics);
        continue;
      }
      any_run_ = true;
      findings_.add(point, program, std::move(digest.diagnostics));
      assumptions_.insert(digest.assumptions.begin(), digest.assumptions.end());
      for (const std::string& caveat : digest.caveats) caveats_[caveat].insert(program);
      if (write_run_) written.push_back(std::move(digest.json));
    }
    runs_.comparison.points.push_back(rank_standings(sweep_.point(point), std::move(standings)));
    if (write_run_) runs_.written_runs.push_back(std::move(written));
  }

  const Study& study_;
  const Sweep& sweep_;
  const RunWriter& write_run_;
  ComparisonRuns runs_;
  SweepFindings findings_;
  std::set<std::size_t> assumptions_;
  std::map<std::string, std::set<std::size_t>> caveats_;  // with the programs that have each
  bool any_run_ = false;
  Diagnostics first_refusal_;  // by a `.require`; an error only if every run is refused
  Diagnostics passed_limits_;
};

}  // namespace

Expected<ComparisonRuns> run_comparison(const Study& study, const RunWriter& write_run,
                                        Progress progress) {
  ComparisonBuilder builder(study, write_run);
  if (study.sweep.size() == 1) {
    builder.run_single_point();
  } else if (Diagnostics errors = builder.run_sweep(std::move(progress)); !errors.empty()) {
    return errors;
  }
  return builder.finish();
}

}  // namespace vusim
