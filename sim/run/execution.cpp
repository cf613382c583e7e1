#include "sim/run/execution.h"

#include <fmt/core.h>

#include <algorithm>

#include <utility>
#include "isa/diagnostics/spelling.h"
#include "isa/table/footprint.h"
#include "sim/expect/rounding_bias.h"
#include "sim/run/executor.h"
#include "sim/run/step_recorder.h"

namespace vusim {
namespace {

// Below this, copying an input costs less than finding out whether it has to be copied.
constexpr Bytes kWorthSharing{64 * 1024};

Diagnostic unknown_buffer(const Program& program, const std::string& name) {
  std::vector<std::string> names;
  for (const Buffer& buffer : program.trace.buffers) names.push_back(buffer.name);
  const std::optional<std::string> nearest = nearest_name(name, names);
  return diagnose(Code::Input, Place{program.name}, fmt::format("there is no buffer '{}'", name),
                  nearest ? fmt::format("did you mean '{}'?", *nearest)
                          : "name a buffer that the program declares");
}

bool stays_unchanged(const Trace& trace, const Buffer& buffer) {
  for (const Buffer& other : trace.buffers) {
    if (&other != &buffer && other.space == Space::Gm && other.bytes.overlaps(buffer.bytes)) {
      return false;
    }
  }
  for (const OpList& ops : trace.cores) {
    for (const Op& op : ops.stored()) {
      if (op[Role::Dst].space != Space::Gm || !touches_memory(op.opcode)) continue;
      if (footprint_of(op, Role::Dst).extent().overlaps(buffer.bytes)) return false;
    }
  }
  return true;
}

class TraceExecutor final : public Executor {
 public:
  Diagnostics execute(Result& result, const SimOptions& options) const override {
    Trace& trace = result.program.trace;
    if (const std::vector<KernelSource>& sources = result.program.launches.sources;
        !sources.empty()) {
      result.ran = false;
      return {diagnose(Code::Input, trace[sources.front().site], "C++ is not compiled or run here",
                       "run this program with `vusim run`, and without --no-source")};
    }
    Machine machine(trace, options.arithmetic);
    load_buffers(machine, trace, result.inputs);
    StepRecorder recorder(machine, trace, options.step_budget);
    recorder.run();
    result.steps = recorder.take_steps();
    for (const BufferId id : wanted_buffers(result.program, options)) {
      result.buffers.push_back({id, machine.fetch(trace[id])});
    }
    return machine.diagnostics();
  }

  [[nodiscard]] bool keeps_operations() const override { return true; }

