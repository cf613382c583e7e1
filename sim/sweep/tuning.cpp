#include "sim/sweep/tuning.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "sim/analysis/caveats.h"
#include "sim/chip/uncertainty.h"
#include "sim/run/packet.h"

namespace vusim {
namespace {

// What a tuning keeps of a Result.
struct TrialDigest {
  Estimate estimate;
  Diagnostics diagnostics;
  std::vector<std::size_t> assumptions;
  bool values_checked = false;
  std::vector<std::string> caveats;
};

VUSIM_PACK_FIELDS(TrialDigest, estimate, diagnostics, assumptions, values_checked, caveats)

TrialDigest trial_digest_of(const Result& result) {
  return {estimate_of(result.timing, result.chip), result.diagnostics, result.timing.assumptions,
          !result.checks.empty(), caveats_of(result)};
}

class Tuner {
 public:
  Tuner(const Study& study, const Sweep& settings, Sweep trials, const Progress& progress)
      : study_(study),
        workload_(study.workloads.front()),
        trials_(std::move(trials)),
        progress_(progress),
        tuning_{workload_.name, study.sim.chip.name(), study.sim.warm, study.sweep, settings},
        settings_(settings.size()) {
    for (std::size_t point = 0; point < study.sweep.size(); ++point) {
      tuning_.points.push_back({study.sweep.point(point), std::vector<Trial>(settings_)});
    }
  }

  std::optional<Diagnostic> time_all() {
    const auto work = [&](std::size_t trial) {
      return pack(trial_digest_of(workload_.run(trials_.point(trial), study_.sim)));
    };
    const auto collect = [&](std::size_t trial, std::string_view bytes) {
      const auto digest = unpack<TrialDigest>(bytes);
      TunedPoint& point = tuning_.points[trial / settings_];
      point.trials[trial % settings_].cycles = digest.estimate.cycles;
      point.trials[trial % settings_].estimate = digest.estimate;
      if (!drop_if_wrong(trial, digest)) point.ranking.push_back(trial % settings_);
      return true;
    };
    const auto describe = [&](std::size_t trial) { return params_text(trials_.point(trial)); };
    return run_in_pool({trials_.size(), work, collect, describe, progress_from(0)}, study_.jobs);
  }

  std::optional<Diagnostic> validate_winners() {
    for (TunedPoint& point : tuning_.points) {
      std::ranges::stable_sort(point.ranking, {},
                               [&](std::size_t setting) { return point.trials[setting].cycles; });
    }
    const auto work = [&](std::size_t point) { return pack(validate_until_right(point)); };
    const auto collect = [&](std::size_t point, std::string_view bytes) {
      settle(point, unpack<std::vector<TrialDigest>>(bytes));
      return true;
    };
    const auto describe = [&](std::size_t point) {
      const Params& params = tuning_.points[point].params;
      return params.empty() ? std::string("the fastest setting") : params_text(params);
    };
    return run_in_pool(
        {tuning_.points.size(), work, collect, describe, progress_from(trials_.size())},
        study_.jobs);
  }

  Tuning finish() {
    const bool any_winner = std::ranges::any_of(
        tuning_.points, [](const TunedPoint& point) { return point.best().has_value(); });
    if (!any_winner && tuning_.ok()) {
      report(tuning_.drop_reasons.front().first, "every setting is refused, as this one is:", 0);
    }
    for (const std::size_t index : assumptions_) {
      tuning_.assumed.push_back(study_.sim.chip.parameters()[index].key);
    }
    tuning_.caveats.assign(caveats_.begin(), caveats_.end());
    return std::move(tuning_);
  }

 private:
  // One bar covers the trials and then the validations.
  [[nodiscard]] Progress progress_from(std::size_t done_before) const {
    if (!progress_) return {};
    return [this, done_before](std::size_t done, std::size_t /*total*/) {
      progress_(done_before + done, trials_.size() + tuning_.points.size());
    };
  }

