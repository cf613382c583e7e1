#include "sim/run/validate.h"

#include <algorithm>
#include <utility>

#include "sim/provenance/audit.h"
#include "sim/run/execution.h"

namespace vusim {
namespace {

// Other data may be illegal for a program, as an index out of range is. A hang, a trap or a crash
// of the kernel's C++ on data that the program allows is the program's fault.
std::optional<Diagnostic> fault_of_program(const Diagnostics& errors) {
  for (const Diagnostic& error : errors) {
    if (error.code == Code::Deadlock || error.code == Code::Mismatch) return error;
  }
  return std::nullopt;
}

// A finding that names the inputs at fault takes the place of the ordinary run's, which is its
// symptom. Otherwise that one stands, as it is about the user's own data.
void merge_audit(Result& result, const Site& site, provenance::Audit audit,
                 const SimOptions& options) {
  const auto symptom = std::ranges::find_if(result.diagnostics, [&](const Diagnostic& found) {
    return found.code == Code::Mismatch && found.place.line == site.line &&
           found.place.file == place_of(site).file;
  });
  if (symptom != result.diagnostics.end() && !audit.names_inputs) {
    symptom->fix = audit.faults.empty()
                       ? "no input was found lost or counted twice; if rounding alone explains the "
                         "error, compute in f32 or state an rtol= or atol="
                       : audit.faults.front().fix;
    return;
  }
  if (symptom != result.diagnostics.end()) {
    audit.faults.front().notes.push_back("on the ordinary data, " + symptom->message);
    result.diagnostics.erase(symptom);
  }
  add_diagnostics(result, std::move(audit.faults), options);
}

// An exported launch still reads what its kernel's C++ read, but has as constants what that C++
// made of it. So it is right only on the data that it was recorded on.
bool has_frozen_scalars(const Trace& trace) {
  if (trace.front_end == FrontEnd::Cpp || !trace.expressions.empty()) return false;
  bool reads = false;
  for (const OpList& ops : trace.cores) {
    for (const Op& op : ops.stored()) {
      if (op.scalar_register == kCppRegister) return false;
      reads |= op.result_registers[0] == kCppRegister;
    }
  }
  return reads;
}

}  // namespace

Result validate(Assembly assembly, const SimOptions& options) {
  Result result = simulate(std::move(assembly), options);
  audit_expectations(result, options);
  return result;
}

void audit_expectations(Result& result, const SimOptions& options, const Executor& executor) {
  Program& program = result.program;
  if (!result.ran) return;
  if (program.expectations.empty() &&
      std::ranges::count(result.checks, ValueCheck::Against::Exact, &ValueCheck::against) == 0) {
    result.gaps.emplace_back("it has no .expect, so its values were not checked");
  }
  if (result.checks.size() < program.expectations.size()) return;  // its run went wrong
  if (!program.expectations.empty() && has_frozen_scalars(program.trace)) {
    result.gaps.emplace_back(
        "it has a kernel's scalars as constants, so no other data was tried; check the kernel");
    return;
  }

  std::optional<Diagnostic> failure;
  provenance::Subject subject{program, result.inputs, {}, options.seed};
  subject.run = [&](const InitialData& data, BufferId output, const provenance::Watcher& watch) {
    if (failure) return std::optional<Tensor>();
    Expected<Tensor> values = watch ? replay(program.trace, data, output, options.arithmetic, watch)
                                    : executor.rerun(program, data, output, options);
    if (values) return std::optional(std::move(*values));
    failure = fault_of_program(values.errors());
    return std::optional<Tensor>();
  };
  for (const auto& given : options.inputs) {
    subject.from_user.push_back(program.trace.find_buffer(given.first));
  }
  for (std::size_t index = 0; index < program.expectations.size(); ++index) {
    const Expectation& expectation = program.expectations[index];
    provenance::Audit audit = provenance::audit(subject, expectation);
    Agreement& agreement = result.checks[index].agreement;
    if (agreement.ok && !audit.faults.empty()) {
      agreement = audit.disagreement.value_or(agreement);
      agreement.ok = false;
    }
    result.gaps.insert(result.gaps.end(), audit.gaps.begin(), audit.gaps.end());
    merge_audit(result, program.trace[expectation.site], std::move(audit), options);
  }
  if (failure) {
    failure->notes.emplace_back(
        "on other data than that of the ordinary run, made to expose faults");
    result.diagnostics.push_back(std::move(*failure));
  }
}

bool routes_are_right(const Program& program) {
  return !program.expectations.empty() &&
         std::ranges::all_of(program.expectations, [&](const Expectation& expectation) {
           return provenance::routes_are_right(program.trace, expectation);
         });
}

}  // namespace vusim