  Expected<Tensor> rerun(Program& program, const InitialData& data, BufferId output,
                         const SimOptions& options) const override {
    return replay(program.trace, data, output, options.arithmetic);
  }
};

}  // namespace

const Executor& trace_executor() {
  static const TraceExecutor executor;
  return executor;
}

Expected<InitialData> initial_data(const Program& program, const SimOptions& options) {
  const Trace& trace = program.trace;
  for (const std::string& name : options.keep) {
    if (trace.find_buffer(name) == BufferId::Raw) return unknown_buffer(program, name);
  }
  InitialData data(trace.buffers.size());
  for (const auto& [name, tensor] : options.inputs) {
    const BufferId id = trace.find_buffer(name);
    if (id == BufferId::Raw) return unknown_buffer(program, name);
    const Buffer& buffer = trace[id];
    if (tensor->type != buffer.type || tensor->size() != buffer.shape.elements()) {
      return diagnose(Code::Input, trace[buffer.site],
                      fmt::format("{} has {} {} elements, but its data has {} of {}", name,
                                  buffer.shape.elements(), name_of(buffer.type), tensor->size(),
                                  name_of(tensor->type)),
                      "give data of the declared type and size");
    }
    data[static_cast<std::size_t>(id)] = tensor;
  }
  // Shared pages are slower to come by.
  const auto allocate = program.launches.calls.empty() ? Tensor::zeros : Tensor::shareable;
  for (const DataSpec& spec : program.data) {
    std::shared_ptr<const Tensor>& tensor = data[static_cast<std::size_t>(spec.buffer)];
    if (!tensor)
      tensor = std::make_shared<Tensor>(generate(spec, trace[spec.buffer], options.seed, allocate));
  }
  return data;
}

void load_buffers(Machine& machine, const Trace& trace, const InitialData& data) {
  for (std::size_t id = 0; id < data.size(); ++id) {
    if (!data[id]) continue;
    const Buffer& buffer = trace.buffers[id];
    if (buffer.space == Space::Gm && buffer.dense() && buffer.bytes.size() >= kWorthSharing &&
        stays_unchanged(trace, buffer)) {
      const TensorBytes& bytes = data[id]->bytes;
      machine.gm().map(buffer.bytes.begin, {const_cast<std::byte*>(bytes.data()), bytes.size()});
    } else {
      machine.load(buffer, *data[id]);
    }
  }
}

Diagnostic describe_mismatch(const Trace& trace, const Expectation& expectation,
                             const Agreement& agreement, std::string_view reference) {
  const Buffer& buffer = trace[expectation.buffer];
  const Bytes address = buffer.row(agreement.index / buffer.shape.columns).begin +
                        size_of(buffer.type) * (agreement.index % buffer.shape.columns);
  Diagnostic diagnostic = diagnose(
      Code::Mismatch, trace[expectation.site],
      fmt::format("{} is {:.9g}, but {} is {:.9g}: off by {:.3g}, where {:.3g} is allowed",
                  buffer.element_name(address), agreement.actual, reference, agreement.expected,
                  agreement.error, agreement.bound),
      "`vusim check` names the inputs that are lost or counted twice; if rounding alone explains "
      "the error, state an rtol= or atol=");
  if (buffer.shape.elements() > 1) {
    diagnostic.notes.push_back(
        fmt::format("{} of {} elements are wrong", agreement.mismatches, buffer.shape.elements()));
  }
  return diagnostic;
}

std::vector<BufferId> wanted_buffers(const Program& program, const SimOptions& options) {
  std::vector<BufferId> wanted;
  for (std::size_t index = 0; index < program.trace.buffers.size(); ++index) {
    const auto id = static_cast<BufferId>(index);
    const Buffer& buffer = program.trace[id];
    if (buffer.kind == BufferKind::Output || std::ranges::count(options.keep, buffer.name) > 0 ||
        std::ranges::count(program.expectations, id, &Expectation::buffer) > 0) {
      wanted.push_back(id);
    }
  }
  return wanted;
}

std::vector<Reference> references_of(const Result& result) {
  std::vector<Reference> references;
  for (const Expectation& expectation : result.program.expectations) {
    references.push_back(evaluate(expectation, result.program.trace, result.inputs));
  }
  return references;
}

Diagnostics check_expectations(Result& result, std::span<const Reference> references) {
  const Trace& trace = result.program.trace;
  Diagnostics found;
  for (std::size_t index = 0; index < references.size(); ++index) {
    const Expectation& expectation = result.program.expectations[index];
    const std::string& name = trace[expectation.buffer].name;
    const Tensor& actual = *result.values_of(name);
    const Reference& reference = references[index];
    const Agreement agreement = compare(actual, reference);
    result.checks.push_back({.buffer = name, .formula = expectation.text, .agreement = agreement});
    if (!agreement.ok) {
      found.push_back(describe_mismatch(trace, expectation, agreement, expectation.text));
    } else if (auto bias = find_rounding_bias(trace, expectation, actual, reference)) {
      found.push_back(std::move(*bias));
    }
  }
  return found;
}

Expected<Tensor> replay(Trace& trace, const InitialData& data, BufferId output,
                        Arithmetic arithmetic,
                        const std::function<void(const Machine&, OpRef)>& watch) {
  // The trace must go on describing the ordinary run.
  auto choices = std::exchange(trace.lane_choices, {});
  Machine machine(trace, arithmetic);
  load_buffers(machine, trace, data);
  trace.for_each_op([&](OpRef ref, const Op&) {
    if (watch) watch(machine, ref);
    machine.execute(ref);
  });
  trace.lane_choices = std::move(choices);
  if (has_errors(machine.diagnostics())) return machine.diagnostics();
  return machine.fetch(trace[output]);
}

}  // namespace vusim