  bool drop_if_wrong(std::size_t trial, const TrialDigest& digest) {
    const auto error =
        std::ranges::find(digest.diagnostics, Severity::Error, &Diagnostic::severity);
    if (error == digest.diagnostics.end()) return false;
    tuning_.points[trial / settings_].trials[trial % settings_].dropped_for = error->code;
    std::vector<DropReason>& reasons = tuning_.drop_reasons;
    auto reason = std::ranges::find(reasons, error->code,
                                    [](const DropReason& known) { return known.first.code; });
    if (reason == reasons.end()) reason = reasons.insert(reason, {*error, trials_.point(trial)});
    ++reason->count;
    if (error->code != Code::Require) first_faults_.try_emplace(trial / settings_, trial, *error);
    return true;
  }

  // From the fastest setting down; only the last digest can be without errors.
  [[nodiscard]] std::vector<TrialDigest> validate_until_right(std::size_t point) const {
    std::vector<TrialDigest> digests;
    for (const std::size_t setting : tuning_.points[point].ranking) {
      const Result result =
          workload_.validate(trials_.point(point * settings_ + setting), study_.sim);
      digests.push_back(trial_digest_of(result));
      if (result.ok()) break;
    }
    return digests;
  }

  void settle(std::size_t index, const std::vector<TrialDigest>& digests) {
    TunedPoint& point = tuning_.points[index];
    for (const TrialDigest& digest : digests) {
      const std::size_t trial = index * settings_ + point.ranking.front();
      if (drop_if_wrong(trial, digest)) {
        point.ranking.erase(point.ranking.begin());
        continue;
      }
      point.values_checked = digest.values_checked;
      assumptions_.insert(digest.assumptions.begin(), digest.assumptions.end());
      caveats_.insert(digest.caveats.begin(), digest.caveats.end());
      for (const Diagnostic& warning : digest.diagnostics) {
        report(warning, "with the fastest setting,", trial);
      }
    }
    const auto fault = first_faults_.find(index);
    if (point.best() || fault == first_faults_.end()) return;
    report(fault->second.second, "no setting is left; this is the error of", fault->second.first);
  }

  // Each finding once, at the first trial that has it.
  void report(Diagnostic finding, std::string_view remark, std::size_t trial) {
    const Place& place = finding.place;
    if (!reported_.emplace(finding.code, finding.severity, place.file, place.line).second) return;
    finding.notes.push_back(fmt::format("{} {}", remark, params_text(trials_.point(trial))));
    tuning_.diagnostics.push_back(std::move(finding));
  }

  const Study& study_;
  const Workload& workload_;
  Sweep trials_;  // the points times the settings
  const Progress& progress_;
  Tuning tuning_;
  std::size_t settings_;
  std::map<std::size_t, std::pair<std::size_t, Diagnostic>>
      first_faults_;  // a point's trial and error
  std::set<std::tuple<Code, Severity, std::string, int>> reported_;
  std::set<std::size_t> assumptions_;
  std::set<std::string> caveats_;
};

}  // namespace

bool TunedPoint::is_close(std::size_t setting) const {
  return !trials[setting].dropped_for &&
         too_close_to_call(trials[ranking.front()].estimate, trials[setting].estimate);
}

std::vector<std::size_t> TunedPoint::close() const {
  std::vector<std::size_t> settings;
  for (const std::size_t setting : ranking) {
    if (setting != ranking.front() && is_close(setting)) settings.push_back(setting);
  }
  return settings;
}

double TunedPoint::ratio(std::size_t setting) const {
  const auto length = [&](std::size_t index) {
    return static_cast<double>(std::max(trials[index].cycles, Cycles{1}).count());
  };
  return length(setting) / length(ranking.front());
}

Expected<Tuning> tune(const Study& study, const Sweep& settings, const Progress& progress) {
  if (study.workloads.size() != 1) {
    return usage_error(fmt::format("tuning takes one program, not {}", study.workloads.size()),
                       "name one, or use `vusim compare`");
  }
  Expected<Sweep> trials = product_of(study.sweep, settings);
  if (!trials) return trials.errors();
  if (Diagnostics errors = check_declared(*trials, study.workloads); !errors.empty()) return errors;
  Tuner tuner(study, settings, std::move(*trials), progress);
  if (std::optional<Diagnostic> error = tuner.time_all()) return *error;
  if (std::optional<Diagnostic> error = tuner.validate_winners()) return *error;
  return tuner.finish();
}

}  // namespace vusim
