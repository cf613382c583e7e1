#include "tools/plan/proof.h"

#include <fmt/core.h>

#include <map>

#include "sim/report/text.h"
#include "sim/validate.h"
#include "tools/plan/emit.h"

namespace vusim::plan {
namespace {

// The codes to waive, by line.
using Waivers = std::map<int, std::vector<std::string>>;

std::string with_waivers(std::string_view source, const Waivers& waivers) {
  std::string text;
  int line = 1;
  for (const char next : source) {
    if (next == '\n') {
      if (const auto found = waivers.find(line++); found != waivers.end()) {
        for (const std::string& code : found->second) text += "  ; allow " + code;
      }
    }
    text += next;
  }
  return text;
}

}  // namespace

Expected<Proof> prove(const Plan& plan, const PlanRequest& request, bool with_data) {
  const std::string text = emit_vasm(plan, request);
  const Expected<Source> source = parse_text("plan.vasm", text);
  if (!source) return source.errors();
  const SimOptions options{.chip = request.chip, .seed = request.seed};
  Assembly assembly = assemble(*source);
  const bool needs_run =
      with_data || has_errors(assembly.diagnostics) || !routes_are_right(assembly.program);
  const Result result = needs_run ? validate(std::move(assembly), options)
                                  : analyse(std::move(assembly), FrontEnd::Assembly, options);
  Waivers waivers;
  Diagnostics findings;
  for (const Diagnostic& diagnostic : result.diagnostics) {
    if (diagnostic.code == Code::BankConflict) {
      waivers[diagnostic.place.line] = {std::string(info(diagnostic.code).name)};
      continue;
    }
    findings.push_back(diagnostic);
    if (diagnostic.code != Code::Limit) findings.back().severity = Severity::Error;
  }
  if (!findings.empty()) return findings;
  Proof proof{with_waivers(text, waivers), result.timing.cycles};
  if (!result.checks.empty()) proof.rounding = result.checks.front().agreement;
  return proof;
}

}  // namespace vusim::plan
