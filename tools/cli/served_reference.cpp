#include "tools/cli/served_reference.h"

#include <fmt/core.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "isa/diagnostics/wording.h"
#include "sim/api/client/wire.h"
#include "sim/run/execution.h"
#include "sim/run/simulate.h"

namespace vusim {
namespace {

struct Tolerance {
  double relative = 0;
  double absolute = 0;
};

// The defaults are those of torch.testing.assert_close.
Tolerance tolerance_of(const api::Reference& reference, DataType type) {
  if (reference.rtol || reference.atol || !is_float(type)) {
    return {reference.rtol.value_or(0), reference.atol.value_or(0)};
  }
  return {type == DataType::F32 ? 1.3e-6 : type == DataType::F16 ? 1e-3 : 1.6e-2, 1e-5};
}

Expected<BufferId> referenced_buffer(const Program& program, const std::string& name) {
  const Trace& trace = program.trace;
  if (!name.empty()) {
    if (auto error = check_buffer_name(trace, "the reference for", name)) return *error;
    return trace.find_buffer(name);
  }
  std::vector<std::string> outputs;
  for (const Buffer& buffer : trace.buffers) {
    if (buffer.kind == BufferKind::Output) outputs.push_back(buffer.name);
  }
  if (outputs.empty()) {
    for (const BufferId id : written_buffers(trace)) {
      if (id != BufferId::Raw) outputs.push_back(trace[id].name);
    }
  }
  if (outputs.size() == 1) return trace.find_buffer(outputs.front());
  return usage_error(
      outputs.empty() ? "the reference names no buffer, and none is an output"
                      : "the reference names no buffer, and the outputs are " + join(outputs, ", "),
      "give it under the name of its buffer, as in {\"y\": function}");
}

api::Case case_of(const Result& result, const Buffer& buffer) {
  api::Case run{.buffer = buffer.name, .shape = buffer.shape.dimensions()};
  for (const Param& param : result.program.params) run.params[param.name] = to_string(param.value);
  for (std::size_t id = 0; id < result.inputs.size(); ++id) {
    if (!result.inputs[id]) continue;
    const Buffer& input = result.program.trace.buffers[id];
    run.inputs.insert({input.name,
                       {static_cast<api::Type>(input.type), input.shape.dimensions(),
                        TensorBytes(result.inputs[id]->bytes).to_vector()}});
  }
  return run;
}

// Empty if the caller does not answer.
std::vector<double> ask_caller(const api::Case& run) {
  std::array<int, 2> ends{-1, -1};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) return {};
  const Descriptor ours(ends[0]);
  const client::Channel channel(ours.get());
  std::vector<double> values;
  if (!client::Channel(client::kServerSocket).signal(Descriptor(ends[1]))) return {};
  return channel.send(run) && channel.receive(values) ? values : std::vector<double>();
}

Diagnostics check_reference(Result& result, BufferId id, const api::Reference& given) {
  const Trace& trace = result.program.trace;
  const Buffer& buffer = trace[id];
  Reference reference{ask_caller(case_of(result, buffer))};
  if (std::ssize(reference.values) != buffer.shape.elements()) {
    return {diagnose(Code::Input, trace[buffer.site],
                     fmt::format("{} gave {}, but {} has {}", given.name,
                                 counted(std::ssize(reference.values), "value"), buffer.name,
                                 buffer.shape.elements()),
                     "give one for each element")};
  }
  const Tolerance tolerance = tolerance_of(given, buffer.type);
  for (const double value : reference.values) {
    reference.bounds.push_back(
        std::isfinite(value) ? tolerance.absolute + tolerance.relative * std::abs(value) : 0);
  }
  const Agreement agreement = compare(*result.values_of(buffer.name), reference);
  result.checks.push_back({.buffer = buffer.name, .formula = given.name, .agreement = agreement});
  if (std::ranges::count(result.program.expectations, id, &Expectation::buffer) == 0) {
    result.gaps.push_back(buffer.name + " is compared with a function, on the ordinary data alone");
  }
  if (agreement.ok) return {};
  Diagnostic mismatch =
      describe_mismatch(trace, {.buffer = id, .site = buffer.site}, agreement, given.name);
  mismatch.fix = "if rounding alone explains the error, give the reference an rtol or an atol";
  return {mismatch};
}

}  // namespace

std::set<BufferId> written_buffers(const Trace& trace) {
  std::set<BufferId> written;
  for (const OpList& ops : trace.cores) {
    for (const Op& op : ops.stored()) {
      const Operand& place = op[Role::Dst];
      if (place.space != Space::Gm) continue;
      written.insert(place.buffer != BufferId::Raw ? place.buffer
                                                   : trace.buffer_at(Space::Gm, place.address));
    }
  }
  return written;
}

Diagnostics prepare_references(Program& program, const References& references) {
  Diagnostics errors;
  const bool declares_outputs =
      std::ranges::count(program.trace.buffers, BufferKind::Output, &Buffer::kind) > 0;
  for (const auto& reference : references) {
    // Which of the caller's arrays a kernel writes shows only when it has run.
    if (reference.first.empty() && !declares_outputs && !program.launches.calls.empty()) continue;
    const Expected<BufferId> id = referenced_buffer(program, reference.first);
    if (!id) {
      append(errors, id.errors());
      continue;
    }
    const auto index = static_cast<std::size_t>(*id);
    program.trace.buffers[index].optional = false;
    if (index < program.launches.buffers.size()) program.launches.buffers[index].optional = false;
  }
  return errors;
}

void check_references(Result& result, const SimOptions& options, const References& references) {
  if (has_final_errors(result.diagnostics)) return;
  for (const auto& [name, reference] : references) {
    const Expected<BufferId> id = referenced_buffer(result.program, name);
    add_diagnostics(result, id ? check_reference(result, *id, reference) : id.errors(), options);
  }
}

}  // namespace vusim
