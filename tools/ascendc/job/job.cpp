#include "tools/ascendc/job/job.h"

#include <set>
#include "isa/diagnostics/wording.h"
#include "sim/run/execution.h"
#include "tools/ascendc/job/misread_inputs.h"

namespace vusim::abi {
namespace {

Job job_of(const Program& program, const InitialData& data, const SimOptions& options) {
  Job job{.launches = program.launches, .inputs = data, .options = options};
  job.inputs.resize(job.launches.buffers.size());
  for (std::size_t id = 0; id < job.inputs.size(); ++id) {
    Buffer& buffer = job.launches.buffers[id];
    buffer.initialised = job.inputs[id] != nullptr;
    if (options.inputs.contains(buffer.name)) job.from_files.push_back(static_cast<BufferId>(id));
  }
  return job;
}

std::vector<BufferId> generated_inputs(const Job& job) {
  std::vector<BufferId> generated;
  for (std::size_t index = 0; index < job.inputs.size(); ++index) {
    const auto id = static_cast<BufferId>(index);
    if (job.inputs[index] && std::ranges::count(job.from_files, id) == 0) generated.push_back(id);
  }
  return generated;
}

std::vector<std::string> untouched_buffers(const Trace& trace, std::size_t declared) {
  std::set<BufferId> touched;
  for (const OpList& ops : trace.cores) {
    for (const Op& op : ops.stored()) {
      for (const Operand& operand : op.operands) {
        const bool is_raw = operand.space == Space::Gm && operand.buffer == BufferId::Raw;
        touched.insert(is_raw ? trace.buffer_at(Space::Gm, operand.address) : operand.buffer);
      }
    }
  }
  std::vector<std::string> names;
  for (std::size_t id = 0; id < declared; ++id) {
    const Buffer& buffer = trace.buffers[id];
    if (buffer.space != Space::Gm || buffer.kind == BufferKind::Scratch) continue;
    if (!touched.contains(static_cast<BufferId>(id))) names.push_back(buffer.name);
  }
  return names;
}

}  // namespace

Diagnostics JobExecutor::execute(Result& result, const SimOptions& options) const {
  Job job = job_of(result.program, result.inputs, options);
  job.wanted = wanted_buffers(result.program, options);
  Recorded recorded = run_(job);
  result.ran = recorded.finished;
  result.hung = recorded.hung;
  result.printed = std::move(recorded.printed);
  result.stand_ins = std::move(recorded.stand_ins);
  if (result.ran) {
    recorded.trace.frames = std::move(result.program.trace.frames);
    result.program.trace = std::move(recorded.trace);
    result.buffers = std::move(recorded.buffers);
    result.steps = std::move(recorded.steps);
    result.inputs.resize(result.program.trace.buffers.size());
    // It comes first, as the cause of whatever else was found.
    Diagnostics misread = find_misread_inputs(result.program.trace, job.from_files, Role::Src0,
                                              generated_inputs(job));
    recorded.findings.insert(recorded.findings.begin(), misread.begin(), misread.end());
    const std::vector<std::string> untouched =
        untouched_buffers(result.program.trace, job.inputs.size());
    if (!untouched.empty()) {
      const std::string names = join(untouched, ", ");
      result.gaps.push_back("no instruction touches " + names +
                            ", and plain pointers are not checked");
      result.caveats.push_back("No instruction touches " + names +
                               "; accesses through plain pointers are neither checked nor timed.");
    }
    for (BufferValues& made : recorded.further_inputs) {
      result.inputs[static_cast<std::size_t>(made.buffer)] =
          std::make_shared<Tensor>(std::move(made.values));
    }
  }
  return std::move(recorded.findings);
}

// The kernels run again, since a replay of their trace would keep what their C++ computed before.
Expected<Tensor> JobExecutor::rerun(Program& program, const InitialData& data, BufferId output,
                                    const SimOptions& options) const {
  Job job = job_of(program, data, options);
  job.wanted = {output};
  job.values_only = true;
  job.options.step_budget = Bytes{0};
  Recorded recorded = run_(job);
  if (!recorded.finished) return std::move(recorded.findings);
  return std::move(recorded.buffers.front().values);
}

}  // namespace vusim::abi
