#include "tools/cli/served_call.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "isa/io/data_file.h"
#include "tools/ascendc/job/misread_inputs.h"
#include "tools/cli/served_reference.h"

namespace vusim {
namespace {

static_assert(static_cast<int>(api::Type::Bf16) == static_cast<int>(DataType::Bf16) &&
              static_cast<int>(api::Type::I64) == static_cast<int>(DataType::I64));

ServedCall* current_call = nullptr;

// A shape that no buffer can have becomes flat, for its declaration to be refused.
Tensor tensor_of(api::Array array) {
  const auto type = static_cast<DataType>(array.type);
  const std::int64_t elements = Bytes{std::ssize(array.bytes)} / size_of(type);
  const bool fits = elements > 0 && !array.shape.empty() && std::ssize(array.shape) <= kMaxRank;
  return {type, fits ? Shape::of(array.shape) : Shape{1, elements}, std::move(array.bytes)};
}

bool suits(const Tensor& given, const Buffer& buffer) {
  const std::vector<std::int64_t> lengths = squeezed(given.shape.dimensions());
  return given.type == buffer.type && (lengths == squeezed(buffer.shape.dimensions()) ||
                                       lengths == squeezed({buffer.shape.elements()}));
}

// Of a file's type a doubt is a warning. An array that is refused is easily viewed as another type.
void refuse_mistyped_arrays(Result& result, const std::vector<std::string>& names) {
  const Trace& trace = result.program.trace;
  std::vector<BufferId> arrays;
  for (const std::string& name : names) arrays.push_back(trace.find_buffer(name));
  Diagnostics errors = abi::find_misread_inputs(trace, arrays);
  if (errors.empty()) errors = abi::find_misread_inputs(trace, arrays, Role::Dst);
  for (Diagnostic& error : errors) {
    error = diagnose(Code::Input, error.place, error.message,
                     "convert the array; if its bytes are meant, give a view of them as that type");
  }
  if (errors.empty()) return;
  result.diagnostics = std::move(errors);
  result.ran = false;
}

}  // namespace

ServedCall* ServedCall::current() { return current_call; }

ServedCall::ServedCall(client::Order order) : order_(std::move(order)) {
  for (auto& [name, array] : std::exchange(order_.inputs, {})) {
    inputs_[name] = std::make_shared<const Tensor>(tensor_of(std::move(array)));
  }
  current_call = this;
}

ServedCall::~ServedCall() { current_call = nullptr; }

const std::string* ServedCall::text_of(const std::string& program) const {
  const auto found = order_.texts.find(program);
  return found == order_.texts.end() ? nullptr : &found->second;
}

Diagnostics ServedCall::check_names_and_shapes(const Trace& trace) const {
  Diagnostics errors;
  for (const std::string& name : order_.keep) {
    if (auto error = check_buffer_name(trace, "keep", name)) errors.push_back(*error);
  }
  for (const auto& [name, given] : inputs_) {
    if (auto error = check_buffer_name(trace, "input", name)) {
      errors.push_back(*error);
      continue;
    }
    const Buffer& buffer = trace[trace.find_buffer(name)];
    if (suits(*given, buffer)) continue;
    errors.push_back(diagnose(
        Code::Input, trace[buffer.site],
        fmt::format("{} is {}, but its array is {}", name,
                    type_and_shape(buffer.type, buffer.shape),
                    type_and_shape(given->type, given->shape)),
        "give an array of the buffer's type and shape, or set the parameters that decide them"));
  }
  return errors;
}

void ServedCall::attach_to(Study& study) const {
  SimOptions& sim = study.sim;
  sim.inputs = inputs_;
  sim.keep.insert(sim.keep.end(), order_.keep.begin(), order_.keep.end());
  sim.keep.insert(sim.keep.end(), order_.in_place.begin(), order_.in_place.end());
  for (const auto& reference : order_.references) {
    if (!reference.first.empty()) sim.keep.push_back(reference.first);
  }
  for (Workload& workload : study.workloads) {
    workload.declare = [this, declare = workload.declare](const Params& params,
                                                          AssemblyLimits limits) {
      Assembly assembly = declare(params, limits);
      if (has_errors(assembly.diagnostics)) return assembly;
      append(assembly.diagnostics, check_names_and_shapes(assembly.program.trace));
      append(assembly.diagnostics, prepare_references(assembly.program, order_.references));
      return assembly;
    };
  }
  sim.cross_check = [this, other = sim.cross_check](Result& result, const SimOptions& options) {
    if (other) other(result, options);
    if (!result.ran) return;
    refuse_mistyped_arrays(result, order_.in_place);
    check_references(result, options, order_.references);
  };
}

void ServedCall::collect_arrays(Result& result) {
  const Trace& trace = result.program.trace;
  const std::set<BufferId> written =
      order_.in_place.empty() ? std::set<BufferId>() : written_buffers(trace);
  for (BufferValues& kept : result.buffers) {
    const Buffer& buffer = trace[kept.buffer];
    // A store through a plain pointer is in no trace.
    const bool wanted =
        std::ranges::count(order_.in_place, buffer.name) > 0
            ? written.contains(kept.buffer) || kept.values.bytes != inputs_.at(buffer.name)->bytes
            : buffer.kind == BufferKind::Output || std::ranges::count(order_.keep, buffer.name) > 0;
    if (!wanted) continue;
    reply.arrays[buffer.name] = {static_cast<api::Type>(buffer.type), buffer.shape.dimensions(),
                                 std::move(kept.values.bytes).to_vector()};
  }
}

}  // namespace vusim
