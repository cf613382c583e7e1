#include "tools/cli/comparison_runs.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "sim/report/run_json.h"
#include "sim/report/text.h"
#include "tools/options/packet.h"

namespace vusim {
namespace {

// What a comparison keeps of a Result.
struct RunDigest {
  Standing standing;
  Diagnostics diagnostics;
  std::vector<std::size_t> assumptions;
  std::string json;
};

RunDigest digest_of(const Result& result, bool with_json) {
  return {standing_of(result), result.diagnostics, result.timing.assumptions,
          with_json ? run_json(result, WithLines::No).text() : ""};
}

void put_digest(PacketWriter& packet, const RunDigest& digest) {
  packet.put(digest.standing.status);
  packet.put(digest.standing.cycles);
  packet.put(digest.standing.instructions);
  packet.put_text(digest.standing.combination);
  packet.put_text(digest.standing.checked_by);
  packet.put(digest.standing.breakdown);
  packet.put_diagnostics(digest.diagnostics);
  packet.put(digest.assumptions.size());
  for (const std::size_t index : digest.assumptions) packet.put(index);
  packet.put_text(digest.json);
}

RunDigest take_digest(PacketReader& packet) {
  RunDigest digest;
  digest.standing.status = packet.take<Standing::Status>();
  digest.standing.cycles = packet.take<Cycles>();
  digest.standing.instructions = packet.take<std::int64_t>();
  digest.standing.combination = packet.take_text();
  digest.standing.checked_by = packet.take_text();
  digest.standing.breakdown = packet.take<Breakdown>();
  digest.diagnostics = packet.take_diagnostics();
  digest.assumptions.resize(packet.take<std::size_t>());
  for (std::size_t& index : digest.assumptions) index = packet.take<std::size_t>();
  digest.json = packet.take_text();
  return digest;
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
  ComparisonBuilder(Runner& runner, bool with_json)
      : runner_(runner), sweep_(runner.settings().sweep), with_json_(with_json) {
    Comparison& comparison = runs_.comparison;
    comparison.chip = runner.settings().sim.chip.name();
    comparison.axes = sweep_.axes;
    for (const Source& source : runner.sources()) comparison.programs.push_back(source.name);
  }

  void run_single_point() {
    std::vector<RunDigest> digests;
    for (const Source& source : runner_.sources()) {
      runs_.results.push_back(runner_.run(source, sweep_.point(0)));
      digests.push_back(digest_of(runs_.results.back(), with_json_));
    }
    add_point(std::move(digests));
  }

  // Gives the errors that ended it early, if any.
  Diagnostics run_sweep() {
    const PoolTasks tasks{
        .count = sweep_.size(),
        .work = [&](std::size_t point) { return run_point(point); },
        .collect = [&](std::size_t point, std::string_view bytes) { return collect(point, bytes); },
        .describe = [&](std::size_t point) { return params_text(sweep_.point(point)); },
        .progress_label = "Comparing"};
    if (std::optional<Diagnostic> error = run_in_pool(tasks, runner_.settings().jobs)) {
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
      comparison.assumed.push_back(runner_.settings().sim.chip.parameters()[index].key);
    }
    return std::move(runs_);
  }

 private:
  std::string run_point(std::size_t point) {
    const Params params = sweep_.point(point);
    PacketWriter packet;
    for (const Source& source : runner_.sources()) {
      put_digest(packet, digest_of(runner_.run(source, params), with_json_));
    }
    return packet.finish();
  }

  // A program that passes a limit once is likely to do so, slowly, at every later point.
  bool collect(std::size_t point, std::string_view bytes) {
    PacketReader packet(bytes);
    std::vector<RunDigest> digests(runner_.sources().size());
    for (RunDigest& digest : digests) {
      digest = take_digest(packet);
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
    Json json_runs = Json::array();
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
      if (with_json_) json_runs.push(Json::from_text(std::move(digest.json)));
    }
    runs_.comparison.points.push_back(rank_standings(sweep_.point(point), std::move(standings)));
    if (with_json_) runs_.json_runs.push_back(std::move(json_runs));
  }

  Runner& runner_;
  const Sweep& sweep_;
  bool with_json_;
  ComparisonRuns runs_;
  SweepFindings findings_;
  std::set<std::size_t> assumptions_;
  bool any_run_ = false;
  Diagnostics first_refusal_;  // by a `.require`; an error only if every run is refused
  Diagnostics passed_limits_;
};

}  // namespace

Expected<ComparisonRuns> run_comparison(Runner& runner, bool with_json) {
  ComparisonBuilder builder(runner, with_json);
  if (runner.settings().sweep.size() == 1) {
    builder.run_single_point();
  } else if (Diagnostics errors = builder.run_sweep(); !errors.empty()) {
    return errors;
  }
  return builder.finish();
}

}  // namespace vusim
