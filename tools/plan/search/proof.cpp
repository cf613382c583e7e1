#include "tools/plan/search/proof.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/report/text.h"
#include "sim/run/validate.h"
#include "tools/plan/code/emit.h"

namespace vusim::plan {
namespace {

Assembly assemble_plan(const std::string& text) {
  const Expected<Source> source = parse_text("plan.vasm", text);
  return source ? assemble(*source) : Assembly{{}, source.errors()};
}

// The assembler refuses an input that it could not hold in memory. Tracing holds no data, so x and
// z are assembled as scratch, and then get their roles and their `.expect` back.
Assembly assemble_without_data(const std::string& text, const PlanRequest& request) {
  Assembly assembly = assemble_plan(text);
  if (has_errors(assembly.diagnostics)) return assembly;
  Trace& trace = assembly.program.trace;
  trace.buffers[0].kind = BufferKind::Input;
  trace.buffers[0].initialised = true;
  trace.buffers[1].kind = BufferKind::Output;
  constexpr std::array kFormulas{FormulaOp::Sum, FormulaOp::Max, FormulaOp::Min};
  const BufferId x = trace.find_buffer("x");
  const Axes axes = Axes::from_last(1 - request.axis);
  const FormulaStep input{.op = FormulaOp::Input, .input = x, .shape = trace[x].shape};
  const FormulaStep reduction{.op = kFormulas[static_cast<std::size_t>(request.op)],
                              .axes = axes,
                              .shape = reduced(input.shape, axes)};
  assembly.program.expectations.push_back({trace.find_buffer("z"), {input, reduction}});
  return assembly;
}

// Leaves in `listing` the text that the findings point into.
Result check_plan(const Plan& plan, const PlanRequest& request, Evidence evidence,
                  VasmListing& listing) {
  const SimOptions options{.chip = request.chip, .seed = request.seed};
  if (evidence != Evidence::Audit) {
    const bool runs = evidence == Evidence::Run;
    listing = list_vasm(plan, request, runs ? WithData::Yes : WithData::No);
    Assembly assembly =
        runs ? assemble_plan(listing.text) : assemble_without_data(listing.text, request);
    if (has_errors(assembly.diagnostics) || routes_are_right(assembly.program)) {
      return runs ? simulate(std::move(assembly), options) : analyse(std::move(assembly), options);
    }
  }
  listing = list_vasm(plan, request, WithData::Yes);
  return validate(assemble_plan(listing.text), options);
}

}  // namespace

bool is_about_cost(Code code) {
  return code == Code::BankConflict || code == Code::ShortBursts || code == Code::UnalignedRows ||
         code == Code::ContendedLine;
}

Verdict judge(const Result& result, const std::vector<int>& call_lines, bool (*is_waived)(Code)) {
  Verdict verdict;
  for (const Diagnostic& diagnostic : result.diagnostics) {
    const auto line = std::ranges::find(call_lines, diagnostic.place.line);
    if (is_waived(diagnostic.code) && line != call_lines.end()) {
      verdict.waivers.push_back({line - call_lines.begin(), diagnostic.code});
      continue;
    }
    verdict.errors.push_back(diagnostic);
    if (diagnostic.code != Code::Limit) verdict.errors.back().severity = Severity::Error;
  }
  return verdict;
}

void add_waivers(Plan& plan, const std::vector<Waiver>& waivers) {
  const std::vector<Call*> calls = calls_of(plan.body);
  for (const Waiver& next : waivers) {
    std::string& waiver = calls.at(next.call)->waiver;
    const std::string name(info(next.code).name);
    if (waiver.find(name) == std::string::npos) waiver += (waiver.empty() ? "allow " : ", ") + name;
  }
}

Expected<Proof> prove(Plan plan, const PlanRequest& request, Evidence evidence) {
  VasmListing listing;
  const Result result = check_plan(plan, request, evidence, listing);
  const Verdict verdict = judge(result, listing.call_lines, is_about_cost);
  if (!verdict.errors.empty()) return verdict.errors;
  add_waivers(plan, verdict.waivers);
  plan.cycles = result.timing.cycles;
  Proof proof{.source = emit_vasm(plan, request)};
  proof.plan = std::move(plan);
  if (!result.checks.empty()) proof.rounding = result.checks.front().agreement;
  return proof;
}

}  // namespace vusim::plan
