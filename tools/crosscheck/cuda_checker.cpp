#include "tools/crosscheck/cuda_checker.h"

#include "tools/crosscheck/verdict.h"

namespace vusim {
namespace {

using crosscheck::Reply;
using crosscheck::Verdict;

ValueCheck to_check(const Verdict& verdict, ValueCheck::Against against, std::string buffer,
                    std::string formula) {
  const Reply& reply = verdict.reply;
  ValueCheck check{.buffer = std::move(buffer),
                   .against = against,
                   .on_gpu = reply.on_gpu,
                   .device = reply.device,
                   .formula = std::move(formula),
                   .agreement = verdict.agreement};
  if (!reply.ok()) {
    check.not_checked = reply.message.empty() ? "no reason was given" : reply.message;
    check.agreement.ok = false;
  }
  return check;
}

void add_findings(const Verdict& verdict, Diagnostics& found) {
  if (verdict.mismatch) found.push_back(*verdict.mismatch);
  if (verdict.reply.status != Reply::Status::Failed) return;
  const std::string message = "the CUDA check could not be made: " + verdict.reply.message;
  if (!found.empty() && found.back().message == message) return;
  found.push_back(diagnose(Code::Input, Place{}, message,
                           "vusim-cuda must lie beside vusim, on the PATH, or where VUSIM_CUDA "
                           "says; `vusim-cuda strategies` shows whether it works"));
}

}  // namespace

void CudaChecker::check(Result& result, const SimOptions& options) {
  // An access that only the values showed to be illegal, a Gather's, leaves nothing to compare.
  if (!result.ran || has_final_errors(result.diagnostics)) return;
  const Trace& trace = result.program.trace;
  Diagnostics found;
  for (const Expectation& expectation : result.program.expectations) {
    const Verdict verdict = check_with_library(connection_, result, expectation);
    result.checks.push_back(to_check(verdict, ValueCheck::Against::CudaLibrary,
                                     trace[expectation.buffer].name, expectation.text));
    add_findings(verdict, found);
  }
  const Verdict verdict = check_with_replay(connection_, result);
  add_findings(verdict, found);
  for (const BufferValues& kept : result.buffers) {
    result.checks.push_back(
        to_check(verdict, ValueCheck::Against::CudaReplay, trace[kept.buffer].name, ""));
  }
  if (result.buffers.empty()) {
    result.checks.push_back(to_check(verdict, ValueCheck::Against::CudaReplay, "memory", ""));
  }
  add_diagnostics(result, std::move(found), options);
}

}  // namespace vusim
