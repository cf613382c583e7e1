#include "tools/ascendc/runtime/recording.h"
#include "isa/trace/data_cache.h"

namespace vusim::abi {

Recording::Recording(const SimOptions& options, const SiteTable& program)
    : options_(options),
      is_of_program_(program.size() > 0),
      sites_(program),
      builder_(sites_.table(), 0),
      machine_(builder_.trace(), options.arithmetic),
      steps_(machine_, builder_.trace(), options.step_budget) {
  trace().front_end = FrontEnd::Cpp;
}

bool Recording::begin_launch(CoreIndex blocks) {
  if (cut_short_ || has_errors(builder_.diagnostics()) || !builder_.next_launch(blocks)) {
    return false;
  }
  machine_.run();
  for (const auto& [id, data] : std::exchange(ub_data_, {})) machine_.load(trace()[id], *data);
  return true;
}

bool Recording::issue(CoreIndex core, const Op& op) {
  if (!unwritten_.empty() && (reads_gm(op) || writes_gm(op))) {
    follow_unwritten(core, op);
  }
  if (!builder_.issue(core, op, frame_)) return false;
  steps_.run();
  return true;
}

void Recording::cut_short(Diagnostics errors) {
  cut_short_ = true;
  for (Diagnostic& error : errors) error.severity = Severity::Error;
  append(fatal_, std::move(errors));
}

Recorded Recording::finish() {
  Recorded recorded{.hung = hung_,
                    .findings = findings_.diagnostics(),
                    .stand_ins = {stand_ins_.begin(), stand_ins_.end()}};
  Trace whole = cut_short_ ? Trace{} : builder_.finish();
  append(recorded.findings, builder_.diagnostics());
  append(recorded.findings, machine_.diagnostics());
  recorded.finished = !cut_short_ && !has_final_errors(recorded.findings);
  append(recorded.findings, std::move(fatal_));
  if (!recorded.finished) {
    // That the outputs are unfinished too is no news.
    for (const auto& entry : unwritten_) entry.second->forget();
    return recorded;
  }
  recorded.trace = std::move(whole);
  recorded.further_inputs = std::move(further_inputs_);
  recorded.steps = steps_.take_steps();
  return recorded;
}

Diagnostic out_of_host_memory(const Site& site) {
  return diagnose(Code::Limit, site, "the host has no memory left for this launch",
                  "use a smaller shape");
}

}  // namespace vusim::abi
