#include "sim/run/simulate.h"

#include <fmt/core.h>

#include <algorithm>
#include <future>

#include "isa/table/footprint.h"
#include "isa/table/instruction_table.h"
#include "sim/run/cost_findings.h"
#include "sim/run/execution.h"
#include "sim/run/step_recorder.h"

namespace vusim {
namespace {

bool is_allowed(Code code, const SimOptions& options) {
  return std::ranges::find(options.allowed, code) != options.allowed.end();
}

// A program's instructions are for cores that all exist at once; a launch's blocks may queue.
Diagnostics check_core_count(const Program& program, const Chip& chip) {
  const Trace& trace = program.trace;
  if (!program.launches.calls.empty() || std::ssize(trace.cores) <= chip.cores()) return {};
  return {diagnose(Code::Limit, Place{program.name},
                   fmt::format("{} cores are asked for, but the {} has {}", trace.cores.size(),
                               chip.name(), chip.cores()),
                   fmt::format("use at most {} cores", chip.cores()))};
}

// Sets `ran` if the program can go on.
Result admit(Assembly assembly, const SimOptions& options) {
  Result result{.program = std::move(assembly.program), .chip = options.chip};
  append(assembly.diagnostics, check_core_count(result.program, options.chip));
  result.ran = !has_final_errors(assembly.diagnostics);
  add_diagnostics(result, std::move(assembly.diagnostics), options);
  return result;
}

bool is_synced(const Trace& trace, const SimOptions& options) {
  return options.auto_sync.value_or(trace.front_end == FrontEnd::Cpp);
}

// The checker needs the lanes that data chose, and the bytes that cores wrote alike.
bool check_needs_values(const Trace& trace) {
  return trace.cores.size() > 1 || std::ranges::any_of(instructions(), [&](const Instruction& row) {
           return is_vector(row.opcode) && trace.cores.front().uses(row.opcode) &&
                  chooses_lanes(row.opcode);
         });
}

// Values, hazards and time do not wait for each other more than they must, so a long run has a host
// core for each. `values` is valid if they are still being computed. The SystemC kernel stays on
// this thread.
CheckReport check_while_timing(Result& result, const SimOptions& options,
                               const std::shared_future<Diagnostics>& values) {
  const Trace& trace = result.program.trace;
  const auto check = [&trace, values] {
    if (values.valid() && check_needs_values(trace)) values.wait();
    return check_trace(trace);
  };
  std::future<CheckReport> checked;
  if (options.check && result.instructions >= kInstructionsWorthAThread)
    checked = std::async(check);
  result.timing = time_trace(
      trace, result.chip,
      {.timeline = options.timeline, .waveform = options.waveform, .warm = options.warm});
  if (checked.valid()) return checked.get();
  return options.check ? check() : CheckReport{};
}

void check_and_time(Result& result, const SimOptions& options,
                    const std::shared_future<Diagnostics>& values = {}) {
  Trace& trace = result.program.trace;
  if (is_synced(trace, options)) {
    SyncedTrace synced = auto_sync(std::move(trace));
    trace = std::move(synced.trace);
    result.insertions = std::move(synced.insertions);
    follow_insertions(result.steps, trace);
  }
  result.instructions = trace.instruction_count();
  CheckReport report = check_while_timing(result, options, values);
  Diagnostics found = std::move(report.diagnostics);
  if (options.check && !is_allowed(Code::RedundantBarrier, options)) {
    append(found, price_redundant_barriers(result, report.redundant_barriers));
  }
  append(found, find_bank_conflicts(result));
  for (const Waste waste : kWastes) {
    if (!is_allowed(code_of(waste), options)) append(found, price_waste(result, waste));
  }
  if (options.max_cycles) append(found, check_budget(result, *options.max_cycles));
  add_diagnostics(result, std::move(found), options);
}

}  // namespace

Result simulate(Assembly assembly, const SimOptions& options, const Executor& executor) {
  Result result = admit(std::move(assembly), options);
  if (!result.ran) return result;
  Expected<InitialData> inputs = initial_data(result.program, options);
  if (!inputs) {
    result.ran = false;
    add_diagnostics(result, inputs.errors(), options);
    return result;
  }
  result.inputs = std::move(*inputs);
  for (std::size_t id = 0; id < result.inputs.size(); ++id) {
    result.program.trace.buffers[id].initialised = result.inputs[id] != nullptr;
  }
  const Trace& trace = result.program.trace;
  const bool side_by_side = executor.keeps_operations() && !is_synced(trace, options) &&
                            trace.instruction_count() >= kInstructionsWorthAThread;
  const auto compute_values = [&] {
    std::future<std::vector<Reference>> references;
    if (side_by_side && !result.program.expectations.empty()) {
      references = std::async(references_of, std::cref(result));
    }
    Diagnostics found = executor.execute(result, options);
    if (!result.ran || has_final_errors(found)) return found;
    append(found, check_expectations(
                      result, references.valid() ? references.get() : references_of(result)));
    return found;
  };
  if (side_by_side) {
    const std::shared_future<Diagnostics> values = std::async(compute_values);
    check_and_time(result, options, values);
    add_diagnostics(result, values.get(), options);
    return result;
  }
  Diagnostics from_values = compute_values();
  if (!result.ran) {
    // No waiver applies to what kept it from finishing.
    const auto warnings = std::stable_partition(
        from_values.begin(), from_values.end(),
        [](const Diagnostic& found) { return found.severity == Severity::Error; });
    add_diagnostics(result, {warnings, from_values.end()}, options);
    result.diagnostics.insert(result.diagnostics.end(), from_values.begin(), warnings);
    return result;
  }
  // A hazard is the likelier cause of a wrong value than its effect, so it is listed first.
  check_and_time(result, options);
  add_diagnostics(result, std::move(from_values), options);
  return result;
}

Result analyse(Assembly assembly, const SimOptions& options) {
  Result result = admit(std::move(assembly), options);
  if (result.ran) check_and_time(result, options);
  return result;
}

void add_diagnostics(Result& result, Diagnostics found, const SimOptions& options) {
  for (Diagnostic& diagnostic : found) {
    const bool waived = diagnostic.waived_in_source || is_allowed(diagnostic.code, options);
    if (waived && info(diagnostic.code).waivable) continue;
    if (options.warnings_as_errors) diagnostic.severity = Severity::Error;
    result.diagnostics.push_back(std::move(diagnostic));
  }
}

}  // namespace vusim
