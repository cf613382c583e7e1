#include "sim/report/html/run_data.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "isa/asm/printer.h"
#include "isa/table/instruction_table.h"
#include "isa/trace/describe.h"
#include "sim/analysis/repeat_view.h"
#include "sim/analysis/timeline_facts.h"
#include "sim/analysis/verdict.h"
#include "sim/report/html/excerpt.h"
#include "sim/report/html/lane_data.h"
#include "sim/report/html/repeat_data.h"

namespace vusim::html {
namespace {

constexpr std::size_t kMostFindingsAtLines = 200;
constexpr std::size_t kLongestText = 200;  // bytes
constexpr std::size_t kLongestMessage = 1'000;
// Repeats shown of one operation: many while the page is small, then the first and the last.
constexpr std::int64_t kManyRepeats = 16;
constexpr std::int64_t kFewRepeats = 2;

std::string abridged(std::string_view text, std::size_t longest = kLongestText) {
  return printable(text.substr(0, longest)) + (text.size() > longest ? "..." : "");
}

std::map<OpRef, const StepValues*> steps_by_op(const Result& result) {
  std::map<OpRef, const StepValues*> steps;
  for (const StepValues& step : result.steps) steps.emplace(step.op, &step);
  return steps;
}

// The repeats of as many operations as fit, those that are the first of their line before the rest.
std::map<OpRef, Json> details_within(const Result& result, const Excerpt& excerpt,
                                     std::size_t budget) {
  const Trace& trace = result.program.trace;
  std::vector<OpRef> firsts;
  std::vector<OpRef> others;
  std::set<SiteId> seen;
  for (const OpRef op : excerpt.ops()) {
    if (has_repeats(trace[op]))
      (seen.insert(trace[op].site).second ? firsts : others).push_back(op);
  }
  firsts.insert(firsts.end(), others.begin(), others.end());

  std::map<OpRef, const StepValues*> steps = steps_by_op(result);
  std::map<OpRef, Json> details;
  std::size_t used = 0;
  for (const OpRef op : firsts) {
    if (used >= budget) break;
    const std::int64_t repeats = used < budget / 3 ? kManyRepeats : kFewRepeats;
    details[op] = repeat_data(trace, op, steps[op], repeats);
    used += details[op].text().size();
  }
  return details;
}

Json op_data(const Result& result, OpRef ref) {
  const Trace& trace = result.program.trace;
  const Op& op = trace[ref];
  Json data = Json::object();
  data.add("core", ref.core).add("index", ref.index).add("pipe", name_of(paying_pipe(op)));
  data.add("name", name_of(op.opcode)).add("text", abridged(print_op(op, trace)));
  const std::string context = describe_context(trace, ref.core, trace.issued(ref).frame);
  if (!context.empty()) data.add("context", abridged(context));
  if (op.inserted) data.add("inserted", true);
  return data;
}

Json ops_data(const Result& result, const Excerpt& excerpt, RunView view) {
  const Timeline& timeline = *result.timing.timeline;
  const std::vector<std::size_t> cores = chip_cores(timeline);
  const std::map<OpRef, Json> details =
      details_within(result, excerpt, view.stepper ? view.lane_bytes / view.sharing : 0);
  Json list = Json::array();
  for (const OpRef ref : excerpt.ops()) {
    const Op& op = result.program.trace[ref];
    const OpTimes& times = times_of(timeline, ref);
    Json data = op_data(result, ref);
    data.add("chipCore", cores[ref.core]).add("dispatched", times.dispatched);
    data.add("started", times.started).add("completed", times.completed);
    if (times.critical) data.add("critical", true);
    if (const auto line = excerpt.place_of(op.site)) data.add("line", *line);
    if (details.contains(ref)) {
      data.add("detail", details.at(ref));
    } else if (has_repeats(op)) {
      data.add("detailLeftOut", true);
    }
    list.push(data);
  }
  return list;
}

Json summaries_data(const Trace& trace, const std::vector<OpRef>& ops) {
  std::set<Opcode> used;
  for (const OpRef op : ops) used.insert(trace[op].opcode);
  Json summaries = Json::object();
  for (const Opcode opcode : used) summaries.add(name_of(opcode), instruction(opcode).summary);
  return summaries;
}

using LineKey = std::pair<std::string, int>;

// A finding shows at its own line, and in short at the other line involved.
std::map<LineKey, Json> findings_by_line(const Diagnostics& diagnostics, std::size_t most) {
  std::map<LineKey, Json> lines;
  const auto add = [&](const Place& place, const Json& finding) {
    lines.try_emplace({place.file, place.line}, Json::array()).first->second.push(finding);
  };
  for (std::size_t index = 0; index < std::min(diagnostics.size(), most); ++index) {
    const Diagnostic& finding = diagnostics[index];
    Json common = Json::object().add("code", info(finding.code).name);
    common.add("severity", finding.severity == Severity::Error ? "error" : "warning");
    add(finding.place, Json(common)
                           .add("message", abridged(finding.message, kLongestMessage))
                           .add("fix", abridged(finding.fix, kLongestMessage)));
    if (!finding.related || finding.related->line == finding.place.line) continue;
    const std::string message =
        fmt::format("{}; see line {}", finding.related_label, finding.place.line);
    add(*finding.related, common.add("message", message));
  }
  return lines;
}

Json lines_data(const Result& result, const Excerpt& excerpt, RunView view) {
  std::map<LineKey, Json> findings =
      findings_by_line(result.diagnostics, kMostFindingsAtLines / view.sharing);
  Json list = Json::array();
  std::string_view last_file;
  const std::vector<SiteCost>& costs = result.timing.last_core_sites;
  for (const SiteId id : excerpt.sites()) {
    const Site& site = result.program.trace[id];
    const auto index = static_cast<std::size_t>(id);
    const SiteCost cost = index < costs.size() ? costs[index] : SiteCost{};
    Json data = Json::object().add("line", site.line).add("text", abridged(site.text));
    if (site.file != last_file) data.add("file", site.file.substr(site.file.rfind('/') + 1));
    last_file = site.file;
    data.add("count", cost.count).add("cycles", split_data(cost.split, cost.lead_in));
    const auto here = findings.extract({site.file, site.line});
    list.push(data.add("findings", here ? here.mapped() : Json::array()));
  }
  return list;
}

Json flags_data(const Trace& trace, const Excerpt& excerpt) {
  Json list = Json::array();
  for (const FlagPair& pair : flag_pairs(trace)) {
    const std::optional<std::size_t> set = excerpt.place_of(pair.set);
    const std::optional<std::size_t> wait = excerpt.place_of(pair.wait);
    if (set && wait) list.push(Json::array().push(*set).push(*wait));
  }
  return list;
}

std::string what_is_summarised(const Result& result, const Excerpt& excerpt) {
  std::vector<std::string> sentences;
  if (!excerpt.has_all_ops()) {
    sentences.push_back(fmt::format(
        "Summarised: {} of the {} instructions are shown one by one (the first and last of each "
        "core, and the first of each line). The others are merged into slices of time, in which "
        "each cause is as high as its share. Totals and cycles per line count all of them.",
        grouped(std::ssize(excerpt.ops())), grouped(result.instructions)));
  }
  if (!excerpt.has_all_sites()) {
    sentences.push_back(fmt::format(
        "The source is cut to {} lines: those with findings, those shown, and the costliest.",
        grouped(std::ssize(excerpt.sites()))));
  }
  return join(sentences, " ");
}

}  // namespace

Json split_data(const CycleSplit& split, Cycles cpp) {
  Json data = Json::object();
  if (cpp > Cycles{}) data.add(kCppCause, cpp);
  if (split.working > Cycles{}) data.add("working", split.working);
  for (std::size_t reason = 0; reason < kStallReasonCount; ++reason) {
    if (split.stalls[reason] == Cycles{}) continue;
    data.add(name_of(static_cast<StallReason>(reason)), split.stalls[reason]);
  }
  return data;
}

Json run_data(const Result& result, RunView view) {
  const Trace& trace = result.program.trace;
  const Excerpt excerpt(result, view.sharing);
  Json data = Json::object();
  data.add("cycles", result.timing.cycles).add("cores", result.timing.timeline->lanes.size());
  const Verdict verdict = verdict_of(result);
  data.add("lastCore", result.timing.last_core).add("verdict", verdict.sentence);
  if (const auto line = excerpt.place_of(verdict.site)) data.add("verdictLine", *line);
  data.add("isKernel", trace.front_end == FrontEnd::Cpp);
  data.add("summarised", what_is_summarised(result, excerpt));
  data.add("lines", lines_data(result, excerpt, view));
  data.add("ops", ops_data(result, excerpt, view));
  data.add("summaries", summaries_data(trace, excerpt.ops()));
  data.add("lanes", lane_data(result, excerpt, view.sharing));
  data.add("flags", flags_data(trace, excerpt));
  return data;
}

Json stopped_run_data(const Result& result) {
  const Excerpt excerpt(result, /*sharing=*/1);
  Json data = Json::object().add("stopped", true).add("lines", lines_data(result, excerpt, {}));
  return data.add("ops", Json::array()).add("lanes", Json::array());
}

Json instruction_data(const Result& result, OpRef op) {
  const Trace& trace = result.program.trace;
  Json shown = op_data(result, op);
  if (has_repeats(trace[op])) {
    shown.add("detail", repeat_data(trace, op, steps_by_op(result)[op], kManyRepeats));
  }
  Json data = Json::object().add("ops", Json::array().push(shown));
  data.add("summaries", summaries_data(trace, {op})).add("lanes", Json::array());
  return data;
}

}  // namespace vusim::html
