#include "tools/plan/search/proof.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/report/text.h"
#include "sim/run/validate.h"
#include "tools/plan/code/emit.h"

namespace vusim::plan {
namespace {

void list_calls(std::vector<Call*>& calls, Statements& statements) {
  for (Statement& next : statements) {
    if (next.kind == Statement::Kind::Call) calls.push_back(&next.call);
    list_calls(calls, next.body);
  }
}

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

// The search has already weighed what these report.
bool is_about_cost(Code code) {
  return code == Code::BankConflict || code == Code::ShortBursts || code == Code::UnalignedRows ||
         code == Code::ContendedLine;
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

Expected<Proof> prove(Plan plan, const PlanRequest& request, Evidence evidence) {
  VasmListing listing;
  const Result result = check_plan(plan, request, evidence, listing);
  const std::vector<int>& lines = listing.call_lines;
  std::vector<Call*> calls;
  list_calls(calls, plan.body);
  Diagnostics findings;
  for (const Diagnostic& diagnostic : result.diagnostics) {
    if (is_about_cost(diagnostic.code)) {
      std::string& waiver =
          calls.at(std::ranges::find(lines, diagnostic.place.line) - lines.begin())->waiver;
      waiver += (waiver.empty() ? "allow " : ", ") + std::string(info(diagnostic.code).name);
      continue;
    }
    findings.push_back(diagnostic);
    if (diagnostic.code != Code::Limit) findings.back().severity = Severity::Error;
  }
  if (!findings.empty()) return findings;
  plan.cycles = result.timing.cycles;
  Proof proof{.source = emit_vasm(plan, request)};
  proof.plan = std::move(plan);
  if (!result.checks.empty()) proof.rounding = result.checks.front().agreement;
  return proof;
}

}  // namespace vusim::plan
